"""Which of its close combat weapons a model strikes with, and what that weapon is in the ruleset's edition."""

import re
from dataclasses import dataclass, replace

from umpire.games.rule_reading import special_rule_named
from umpire.games.wh40k.army_profiles import MAX_NAMES, ArmyMeleeWeapon, StatLine, is_grenade
from umpire.games.wh40k.carried_rules import certain_effects, confers, playable
from umpire.games.wh40k.combat.inputs import MeleeWeapon
from umpire.games.wh40k.harm.checks import NEVER
from umpire.games.wh40k.ready.unit import MAX_STAT, FieldedUnit
from umpire.games.wh40k.unit_types import UnitType
from umpire.rulebook.vocabulary import Permission, Value

_IGNORES_ARMOUR = 2
_LATER_WEAPONS = "later-melee-weapons"
_POWERED = re.compile(r"\b(power|force)\b", re.IGNORECASE)
_STRONG = frozenset({UnitType.WALKER, UnitType.MONSTROUS_CREATURE, UnitType.GARGANTUAN_CREATURE, UnitType.DREADNOUGHT})


@dataclass(frozen=True)
class _Wielded:
    """A weapon in one model's hands. `strength` and `ap` are what its rules make them."""

    sent: MeleeWeapon
    strength: int
    ap: int
    two_handed: bool
    specialist: bool


def chosen_weapon(fielded: FieldedUnit, line: StatLine) -> tuple[MeleeWeapon | None, bool]:
    """Its weapon of the best AP, and then of the highest Strength, and whether it gains an Attack for a second."""
    carried = (each for each in fielded.unit.melee_weapons if each.name in line.weapons and not is_grenade(each.name))
    weapons = {each.name: _wielded(fielded, line, _in_edition(fielded, line, each)) for each in carried}
    pistols = [each.name for each in fielded.unit.weapons if each.category == "pistol"]

    def number_of(names: list[str]) -> int:
        return sum(map(line.weapons.count, set(names) - fielded.spare_modes(names)))

    if not weapons:
        return None, fielded.in_full and number_of(pistols) > 1
    best = _best(fielded, list(weapons.values()))
    if best.two_handed:
        return best.sent, False
    if fielded.in_full and _LATER_WEAPONS in fielded.ruleset:
        # 5th edition pairs a special weapon only with its like.
        alike = [name for name, each in weapons.items() if each.sent.special_rules == best.sent.special_rules]
    else:
        alike = [name for name, each in weapons.items() if (each.specialist if best.specialist else each == best)]
    partners = alike if best.specialist else [name for name, each in weapons.items() if not each.two_handed] + pistols
    count = min(number_of(alike), MAX_STAT)
    return best.sent.model_copy(update=fielded.if_in_full(count=count if count > 1 else None)), number_of(partners) > 1


def _best(fielded: FieldedUnit, weapons: list[_Wielded]) -> _Wielded:
    """Some weapons, such as a Tyranid's talons, share their rule with whichever is used."""
    named = ((name, special_rule_named(fielded.ruleset, name)) for each in weapons for name in each.sent.special_rules)
    shared = {name: None for name, rule in named if rule and rule.switches.get("addsToOtherWeapons")}
    best = min(weapons, key=lambda each: (each.ap, -each.strength, shared.keys() >= set(each.sent.special_rules)))
    rules = tuple(dict.fromkeys((*best.sent.special_rules, *shared)))[:MAX_NAMES]
    return replace(best, sent=best.sent.model_copy(update={"special_rules": rules})) if shared else best


def _in_edition(fielded: FieldedUnit, line: StatLine, weapon: ArmyMeleeWeapon) -> ArmyMeleeWeapon:
    """Blows have no AP in 5th edition, so a later weapon becomes the one that it stands for."""
    if weapon.ap is None or _LATER_WEAPONS not in fielded.ruleset:
        return weapon
    if weapon.ap > fielded.ruleset.ruling(_LATER_WEAPONS).number("ap") and not _POWERED.search(weapon.name):
        return weapon.model_copy(update={"ap": None})
    others = tuple(name for name in weapon.special_rules if not confers(fielded.ruleset, [name], "unwieldy"))
    if _STRONG.intersection(line.unit_types):
        rules = ("Power Weapon", *others)
    elif weapon.strength_multiplier == 2 and others != weapon.special_rules:
        rules = ("Power Fist", *others)
    else:
        rules = ("Power Weapon", *weapon.special_rules)
    return weapon.model_copy(update={"ap": None, "special_rules": rules[:MAX_NAMES]})


def _wielded(fielded: FieldedUnit, line: StatLine, weapon: ArmyMeleeWeapon) -> _Wielded:
    ruleset = fielded.ruleset
    rules = playable(ruleset, weapon.special_rules)
    effects = certain_effects(ruleset, rules) if fielded.in_full else []
    factor = max((each.effect.multiply for each in effects if each.effect.value is Value.MELEE_STRENGTH), default=1)
    # A rule that doubles Strength says what the profile's "x2" says.
    own = min(line.strength or 0, MAX_STAT) * (weapon.strength_multiplier if factor == 1 else 1)
    strength = max(1, min(weapon.strength or own + weapon.strength_bonus, MAX_STAT))
    ap = weapon.ap or NEVER
    for offer in effects:
        if offer.effect.permission is Permission.IGNORE_ARMOUR_SAVES:
            ap = min(ap, _IGNORES_ARMOUR)
        elif offer.effect.value is Value.AP:
            ap = min(ap, offer.modified(ap))
    return _Wielded(
        MeleeWeapon(name=weapon.name, strength=strength, ap=weapon.ap, special_rules=rules),
        strength=min(strength * factor, MAX_STAT),
        ap=ap,
        two_handed=confers(ruleset, rules, "two-handed"),
        specialist=confers(ruleset, rules, "specialist-weapon") or confers(ruleset, rules, "power-fist"),
    )
