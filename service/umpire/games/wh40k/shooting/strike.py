"""An attack that no unit makes, such as a stratagem's."""

from dataclasses import dataclass
from math import inf

from umpire.engine.documents import Side
from umpire.games.effects import Effects
from umpire.games.inputs import WithStratagems
from umpire.games.subject import Subject
from umpire.games.wh40k.harm.checks import Check
from umpire.games.wh40k.harm.hitting import Attempts
from umpire.games.wh40k.harm.targets import TargetUnit
from umpire.games.wh40k.harm.vehicles import forbid_unmodelled
from umpire.games.wh40k.shooting import aiming
from umpire.games.wh40k.shooting.target import cover_against, read_target, target_subject
from umpire.games.wh40k.shooting.volley import Salvo, Volley
from umpire.games.wh40k.weapon import Weapon
from umpire.rulebook.record import Record
from umpire.rulebook.vocabulary import Fact

_NO_UNIT = {Fact.SHOTS: 0, Fact.TEMPLATE_WEAPON: False, Fact.CLOSE_COMBAT: False, Fact.PERCENT_OF_RANGE: inf}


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
    model: Subject | None = None
    """The model that makes it, at point-blank range, if one does."""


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
    name = strike.record.name
    effects.name(target.all_rules)
    unit = read_target(effects, target, target_subject(effects, target, side))
    attacker = side.other if effects.in_full else Side.ACTING
    bearer = Subject(attacker, facts=_NO_UNIT, weapon_rules=strike.special_rules, enemy=unit.whole)
    if strike.model:
        close = strike.model.having(_NO_UNIT | {Fact.PERCENT_OF_RANGE: 0})
        bearer = close.wielding(strike.special_rules).against(unit.whole)
    to_hit = None
    if strike.ballistic_skill is not None:
        to_hit = aiming.to_hit(effects.table, name, strike.ballistic_skill)
    elif strike.hits_on is not None:
        to_hit = Check(strike.record, f"To hit with {name}", strike.hits_on)
    cover = cover_against(effects, unit, name, bearer)
    hit = aiming.hit_of(effects, unit, Weapon(name, strike.strength, strike.ap), bearer, cover)
    salvo = Salvo(effects, unit, (Attempts(strike.record, name, strike.attacks, to_hit),), hit)
    return Volley(effects, request, target, unit, (salvo,), cover)
