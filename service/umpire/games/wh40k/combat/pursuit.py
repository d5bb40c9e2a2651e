"""What happens to the loser of a 40k close combat: it is run down if it flees, or takes wounds if it will not."""

from typing import Annotated

from pydantic import Field

from umpire.engine.documents import Due, Side
from umpire.engine.operation import Counted, operation
from umpire.engine.table import Table
from umpire.games.effects import Effects
from umpire.games.inputs import OMIT_UNSET, Characteristic, OwnRules, WithStratagems
from umpire.games.subject import Subject
from umpire.games.wh40k.harm.aftermath import stratagems_of
from umpire.games.wh40k.harm.checks import NEVER
from umpire.games.wh40k.harm.hitting import Attempts
from umpire.games.wh40k.harm.targets import TargetUnit
from umpire.games.wh40k.harm.tracks import WoundTrack
from umpire.games.wh40k.shooting.target import read_target, target_subject
from umpire.games.wh40k.shooting.volley import Harm, Salvo, Volley
from umpire.games.wh40k.shooting.volley_odds import count_volley
from umpire.games.wh40k.weapon import Hit
from umpire.rulebook.triggers import Trigger
from umpire.rulebook.vocabulary import Fact, Permission
from umpire.wire.model import Model

Margin = Annotated[int, Field(ge=1, le=10_000)]


class SweepingAdvanceInput(WithStratagems):
    """The end of a close combat, once the loser has taken its morale test."""

    loser_broke: bool
    """True if the loser failed that test."""
    winner_initiative: Characteristic
    """The Initiative that most of the winner's models have."""
    loser_initiative: Characteristic
    """The Initiative that most of the loser's models have."""
    loser_rules: OwnRules = ()
    """The loser's special rules, such as And They Shall Know No Fear."""
    margin: Margin | None = None
    """The wounds by which it lost, which it takes if it is caught and fights on. Null means that it takes none."""
    winner_has_foes: bool = False
    """In a combat of more than two units, true if the winner is still engaged with a unit that did not break."""
    winner_roll: Annotated[int, Field(ge=1, le=100)] | None = None
    """What the winner rolled against another loser of this combat. It rolls only once."""


class SweepingAdvanceOutcome(Model):
    """Whether the loser got away."""

    destroyed: bool
    """True if it was caught, and is removed."""
    fights_on: Annotated[bool | None, OMIT_UNSET] = None
    """True if it was caught, but a special rule keeps it in the combat."""
    due: Annotated[tuple[Due, ...], OMIT_UNSET] = ()
    """The wounds that it then takes. Add the `unit` to that input."""
    not_applied: Annotated[tuple[str, ...], OMIT_UNSET] = ()
    """The special rules that Umpire does not know."""


class NoRetreatInput(WithStratagems):
    """A Fearless unit that has lost a close combat."""

    unit: TargetUnit
    """What is left of it."""
    margin: Margin
    """The wounds by which it lost."""


class NoRetreatOutcome(Harm):
    """What standing its ground cost the unit."""

    not_applied: tuple[str, ...]
    """The special rules that Umpire does not know."""


@operation("sweeping-advance", offered_with="base-game", reads=[Permission.ESCAPE_SWEEP])
def sweeping_advance(request: SweepingAdvanceInput, table: Table) -> SweepingAdvanceOutcome:
    """Roll to see whether the winner of a close combat catches a loser that broke."""
    loser = Subject(Side.OPPONENT, special_rules=request.loser_rules)
    with Effects(table, request, request.loser_rules) as effects:
        caught = _catches(request, table)
        stays = caught and effects.first(Permission.ESCAPE_SWEEP, loser, "the loser is not destroyed, and fights on")
    due = []
    if stays and request.margin:
        input = {"margin": request.margin} | stratagems_of(request, Side.OPPONENT)
        due.append(Due.of("no-retreat", table.ruleset.rule("no-retreat"), input, side=Side.OPPONENT))
    return SweepingAdvanceOutcome(
        destroyed=caught and not stays, fights_on=bool(stays) or None, due=tuple(due), not_applied=effects.not_applied()
    )


def _catches(request: SweepingAdvanceInput, table: Table) -> bool:
    rule = table.ruleset.rule("sweeping-advance")
    if not request.loser_broke:
        table.cite(rule, "The loser held, so the combat goes on and there is no pursuit.")
        return False
    if request.winner_has_foes:
        table.cite(rule, "The winner still has a foe to fight, so it does not pursue.")
        return False
    winner = request.winner_roll or table.roll(rule, rule.roll("pursuit"), "The winner's pursuit")
    winner += request.winner_initiative
    loser = table.roll(rule, rule.roll("flight"), "The loser's flight") + request.loser_initiative
    caught = winner >= loser
    text = f"With Initiative that is {winner} against {loser}: the loser {'is caught' if caught else 'escapes'}."
    table.note(rule, "TEST", text, winner=winner, loser=loser, destroyed=caught)
    return caught


def _wounds(request: NoRetreatInput, effects: Effects) -> Volley:
    table, sent = effects.table, request.unit
    rule, subject = table.ruleset.rule("no-retreat"), target_subject(effects, sent, Side.ACTING)
    unit = read_target(effects, sent, subject.having({Fact.CLOSE_COMBAT: True}) if effects.in_full else subject)
    if not isinstance(unit.body, WoundTrack):
        table.forbid(rule, "NOT_INFANTRY", "A vehicle takes no wounds for losing a combat.", "/unit/armour")
    hit = Hit(rule.name, Subject(Side.OPPONENT, enemy=unit.whole), 0, melee=True, fixed=(rule, Trigger()))
    wounds = Attempts(rule, rule.name, str(request.margin * max(rule.number("woundsPerPoint"), 0)))
    return Volley(effects, request, sent, unit, (Salvo(effects, unit, (wounds,), hit),), NEVER, causes_tests=False)


def _count_wounds(request: NoRetreatInput, table: Table) -> Counted:
    effects = Effects(table, request, request.unit.all_rules)
    return {**count_volley(_wounds(request, effects)), "not_applied": effects.not_applied()}


@operation("no-retreat", offered_with="base-game", count=_count_wounds)
def no_retreat(request: NoRetreatInput, table: Table) -> NoRetreatOutcome:
    """Take the saves of a Fearless unit that lost a close combat, which is wounded instead of testing its morale."""
    with Effects(table, request, request.unit.all_rules) as effects:
        harm = _wounds(request, effects).throw()
    return NoRetreatOutcome(**vars(harm), not_applied=effects.not_applied())
