"""Reading the words that describe a rule or a piece of wargear, where they say plainly what it gives."""

import re
from collections.abc import Iterator
from functools import lru_cache

from umpire.games.wh40k.rule_names import rule_key
from umpire.games.wh40k.spelling import squeezed
from umpire.rulebook.rules import Rule
from umpire.rulebook.ruleset import Ruleset

_MOST_WORDS = 24
_LONGEST_NAME = 6
_CONDITION = re.compile(
    r"\b(if|when\w*|whil\w+|until|unless|against|within|during|may|can|cannot|no|instead|"
    r"combat|assault|shooting|phase|turn|target|enemy|friendly|warlord|includes?)\b",
    re.IGNORECASE,
)
_CHOICE = re.compile(r"\b(roll a|choose|declare|nominate|select|once per)\b", re.IGNORECASE)
_WORD = re.compile(r"\(?\d\+\)?|[\w'&-]+")


def has_condition(words: str) -> bool:
    return bool(_CONDITION.search(words))


def is_one_option(text_before: str) -> bool:
    """Whether what follows this text is one result of a roll or a choice, which the unit may never get."""
    return bool(_CHOICE.search(text_before))


def rules_named_in(text: str, ruleset: Ruleset) -> Iterator[tuple[Rule, str]]:
    """The special rules that a few words mention, each with the words for it, such as `Poisoned 4+`."""
    rules, words = _rules_by_key(ruleset), _WORD.findall(text)[:_MOST_WORDS]
    keys = [squeezed(word) for word in words]
    start = 0
    while start < len(words):
        phrases = ((end, "".join(keys[start:end])) for end in range(min(start + _LONGEST_NAME, len(words)), start, -1))
        found = ((end, rule) for end, key in phrases if (rule := rules.get(key.removesuffix("s"))))
        end, rule = next(found, (start + 1, None))
        if rule:
            end += end < len(words) and "+" in words[end]
            yield rule, " ".join(words[start:end])
        start = end


@lru_cache(maxsize=16)
def _rules_by_key(ruleset: Ruleset) -> dict[str, Rule]:
    special = (rule for rule in ruleset.all(Rule) if rule.special)
    names = ((name, rule) for rule in special for name in (*rule.aliases, rule.name, rule.id) if "(" not in name)
    return {rule_key(name).removesuffix("s"): rule for name, rule in names}
