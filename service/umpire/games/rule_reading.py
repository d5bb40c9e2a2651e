"""Reading a special rule as it was sent: which record it names, and what stands in its brackets."""

import re
from collections.abc import Iterable
from enum import auto
from functools import lru_cache
from typing import NamedTuple

from umpire.games.wh40k.rule_names import respelled, rule_key, rule_number, rule_parameter
from umpire.games.wh40k.spelling import squeezed
from umpire.rulebook.effects import RecordWithEffects
from umpire.rulebook.movement import MovementType
from umpire.rulebook.rules import ParameterKind, Rule, RuleParameter
from umpire.rulebook.ruleset import GENERAL_RULE, Ruleset
from umpire.wire.errors import quoted
from umpire.wire.model import Code

NO_NUMBER = "?"
"""The `limit` of a rule that was sent without the number that it needs."""

_NUMBER = re.compile(r"(?:(?:mastery )?level |mastery |ml ?)?(?<![\w.-])\+?(\d{1,3})(?![\w.])(\+?)\"?", re.I | re.A)
_ONLY_FIGURES = re.compile(r"[^a-z]*\d[^a-z]*", re.I)


class Coverage(Code):
    """What Umpire does with a special rule: plays it, reminds the players of it, or does not know it."""

    PLAYED = auto()
    REMINDER = auto()
    UNKNOWN = auto()


class Reading(NamedTuple):
    record: RecordWithEffects | None = None
    number: int | None = None
    limit: str = ""
    """The foe or terrain that it is limited to, or whatever else in its brackets is not understood."""
    fault: str = ""
    """Why its number makes no sense, as a sentence."""


@lru_cache(maxsize=4096)
def read_rule(ruleset: Ruleset, name: str) -> Reading:
    records = _by_key(ruleset)
    if GENERAL_RULE not in ruleset:
        return Reading(records.get(rule_key(name)), rule_number(name))
    text = re.sub(r'(?<=\d)"$', "", name.strip())
    if rule_key(text) not in records and "rule-spellings" in ruleset:
        text = respelled(text, records) or text
    record, brackets = records.get(rule_key(text)), rule_parameter(text)
    if record is None or brackets is None:
        needs_number = isinstance(record, Rule) and record.parameter and record.parameter.required
        return Reading(record, limit=NO_NUMBER if needs_number else "")
    if whole := records.get(rule_key(text) + squeezed(brackets)):
        return Reading(whole)
    if isinstance(record, Rule) and record.parameter:
        return _with_parameter(record, record.parameter, name, brackets)
    return Reading(record, limit=brackets)


def _with_parameter(rule: Rule, parameter: RuleParameter, name: str, brackets: str) -> Reading:
    if parameter.kind is ParameterKind.REMARK:
        return Reading(rule)
    numbers, plus = _NUMBER.findall(brackets), "+" * (parameter.kind is ParameterKind.ROLL)
    if len(numbers) != 1 and not _ONLY_FIGURES.fullmatch(brackets):
        return Reading(rule, limit=brackets)
    digits, sign = numbers[0] if len(numbers) == 1 else ("", "")
    if digits and sign in ("", plus) and parameter.min <= int(digits) <= parameter.max:
        return Reading(rule, int(digits), _NUMBER.sub("", brackets).strip(" ,;:"))
    span = f"{'a roll' if plus else 'a number'} from {parameter.min}{plus} to {parameter.max}{plus}"
    return Reading(rule, limit=brackets, fault=f"{quoted(name)} cannot be played: {rule.name} takes {span}.")


@lru_cache(maxsize=64)
def _by_key(ruleset: Ruleset) -> dict[str, RecordWithEffects]:
    """Codexes print some movement types among a unit's rules. An alias with brackets stands only for that form."""
    in_full = GENERAL_RULE in ruleset
    records: list[RecordWithEffects] = [*(ruleset.all(MovementType) if in_full else ())]
    records += (rule for rule in ruleset.all(Rule) if rule.special)
    return {
        rule_key(name) + (squeezed(rule_parameter(name) or "") if in_full else ""): record
        for record in records
        for name in (*record.aliases, record.name, record.id)
    }


def special_rule_named(ruleset: Ruleset, name: str) -> Rule | None:
    record = read_rule(ruleset, name).record
    return record if isinstance(record, Rule) else None


def unknown_rules(ruleset: Ruleset, names: Iterable[str]) -> tuple[str, ...]:
    """The special rules, as they were given, that the ruleset does not know."""
    return tuple(name for name in dict.fromkeys(names) if not read_rule(ruleset, name).record)


def coverage(record: RecordWithEffects | None) -> Coverage:
    if record is None:
        return Coverage.UNKNOWN
    if not isinstance(record, Rule) or record.effects or record.own_roll or record.examples:
        return Coverage.PLAYED
    return Coverage.REMINDER if record.reminder or record.unplayed else Coverage.PLAYED
