"""A throw of D6 against a number: to hit, to wound or to save."""

from bisect import bisect
from collections import Counter
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import NamedTuple

from umpire.dice.distribution import Distribution
from umpire.dice.rolling import listed
from umpire.dice.weights import Weights, project
from umpire.engine.table import Table
from umpire.games.wh40k.harm import exact
from umpire.games.wh40k.harm.exact import Chain
from umpire.rulebook.record import Record

SIDES = 6
FACES = range(1, SIDES + 1)
NEVER = SIDES + 1
"""A roll that no die makes. It also stands for no save, and for no AP."""
AUTOMATIC = 0
"""What is needed when no die is thrown."""

FAILED, FAILED_ON_ONE = -1, -2
"""What a die comes to if it fails. A success comes to its kind: 0, or the number of triggers that its face reaches."""

Pair = tuple[int, int]

_THIRTY_SIXTHS = [Fraction(ways, SIDES**2) for ways in range(SIDES**2 + 1)]


class Reroll(NamedTuple):
    record: Record
    needed: int
    faces: tuple[int, ...] = ()
    """Only dice that show these. Empty means any."""
    once: bool = False
    """Only one die of each weapon or model: the lowest."""
    successes: bool = False


class Passed(NamedTuple):
    kinds: list[int]
    """The successes of each kind."""
    ones: int = 0
    """The dice that failed on a 1, after re-rolls."""

    @property
    def total(self) -> int:
        return sum(self.kinds)


@dataclass
class Check:
    """`result` says what each face comes to, for the throw and for the odds alike."""

    record: Record
    purpose: str
    needed: int
    rerolls: tuple[Reroll, ...] = ()
    """A die takes the first that fits it, and is never thrown a third time."""
    triggers: tuple[int, ...] = ()
    """The faces from which a success is of a further kind, ascending."""
    succeeds_on: int = NEVER
    """A die that shows this succeeds, whatever was needed."""
    triggered: str = ""
    """The names of the rules behind the triggers."""

    def result(self, face: int, needed: int) -> int:
        return _result(face, min(needed, self.succeeds_on), self.triggers)

    def _rerolled_faces(self, reroll: Reroll) -> Container[int]:
        needed = min(self.needed, self.succeeds_on)
        faces = range(needed, NEVER) if reroll.successes else range(1, needed)
        if min(reroll.needed, self.succeeds_on) >= NEVER:
            return ()
        return [face for face in reroll.faces if face in faces] if reroll.faces else faces

    @property
    def rerolls_once(self) -> bool:
        return any(reroll.once for reroll in self.rerolls)

    def throw(self, table: Table, count: int, each: int = 0) -> Passed:
        """`each` is how many of the dice one weapon or model throws, for a re-roll that it has only once."""
        kinds = [0] * (len(self.triggers) + 1)
        if not count:
            return Passed(kinds)
        if self.needed <= AUTOMATIC:
            text = f"{self.purpose}: success is automatic, so no die is thrown."
            table.note(self.record, "TEST", text, successes=count)
            kinds[self.result(1, AUTOMATIC)] = count
            return Passed(kinds)
        if min(self.needed, self.succeeds_on) >= NEVER:
            text = f"{self.purpose}: no roll can succeed, so no die is thrown."
            table.note(self.record, "TEST", text, needed=self.needed, successes=0)
            return Passed(kinds)
        ones = 0
        for dice in _batches(count, each) if each > 1 and self.rerolls_once else (count,):
            ones += self._throw(table, dice, kinds, None, dice if each == 1 else 1)
        return Passed(kinds, ones)

    def _throw(self, table: Table, count: int, kinds: list[int], again: Reroll | None, once: int = 0) -> int:
        """Add the successes to `kinds`, and give the dice that ended on a 1."""
        record, needed = (again.record, again.needed) if again else (self.record, self.needed)
        purpose, needed = self.purpose + (", re-roll" if again else ""), min(needed, self.succeeds_on)
        faces = table.throw(record, count, purpose, needed=needed)
        passes = [face for face in faces if face >= needed]
        special = len([face for face in passes if face >= self.triggers[0]]) if self.triggers else 0
        lots = self._lots(faces, once) if self.rerolls and not again else []
        rerolled = sorted([index for _, lot in lots for index in lot]) if lots else []
        said = ("a success" if passes else "a failure") if count == 1 else f"{len(passes)} of {count} succeed"
        if special and self.triggered:
            said += f", {'with' if count == 1 else f'{special} with'} {self.triggered}"
        table.note(
            record,
            "REROLL" if again else "TEST",
            f"{purpose}, needing {needed}+. Rolled {listed(faces)}: {said}.",
            needed=needed,
            successes=len(passes),
            rending=special,
            rerolled=rerolled,
        )
        again_faces = [faces[index] for index in rerolled]
        for face in again_faces:
            if face >= needed:
                passes.remove(face)
        for face in passes if special else ():
            kinds[bisect(self.triggers, face)] += 1
        kinds[0] += 0 if special else len(passes)
        ones = faces.count(1) - again_faces.count(1) if needed > 1 else 0
        for reroll, lot in lots:
            ones += self._throw(table, len(lot), kinds, reroll)
        return ones

    def _lots(self, faces: list[int], once: int) -> list[tuple[Reroll, list[int]]]:
        """The dice that each re-roll takes."""
        lots, taken = [], set[int]()
        for reroll in self.rerolls:
            fitting = self._rerolled_faces(reroll)
            lot = [index for index, face in enumerate(faces) if face in fitting and index not in taken]
            lot = sorted(lot, key=faces.__getitem__)[:once] if reroll.once else lot
            lots += [(reroll, lot)] if lot else []
            taken.update(lot)
        return lots

    @property
    def results(self) -> Weights[int]:
        """What a die that is thrown alone comes to, among all 36 pairs of a face and its re-roll."""
        if min(self.needed, self.succeeds_on) >= NEVER:
            return {FAILED: SIDES**2}
        if self.needed <= AUTOMATIC:
            return {self.result(1, AUTOMATIC): SIDES**2}
        return self._with_rerolls if self.rerolls else _plain_results(min(self.needed, self.succeeds_on), self.triggers)

    @cached_property
    def _with_rerolls(self) -> Weights[int]:
        return Counter(result for face in FACES for result in self._settled(face, once=True))

    @property
    def passes(self) -> int:
        """How many of those 36 are successes."""
        results = self.results
        return SIDES**2 - results.get(FAILED, 0) - results.get(FAILED_ON_ONE, 0)

    @property
    def chance(self) -> Fraction:
        """That one die succeeds."""
        return _THIRTY_SIXTHS[self.passes]

    def _reroll_for(self, face: int, once: bool) -> Reroll | None:
        allowed = (each for each in self.rerolls if once or not each.once)
        return next((each for each in allowed if face in self._rerolled_faces(each)), None)

    def _settled(self, face: int, *, once: bool) -> list[int]:
        """What a face comes to, for each face of its re-roll."""
        if reroll := self._reroll_for(face, once):
            return [self.result(second, reroll.needed) for second in FACES]
        return [self.result(face, self.needed)] * SIDES

    def count(self, table: Table, dice: Distribution, each: int, score: Callable[[int], Pair]) -> Weights[Pair]:
        """The totals of two numbers, given what each result scores."""
        if each == 1 or not self.rerolls_once or not 0 < self.chance < 1:
            return _added(table, {(0, 0): 1}, project(self.results, score), dice)
        parts = []
        for count, weight in dice.weights.items():
            whole, rest = divmod(int(count), each or int(count) or 1)
            batch = self._count_batch(table, each or int(count), score)
            totals = _added(table, self._count_batch(table, rest, score), batch, Distribution.certain(whole))
            parts.append((weight, totals))
        return exact.mix(table, parts)

    def _count_batch(self, table: Table, dice: int, score: Callable[[int], Pair]) -> Weights[Pair]:
        """The lowest die that could have the one re-roll is held back until the others are known."""
        spare = {face for face in FACES if (reroll := self._reroll_for(face, True)) and reroll.once}

        def settle(state: tuple[int, int, int], face: int, held: int, once: bool) -> Iterator[tuple[int, int, int]]:
            for first, second in map(score, self._settled(face, once=once)) if face < NEVER else [(0, 0)] * SIDES:
                yield state[0] + first, state[1] + second, held

        def step(state: tuple[int, int, int]) -> Iterator[tuple[tuple[int, int, int], int]]:
            for face in FACES:
                held, other = sorted((face, state[2])) if face in spare else (state[2], face)
                yield from ((after, 1) for after in settle(state, other, held, False))

        thrown = Chain(table, SIDES**2, step).repeated({(0, 0, NEVER): 1}, Distribution.certain(dice))
        last = Chain[tuple[int, int, int]](table, SIDES, lambda at: ((end, 1) for end in settle(at, at[2], 0, True)))
        return project(last.once(thrown), lambda state: state[:2])


def _result(face: int, needed: int, triggers: tuple[int, ...]) -> int:
    if face >= needed:
        return bisect(triggers, face)
    return FAILED_ON_ONE if face == 1 else FAILED


@lru_cache(maxsize=256)
def _plain_results(needed: int, triggers: tuple[int, ...]) -> Weights[int]:
    return Counter(_result(face, needed, triggers) for face in list(FACES) * SIDES)


def _added(table: Table, start: Weights[Pair], each: Weights[Pair], times: Distribution) -> Weights[Pair]:
    def step(total: Pair) -> Iterator[tuple[Pair, int]]:
        return (((total[0] + first, total[1] + second), ways) for (first, second), ways in each.items())

    table.spend(exact.most(times) ** 2 * len(each) // 2)
    return Chain(table, sum(each.values()), step).repeated(start, times)


def _batches(count: int, each: int) -> Iterator[int]:
    return (min(each, count - done) for done in range(0, count, each))


def plural(count: int | str, noun: str) -> str:
    return f"{count} {noun}{'' if str(count) == '1' else 's'}"
