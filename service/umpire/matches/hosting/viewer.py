"""A match as the holder of one token may see it. Nothing leaves a match but through a Viewer."""

from dataclasses import dataclass
from typing import Self

from umpire.engine.referee import Referee
from umpire.matches.documents import FORMAT, MatchOddsRequest
from umpire.matches.errors import NotAllowed
from umpire.matches.hosting.stored_match import StoredMatch
from umpire.matches.match import Match
from umpire.matches.snapshot import Snapshot
from umpire.wire.documents import Json, JsonObject


@dataclass(frozen=True)
class Viewer:
    """A seat, or with no `player` a spectator."""

    stored: StoredMatch
    match: Match
    player: str | None

    @classmethod
    def for_token(cls, token: str | None, stored: StoredMatch, referee: Referee) -> Self:
        return cls(stored, Match(referee, stored.snapshot), stored.player(token))

    @property
    def snapshot(self) -> Snapshot:
        return self.match.snapshot

    def seated_player(self) -> str:
        if self.player is None:
            raise NotAllowed("READ_ONLY", "A spectator's token can only read.")
        return self.player

    def state(self) -> JsonObject:
        return self.match.state(self.stored.seed, self.player)

    def events(self, events: list[JsonObject]) -> list[JsonObject]:
        return [self.match.shown_event(event, self.player) for event in events]

    def odds(self, operation: str, body: Json) -> JsonObject:
        """Take a MatchOddsRequest, and answer with Odds."""
        return self.match.odds(self.seated_player(), operation, MatchOddsRequest.read(body).input)

    def empty_export(self) -> JsonObject:
        """A MatchExport whose last field, the events, is still to be filled."""
        snapshot = self.snapshot
        seed, header = self.stored.seed if snapshot.result else None, snapshot.header.as_json()
        return {"format": FORMAT, "match": header, "seed": seed, "digest": snapshot.digest, "events": []}
