"""Finding the units inside a top-level selection: itself, its transport, its retinue, or the members of a platoon."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import filterfalse

from umpire.games.wh40k.army import Role
from umpire.games.wh40k.spelling import nearest_word, squeezed
from umpire.games.wh40k.unit_types import UnitType, read_unit_types
from umpire.rosters.stat_lines import named_types
from umpire.rosters.tree import Selection

_ROLES = {squeezed(role): role for role in Role if role is not Role.OTHER} | {
    "headquarters": Role.HQ,
    "transport": Role.DEDICATED_TRANSPORT,
    "low": Role.LORD_OF_WAR,
    "noforceorgslot": Role.NO_SLOT,
    "noforceorg": Role.NO_SLOT,
    "nofocslot": Role.NO_SLOT,
}


@dataclass
class NestedUnit:
    """A unit's selection, with the units that stood inside it taken out."""

    selection: Selection
    role: Role
    attached: list["NestedUnit"] = field(default_factory=list)


@lru_cache(maxsize=256)
def role_named(name: str | None) -> Role | None:
    return _ROLES.get(nearest_word(squeezed((name or "").partition("(")[0]), _ROLES) or "")


def names_a_slot(name: str) -> bool:
    return squeezed(name) in _ROLES


def role_of(selection: Selection) -> Role:
    others = (role for role in map(role_named, selection.categories) if role is not Role.DEDICATED_TRANSPORT)
    return role_named(selection.slot) or next(filter(None, others), Role.OTHER)


def is_unit(selection: Selection) -> bool:
    """A top-level selection that is not a setting."""
    takes_a_slot = selection.marked in ("unit", "model") and role_named(selection.slot) not in (None, Role.NO_SLOT)
    return takes_a_slot or selection.has_models or any(part.points for part in selection.walk())


def names_formation(name: str | None) -> bool:
    return bool(re.search(r"\bformations?\b", name or "", re.IGNORECASE))


def is_formation(selection: Selection) -> bool:
    """Whether it is a datasheet that holds units. A "Core" choice of a larger detachment is one too."""
    members = [child for child in selection.children if child.has_models]
    if not members or selection.stat_profiles or role_of(selection) is not Role.OTHER:
        return False
    if any(map(_is_group, members)):
        return len(members) > 1 or names_formation(selection.slot)
    return names_formation(selection.slot) and all(member.number == 1 or _is_hull(member) for member in members)


def unnest(selection: Selection, role: Role) -> NestedUnit:
    members = list(filter(_is_member, selection.children))
    if len(members) > 1 and not selection.stat_profiles:
        # A platoon has no models of its own, so its first unit stands for it on the chart.
        first, *others = members
        first = replace(first, points=first.points + selection.points, rules=selection.rules + first.rules)
        nested = unnest(replace(first, children=(*first.children, *filterfalse(_is_member, selection.children))), role)
        nested.attached += [unnest(other, role) for other in others]
        return nested
    nested = NestedUnit(selection, role)
    if any(child.has_models for child in selection.children):
        nested.selection = _without_attached(selection, nested, _ParentUnit.of(selection, role))
    return nested


@dataclass(frozen=True)
class _ParentUnit:
    """What a unit's own models say about the selections inside it."""

    is_carried: bool
    is_crew: bool
    is_leader: bool

    @classmethod
    def of(cls, unit: Selection, role: Role) -> "_ParentUnit":
        models = [part for part in unit.walk() if part.stat_profiles]
        own = [part for part in (unit, *unit.children) if part.stat_profiles and (part is unit or not _is_group(part))]
        passengers = [part for part in own if not _is_transport(part)]
        unprofiled = any(child.marked == "model" and not child.has_models for child in unit.children)
        return cls(
            is_carried=(unprofiled or not all(map(_is_transport, models))) and not _is_hull(unit),
            is_crew=UnitType.ARTILLERY in named_types(unit) or not any(map(_is_on_foot, models)),
            is_leader=role in (Role.HQ, Role.LORD_OF_WAR) and sum(part.number for part in passengers) == 1,
        )


def _without_attached(selection: Selection, nested: NestedUnit, parent: _ParentUnit) -> Selection:
    kept = []
    for child in selection.children:
        if not child.has_models:
            kept.append(child)
        elif parent.is_carried and (_holds_a_transport(child) or (_is_untyped_hull(child) and not parent.is_crew)):
            nested.attached.append(NestedUnit(child, Role.DEDICATED_TRANSPORT))
        elif parent.is_leader and _is_group(child):
            nested.attached.append(unnest(child, nested.role))
        else:
            kept.append(_without_attached(child, nested, parent))
    return selection if tuple(kept) == selection.children else replace(selection, children=tuple(kept))


def _is_member(selection: Selection) -> bool:
    holds_models = any(child.marked == "model" or child.has_models for child in selection.children)
    return selection.marked == "unit" and holds_models and _is_group(selection)


def _is_group(selection: Selection) -> bool:
    """Whether it holds models, and is not one of them or a wrapper around a vehicle."""
    if selection.marked == "model" or not any(map(_is_on_foot, selection.walk())):
        return False
    if selection.stat_profiles:
        return selection.marked == "unit" or any(child.marked == "model" for child in selection.children)
    return True


def _is_on_foot(selection: Selection) -> bool:
    return any(not profile.is_vehicle for profile in selection.stat_profiles)


def _is_hull(selection: Selection) -> bool:
    """Whether it has the profile of a vehicle that does not walk."""
    return any(profile.is_vehicle and "weaponSkill" not in profile.stats for profile in selection.stat_profiles)


def _is_transport(selection: Selection) -> bool:
    if not _is_hull(selection):
        return False
    types = set(_types(selection))
    marked = Role.DEDICATED_TRANSPORT in map(role_named, (selection.slot, *selection.categories))
    carries = UnitType.TRANSPORT in types or any(
        squeezed(profile.kind) == "transport" for profile in selection.profiles
    )
    return (marked or carries) and UnitType.CHARIOT not in types


def _holds_a_transport(selection: Selection) -> bool:
    """Whether it is one, or a unit around one that has its upgrades beside it."""
    if _is_transport(selection):
        return True
    models = [part for part in selection.walk() if part.stat_profiles]
    return selection.marked == "unit" and bool(models) and all(map(_is_transport, models))


def _is_untyped_hull(selection: Selection) -> bool:
    """5th edition catalogues print no types. A vehicle inside a squad is its transport, unless it is a gun."""
    printed = any(profile.stats.get("unitTypes") for profile in selection.stat_profiles)
    return _is_hull(selection) and not printed and UnitType.ARTILLERY not in named_types(selection)


def _types(selection: Selection) -> Iterator[UnitType]:
    yield from named_types(selection)
    for profile in selection.stat_profiles:
        yield from read_unit_types(profile.stats.get("unitTypes", "")).types
