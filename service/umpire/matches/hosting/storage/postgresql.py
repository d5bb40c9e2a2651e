"""Matches in PostgreSQL, which may have several hosts or stand behind a pooler.

A pooler such as PgBouncer gives each transaction any of its connections. So nothing here outlasts a transaction: no
prepared statement, setting or lock. LISTEN would, and is used only on a direct connection.
"""

import re
import socket
import threading
from collections.abc import AsyncGenerator, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any

import psycopg
import sqlalchemy as sa
from psycopg.conninfo import conninfo_to_dict
from sqlalchemy.dialects.postgresql import insert

from umpire.matches.hosting.storage.database import LOCK_SECONDS, Database, failure
from umpire.matches.hosting.storage.tables import matches
from umpire.matches.hosting.stored_match import StoreFailure

CHANNEL = "umpire_matches"
CONNECT_SECONDS = 3
"""For each host."""

_DEFAULTS = {"connect_timeout": CONNECT_SECONDS, "tcp_user_timeout": 10_000, "client_encoding": "utf8"}
_MIGRATION_LOCK = 0x756D70697265
_NOTIFY = sa.select(sa.func.pg_notify(CHANNEL, sa.bindparam("match")))
_SEVERAL_HOSTS = re.compile(r"(postgresql://(?:[^:/]*(?::[^@]*)?@)?)([^/?@]*,[^/?@]*)([/?].*)?")


class Postgresql(Database):
    add_match = insert(matches).on_conflict_do_nothing().execution_options(preserve_rowcount=True)

    def __init__(self, address: str, connections: int) -> None:
        url = _read_url(address)
        super().__init__(url, connections, creator=self._connect, pool_pre_ping=True)
        self._options: dict[str, Any] = {**_DEFAULTS, **self.engine.dialect.create_connect_args(url)[1]}
        self._options["prepare_threshold"] = None
        if "," in self._options.get("host", ""):
            self._options.setdefault("target_session_attrs", "read-write")  # Not a standby.
        self._sockets: dict[psycopg.BaseConnection[Any], socket.socket] = {}
        self._sockets_lock = threading.Lock()
        sa.event.listen(self.engine, "begin", _limit_waiting)
        sa.event.listen(self.engine, "handle_error", _leave_a_standby)

    def writing(self) -> AbstractContextManager[sa.Connection]:
        return self.engine.begin()

    @contextmanager
    def migrating(self) -> Iterator[sa.Connection]:
        with self.writing() as connection:
            connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            yield connection

    def announce(self, connection: sa.Connection, id: str) -> None:
        connection.execute(_NOTIFY, {"match": id})

    async def notifications(self) -> AsyncGenerator[str]:
        try:
            async with await psycopg.AsyncConnection.connect(autocommit=True, **self._options) as connection:
                self._remember(connection)
                # A pooler greets its client with a process id of its own making.
                answered_by = await (await connection.execute("SELECT pg_backend_pid()")).fetchone()
                if answered_by != (connection.info.backend_pid,):
                    return
                await connection.execute(f"LISTEN {CHANNEL}")
                yield ""
                async for notification in connection.notifies():
                    yield notification.payload
        except psycopg.Error as error:
            raise failure(error) from None
        finally:
            self._forget_closed()

    def disconnect(self) -> None:
        """libpq has no limit on the wait for an answer, and a stopped server's kernel keeps the connection alive."""
        with self._sockets_lock:
            for each in self._sockets.values():
                with suppress(OSError), each:
                    each.shutdown(socket.SHUT_RDWR)
            self._sockets.clear()

    def close(self) -> None:
        super().close()
        self.disconnect()

    def _connect(self) -> psycopg.Connection[Any]:
        connection = psycopg.connect(**self._options)
        self._forget_closed()
        self._remember(connection)
        return connection

    def _remember(self, connection: psycopg.BaseConnection[Any]) -> None:
        # A copy, since libpq may close its own at any time, and the number would then be another socket's.
        with self._sockets_lock:
            self._sockets[connection] = socket.socket(fileno=socket.dup(connection.fileno()))

    def _forget_closed(self) -> None:
        with self._sockets_lock:
            for connection in [each for each in self._sockets if each.closed]:
                self._sockets.pop(connection).close()


def _read_url(address: str) -> sa.URL:
    """SQLAlchemy takes several hosts only in the query, and libpq also before the path."""
    hosts: dict[str, str] = {}
    try:
        if several := _SEVERAL_HOSTS.fullmatch(address):
            address = several[1] + (several[3] or "")
            hosts = {name: str(value) for name, value in conninfo_to_dict(f"postgresql://{several[2]}").items()}
        return sa.make_url(address).set(drivername="postgresql+psycopg").update_query_dict(hosts)
    except (ValueError, psycopg.Error):
        # The library's message could quote part of the password.
        raise StoreFailure("its URL is not of the form postgresql://user:password@host:port/name") from None


def _limit_waiting(connection: sa.Connection) -> None:
    connection.exec_driver_sql(f"SET LOCAL lock_timeout = {LOCK_SECONDS * 1000}")


def _leave_a_standby(context: sa.engine.ExceptionContext) -> None:
    """A server that no longer takes writes is left, so that the next connection looks for the one that does."""
    if isinstance(context.original_exception, psycopg.errors.ReadOnlySqlTransaction):
        context.is_disconnect = True
