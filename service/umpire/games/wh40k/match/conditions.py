"""What has happened to a unit, and for how long it holds."""

from enum import auto

from umpire.matches.board import Mutable
from umpire.wire.model import Code


class ConditionCode(Code):
    """Something that has happened to a unit.

    LOCKED is for one that has fought a round of its combat, ABLAZE for Soul Blaze, and FORCE for force weapons that
    are active. TACTICAL and OVERWATCH are Chain of Command's markers. The others are the `states` that an attack
    takes.
    """

    BLINDED = auto()
    CONCUSSED = auto()
    STRUCK_DOWN = auto()
    LOCKED = auto()
    SNAP_SHOTS = auto()
    FLAT_OUT = auto()
    TURBO_BOOSTED = auto()
    SHAKEN = auto()
    STUNNED = auto()
    PENETRATED = auto()
    JINKING = auto()
    ABLAZE = auto()
    FORCE = auto()
    TACTICAL = auto()
    OVERWATCH = auto()


class UnitCondition(Mutable):
    """Something that has happened to a unit, and still holds."""

    code: ConditionCode
    """What it is."""
    until: str | None = None
    """The player with whose turn it ends, or in Chain of Command 40k whose phase. Null if it does not run out."""
    turns: int = 1
    """How many of those have to end first."""
