"""The numbers of a profile, read as catalogues really spell them. Each reader raises ProfileError or gives a value."""

import re
from dataclasses import dataclass
from enum import auto
from functools import lru_cache

from umpire.games.wh40k.spelling import DICE, NOTHING, ProfileError, nearest_word, read_dice, split, squeezed, tidy
from umpire.wire.errors import quoted
from umpire.wire.model import Code

MAX_RANGE = 10_000
MAX_STRENGTH = 20
MAX_CHARACTERISTIC = 30

_BY_RULE = frozenset({"x", "*", "?", "special", "variable", "varies", "see below", "see rules", "see text"})


class RangeKind(Code):
    """How far a weapon reaches: so many inches, a template, anywhere, a roll, or as its own rules say."""

    INCHES = auto()
    TEMPLATE = auto()
    HELLSTORM = auto()
    UNLIMITED = auto()
    MELEE = auto()
    BOMB = auto()
    RANDOM = auto()
    SPECIAL = auto()


class StrengthKind(Code):
    """Where a weapon's Strength comes from: a number, its user, Destroyer, a roll, its own rules, or nowhere."""

    FIXED = auto()
    USER = auto()
    DESTROYER = auto()
    RANDOM = auto()
    SPECIAL = auto()
    NONE = auto()


class ApKind(Code):
    """Where a weapon's AP comes from: a number, a roll, its own rules, or nowhere (AP -)."""

    FIXED = auto()
    RANDOM = auto()
    SPECIAL = auto()
    NONE = auto()


@dataclass(frozen=True)
class Range:
    kind: RangeKind
    inches: float | None = None
    """The longest range. For a template, how far away it may be placed."""
    minimum: float | None = None
    dice: str | None = None


@dataclass(frozen=True)
class Strength:
    kind: StrengthKind
    value: int | None = None
    multiplier: int = 1
    bonus: int = 0
    dice: str | None = None


@dataclass(frozen=True)
class Ap:
    kind: ApKind
    value: int | None = None
    dice: str | None = None


@dataclass(frozen=True)
class Saves:
    armour: int | None = None
    invulnerable: int | None = None


@dataclass(frozen=True)
class Alternative:
    """One of the values in `24" (Bolter) / Template (Flamer)`."""

    text: str
    label: str | None = None


def alternatives(text: str) -> list[Alternative]:
    """The values of a characteristic that has one for each way to use the weapon, or for each ring of a blast."""
    text = tidy(text)
    parts = [text] if text.lower() in NOTHING else split(text, "/") or [text]
    labels = [re.search(r"\((.+)\)", part) if len(parts) > 1 else None for part in parts]
    return [Alternative(part, label and label[1]) for part, label in zip(parts, labels, strict=True)]


_RANGE_WORDS = {
    "template": RangeKind.TEMPLATE,
    "temp": RangeKind.TEMPLATE,
    "flamer": RangeKind.TEMPLATE,
    "hellstorm": RangeKind.HELLSTORM,
    "unlimited": RangeKind.UNLIMITED,
    "infinite": RangeKind.UNLIMITED,
    "melee": RangeKind.MELEE,
    "closecombat": RangeKind.MELEE,
    "bomb": RangeKind.BOMB,
}
_INCHES = r'(\d{1,6}(?:\.\d{1,2})?) ?(?:"|inch(?:es)?|in)?'


@lru_cache(maxsize=256)
def read_range(text: str) -> Range:
    value = _bare(text)
    if value in NOTHING:
        return Range(RangeKind.MELEE)
    if value in _BY_RULE:
        return Range(RangeKind.SPECIAL)
    if found := re.fullmatch(rf"(?:up to |< ?)?{_INCHES}", value):
        return Range(RangeKind.INCHES, _inches(found[1]))
    if found := re.fullmatch(rf'{_INCHES}(?: ?- ?| to |(?<=")){_INCHES}', value):
        low, high = sorted((_inches(found[1]), _inches(found[2])))
        return Range(RangeKind.INCHES, high, low or None)
    if found := re.fullmatch(rf"(?:over |> ?){_INCHES}|{_INCHES} ?\+", value):
        return Range(RangeKind.UNLIMITED, minimum=_inches(found[1] or found[2]))
    if dice := _dice(value.rstrip('" '), MAX_RANGE):
        return Range(RangeKind.RANDOM, dice=dice)
    if found := re.fullmatch(rf"(?:{_INCHES} ?([+-]) ?)?([a-z ]+)", value):
        kind = _RANGE_WORDS.get(nearest_word(squeezed(found[3]), _RANGE_WORDS) or "")
        if kind and not found[1]:
            return Range(kind)
        if kind is RangeKind.UNLIMITED:
            return Range(kind, minimum=_inches(found[1]))
        if kind in (RangeKind.TEMPLATE, RangeKind.HELLSTORM):
            return Range(kind, _inches(found[1]))
    raise _not_a(text, 'range, such as 24", 12"-48" or Template')


_USER = r"(?:as user|users?|strength|str|s)"


@lru_cache(maxsize=256)
def read_strength(text: str) -> Strength:
    value = _bare(text)
    if value in NOTHING:
        return Strength(StrengthKind.NONE)
    if value in _BY_RULE:
        return Strength(StrengthKind.SPECIAL)
    if value in ("d", "destroyer"):
        return Strength(StrengthKind.DESTROYER)
    if found := re.fullmatch(r"s?(\d+)", value):
        return Strength(StrengthKind.FIXED, _between(found[1], 1, MAX_STRENGTH, "Strength"))
    if re.fullmatch(_USER, value):
        return Strength(StrengthKind.USER)
    if found := re.fullmatch(rf"{_USER}? ?([+-]) ?(\d) ?{_USER}?", value):
        return Strength(StrengthKind.USER, bonus=int(found[1] + found[2]))
    if found := re.fullmatch(rf"{_USER}? ?[x*] ?([1-9])|([1-9]) ?x ?{_USER}?", value):
        return Strength(StrengthKind.USER, multiplier=int(found[1] or found[2]))
    if dice := _dice(value, MAX_STRENGTH):
        return Strength(StrengthKind.RANDOM, dice=dice)
    raise _not_a(text, "Strength, such as 4, User, +2, x2 or D")


@lru_cache(maxsize=256)
def read_ap(text: str) -> Ap:
    value = re.sub(r"^ap ?", "", _bare(text))
    if value in NOTHING:
        return Ap(ApKind.NONE)
    if value in _BY_RULE:
        return Ap(ApKind.SPECIAL)
    if value.isdecimal():
        return Ap(ApKind.FIXED, _between(value, 1, 6, "AP"))
    if dice := _dice(value, 6):
        return Ap(ApKind.RANDOM, dice=dice)
    raise _not_a(text, "value for AP, such as 3 or -")


@lru_cache(maxsize=256)
def read_saves(text: str) -> Saves:
    """`3+`, `3`, `3+/4++`, `-/4++` or `2+ (5++)`. Of two saves the second is the invulnerable one."""
    value = tidy(text).lower().replace("*", "")
    if value in NOTHING:
        return Saves()
    save = r"([2-6]) ?(\+? ?(?:\+|i(?:nv[a-z]*)?\.?)|\+?)"
    if found := re.fullmatch(rf"(?:([2-6]) ?\+?|-) ?[/,( ] ?\(?{save}\)?", value):
        if "(" not in value or found[3] not in ("", "+"):
            return Saves(int(found[1]) if found[1] else None, int(found[2]))
    elif found := re.fullmatch(rf"{save}(?: ?/ ?-)?", value):
        return Saves(int(found[1])) if found[2] in ("", "+") else Saves(None, int(found[1]))
    raise _not_a(text, "save, such as 3+, 3+/4++ or -")


@lru_cache(maxsize=256)
def read_characteristic(text: str) -> int | None:
    """A number of a stat line, or None for a dash. Of `4(5)` it gives the 4: the 5 holds only with some wargear."""
    value = _bare(text).rstrip('"+.')
    if value in NOTHING:
        return None
    if value.isdecimal():
        return _between(value, 0, MAX_CHARACTERISTIC, "A characteristic")
    raise _not_a(text, "number")


def _bare(text: str) -> str:
    """The value without its footnote: a star, a remark in brackets, or one after a comma."""
    value = tidy(text).lower()
    return re.sub(r"(?<=.)(?:\*+$|\*? ?\(.*|, ?[a-z].*)", "", value).strip()


def _dice(value: str, most: int) -> str | None:
    value = re.sub(r"^(\d+) ?\+ ?(\d*d\d+)$", r"\2+\1", value)
    return read_dice(value, most) if re.fullmatch(DICE, value) else None


def _inches(digits: str) -> float:
    if float(digits) > MAX_RANGE:
        raise ProfileError(f'A range is at most {MAX_RANGE}", not {digits}".')
    return float(digits)


def _between(digits: str, low: int, high: int, what: str) -> int:
    if not low <= int(digits) <= high:
        raise ProfileError(f"{what} runs from {low} to {high}, not {quoted(digits)}.")
    return int(digits)


def _not_a(text: str, expected: str) -> ProfileError:
    return ProfileError(f"{quoted(tidy(text))} is not a {expected}.")
