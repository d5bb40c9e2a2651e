"""What happens to the loser of a 40k close combat: it is run down if it flees, or takes wounds if it will not."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from umpire.engine.documents import Side
from umpire.engine.operation import Counted, operation
from umpire.engine.table import Table
from umpire.games.effects import Effects
from umpire.games.inputs import Characteristic, WithStratagems
from umpire.games.subject import Subject, not_applied
from umpire.games.wh40k.harm.blows import Blow
from umpire.games.wh40k.harm.checks import AUTOMATIC, NEVER, Check
from umpire.games.wh40k.harm.targets import TargetUnit
from umpire.games.wh40k.harm.units import Unit
from umpire.games.wh40k.harm.wounding import plan_wounding
from umpire.games.wh40k.shooting.mark import mark
from umpire.games.wh40k.shooting.volley import Burst, Entry, Harm, Volley
from umpire.games.wh40k.shooting.volley_odds import count_volley
from umpire.wire.model import Model


class SweepingAdvanceInput(WithStratagems):
    """The end of a close combat, once the loser has taken its morale test."""

    loser_broke: bool
    """True if the loser failed that test."""
    winner_initiative: Characteristic
    """The Initiative that most of the winner's models have."""
    loser_initiative: Characteristic
    """The Initiative that most of the loser's models have."""


class SweepingAdvanceOutcome(Model):
    """Whether the loser got away."""

    destroyed: bool
    """True if it was caught, and is removed."""


class NoRetreatInput(WithStratagems):
    """A Fearless unit that has lost a close combat."""

    unit: TargetUnit
    """What is left of it."""
    margin: Annotated[int, Field(ge=1, le=10_000)]
    """The wounds by which it lost."""


class NoRetreatOutcome(Harm):
    """What standing its ground cost the unit."""

    not_applied: tuple[str, ...]
    """The special rules that Umpire does not know."""


@operation("sweeping-advance", offered_with="base-game")
def sweeping_advance(request: SweepingAdvanceInput, table: Table) -> SweepingAdvanceOutcome:
    """Roll to see whether the winner of a close combat catches a loser that broke."""
    rule = table.ruleset.rule("sweeping-advance")
    with Effects(table, request):
        if not request.loser_broke:
            table.cite(rule, "The loser held, so the combat goes on and there is no pursuit.")
            return SweepingAdvanceOutcome(destroyed=False)
        winner = table.roll(rule, rule.roll("pursuit"), "The winner's pursuit") + request.winner_initiative
        loser = table.roll(rule, rule.roll("flight"), "The loser's flight") + request.loser_initiative
        caught = winner >= loser
        text = f"With Initiative that is {winner} against {loser}: the loser {'is destroyed' if caught else 'escapes'}."
        table.note(rule, "TEST", text, winner=winner, loser=loser, destroyed=caught)
        return SweepingAdvanceOutcome(destroyed=caught)


def _wounds(request: NoRetreatInput, effects: Effects) -> Volley:
    table = effects.table
    rule = table.ruleset.rule("no-retreat")
    marked = mark(effects, request.unit, Side.ACTING)
    if not isinstance(marked.body, Unit):
        table.forbid(rule, "NOT_INFANTRY", "A vehicle takes no wounds for losing a combat.", "/unit/armour")
    wounding = plan_wounding(effects, Blow(rule.name, Subject(Side.OPPONENT), 0, NEVER, melee=True), marked.body)
    wounding = replace(wounding, to_wound=Check(rule, "To wound", AUTOMATIC))
    burst = Burst(rule, rule.name, str(request.margin * max(rule.number("woundsPerPoint"), 0)))
    return Volley(table, request, marked, (Entry((burst,), wounding, None, None),), NEVER, causes_tests=False)


def _count_wounds(request: NoRetreatInput, table: Table) -> Counted:
    return count_volley(_wounds(request, Effects(table, request, request.unit.special_rules)))


@operation("no-retreat", offered_with="base-game", count=_count_wounds)
def no_retreat(request: NoRetreatInput, table: Table) -> NoRetreatOutcome:
    """Take the saves of a Fearless unit that lost a close combat, which is wounded instead of testing its morale."""
    with Effects(table, request, request.unit.special_rules) as effects:
        harm = _wounds(request, effects).throw()
    return NoRetreatOutcome(**vars(harm), not_applied=not_applied(table.ruleset, request.unit.special_rules))
