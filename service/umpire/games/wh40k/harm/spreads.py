"""Exact chances of states that are not numbers. Each function declares its cost before it does the work."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from math import ceil, lcm
from typing import TypeVar

from umpire.dice import counting, polynomials
from umpire.dice.distribution import Distribution
from umpire.dice.polynomials import Shape, multiplication_cost
from umpire.engine.odds import MAX_COST
from umpire.engine.table import Table

S = TypeVar("S", bound=Hashable)
T = TypeVar("T", bound=Hashable)
U = TypeVar("U", bound=Hashable)

Spread = Mapping[S, int]
"""Relative weights, by state."""
Tries = Sequence[tuple[Distribution, Fraction]]
"""Independent pools of dice: how many each has, and the chance that one of them hits."""

_CALL_COST = 25
_NEW_STATE_COST = 10
_PAIR_COST = 3
_ENTRY_COST = 0.45


def bits(spread: Spread[S]) -> int:
    return max(spread.values()).bit_length()


def most(numbers: Distribution) -> int:
    return int(max(numbers.weights))


def spend_on_writing(table: Table, values: int, size: float) -> None:
    """The cost of a measure with so many values, whose fractions have `size` bits."""
    too_long = size > counting.MAX_BITS
    table.spend(counting.MAX_COST if too_long else ceil(values * (6 + size / 150 + (size / 500) ** 2)))


def refuse_if_hopeless(table: Table, estimate: float) -> None:
    """Refuse before any work, on a rough and low estimate of all of it. Each piece still declares its own cost."""
    if estimate > MAX_COST:
        table.spend(counting.MAX_COST)


def mix(table: Table, parts: Iterable[tuple[Fraction | int, Spread[S]]]) -> Spread[S]:
    """One of several spreads, each as likely as its share."""
    scaled = [(share.numerator, share.denominator * sum(part.values()), part) for share, part in parts if share]
    if len(scaled) == 1:
        return scaled[0][2]
    totals = {total for _, total, _ in scaled}
    common = lcm(*totals)
    size = common.bit_length() + max(share for share, _, _ in scaled).bit_length()
    each = _ENTRY_COST + multiplication_cost(size / 2, size / 2)
    table.spend(ceil(_CALL_COST + each * sum(len(part) + 3 for _, _, part in scaled)))
    factors = {total: common // total for total in totals}
    mixed: defaultdict[S, int] = defaultdict(int)
    for share, total, part in scaled:
        add(mixed, part, share * factors[total])
    return mixed


def add(into: defaultdict[S, int], spread: Spread[S], factor: int) -> None:
    if factor:
        for state, weight in spread.items():
            into[state] += weight * factor


def project(spread: Spread[S], measure: Callable[[S], T]) -> dict[T, int]:
    projected: defaultdict[T, int] = defaultdict(int)
    for state, weight in spread.items():
        projected[measure(state)] += weight
    return projected


def measure(spread: Spread[S], number: Callable[[S], int]) -> Distribution:
    return Distribution(project(spread, number))


def pairs(table: Table, first: Spread[S], second: Spread[T]) -> Spread[tuple[S, T]]:
    """Two independent states."""
    table.spend(ceil(len(first) * len(second) * (2 * _ENTRY_COST + multiplication_cost(bits(first), bits(second)))))
    return {(one, other): weight * ways for one, weight in first.items() for other, ways in second.items()}


def combine(table: Table, first: Spread[S], second: Spread[T], after: Callable[[S, T], U]) -> Spread[U]:
    """A function of two independent states."""
    each = _PAIR_COST + multiplication_cost(bits(first), bits(second))
    table.spend(ceil(_CALL_COST + len(first) * len(second) * each))
    combined: defaultdict[U, int] = defaultdict(int)
    for state, weight in first.items():
        for other, other_weight in second.items():
            combined[after(state, other)] += weight * other_weight
    return combined


def without(table: Table, tries: Tries, chance: Fraction) -> tuple[Fraction, Tries]:
    """The chance that no hit goes on to something of this chance, and the tries given that none does."""
    none, given = Fraction(1), []
    for counts, hit in tries:
        avoids, top = 1 - hit * chance, most(counts)
        size = counts.total.bit_length() + top * avoids.denominator.bit_length()
        table.spend(ceil(_CALL_COST + (len(counts.weights) + 5) * (1 + 3 * multiplication_cost(size, size))))
        scale = {n: avoids.numerator ** int(n) * avoids.denominator ** (top - int(n)) for n in counts.weights}
        weights = {count: weight * scale[count] for count, weight in counts.weights.items()}
        none *= Fraction(sum(weights.values()), counts.total * avoids.denominator**top)
        if avoids:
            given.append((Distribution(weights), hit * (1 - chance) / avoids))
    return none, given


def successes(table: Table, tries: Tries, chance: Fraction) -> Distribution:
    """How many of the hits go on to pass a further test of this chance."""
    return total(table, (_thinned(table, counts, hit * chance) for counts, hit in tries))


def total(table: Table, parts: Iterable[Distribution]) -> Distribution:
    found, *others = [part for part in parts if most(part)] or [Distribution.certain(0)]
    for part in others:
        shapes = [Shape(len(each.weights), most(each) + 1, each.total.bit_length()) for each in (found, part)]
        table.spend(ceil(_CALL_COST + polynomials.product_cost(*shapes) + 2 * (shapes[0].span + shapes[1].span)))
        found += part
    return found


def _thinned(table: Table, counts: Distribution, chance: Fraction) -> Distribution:
    top = most(counts)
    if chance in (0, 1) or not top:
        return counts if chance else Distribution.certain(0)
    size = counts.total.bit_length() + top * chance.denominator.bit_length()
    if len(counts.weights) == 1:
        table.spend(ceil(_CALL_COST + top * (1 + size / 1000)))
        return Distribution.binomial(top, chance)
    table.spend(ceil(_CALL_COST + top * (3 + size / 200 + top * size / 8000)))
    # Horner's rule, on a polynomial whose coefficients lie side by side in one integer.
    passes, fails = chance.numerator, chance.denominator - chance.numerator
    width = polynomials.slot_width(counts.total * chance.denominator**top)
    packed = 0
    for count in range(top, -1, -1):
        weight = counts.weights.get(count, 0) * chance.denominator ** (top - count)
        packed = packed * fails + (packed * passes << 8 * width) + weight
    return Distribution(polynomials.unpack(packed, width))


class Chain(dict[S, Sequence[tuple[S, int]]]):
    """What one wound or hit can do to each state, with weights that always add up to `ways`."""

    def __init__(self, table: Table, ways: int, step: Callable[[S], Iterable[tuple[S, int]]]) -> None:
        self.table = table
        self.ways = ways
        self._step = step

    def __missing__(self, state: S) -> Sequence[tuple[S, int]]:
        self.table.spend(_NEW_STATE_COST)
        found: defaultdict[S, int] = defaultdict(int)
        for after, ways in self._step(state):
            found[after] += ways
        self[state] = [item for item in found.items() if item[1]]
        return self[state]

    def once(self, spread: Spread[S]) -> defaultdict[S, int]:
        after: defaultdict[S, int] = defaultdict(int)
        for state, weight in spread.items():
            for following, ways in self[state]:
                after[following] += weight * ways
        return after

    def powers(self, spread: Spread[S], top: int, uses: float, size: int) -> list[Spread[S]]:
        """The spread after 0 to `top` steps. Each will then be multiplied `uses` times by a number of `size` bits."""
        own = bits(spread) + top * self.ways.bit_length() / 2
        each = 3 * (_ENTRY_COST + own / 10_000) + uses * (_ENTRY_COST + multiplication_cost(own, size))
        found, paid = [spread], 0
        for left in range(top, 0, -1):
            # A state is paid for to the end as soon as it appears, so that a refusal comes early.
            if (states := len(found[-1]) + 2) > paid:
                self.table.spend(ceil((states - paid) * left * each))
                paid = states
            found.append(self.once(found[-1]))
        return found

    def repeated(self, spread: Spread[S], counts: Distribution) -> Spread[S]:
        """The spread after a random number of steps."""
        top = most(counts)
        mixed: defaultdict[S, int] = defaultdict(int)
        for count, after in enumerate(self.powers(spread, top, 1, counts.total.bit_length())):
            add(mixed, after, counts.weights.get(count, 0) * self.ways ** (top - count))
        return mixed


def split(first: Chain[S], second: Chain[S], share: Fraction, spread: Spread[S], counts: Distribution) -> Spread[S]:
    """The spread after a random number of steps, of which `share` are of the second kind and come last."""
    top, ways = most(counts), first.ways * share.denominator
    size = counts.total.bit_length() + top * ways.bit_length()
    first.table.spend(ceil(top * top * (0.5 + multiplication_cost(size, size / 2))))
    powers = first.powers(spread, top, top / 2 + 3, size)
    mixed: defaultdict[S, int] = defaultdict(int)
    for late in range(top, -1, -1):
        mixed = second.once(mixed)
        first.table.spend(len(mixed))
        orders = share.numerator**late
        for early in range(top - late + 1):
            add(mixed, powers[early], counts.weights.get(early + late, 0) * orders * ways ** (top - early - late))
            orders = orders * (share.denominator - share.numerator) * (early + late + 1) // (early + 1)
    return mixed
