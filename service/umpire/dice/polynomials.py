"""Sums of independent rolls as products of polynomials: a value is a power, and its weight the coefficient.

Each way to multiply stands beside its cost, in microseconds, so that the cheaper can be chosen and work can be refused.
"""

from collections.abc import Mapping
from math import comb
from typing import NamedTuple, Self

Weights = dict[int, int]

_DIGIT_BITS = 30
_KARATSUBA_DIGITS = 70


class Shape(NamedTuple):
    """The size of a polynomial: how many values it has, how many lie from lowest to highest, and its total's bits."""

    values: int
    span: int
    bits: float

    @classmethod
    def of(cls, weights: Mapping[int, int]) -> Self:
        return cls(len(weights), max(weights) - min(weights) + 1, sum(weights.values()).bit_length())

    def plus(self, other: "Shape") -> "Shape":
        span = self.span + other.span - 1
        return Shape(min(span, self.values * other.values), span, self.bits + other.bits)

    def repeated(self, times: int) -> "Shape":
        span = (self.span - 1) * times + 1
        return Shape(min(span, comb(self.values + times - 1, times)), span, self.bits * times)


def multiplication_cost(bits: float, other_bits: float) -> float:
    """To multiply two integers and add the product to a third."""
    short, long = sorted((bits / _DIGIT_BITS + 1, other_bits / _DIGIT_BITS + 1))
    if short > _KARATSUBA_DIGITS:
        short = 1.3 * _KARATSUBA_DIGITS * (short / _KARATSUBA_DIGITS) ** 0.585
    return 0.05 + 0.001 * (short + 2) * long


def pairwise_cost(left: Shape, right: Shape) -> float:
    return left.values * right.values * (0.08 + multiplication_cost(left.bits, right.bits))


def _packed_cost(left: Shape, right: Shape) -> float:
    width = left.bits + right.bits + 8
    packing = (left.span + right.span) * (0.5 + width / 1000)
    return 10 + packing + multiplication_cost(left.span * width, right.span * width)


def product_cost(left: Shape, right: Shape) -> float:
    return min(pairwise_cost(left, right), _packed_cost(left, right))


def product(left: Mapping[int, int], right: Mapping[int, int]) -> Weights:
    """The weights of the sum of two rolls."""
    shapes = Shape.of(left), Shape.of(right)
    if _packed_cost(*shapes) < pairwise_cost(*shapes):
        # Kronecker substitution: with room between the coefficients, one multiplication of integers does it all.
        width = slot_width(sum(left.values()) * sum(right.values()))
        return unpack(_pack(left, width) * _pack(right, width), width, lowest=min(left) + min(right))
    weights: Weights = {}
    for value, weight in left.items():
        for other, other_weight in right.items():
            weights[value + other] = weights.get(value + other, 0) + weight * other_weight
    return weights


def _recurrence_cost(shape: Shape, times: int) -> float:
    result = shape.repeated(times)
    return result.span * (shape.values + 3) * (0.05 + multiplication_cost(result.bits, shape.bits + 15))


def _squaring_cost(shape: Shape, times: int) -> float:
    if times <= 1:
        return 0
    half = shape.repeated(times // 2)
    odd = product_cost(half.plus(half), shape) if times % 2 else 0
    return _squaring_cost(shape, times // 2) + product_cost(half, half) + odd


def power_cost(shape: Shape, times: int) -> float:
    return min(_recurrence_cost(shape, times), _squaring_cost(shape, times))


def power(weights: Mapping[int, int], times: int) -> Weights:
    """The weights of the sum of `times` such rolls."""
    if times <= 1:
        return dict(weights) if times else {0: 1}
    shape = Shape.of(weights)
    if _recurrence_cost(shape, times) < _squaring_cost(shape, times):
        return _power_by_recurrence(weights, times)
    half = power(weights, times // 2)
    even = product(half, half)
    return product(even, weights) if times % 2 else even


def _power_by_recurrence(weights: Mapping[int, int], times: int) -> Weights:
    """J. C. P. Miller's recurrence: Q = P^n has P Q' = n P' Q, which gives each coefficient from those before it."""
    lowest = min(weights)
    first = weights[lowest]
    rest = sorted((value - lowest, weight) for value, weight in weights.items() if value != lowest)
    result = [first**times]
    for place in range(1, (max(weights) - lowest) * times + 1):
        terms = (((times + 1) * step - place) * weight * result[place - step] for step, weight in rest if step <= place)
        result.append(sum(terms) // (place * first))
    return {value: weight for value, weight in enumerate(result, lowest * times) if weight}


def slot_width(total: int) -> int:
    """The bytes that hold any one of the weights that add up to `total`."""
    return total.bit_length() // 8 + 1


def _pack(weights: Mapping[int, int], width: int) -> int:
    slots = (weights.get(value, 0).to_bytes(width, "little") for value in range(min(weights), max(weights) + 1))
    return int.from_bytes(b"".join(slots), "little")


def unpack(packed: int, width: int, lowest: int = 0) -> Weights:
    """The weights that lie side by side in one integer, `width` bytes each."""
    data = packed.to_bytes(slot_width(packed), "little")
    slots = (int.from_bytes(data[start : start + width], "little") for start in range(0, len(data), width))
    return {value: weight for value, weight in enumerate(slots, lowest) if weight}
