"""A roster's tree, the same for every version of the format."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from umpire.games.wh40k.army import MAX_COST
from umpire.games.wh40k.army_profiles import MAX_MODELS
from umpire.games.wh40k.spelling import MAX_TEXT, one_line, squeezed
from umpire.rosters.documents import items
from umpire.rosters.profile import Profile
from umpire.wire.documents import Json, JsonObject
from umpire.wire.errors import shortened

_POINTS = frozenset({"pts", "pt", "points", "point"})
_PLURAL = re.compile(r"[^s]s$", re.IGNORECASE)
_FOE = re.compile(r"\([A-Z][A-Za-z' &-]{2,40}\)")
_LONGEST_RULE = 30
# A roster has the same few headings and values over and over.
_squeezed = lru_cache(maxsize=256)(squeezed)
_one_line = lru_cache(maxsize=1024)(one_line)

_SharedProfiles = Callable[..., Profile]
"""Makes a profile, or gives the one like it that this roster has already."""


@dataclass(eq=False)
class Selection:
    """A unit, a model or an upgrade. Nothing changes one once it is made: `replace` makes another."""

    name: str
    number: int
    points: float
    """For the whole number, without the children."""
    marked: str
    """`unit`, `model` or `upgrade`: a hint at most, since catalogues use them loosely."""
    slot: str | None
    categories: tuple[str, ...]
    profiles: tuple[Profile, ...]
    rules: tuple[str, ...]
    children: tuple["Selection", ...]
    unread: tuple[tuple[str, str], ...] = ()
    """The field and text of a number or cost that is no number."""
    save_rules: tuple[tuple[str, str], ...] = ()
    """The name and text of each rule that speaks of an invulnerable save. No other rule's text is kept."""
    custom_name: str = ""
    """The name that the player gave it."""
    has_number: bool = True

    def __post_init__(self) -> None:
        # Finding the units and their models asks these of each selection many times over.
        self.stat_profiles = [profile for profile in self.profiles if profile.is_stat_line] if self.number else []
        self.has_models: bool = bool(self.stat_profiles) or any(child.has_models for child in self.children)
        self.descendants: list[Selection] = [part for child in self.children for part in child.walk()]

    @property
    def is_weapon(self) -> bool:
        """Whether it is a weapon, whose rules are then its own and not the unit's."""
        is_wargear = self.marked not in ("model", "unit") and not self.stat_profiles
        return is_wargear and bool(self.weapon_profiles)

    @property
    def weapon_profiles(self) -> list[Profile]:
        return [profile for profile in self.profiles if profile.is_weapon]

    @property
    def text_profiles(self) -> list[Profile]:
        """Those that are only a name and a text: abilities, wargear, and 5th edition's close combat weapons."""
        return [profile for profile in self.profiles if len(profile.values) <= 1]

    @property
    def is_bare(self) -> bool:
        """Whether it is an upgrade of which only the name is known."""
        return self.marked == "upgrade" and not (self.profiles or self.rules or self.children)

    @property
    def may_be_everyones(self) -> bool:
        """Standard wargear is free, and an upgrade for a whole squad is named in the plural."""
        return self.number == 1 and (not self.points or self.marked == "unit" or is_plural(self.name))

    def walk(self) -> list["Selection"]:
        return [self, *self.descendants]


@dataclass(frozen=True)
class Force:
    name: str
    catalogue: str
    custom_name: str
    rules: tuple[str, ...]
    selections: tuple[Selection, ...]


@dataclass(frozen=True)
class Roster:
    name: str
    game: str
    points: float | None
    points_limit: float | None
    forces: tuple[Force, ...]
    """A force inside another follows it."""


def is_plural(name: str) -> bool:
    return bool(_PLURAL.search(name))


def mentions_invulnerable(text: str) -> bool:
    return "invul" in text.lower()


def read_roster(roster: JsonObject) -> Roster:
    limit = _number(_points(roster, "pointsLimit", "costLimits"))
    return Roster(
        name=_name(roster.get("name")),
        game=_name(roster.get("gameSystemName")),
        points=_number(_points(roster, "points", "costs")),
        points_limit=limit if limit and limit > 0 else None,  # No limit is written as 0 or -1.
        forces=tuple(_forces(roster, cache(Profile))),
    )


def _forces(parent: JsonObject, shared: _SharedProfiles) -> Iterator[Force]:
    for force in items(parent, "forces"):
        # Until 2.00 a selection stands inside its slot.
        selections = [
            _selection(selection, shared, _name(category.get("name")))
            for category in items(force, "categories")
            for selection in items(category, "selections")
        ]
        selections += (_selection(selection, shared) for selection in items(force, "selections"))
        name = _name(force.get("name") or force.get("forceTypeName"))
        rules = tuple(filter(None, (_name(rule.get("name")) for rule in _shown(force, "rules"))))
        yield Force(name, _name(force.get("catalogueName")), _name(force.get("customName")), rules, tuple(selections))
        yield from _forces(force, shared)


def _selection(selection: JsonObject, shared: _SharedProfiles, slot: str | None = None) -> Selection:
    primary: list[str] = []
    categories: list[str] = []
    for category in items(selection, "categories"):
        (primary if _is_true(category.get("primary")) else categories).append(_name(category.get("name")))
    count, cost = _text(selection.get("number")), _points(selection, "points", "costs")
    number, points = _number(count or "1"), _number(cost or "0")
    if number is not None and not (0 <= number <= MAX_MODELS and number.is_integer()):
        number = None
    rules = [(name, _description(rule)) for rule in _shown(selection, "rules") if (name := _name(rule.get("name")))]
    texts = ((name, f"{text}. {name}") for name, text in rules)
    return Selection(
        name=_name(selection.get("name")),
        number=1 if number is None else int(number),
        points=points or 0,
        marked=_text(selection.get("type")).lower(),
        slot=slot or next(iter(primary), None),
        categories=tuple(categories),
        profiles=tuple([_profile(profile, shared) for profile in _shown(selection, "profiles")]),
        rules=_with_their_foes(rules),
        children=tuple([_selection(child, shared) for child in items(selection, "selections")]),
        unread=(("number", count),) * (number is None) + (("points", cost),) * (points is None),
        save_rules=tuple((name, _text(text)) for name, text in texts if mentions_invulnerable(text)),
        custom_name=_name(selection.get("customName")),
        has_number=bool(count),
    )


def _description(rule: JsonObject) -> str:
    return text if isinstance(text := rule.get("description"), str) else ""


def _with_their_foes(rules: list[tuple[str, str]]) -> tuple[str, ...]:
    """Beside a rule whose text gives "Hatred (Orks)", a bare "Hatred" is only a link to the rulebook, for Orks."""
    names, limited = {name for name, _ in rules}, {}
    for source, text in rules if len(names) > 1 else ():
        for foe in _FOE.finditer(text, 0, MAX_TEXT):
            words = text[max(foe.start() - _LONGEST_RULE, 0) : foe.start()].split()
            endings = (" ".join(words[first:]) for first in range(len(words)))
            if name := next((each for each in endings if each in names and each != source), None):
                limited[name] = f"{name} {foe[0]}"
    return tuple(limited.get(name, name) for name, _ in rules)


def _profile(profile: JsonObject, shared: _SharedProfiles) -> Profile:
    kind = profile.get("typeName") or profile.get("profileTypeName") or profile.get("type")
    values: dict[str, str] = {}
    for value in items(profile, "characteristics"):
        key = _key(value.get("name"))
        values[f"{key}2" if key in values else key] = _text(value.get("value", value.get("$text")))
    return shared(_name(profile.get("name")), _name(kind), tuple(values.items()))


def _points(element: JsonObject, attribute: str, costs: str) -> str:
    """1.15 has one cost, in an attribute. Later versions list it beside power levels and the like."""
    for cost in items(element, costs):
        if _key(cost.get("name")) in _POINTS or "points" in (cost.get("typeId"), cost.get("costTypeId")):
            return _text(cost.get("value"))
    return _text(element.get(attribute))


def _shown(element: JsonObject, key: str) -> list[JsonObject]:
    return [item for item in items(element, key) if not _is_true(item.get("hidden"))]


def _is_true(value: Json) -> bool:
    return value is True or value in ("true", "1")


def _text(value: Json) -> str:
    if isinstance(value, str):
        return _one_line(value.strip()[:MAX_TEXT])
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return str(value)[:MAX_TEXT] if isinstance(value, (int, float)) else ""


def _name(value: Json) -> str:
    return shortened(_text(value).strip(" :"), 200)


def _key(name: Json) -> str:
    return _squeezed(name[:100]) if isinstance(name, str) else ""


def _number(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return number if abs(number) <= MAX_COST else None
