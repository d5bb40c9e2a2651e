"""Exact chances of any states, as integer weights."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement
from math import factorial, lcm, prod
from typing import TypeVar

S = TypeVar("S", bound=Hashable)
T = TypeVar("T", bound=Hashable)
U = TypeVar("U", bound=Hashable)

Weights = Mapping[S, int]
"""Relative weights, by state."""


def from_chances(chances: Mapping[S, Fraction]) -> dict[S, int]:
    whole = lcm(*(chance.denominator for chance in chances.values()))
    return {state: chance.numerator * whole // chance.denominator for state, chance in chances.items() if chance}


def throws(count: int, die: Sequence[int]) -> Iterator[tuple[tuple[int, ...], int]]:
    """Each distinct throw, ascending, with the number of ways to roll it."""
    orders = factorial(count)
    for scores in combinations_with_replacement(die, count):
        yield scores, orders // prod(factorial(scores.count(score)) for score in set(scores))


def project(states: Weights[S], measure: Callable[[S], T]) -> dict[T, int]:
    projected: defaultdict[T, int] = defaultdict(int)
    for state, weight in states.items():
        projected[measure(state)] += weight
    return projected


def combined(first: Weights[S], second: Weights[T], after: Callable[[S, T], U]) -> dict[U, int]:
    """A function of two independent states."""
    found: defaultdict[U, int] = defaultdict(int)
    for state, weight in first.items():
        for other, other_weight in second.items():
            found[after(state, other)] += weight * other_weight
    return found


def add(into: defaultdict[S, int], states: Weights[S], factor: int) -> None:
    if factor:
        for state, weight in states.items():
            into[state] += weight * factor
