"""Finding a unit's models. A catalogue may put a profile on the model, on the unit, on an upgrade, or nowhere."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from rapidfuzz import fuzz, process, utils

from umpire.games.wh40k.army_profiles import MAX_NAMES, StatLine
from umpire.games.wh40k.spelling import squeezed
from umpire.games.wh40k.unit_types import UnitType
from umpire.rosters.stat_lines import category_types, read_stat_line, stat_profiles
from umpire.rosters.tree import Profile, Selection
from umpire.rosters.warnings import Warnings
from umpire.wire.errors import quoted

MOUNTS = frozenset({UnitType.JUMP, UnitType.JET_PACK, UnitType.BIKE, UnitType.JETBIKE, UnitType.CAVALRY})

_HULLS = frozenset({UnitType.FLYER, UnitType.SUPER_HEAVY, UnitType.SKIMMER, UnitType.TANK, UnitType.FAST})
_TITLES = re.compile(
    r"\b(sergeant|sgt|leader|champion|exarch|nob|boss|superior|justicar|sybarite|hekatrix|alpha|shas'?ui)\b",
    re.IGNORECASE,
)


@dataclass(eq=False)
class Group:
    """Models that one selection stands for, and the selections that are theirs: that one, and its wargear."""

    line: StatLine
    count: int
    gear: list[Selection] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.gear[0].name if self.gear else self.line.name


@dataclass
class UnitModels:
    """A unit's models, and the selections that belong to none of them."""

    groups: list[Group] = field(default_factory=list)
    shared: list[Selection] = field(default_factory=list)

    @property
    def size(self) -> int:
        return sum(group.count for group in self.groups)


def find_models(unit: Selection, warnings: Warnings) -> UnitModels:
    found = UnitModels()
    _gather(unit, None, [], found, warnings, is_top=True)
    common = dict.fromkeys(kind for selection in found.shared for kind in category_types(selection))
    for group in found.groups:
        _add_types(group, [kind for kind in common if kind is not UnitType.CHARACTER or found.size == 1])
    _find_leader(found.groups, warnings)
    return found


def _gather(
    selection: Selection,
    owner: Group | None,
    offered: list[Profile],
    found: UnitModels,
    warnings: Warnings,
    is_top: bool = False,
) -> None:
    """`offered` are the profiles that an enclosing selection holds for its models."""
    if not selection.number and not is_top:
        return
    profiles = stat_profiles(selection)
    if profiles and _holds_for_others(selection):
        found.shared.append(selection)
        first = len(found.groups)
        for child in selection.children:
            _gather(child, None, profiles, found, warnings)
        taken = {group.line.name for group in found.groups[first:]}
        for profile in (profile for profile in profiles if profile.name not in taken):
            warnings.assumed("models", profile.name, f"No model is listed for {quoted(profile.name)}. One is counted.")
            found.groups.append(Group(read_stat_line(profile, warnings), 1))
        return
    if owner and len(profiles) == 1 and _replaces(profiles[0], selection, owner):
        owner.line = read_stat_line(profiles[0], warnings)
    elif groups := _groups(selection, profiles, offered, warnings):
        found.groups += groups
        owner = groups[0]
    (owner.gear if owner else found.shared).append(selection)
    for child in selection.children:
        _gather(child, owner, offered, found, warnings)


def _holds_for_others(selection: Selection) -> bool:
    """Whether its profiles describe the models inside it, and not itself."""
    names = {profile.name for profile in stat_profiles(selection)}
    kinds = set(map(_kind, names))
    if any(
        child.number > 1 and not stat_profiles(child) and _kind(child.name) in kinds for child in selection.children
    ):
        return True
    return selection.marked != "model" and any(
        {profile.name for profile in stat_profiles(child)} & names if stat_profiles(child) else child.marked == "model"
        for child in selection.children
    )


@lru_cache(maxsize=1024)
def _kind(name: str) -> str:
    """What a name calls its models: "Additional Guardsmen" and "Guardsman" are one kind."""
    word = squeezed(re.sub(r"^(additional|extra) ", "", name.partition("(")[0], flags=re.IGNORECASE))
    return re.sub("men$", "man", re.sub("e?[sz]$|e$", "", word))


def _replaces(profile: Profile, selection: Selection, owner: Group) -> bool:
    """Whether this is a new profile for the model that holds it, as a promotion or a bike gives."""
    if selection.marked == "model" or selection.number != owner.count:
        return False
    return not stat_profiles(owner.gear[0]) or squeezed(owner.line.name) in squeezed(profile.name)


def _groups(selection: Selection, profiles: list[Profile], offered: list[Profile], warnings: Warnings) -> list[Group]:
    if len(profiles) > 1:
        text = ", ".join(profile.name for profile in profiles)
        warnings.assumed("models", text, f"{quoted(selection.name)} has several stat lines. Each counts as a model.")
    if profiles:
        return [Group(read_stat_line(profile, warnings), selection.number) for profile in profiles]
    if any(part.marked == "model" for child in selection.children for part in child.walk()):
        return []
    if selection.marked != "model":
        return _unmarked(selection, offered, warnings)
    if offered:
        names = [profile.name for profile in offered[:MAX_NAMES]]
        nearest = process.extractOne(
            selection.name, names, scorer=fuzz.token_sort_ratio, processor=utils.default_process
        )
        return [Group(read_stat_line(offered[nearest[2] if nearest else 0], warnings), selection.number)]
    return [Group(StatLine(name=selection.name or "Model"), max(selection.number, 1))]


def _unmarked(selection: Selection, offered: list[Profile], warnings: Warnings) -> list[Group]:
    """An "upgrade" that is named after one of its unit's profiles is those models."""
    name = selection.name
    profile = next((each for each in offered[:MAX_NAMES] if _kind(each.name) == _kind(name)), None)
    if profile is None or any(map(stat_profiles, selection.walk())):
        return []
    warnings.assumed("models", name, f"{quoted(name)} is not marked as models. By its name, it is {selection.number}.")
    return [Group(read_stat_line(profile, warnings), selection.number)]


def _add_types(group: Group, common: list[UnitType]) -> None:
    """Categories give the type where a profile has none, and a mount bought as wargear."""
    printed = set(group.line.unit_types)
    own = [kind for selection in group.gear for kind in category_types(selection)]
    if printed <= {UnitType.VEHICLE, UnitType.WALKER}:
        # With a gun and its crew in one unit, the unit's categories need not describe this model.
        on_foot = group.line.toughness is not None
        wanted = set(UnitType) - (
            {UnitType.VEHICLE, UnitType.WALKER, UnitType.TRANSPORT, *_HULLS} if on_foot else set()
        )
    else:
        wanted = {UnitType.CHARACTER, *(_HULLS if UnitType.VEHICLE in printed else () if printed & MOUNTS else MOUNTS)}
    types = tuple(dict.fromkeys((*group.line.unit_types, *(kind for kind in own + common if kind in wanted))))
    is_character = UnitType.CHARACTER in types or UnitType.PRIMARCH in types
    group.line = group.line.model_copy(update={"unit_types": types, "leader": is_character})


def _find_leader(groups: list[Group], warnings: Warnings) -> None:
    if len(groups) < 2 or any(group.line.leader for group in groups):
        return
    titled = [group for group in groups if _TITLES.search(f"{group.name} {group.line.name}")]
    if len(titled) == 1 and (group := titled[0]).count == 1:
        group.line = group.line.model_copy(update={"leader": True})
        warnings.assumed(
            "leader", group.name, f"No model is marked as a character. By its name, {quoted(group.name)} leads."
        )
