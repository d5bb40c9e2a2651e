"""An attack that no unit makes, such as a stratagem's."""

from dataclasses import dataclass

from umpire.engine.documents import Side
from umpire.games.effects import Effects
from umpire.games.inputs import WithStratagems
from umpire.games.subject import Subject
from umpire.games.wh40k.harm.checks import Check
from umpire.games.wh40k.harm.targets import TargetUnit
from umpire.games.wh40k.harm.vehicles import forbid_unmodelled
from umpire.games.wh40k.shooting import aiming
from umpire.games.wh40k.shooting.mark import mark
from umpire.games.wh40k.shooting.volley import Burst, Entry, Volley
from umpire.rulebook.record import Record
from umpire.rulebook.vocabulary import Fact


@dataclass(frozen=True)
class Strike:
    record: Record
    """The rule that makes the attack."""
    strength: int | None
    ap: int | None = None
    special_rules: tuple[str, ...] = ()
    attacks: str = "1"
    """In dice notation. They hit automatically, unless one of the next two fields is given."""
    ballistic_skill: int | None = None
    hits_on: int | None = None


def check_target(effects: Effects, target: TargetUnit, path: str) -> None:
    """Flag a target for which there are no rules. Call it for every target before any die is drawn."""
    rule = effects.table.ruleset.rule("shooting")
    forbid_unmodelled(effects.table, rule, target.flyer, target.structure_points, path)


def aim(
    effects: Effects, request: WithStratagems, strike: Strike, target: TargetUnit, side: Side = Side.OPPONENT
) -> Volley:
    """Plan an attack on a unit of `side`, to be thrown with its `throw` or counted with `count_volley`.

    The target gets all that protects it, but the attack gets nothing that is meant for a unit that fires.
    """
    table, name = effects.table, strike.record.name
    marked = mark(effects, target, side)
    bearer = Subject(facts=_NO_UNIT, special_rules=strike.special_rules)
    to_hit = None
    if strike.ballistic_skill is not None:
        to_hit = aiming.to_hit(table, name, strike.ballistic_skill)
    elif strike.hits_on is not None:
        to_hit = Check(strike.record, f"To hit with {name}", strike.hits_on)
    cover = aiming.cover_against(effects, marked, name, bearer)
    blow = aiming.blow(effects, marked, name, bearer, strike.strength, strike.ap, cover)
    entry = Entry.of(effects, marked, (Burst(strike.record, name, strike.attacks, to_hit),), blow)
    return Volley(table, request, marked, (entry,), cover)


_NO_UNIT = {Fact.SHOTS: 0, Fact.TEMPLATE_WEAPON: False, Fact.CLOSE_COMBAT: False}
