"""Putting one unit together from its selection."""

import re
from collections import defaultdict

from umpire.games.armies.implied_fields import known_movement, vehicle_of
from umpire.games.wh40k.army import ArmyUnit, Role
from umpire.games.wh40k.army_profiles import StatLine
from umpire.games.wh40k.spelling import squeezed
from umpire.games.wh40k.unit_types import UnitType, movement_types, read_unit_types
from umpire.rosters.models import UnitModels, find_models
from umpire.rosters.nested_units import NestedUnit
from umpire.rosters.saves import give_invulnerable_saves
from umpire.rosters.special_rules import UnitRules, find_rules
from umpire.rosters.stat_lines import named_types
from umpire.rosters.tree import Selection
from umpire.rosters.warnings import Warnings
from umpire.rosters.weapon_counts import UnitWeapons, count_weapons
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.errors import quoted

_NUMBERS = ("none", "one", "two", "three", "four", "five", "six")
_OF_ONE_MODEL = frozenset({UnitType.CHARACTER, UnitType.UNIQUE, UnitType.PSYKER, UnitType.DRONE})


def read_unit(
    nested: NestedUnit, detachment_id: str, parent_id: str | None, ruleset: Ruleset, warnings: Warnings
) -> ArmyUnit:
    selection = nested.selection
    parts = selection.walk()
    _note_gaps(nested, parts, warnings)
    models = find_models(selection, warnings)
    give_invulnerable_saves(models, warnings)
    arms = count_weapons(models, ruleset, warnings)
    rules = find_rules(models, ruleset, warnings)
    lines = _stat_lines(models, arms, rules, warnings)
    types = _unit_types(lines) or tuple(dict.fromkeys(named_types(selection)))
    vehicle = vehicle_of(lines, types, nested.role)
    on_foot = not vehicle and nested.role is not Role.FORTIFICATION and UnitType.BUILDING not in types
    moves: tuple[str, ...] = ()
    if on_foot or UnitType.WALKER in types:
        names = [*_movement_types(lines, warnings), *rules.common]
        moves = known_movement(ruleset, names) or known_movement(ruleset, ["standard"] * on_foot)
    return ArmyUnit(
        id=warnings.unit_id,
        name=warnings.unit,
        entry_name=selection.name if selection.custom_name and selection.name else None,
        detachment_id=detachment_id,
        parent_id=parent_id,
        role=nested.role,
        points=round(sum(part.points for part in parts), 2),
        models=models.size,
        unit_types=types,
        movement_types=moves,
        vehicle=vehicle,
        capacity=_capacity(parts),
        fire_points=_fire_points(parts),
        special_rules=rules.common,
        other_wargear=rules.other_wargear,
        stat_lines=lines,
        weapons=arms.ranged,
        melee_weapons=arms.melee,
        weapon_modes=arms.modes,
    )


def _note_gaps(nested: NestedUnit, parts: list[Selection], warnings: Warnings) -> None:
    for part in parts:
        for name, text in part.unread:
            counted = 1 if name == "number" else 0
            message = f"{part.name}, {name}: {quoted(text)} cannot be read, and counts as {counted}."
            warnings.unreadable(name, text, message)
    if nested.role is Role.OTHER:
        slot = nested.selection.slot or ""
        if slot:
            warnings.unreadable("role", slot, f"Its slot, {quoted(slot)}, is not on the force organisation chart.")
        else:
            warnings.missing("role", slot, "The roster does not say what its battlefield role is.")


def _stat_lines(models: UnitModels, arms: UnitWeapons, rules: UnitRules, warnings: Warnings) -> tuple[StatLine, ...]:
    counts: defaultdict[StatLine, int] = defaultdict(int)
    for group in models.groups:
        changes = {
            "name": (group.gear and group.gear[0].custom_name) or group.line.name,
            "weapons": tuple(sorted(arms.carried.get(group, ()))),
            "special_rules": rules.of_group[group],
        }
        counts[group.line.model_copy(update=changes)] += group.count
        if not group.line.has_profile:
            text = f"The roster has no stat line for {quoted(group.name)}. It borrows the unit's commonest, if any."
            warnings.missing("statLines", group.name, text)
    if not models.groups:
        warnings.missing("statLines", "", "The roster gives it no models, so it counts only for points and slots.")
    return tuple(line.model_copy(update={"count": count}) for line, count in counts.items())


def _unit_types(lines: tuple[StatLine, ...]) -> tuple[UnitType, ...]:
    """Those of any model, except that one sergeant does not make a unit of characters."""
    found = dict.fromkeys(kind for line in lines for kind in line.unit_types)
    return tuple(kind for kind in found if kind not in _OF_ONE_MODEL or all(kind in line.unit_types for line in lines))


def _movement_types(lines: tuple[StatLine, ...], warnings: Warnings) -> list[str]:
    each = [movement_types(line.unit_types) for line in lines if line.unit_types and not line.front]
    common = [name for name in each[0] if all(name in other for other in each)] if each else []
    if left_out := ", ".join(sorted({name for names in each for name in names}.difference(common))):
        warnings.assumed(
            "movementTypes", left_out, f"Only some of its models move as {left_out}, so the unit does not."
        )
    return common


def _capacity(parts: list[Selection]) -> int | None:
    for profile in (profile for part in parts for profile in part.profiles):
        texts = profile.stats
        is_transport = squeezed(profile.kind) == "transport"
        text = profile.values.get("capacity") if is_transport else texts.get("capacity")
        if text and (found := re.match(r"(\d{1,3})\b", text, re.ASCII)):
            return int(found[1])
        if texts.keys() > {"unitTypes"} and (capacity := read_unit_types(texts["unitTypes"]).capacity):
            return capacity
    return None


def _fire_points(parts: list[Selection]) -> int | None:
    texts = (profile.values.get("firepoints", "").lower() for part in parts for profile in part.profiles)
    word = next((found[0] for text in texts if text and (found := re.match(r"\d\d?\b|[a-z]+", text, re.ASCII))), "")
    return int(word) if word.isdigit() else _NUMBERS.index(word) if word in _NUMBERS else None
