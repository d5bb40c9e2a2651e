"""Counting a unit's weapons. A roster's `number` is sometimes the total, and sometimes 1 for a whole squad."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from umpire.games.wh40k.army_profiles import MAX_MODELS, MAX_NAMES, ArmyMeleeWeapon, ArmyWeapon, WeaponModes
from umpire.games.wh40k.profiles import rule_key
from umpire.games.wh40k.spelling import squeezed
from umpire.rosters.models import Group, Muster
from umpire.rosters.notes import Notes
from umpire.rosters.stat_lines import stat_profiles
from umpire.rosters.tree import Profile, Selection, is_plural
from umpire.rosters.weapons import MAX_MODES, Weapon, is_weapon, names_a_weapon, read_weapon, weapon_by_name
from umpire.wire.errors import quoted, shortened

_SEVERAL = re.compile(r"(?:(?P<digits>[2-9]) ?x|two|(?:a )?pair of) ", re.IGNORECASE)
_MODE = re.compile(r"(.+?)(?: \(| - |: ).+")
_GRENADE = re.compile(r"(grenade|bomb)s?\s*(\(.*\)|- .*)?$", re.IGNORECASE)


@dataclass(eq=False)
class Holding:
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
class Armoury:
    """A unit's weapons, with like ones counted together and unlike ones named apart."""

    ranged: tuple[ArmyWeapon, ...]
    melee: tuple[ArmyMeleeWeapon, ...]
    modes: tuple[WeaponModes, ...]
    carried: dict[Group, list[str]]
    """The names of the weapons that each model of a group has."""


def is_grenade(weapon: Weapon) -> bool:
    return bool(_GRENADE.search(weapon.name))


def is_main_gun(weapon: Weapon) -> bool:
    return isinstance(weapon, ArmyWeapon) and weapon.category != "pistol" and not is_grenade(weapon)


def arm(unit: Muster, notes: Notes) -> Armoury:
    holdings = [
        _for_each_model(holding, group, notes)
        for group in unit.groups
        for holding in _held(group.gear, [group], group.line.strength, notes)
    ]
    strength = max(unit.groups, key=lambda group: group.count).line.strength if unit.groups else None
    shared = _held(unit.shared, [], strength, notes)
    size = unit.size
    uncounted = [holding for holding in shared[:MAX_NAMES] if size > 1 and holding.selection.may_be_everyones]
    for holding in (holding for holding in shared if holding not in uncounted):
        holdings.append(holding)
        if holding.number == 1 < size:
            _note_count(holding, notes)
    # "Bolters" is the squad's own gun sooner than "Flamer" is.
    uncounted.sort(key=lambda holding: not is_plural(holding.selection.name))
    for index, holding in enumerate(uncounted):
        _hand_out(holding, holdings, uncounted[index + 1 :], unit, notes)
        holdings.append(holding)
    for holding in shared[:MAX_NAMES]:
        # Four swords in a squad of four and a sergeant are theirs, not his.
        fits = [group for group in unit.groups if group.count == holding.number > 1]
        holding.bearers = holding.bearers or (unit.groups if holding.number >= size else fits[:1])
    _note_unprofiled(unit, holdings, notes)
    return _stock(holdings)


def _held(selections: list[Selection], bearers: list[Group], strength: int | None, notes: Notes) -> list[Holding]:
    """The selections' weapons. Some catalogues list "Launcher (Frag)" and "Launcher (Krak)" as if they were two."""
    holdings: list[Holding] = []
    firsts: dict[tuple[str, int], Holding] = {}
    for holding in (each for selection in selections for each in _holdings(selection, bearers, strength, notes)):
        name = holding.selection.name if is_a_weapon(holding.selection) else holding.modes[0].name
        stem = _MODE.fullmatch(name) if holding.is_main_gun and not holding.selection.points else None
        first = firsts.setdefault((stem[1], holding.number), holding) if stem else holding
        if not stem or len(first.modes) >= MAX_MODES or _blows(first) & _blows(holding):
            holdings.append(holding)
        else:
            first.modes += holding.modes
            notes.assumed("weaponModes", name, f"{quoted(name)} is taken as another way to fire {quoted(stem[1])}.")
    return holdings


def _blows(holding: Holding) -> set[tuple[int | None, int | None]]:
    return {(mode.strength, mode.ap) for mode in holding.modes}


def _note_unprofiled(unit: Muster, holdings: list[Holding], notes: Notes) -> None:
    known = {squeezed(name) for each in holdings for name in (each.selection.name, each.modes[0].name)}
    for part in (*unit.shared, *(part for group in unit.groups for part in group.gear[1:])):
        is_bare = not (part.profiles or part.rules or part.children) and part.marked == "upgrade"
        if is_bare and names_a_weapon(part.name) and squeezed(part.name) not in known:
            notes.missing("weapons", part.name, f"{quoted(part.name)} has no profile, so it is left out.")


def _holdings(selection: Selection, bearers: list[Group], strength: int | None, notes: Notes) -> Iterator[Holding]:
    profiles = list(filter(is_weapon, selection.profiles))
    number, each = max(selection.number, 1), 1
    if is_a_weapon(selection):
        # The profiles of one piece of wargear are its modes. Those that stand on a model are separate weapons.
        rules = _rules_beside(selection, profiles[0]) if len(profiles) == 1 else []
        weapons = [[mode for profile in profiles for mode in read_weapon(profile, rules, strength, notes)]]
        if (several := _SEVERAL.match(selection.name)) and not any(_SEVERAL.match(one.name) for one in profiles):
            each = int(several["digits"] or 2)
    elif selection.marked == "upgrade" and not selection.children and not stat_profiles(selection):
        weapons = [weapon_by_name(selection.name, notes)]
    else:
        weapons = [read_weapon(profile, (), strength, notes) for profile in profiles]
    return (Holding(modes, selection, bearers, number, each) for modes in weapons if modes)


def _rules_beside(selection: Selection, profile: Profile) -> list[str]:
    """A weapon's rules that are not in its profile. One with a comma would read as two in its type."""
    rules = [rule for rule in selection.rules if "," not in rule and rule_key(rule) != rule_key(profile.name)]
    return rules + ["Twin-linked"] * ("twinlinked" in squeezed(selection.name))


def is_a_weapon(selection: Selection) -> bool:
    """Whether it is a weapon, whose rules are then its own and not the unit's."""
    return (
        selection.marked not in ("model", "unit")
        and not stat_profiles(selection)
        and any(map(is_weapon, selection.profiles))
    )


def _for_each_model(holding: Holding, group: Group, notes: Notes) -> Holding:
    if holding.number == 1 < group.count:
        if holding.selection.may_be_everyones:
            holding.number = group.count
        _note_count(holding, notes)
    if group.line.front and holding.number == group.count and _is_a_pair(holding):
        holding.each, name = 2, holding.selection.name
        notes.assumed("count", name, f"{quoted(name)} is in the plural, so each vehicle has two.")
    if holding.number < group.count:
        holding.bearers = []
    return holding


def _is_a_pair(holding: Holding) -> bool:
    """A tank's sponsons are one selection, named in the plural, with the profile of one gun."""
    is_gun = holding.each == 1 and holding.is_main_gun and is_a_weapon(holding.selection)
    return (
        is_gun
        and len(holding.modes) == 1
        and is_plural(holding.selection.name)
        and not is_plural(holding.modes[0].name)
    )


def _hand_out(holding: Holding, counted: list[Holding], waiting: list[Holding], unit: Muster, notes: Notes) -> None:
    """Give the weapon to each model that has no main gun yet; or, if it is not one, that has none like it."""
    if holding.is_main_gun:
        rivals = [other for other in counted + waiting if other.is_main_gun]
    else:
        rivals = [other for other in counted if other.modes[0].name == holding.modes[0].name]
    armed = {group for other in rivals for group in other.bearers}
    taken = sum(group.count for group in armed) + sum(other.number for other in rivals if not other.bearers)
    holding.number = max(unit.size - taken, 0 if rivals and not holding.is_main_gun else 1)
    if holding.number > 1:
        holding.bearers = [group for group in unit.groups if group not in armed]
    if holding.number:
        _note_count(holding, notes)


def _note_count(holding: Holding, notes: Notes) -> None:
    name = holding.selection.name
    notes.assumed("count", name, f"{quoted(name)} is listed once for several models. Counted: {holding.number}.")


def _stock(holdings: list[Holding]) -> Armoury:
    names: dict[Weapon, str] = {}
    namesakes: Counter[str] = Counter()
    counts: Counter[Weapon] = Counter()
    modes: dict[tuple[str, ...], None] = {}
    carried: defaultdict[Group, list[str]] = defaultdict(list)
    for holding in (holding for holding in holdings if holding.number):
        for weapon in holding.modes:
            if weapon not in names:
                namesakes[weapon.name] += 1
                nth = namesakes[weapon.name]
                names[weapon] = f"{shortened(weapon.name, 190)} #{nth}" if nth > 1 else weapon.name
            counts[weapon] += holding.number * holding.each
        held = [names[weapon] for weapon in holding.modes[:MAX_NAMES]]
        for kind in (ArmyWeapon, ArmyMeleeWeapon):
            modes[tuple(names[weapon] for weapon in holding.modes[:MAX_NAMES] if isinstance(weapon, kind))] = None
        apiece = max(holding.number // max(sum(group.count for group in holding.bearers), 1), 1) * holding.each
        for group in holding.bearers:
            carried[group] = (carried[group] + held * min(apiece, MAX_NAMES))[:MAX_NAMES]
    weapons = [
        one.model_copy(update={"name": names[one], "count": min(count, MAX_MODELS)}) for one, count in counts.items()
    ]
    return Armoury(
        ranged=tuple(weapon for weapon in weapons if isinstance(weapon, ArmyWeapon)),
        melee=tuple(weapon for weapon in weapons if isinstance(weapon, ArmyMeleeWeapon)),
        modes=tuple(WeaponModes(weapons=held) for held in modes if len(held) > 1),
        carried=carried,
    )
