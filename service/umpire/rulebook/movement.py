"""How each kind of unit moves."""

from enum import auto
from typing import Annotated

from umpire.rulebook.record import Id, Kind, LinkTo, Number, Record
from umpire.rulebook.vocabulary import Fact
from umpire.wire.model import Code


class Rate(Code):
    """How fast a unit moves: not at all, 1D6 with care, 1D6 ready to fire, 2D6, or 3D6 (flat out for a vehicle)."""

    STATIONARY = auto()
    TACTICAL = auto()
    MOVE_AND_FIRE = auto()
    NORMAL = auto()
    AT_THE_DOUBLE = auto()


class Drive(Code):
    """What a vehicle moves on."""

    WHEELED = auto()
    TRACKED = auto()
    SKIMMER = auto()
    WALKER = auto()


class Speed(Code):
    """A vehicle's class of speed."""

    SLOW = auto()
    AVERAGE = auto()
    FAST = auto()


class MovementType(Record):
    """How one kind of infantry or creature moves."""

    acts_as: Annotated[tuple[Id, ...], LinkTo(Kind.MOVEMENT_TYPE)] = ()
    """The other movement types that it also has."""
    special_rules: Annotated[tuple[Id, ...], LinkTo(Kind.RULE)] = ()
    """The special rules that come with it."""
    facts: tuple[Fact, ...] = ()
    """What it makes a unit, for the conditions of stratagems."""
    inches: Number | None = None
    """The length of its move, in a game where that is fixed."""
    bonus_per_die: Number = 0
    """The inches added for each die that is kept."""


class VehicleMovement(Record):
    """A row of the vehicle movement table."""
