"""Shots or blows that hit in the same way: thrown, or counted."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from umpire.dice.distribution import Distribution
from umpire.dice.weights import Weights, project
from umpire.engine.table import Table
from umpire.games.effects import Effects
from umpire.games.subject import Subject
from umpire.games.wh40k.harm import exact, throws
from umpire.games.wh40k.harm.checks import FAILED_ON_ONE, SIDES, Check, Pair, plural
from umpire.games.wh40k.harm.exact import Tries
from umpire.rulebook.record import Record
from umpire.rulebook.vocabulary import Throw

Pool = tuple[Distribution, Fraction]
Cases = Sequence[tuple[Fraction, int, Tries]]
"""Each number of picked hits, after its chance and before the ordinary hits that come with it."""


class Scored(NamedTuple):
    picked: int
    """Hits that go their own way: to a model that the attacker picks, or to crush what they fall on."""
    ordinary: int
    ones: int = 0
    """The dice that ended on a 1."""
    unfired: int = 0


@dataclass(eq=False)
class Attempts:
    """A number of shots or blows, and what each needs to hit."""

    record: Record
    name: str
    number: str
    """In dice notation."""
    to_hit: Check | None = None
    """None if they hit automatically."""
    scores: Sequence[Pair] = ((0, 1),)
    """The picked and the ordinary hits that each kind of success scores."""
    each: int = 0
    """How many of them one weapon or model makes. 0 means all."""
    covered: tuple[int, ...] = ()
    """For automatic hits, how many each shot scores. The last number stands for any further shots."""
    hits_roll: str | None = None
    """Or else a roll for them."""
    to_fire: Check | None = None
    """For automatic hits, what each shot has to pass if it is to be fired."""

    @property
    def picks(self) -> bool:
        return any(picked for picked, _ in self.scores)

    def _automatic_hits(self, shots: float) -> int:
        covered = self.covered or (1,)
        return sum(covered[: int(shots)]) + covered[-1] * max(int(shots) - len(covered), 0)

    def throw(self, table: Table) -> Scored:
        number = _roll_count(table, self.record, self.number, f"Attacks with {self.name}")
        if self.to_hit:
            passed = self.to_hit.throw(table, number, self.each)
            picked = ordinary = 0
            for count, score in zip(passed.kinds, self.scores, strict=True):
                picked, ordinary = picked + count * score[0], ordinary + count * score[1]
            return Scored(picked, ordinary, passed.ones)
        fired = self.to_fire.throw(table, number).total if self.to_fire else number
        if self.hits_roll:
            hits = sum(_roll_count(table, self.record, self.hits_roll, f"Hits with {self.name}") for _ in range(fired))
        else:
            hits = self._automatic_hits(fired)
        if fired:
            table.note(self.record, "HITS", f"{plural(hits, 'hit')} with {self.name}, with no roll to hit.", hits=hits)
        return Scored(0, hits, number - fired, number - fired)

    def count_fired(self, table: Table) -> Distribution:
        number = exact.rolled(table, self.number)
        return exact.successes(table, [(number, self.to_fire.chance)], Fraction(1)) if self.to_fire else number

    def count_hits(self, table: Table) -> Pool:
        if self.to_hit:
            return self._count(table, self.to_hit, lambda result: sum(self.scores[result]) if result >= 0 else 0)
        fired = self.count_fired(table)
        if self.hits_roll:
            return exact.scored(table, [(fired, Fraction(1))], exact.rolled(table, self.hits_roll)), Fraction(1)
        return fired.map(self._automatic_hits), Fraction(1)

    def count_ones(self, table: Table) -> Pool:
        if check := self.to_hit or self.to_fire:
            return self._count(table, check, lambda result: result == FAILED_ON_ONE)
        return Distribution.certain(0), Fraction(0)

    def count_picks(self, table: Table) -> Weights[Pair]:
        """The picked hits and the ordinary ones together."""
        if self.to_hit and self.picks:
            dice = exact.rolled(table, self.number)
            return self.to_hit.count(table, dice, self.each, lambda each: self.scores[each] if each >= 0 else (0, 0))
        hits = exact.successes(table, [self.count_hits(table)], Fraction(1))
        return {(0, int(count)): weight for count, weight in hits.weights.items()}

    def _count(self, table: Table, check: Check, score: Callable[[int], int]) -> Pool:
        dice, each = exact.rolled(table, self.number), project(check.results, score)
        if check.rerolls_once and self.each != 1:
            totals = check.count(table, dice, self.each, lambda result: (0, score(result)))
            return exact.measure(totals, sum), Fraction(1)
        if max(each) <= 1:
            return dice, Fraction(each.get(1, 0), SIDES**2)
        return exact.scored(table, [(dice, Fraction(1))], Distribution(each)), Fraction(1)


def by_picks(pairs: Weights[Pair]) -> Cases:
    parts: dict[int, dict[int, int]] = {}
    for (picked, ordinary), weight in pairs.items():
        parts.setdefault(picked, {})[ordinary] = weight
    whole = sum(pairs.values())
    return [
        (Fraction(sum(part.values()), whole), picked, [(Distribution(part), Fraction(1))])
        for picked, part in parts.items()
    ]


def _roll_count(table: Table, record: Record, notation: str, purpose: str) -> int:
    return int(notation) if notation.isdigit() else max(table.roll(record, notation, purpose), 0)


def with_triggers(effects: Effects, attempts: Attempts, throw: Throw, subject: Subject, *, picks: bool) -> Attempts:
    """The same with what a high roll to hit sets off. `picks` is true if the attacker has named a model to pick."""
    offers = effects.triggers(throw, subject)
    if not offers or not attempts.to_hit:
        return attempts
    for offer in offers[:]:
        if not picks and throws.then_of(offer).hits == 1:
            effects.explain(offer.source, "changes nothing, as the request has picked no model")
            offers.remove(offer)
        else:
            effects.apply(offer, throws.said(offer, f"to hit with {attempts.name}"), "RULE", face=offer.effect.face)
    faces, thens = throws.by_face(offers)
    scores = [(then.hits, 0) if picks and then.picks_model else (0, then.hits) for then in thens]
    to_hit = replace(attempts.to_hit, triggers=faces, triggered=throws.names(offers))
    return replace(attempts, to_hit=to_hit, scores=scores)
