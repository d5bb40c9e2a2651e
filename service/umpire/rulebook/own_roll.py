"""A roll that a special rule has to itself, outside any attack."""

from enum import auto
from typing import Annotated, Self

from pydantic import Field, model_validator

from umpire.dice.notation import DiceText
from umpire.rulebook.record import Prose, ResultCode, ZeroToTen
from umpire.wire.model import Code, Model, invalid


class TestedCharacteristic(Code):
    """What a unit tests: INITIATIVE on a D6, where a 6 always fails, or LEADERSHIP on 2D6."""

    INITIATIVE = auto()
    LEADERSHIP = auto()


class RollResult(Model):
    """What follows one result of a special rule's roll."""

    code: ResultCode
    """A stable code for it."""
    summary: Prose
    """The result in words, as the trail reads it out."""
    move: DiceText | None = None
    """The roll for how far the unit moves."""
    hits: DiceText | None = None
    """The roll for the hits that the unit takes, at the `strength` and `ap` among the rule's numbers."""
    wounds_restored: ZeroToTen = 0
    """The wounds or hull points that it gets back."""
    wounds_per_point: ZeroToTen = 0
    """For a failed test, the wounds that it loses for each point over, with no save."""


class OwnRoll(Model):
    """A special rule's own roll: either a D6 that `needs` some face, or a `test` of a characteristic."""

    needs: Annotated[int, Field(ge=2, le=6)] | None = None
    """The lowest face that passes. A number printed after the rule's name takes its place."""
    test: TestedCharacteristic | None = None
    """The characteristic that is tested."""
    for_each_fallen: bool = False
    """With `needs`: true if a die is rolled for each fallen model, and each pass returns one."""
    only_after_a_draw: bool = False
    """True if it can be tried only after a drawn round of close combat."""
    passed: RollResult
    """What follows a pass."""
    failed: RollResult
    """What follows a failure."""
    double_one: RollResult | None = None
    """For a Leadership test, what follows a double 1 instead."""
    double_six: RollResult | None = None
    """For a Leadership test, what follows a double 6 instead."""

    @model_validator(mode="after")
    def _is_rolled_one_way(self) -> Self:
        if (self.needs is None) == (self.test is None):
            raise invalid("ONE_OF", 'A roll needs exactly one of "needs" and "test".')
        if self.for_each_fallen and self.test:
            raise invalid("MISPLACED_FIELD", 'Only a roll with "needs" has "forEachFallen".', "forEachFallen")
        for field, result in (("doubleOne", self.double_one), ("doubleSix", self.double_six)):
            if result and self.test is not TestedCharacteristic.LEADERSHIP:
                raise invalid("MISPLACED_FIELD", f'Only a Leadership test has "{field}".', field)
        return self
