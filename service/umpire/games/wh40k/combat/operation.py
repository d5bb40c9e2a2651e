"""One round of close combat."""

from functools import partial
from operator import attrgetter, itemgetter
from typing import Annotated

from umpire.dice.distribution import Distribution
from umpire.dice.weights import project
from umpire.engine.documents import Due
from umpire.engine.odds import is_wanted
from umpire.engine.operation import Counted, operation
from umpire.engine.table import Table
from umpire.games.effects import Effects, NotApplied
from umpire.games.inputs import OMIT_UNSET
from umpire.games.wh40k.combat.due import Ending
from umpire.games.wh40k.combat.engaged import ROLES, Engaged, engage, path_of
from umpire.games.wh40k.combat.inputs import CloseCombatInput
from umpire.games.wh40k.combat.melee import Melee
from umpire.games.wh40k.combat.result import Judge, Losses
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
# The outcome's fields that come from the `Result`, and those that come from each side's `Losses`.
_OF_RESULT = ("attacker_wins", "defender_wins", "margin", "fall_back", "loser_breaks", "fight_again")
_OF_LOSSES = ("casualties", "wounds_lost", "destroyed")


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
    not_applied: NotApplied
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


def _count(request: CloseCombatInput, table: Table) -> Counted:
    effects = Effects(table, request, request.all_rules)
    melee, judge = _engage(request, effects)
    watched = [side[0] for side, role in zip(judge.sides, ROLES, strict=True) if is_wanted(table, f"{role}_shock")]
    losses = melee.count(watched)
    table.spend(2 * len(losses))
    if len(melee.units) > 2:
        losses = project(losses, judge.by_side)
    size = exact.bits(losses)
    table.spend(len(losses) * (_JUDGING_COST + size // 500))
    sides = [project(losses, itemgetter(index)) for index in (0, 1)]
    exact.spend_on_writing(table, 3 * sum(len({lost.wounds_lost for lost in side}) for side in sides), size)
    endings = project(losses, lambda pair: (judge.score(*pair), pair[0].armour_saved, pair[1].armour_saved))
    scores, shock = project(endings, itemgetter(0)), shock_for_saving(table)
    results = {score: judge.decide(score) for score in scores}

    def of_result(name: str) -> Distribution:
        return exact.measure(scores, lambda score: getattr(results[score], name) or 0)

    def shock_of(role: int) -> Distribution:
        unit = judge.sides[role][0]
        return exact.measure(endings, lambda ending: bool(ending[1 + role]) * shock + results[ending[0]].shock(unit))

    measures = {name: partial(of_result, name) for name in _OF_RESULT}
    for index, role in enumerate(ROLES):
        measures |= {f"{role}_{name}": partial(exact.measure, sides[index], attrgetter(name)) for name in _OF_LOSSES}
        measures[f"{role}_shock"] = partial(shock_of, index)
    wanted = {name: measure() for name, measure in measures.items() if is_wanted(table, name)}
    return {**wanted, "not_applied": effects.not_applied()}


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
        losses = judge.by_side([Losses.of(unit, each.lost, each.armour_saves) for unit, each in totals.items()])
        result = judge.decide(judge.score(*losses))
        shock = {unit: gained + result.shock(unit) for unit, gained in shock.items()}
        ending = Ending(request, effects, melee, judge, follow_ups, result, totals, losses, shock)
        ending.announce()
        due = tuple(ending.due())
        (attacker, *attackers), (defender, *defenders) = (
            [_taken(ending, unit) for unit in side] for side in judge.sides
        )
    fields = {name: getattr(result, name) for name in _OF_RESULT}
    for role, lost, side in zip(ROLES, losses, judge.sides, strict=True):
        fields |= {f"{role}_{name}": getattr(lost, name) for name in _OF_LOSSES} | {f"{role}_shock": shock[side[0]]}
    fields |= {
        "on_attacker": attacker,
        "on_defender": defender,
        "on_attacker_allies": tuple(attackers),
        "on_defender_allies": tuple(defenders),
        "due": due,
        "not_applied": effects.not_applied(),
    }
    return CloseCombatOutcome.model_validate(fields)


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
