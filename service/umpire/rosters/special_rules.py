"""Finding a unit's special rules. Catalogues write them as rules, as abilities, and as wargear."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache, reduce

from umpire.games.rule_reading import special_rule_named
from umpire.games.wh40k.army_profiles import MAX_NAMES, is_grenade
from umpire.games.wh40k.rule_names import rule_key, rule_parameter
from umpire.games.wh40k.spelling import squeezed
from umpire.rosters.models import Group, UnitModels
from umpire.rosters.nested_units import names_a_slot
from umpire.rosters.profile import Profile
from umpire.rosters.rule_text import has_condition, is_one_option, rules_named_in
from umpire.rosters.stat_lines import is_only_a_type
from umpire.rosters.text_weapons import is_text_weapon
from umpire.rosters.tree import Selection
from umpire.rosters.warnings import Warnings
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.errors import quoted

_LABEL = re.compile(
    r"compulsory\b.*|use .*\brules\b.*|(the |death of the )?warlord( traits( and .*)?)?|grenades|"
    r".*\((details|notes?|reference)\)|.*\bunit[ -]types?|.* sub-?types?",
    re.IGNORECASE,
)
_ABILITY = re.compile(r"abilit|rule", re.IGNORECASE)
_CHOSEN = re.compile(r"power|trait|reaction|order", re.IGNORECASE)
_VERB = re.compile(r"\b(?:has|have|gains?|confers?|grants?|gives?|counts? as)\b", re.IGNORECASE)
_DENIAL = re.compile(r"\b(?:not|never|immune|ignor\w+|lose\w*|but|except|which|who|weapons?|attacks?)\b", re.IGNORECASE)
_SIDE_EFFECT = re.compile(r"(?:,| and| but) (?:may not|cannot) ", re.IGNORECASE)
_ABOUT_A_RULE = re.compile(r" ?(attacks?|weapons?)\b", re.IGNORECASE)
_ITS_UNIT = re.compile(r"\b(unit|squad|mob|brood)\b", re.IGNORECASE)
_ARMOUR_ONLY = re.compile(r"[^.]*\barmou?r (save|sv)\.?", re.IGNORECASE)
_ROLL = re.compile(r"\b[2-6]\+")


@dataclass
class _GivenRules:
    """What some selections give."""

    own: list[str] = field(default_factory=list)
    """The rules of the models that have them."""
    shared: list[str] = field(default_factory=list)
    """The rules that they give their whole unit, as a medic's kit does."""
    wargear: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class UnitRules:
    common: tuple[str, ...]
    of_group: dict[Group, tuple[str, ...]]
    """The rules that some models have beyond the unit's."""
    other_wargear: tuple[str, ...]


def find_rules(unit: UnitModels, ruleset: Ruleset, warnings: Warnings) -> UnitRules:
    """The unit has those listed on it, and those that most of its models have: a sergeant's entry often lacks them."""
    reader = _RuleReader(ruleset, warnings)
    gear = {group: [*group.gear, *filter(None, [group.listed_with])] for group in unit.groups}
    everyones = []
    for selection in unit.shared:
        bearers = unit.bearers(selection) if selection.number > 1 else unit.groups
        if len(bearers) == len(unit.groups) or not bearers:
            everyones.append(selection)
        else:
            gear[bearers[0]].append(selection)
    on_unit, on_models = reader.read(everyones), {group: reader.read(theirs) for group, theirs in gear.items()}
    found = [on_unit, *on_models.values()]
    holders: defaultdict[tuple[str, str], int] = defaultdict(int)
    for group, theirs in on_models.items():
        for rule in set(map(_key_and_parameter, theirs.own)):
            holders[rule] += group.count
    size = unit.size
    usual = (
        name for theirs in on_models.values() for name in theirs.own if 2 * holders[_key_and_parameter(name)] > size
    )
    common = distinct((*on_unit.own, *usual, *(name for each in found for name in each.shared)))
    return UnitRules(
        common,
        {group: distinct(theirs.own, without=common) for group, theirs in on_models.items()},
        distinct(name for each in found for name in each.wargear),
    )


def printed_rules(names: Iterable[str]) -> list[str]:
    """Those of a catalogue's rules that are special rules, and not a unit type, a slot, a heading or a setting."""
    rules = list(filter(_may_be_a_rule, names))
    # Beside "Hatred (Orks)", a bare "Hatred" is only the link to the rule's text.
    qualified = {rule_key(name) for name in rules if rule_parameter(name)}
    return [name for name in rules if rule_parameter(name) or rule_key(name) not in qualified]


@lru_cache(maxsize=1024)
def _may_be_a_rule(name: str) -> bool:
    return not (_LABEL.fullmatch(name) or is_only_a_type(name) or names_a_slot(name))


def distinct(names: Iterable[str], without: Iterable[str] = ()) -> tuple[str, ...]:
    """Each rule once, in its first spelling."""
    found: dict[tuple[str, str], str] = dict.fromkeys(map(_key_and_parameter, without), "")
    for name in names:
        found.setdefault(_key_and_parameter(name), name)
    return tuple(filter(None, found.values()))[:MAX_NAMES]


@lru_cache(maxsize=1024)
def _key_and_parameter(name: str) -> tuple[str, str]:
    return rule_key(name), squeezed(rule_parameter(name) or "")


@dataclass(frozen=True)
class _RuleReader:
    ruleset: Ruleset
    warnings: Warnings

    def read(self, selections: Iterable[Selection]) -> _GivenRules:
        found = _GivenRules()
        for selection in selections:
            # A weapon's rules are left to it, but grenades do something for their bearers.
            found.own += self._grenades(selection)
            if selection.is_weapon:
                found.own += (name for name in printed_rules(selection.rules) if "grenades" in name.lower())
                continue
            names = list(selection.rules)
            levels = (profile.values.get("masterylevel", "") for profile in selection.profiles)
            names += (f"Psyker (Mastery Level {level[:2]})" for level in levels if level.isdecimal())
            for profile in selection.text_profiles:
                if _ABILITY.search(profile.kind):
                    names.append(self._with_its_roll(profile))
                elif not is_text_weapon(profile):
                    self._wargear(profile, found)
            if selection.is_bare and self._knows(selection.name):
                names.append(selection.name)
            if names:
                found.own += map(self._without_the_units_name, printed_rules(filter(None, names)))
        return found

    def _grenades(self, selection: Selection) -> Iterator[str]:
        """Those that it has the profile of, such as "Krak Grenade (Assault)", under their rules' names."""
        for profile in selection.weapon_profiles:
            if (
                is_grenade(profile.name)
                and (rule := special_rule_named(self.ruleset, profile.name))
                and not rule.weapon
            ):
                yield rule.name

    def _knows(self, name: str) -> bool:
        return special_rule_named(self.ruleset, name) is not None

    def _with_its_roll(self, ability: Profile) -> str:
        """An ability's text may give the roll that its name leaves out, which differs between editions."""
        rule, rolls = special_rule_named(self.ruleset, ability.name), set(_ROLL.findall(ability.text))
        if rule and "needed" in rule.numbers and len(rolls) == 1 and not rule_parameter(ability.name):
            return f"{ability.name} ({rolls.pop()})"
        return ability.name

    def _without_the_units_name(self, name: str) -> str:
        """A catalogue may name its own wording of a common rule after the unit, as in "Monolith Deep Strike"."""
        first, _, rest = name.partition(" ")
        # One word is too little to go by: a Hornet Swarm is no Swarm.
        is_named_after_it = first in (self.warnings.unit or "").split() and " " in rest
        if not is_named_after_it or self._knows(name) or not self._knows(rest):
            return name
        self.warnings.assumed("specialRules", name, f"{quoted(name)} is taken to be {rest}. Check its own wording.")
        return rest

    def _wargear(self, item: Profile, found: _GivenRules) -> None:
        if not item.name or is_only_a_type(item.name) or _LABEL.fullmatch(item.name):
            return
        # A power or a trait may share its name with a rule, and do something else.
        if self._knows(item.name) and not _CHOSEN.search(item.kind):
            found.own.append(item.name)
            return
        for name, sentence in self._granted(item) if "psychic" not in item.kind.lower() else ():
            (found.shared if _ITS_UNIT.search(sentence) else found.own).append(name)
            self.warnings.assumed("specialRules", sentence, f"{quoted(item.name)} gives {name}, going by its text.")
        if not _ARMOUR_ONLY.fullmatch(item.text):
            found.wargear.append(item.name)

    def _granted(self, item: Profile) -> Iterator[tuple[str, str]]:
        """The rules that its first sentences give outright, each with its sentence."""
        if is_one_option(item.text):
            return
        for whole in item.text.split(".")[:3]:
            sentence = _SIDE_EFFECT.split(whole, maxsplit=1)[0]
            verb = _VERB.search(sentence)
            before, after = (sentence[: verb.start()], sentence[verb.end() :]) if verb else ("", sentence)
            clause = _DENIAL.split(after, maxsplit=1)[0].strip()
            named = list(rules_named_in(clause, self.ruleset)) if not _DENIAL.search(before) else []
            # The "No" of Feel No Pain is no condition.
            if not named or has_condition(reduce(lambda rest, found: rest.replace(found[1], ""), named, sentence)):
                continue
            if not verb and _ABOUT_A_RULE.match(after.strip()[len(clause) :]):
                continue
            for rule, words in named:
                if (words[0].isupper() or "grenade" in words) and (
                    verb or (clause.startswith(words) and not rule.weapon)
                ):
                    roll = _ROLL.search(words)
                    yield rule.name + (f" ({roll[0]})" if roll else ""), sentence.strip()
