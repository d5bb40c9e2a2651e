"""Reading and writing matches. It knows no rule."""

import json
import time
from collections.abc import AsyncIterator, Callable, Collection, Iterator, Sequence
from contextlib import contextmanager

import sqlalchemy as sa
from sqlalchemy import Connection, bindparam

from umpire.matches.hosting.storage.database import Database, Unusable
from umpire.matches.hosting.storage.tables import events, matches
from umpire.matches.hosting.stored import StoredMatch, StoreFailure, no_such_match
from umpire.wire.documents import JsonObject

CHANNEL = "umpire_matches"

_MATCH = sa.select(matches).where(matches.c.id == bindparam("match"))
_LOCKED_MATCH = _MATCH.with_for_update()
_UPDATE = sa.update(matches).where(matches.c.id == bindparam("match"))
_ADD_EVENT = sa.insert(events)
_IN_MATCH = events.c.match_id == bindparam("match")
_BY_KEY = sa.select(events.c.event, events.c.request_digest).where(
    _IN_MATCH, events.c.idempotency_key == bindparam("key")
)
_RANGE = (
    sa.select(events.c.event)
    .where(_IN_MATCH, events.c.sequence > bindparam("after"), events.c.sequence <= bindparam("last"))
    .order_by(events.c.sequence)
)
_NOTIFY = sa.select(sa.func.pg_notify(CHANNEL, bindparam("match")))


class Change:
    """One match, which no other writer can have until the transaction ends.

    Work that raises must have written nothing, since the transaction goes on. So it writes last.
    """

    def __init__(self, connection: Connection, id: str, *, notify: bool) -> None:
        self._connection = connection
        self._notify = notify
        self._id = {"match": id}
        self.match = _stored(connection, _LOCKED_MATCH, id)

    def earlier(self, key: str) -> tuple[JsonObject, str] | None:
        """The event that was made under an idempotency key, and the digest of its request."""
        row = self._connection.execute(_BY_KEY, self._id | {"key": key}).first()
        return (json.loads(row.event), row.request_digest) if row else None

    def append(self, event: JsonObject, key: str | None, request_digest: str | None) -> None:
        text = json.dumps(event, separators=(",", ":"))
        self.match.log_bytes += len(text)
        row = {"match_id": self.match.id, "sequence": event["sequence"], "event": text}
        self.save()
        self._connection.execute(_ADD_EVENT, row | {"idempotency_key": key, "request_digest": request_digest})

    def save(self) -> None:
        self.match.revision += 1
        self._connection.execute(_UPDATE, self._id | _columns(self.match))
        self._announce()

    def delete(self) -> None:
        self._connection.execute(sa.delete(matches).where(matches.c.id == self.match.id))
        self._announce()

    def _announce(self) -> None:
        if self._notify:
            self._connection.execute(_NOTIFY, self._id)


class Store:
    """Every method blocks, but for `notices`, and raises StoreFailure if the database fails."""

    def __init__(self, address: str, connections: int) -> None:
        with _failures():
            self._database = Database(address, connections)

    def close(self) -> None:
        self._database.engine.dispose()

    def create(self, match: StoredMatch) -> None:
        with _failures(), self._database.writing() as connection:
            connection.execute(sa.insert(matches), {"id": match.id, "seed": match.seed} | _columns(match))

    def match(self, id: str) -> StoredMatch:
        with _failures(), self._database.reading() as connection:
            return _stored(connection, _MATCH, id)

    def events(self, id: str, after: int, last: int, max_bytes: int | None = None) -> list[JsonObject]:
        """The events from `after` to `last`, stopping at the first that passes `max_bytes`."""
        found, size = [], 0
        query = {"match": id, "after": after, "last": last}
        with _failures(), self._database.reading() as connection, connection.scalars(_RANGE, query) as texts:
            for text in texts:
                found.append(json.loads(text))
                size += len(text)
                if max_bytes and size > max_bytes:
                    break
        if after < last and not found:
            raise no_such_match()
        return found

    def revisions(self, ids: Collection[str]) -> dict[str, int]:
        query = sa.select(matches.c.id, matches.c.revision).where(matches.c.id.in_(ids))
        with _failures(), self._database.reading() as connection:
            return {row.id: row.revision for row in connection.execute(query)}

    def change(self, jobs: Sequence[tuple[str, Callable[[Change], object]]]) -> list[object]:
        """Do some work on each of some matches in one transaction, and give what each returned or raised."""
        results: list[object] = []
        with _failures(), self._database.writing() as connection:
            for id, work in jobs:
                try:
                    results.append(work(Change(connection, id, notify=self._database.shared)))
                except sa.exc.SQLAlchemyError:
                    raise
                except Exception as error:
                    results.append(error)
        return results

    async def notices(self) -> AsyncIterator[str]:
        """The id of each match that any server changes, from PostgreSQL's LISTEN. First comes an empty one."""
        import psycopg

        address = self._database.engine.url.set(drivername="postgresql")
        options: JsonObject = address.translate_connect_args(username="user", database="dbname") | dict(address.query)
        try:
            async with await psycopg.AsyncConnection.connect(autocommit=True, **options) as connection:
                await connection.execute(f"LISTEN {CHANNEL}")
                yield ""
                async for notice in connection.notifies():
                    yield notice.payload
        except psycopg.Error as error:
            raise StoreFailure(_first_line(error)) from None


def _stored(connection: Connection, query: sa.Executable, id: str) -> StoredMatch:
    row = connection.execute(query, {"match": id}).first()
    if row is None:
        raise no_such_match()
    return StoredMatch.read(id, row.seed, json.loads(row.token_hashes), row.snapshot, row.revision, row.log_bytes)


def _columns(match: StoredMatch) -> JsonObject:
    return {
        "revision": match.revision,
        "token_hashes": json.dumps(match.keys),
        "snapshot": match.fold.model_dump_json(),
        "log_bytes": match.log_bytes,
        "changed_at": int(time.time()),
    }


@contextmanager
def _failures() -> Iterator[None]:
    try:
        yield
    except (sa.exc.SQLAlchemyError, OSError, Unusable) as error:
        raise StoreFailure(_first_line(getattr(error, "orig", None) or error)) from None


def _first_line(error: BaseException) -> str:
    # PostgreSQL's further lines can quote a whole row.
    return str(error).partition("\n")[0]
