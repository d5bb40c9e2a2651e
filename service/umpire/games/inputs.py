"""Pieces of input that several operations share."""

from enum import auto
from typing import Annotated

from pydantic import Field

from umpire.engine.naming import MovementTypeId, StratagemId
from umpire.rulebook.movement import Drive, Speed
from umpire.wire.model import Code, Model, Name

MAX_SHOCK = 100

Characteristic = Annotated[int, Field(ge=0, le=10)]
Save = Annotated[int, Field(ge=2, le=6)]
Shock = Annotated[int, Field(ge=0, le=MAX_SHOCK)]
Turn = Annotated[int, Field(ge=1, le=1000)]
ModelCount = Annotated[int, Field(ge=1, le=1000)]
Stratagems = Annotated[tuple[StratagemId, ...], Field(max_length=100)]
MovementTypes = Annotated[tuple[MovementTypeId, ...], Field(max_length=30)]
SpecialRules = Annotated[tuple[Name, ...], Field(max_length=100)]


class Zone(Code):
    """The deployment zone that a unit stands in, as its own side sees it."""

    OWN = auto()
    ENEMY = auto()
    NEITHER = auto()


class Vehicle(Model):
    """How a vehicle moves."""

    drive: Drive
    """What it moves on."""
    speed: Speed
    """Its class of speed."""


class WithStratagems(Model):
    """An input on which stratagems can bear."""

    stratagems: Stratagems = ()
    """The stratagems that the acting player is using here."""
    opponent_stratagems: Stratagems = ()
    """The stratagems that the opponent is using here."""


class WithChoices(Model):
    """An input whose procedure has a decision that follows a die."""

    ask: bool = False
    """Pause with AWAITING_CHOICE at a decision that the input leaves open, instead of taking its default."""
