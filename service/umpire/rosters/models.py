"""Finding a unit's models. A catalogue may put a profile on the model, on the unit, on an upgrade, or nowhere."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from pydantic.alias_generators import to_snake
from rapidfuzz import fuzz, process, utils

from umpire.games.wh40k.army_profiles import MAX_NAMES, StatLine
from umpire.games.wh40k.spelling import squeezed
from umpire.games.wh40k.unit_types import UnitType
from umpire.rosters.profile import Profile
from umpire.rosters.stat_lines import named_types, read_stat_line, unstated
from umpire.rosters.tree import Selection
from umpire.rosters.warnings import Warnings
from umpire.wire.errors import quoted

MOUNTS = frozenset({UnitType.JUMP, UnitType.JET_PACK, UnitType.BIKE, UnitType.JETBIKE, UnitType.CAVALRY})

_HULLS = frozenset(
    {UnitType.FLYER, UnitType.SUPER_HEAVY, UnitType.SKIMMER, UnitType.TANK, UnitType.FAST, UnitType.IMMOBILE}
)
_ALL_TYPES = set(UnitType)
_ON_FOOT = _ALL_TYPES - {UnitType.VEHICLE, UnitType.WALKER, UnitType.TRANSPORT, *_HULLS}
_SEVERAL_MODELS = re.compile(r"\b(squad(ron)?|mob|brood|pack|team|swarm|battery|platoon|unit)\b", re.IGNORECASE)
_ARMED_MODEL = re.compile(r"(.+?) (?:w/|with )", re.IGNORECASE)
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
    profile: Profile | None = None
    listed_with: Selection | None = None
    """The selection that has their stat line among others. They share its rules, but not its weapons."""

    @classmethod
    def of(cls, profile: Profile, count: int, warnings: Warnings) -> "Group":
        return cls(warnings.read_once(read_stat_line, profile), count, profile=profile)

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

    def bearers(self, wargear: Selection) -> list[Group]:
        """The models that have one of the shared selections. Empty if the roster does not show which they are."""
        is_theirs = wargear.marked in ("unit", "model") or wargear.has_models
        if is_theirs or wargear.may_be_everyones or wargear.number >= self.size:
            return self.groups
        return [group for group in self.groups if group.count == wargear.number > 1][:1]


def find_models(unit: Selection, warnings: Warnings) -> UnitModels:
    found = UnitModels()
    _collect_models(unit, None, [], found, warnings, is_top=True)
    _find_armed_models(unit, found, warnings)
    common = dict.fromkeys(kind for selection in found.shared for kind in named_types(selection))
    for group in found.groups:
        _add_types(group, [kind for kind in common if kind is not UnitType.CHARACTER or found.size == 1])
    _find_leader(found.groups, warnings)
    _fill_blanks(found.groups, warnings)
    _note_uncounted(unit, found, warnings)
    return found


def _collect_models(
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
    profiles = selection.stat_profiles
    if profiles and _holds_for_others(selection):
        found.shared.append(selection)
        first = len(found.groups)
        for child in selection.children:
            _collect_models(child, None, profiles, found, warnings)
        taken = {group.line.name for group in found.groups[first:]}
        for profile in (profile for profile in profiles if profile.name not in taken):
            warnings.assumed("models", profile.name, f"No model is listed for {quoted(profile.name)}. One is counted.")
            found.groups.append(Group.of(profile, 1, warnings))
        return
    if owner and len(profiles) == 1 and _replaces(profiles[0], selection, owner):
        owner.line, owner.profile = warnings.read_once(read_stat_line, profiles[0]), profiles[0]
    elif groups := _groups(selection, profiles, offered, warnings):
        found.groups += groups
        owner = next((group for group in groups if squeezed(group.line.name) == squeezed(selection.name)), groups[0])
        for group in (group for group in groups if group is not owner):
            group.listed_with = selection
    (owner.gear if owner else found.shared).append(selection)
    for child in selection.children:
        _collect_models(child, owner, offered, found, warnings)


def _holds_for_others(selection: Selection) -> bool:
    """Whether its profiles describe the models inside it, and not itself."""
    names = {profile.name for profile in selection.stat_profiles}
    kinds = set(map(_singular_name, names))
    if any(
        child.number > 1 and not child.stat_profiles and _singular_name(child.name) in kinds
        for child in selection.children
    ):
        return True
    return selection.marked != "model" and any(
        {profile.name for profile in child.stat_profiles} & names if child.stat_profiles else child.marked == "model"
        for child in selection.children
    )


@lru_cache(maxsize=1024)
def _singular_name(name: str) -> str:
    """What a name calls its models: "Additional Guardsmen" and "Guardsman" are one kind."""
    word = squeezed(re.sub(r"^(additional|extra) ", "", name.partition("(")[0], flags=re.IGNORECASE))
    return re.sub("men$", "man", re.sub("e?[sz]$|e$", "", word))


def _replaces(profile: Profile, selection: Selection, owner: Group) -> bool:
    """Whether this is a new profile for the model that holds it, as a promotion or a bike gives."""
    if selection.marked == "model" or selection.number != owner.count:
        return False
    return not owner.gear[0].stat_profiles or squeezed(owner.line.name) in squeezed(profile.name)


def _groups(selection: Selection, profiles: list[Profile], offered: list[Profile], warnings: Warnings) -> list[Group]:
    # A character's stat line may be listed twice. Two alike under another name are two crew.
    first = next((profile for profile in profiles if profile.name == selection.name), None)
    if first and len(profiles) > 1:
        after = profiles.index(first) + 1
        profiles = profiles[:after] + [profile for profile in profiles[after:] if not profile.is_like(first)]
    if len(profiles) > 1:
        text = ", ".join(profile.name for profile in profiles)
        warnings.assumed("models", text, f"{quoted(selection.name)} has several stat lines. Each counts as a model.")
    if profiles:
        return [Group.of(profile, selection.number, warnings) for profile in profiles]
    if any(part.marked == "model" for part in selection.descendants):
        return []
    if selection.marked != "model":
        return _unmarked(selection, offered, warnings)
    if offered:
        names = [profile.name for profile in offered[:MAX_NAMES]]
        nearest = process.extractOne(
            selection.name, names, scorer=fuzz.token_sort_ratio, processor=utils.default_process
        )
        return [Group.of(offered[nearest[2] if nearest else 0], selection.number, warnings)]
    return [Group(StatLine(name=selection.name or "Model"), max(selection.number, 1))]


def _unmarked(selection: Selection, offered: list[Profile], warnings: Warnings) -> list[Group]:
    """An "upgrade" that is named after one of its unit's profiles is those models."""
    name = selection.name
    profile = next((each for each in offered[:MAX_NAMES] if _singular_name(each.name) == _singular_name(name)), None)
    if profile is None or selection.has_models:
        return []
    warnings.assumed("models", name, f"{quoted(name)} is not marked as models. By its name, it is {selection.number}.")
    return [Group.of(profile, selection.number, warnings)]


def _find_armed_models(unit: Selection, found: UnitModels, warnings: Warnings) -> None:
    """In a Veteran Squad, an "upgrade" called "Veteran w/ Rifle" is models."""
    kinds = set(map(_singular_name, unit.name.split()))
    for selection in [each for each in unit.children[:MAX_NAMES] if each in found.shared]:
        armed, name = _ARMED_MODEL.match(selection.name), selection.name
        if armed and _singular_name(armed[1]) in kinds and found.groups and not selection.has_models:
            gear = selection.walk()
            found.shared = [each for each in found.shared if each not in gear]
            found.groups.append(Group(StatLine(name=name), selection.number, gear))
            text = f"{quoted(name)} is not marked as models. By its name, it is {selection.number}."
            warnings.assumed("models", name, text)


def _add_types(group: Group, common: list[UnitType]) -> None:
    """Categories give the type where a profile has none, and a mount bought as wargear."""
    printed = set(group.line.unit_types)
    own = [kind for part in (*group.gear, group.listed_with) if part for kind in named_types(part)]
    if printed <= {UnitType.VEHICLE, UnitType.WALKER}:
        # With a gun and its crew in one unit, the unit's categories need not describe this model.
        wanted = _ALL_TYPES if group.line.toughness is None else _ON_FOOT
    else:
        wanted = {UnitType.CHARACTER, *(_HULLS if UnitType.VEHICLE in printed else () if printed & MOUNTS else MOUNTS)}
    types = tuple(dict.fromkeys((*group.line.unit_types, *(kind for kind in own + common if kind in wanted))))
    is_character = UnitType.CHARACTER in types or UnitType.PRIMARCH in types
    group.line = group.line.model_copy(update={"unit_types": types, "leader": is_character})
    # 5th edition prints a rider's Toughness as 4(5), with that on the bike in brackets.
    mounted = group.profile and re.fullmatch(r"\d ?\((\d)\)", group.profile.stats.get("toughness", ""))
    if mounted and {UnitType.BIKE, UnitType.JETBIKE} & set(types):
        group.line = group.line.model_copy(update={"toughness": int(mounted[1])})


def _find_leader(groups: list[Group], warnings: Warnings) -> None:
    if len(groups) < 2 or any(group.line.leader for group in groups):
        return
    titled = [group for group in groups if _TITLES.search(f"{group.name} {group.line.name}")]
    if len(titled) == 1 and (group := titled[0]).count == 1:
        group.line = group.line.model_copy(update={"leader": True})
        warnings.assumed(
            "leader", group.name, f"No model is marked as a character. By its name, {quoted(group.name)} leads."
        )


def _fill_blanks(groups: list[Group], warnings: Warnings) -> None:
    """Models with a blank in their stat line take that value from the commonest models that have it."""
    commonest = sorted(groups, key=lambda group: (group.line.leader, -group.count))[:MAX_NAMES]
    lenders = [group.line for group in commonest if not group.line.front]
    for group in groups:
        # A gun's blanks are meant: it neither fights nor tests.
        for name in (
            unstated(group.profile) if group.profile and UnitType.ARTILLERY not in group.line.unit_types else ()
        ):
            attribute = to_snake(name)
            lender = next((line for line in lenders if getattr(line, attribute)), None)
            if lender and getattr(group.line, attribute) is None:
                value = getattr(lender, attribute)
                group.line = group.line.model_copy(update={attribute: value})
                text = f"{group.line.name} borrows its {attribute.replace('_', ' ')} of {value} from {lender.name}."
                warnings.assumed(name, str(value), text)


def _note_uncounted(unit: Selection, found: UnitModels, warnings: Warnings) -> None:
    """Some catalogues give a squad one stat line and one price, and leave its size to the codex."""
    for group in (group for group in found.groups if group.gear):
        own, line = group.gear[0], group.line
        stands_for_all = own is unit and found.size == 1 and not (line.front or line.leader)
        is_a_squad = _SEVERAL_MODELS.search(unit.name) or (line.wounds == 1 and own.marked != "model")
        if (stands_for_all and is_a_squad) or not own.has_number:
            text = f"The roster does not say how many models {quoted(own.name)} has. One is counted."
            warnings.assumed("models", own.name, text)
