"""What the host and the store hand each other, apart from the database's slow imports."""

import json
import time
from dataclasses import dataclass, field
from typing import Self

from umpire.matches.errors import Unauthorized
from umpire.matches.exports import check_event_size
from umpire.matches.hosting.shares import Shares
from umpire.matches.hosting.tokens import GUESTS, SEATS, Role, TokenHashes, hashed, new_token, role_of
from umpire.matches.snapshot import Snapshot
from umpire.wire.documents import JsonObject
from umpire.wire.errors import NotFound


class StoreFailure(Exception):
    """The database failed. The message is for the operator, and holds no secret."""


def no_such_match() -> NotFound:
    return NotFound("UNKNOWN_MATCH", "There is no such match. It may have been deleted.")


@dataclass(frozen=True)
class Write:
    """A change to one match, as rows. It is made only if nobody has changed the match since it was read."""

    id: str
    revision: int | None
    """The revision that was read. None creates the match."""
    match: JsonObject | None
    """None erases the match."""
    event: JsonObject | None = None


@dataclass
class StoredMatch:
    id: str
    seed: str = field(repr=False)
    snapshot: Snapshot = field(repr=False)
    token_hashes: TokenHashes = field(default_factory=dict, repr=False)
    revision: int = 0
    """Counts every change, a join as well as an event."""
    log_bytes: int = 0
    shares: Shares = field(default_factory=Shares)

    @classmethod
    def read(cls, row: JsonObject) -> Self:
        try:
            snapshot = Snapshot.load(row["snapshot"])
        except ValueError:
            raise StoreFailure(f"the match {row['id']} was saved by a newer release, or is damaged") from None
        hashes, shares = json.loads(row["token_hashes"]), Shares(**json.loads(row["shares"] or "{}"))
        return cls(row["id"], row["seed"], snapshot, hashes, row["revision"], row["log_bytes"], shares)

    def player(self, token: str | None) -> str | None:
        """Whose token it is. None is a spectator."""
        role = role_of(self.token_hashes, token or "")
        if role in SEATS:
            return self.snapshot.header.players[SEATS.index(role)]
        if role in GUESTS:
            return None
        if role is Role.DELETED:
            raise no_such_match()
        if not token:
            raise Unauthorized("TOKEN_NEEDED", 'Send a token of this match, as "Authorization: Bearer <token>".')
        raise Unauthorized("WRONG_TOKEN", "This is not a token of this match.")

    def issue(self, role: Role, key: str | None = None) -> str:
        token = new_token(role, self.seed, key)
        self.token_hashes[role] = hashed(token)
        return token

    def created(self, key: str | None, request_digest: str) -> Write:
        first = {"id": self.id, "seed": self.seed, "creation_key": key, "creation_digest": key and request_digest}
        return Write(self.id, None, self._row(0) | first)

    def saved(self) -> Write:
        return Write(self.id, self.revision, self._row(self.revision + 1))

    def appended(self, event: JsonObject, key: str | None = None, request_digest: str | None = None) -> Write:
        text, players = json.dumps(event, separators=(",", ":")), self.snapshot.header.players
        check_event_size(text)
        seat = players.index(event["player"])
        self.log_bytes += len(text)
        self.shares.charge(seat, event["operation"], len(text), asks_opponent=event["waitingFor"] == players[1 - seat])
        row = {"match_id": self.id, "sequence": event["sequence"], "event": text}
        retry = {"idempotency_key": key, "request_digest": request_digest}
        return Write(self.id, self.revision, self._row(self.revision + 1), row | retry)

    def erased(self) -> Write:
        return Write(self.id, self.revision, None)

    def _row(self, revision: int) -> JsonObject:
        return {
            "revision": revision,
            "token_hashes": json.dumps(self.token_hashes),
            "snapshot": self.snapshot.dump(),
            "log_bytes": self.log_bytes,
            "shares": json.dumps(vars(self.shares)),
            "changed_at": int(time.time()),
        }
