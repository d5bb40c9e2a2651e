"""Counting a unit's weapons. A roster's `number` is sometimes the total, and sometimes 1 for a whole squad."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from umpire.games.wh40k.army_profiles import (
    MAX_MODELS,
    MAX_NAMES,
    ArmyMeleeWeapon,
    ArmyWeapon,
    WeaponModes,
    is_main_gun,
)
from umpire.games.wh40k.rule_names import rule_key
from umpire.games.wh40k.spelling import squeezed
from umpire.rosters.models import Group, UnitModels
from umpire.rosters.profile import Profile
from umpire.rosters.text_weapons import is_text_weapon, read_text_weapon, weapon_by_name
from umpire.rosters.tree import Selection, is_plural
from umpire.rosters.warnings import Warnings
from umpire.rosters.weapons import MAX_MODES, Weapon, names_a_weapon, read_weapon
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.errors import quoted, shortened

_SEVERAL = re.compile(r"(?:(?P<digits>[2-9]) ?x|two|(?:a )?pair of) ", re.IGNORECASE)
_MODE = re.compile(r"(.+?)(?: \(| - |: ).+|(?:frag|krak|flakk) ((?:missile|rocket|shell|round).*)", re.IGNORECASE)
_MOUNTING = re.compile(r"\b(hull|sponsons?|turret|pintle|co-?axial|left|right|front|rear)\b", re.IGNORECASE)
_IN_ITS_NAME = {"twinlinked": "Twin-linked", "mastercrafted": "Master-crafted"}


@dataclass(eq=False)
class CarriedWeapon:
    """One weapon of one selection, in all its modes."""

    modes: list[Weapon]
    selection: Selection
    bearers: list[Group]
    number: int
    each: int = 1
    """2 for a pair."""

    @cached_property
    def is_main_gun(self) -> bool:
        return any(map(is_main_gun, self.modes))


@dataclass(frozen=True)
class UnitWeapons:
    """A unit's weapons, with like ones counted together and unlike ones named apart."""

    ranged: tuple[ArmyWeapon, ...]
    melee: tuple[ArmyMeleeWeapon, ...]
    modes: tuple[WeaponModes, ...]
    carried: dict[Group, list[str]]
    """The names of the weapons that each model of a group has."""


def count_weapons(unit: UnitModels, ruleset: Ruleset, warnings: Warnings) -> UnitWeapons:
    carried_weapons = [
        _for_each_model(carried, group, warnings)
        for group in unit.groups
        for carried in _carried(group.gear, [group], group.line.strength, ruleset, warnings)
    ]
    strength = max(unit.groups, key=lambda group: group.count).line.strength if unit.groups else None
    shared = _carried(unit.shared, [], strength, ruleset, warnings)
    size = unit.size
    uncounted = [carried for carried in shared[:MAX_NAMES] if size > 1 and carried.selection.may_be_everyones]
    for carried in (carried for carried in shared if carried not in uncounted):
        carried_weapons.append(carried)
        if carried.number == 1 < size:
            _note_count(carried, warnings)
    # "Bolters" is the squad's own gun sooner than "Flamer" is.
    uncounted.sort(key=lambda carried: not is_plural(carried.selection.name))
    for index, carried in enumerate(uncounted):
        _hand_out(carried, carried_weapons, uncounted[index + 1 :], unit, warnings)
        carried_weapons.append(carried)
    for carried in shared[:MAX_NAMES]:
        # Four swords in a squad of four and a sergeant are theirs, not his.
        fits = [group for group in unit.groups if group.count == carried.number > 1]
        carried.bearers = carried.bearers or (unit.groups if carried.number >= size else fits[:1])
    _note_unprofiled(unit, carried_weapons, warnings)
    return _totals(carried_weapons)


def _carried(
    selections: list[Selection], bearers: list[Group], strength: int | None, ruleset: Ruleset, warnings: Warnings
) -> list[CarriedWeapon]:
    """The selections' weapons. Some catalogues list "Launcher (Frag)" and "Launcher (Krak)" as if they were two."""
    carried_weapons: list[CarriedWeapon] = []
    firsts: dict[tuple[str, int], CarriedWeapon] = {}
    for carried in (each for part in selections for each in _weapons_of(part, bearers, strength, ruleset, warnings)):
        is_selected = carried.selection.is_weapon
        name = carried.selection.name if is_selected else carried.modes[0].name
        # What is paid for, or has a mounting of its own, is another weapon.
        is_another = (is_selected and carried.selection.points) or _MOUNTING.search(name)
        mode = _MODE.fullmatch(name) if carried.is_main_gun and not is_another else None
        stem = mode and (mode[1] or mode[2])
        first = firsts.setdefault((stem, carried.number), carried) if stem else carried
        if not stem or len(first.modes) >= MAX_MODES or _unnamed_modes(first) & _unnamed_modes(carried):
            carried_weapons.append(carried)
        else:
            first.modes += carried.modes
            warnings.assumed("weaponModes", name, f"{quoted(name)} is taken as another way to fire {quoted(stem)}.")
    return carried_weapons


def _unnamed_modes(carried: CarriedWeapon) -> set[Weapon]:
    return {mode.model_copy(update={"name": "Any"}) for mode in carried.modes}


def _note_unprofiled(unit: UnitModels, carried_weapons: list[CarriedWeapon], warnings: Warnings) -> None:
    parts = (*unit.shared, *(part for group in unit.groups for part in group.gear[1:]))
    if bare := [part.name for part in parts if part.is_bare and names_a_weapon(part.name)]:
        known = {squeezed(name) for each in carried_weapons for name in (each.selection.name, each.modes[0].name)}
        for name in (name for name in bare if squeezed(name) not in known):
            warnings.missing("weapons", name, f"{quoted(name)} has no profile, so it is left out.")


def _weapons_of(
    selection: Selection, bearers: list[Group], strength: int | None, ruleset: Ruleset, warnings: Warnings
) -> Iterator[CarriedWeapon]:
    profiles = selection.weapon_profiles
    number, each = max(selection.number, 1), 1
    weapons: list[list[Weapon]]

    def modes(profile: Profile, rules: list[str]) -> list[Weapon]:
        return [*warnings.read_once(read_weapon, profile, tuple(rules), strength, ruleset)]

    if selection.is_weapon:
        # The profiles of one piece of wargear are its modes. Those that stand on a model are separate weapons.
        rules = _rules_beside(selection, profiles[0]) if len(profiles) == 1 else _rules_in(selection.name)
        weapons = [[mode for profile in profiles for mode in modes(profile, rules)]]
    else:
        weapons = [modes(profile, _rules_in(profile.name)) for profile in profiles]
        described = filter(is_text_weapon, selection.text_profiles)
        weapons += ([read_text_weapon(profile, ruleset, warnings)] for profile in described)
        if not weapons and selection.marked == "upgrade" and not selection.children and not selection.stat_profiles:
            weapons = [[*weapon_by_name(selection.name, ruleset, warnings)]]
    several = _SEVERAL.match(selection.name) if len(weapons) == 1 and not selection.stat_profiles else None
    if several and not any(_SEVERAL.match(one.name) for one in profiles):
        each = int(several["digits"] or 2)
    return (CarriedWeapon(weapon, selection, bearers, number, each) for weapon in weapons if weapon)


def _rules_in(name: str) -> list[str]:
    return [rule for key, rule in _IN_ITS_NAME.items() if squeezed(name).startswith(key)]


def _rules_beside(selection: Selection, profile: Profile) -> list[str]:
    """A weapon's rules that are not in its profile. One with a comma would read as two in its type."""
    rules = [rule for rule in selection.rules if "," not in rule and rule_key(rule) != rule_key(profile.name)]
    return rules + [rule for key, rule in _IN_ITS_NAME.items() if key in squeezed(selection.name)]


def _for_each_model(carried: CarriedWeapon, group: Group, warnings: Warnings) -> CarriedWeapon:
    if carried.number == 1 < group.count:
        if carried.selection.may_be_everyones:
            carried.number = group.count
        _note_count(carried, warnings)
    if group.line.front and carried.number == group.count and _is_a_pair(carried):
        carried.each, name = 2, carried.selection.name
        warnings.assumed("count", name, f"{quoted(name)} is in the plural, so each vehicle has two.")
    if carried.number < group.count:
        carried.bearers = []
    return carried


def _is_a_pair(carried: CarriedWeapon) -> bool:
    """A tank's sponsons are one selection, named in the plural, with the profile of one gun."""
    is_gun = carried.each == 1 and carried.is_main_gun and carried.selection.is_weapon
    return (
        is_gun
        and len(carried.modes) == 1
        and is_plural(carried.selection.name)
        and not is_plural(carried.modes[0].name)
    )


def _hand_out(
    carried: CarriedWeapon,
    counted: list[CarriedWeapon],
    waiting: list[CarriedWeapon],
    unit: UnitModels,
    warnings: Warnings,
) -> None:
    """Give the weapon to each model that has no main gun yet; or, if it is not one, that has none like it."""
    if carried.is_main_gun:
        rivals = [other for other in counted + waiting if other.is_main_gun]
    else:
        rivals = [other for other in counted if other.modes[0].name == carried.modes[0].name]
    armed = {group for other in rivals for group in other.bearers}
    taken = sum(group.count for group in armed) + sum(other.number for other in rivals if not other.bearers)
    carried.number = max(unit.size - taken, 0 if rivals and not carried.is_main_gun else 1)
    if carried.number > 1:
        carried.bearers = [group for group in unit.groups if group not in armed]
    if carried.number:
        _note_count(carried, warnings)


def _note_count(carried: CarriedWeapon, warnings: Warnings) -> None:
    name = carried.modes[0].name if carried.selection.marked in ("unit", "model") else carried.selection.name
    warnings.assumed("count", name, f"{quoted(name)} is listed once for several models. Counted: {carried.number}.")


def _totals(carried_weapons: list[CarriedWeapon]) -> UnitWeapons:
    names: dict[Weapon, str] = {}
    namesakes: defaultdict[str, int] = defaultdict(int)
    counts: defaultdict[Weapon, int] = defaultdict(int)
    modes: dict[tuple[str, ...], None] = {}
    by_group: defaultdict[Group, list[str]] = defaultdict(list)
    for carried in (carried for carried in carried_weapons if carried.number):
        for weapon in carried.modes:
            if weapon not in names:
                namesakes[weapon.name] += 1
                nth = namesakes[weapon.name]
                names[weapon] = f"{shortened(weapon.name, 190)} #{nth}" if nth > 1 else weapon.name
            counts[weapon] += carried.number * carried.each
        called = [names[weapon] for weapon in carried.modes[:MAX_NAMES]]
        for kind in (ArmyWeapon, ArmyMeleeWeapon) if len(called) > 1 else ():
            modes[tuple(names[weapon] for weapon in carried.modes[:MAX_NAMES] if isinstance(weapon, kind))] = None
        apiece = max(carried.number // max(sum(group.count for group in carried.bearers), 1), 1) * carried.each
        for group in carried.bearers:
            by_group[group] = (by_group[group] + called * min(apiece, MAX_NAMES))[:MAX_NAMES]
    weapons = [
        one.model_copy(update={"name": names[one], "count": min(count, MAX_MODELS)}) for one, count in counts.items()
    ]
    return UnitWeapons(
        ranged=tuple(weapon for weapon in weapons if isinstance(weapon, ArmyWeapon)),
        melee=tuple(weapon for weapon in weapons if isinstance(weapon, ArmyMeleeWeapon)),
        modes=tuple(WeaponModes(weapons=each) for each in modes if len(each) > 1),
        carried=by_group,
    )
