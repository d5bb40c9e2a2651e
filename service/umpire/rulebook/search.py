"""Finding records by what a player half remembers."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from umpire.rulebook.record import Kind, Record
from umpire.rulebook.ruleset import Ruleset

MAX_HITS = 100
MAX_WORDS = 12
NEAR_NAME = 72
NEAR_WORD = 80

# What it is worth, out of 100, to find every word of a search in these places. A whole name is worth all 100.
_IN_NAME = 0.85
_IN_SUMMARY = 0.6
_WORD = re.compile(r"[^\W_]+")
_KINDS = list(Kind)


@dataclass(frozen=True)
class Hit:
    ruleset: Ruleset
    record: Record
    score: float


class Index:
    """The records of some rulesets, each ref once: as its own ruleset has it, if that is among them."""

    def __init__(self, rulesets: Iterable[Ruleset]) -> None:
        seen = sorted(rulesets, key=lambda each: -len(each.lineage))
        self._records = {record.ref: (ruleset, record) for ruleset in seen for record in ruleset.records.values()}
        self._names: defaultdict[str, set[str]] = defaultdict(set)
        self._words: defaultdict[str, dict[str, float]] = defaultdict(dict)
        for ref, (_, record) in self._records.items():
            for word in _words(record.summary):
                self._words[word][ref] = _IN_SUMMARY
            for name in (record.id, record.name, *record.aliases):
                self._names["".join(_words(name))].add(ref)
                for word in _words(name):
                    self._words[word][ref] = _IN_NAME

    def search(self, text: str, kind: Kind | None = None) -> list[Hit]:
        """The best first. Of two that match alike, a stratagem comes before a rule, and a rule before a ruling."""
        words = _words(text)[:MAX_WORDS]
        scores = self._by_words(words) if words else {}
        for name, score, _ in process.extract_iter(
            "".join(words), list(self._names), scorer=fuzz.ratio, score_cutoff=NEAR_NAME
        ):
            for ref in self._names[name]:
                scores[ref] = max(scores.get(ref, 0), score)
        hits = [Hit(*self._records[ref], round(score, 1)) for ref, score in scores.items()]
        hits.sort(key=lambda hit: (-hit.score, _KINDS.index(hit.record.kind), len(hit.record.name), hit.record.ref))
        return [hit for hit in hits if kind in (None, hit.record.kind)][:MAX_HITS]

    def _by_words(self, words: list[str]) -> dict[str, float]:
        """The records that have every word, or one near it or beginning with it."""
        found = [self._by_word(word) for word in words]
        return {
            ref: sum(each[ref] for each in found) / len(found) for ref in found[0] if all(ref in each for each in found)
        }

    def _by_word(self, word: str) -> dict[str, float]:
        known = list(self._words)
        near = {
            other: score
            for other, score, _ in process.extract_iter(word, known, scorer=fuzz.ratio, score_cutoff=NEAR_WORD)
        }
        near |= {other: max(near.get(other, 0), 90) for other in known if len(word) > 1 and other.startswith(word)}
        scores: dict[str, float] = {}
        for other, score in near.items():
            for ref, worth in self._words[other].items():
                scores[ref] = max(scores.get(ref, 0), score * worth)
        return scores


def _words(text: str) -> list[str]:
    letters = (letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
    return _WORD.findall((text if text.isascii() else "".join(letters)).casefold().replace("'", "").replace("’", ""))
