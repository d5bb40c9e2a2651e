"""The tree that dice notation is read into."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

ARITHMETIC: dict[str, Callable[[float, float], float]] = {"+": operator.add, "-": operator.sub, "×": operator.mul}
D66_SCORES = tuple(10 * tens + units for tens in range(1, 7) for units in range(1, 7))


class Expression(ABC):
    """Dice notation, read. `str()` gives it as a rulebook prints it."""

    @property
    @abstractmethod
    def bounds(self) -> tuple[int, int]:
        """The lowest and the highest total that can be rolled."""

    @property
    @abstractmethod
    def is_random(self) -> bool:
        """Whether any die is thrown."""

    @property
    def minimum(self) -> int:
        return self.bounds[0]

    @property
    def maximum(self) -> int:
        return self.bounds[1]


@dataclass(frozen=True)
class Number(Expression):
    value: int

    @property
    def bounds(self) -> tuple[int, int]:
        return self.value, self.value

    @property
    def is_random(self) -> bool:
        return False

    def __str__(self) -> str:
        return str(self.value)


@dataclass(frozen=True)
class Reroll:
    """Roll again, in one throw, the dice that show one of these scores and have not been re-rolled."""

    scores: frozenset[int]

    def __str__(self) -> str:
        return "".join(f"r{score}" for score in sorted(self.scores))


@dataclass(frozen=True)
class Drop:
    """Drop dice from one end. To keep the highest is to drop the rest from the low end."""

    count: int
    highest: bool
    written: str

    def __str__(self) -> str:
        return self.written


@dataclass(frozen=True)
class Pool(Expression):
    """Dice of one kind, added up or, given `needed`, counted as successes."""

    count: int
    sides: int
    modifiers: tuple[Reroll | Drop, ...] = ()
    needed: int | None = None
    tens_and_units: bool = False
    """True for a D66 that is two D6, and not one die of 66 sides."""

    @property
    def faces_each(self) -> int:
        """How many dice are really thrown for each one of the pool."""
        return 2 if self.tens_and_units else 1

    @property
    def scores(self) -> Sequence[int]:
        """What one die can show, in ascending order. Each is as likely as the next."""
        return D66_SCORES if self.tens_and_units else range(1, self.sides + 1)

    @property
    def kept(self) -> int:
        """How many dice count in the end."""
        return self.count - sum(modifier.count for modifier in self.modifiers if isinstance(modifier, Drop))

    def worth(self, score: int) -> int:
        """What a kept die adds to the total."""
        return score if self.needed is None else int(score >= self.needed)

    @property
    def bounds(self) -> tuple[int, int]:
        return self.kept * self.worth(self.scores[0]), self.kept * self.worth(self.sides)

    @property
    def is_random(self) -> bool:
        return True

    def __str__(self) -> str:
        successes = "" if self.needed is None else f">={self.needed}"
        return dice_name(self.count, self.sides) + "".join(map(str, self.modifiers)) + successes


@dataclass(frozen=True)
class Negative(Expression):
    operand: Expression

    @property
    def bounds(self) -> tuple[int, int]:
        lowest, highest = self.operand.bounds
        return -highest, -lowest

    @property
    def is_random(self) -> bool:
        return self.operand.is_random

    def __str__(self) -> str:
        return f"-{self.operand}" if isinstance(self.operand, Number | Pool) else f"-({self.operand})"


@dataclass(frozen=True)
class Arithmetic(Expression):
    """A sum, a difference or a product. `sign` is a key of ARITHMETIC."""

    left: Expression
    sign: str
    right: Expression

    def apply(self, left: int, right: int) -> int:
        return int(ARITHMETIC[self.sign](left, right))

    @cached_property
    def _corners(self) -> tuple[int, ...]:
        return tuple(self.apply(left, right) for left in self.left.bounds for right in self.right.bounds)

    @property
    def bounds(self) -> tuple[int, int]:
        return min(self._corners), max(self._corners)

    @property
    def is_random(self) -> bool:
        return self.left.is_random or self.right.is_random

    def __str__(self) -> str:
        left = f"({self.left})" if _binding(self.left) < _binding(self) else self.left
        right = f"({self.right})" if _binding(self.right) <= _binding(self) else self.right
        return f"{left}{self.sign}{right}"


def dice_name(count: int, sides: int) -> str:
    """As a rulebook prints it: "D6", "3D6"."""
    return f"D{sides}" if count == 1 else f"{count}D{sides}"


def _binding(expression: Expression) -> int:
    if isinstance(expression, Arithmetic):
        return 1 if expression.sign == "×" else 0
    return 2
