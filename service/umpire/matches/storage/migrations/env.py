"""Alembic runs this inside the transaction that `database` has opened and locked."""

from alembic import context

from umpire.matches.storage.database import VERSION_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
