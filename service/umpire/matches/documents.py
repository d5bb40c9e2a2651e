"""What is sent to a match, and what its log is made of."""

from enum import auto
from typing import Annotated, Self

from pydantic import Field, model_validator

from umpire.engine.documents import DiceRequest, Resolution, RulesetStamp
from umpire.wire.documents import JsonObject
from umpire.wire.errors import Malformed, did_you_mean, quoted
from umpire.wire.model import OMIT_NULL, Code, Model, Name, Points, invalid

FORMAT = 1
MAX_EVENTS = 10_000

Entropy = Annotated[str, Field(max_length=1000)]
SequenceNumber = Annotated[int, Field(ge=0, le=2**31 - 1)]


class MatchDice(Code):
    """Who rolls: the server, from its committed seed, or the players, on the table."""

    SERVER = auto()
    TABLE = auto()


class MatchPlayer(Model):
    """One of the two players."""

    name: Name
    """What the log and the state call them."""


class NewMatch(Model):
    """A request to create a match. Whoever sends it takes the first player's seat."""

    ruleset: Name
    """The ruleset's id, with `@version` to choose one. The match keeps that version."""
    players: Annotated[tuple[MatchPlayer, ...], Field(min_length=2, max_length=2)]
    """The two players."""
    points: Points
    """The agreed size of each army."""
    dice: MatchDice = MatchDice.SERVER
    """Who rolls."""
    entropy: Entropy = ""
    """Any text, which is mixed into every die."""
    guided: bool = False
    """True for a match that takes the game's steps in order, from the armies to a score."""

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        if len({player.name.strip().casefold() for player in self.players}) < 2:
            raise invalid("SAME_NAME", "The two players need different names.", "players", 1, "name")
        return self


class JoinRequest(Model):
    """A request to take the second seat."""

    invitation: Name
    """The invitation that the creator was given."""
    entropy: Entropy = ""
    """Any text, which is mixed into every die."""


class MatchSeat(Model):
    """A player's place in a match."""

    name: str
    """The player."""
    token: str
    """Their bearer token. It is given once, and cannot be recovered."""


class JoinedMatch(Model):
    """The answer to joining."""

    id: str
    """The match's id."""
    seat: MatchSeat
    """The caller's seat."""
    seed_commitment: str
    """SHA-256 of the secret seed, which is revealed at the end."""


class CreatedMatch(JoinedMatch):
    """The answer to creating a match."""

    invitation: str
    """The secret with which the second player joins. It works once."""


class SpectatorPass(Model):
    """The right to watch a match."""

    token: str
    """A read-only bearer token. It replaces the last one that this seat gave out."""


class ActionRequest(Model):
    """A seat's request to do something."""

    input: JsonObject = {}
    """What is new. The match fills in the rest."""
    dice: DiceRequest | None = None
    """In a match with real dice, the `faces` that were rolled since the last event."""
    after: SequenceNumber | None = None
    """The last event that the sender has seen. If the log has moved on, the request is refused."""


class MatchOddsRequest(Model):
    """A seat's request for the odds of an action."""

    input: JsonObject = {}
    """As for the action itself. The match fills in the rest."""


class _EventFields(Model):
    format: int
    """The version of the event's format."""
    player: str
    """Who sent it."""
    operation: str
    """What they did."""
    input: JsonObject
    """The input as they sent it, less any secret."""
    faces: tuple[int, ...]
    """The dice that are new in this event."""
    resolution: Resolution | None
    """The operation's receipt. Null if the event only keeps the match's books."""
    waiting_for: str | None
    """The player whose choice or dice the action now waits for."""
    commitment: str | None
    """The digest of the event's secret, if it has one."""
    secret: JsonObject | None
    """What was fixed in secret, with a salt. Null to all but its owner until it is revealed."""
    text: str
    """A sentence for the log."""
    previous: str
    """The digest of the event before it, or of the match's header."""


class MatchEvent(_EventFields):
    """One entry in the log of a match."""

    sequence: int
    """Its place in the log, from 1."""
    digest: str
    """SHA-256 of the event's canonical JSON less `text`, `secret` and this field, with `resolution` as its digest."""


class ActionAnswer(_EventFields):
    """The event that an action became. If the rules forbid the action, it has no place in the log."""

    sequence: int | None
    """Its place in the log, from 1. Null if its resolution is ILLEGAL."""
    digest: str | None
    """The event's digest. Null if its resolution is ILLEGAL."""


class MatchHeader(Model):
    """What is fixed before the first event."""

    id: str
    """The match's id."""
    ruleset: RulesetStamp
    """The rules that it is played by."""
    players: Annotated[tuple[Name, ...], Field(min_length=2, max_length=2)]
    """The players' names, the creator's first."""
    points: Points
    """The agreed size of each army."""
    dice: MatchDice
    """Who rolls."""
    seed_commitment: str
    """SHA-256 of the secret seed."""
    entropy: Annotated[tuple[Entropy, ...], Field(min_length=1, max_length=2)]
    """The text that each player who has joined mixed into the dice."""
    guided: Annotated[bool | None, OMIT_NULL] = None
    """True if the match is guided. Otherwise it is left out."""

    def player(self, name: str, at: str) -> str:
        """A name that was sent, or Malformed if it is no player's."""
        if name not in self.players:
            detail = f"No player is called {quoted(name)}.{did_you_mean(name, self.players)}"
            raise Malformed.at(at, "UNKNOWN_PLAYER", detail)
        return name


class MatchExport(Model):
    """A whole match as one file, which anyone can check offline."""

    format: int
    """The version of the export's format."""
    match: MatchHeader
    """What was fixed before the first event."""
    seed: str | None
    """The secret seed. Null until the match has ended."""
    events: tuple[MatchEvent, ...]
    """The log."""
    digest: str
    """The digest of the last event. Two exports with the same digest hold the same match."""
