"""Matches in an SQLite file, which the workers of one machine can share."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.dialects.sqlite import insert

from umpire.matches.hosting.storage.database import LOCK_SECONDS, Database
from umpire.matches.hosting.storage.tables import matches
from umpire.matches.hosting.stored_match import StoreFailure


class Sqlite(Database):
    add_match = insert(matches).on_conflict_do_nothing().execution_options(preserve_rowcount=True)

    def __init__(self, address: str, connections: int) -> None:
        url = sa.make_url(address)
        if url.database in (None, "", ":memory:"):
            raise StoreFailure("matches have to be durable, so SQLite needs a file")
        path = Path(url.database or "").expanduser()
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            path.touch(0o600)  # It holds the seeds.
        options = {"timeout": LOCK_SECONDS, "isolation_level": None}
        super().__init__(url.set(database=str(path)), connections, connect_args=options)
        sa.event.listen(self.engine, "connect", _configure)
        # SQLite has one writer, and its own way of waiting for it is to sleep and try again.
        self._one_writer = threading.Lock()

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        with self._one_writer, self.engine.begin() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def prepare(self) -> None:
        self.revision()  # A newer release's file is refused before its journal is changed.
        self._write_ahead()
        super().prepare()

    def _write_ahead(self) -> None:
        """Let readers go on beside the writer. SQLite does not wait for this lock by itself."""
        deadline = time.monotonic() + LOCK_SECONDS
        while True:
            try:
                with self.engine.connect() as connection:
                    connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            except sa.exc.OperationalError as error:
                if "locked" not in str(error.orig) or time.monotonic() > deadline:
                    raise
                time.sleep(0.02)
            else:
                return


def _configure(connection: sqlite3.Connection, _: object) -> None:
    for pragma in ("synchronous = FULL", "foreign_keys = ON", "secure_delete = FAST"):
        connection.execute(f"PRAGMA {pragma}")
