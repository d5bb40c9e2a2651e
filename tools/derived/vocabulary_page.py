"""docs/vocabulary.md: each word that an effect can use, with the operations that read it and its records."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import StrEnum
from inspect import getdoc

from tools.pages import GENERATED, newest_rulesets, own_records, referee, table
from umpire.games.effect_words import requirement
from umpire.rulebook.effects import Condition, RecordWithEffects
from umpire.rulebook.stratagems import Stratagem
from umpire.rulebook.vocabulary import COVERED_THROWS, NUMBERS, Event, Fact, Permission, Restriction, Throw, Value

INTRODUCTION = """\
Look up the words that [an effect](effects.md) can use. Each comes with shipped records that use it. To see one, ask a
server for it, as in `/v1/records/mayhem-40k/ambush`, or search `data/` for its id."""

FIELDS = {"value": Value, "throw": Throw, "permission": Permission, "restriction": Restriction, "after": Event}
SHOWN = 3


def files() -> dict[str, str]:
    users = _users()
    parts = ["# The words of effects", GENERATED, INTRODUCTION]
    for field, words in FIELDS.items():
        rows = ((f"`{word}`", _listed(_readers(word)), _listed(users[words, word][:SHOWN])) for word in words)
        parts += [f"## `{field}`", getdoc(words), table(("Word", "Read by", "Used by"), rows)]
    rows = ((f"`{fact}`", _meaning(fact), _listed(users[Fact, fact][:SHOWN])) for fact in Fact)
    parts += ["## `fact`", getdoc(Fact), table(("Word", "It holds if", "Used by"), rows)]
    return {"docs/vocabulary.md": "\n\n".join(parts) + "\n"}


def _users() -> dict[tuple[type, StrEnum], list[str]]:
    """The refs of the records that use each word, the simplest first. Two lists can have the same word."""
    records = [each for ruleset in newest_rulesets() for each in own_records(ruleset)]
    holders = [each for each in records if isinstance(each, RecordWithEffects | Stratagem)]
    users = defaultdict(list)
    for record in sorted(holders, key=lambda record: len(record.effects)):
        for word in {(type(each), each) for each in _words_in(record)}:
            users[word].append(record.ref)
    return users


def _words_in(record: RecordWithEffects | Stratagem) -> Iterator[StrEnum | None]:
    if isinstance(record, Stratagem):
        yield from (each.fact for each in (*record.conditions, *(record.markers.placing if record.markers else ())))
    for effect in record.effects:
        yield effect.target
        yield from (condition.fact for condition in effect.conditions)


def _readers(word: StrEnum) -> list[str]:
    wanted = (word, *COVERED_THROWS.get(word, ()))
    operations = referee().operations.values()
    return [each.name for each in operations if any(read is one for read in each.reads for one in wanted)]


def _meaning(fact: Fact) -> str:
    """As a trail says it."""
    clause = requirement(newest_rulesets()[0], Condition(fact=fact, at_least=1 if fact in NUMBERS else None))
    clause = clause.replace("at least 1", "at least or at most N")
    return (clause.removesuffix("it") + "one of `anyOf`" if clause.endswith(" it") else clause).replace("  ", " ")


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)
