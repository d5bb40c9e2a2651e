"""Opening a database, bringing its tables up to date, and transactions on it."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy import URL, Connection

from umpire.matches.hosting.storage.tables import REVISION, metadata

MIGRATIONS = Path(__file__).with_name("migrations")
PATIENCE = 5
"""The seconds that a request waits for a connection or a lock."""

_VERSION = sa.Table("alembic_version", sa.MetaData(), sa.Column("version_num", sa.String(32), primary_key=True))
_MIGRATION_LOCK = 0x756D70697265


class Unusable(Exception):
    """The database cannot be used. The message is for the operator."""


class Database:
    def __init__(self, address: str, connections: int) -> None:
        """Connect and migrate. A database from a newer release is not written to."""
        url = sa.make_url(address)
        self.shared = url.get_backend_name() != "sqlite"
        self.engine = (_postgresql if self.shared else _sqlite)(url, connections)
        # SQLite has one writer, and its own way of waiting for it is to sleep and try again.
        self._one_writer: AbstractContextManager[object] = nullcontext() if self.shared else threading.Lock()
        try:
            self._migrate()
        except BaseException:
            self.engine.dispose()
            raise

    def reading(self) -> Connection:
        return self.engine.connect()

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction, which is on the disk when the block ends."""
        with self._one_writer, self.engine.begin() as connection:
            if not self.shared:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def _migrate(self) -> None:
        with self.reading() as connection:
            revision = _revision(connection)
            if not self.shared:
                _write_ahead(connection)
        if revision == REVISION:
            return
        with self.writing() as connection:
            if self.shared:
                connection.execute(sa.text("SET LOCAL lock_timeout = 0"))
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            revision = _revision(connection)
            if revision is None:
                # Alembic would hold 12 MB for good, and an empty database needs none of its steps.
                metadata.create_all(connection, checkfirst=False)
                _VERSION.create(connection, checkfirst=True)
                connection.execute(sa.insert(_VERSION), {"version_num": REVISION})
            elif revision != REVISION:
                upgrade(connection)


def upgrade(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, REVISION)


def _revision(connection: Connection) -> str | None:
    if not sa.inspect(connection).has_table(_VERSION.name):
        return None
    revision: str | None = connection.scalar(sa.select(_VERSION))
    known = {path.name.partition("_")[0] for path in (MIGRATIONS / "versions").glob("*.py")}
    if revision is not None and revision not in known:
        raise Unusable(f"it is from a newer release (revision {revision}; this one has {REVISION}), so upgrade Umpire")
    return revision


def _write_ahead(connection: Connection) -> None:
    """Let readers go on beside the writer. SQLite does not wait for this lock by itself."""
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        except sa.exc.OperationalError as error:
            if "locked" not in str(error.orig) or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
        else:
            return


def _sqlite(url: URL, connections: int) -> sa.Engine:
    if url.database in (None, "", ":memory:"):
        raise Unusable("matches have to be durable, so SQLite needs a file")
    path = Path(url.database or "").expanduser()
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists():
        path.touch(0o600)  # It holds the seeds.
    options = {"timeout": PATIENCE, "isolation_level": None}
    engine = sa.create_engine(url.set(database=str(path)), connect_args=options, **_pool(connections))

    @sa.event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        for pragma in ("synchronous = FULL", "foreign_keys = ON", "secure_delete = FAST"):
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgresql(url: URL, connections: int) -> sa.Engine:
    try:
        import psycopg
    except ImportError:
        raise Unusable("PostgreSQL needs the driver: pip install 'wargame-umpire[postgresql]'") from None
    defaults = {"connect_timeout": str(PATIENCE), "tcp_user_timeout": str(PATIENCE * 2000), "client_encoding": "utf8"}
    url = url.set(drivername="postgresql+psycopg", query={**defaults, **url.query})
    engine = sa.create_engine(url, pool_pre_ping=True, **_pool(connections))

    @sa.event.listens_for(engine, "connect")
    def configure(connection: psycopg.Connection, _: object) -> None:
        connection.execute(f"SET lock_timeout = {PATIENCE * 1000}")
        connection.commit()

    return engine


def _pool(connections: int) -> dict[str, object]:
    # An error's message would otherwise quote the statement's values, and they include the seed.
    return {"pool_size": connections, "max_overflow": 0, "pool_timeout": PATIENCE, "hide_parameters": True}
