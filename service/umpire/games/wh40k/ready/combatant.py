"""A unit as one side of `close-combat`."""

from collections import Counter
from typing import Any

from umpire.games.wh40k.army_profiles import StatLine
from umpire.games.wh40k.combat.inputs import Combatant, Fighters, Hull
from umpire.games.wh40k.ready.melee_weapons import chosen_weapon
from umpire.games.wh40k.ready.unit import MAX_STAT, MOST_GROUPS, FieldedUnit, armour
from umpire.games.wh40k.unit_types import UnitType


def combatant(fielded: FieldedUnit) -> Combatant | None:
    if fielded.hull:
        return _vehicle(fielded, fielded.hull)
    kinds: Counter[Fighters] = Counter()
    for line in fielded.living:
        kinds[in_combat(fielded, line)] += line.count
    groups = tuple(kind.model_copy(update={"models": count}) for kind, count in kinds.items())
    return Combatant(**fielded.fighting(), groups=groups) if 0 < len(groups) <= MOST_GROUPS else None


def in_combat(fielded: FieldedUnit, line: StatLine) -> Fighters:
    """One such model. The lines for which this is the same make one group."""
    return _fighters(fielded, line, fielded.resilience(line))


def _vehicle(fielded: FieldedUnit, hull: StatLine) -> Combatant:
    unit = fielded.unit
    walks = UnitType.WALKER in hull.unit_types and bool(hull.weapon_skill)
    has_rider = fielded.in_full and unit.is_a(UnitType.CHARIOT)
    fighters = [hull] if walks else fielded.living[-1:] if has_rider else []
    vehicle = Hull(
        armour=armour(hull.front if walks else hull.rear or hull.front),
        walker=walks,
        hull_points=hull.hull_points or None,
        open_topped=unit.is_a(UnitType.OPEN_TOPPED),
        flyer=fielded.zooms,
        **fielded.if_in_full(rear_armour=armour(hull.rear) if walks and hull.rear else None),
    )
    groups = tuple(_fighters(fielded, each, {"invulnerable_save": each.invulnerable_save}) for each in fighters)
    return Combatant(**fielded.fighting(), vehicle=vehicle, groups=groups)


def _fighters(fielded: FieldedUnit, line: StatLine, resilience: dict[str, Any]) -> Fighters:
    weapon, two_weapons = chosen_weapon(fielded, line)
    return Fighters(
        name=line.name,
        weapon_skill=min(line.weapon_skill or 0, MAX_STAT),
        strength=min(line.strength or 0, MAX_STAT),
        initiative=min(line.initiative or 1, MAX_STAT),
        attacks=min(line.attacks or 0, 20),
        **resilience,
        two_weapons=two_weapons,
        weapon=weapon,
        independent_character=fielded.is_independent(line),
        special_rules=fielded.own_rules(line),
    )
