"""Where a game stands: all that its moves change, and that an undo puts back. Each game adds its own parts."""

from enum import auto
from typing import Annotated, Generic, TypeVar

from pydantic import ConfigDict, Field

from umpire.engine.documents import Pending
from umpire.wire.documents import JsonObject
from umpire.wire.model import OMIT_NULL, Code, Model


class Mutable(Model):
    """A part of the state. A move changes a copy of it in place."""

    model_config = ConfigDict(frozen=False)


class PlayerSide(Mutable):
    """One player's side."""

    name: str
    """The player."""


class MatchDue(Mutable):
    """Something that the rules call for, and that is still to be resolved."""

    player: str
    """Whose roll it is."""
    operation: str
    """The operation that resolves it."""
    rule: str
    """The ref of the record that calls for it."""
    input: JsonObject
    """As much of its input as is known."""
    binding: bool = False
    """True if its player cannot end or begin a phase until it is resolved. Any other lapses."""

    @property
    def rule_id(self) -> str:
        return self.rule.partition("/")[2]


class MatchPause(Mutable):
    """An action that has stopped for dice or for a choice. Its dice so far stay."""

    sequence: int
    """The event that began it."""
    player: str
    """Whose action it is."""
    operation: str
    """The operation, to which the answer is sent."""
    input: JsonObject
    """The input that began it."""
    choices: JsonObject
    """The choices that have been made in it."""
    faces: tuple[int, ...]
    """Its dice so far."""
    waiting_for: str
    """Who has to answer. Either player can give the dice, but for a plain roll."""
    pending: Pending
    """What is awaited."""


class MatchEnding(Code):
    """How a match ended."""

    CONCEDED = auto()
    AGREED = auto()
    LAST_TURN = auto()
    ROUTED = auto()
    WIPED_OUT = auto()


class MatchScore(Model):
    """One player's score."""

    player: str
    """The player."""
    score: Annotated[int, Field(ge=0, le=1_000_000)]
    """Their objectives, their kill points, or whatever else the game counts."""


class MatchResult(Mutable):
    """The end of a match."""

    ending: MatchEnding
    """How it ended."""
    winner: str | None
    """Who won. Null for a draw, or where the objectives on the table decide."""
    scores: Annotated[tuple[MatchScore, ...] | None, OMIT_NULL] = None
    """Each player's score, if the game was scored. Otherwise it is left out."""

    @property
    def undecided(self) -> bool:
        """True if the last turn was played, and the players have yet to say who won."""
        return self.ending is MatchEnding.LAST_TURN and self.winner is None and self.scores is None


class Strictness(Code):
    """Who keeps the order of play: the players at the table (LOOSE), the match (KEPT), or it from set-up to score."""

    LOOSE = auto()
    KEPT = auto()
    GUIDED = auto()


S = TypeVar("S", bound=PlayerSide, covariant=True)


class Board(Mutable, Generic[S]):
    """Where a game stands."""

    turn: int = 0
    """The turn, from 1. It is 0 while the game is set up."""
    active_player: str | None = None
    """Whose turn or phase it is. Null while that is not settled."""
    sides: tuple[S, ...]
    """The two sides, the creator's first."""
    due: tuple[MatchDue, ...] = ()
    """The rolls that the rules call for."""
    paused: tuple[MatchPause, ...] = ()
    """The actions that wait for an answer: at most one of the game's, and a plain roll for each player."""
    result: MatchResult | None = None
    """How the match ended."""

    def side(self, name: str) -> S:
        return next(side for side in self.sides if side.name == name)

    def opponent(self, name: str) -> S:
        return next(side for side in self.sides if side.name != name)

    def keeps_order(self) -> bool:
        return True

    def can_roll(self, due: MatchDue) -> bool:
        return True

    def holds_up(self, due: MatchDue, move: str) -> bool:
        """Whether a guided match waits for a due roll before this move."""
        return True

    def revealed(self, sequence: int) -> bool:
        """Whether everyone may now see the secret that an event fixed."""
        return False

    def hide_secrets(self, viewer: str | None) -> None:
        """Blank what a player, or with None a spectator, may not see yet."""
