"""Reading and writing matches. It knows no rule."""

import json
import secrets
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

import sqlalchemy as sa
from sqlalchemy import Connection, bindparam

from umpire.matches.hosting.storage.database import Database, failure
from umpire.matches.hosting.storage.tables import events, matches
from umpire.matches.hosting.stored_match import StoredMatch, StoreFailure, Write, no_such_match
from umpire.wire.documents import JsonObject

TRIAL_BYTES = 8000
"""More than a new match or an ordinary event takes."""

_IS_MATCH = matches.c.id == bindparam("match")
_IS_AS_READ = matches.c.revision == bindparam("read")
_MATCH = sa.select(matches).where(_IS_MATCH)
_CREATED_WITH = sa.select(matches).where(matches.c.creation_key == bindparam("key"))
_UPDATE = sa.update(matches).where(_IS_MATCH, _IS_AS_READ)
_ERASE = sa.delete(matches).where(_IS_MATCH, _IS_AS_READ)
# A match's id is hexadecimal, and so sorts before a trial's.
_ERASE_TRIALS = sa.delete(matches).where(matches.c.id > "t", _IS_MATCH | (matches.c.changed_at < bindparam("before")))
_ADD_EVENT = sa.insert(events)
_IN_MATCH = events.c.match_id == bindparam("match")
_MADE_WITH = sa.select(events.c.event, events.c.request_digest).where(
    _IN_MATCH, events.c.idempotency_key == bindparam("key")
)
_RANGE = (
    sa.select(events.c.event)
    .where(_IN_MATCH, events.c.sequence > bindparam("after"), events.c.sequence <= bindparam("last"))
    .order_by(events.c.sequence)
)


class Store:
    """Each method blocks, and raises StoreFailure if the database fails."""

    def __init__(self, address: str, connections: int) -> None:
        """Connect and migrate."""
        with _failures():
            self.database = _database(address, connections)
            try:
                self.database.prepare()
            except BaseException:
                self.database.close()
                raise

    def match(self, id: str) -> StoredMatch:
        row = self._first(_MATCH, match=id)
        if row is None:
            raise no_such_match()
        return StoredMatch.read(row)

    def created_with(self, key: str) -> tuple[StoredMatch, str] | None:
        """The match that was created under an idempotency key, and the digest of its request."""
        row = self._first(_CREATED_WITH, key=key)
        return (StoredMatch.read(row), row["creation_digest"]) if row else None

    def event_made_with(self, id: str, key: str) -> tuple[str, str] | None:
        """The text of the event that was made under an idempotency key, and the digest of its request."""
        row = self._first(_MADE_WITH, match=id, key=key)
        return (row["event"], row["request_digest"]) if row else None

    def events(self, id: str, after: int, last: int, max_bytes: int) -> list[JsonObject]:
        """The events from `after` to `last`, stopping at the first that passes `max_bytes`."""
        found, size = [], 0
        query = {"match": id, "after": after, "last": last}
        with _failures(), self.database.engine.connect() as connection, connection.scalars(_RANGE, query) as texts:
            for text in texts:
                found.append(text)
                size += len(text)
                if size > max_bytes:
                    break
        if not found:
            raise no_such_match()
        return [json.loads(text) for text in found]

    def revisions(self, ids: Collection[str]) -> dict[str, int]:
        query = sa.select(matches.c.id, matches.c.revision).where(matches.c.id.in_(ids))
        with _failures(), self.database.engine.connect() as connection:
            return {row.id: row.revision for row in connection.execute(query)}

    def write(self, writes: Sequence[Write]) -> list[bool]:
        """Make some writes in one transaction, and say of each whether it was made."""
        with _failures(), self.database.writing() as connection:
            return [self._write(connection, each) for each in writes]

    def try_writing(self) -> None:
        """Store a match and erase it. Nothing less shows a full disk, a standby or a lost privilege."""
        id, now = f"trial-{secrets.token_hex(12)}", int(time.time())
        blank = {"revision": 0, "seed": "", "token_hashes": "", "log_bytes": 0, "changed_at": now}
        with _failures():
            with self.database.writing() as connection:
                connection.execute(
                    sa.insert(matches), blank | {"id": id, "snapshot": secrets.token_hex(TRIAL_BYTES // 2)}
                )
                connection.execute(_ADD_EVENT, {"match_id": id, "sequence": 1, "event": ""})
            with self.database.writing() as connection:
                # Also what a process that was killed between these two transactions left.
                connection.execute(_ERASE_TRIALS, {"match": id, "before": now - 60})

    def _write(self, connection: Connection, write: Write) -> bool:
        if write.revision is None:
            return connection.execute(self.database.add_match, write.match).rowcount > 0
        as_read = {"match": write.id, "read": write.revision}
        if not connection.execute(_UPDATE if write.match else _ERASE, as_read | (write.match or {})).rowcount:
            return False
        if write.event:
            connection.execute(_ADD_EVENT, write.event)
        self.database.announce(connection, write.id)
        return True

    def _first(self, query: sa.Executable, **values: str) -> JsonObject | None:
        with _failures(), self.database.engine.connect() as connection:
            row = connection.execute(query, values).mappings().first()
        return dict(row) if row else None


def _database(address: str, connections: int) -> Database:
    if address.startswith("sqlite"):
        from umpire.matches.hosting.storage.sqlite import Sqlite

        return Sqlite(address, connections)
    try:
        from umpire.matches.hosting.storage.postgresql import Postgresql
    except ImportError:
        raise StoreFailure("PostgreSQL needs the driver: pip install 'wargame-umpire[postgresql]'") from None
    return Postgresql(address, connections)


@contextmanager
def _failures() -> Iterator[None]:
    try:
        yield
    except (sa.exc.SQLAlchemyError, OSError) as error:
        raise failure(error) from None
