"""Reading a weapon's profile into an entry for each way to use it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from umpire.games.rule_reading import read_rule
from umpire.games.wh40k.army_profiles import MAX_NAMES, ArmyMeleeWeapon, ArmyWeapon
from umpire.games.wh40k.carried_rules import wounds_by_rule
from umpire.games.wh40k.characteristics import (
    MAX_RANGE,
    Ap,
    ApKind,
    Range,
    RangeKind,
    Strength,
    StrengthKind,
    alternatives,
    read_ap,
    read_range,
    read_strength,
)
from umpire.games.wh40k.rule_names import rule_key
from umpire.games.wh40k.spelling import MAX_TEXT
from umpire.games.wh40k.weapon_types import WeaponType, read_weapon_modes
from umpire.rosters.profile import Profile
from umpire.rosters.warnings import Warnings
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.errors import quoted, shortened

T = TypeVar("T")
Weapon = ArmyWeapon | ArmyMeleeWeapon

MAX_MODES = 6

_TOP_STRENGTH = 10
_WEAPON_WORDS = re.compile(
    r"(gun|cannon|(missile|grenade|rocket) launcher|pistol|flamer|bolter|rifle|melta|carbine|blaster|laser|mortar|"
    r"missile|axe|sword|maul)s?$",
    re.IGNORECASE,
)
_LIMITING = re.compile(r"(against|vs|versus|when|while|if|unless|only|in|on)\b|.*\bonly$", re.IGNORECASE)
_TEMPLATE_LENGTHS = {RangeKind.TEMPLATE: 8, RangeKind.HELLSTORM: 16}


@dataclass(frozen=True)
class _Mode:
    """One way to use a weapon. What could not be read is None."""

    name: str
    type: WeaponType | None
    range: Range | None
    strength: Strength | None
    ap: Ap | None


def read_weapon(
    profile: Profile, rules: Sequence[str], user_strength: int | None, ruleset: Ruleset, warnings: Warnings
) -> list[Weapon]:
    """`rules` are those that the roster gives the weapon outside its profile."""
    name, values = profile.name or "Weapon", profile.values
    if not any(values.values()):
        warnings.missing("weapons", name, f"The profile of {quoted(name)} is blank, so it is left out.")
        return []
    printed = values.get("type", "")
    labels: dict[int, str] = {}

    def each(reader: Callable[[str], T], text: str, field: str) -> Sequence[T | None]:
        def read(text: str) -> list[T]:
            found = alternatives(text)[:MAX_MODES]
            labels.update({index: one.label for index, one in enumerate(found) if one.label})
            return [reader(one.text) for one in found]

        return warnings.read(read, text, field, name) or [None]

    ranges = each(read_range, values["range"], "range")
    strengths = each(read_strength, profile.weapon_strength, "strength")
    aps = each(read_ap, values["ap"], "ap")
    types: Sequence[WeaponType | None] = warnings.read(read_weapon_modes, printed, "type", name) or [None]
    lengths = {len(ranges), len(strengths), len(aps), len(types)}
    if len(lengths - {1}) > 1:
        warnings.assumed(
            "weapons", name, f"The values of {quoted(name)} do not pair up. A short list repeats its last."
        )
    weapons: list[Weapon] = []
    for index in range(count := min(max(lengths), MAX_MODES)):
        kind = _at(types, index)
        label = labels.get(index) or (str(replace(kind, special_rules=())) if kind and len(types) > 1 else index + 1)
        title = shortened(f"{name} ({label})", 200) if count > 1 else name
        strength = _at(strengths, index)
        if strength and (value := strength.value or 0) > _TOP_STRENGTH:
            warnings.assumed("strength", str(value), f"{title} has Strength {value}, which counts as {_TOP_STRENGTH}.")
            strength = replace(strength, value=_TOP_STRENGTH)
        own_rules = kind.special_rules if kind else ()
        if strength and strength.kind is StrengthKind.SPECIAL and wounds_by_rule(ruleset, (*own_rules, *rules)):
            strength = None
        apart = tuple(part for rule in own_rules for part in _without_remark(rule, ruleset))
        mode = _Mode(title, kind and replace(kind, special_rules=apart), _at(ranges, index), strength, _at(aps, index))
        category = kind and kind.category
        if category == "melee" or (mode.range and mode.range.kind is RangeKind.MELEE and (count > 1 or not category)):
            weapons.append(_melee(mode, rules))
            continue
        if kind and not category:
            warnings.unreadable(
                "type", printed, f"{name}, type: {quoted(printed)} names no kind of weapon, like Heavy 1."
            )
        weapons.append(_ranged(mode, printed, rules, user_strength))
    return weapons


def _without_remark(rule: str, ruleset: Ruleset) -> tuple[str, ...]:
    """In "Twin-linked (counts as three guns)" the brackets name no foe. They stand apart, as an unknown rule."""
    reading = read_rule(ruleset, rule)
    is_prose = any(word.islower() for word in reading.limit.split() if word not in ("of", "and", "the", "or"))
    has_roll = bool(reading.number or reading.fault)
    if is_prose and not has_roll and not _LIMITING.match(reading.limit) and "(" in rule:
        return rule.partition("(")[0].strip(), f"({reading.limit})"
    return (rule,)


def names_a_weapon(name: str) -> bool:
    return bool(_WEAPON_WORDS.search(name))


def _at(values: Sequence[T], index: int) -> T:
    return values[min(index, len(values) - 1)]


def _ranged(mode: _Mode, printed: str, rules: Sequence[str], user_strength: int | None) -> ArmyWeapon:
    inches, range_rules = _range_and_rules(mode.range)
    strength = mode.strength.value if mode.strength else None
    if mode.strength and mode.strength.kind is StrengthKind.DESTROYER:
        strength = _TOP_STRENGTH
    elif mode.strength and mode.strength.kind is StrengthKind.USER and user_strength:
        strength = max(1, min(user_strength * mode.strength.multiplier + mode.strength.bonus, _TOP_STRENGTH))
    if mode.type:
        printed = str(replace(mode.type, special_rules=_all_rules(mode, (*range_rules, *rules))))
    return ArmyWeapon(
        name=mode.name,
        type=shortened(printed, MAX_TEXT),
        range=inches,
        strength=strength,
        ap=mode.ap.value if mode.ap else None,
        category=mode.type.category if mode.type else None,
    )


def _melee(mode: _Mode, rules: Sequence[str]) -> ArmyMeleeWeapon:
    strength = mode.strength or Strength(StrengthKind.USER)
    return ArmyMeleeWeapon(
        name=mode.name,
        strength=_TOP_STRENGTH if strength.kind is StrengthKind.DESTROYER else strength.value,
        strength_multiplier=strength.multiplier,
        strength_bonus=strength.bonus,
        ap=mode.ap.value if mode.ap else None,
        special_rules=tuple(shortened(rule, 200) for rule in _all_rules(mode, rules))[:MAX_NAMES],
    )


def _range_and_rules(reach: Range | None) -> tuple[float | None, list[str]]:
    """A range as a number, and as special rules whatever a number cannot say."""
    if reach is None:
        return None, []
    rules = [f'Minimum Range {reach.minimum:g}"'] if reach.minimum else []
    if reach.kind in _TEMPLATE_LENGTHS:
        rules += ["Template"] + ["Hellstorm"] * (reach.kind is RangeKind.HELLSTORM)
        return min(_TEMPLATE_LENGTHS[reach.kind] + (reach.inches or 0), MAX_RANGE), rules
    if reach.kind in (RangeKind.RANDOM, RangeKind.SPECIAL, RangeKind.BOMB):
        rules.append(f"Range {reach.dice or reach.kind.words}")
    return MAX_RANGE if reach.kind is RangeKind.UNLIMITED else reach.inches, rules


def _all_rules(mode: _Mode, more: Sequence[str]) -> tuple[str, ...]:
    rules = list(more)
    if mode.strength and mode.strength.kind is StrengthKind.DESTROYER:
        rules.append("Destroyer")
    if mode.strength and mode.strength.kind in (StrengthKind.RANDOM, StrengthKind.SPECIAL):
        rules.append(f"Strength {mode.strength.dice or 'X'}")
    if mode.ap and mode.ap.kind in (ApKind.RANDOM, ApKind.SPECIAL):
        rules.append(f"AP {mode.ap.dice or 'X'}")
    printed = mode.type.special_rules if mode.type else ()
    known = set(map(rule_key, printed))
    return (*printed, *{rule_key(rule): rule for rule in rules if rule_key(rule) not in known}.values())
