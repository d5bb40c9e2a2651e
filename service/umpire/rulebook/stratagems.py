"""A stratagem: when it can be used, how often, and what it does."""

from enum import auto
from typing import Annotated, Self

from pydantic import Field, model_validator

from umpire.dice.notation import DiceText
from umpire.rulebook.effects import Condition, Effect, EffectType, Whose
from umpire.rulebook.record import Id, Kind, LinkTo, OneToTen, Record
from umpire.wire.model import Code, Model, Name, invalid

Size = Annotated[int, Field(ge=1, le=100)]


class Timing(Code):
    """The moment at which a stratagem is used. The first two are in the set-up, and a turn starts with movement."""

    BEFORE_DEPLOYMENT = auto()
    AFTER_DEPLOYMENT = auto()
    START_OF_PHASE = auto()
    DURING_PHASE = auto()

    @property
    def in_set_up(self) -> bool:
        return self in (Timing.BEFORE_DEPLOYMENT, Timing.AFTER_DEPLOYMENT)


class Phase(Code):
    """A part of a game of Mayhem 40k. ANY is every phase of a turn."""

    SET_UP = auto()
    MOVEMENT = auto()
    SHOOTING = auto()
    ASSAULT = auto()
    END_OF_TURN = auto()
    ANY = auto()


class UsageLimit(Code):
    """How often a stratagem can be used. A turn is one player's turn."""

    UNLIMITED = auto()
    ONCE_PER_TURN = auto()
    ONCE_PER_GAME = auto()


class Duration(Code):
    """How long one use of a stratagem holds: for one action, or to the end of the phase, player turn or game."""

    ACTION = auto()
    PHASE = auto()
    TURN = auto()
    GAME = auto()


class Drift(Model):
    """How a marker moves, along the scatter die's arrow, each time that its stratagem is used."""

    roll: DiceText
    """The inches that it moves."""
    divide_on_hit: OneToTen = 1
    """What the distance is divided by when the scatter die shows a Hit."""
    steered_on_hit: bool = False
    """True if a Hit lets the owner choose the direction."""
    lost_off_table: bool = False
    """True if it is gone for good once it leaves the table. Otherwise it stops at the edge."""
    rulings: Annotated[tuple[Id, ...], LinkTo(Kind.RULING)] = ()
    """The rulings that a trail cites when a Hit shortens the move."""


class Markers(Model):
    """The pieces that a stratagem puts on the table, before deployment."""

    name: Name
    """What one of them is called."""
    count: Size
    """How many there are."""
    length: Size | None = None
    """The length of each, or the width of a round one, in inches."""
    max_height: Size | None = None
    """The most inches high that each may be."""
    placing: tuple[Condition, ...] = ()
    """What has to be so of the place where each is put."""
    cover_save: Annotated[int, Field(ge=2, le=6)] | None = None
    """The cover save of a unit that is shot at through one."""
    difficult: bool = False
    """True if crossing one is a move through difficult terrain."""
    dangerous: bool = False
    """True if crossing one is a move through dangerous terrain, for all but a vehicle that crushes it."""
    crushed_by_vehicles: bool = False
    """True if a vehicle that crosses one destroys it."""
    drift: Drift | None = None
    """How it moves. Null if it stays where it is put."""

    @property
    def obstacle(self) -> bool:
        return self.difficult or self.dangerous


class Stratagem(Record):
    """An advantage that is bought at auction."""

    timing: Timing
    """The moment at which it is used. Any markers are placed, and any secret noted, before deployment."""
    phase: Phase
    """The phase in which it is used."""
    turn: Whose
    """Whose turns it can be used in."""
    usage: UsageLimit
    """How often it can be used."""
    duration: Duration = Duration.ACTION
    """How long one use holds, for the unit that it was used on."""
    standing: bool = False
    """True if it is declared in force after the auction, and from then on applies wherever it has a bearing."""
    secret: bool = False
    """True if its owner notes a piece of terrain and a turn before deployment, and shows them only on using it."""
    conditions: tuple[Condition, ...] = ()
    """What has to be so of a unit for any of its effects."""
    effects: Annotated[tuple[Effect, ...], Field(min_length=1)]
    """What it does."""
    choose_one: bool = False
    """True if each use has only one of its effects."""
    markers: Markers | None = None
    """The pieces that it puts on the table."""
    interacts_with: Annotated[tuple[Id, ...], LinkTo(Kind.STRATAGEM)] = ()
    """The stratagems that it changes or is changed by."""

    @property
    def usable_in(self) -> tuple[Phase, ...]:
        """The phases in which it can be used: for ANY, every phase of a turn."""
        return (
            tuple(phase for phase in Phase if phase is not Phase.SET_UP) if self.phase is Phase.ANY else (self.phase,)
        )

    @property
    def usable_on(self) -> tuple[Whose, ...]:
        """The turns on which it can be used: for BOTH, either player's."""
        return tuple(Whose) if self.turn is Whose.BOTH else (self.turn,)

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        if self.timing.in_set_up != (self.phase is Phase.SET_UP):
            raise invalid("NO_SUCH_MOMENT", f"The timing {self.timing} is not in the phase {self.phase}.", "timing")
        if (self.markers is None) == any(effect.type is EffectType.PLACE for effect in self.effects):
            raise invalid("INCOMPLETE_EFFECT", 'A stratagem has both "markers" and a PLACE effect, or neither.')
        return self
