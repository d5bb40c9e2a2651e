"""Close combat weapons that have no numbers. 5th edition gives each only a name and a few words."""

import re

from umpire.games.rule_reading import special_rule_named
from umpire.games.wh40k.army_profiles import ArmyMeleeWeapon
from umpire.games.wh40k.carried_rules import confers
from umpire.rosters.profile import Profile
from umpire.rosters.rule_text import rules_named_in
from umpire.rosters.warnings import Warnings
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.errors import quoted

_NAMES = {
    "Power Fist": re.compile(r"(power ?(fist|[ck]law)|chain ?fist|thunder hammer)s?$", re.IGNORECASE),
    "Power Weapon": re.compile(
        r"((power|force) (weapon|sword|axe|maul|staff|stave|spear|lance|blade)|lightning claw)s?$", re.IGNORECASE
    ),
}
_FIRST_KNOWN = ("power-fist", "power-weapon", "rending")
_PLAIN_BLADE = re.compile(r"(close[ -]combat weapon|chainsword)s?", re.IGNORECASE)
_MELEE_KIND = re.compile(r"melee|close combat|\bccw", re.IGNORECASE)
_WHAT_IT_IS = re.compile(r"\b(?:is|are|counts? as|gains?)\b(.*)", re.IGNORECASE)
_A_WEAPON = re.compile(r"\b(?:is|are|counts? as) (?:[\w+()-]+ ){0,4}(?:close combat|power) (?:weapon|fist)", re.I)
_NOTHING_MORE = re.compile(r"\b(?:an?|normal|ordinary|basic|single) close combat weapon", re.IGNORECASE)
_NO_ARMOUR_SAVE = re.compile(r"ignor\w+ armou?r saves|no armou?r saves?|not allowed armou?r saves", re.IGNORECASE)
_FILLERS = "the and that with pair close combat weapon attack special rule ability adds strength"
_BONUS = re.compile(r"\+([1-9]) ?S(?:trength)?\b")
_CONDITION = re.compile(r"\b(if|when\w*|unless|against|may|can|once|first|each|allows?|re-?rolls?)\b", re.IGNORECASE)


def is_text_weapon(profile: Profile) -> bool:
    first = profile.text.partition(".")[0]
    is_described = _A_WEAPON.search(first) and not _CONDITION.search(first)
    return bool(_MELEE_KIND.search(profile.kind) or _rule_by_name(profile.name) or is_described)


def weapon_by_name(name: str, ruleset: Ruleset, warnings: Warnings) -> list[ArmyMeleeWeapon]:
    """The weapon that a selection with no profile stands for, if its name says."""
    if kind := _rule_by_name(name):
        warnings.assumed("meleeWeapons", name, f"{quoted(name)} has no profile. By its name, it is a {kind.lower()}.")
        return [ArmyMeleeWeapon(name=name, special_rules=_weapon_rules(name, ruleset))]
    return [ArmyMeleeWeapon(name=name)] if _PLAIN_BLADE.fullmatch(name) else []


def read_text_weapon(profile: Profile, ruleset: Ruleset, warnings: Warnings) -> ArmyMeleeWeapon:
    """A weapon whose text says more than can be read keeps its name as a rule, so that `notApplied` lists it."""
    name = profile.name or "Weapon"
    if _rule_by_name(name) or _PLAIN_BLADE.fullmatch(name):
        return ArmyMeleeWeapon(name=name, special_rules=_weapon_rules(name, ruleset))
    if special_rule_named(ruleset, name):
        return ArmyMeleeWeapon(name=name, special_rules=(name,))
    first, _, rest = profile.text.partition(". ")
    plain, *conditional = _CONDITION.split(first, maxsplit=1)
    stated = _WHAT_IT_IS.search(plain)
    rules = _weapon_rules(stated[1], ruleset) if stated else ()
    if _NO_ARMOUR_SAVE.search(plain) and not rules:
        rules = ("Power Weapon",)
    bonus = _BONUS.search(plain)
    if rules or bonus:
        gives = ", ".join((*rules, *([f"+{bonus[1]} Strength"] if bonus else ())))
        warnings.assumed("meleeWeapons", first, f"{quoted(name)} has {gives}, going by its text.")
    if (
        rest
        or conditional
        or (rules and stated and _says_more(stated[1], rules))
        or not (rules or bonus or _NOTHING_MORE.search(plain))
    ):
        rules += (name,)
    return ArmyMeleeWeapon(name=name, strength_bonus=int(bonus[1]) if bonus else 0, special_rules=rules)


def _says_more(words: str, rules: tuple[str, ...]) -> bool:
    """Whether "a master-crafted relic blade" has words that these rules do not account for."""
    accounted = " ".join((*rules, _FILLERS)).lower()
    return any(word.removesuffix("s") not in accounted for word in re.findall(r"[a-z]{3,}", words.lower()))


def _rule_by_name(name: str) -> str | None:
    return next((rule for rule, names in _NAMES.items() if names.search(name)), None)


def _weapon_rules(words: str, ruleset: Ruleset) -> tuple[str, ...]:
    """The rules of a "Master-crafted Thunder Hammer". A ruling lists those that count: a Hunting Lance is no Lance."""
    counted = ruleset.ruling("weapons-by-name").concerns if "weapons-by-name" in ruleset else _FIRST_KNOWN
    named = {said: rule.name for rule, said in rules_named_in(words, ruleset) if rule.id in counted}
    rules = [f"{name} ({roll[0]})" if (roll := re.search(r"\d\+", said)) else name for said, name in named.items()]
    if (kind := _rule_by_name(words.strip(" ."))) and not confers(ruleset, rules, kind):
        rules.append(kind)
    return tuple(dict.fromkeys(rules))
