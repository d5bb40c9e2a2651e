"""Exact chances of states that are not numbers. Each function declares its cost before it does the work."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from math import ceil, comb, lcm, log2
from typing import Generic

from umpire.dice import counting, polynomials
from umpire.dice.distribution import Distribution
from umpire.dice.polynomials import Shape, multiplication_cost
from umpire.dice.weights import S, T, U, Weights, add, combined, from_chances, project
from umpire.engine.odds import MAX_COST, shared
from umpire.engine.table import Table

Tries = Sequence[tuple[Distribution, Fraction]]
"""Independent pools of dice: how many each has, and the chance that one of them hits."""

_CALL_COST = 25
NEW_STATE_COST = 10
_PAIR_COST = 3
_ENTRY_COST = 0.45


def key_of(tries: Tries) -> list[Hashable]:
    """For `shared`. A Fraction is slow to hash."""
    return [(counts, hit.as_integer_ratio()) for counts, hit in tries]


def bits(states: Weights[S]) -> int:
    return max(states.values()).bit_length()


def most(numbers: Distribution) -> int:
    return int(numbers.highest)


def spend_on_writing(table: Table, values: int, size: float) -> None:
    """The cost of a measure with so many values, whose fractions have `size` bits."""
    too_long = size > counting.MAX_BITS
    table.spend(counting.MAX_COST if too_long else ceil(values * (6 + size / 150 + (size / 500) ** 2)))


def refuse_if_hopeless(table: Table, estimate: float) -> None:
    """Refuse before any work, on a rough and low estimate of all of it. Each piece still declares its own cost."""
    if estimate > MAX_COST:
        table.spend(counting.MAX_COST)


def mix(table: Table, parts: Iterable[tuple[Fraction | int, Weights[S]]]) -> Weights[S]:
    """One of several sets of weights, each as likely as its share."""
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


def measure(states: Weights[S], number: Callable[[S], int]) -> Distribution:
    return Distribution(project(states, number))


def product(table: Table, parts: Sequence[Weights[S]]) -> Weights[tuple[S, ...]]:
    """Independent states, side by side."""
    found: dict[tuple[S, ...], int] = {(state,): weight for state, weight in parts[0].items()}
    for part in parts[1:]:
        table.spend(ceil(len(found) * len(part) * (2 * _ENTRY_COST + multiplication_cost(bits(found), bits(part)))))
        found = {(*states, state): weight * ways for states, weight in found.items() for state, ways in part.items()}
    return found


def combine(table: Table, first: Weights[S], second: Weights[T], after: Callable[[S, T], U]) -> Weights[U]:
    """A function of two independent states."""
    each = _PAIR_COST + multiplication_cost(bits(first), bits(second))
    table.spend(ceil(_CALL_COST + len(first) * len(second) * each))
    return combined(first, second, after)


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
    pools: list[tuple[Distribution, Fraction]] = []
    for counts, hit in tries:
        if pools and pools[-1][1] == hit and len(counts.weights) == len(pools[-1][0].weights) == 1:
            counts = Distribution.certain(counts.highest + pools.pop()[0].highest)
        pools.append((counts, hit))
    pools = [(counts, hit * chance) for counts, hit in pools]
    return shared(table, (successes, *key_of(pools)), lambda: total(table, (_thinned(table, *each) for each in pools)))


def scored(table: Table, tries: Tries, each: Distribution) -> Distribution:
    """The total of a number that each of the hits scores by itself."""
    if most(each) <= 1:
        return successes(table, tries, each.mean)
    hits = successes(table, tries, Fraction(1))
    top = most(hits)
    size = hits.total.bit_length() + top * log2(each.total)
    table.spend(ceil(len(hits.weights) * (_CALL_COST + top * most(each) * (1 + multiplication_cost(size, size)))))
    return hits.bind(lambda count: each.repeated(int(count)))


def rolled(table: Table, notation: str) -> Distribution:
    """A roll for a number of shots, hits or wounds."""
    if notation.isdigit():
        return Distribution.certain(int(notation))
    dice = table.ruleset.dice(notation)
    table.spend(counting.cost(dice))
    return counting.distribution(dice).map(lambda total: max(total, 0))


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


class _Known(Generic[S]):
    def __init__(self) -> None:
        self.next: dict[S, list[tuple[S, int]]] = {}
        self.powers: dict[S, list[Weights[S]]] = {}
        self.ends: dict[Hashable, list[Weights[S]]] = {}


class Chain(Generic[S]):
    """What one wound or hit can do to each state, with weights that always add up to `ways`.

    Chains with the same `key` take the same steps, and share what they have worked out.
    """

    def __init__(
        self, table: Table, ways: int, step: Callable[[S], Iterable[tuple[S, int]]], key: Hashable = None
    ) -> None:
        self.table, self.ways, self._step = table, ways, step
        self._known = _Known[S]() if key is None else shared(table, key, _Known)

    def _following(self, state: S) -> list[tuple[S, int]]:
        self.table.spend(NEW_STATE_COST)
        found: defaultdict[S, int] = defaultdict(int)
        for after, ways in self._step(state):
            found[after] += ways
        following = self._known.next[state] = [item for item in found.items() if item[1]]
        return following

    def once(self, states: Weights[S]) -> defaultdict[S, int]:
        after: defaultdict[S, int] = defaultdict(int)
        known = self._known.next
        for state, weight in states.items():
            for following, ways in known.get(state) or self._following(state):
                after[following] += weight * ways
        return after

    def powers(self, states: Weights[S], top: int, uses: float, size: int) -> list[Weights[S]]:
        """The weights after 0 to `top` steps. Each will then be multiplied `uses` times by a number of `size` bits."""
        own = bits(states) + top * self.ways.bit_length() / 2
        each = 3 * (_ENTRY_COST + own / 10_000) + uses * (_ENTRY_COST + multiplication_cost(own, size))
        found, paid = [states], 0
        if len(states) == 1:
            [start] = states
            found = self._known.powers.setdefault(start, [{start: 1}])
        for step in range(top):
            # A state is paid for to the end as soon as it appears, so that a refusal comes early.
            if (reached := len(found[step]) + 2) > paid:
                self.table.spend(ceil((reached - paid) * (top - step) * each))
                paid = reached
            if step + 1 == len(found):
                found.append(self.once(found[step]))
        return found[: top + 1]

    def repeated(self, states: Weights[S], counts: Distribution, end: Callable[[S], S] | None = None) -> Weights[S]:
        """The weights after a random number of steps. `end` drops what no longer matters then, which saves work."""

        def mixed() -> Weights[S]:
            top, found = most(counts), defaultdict[S, int](int)
            powers = self.powers(states, top, 1, counts.total.bit_length())
            if end:
                ends = self._known.ends.setdefault((end, *states), []) if len(states) == 1 else []
                ends += [project(each, end) for each in powers[len(ends) :]]
                powers = ends
            for count, weight in counts.weights.items():
                add(found, powers[int(count)], weight * self.ways ** (top - int(count)))
            return found

        return shared(self.table, (self._known, counts, end, *states.items()), mixed)


def in_order(kinds: Sequence[tuple[Chain[S], Fraction]], states: Weights[S], counts: Distribution) -> Weights[S]:
    """The weights after a random number of steps. Each kind has its share of them, and comes after the one before."""
    (first, share), *others = kinds
    if not others:
        return first.repeated(states, counts)
    late = 1 - share / sum(share for _, share in kinds)
    if len(others) == 1:
        return _in_two(first, others[0][0], late, states, counts)
    parts, top = [], most(counts)
    for early, after in enumerate(first.powers(states, top, 1, counts.total.bit_length())):
        left = {
            n: counts.weights.get(early + n, 0) * comb(early + n, n) * late**n * (1 - late) ** early
            for n in range(top - early + 1)
        }
        if chance := sum(left.values()):
            parts.append((chance, in_order(others, after, Distribution(from_chances(left)))))
    return mix(first.table, parts)


def _in_two(first: Chain[S], second: Chain[S], share: Fraction, states: Weights[S], counts: Distribution) -> Weights[S]:
    """`share` of the steps are of the second kind."""
    top, common = most(counts), lcm(first.ways, second.ways)
    ways, late_ways = common * share.denominator, share.numerator * (common // second.ways)
    early_ways = (share.denominator - share.numerator) * (common // first.ways)
    size = counts.total.bit_length() + top * ways.bit_length()
    first.table.spend(ceil(top * top * (0.5 + multiplication_cost(size, size / 2))))
    powers = first.powers(states, top, top / 2 + 3, size)
    mixed: defaultdict[S, int] = defaultdict(int)
    for late in range(top, -1, -1):
        mixed = second.once(mixed)
        first.table.spend(len(mixed))
        orders = late_ways**late
        for early in range(top - late + 1):
            add(mixed, powers[early], counts.weights.get(early + late, 0) * orders * ways ** (top - early - late))
            orders = orders * early_ways * (early + late + 1) // (early + 1)
    return mixed
