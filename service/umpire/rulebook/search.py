"""Finding records by a name that a player half remembers, or by a question.

Words are ranked by BM25F (Robertson and Zaragoza, "The Probabilistic Relevance Framework", 2009).
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from math import log

from rapidfuzz import fuzz, process

from umpire.rulebook.effects import RecordWithEffects
from umpire.rulebook.record import Kind, Record
from umpire.rulebook.rules import Chart, Rule, Ruling
from umpire.rulebook.ruleset import Ruleset
from umpire.rulebook.search_terms import STOP_WORDS, stem, synonyms, terms, words
from umpire.rulebook.stratagems import Stratagem

MAX_HITS = 100
MAX_WORDS = 12
NEAR_NAME = 72
NEAR_WORD = 80

_BEST_BY_WORDS = 85  # Out of 100, which only a whole name gets.
_SATURATION = 1.2  # BM25's k1.
_LENGTH_PENALTY = 0.6  # BM25's b.
_FIELD_WEIGHTS = (3.0, 1.0, 0.5)  # Of the names, the summary, and the rest.
# What these are worth beside a word of the search itself.
_SYNONYM, _BEGINNING, _PAIR, _WHOLE_NAME = 0.6, 0.5, 0.3, 0.5
_INITIALS = 4.0  # About the weight of a rare word in a name.
# A general rule comes before a ruling or a special rule that was not named, and before a record's second edition.
_DETAIL, _OTHER_EDITION = 0.85, 0.7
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
        self._stemmed_names: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
        self._initials: defaultdict[str, set[str]] = defaultdict(set)
        for ref, (_, record) in self._records.items():
            self._initials["".join(word[0] for word in words(record.name))].add(ref)
            for name in map(words, _names(record)):
                self._names["".join(name)].add(ref)
                self._stemmed_names[tuple(map(stem, name))].add(ref)
        fields = {ref: _fields(record) for ref, (_, record) in self._records.items()}
        self._vocabulary = sorted({word for texts in fields.values() for text in texts for word in words(text)})
        self._weights = _TermWeights(fields)

    def search(self, text: str, kind: Kind | None = None) -> list[Hit]:
        """The best first. Of two that match alike, a stratagem comes before a rule, and a rule before a ruling."""
        asked = words(text)
        scores = self._by_words(asked)
        near = process.extract_iter("".join(asked), list(self._names), scorer=fuzz.ratio, score_cutoff=NEAR_NAME)
        for name, score, _ in near:
            for ref in self._names[name]:
                scores[ref] = max(scores.get(ref, 0), score)
        hits = [Hit(*self._records[ref], round(score, 1)) for ref, score in scores.items()]
        hits.sort(key=lambda hit: (-hit.score, _KINDS.index(hit.record.kind), len(hit.record.name), hit.record.ref))
        return [hit for hit in hits if kind in (None, hit.record.kind)][:MAX_HITS]

    def _by_words(self, asked: list[str]) -> dict[str, float]:
        keywords = ([word for word in asked if word not in STOP_WORDS] or asked)[:MAX_WORDS]
        scores: defaultdict[str, float] = defaultdict(float)
        matched: Counter[str] = Counter()
        for word in dict.fromkeys(keywords):
            for ref, score in self._by_word(word).items():
                scores[ref] += score
                matched[ref] += 1
        for pair in pairwise(map(stem, keywords)):
            for ref, score in self._weights.of(" ".join(pair)).items():
                scores[ref] += _PAIR * score
        named = self._named_in(asked)
        for ref, name in named.items():
            scores[ref] += _WHOLE_NAME * sum(self._weights.of(term).get(ref, 0) for term in name)
        ranked = {ref: score * matched[ref] ** 0.5 for ref, score in scores.items() if matched[ref]}
        seen: set[str] = set()
        for ref in sorted(ranked, key=lambda ref: (-ranked[ref], ref)):
            record = self._records[ref][1]
            is_detail = isinstance(record, Ruling) or (isinstance(record, Rule) and record.special and ref not in named)
            ranked[ref] *= _DETAIL if is_detail else 1
            ranked[ref] *= _OTHER_EDITION if record.id in seen else 1
            seen.add(record.id)
        best = max(ranked.values(), default=1)
        return {ref: _BEST_BY_WORDS * score / best for ref, score in ranked.items()}

    def _by_word(self, word: str) -> dict[str, float]:
        """The records that have the word or a synonym, a word that begins with it or, if none has it, one near it.

        A word that no record has may also be the initials of a name, as FNP is.
        """
        begun = self._vocabulary if len(word) > 1 and not synonyms(stem(word)) else ()
        forms = {stem(other): _BEGINNING for other in begun if other.startswith(word)}
        if stem(word) not in self._weights and not synonyms(stem(word)):
            near = process.extract_iter(word, self._vocabulary, scorer=fuzz.ratio, score_cutoff=NEAR_WORD)
            forms |= {stem(other): score / 100 for other, score, _ in sorted(near, key=lambda each: each[1])}
        forms |= dict.fromkeys(synonyms(stem(word)), _SYNONYM) | {stem(word): 1}
        scores: dict[str, float] = {}
        for term, worth in forms.items():
            for ref, weight in self._weights.of(term).items():
                scores[ref] = max(scores.get(ref, 0), worth * weight)
        if len(word) > 1 and stem(word) not in self._weights:
            scores |= dict.fromkeys(self._initials.get(word, ()), _INITIALS)
        return scores

    def _named_in(self, asked: list[str]) -> dict[str, tuple[str, ...]]:
        """The records whose whole name is somewhere in the search, each with its longest such name."""
        stems = tuple(map(stem, asked))
        runs = (stems[start : start + length] for length in range(1, 8) for start in range(len(stems) - length + 1))
        return {ref: run for run in runs for ref in self._stemmed_names.get(run, ())}


def _names(record: Record) -> tuple[str, ...]:
    return record.id, record.name, *record.aliases


def _fields(record: Record) -> tuple[str, str, str]:
    """The texts that _FIELD_WEIGHTS weighs. A name's words count once, though the id repeats them."""
    names = dict.fromkeys(words(" ".join((record.name, *_names(record)))))
    rest = [record.provenance.section]
    rest += [record.question] if isinstance(record, Ruling) else []
    rest += [row.summary for row in record.rows] if isinstance(record, Chart) else []
    effects = record.effects if isinstance(record, RecordWithEffects | Stratagem) else ()
    rest += dict.fromkeys(effect.target.words for effect in effects if effect.target)
    return " ".join(names), record.summary, " ".join(rest)


class _TermWeights:
    """For each term, and each pair of neighbouring terms, its BM25F weight in the records that have it."""

    def __init__(self, records: dict[str, tuple[str, str, str]]) -> None:
        self._refs = list(records)
        # Each term has a record's place in `_refs` and its frequency there, in turn. Dicts would take megabytes more.
        self._postings: defaultdict[str, array[float]] = defaultdict(lambda: array("f"))
        fields = [[terms(text) for text in texts] for texts in records.values()]
        usual_lengths = [max(1, sum(map(len, field))) / len(fields) for field in zip(*fields, strict=True)]
        for place, record in enumerate(fields):
            frequencies: defaultdict[str, float] = defaultdict(float)
            for found, weight, usual_length in zip(record, _FIELD_WEIGHTS, usual_lengths, strict=True):
                worth = weight / (1 - _LENGTH_PENALTY + _LENGTH_PENALTY * len(found) / usual_length)
                for term in (*found, *map(" ".join, pairwise(found))):
                    frequencies[term] += worth
            for term, frequency in frequencies.items():
                self._postings[term].extend((place, frequency))

    def __contains__(self, term: str) -> bool:
        return term in self._postings

    def of(self, term: str) -> dict[str, float]:
        """By ref."""
        postings = self._postings.get(term, ())
        places, frequencies = postings[::2], postings[1::2]
        rarity = log(1 + (len(self._refs) - len(places) + 0.5) / (len(places) + 0.5))
        weights = (rarity * each / (_SATURATION + each) for each in frequencies)
        return {self._refs[int(place)]: weight for place, weight in zip(places, weights, strict=True)}
