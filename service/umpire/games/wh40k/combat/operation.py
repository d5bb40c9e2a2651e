"""One round of close combat."""

from collections.abc import Sequence
from functools import cache
from typing import Annotated

from umpire.dice.distribution import Distribution
from umpire.engine.documents import Due
from umpire.engine.odds import is_wanted
from umpire.engine.operation import Counted, operation
from umpire.engine.table import Table
from umpire.games.effects import Effects
from umpire.games.inputs import OMIT_UNSET
from umpire.games.wh40k.combat.due import Ending
from umpire.games.wh40k.combat.engaged import ROLES, Engaged, engage, path_of
from umpire.games.wh40k.combat.inputs import CloseCombatInput
from umpire.games.wh40k.combat.melee import Condition, Melee
from umpire.games.wh40k.combat.result import Judge, Result, SideLosses
from umpire.games.wh40k.combat.strikers import strikers
from umpire.games.wh40k.harm import exact
from umpire.games.wh40k.harm.aftermath import shock_for_saving, take_shock
from umpire.games.wh40k.harm.follow_ups import FollowUps
from umpire.games.wh40k.harm.reads import HIT_READS
from umpire.games.wh40k.harm.targets import GroupLosses
from umpire.games.wh40k.harm.tracks import WoundTrack
from umpire.games.wh40k.harm.vehicles import forbid_unmodelled
from umpire.games.wh40k.leadership import is_pinned
from umpire.games.wh40k.unit_kind import subject_of
from umpire.rulebook.effects import EffectType
from umpire.rulebook.vocabulary import Event, Permission, Restriction, Target, Throw, UnitState, Value
from umpire.wire.model import Model

_PLANNING_COST = 500
_JUDGING_COST = 30


class BlowsTaken(Model):
    """What was aimed at one unit, and what came of it."""

    attacks: int
    """The attacks made on it."""
    hits: int
    """Those that hit."""
    wounds: int
    """Those that wounded."""
    unsaved_wounds: int
    """The wounds left after saves and Feel No Pain."""
    losses: tuple[GroupLosses, ...]
    """The state in which each of its groups is left."""
    glancing_hits: int
    """The glancing hits on a vehicle, before any save."""
    penetrating_hits: int
    """The penetrating hits on a vehicle, before any save."""
    damage: tuple[str, ...]
    """The code of each result on the vehicle damage table, in the order rolled."""
    shock: Annotated[int | None, OMIT_UNSET] = None
    """The shock that it gained, if any."""
    pinned: Annotated[bool | None, OMIT_UNSET] = None
    """True if that shock leaves it pinned. This needs its `leadership`."""
    wounds_lost: Annotated[int | None, OMIT_UNSET] = None
    """In a combat of more than two units, its own share of its side's wounds or hull points."""
    destroyed: Annotated[bool | None, OMIT_UNSET] = None
    """In such a combat, true if nothing is left of it."""
    inflicted: Annotated[tuple[UnitState, ...], OMIT_UNSET] = ()
    """The states that it is left in, such as CONCUSSED. Send them as its `states` while they last."""


class CloseCombatOutcome(Model):
    """How a round of close combat ended. Casualties and wounds count each side's allies too, but shock does not."""

    attacker_wins: bool
    """True if the attacker won the round."""
    defender_wins: bool
    """True if the defender won the round."""
    margin: int
    """What it was won by: wounds in 40k, and casualties in Chain of Command 40k."""
    attacker_casualties: int
    """The models that the attacker lost. A vehicle is one."""
    defender_casualties: int
    """The models that the defender lost. A vehicle is one."""
    attacker_wounds_lost: int
    """The wounds that the attacker lost. For a vehicle, the glancing and penetrating hits that it suffered."""
    defender_wounds_lost: int
    """The wounds that the defender lost. For a vehicle, the glancing and penetrating hits that it suffered."""
    attacker_destroyed: bool
    """True if nothing is left of the attacker."""
    defender_destroyed: bool
    """True if nothing is left of the defender."""
    attacker_shock: int
    """The shock that the attacker gained, from its armour saves and from the result."""
    defender_shock: int
    """The shock that the defender gained, from its armour saves and from the result."""
    fall_back: int | None
    """The inches that the result table sends the loser back, or both sides after a last draw."""
    loser_breaks: bool
    """True if the result table breaks the loser without a test."""
    fight_again: bool
    """True if the result table has another round fought at once."""
    on_attacker: BlowsTaken
    """The blows that the attacker took."""
    on_defender: BlowsTaken
    """The blows that the defender took."""
    due: tuple[Due, ...]
    """The tests and rolls that now follow, in order."""
    not_applied: tuple[str, ...]
    """The special rules that Umpire does not know, or could not play here."""
    on_attacker_allies: Annotated[tuple[BlowsTaken, ...], OMIT_UNSET] = ()
    """The blows that each of the attacker's allies took."""
    on_defender_allies: Annotated[tuple[BlowsTaken, ...], OMIT_UNSET] = ()
    """The blows that each of the defender's allies took."""


def _engage(request: CloseCombatInput, effects: Effects) -> tuple[Melee, Judge]:
    table = effects.table
    rule = table.ruleset.rule("close-combat")
    for role, side in enumerate(request.sides):
        for place, unit in enumerate(side):
            if hull := unit.vehicle:
                forbid_unmodelled(table, rule, hull.flyer, hull.structure_points, f"{path_of(role, place)}/vehicle")
    if (hull := request.attacker.vehicle) and not hull.walker:
        rides = effects.may_have(Permission.FIGHT_AS_RIDER, subject_of(table.ruleset, request.attacker, {}))
        if not (rides and request.attacker.groups):
            text = "Of vehicles, only a walker can attack in close combat."
            table.flag(rule, "CANNOT_FIGHT", text, "/attacker/vehicle")
    table.stop_if_flagged()
    table.cite(rule, "Models strike in order of Initiative, and those that fall first do not strike.")
    groups = [sum(len(unit.groups) for unit in side) for side in request.sides]
    table.spend(_PLANNING_COST * sum(groups) * (1 + max(groups) // 5))
    units = engage(request, effects)
    if len(units) > 2:
        text = f"All {len(units)} units share one order of Initiative, and each side's losses are added up."
        table.cite(table.ruleset.rule("multiple-combats"), text)
    striking = [striker for unit in units for striker in strikers(request, effects, unit)]
    return Melee(table, units, striking), Judge(effects, units, request.round)


def _sides(judge: Judge, conditions: Sequence[Condition]) -> tuple[SideLosses, SideLosses]:
    attackers, defenders = judge.sides
    first, second = zip(attackers, conditions, strict=False), zip(defenders, conditions[len(attackers) :], strict=True)
    return SideLosses.of(first), SideLosses.of(second)


def _measures(
    table: Table, judge: Judge, losses: tuple[SideLosses, SideLosses], result: Result
) -> dict[str, int | None]:
    """The outcome's numbers, by name."""
    measures: dict[str, int | None] = {
        "margin": result.margin,
        "fall_back": result.fall_back,
        "loser_breaks": any(judge.breaks(result, unit) for side in judge.sides for unit in side),
        "fight_again": result.fight_again,
    }
    for index, (role, lost) in enumerate(zip(ROLES, losses, strict=True)):
        measures[f"{role}_wins"] = result.loser == 1 - index
        measures[f"{role}_casualties"] = lost.casualties
        measures[f"{role}_wounds_lost"] = lost.wounds
        measures[f"{role}_destroyed"] = lost.destroyed
        measures[f"{role}_shock"] = lost.armour_saved * shock_for_saving(table) + result.shock(judge.sides[index][0])
    return measures


def _count(request: CloseCombatInput, table: Table) -> Counted:
    effects = Effects(table, request, request.all_rules)
    melee, judge = _engage(request, effects)
    watched = [side[0] for side, role in zip(judge.sides, ROLES, strict=True) if is_wanted(table, f"{role}_shock")]
    states, first = melee.count(watched), len(judge.sides[0])
    table.spend(2 * len(states))
    side = cache(lambda role, conditions: SideLosses.of(zip(judge.sides[role], conditions, strict=True)))
    losses = exact.project(states, lambda conditions: (side(0, conditions[:first]), side(1, conditions[first:])))
    size = exact.bits(losses)
    table.spend(len(losses) * (_JUDGING_COST + size // 500))
    exact.spend_on_writing(table, 3 * sum(len({pair[role].wounds for pair in losses}) for role in (0, 1)), size)
    outcomes = {pair: _measures(table, judge, pair, judge.decide(*pair)) for pair in losses}

    def measure(name: str) -> Distribution:
        return exact.measure(losses, lambda pair: outcomes[pair][name] or 0)

    names = (name for name in next(iter(outcomes.values())) if is_wanted(table, name))
    return {**{name: measure(name) for name in names}, "not_applied": effects.not_applied()}


_READS: list[Target | EffectType] = [
    *HIT_READS,
    *(Value.WEAPON_SKILL, Value.INITIATIVE, Value.ATTACKS, Value.CHARGE_ATTACKS, Value.MELEE_STRENGTH),
    *(Restriction.NO_CHARGE_ATTACKS, Restriction.NO_TWO_WEAPON_ATTACK, Permission.ATTACK_FOR_EACH_WEAPON),
    *(Value.MELEE_TO_HIT_ROLL, Value.MELEE_HITS_ON, Throw.MELEE_TO_HIT, Throw.MELEE_TO_WOUND, EffectType.ATTACK),
    *(Restriction.STRIKE_CHARACTERS, Restriction.HIT_AUTOMATICALLY, Restriction.STRUCK_ON_REAR_ARMOUR),
    *(Permission.FIGHT_AS_RIDER, Permission.PASS_MORALE, Permission.PASS_FEAR, Value.LEADERSHIP, Throw.LEADERSHIP),
    *(Restriction.NO_SWEEPING, Event.ROUND_FOUGHT, Event.COMBAT_LOST),
]


@operation("close-combat", offered_with="close-combat", reads=_READS, count=_count)
def close_combat(request: CloseCombatInput, table: Table) -> CloseCombatOutcome:
    """Fight one round of close combat, and find its result and what follows."""
    with Effects(table, request, request.all_rules) as effects:
        melee, judge = _engage(request, effects)
        follow_ups = FollowUps(effects, request)
        totals = dict(zip(melee.units, melee.throw(follow_ups), strict=True))
        shock = {unit: take_shock(table, unit.name, each) for unit, each in totals.items()}
        losses = _sides(judge, [Condition(each.lost, bool(each.armour_saves)) for each in totals.values()])
        result = judge.decide(*losses)
        shock = {unit: gained + result.shock(unit) for unit, gained in shock.items()}
        ending = Ending(request, effects, melee, judge, follow_ups, result, totals, losses, shock)
        ending.announce()
        due = tuple(ending.due())
        (attacker, *attackers), (defender, *defenders) = (
            [_taken(ending, unit) for unit in side] for side in judge.sides
        )
    rest = {
        "on_attacker": attacker,
        "on_defender": defender,
        "on_attacker_allies": tuple(attackers),
        "on_defender_allies": tuple(defenders),
        "due": due,
        "not_applied": effects.not_applied(),
    }
    return CloseCombatOutcome.model_validate({**_measures(table, judge, losses, result), **rest})


def _taken(ending: Ending, unit: Engaged) -> BlowsTaken:
    totals, body, sent, several = ending.totals[unit], unit.body, unit.sent, unit.place is not None
    shock = ending.shock[unit] if ending.effects.in_full else 0
    stands = unit in ending.standing
    leadership = sent.leadership if shock and stands else None
    pinned = bool(leadership and is_pinned(ending.table, leadership, sent.shock + shock, name=unit.name))
    return BlowsTaken(
        attacks=totals.attacks,
        hits=totals.hits,
        wounds=totals.wounds,
        unsaved_wounds=totals.unsaved,
        losses=body.losses(totals.lost) if isinstance(body, WoundTrack) else (),
        glancing_hits=totals.glancing,
        penetrating_hits=totals.penetrating,
        damage=tuple(totals.damage),
        shock=shock or None,
        pinned=pinned or None,
        wounds_lost=body.wounds_lost(totals.lost) if several else None,
        destroyed=not stands if several else None,
        inflicted=ending.inflicted[unit],
    )
