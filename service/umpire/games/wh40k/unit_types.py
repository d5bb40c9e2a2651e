"""What kind of model a profile describes, read from `Jump Infantry (Character)` or `Vehicle (Tank, Fast)`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import auto
from functools import lru_cache

from umpire.games.wh40k.spelling import NOTHING, nearest_word, squeezed, tidy
from umpire.wire.model import Code


class UnitType(Code):
    """A word of a unit type or a vehicle type. Jump Infantry is JUMP and INFANTRY."""

    INFANTRY = auto()
    JUMP = auto()
    JET_PACK = auto()
    BIKE = auto()
    JETBIKE = auto()
    BEAST = auto()
    CAVALRY = auto()
    ARTILLERY = auto()
    MONSTROUS_CREATURE = auto()
    GARGANTUAN_CREATURE = auto()
    FLYING = auto()
    CHARACTER = auto()
    UNIQUE = auto()
    PSYKER = auto()
    DRONE = auto()
    VEHICLE = auto()
    TANK = auto()
    WALKER = auto()
    SKIMMER = auto()
    FLYER = auto()
    HOVER = auto()
    CHARIOT = auto()
    FAST = auto()
    SLOW = auto()
    HEAVY = auto()
    SUPER_HEAVY = auto()
    OPEN_TOPPED = auto()
    TRANSPORT = auto()
    IMMOBILE = auto()
    BUILDING = auto()
    TERRAIN = auto()
    # The Horus Heresy's own.
    PRIMARCH = auto()
    DREADNOUGHT = auto()
    AUTOMATA = auto()
    DAEMON = auto()
    ANTIGRAV = auto()
    MONSTROUS = auto()
    LIGHT = auto()
    LINE = auto()
    THIRD_LINE = auto()
    MILITIA = auto()
    SKIRMISH = auto()
    REINFORCED = auto()
    BOMBARD = auto()
    LUMBERING = auto()


_SYNONYMS = {
    UnitType.JUMP: ("jump unit", "jump pack"),
    UnitType.JET_PACK: ("jet pack unit",),
    UnitType.JETBIKE: ("eldar jetbike",),
    UnitType.BIKE: ("bikes", "biker"),
    UnitType.ARTILLERY: ("automated artillery",),
    UnitType.GARGANTUAN_CREATURE: ("gargantuan monstrous creature", "gargantuan"),
    UnitType.CHARACTER: ("ch", "char", "independent character"),
    UnitType.TANK: ("tanks",),
    UnitType.FLYER: ("flier",),
    UnitType.SUPER_HEAVY: ("titan",),
    UnitType.IMMOBILE: ("static",),
    UnitType.BUILDING: (
        "fortification",
        "massive fortification",
        "battlements",
        *(f"{size} building" for size in ("small", "medium", "large", "impassable")),
    ),
    UnitType.TERRAIN: ("gun emplacement", "battlefield debris"),
}
_WORDS = {squeezed(word): kind for kind in UnitType for word in (kind, *_SYNONYMS.get(kind, ()))}
_MOST_WORDS = 20
_FILLERS = frozenset({"and", "plus", "with", "unit", "units", "type", "sub", "subtype"})
_CAPACITY = re.compile(r"(?<=port)[ (:-]*(?:capacity[ :]*)?(\d{1,3})\b(?: models)?")
_MASTERY = re.compile(r"(?<=psyker)[ (:-]*(?:mastery )?(?:level )?\d\b")


@dataclass(frozen=True)
class UnitTypes:
    types: tuple[UnitType, ...] = ()
    capacity: int | None = None
    """How many models a transport carries, where its type says."""
    unread: tuple[str, ...] = ()
    """The words that name no type. The others still hold."""


@lru_cache(maxsize=1024)
def read_unit_types(text: str) -> UnitTypes:
    text = tidy(text).lower()
    if text in NOTHING:
        return UnitTypes()
    capacity = _CAPACITY.search(text)
    words = re.findall(r"[^\W_]+", _MASTERY.sub("", _CAPACITY.sub("", text)))
    words, beyond = words[:_MOST_WORDS], words[_MOST_WORDS:]
    types, unread = [], []
    while words:
        kind, length = _first_type(words)
        if kind:
            types.append(kind)
        elif words[0] not in _FILLERS:
            unread.append(words[0])
        del words[:length]
    return UnitTypes(tuple(dict.fromkeys(types)), int(capacity[1]) if capacity else None, (*unread, *beyond))


@lru_cache(maxsize=1024)
def category_type(name: str) -> tuple[UnitType, ...]:
    """The types that a roster's category names. Most name something else, so no typo is allowed for."""
    words = [word for word in re.findall(r"[^\W_]+", name.lower()) if word not in _FILLERS]
    types = []
    while words:
        for length in range(min(len(words), 3), 0, -1):
            phrase = "".join(words[:length])
            if kind := _WORDS.get(phrase) or _WORDS.get(phrase.removesuffix("s")):
                break
        else:
            return ()
        types.append(kind)
        del words[:length]
    return tuple(types)


def _first_type(words: list[str]) -> tuple[UnitType | None, int]:
    """The longest type that the words begin with, and how many words it takes."""
    for length in range(min(len(words), 3), 0, -1):
        phrase = "".join(words[:length])
        word = nearest_word(phrase, _WORDS)
        # A typo never swallows a word of its own, such as the "ch" of "Infantry (ch)".
        if word and (word == phrase or length == 1 or _WORDS[word] is not _WORDS.get("".join(words[: length - 1]))):
            return _WORDS[word], length
    return None, 1


_MOVEMENT_TYPES = {
    "flying-gargantuan-creature": {UnitType.FLYING, UnitType.GARGANTUAN_CREATURE},
    "gargantuan-creature": {UnitType.GARGANTUAN_CREATURE},
    "flying-monstrous-creature": {UnitType.FLYING, UnitType.MONSTROUS_CREATURE},
    "monstrous-creature": {UnitType.MONSTROUS_CREATURE},
    "jetbike": {UnitType.JETBIKE},
    "bike": {UnitType.BIKE},
    "jump-unit": {UnitType.JUMP},
    "jet-pack": {UnitType.JET_PACK},
    "beast": {UnitType.BEAST},
    "cavalry": {UnitType.CAVALRY},
}


def movement_types(types: Iterable[UnitType]) -> list[str]:
    """The ids of the movement types that unit types stand for."""
    left, found = set(types), []
    if {UnitType.ANTIGRAV, UnitType.CAVALRY} <= left:  # The Heresy's name for a jetbike.
        left = left - {UnitType.CAVALRY} | {UnitType.JETBIKE}
    for name, words in _MOVEMENT_TYPES.items():
        if words <= left:
            found.append(name)
            left -= words | ({UnitType.BIKE} if name == "jetbike" else set())
    return found
