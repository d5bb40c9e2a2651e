"""What SQLite and PostgreSQL have in common: bringing the tables up to date, and transactions."""

from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy import Connection

from umpire.matches.hosting.storage.tables import REVISION, metadata
from umpire.matches.hosting.stored_match import StoreFailure

MIGRATIONS = Path(__file__).with_name("migrations")
LOCK_SECONDS = 5

_VERSION = sa.Table("alembic_version", sa.MetaData(), sa.Column("version_num", sa.String(32), primary_key=True))


class Database(ABC):
    add_match: sa.Executable
    """Inserts a match, unless one has been created with the same key."""

    def __init__(self, url: sa.URL, connections: int, **options: Any) -> None:
        # An error's message would otherwise quote the statement's values, and they include the seed.
        self.engine = sa.create_engine(url, pool_size=connections, max_overflow=0, hide_parameters=True, **options)

    @abstractmethod
    def writing(self) -> AbstractContextManager[Connection]:
        """A transaction, which is on the disk when the block ends."""

    def migrating(self) -> AbstractContextManager[Connection]:
        """A transaction beside which no other process migrates."""
        return self.writing()

    def prepare(self) -> None:
        """Migrate. A database from a newer release is not written to."""
        if self.revision() == REVISION:
            return
        with self.migrating() as connection:
            revision = _revision(connection)
            if revision is None:
                # Alembic would hold 12 MB for good, and an empty database needs none of its steps.
                metadata.create_all(connection, checkfirst=False)
                _VERSION.create(connection, checkfirst=True)
                connection.execute(sa.insert(_VERSION), {"version_num": REVISION})
            elif revision != REVISION:
                upgrade(connection)

    def revision(self) -> str | None:
        with self.engine.connect() as connection:
            return _revision(connection)

    def announce(self, connection: Connection, id: str) -> None:  # noqa: B027
        """Have `notifications` tell other processes of a change to a match, once the transaction commits."""

    async def notifications(self) -> AsyncGenerator[str]:
        """An empty text, and then the id of each match that any process changes. Nothing, if it cannot tell."""
        return
        yield

    def disconnect(self) -> None:  # noqa: B027
        """Break every connection, so that the threads which wait on them fail."""

    def close(self) -> None:
        self.engine.dispose()


def upgrade(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, REVISION)


def failure(error: BaseException) -> StoreFailure:
    # PostgreSQL's further lines can quote a whole row.
    return StoreFailure(str(getattr(error, "orig", None) or error).partition("\n")[0])


def _revision(connection: Connection) -> str | None:
    if not sa.inspect(connection).has_table(_VERSION.name):
        return None
    revision: str | None = connection.scalar(sa.select(_VERSION))
    known = {path.name.partition("_")[0] for path in (MIGRATIONS / "versions").glob("*.py")}
    if revision is not None and revision not in known:
        raise StoreFailure(
            f"it is from a newer release (revision {revision}; this one has {REVISION}), so upgrade Umpire"
        )
    return revision
