"""The scatter die, and where a blast lands."""

from collections.abc import Callable
from typing import Annotated

from pydantic import Field

from umpire.dice.distribution import Distribution
from umpire.engine.choices import CHOICE
from umpire.engine.operation import Counted, operation
from umpire.engine.table import Table
from umpire.games.effects import Effects, NotApplied
from umpire.games.inputs import Characteristic, SpecialRules, WithChoices, WithStratagems, Zone, needs
from umpire.games.subject import Subject
from umpire.rulebook.rules import Rule
from umpire.rulebook.vocabulary import Fact, Permission, Restriction, Throw, Value
from umpire.wire.model import Model

CLOCK = 12
ClockHour = Annotated[int, Field(ge=1, le=CLOCK)]
Arrow = Callable[[Table, str], int]


class ScatterInput(WithStratagems, WithChoices):
    """A blast marker that has been placed."""

    ballistic_skill: Characteristic
    """The firer's Ballistic Skill, which shortens the scatter. Give 0 where it does not count."""
    effective_range: bool = False
    """In Chain of Command 40k, true if the target is beyond the weapon's range."""
    unseen: Annotated[bool, needs("barrage")] = False
    """For a barrage, true if the firer cannot see the target."""
    special_rules: SpecialRules = ()
    """The special rules of the firer and the weapon."""
    zone: Zone = Zone.NEITHER
    """The deployment zone that the firer stands in."""
    reroll: Annotated[bool | None, CHOICE] = None
    """Whether a firer who may roll the scatter again does so. By default they do, if the marker has moved."""


class Scatter(Model):
    """Where a marker or a model has gone."""

    hit: bool
    """True if the scatter die showed a Hit."""
    distance: int
    """How far it moves, in inches."""
    direction: ClockHour | None
    """Which way, as a clock hour with 12 towards the opponent's table edge. Null if it does not move."""


class ScatterOutcome(Scatter):
    """Where a blast lands. Count the models under it, and give that number to `shooting`."""

    not_applied: NotApplied


def roll_hit(table: Table, purpose: str) -> bool:
    """Whether the scatter die shows a Hit."""
    ruling = table.ruleset.ruling("scatter-die")
    needed = ruling.number("hit")
    [face] = table.throw(ruling, 1, f"{purpose}, the scatter die", needed=needed)
    shows = "a Hit" if face >= needed else "an arrow"
    text = f"{purpose}: the scatter die is a Hit on a {needed}+. Rolled {face}: {shows}."
    table.note(ruling, "SCATTER_DIE", text, needed=needed, hit=face >= needed)
    return face >= needed


def roll_arrow(table: Table, purpose: str) -> int:
    """The clock hour at which the arrow points."""
    ruling = table.ruleset.ruling("scatter-die")
    [hour] = table.throw(ruling, 1, f"{purpose}, the arrow", sides=CLOCK)
    table.note(ruling, "DIRECTION", f"{purpose}: the arrow points to {hour} o'clock.", direction=hour)
    return hour


def scatter_from(
    table: Table, rule: Rule, purpose: str, *, less: int = 0, dice: str | None = None, arrow: Arrow = roll_arrow
) -> Scatter:
    """Stay put on a Hit, or else move by `dice` or the rule's `scatter` roll, less some inches."""
    if roll_hit(table, purpose):
        table.note(rule, "SCATTER", f"{purpose}: it lands where it was placed.", distance=0)
        return Scatter(hit=True, distance=0, direction=None)
    rolled = table.roll(rule, dice or rule.roll("scatter"), f"{purpose}, the distance")
    distance = max(0, rolled - less)
    working = f"{rolled} {'less' if less > 0 else 'plus'} {abs(less)}, so " if less else ""
    table.note(rule, "SCATTER", f'{purpose}: {working}it moves {distance}".', rolled=rolled, distance=distance)
    return Scatter(hit=False, distance=distance, direction=arrow(table, purpose) if distance else None)


def _land(request: ScatterInput, effects: Effects, arrow: Arrow) -> Scatter:
    table = effects.table
    rule = table.ruleset.rule("blast-scatter")
    facts = {Fact.UNSEEN_TARGET: request.unseen}
    firer = Subject(zone=request.zone, facts=facts, special_rules=request.special_rules)
    if effects.first(Permission.LAND_WITHOUT_SCATTER, firer, "the blast lands where it was placed, with no roll"):
        return Scatter(hit=True, distance=0, direction=None)
    skill = 0
    if not effects.first(Restriction.FULL_SCATTER, firer, "Ballistic Skill does not shorten the scatter"):
        skill = effects.modified(Value.BALLISTIC_SKILL, request.ballistic_skill, firer, "Ballistic Skill")
    guided = effects.first(Permission.SHORT_SCATTER, firer, "the blast scatters by fewer dice")
    dice = guided.effect.roll if guided else None
    less = skill - _effective_range_inches(request, table)
    landed = scatter_from(table, rule, "Blast", less=less, dice=dice, arrow=arrow)
    for offer in effects.offers(Throw.SCATTER, firer)[:1]:
        name = offer.record.name
        if not landed.distance:
            effects.explain(offer.source, "is not needed")
        elif table.choose(offer.record, "reroll", request.reroll, (True, False), f"Scatter again, with {name}?"):
            effects.first(Throw.SCATTER, firer, "the scatter is rolled again, and the second roll stands")
            landed = scatter_from(table, rule, "Blast, re-roll", less=less, dice=dice, arrow=arrow)
        else:
            effects.explain(offer.source, "was declined")
    return landed


def _effective_range_inches(request: ScatterInput, table: Table) -> int:
    if not request.effective_range:
        return 0
    if "effective-range-modifier" not in table.ruleset:
        table.note(table.ruleset.rule("blast-scatter"), "NOT_APPLIED", "This game has no effective range.")
        return 0
    ruling = table.ruleset.ruling("effective-range-modifier")
    further = ruling.number("blastScatter")
    table.note(ruling, "MODIFIER", f'At effective range a blast scatters {further}" further.', inches=further)
    return further


def _count(request: ScatterInput, table: Table) -> Counted:
    # Nothing depends on the arrow, so it need not multiply the ways to replay.
    effects = Effects(table, request, request.special_rules)
    landed = _land(request, effects, lambda _table, _purpose: CLOCK)
    direction = Distribution.die(CLOCK) if landed.distance else None
    return vars(landed) | {"direction": direction, "not_applied": effects.not_applied()}


_READS = (
    Value.BALLISTIC_SKILL,
    Throw.SCATTER,
    Permission.LAND_WITHOUT_SCATTER,
    Permission.SHORT_SCATTER,
    Restriction.FULL_SCATTER,
)


@operation("scatter", offered_with="blast-scatter", reads=_READS, count=_count)
def scatter(request: ScatterInput, table: Table) -> ScatterOutcome:
    """Roll to see where a blast lands."""
    with Effects(table, request, request.special_rules) as effects:
        landed = _land(request, effects, roll_arrow)
    return ScatterOutcome(**vars(landed), not_applied=effects.not_applied())
