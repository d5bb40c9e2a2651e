"""One round of close combat."""

from functools import cache

from umpire.dice.distribution import Distribution
from umpire.engine.documents import Due, Side
from umpire.engine.operation import Counted, operation
from umpire.engine.table import Table
from umpire.games.effects import Effects
from umpire.games.subject import not_applied
from umpire.games.wh40k.combat.due import Ending
from umpire.games.wh40k.combat.inputs import CloseCombatInput, Combatant, MeleeWeapon
from umpire.games.wh40k.combat.melee import Condition, Melee
from umpire.games.wh40k.combat.parties import Party
from umpire.games.wh40k.combat.result import Judge, Result, Tally
from umpire.games.wh40k.combat.strikers import strikers
from umpire.games.wh40k.harm import spreads
from umpire.games.wh40k.harm.aftermath import shock_for_saving, take_shock
from umpire.games.wh40k.harm.targets import GroupLosses
from umpire.games.wh40k.harm.units import Toll, Unit
from umpire.games.wh40k.harm.vehicles import forbid_unmodelled
from umpire.rulebook.vocabulary import Permission, Restriction, Target, Throw, Value
from umpire.wire.model import Model


class BlowsTaken(Model):
    """What was aimed at one side, and what came of it."""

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


class CloseCombatOutcome(Model):
    """How a round of close combat ended."""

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
    """The special rules that Umpire does not know."""


def _special_rules(request: CloseCombatInput) -> list[str]:
    units = (request.attacker, request.defender)
    weapons = [group.weapon for unit in units for group in unit.groups if group.weapon]
    holders: list[Combatant | MeleeWeapon] = [*units, *weapons]
    return [name for holder in holders for name in holder.special_rules]


def _engage(request: CloseCombatInput, effects: Effects) -> tuple[Melee, Judge]:
    table = effects.table
    rule = table.ruleset.rule("close-combat")
    for path, unit in (("/attacker", request.attacker), ("/defender", request.defender)):
        if unit.vehicle:
            forbid_unmodelled(table, rule, unit.vehicle.flyer, unit.vehicle.structure_points, f"{path}/vehicle")
    if request.attacker.vehicle and not request.attacker.vehicle.walker:
        table.flag(rule, "CANNOT_FIGHT", "Of vehicles, only a walker can attack in close combat.", "/attacker/vehicle")
    table.stop_if_flagged()
    table.cite(rule, "Models strike in order of Initiative, and those that fall first do not strike.")
    attacker = Party.of(effects, request.attacker, Side.ACTING, "attacker", charging=request.charged)
    defender = Party.of(effects, request.defender, Side.OPPONENT, "defender", charging=False)
    groups = len(attacker.group_names), len(defender.group_names)
    table.spend(_PLANNING_COST * sum(groups) * (1 + max(groups) // 5))
    striking = strikers(request, effects, attacker, defender), strikers(request, effects, defender, attacker)
    return Melee(table, (attacker, defender), striking), Judge.of(effects, (attacker, defender), request.round)


_PLANNING_COST = 500


def _measures(table: Table, tallies: tuple[Tally, Tally], result: Result) -> dict[str, int | None]:
    """The outcome's numbers, by name."""
    measures: dict[str, int | None] = {
        "margin": result.margin,
        "fall_back": result.fall_back,
        "loser_breaks": result.breaks,
        "fight_again": result.fight_again,
    }
    for index, (role, tally) in enumerate(zip(("attacker", "defender"), tallies, strict=True)):
        measures[f"{role}_wins"] = result.loser == 1 - index
        measures[f"{role}_casualties"] = tally.casualties
        measures[f"{role}_wounds_lost"] = tally.wounds
        measures[f"{role}_destroyed"] = tally.destroyed
        measures[f"{role}_shock"] = (
            tally.armour_saved * shock_for_saving(table) + (result.loser == index) * result.shock
        )
    return measures


def _count(request: CloseCombatInput, table: Table) -> Counted:
    melee, judge = _engage(request, Effects(table, request, _special_rules(request)))
    tally = cache(lambda side, condition: Tally.of(melee.parties[side], condition))
    spread = melee.count()
    table.spend(2 * len(spread))
    tallies = spreads.project(spread, lambda pair: (tally(0, pair[0]), tally(1, pair[1])))
    size = spreads.bits(tallies)
    table.spend(len(tallies) * (_JUDGING_COST + size // 500))
    spreads.spend_on_writing(table, 3 * sum(len({pair[side].wounds for pair in tallies}) for side in (0, 1)), size)
    outcomes = {pair: _measures(table, pair, judge.decide(*pair)) for pair in tallies}
    names = next(iter(outcomes.values()))

    def measure(name: str) -> Distribution:
        return spreads.measure(tallies, lambda pair: outcomes[pair][name] or 0)

    return {name: measure(name) for name in names}


_JUDGING_COST = 30

_READS: list[Target] = [
    *(Value.WEAPON_SKILL, Value.INITIATIVE, Value.ATTACKS, Value.MELEE_STRENGTH, Value.AP),
    *(Throw.MELEE_TO_HIT, Throw.MELEE_TO_WOUND, Restriction.STRIKE_CHARACTERS),
    *(Permission.IGNORE_ARMOUR_SAVES, Permission.PASS_MORALE),
]


@operation("close-combat", offered_with="close-combat", reads=_READS, count=_count)
def close_combat(request: CloseCombatInput, table: Table) -> CloseCombatOutcome:
    """Fight one round of close combat between two units, and find its result and what follows."""
    with Effects(table, request, _special_rules(request)) as effects:
        melee, judge = _engage(request, effects)
        tolls = melee.throw()
        sides = list(zip(melee.parties, tolls, strict=True))
        for party, toll in sides:
            take_shock(table, party.name, toll)
        attacker, defender = (Tally.of(party, Condition(toll.lost, bool(toll.armour_saves))) for party, toll in sides)
        result = judge.decide(attacker, defender)
        measures = _measures(table, (attacker, defender), result)
        shock = (measures["attacker_shock"] or 0, measures["defender_shock"] or 0)
        ending = Ending(request, effects, judge, result, tolls, (attacker, defender), shock)
        ending.announce()
        due = tuple(ending.due())
    rest = {
        "on_attacker": _blows_taken(melee.parties[0], tolls[0]),
        "on_defender": _blows_taken(melee.parties[1], tolls[1]),
        "due": due,
        "not_applied": not_applied(table.ruleset, _special_rules(request)),
    }
    return CloseCombatOutcome.model_validate({**measures, **rest})


def _blows_taken(party: Party, toll: Toll) -> BlowsTaken:
    return BlowsTaken(
        attacks=toll.attacks,
        hits=toll.hits,
        wounds=toll.wounds,
        unsaved_wounds=toll.unsaved,
        losses=party.body.losses(toll.lost) if isinstance(party.body, Unit) else (),
        glancing_hits=toll.glancing,
        penetrating_hits=toll.penetrating,
        damage=tuple(toll.damage),
    )
