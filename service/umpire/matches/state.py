"""What a seat is shown of a match, beside the board."""

from enum import auto
from typing import Annotated

from umpire.engine.documents import RulesetStamp
from umpire.matches.board import Mutable, Strictness
from umpire.matches.documents import MatchDice
from umpire.wire.documents import JsonObject
from umpire.wire.model import OMIT_NULL, Code, Model


class ProposalKind(Code):
    """What a player asks the other to agree to."""

    UNDO = auto()
    CORRECTION = auto()
    END = auto()


class MatchProposal(Model):
    """Something that takes effect if the other player accepts it."""

    sequence: int
    """The event that proposed it."""
    player: str
    """Who proposed it."""
    kind: ProposalKind
    """What is proposed."""
    input: JsonObject
    """Its details. An undo takes back the event `sequence` and all that follow."""
    text: str
    """The proposal in words."""


class MatchStatus(Code):
    """How far a match has got."""

    AWAITING_OPPONENT = auto()
    IN_PROGRESS = auto()
    FINISHED = auto()


class OfferField(Model):
    """A part of an input that the seat fills in."""

    pointer: str
    """A JSON pointer into the input. The operation's schema describes the value there."""
    required: bool = True
    """False if it can be left out."""
    options: tuple[bool | int | str, ...] | None = None
    """The values that it can take now, or that its items can if it is a list. Null if the schema says all."""
    minimum: int | None = None
    """The least that it can be now."""
    maximum: int | None = None
    """The most that it can be now."""
    is_list: Annotated[bool | None, OMIT_NULL] = None
    """True if its value is a list. Otherwise it is left out."""
    labels: Annotated[tuple[str, ...] | None, OMIT_NULL] = None
    """What to call each of the options, where they do not explain themselves. Otherwise it is left out."""


class MatchOffer(Model):
    """Something that a seat may do now."""

    operation: str
    """The operation to send it to."""
    label: str
    """A few words for a button."""
    expected: bool = False
    """True if this is how the game goes on, and false if it is merely allowed."""
    input: JsonObject = {}
    """The input to start from."""
    fields: tuple[OfferField, ...] = ()
    """What the seat adds to that input."""


class MatchStep(Model):
    """The step that a guided match has reached."""

    id: str
    """Its code, such as `auction`."""
    name: str
    """Its name."""
    text: str
    """What there is to do."""
    players: tuple[str, ...]
    """Who has to act."""
    next: str | None
    """The name of the step that follows. Null for the last."""


class MatchReminder(Model):
    """A rule that the seat holds, and whose moment it is."""

    rule: str
    """The ref of its record."""
    name: str
    """Its name."""
    text: str
    """What it does."""
    unit_ids: tuple[str, ...] = ()
    """The seat's units that have the rule."""


class MatchView(Mutable):
    """The part of a match's state that is not on the board."""

    id: str
    """The match's id."""
    ruleset: RulesetStamp
    """The rules that it is played by."""
    points: int
    """The agreed size of each army."""
    dice: MatchDice
    """Who rolls."""
    strictness: Strictness
    """How strictly the order of play is kept."""
    status: MatchStatus
    """How far it has got."""
    seat: str | None
    """The player whose view this is. Null for a spectator."""
    sequence: int
    """The last event. Listen from here to miss nothing."""
    digest: str
    """That event's digest."""
    seed_commitment: str
    """SHA-256 of the secret seed."""
    seed: str | None
    """The seed, once the match has ended."""
    summary: str
    """Where the game stands, in a sentence."""
    proposal: MatchProposal | None
    """What one player has asked the other to agree to."""
    offers: tuple[MatchOffer, ...]
    """What this seat may do now."""
    step: MatchStep | None = None
    """In a guided match that is under way, whose turn it is and what comes next."""
    reminders: tuple[MatchReminder, ...] = ()
    """What this seat holds that could matter now."""


class MatchOperation(Model):
    """Something that can be done in a match."""

    name: str
    """Its name in the route."""
    description: str
    """What it does."""
    input_schema: JsonObject
    """The JSON Schema of its input. An offer says which fields are needed."""
