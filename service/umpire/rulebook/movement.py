"""How each kind of unit moves."""

from enum import auto
from typing import Annotated

from umpire.dice.notation import DiceText
from umpire.rulebook.effects import RecordWithEffects
from umpire.rulebook.record import Id, Kind, LinkTo, Number, OneToTen, Record, ZeroToTen
from umpire.wire.model import Code, Model


class Rate(Code):
    """How fast a unit moves: not at all, 1D6 with care, 1D6 ready to fire, 2D6, or 3D6 (flat out for a vehicle)."""

    STATIONARY = auto()
    TACTICAL = auto()
    MOVE_AND_FIRE = auto()
    NORMAL = auto()
    AT_THE_DOUBLE = auto()


class Ground(Code):
    """What a unit moves over."""

    OPEN = auto()
    ROAD = auto()
    BROKEN_GROUND = auto()
    HEAVY_GOING = auto()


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


class MovementType(RecordWithEffects):
    """How one kind of infantry or creature moves."""

    acts_as: Annotated[tuple[Id, ...], LinkTo(Kind.MOVEMENT_TYPE)] = ()
    """The other movement types that it also has."""
    special_rules: Annotated[tuple[Id, ...], LinkTo(Kind.RULE)] = ()
    """The special rules that come with it."""
    inches: Number | None = None
    """The length of its move, in a game where that is fixed."""
    bonus_per_die: Number = 0
    """The inches added for each die that is kept."""
    extra_dice: ZeroToTen = 0
    """The dice that it adds to a move. As many of the lowest are then discarded."""
    extra_dice_at: tuple[Rate, ...] = ()
    """The rates at which it adds them."""
    eases_terrain: ZeroToTen = 0
    """The levels by which ground and obstacles are easier for it."""
    ignores_terrain: bool = False
    """True if difficult and dangerous terrain are nothing to it."""
    turbo_boost: OneToTen | None = None
    """What a turbo boost multiplies its move by. Null if it has none."""
    assault_move: DiceText | None = None
    """The roll for the move that it may make after acting. Null if it has none."""


class SpeedBonuses(Model):
    """The inches that a vehicle adds for each die, by its class of speed."""

    slow: Number = 0
    """For a slow vehicle."""
    average: Number = 0
    """For an average one."""
    fast: Number = 0
    """For a fast one."""

    def of(self, speed: Speed) -> int:
        return {Speed.SLOW: self.slow, Speed.AVERAGE: self.average, Speed.FAST: self.fast}[speed]


class VehicleMovement(Record):
    """A row of the vehicle movement table."""

    drives: tuple[Drive, ...]
    """The vehicles that use this row."""
    terrain: Ground | None = None
    """The ground on which they use it. Null means on any."""
    bonus_per_die: SpeedBonuses = SpeedBonuses()
    """The inches added for each die."""
    no_bonus_for: tuple[Drive, ...] = ()
    """The vehicles that add nothing, whatever their speed."""
    wheeled_multiplier: OneToTen = 1
    """What a wheeled vehicle's move is multiplied by."""
    impassable_to: tuple[Drive, ...] = ()
    """The vehicles that cannot move here."""
    dangerous_to: tuple[Drive, ...] = ()
    """The vehicles that risk being immobilised here."""
    as_infantry: bool = False
    """True if they move by the infantry's rules."""
