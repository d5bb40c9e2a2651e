"""How each category of weapon fires."""

from enum import auto
from typing import Annotated, Self

from pydantic import Field, model_validator

from umpire.rulebook.effects import RecordWithEffects
from umpire.rulebook.movement import Rate
from umpire.wire.model import Code, Model, invalid

Small = Annotated[int, Field(ge=1, le=4)]


class Volume(Code):
    """How much of its fire a weapon has.

    FULL is all of it, and SNAP all of it as snap shots. SHORT_RANGE is all of it within the short range, and none
    beyond. REDUCED is the lower of the weapon's two numbers: Rapid Fire's at long range, or Salvo's on the move.
    """

    FULL = auto()
    SNAP = auto()
    SHORT_RANGE = auto()
    REDUCED = auto()
    ONE = auto()
    NONE = auto()


class RateOfFire(Model):
    """One cell of the weapon table."""

    rate: Rate
    """How the firer moved."""
    shots: Volume
    """What the weapon may then fire."""


class ShortRange(Model):
    """The distance within which a weapon has more shots."""

    multiplier: Small
    """What its shots are multiplied by."""
    inches: Annotated[int, Field(ge=1, le=1000)] | None = None
    """The distance, if it is the same for every weapon."""
    range_divisor: Small = 1
    """Otherwise, the distance is the weapon's range divided by this."""


class WeaponCategory(RecordWithEffects):
    """A row of the table of weapons against movement."""

    rates: tuple[RateOfFire, ...]
    """What it may fire after each rate of movement."""
    short_range: ShortRange | None = None
    """Where it has more shots. Null if distance makes no difference."""
    effective_range: bool = False
    """True if it can fire past its printed range, with less chance to hit."""
    penetration_dice: Small = 1
    """The D6 that it throws to penetrate armour, of which the highest counts."""

    def volume(self, rate: Rate) -> Volume:
        return next(cell.shots for cell in self.rates if cell.rate is rate)

    @model_validator(mode="after")
    def _has_each_rate_once(self) -> Self:
        if sorted(cell.rate for cell in self.rates) != sorted(Rate):
            raise invalid("INCOMPLETE_ROW", f"Give each rate once: {', '.join(Rate)}.", "rates")
        return self
