"""Exact chances, kept as integer weights."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from math import gcd, lcm
from types import MappingProxyType

from umpire.dice import polynomials
from umpire.dice.weights import add, combined, project


class Distribution:
    """The chances of a number. Immutable.

    A whole value is held as an int (True as 1) and a half as a float. Weights are in lowest terms, by ascending value.
    """

    __slots__ = ("_hash", "_total", "_weights")

    def __init__(self, weights: Mapping[float, int] | Mapping[int, int]) -> None:
        ordered = sorted(item for item in weights.items() if item[1])
        if not ordered or min(weights.values()) < 0:
            raise ValueError("A distribution needs a weight above zero, and none below.")
        # The two ends seldom share a factor, and once the divisor is 1 the rest cost nothing.
        divisor = gcd(ordered[-1][1], *(weight for _, weight in ordered))
        if divisor > 1:
            ordered = [(value, weight // divisor) for value, weight in ordered]
        self._weights = {value if type(value) is int else _exact(value): weight for value, weight in ordered}
        self._total = sum(self._weights.values())
        self._hash: int | None = None

    @property
    def weights(self) -> Mapping[float, int]:
        return MappingProxyType(self._weights)

    @property
    def total(self) -> int:
        """The sum of the weights."""
        return self._total

    @property
    def highest(self) -> float:
        return next(reversed(self._weights))

    @staticmethod
    @lru_cache(maxsize=256)
    def certain(value: float) -> "Distribution":
        return Distribution({value: 1})

    @staticmethod
    def die(sides: int) -> "Distribution":
        return Distribution(dict.fromkeys(range(1, sides + 1), 1))

    @staticmethod
    def binomial(count: int, chance: Fraction) -> "Distribution":
        """The successes among `count` tries, each with that chance."""
        if count < 0 or not 0 <= chance <= 1:
            raise ValueError(f"There cannot be {count} tries with a chance of {chance}.")
        success, failure = chance.numerator, chance.denominator - chance.numerator
        if not success or not failure:
            return Distribution.certain(count * success)
        weights = {0: failure**count}
        for made in range(count):
            weights[made + 1] = weights[made] * ((count - made) * success) // ((made + 1) * failure)
        return Distribution(weights)

    @staticmethod
    def mixture(parts: Iterable[tuple[Fraction | int, "Distribution"]]) -> "Distribution":
        """One of several distributions, each as likely as its relative weight."""
        scaled = [(share.numerator, share.denominator * part._total, part) for share, part in parts if share]
        common = lcm(*{denominator for _, denominator, _ in scaled})
        weights: defaultdict[float, int] = defaultdict(int)
        for numerator, denominator, part in scaled:
            add(weights, part._weights, numerator * (common // denominator))
        return Distribution(weights)

    def __add__(self, other: "Distribution") -> "Distribution":
        """The sum of two independent numbers."""
        scale = max(self._scale, other._scale)
        return _unscaled(polynomials.product(self._scaled(scale), other._scaled(scale)), scale)

    def repeated(self, times: int) -> "Distribution":
        """The sum of so many independent numbers like this one."""
        if times < 0:
            raise ValueError(f"Nothing can be repeated {times} times.")
        scale = self._scale
        return _unscaled(polynomials.power(self._scaled(scale), times), scale)

    def map(self, function: Callable[[float], float]) -> "Distribution":
        return Distribution(project(self._weights, function))

    def bind(self, function: Callable[[float], "Distribution"]) -> "Distribution":
        """The chances of a further roll that depends on this one."""
        return Distribution.mixture((weight, function(value)) for value, weight in self._weights.items())

    def combine(self, other: "Distribution", function: Callable[[float, float], float]) -> "Distribution":
        """The chances of a function of two independent numbers."""
        return Distribution(combined(self._weights, other._weights, function))

    def chance(self, predicate: Callable[[float], bool]) -> Fraction:
        return Fraction(sum(weight for value, weight in self._weights.items() if predicate(value)), self._total)

    def chances(self) -> list[tuple[float, Fraction]]:
        """Each value that can come up, ascending, with its chance."""
        return [(value, Fraction(weight, self._total)) for value, weight in self._weights.items()]

    @property
    def mean(self) -> Fraction:
        return Fraction(sum(value * weight for value, weight in self._scaled(2).items()), 2 * self._total)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Distribution) and self._weights == other._weights

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(tuple(self._weights.items()))
        return self._hash

    def __repr__(self) -> str:
        return f"Distribution({self._weights})"

    @property
    def _scale(self) -> int:
        """The least factor that makes every value whole."""
        return 2 if float in map(type, self._weights) else 1

    def _scaled(self, scale: int) -> dict[int, int]:
        return {int(value * scale): weight for value, weight in self._weights.items()}


def _unscaled(weights: dict[int, int], scale: int) -> Distribution:
    return Distribution(weights if scale == 1 else {value / scale: weight for value, weight in weights.items()})


def _exact(value: float) -> float:
    if value * 2 % 1:
        raise ValueError(f"A distribution holds whole numbers and halves, not {value}.")
    return float(value) if value % 1 else int(value)
