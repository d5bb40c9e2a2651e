"""The special rules that an army's unit carries, and what a ruleset makes of them."""

import re
from collections.abc import Iterable, Sequence

from umpire.engine.documents import Side
from umpire.games.held_rules import Offer, held_rules
from umpire.games.rule_reading import Coverage, coverage, read_rule
from umpire.games.wh40k.army import ArmyUnit
from umpire.games.wh40k.army_profiles import ArmyMeleeWeapon, ArmyWeapon, StatLine
from umpire.games.wh40k.rule_names import rule_key
from umpire.rulebook.ruleset import GENERAL_RULE, Ruleset
from umpire.rulebook.vocabulary import Permission, Throw, Value
from umpire.wire.model import Model

_ONCE = re.compile(r"\bonce (?:per|a|each) (?:game|battle)", re.IGNORECASE)
_WAYS_TO_WOUND = (Value.WOUNDS_ON, Permission.WOUND_ON_ARMOUR_SAVE, Throw.INSTEAD_OF_WOUNDING)


class RuleCoverage(Model):
    """What Umpire does with each special rule of a unit, its models and its weapons. Names are as printed."""

    unit_id: str
    """The unit's id in the army."""
    played: tuple[str, ...]
    """The rules that Umpire applies."""
    reminders: tuple[str, ...]
    """Those that it knows, but that only the players can apply at the table."""
    unknown: tuple[str, ...]
    """Those that it does not know, or whose number makes no sense. Its dice and odds leave them out."""


def rule_coverage(unit: ArmyUnit, ruleset: Ruleset) -> RuleCoverage:
    found: dict[Coverage, list[str]] = {kind: [] for kind in Coverage}
    for name in carried_rules(unit):
        reading = read_rule(ruleset, name)
        found[Coverage.UNKNOWN if reading.fault else coverage(reading.record)].append(name)
    return RuleCoverage(
        unit_id=unit.id,
        played=tuple(found[Coverage.PLAYED]),
        reminders=tuple(found[Coverage.REMINDER]),
        unknown=tuple(found[Coverage.UNKNOWN]),
    )


def carried_rules(unit: ArmyUnit) -> tuple[str, ...]:
    """Each name once: the unit's own, then its models', then its weapons'."""
    holders: tuple[ArmyUnit | StatLine | ArmyWeapon | ArmyMeleeWeapon, ...]
    holders = (unit, *unit.stat_lines, *unit.weapons, *unit.melee_weapons)
    return tuple(dict.fromkeys(name for holder in holders for name in holder.special_rules))


def playable(ruleset: Ruleset, names: Iterable[str]) -> tuple[str, ...]:
    """Without those that an operation would refuse, such as `Poisoned (9+)`."""
    return tuple(name for name in names if not read_rule(ruleset, name).fault)


def certain_effects(ruleset: Ruleset, names: tuple[str, ...]) -> list[Offer]:
    """The effects of these rules and of those that they always confer. Each effect may still have conditions."""
    offers = held_rules(ruleset, Side.ACTING, (), names).offers
    return [offer for offer in offers if offer.held and offer.held.certain]


def confers(ruleset: Ruleset, names: Sequence[str], wanted: str) -> bool:
    """Whether one of these rules is the wanted one, or always gives it, as a Chainfist gives Power Fist."""
    if rule_key(wanted) in map(rule_key, names):
        return True
    record = read_rule(ruleset, wanted).record if GENERAL_RULE in ruleset else None
    return bool(record and record.id in held_rules(ruleset, Side.ACTING, (), tuple(names)).certain)


def fires_once(ruleset: Ruleset, weapon: ArmyWeapon) -> bool:
    said = GENERAL_RULE in ruleset and _ONCE.search(weapon.type)
    return bool(said) or confers(ruleset, weapon.special_rules, "one-use-only")


def wounds_by_rule(ruleset: Ruleset, names: tuple[str, ...]) -> bool:
    """Whether a weapon with these rules needs no Strength, as one that is Poisoned does not."""
    return any(offer.effect.target is way for offer in certain_effects(ruleset, names) for way in _WAYS_TO_WOUND)
