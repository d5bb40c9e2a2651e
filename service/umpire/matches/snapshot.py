"""All that the next event of a match depends on. It is stored beside the log, so that an event never reads the log."""

import base64
import zlib
from functools import lru_cache
from typing import Any

from pydantic import model_validator
from pydantic_core import from_json, to_json

from umpire.matches.board import Board, MatchResult, Mutable
from umpire.matches.documents import MatchHeader
from umpire.matches.history import Undoable
from umpire.matches.state import MatchProposal
from umpire.wire.documents import JsonObject

FORMAT = 2
_CACHED_CHARACTERS = 100_000


class Snapshot(Mutable):
    format: int = FORMAT
    header: MatchHeader
    game: str | None
    """The game's name, so that the board can be read even if the ruleset is no longer loaded."""
    sequence: int = 0
    """The last event."""
    digest: str
    """Its digest, or the header's."""
    board: JsonObject
    """The game's Board, less its default values."""
    proposal: MatchProposal | None = None
    history: tuple[Undoable, ...] = ()
    """The latest actions that can be undone, oldest first."""
    registered: dict[str, str] = {}
    """What each player brought to the game. It is large and never changes, so it is kept packed."""

    @classmethod
    def load(cls, text: str) -> "Snapshot":
        """Read what `dump` wrote, in this release or an earlier one, or raise ValueError."""
        return (_parsed(text) if len(text) < _CACHED_CHARACTERS else cls.model_validate_json(text)).model_copy()

    def dump(self) -> str:
        return self.model_dump_json()

    @model_validator(mode="before")
    @classmethod
    def _migrate(cls, document: Any) -> Any:
        written = document.get("format", FORMAT) if isinstance(document, dict) else FORMAT
        if written == FORMAT:
            return document
        try:
            return {1: _from_format_1}[written](document)
        except (LookupError, TypeError, AttributeError):
            raise ValueError("This snapshot is from a newer release, or is damaged.") from None

    @property
    def joined(self) -> bool:
        return len(self.header.entropy) == len(self.header.players)

    @property
    def result(self) -> MatchResult | None:
        result = self.board.get("result")
        return MatchResult.model_validate(result) if result else None

    def register(self, player: str, document: dict[str, str]) -> None:
        self.registered = self.registered | {player: _pack(document)}

    def registered_by(self, player: str) -> dict[str, str]:
        return _unpack(self.registered[player])


@lru_cache(maxsize=16)
def _parsed(text: str) -> Snapshot:
    """Both seats read the state after each event, and then one acts. A move replaces a copy's fields whole."""
    return Snapshot.model_validate_json(text)


def _pack(document: dict[str, str]) -> str:
    return base64.b64encode(zlib.compress(to_json(document))).decode()


@lru_cache(maxsize=64)
def _unpack(packed: str) -> dict[str, str]:
    document: dict[str, str] = from_json(zlib.decompress(base64.b64decode(packed)))
    return document


def _from_format_1(old: JsonObject) -> JsonObject:
    """Its board had a part for every game, which was null for all but its own."""
    board = old["board"]
    games = board.keys() - {field.alias for field in Board.model_fields.values()}
    game = next((name for name in games if board[name]), None)
    for holder in (board, *board["sides"]):
        for name in games - {game}:
            del holder[name]
    registered = {player: _pack(units) for player, units in old.pop("profiles").items()}
    return old | {"format": FORMAT, "game": game, "registered": registered}
