"""A stratagem: when it can be used, how often, and what it does."""

from enum import auto
from typing import Annotated

from umpire.rulebook.effects import Condition, Effect, Whose
from umpire.rulebook.record import Id, Kind, LinkTo, Record
from umpire.wire.model import Code, Model


class Timing(Code):
    """The moment at which a stratagem is used."""

    BEFORE_DEPLOYMENT = auto()
    AFTER_DEPLOYMENT = auto()
    START_OF_PHASE = auto()
    DURING_PHASE = auto()


class Phase(Code):
    """A part of a game of Mayhem 40k."""

    SET_UP = auto()
    MOVEMENT = auto()
    SHOOTING = auto()
    ASSAULT = auto()
    END_OF_TURN = auto()
    ANY = auto()


class UsageLimit(Code):
    """How often a stratagem can be used."""

    UNLIMITED = auto()
    ONCE_PER_TURN = auto()
    ONCE_PER_GAME = auto()


class Markers(Model):
    """The pieces that a stratagem puts on the table."""

    count: int
    """How many there are."""


class Stratagem(Record):
    """An advantage that is bought at auction."""

    timing: Timing
    """The moment at which it is used."""
    phase: Phase
    """The phase in which it is used."""
    turn: Whose
    """Whose turns it can be used in."""
    usage: UsageLimit
    """How often it can be used."""
    conditions: tuple[Condition, ...] = ()
    """What has to be so of a unit for any of its effects."""
    effects: tuple[Effect, ...]
    """What it does."""
    choose_one: bool = False
    """True if each use has only one of its effects."""
    markers: Markers | None = None
    """The pieces that it puts on the table."""
    interacts_with: Annotated[tuple[Id, ...], LinkTo(Kind.STRATAGEM)] = ()
    """The stratagems that it changes or is changed by."""
