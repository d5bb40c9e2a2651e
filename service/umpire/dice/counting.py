"""The exact odds of an expression, and what they cost to work out."""

from math import ceil

from umpire.dice import pools
from umpire.dice.distribution import Distribution
from umpire.dice.expression import ARITHMETIC, Arithmetic, Expression, Negative, Pool
from umpire.dice.polynomials import Shape, pairwise_cost, product_cost

# Python prints no integer of over 4,300 digits, which is about 14,280 bits.
MAX_BITS = 14_000
MAX_COST = 2**31 - 1


def distribution(expression: Expression) -> Distribution:
    """The chances of each total. Ask for the `cost` first: notation allows rolls that would take hours to count."""
    match expression:
        case Pool():
            return pools.distribution(expression)
        case Negative(operand):
            return distribution(operand).map(lambda value: -value)
        case Arithmetic(left, "+", right):
            return distribution(left) + distribution(right)
        case Arithmetic(left, "-", right):
            return distribution(left) + distribution(Negative(right))
        case Arithmetic(left, sign, right):
            return distribution(left).combine(distribution(right), ARITHMETIC[sign])
    return Distribution.certain(expression.minimum)


def cost(expression: Expression) -> int:
    """Roughly the microseconds that it takes to count the odds and write them as fractions, up to MAX_COST."""
    work, shape = _estimate(expression)
    if shape.bits > MAX_BITS:
        return MAX_COST
    # Reducing a fraction and printing it both take quadratic time.
    writing = shape.values * (4 + shape.bits / 150 + (shape.bits / 500) ** 2)
    return ceil(min(work + writing, MAX_COST))


def _estimate(expression: Expression) -> tuple[float, Shape]:
    """The work of counting, and a shape that the result does not exceed."""
    span = expression.maximum - expression.minimum + 1
    work, shape = 0.0, Shape(1, 1, 0)
    match expression:
        case Pool():
            work, shape = pools.cost(expression), Shape(span, span, pools.bits(expression))
        case Negative(operand):
            work, shape = _estimate(operand)
        case Arithmetic(left, sign, right):
            (left_work, first), (right_work, second) = _estimate(left), _estimate(right)
            step = pairwise_cost(first, second) if sign == "×" else product_cost(first, second)
            work = left_work + right_work + step + first.values + second.values
            shape = Shape(min(span, first.values * second.values), span, first.bits + second.bits)
    return work + 25 + shape.values * (1 + shape.bits / 1000), shape
