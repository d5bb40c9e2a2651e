"""A weapon's type, such as `Heavy 3, Rending`, read as catalogues really spell it."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from umpire.games.wh40k.spelling import (
    DICE,
    NOTHING,
    ProfileError,
    nearest_word,
    read_dice,
    split,
    squeezed,
    tidy,
)
from umpire.wire.errors import quoted

MAX_SHOTS = 100
MAX_PARTS = 40

_CATEGORIES = {
    "assault": "assault",
    "heavy": "heavy",
    "ordnance": "ordnance",
    "rapidfire": "rapid-fire",
    "salvo": "salvo",
    "pistol": "pistol",
    "melee": "melee",
    "closecombat": "melee",
    "primaryweapon": "primary-weapon",
    "primary": "primary-weapon",
    "bomb": "bomb",
    "destroyer": "destroyer",
}
_NEEDS_NO_NUMBER = frozenset({"rapid-fire", "pistol", "melee"})
_ALSO_A_RULE = frozenset({"primary-weapon", "bomb", "destroyer"})

_STRAY = " */:-"
_FLAGS = re.IGNORECASE | re.ASCII
_TIMES = re.compile(r"(\d{1,3}) ?x ", _FLAGS)
_WORDS = (re.compile(r"[a-z]+[ -][a-z]{2,}", _FLAGS), re.compile(r"[a-z]+?(?=d\d|[^a-z]|$)", _FLAGS))
_SHOTS = re.compile(
    rf"(?: ?:|-| - )? ?(?P<barrage>barrage)? ?(?P<open>\()?"
    rf"(?P<shots>{DICE}|\d+|[xn*?](?![a-z]))(?: ?/ ?(?P<still>\d+))?"
    r"""(?(open)\))\*?(?![\d"']|[a-z]| ?[+/]|\.\d|-\d)""",
    _FLAGS,
)


@dataclass(frozen=True)
class WeaponType:
    """What `Heavy 3, Rending` says."""

    category: str | None
    """A weapon category's id; or `melee`, `primary-weapon`, `bomb` or `destroyer`; None if the text names none."""
    shots: str | None = None
    """In dice notation. For Salvo, when stationary; for Rapid Fire, beyond half range. None if none is printed."""
    moving_shots: int | None = None
    """Salvo's lower number."""
    special_rules: tuple[str, ...] = ()

    def __str__(self) -> str:
        """The type as a codex would print it, which reads back as the same type."""
        shots = self.shots if self.moving_shots is None else f"{self.moving_shots}/{self.shots}"
        kind = f"{(self.category or '').replace('-', ' ').title()} {shots or ''}".strip()
        return ", ".join(filter(None, (kind, *self.special_rules)))


def read_weapon_type(text: str) -> WeaponType:
    """The type of a weapon that fires in one way."""
    first, *others = read_weapon_modes(text)
    if others:
        ways = " or ".join(quoted(str(mode)) for mode in (first, *others))
        raise ProfileError(f"This weapon can be fired in more than one way. Give the one in use: {ways}.")
    return first


@lru_cache(maxsize=2048)
def read_weapon_modes(text: str) -> tuple[WeaponType, ...]:
    """Each way to fire a weapon: `Assault 2 or Heavy 4, Rending` has two, both Rending."""
    modes = _read_modes(text)
    # An army carries a type as it is printed, and every operation reads that again.
    for mode in modes:
        if [replace(again, special_rules=mode.special_rules) for again in _read_modes(str(mode))] != [mode]:
            raise ProfileError(f'{quoted(text)} can be read in more than one way. Write it as in "Heavy 3, Rending".')
    return modes


def _read_modes(text: str) -> tuple[WeaponType, ...]:
    text = tidy(text)
    parts = [] if text.lower() in NOTHING else split(text, ",;")
    if len(parts) > MAX_PARTS:
        raise ProfileError(f"{quoted(text)} has more than {MAX_PARTS} parts.")
    named = [(index, modes) for index, part in enumerate(parts) if (modes := _modes(part.lstrip(_STRAY + ".")))]
    if not named:
        return (WeaponType(None, special_rules=_rules(parts)),)
    # In `Bomb, Heavy 6` the category is the part with a row in the weapon table, wherever it stands.
    index, modes = min(named, key=lambda found: (found[1][0].category in _ALSO_A_RULE, found[0]))
    before, after = parts[:index], parts[index + 1 :]
    if after and modes[0].shots is None and re.fullmatch(rf"{DICE}|\d+(?: ?/ ?\d+)?", after[0], _FLAGS):
        modes, after = _modes(f"{parts[index]} {after[0]}") or modes, after[1:]
    for mode in modes:
        if mode.category == "salvo" and mode.moving_shots is None:
            raise ProfileError(f'{quoted(text)} needs two numbers of shots, as in "Salvo 2/4".')
    return tuple(replace(mode, special_rules=_rules([*before, *mode.special_rules, *after])) for mode in modes)


def _modes(part: str) -> list[WeaponType]:
    choices = [_category(choice) for choice in re.split(r" or | ?/ ?(?=[a-z]{4})", part, flags=_FLAGS)]
    if len(choices) == 1 or None in choices:
        choices = choices if len(choices) == 1 else [_category(part)]
    return [choice for choice in choices if choice]


def _category(part: str) -> WeaponType | None:
    """The category that a part begins with, its shots, and whatever follows them as a special rule."""
    times = _TIMES.match(part)
    start = times.end() if times else 0
    for pattern in _WORDS:
        words = pattern.match(part, start)
        if words and (word := nearest_word(squeezed(words[0]), _CATEGORIES)):
            found = _with_shots(_CATEGORIES[word], part, part[words.end() :])
            return _multiplied(found, int(times[1]), part) if found and times else found
    return WeaponType("pistol", special_rules=(part,)) if re.fullmatch(r"\w+ pistol", part, _FLAGS) else None


def _with_shots(category: str, part: str, rest: str) -> WeaponType | None:
    number = _SHOTS.match(rest)
    if not number:
        if re.match(r' ?-?\d[^"]*$', rest):
            raise ProfileError(f"The number of shots in {quoted(part)} cannot be read.")
        # "Heavy Beam", "Assault Grenades" and "Destroyer" are special rules.
        alone = re.match(r"\W*$| ?\(|.*(blast|barrage)", rest, _FLAGS) and category != "destroyer"
        return WeaponType(category, special_rules=(rest,)) if alone or category in _NEEDS_NO_NUMBER else None
    rules = (number["barrage"] or "", rest[number.end() :])
    shots = _shots(number["shots"], part)
    if not number["still"]:
        return WeaponType(category, shots, None, rules)
    still = _shots(number["still"], part)
    if category != "salvo" or not shots.isdigit():
        raise ProfileError(f"{quoted(part)} gives two numbers of shots. Give the one in use.")
    low, high = sorted((int(shots), int(still)))
    return WeaponType(category, str(high), low, rules)


def _shots(text: str, part: str) -> str:
    if "d" in text.lower():
        return read_dice(text, MAX_SHOTS)
    if not text.isdigit():
        raise ProfileError(f"{quoted(part)} leaves the number of shots to a special rule. Give the number.")
    if not 1 <= int(text) <= MAX_SHOTS:
        raise ProfileError(f"The number of shots in {quoted(part)} is not between 1 and {MAX_SHOTS}.")
    return str(int(text))


def _multiplied(one: WeaponType, times: int, part: str) -> WeaponType:
    """`3x Rapid Fire` is three guns fired as one."""
    if one.moving_shots is not None or not (one.shots or "1").isdigit():
        raise ProfileError(f"{quoted(part)} is several weapons in one. Give the type of one, and a count.")
    return replace(one, shots=_shots(str(times * int(one.shots or 1)), part))


def _rules(parts: list[str]) -> tuple[str, ...]:
    rules = (part.strip(_STRAY).lstrip(". ") for part in parts)
    bare = (rule[1:-1].strip(" *") if re.fullmatch(r"\([^(),;]*\)", rule) else rule for rule in rules)
    return tuple(filter(None, bare))
