"""An empty database of each kind."""

import os
import secrets
from contextlib import contextmanager

import pytest
import sqlalchemy as sa


@contextmanager
def empty_database(kind, folder):
    if kind == "sqlite":
        yield f"sqlite:///{folder / 'matches.sqlite3'}"
        return
    server = os.environ.get("UMPIRE_TEST_POSTGRES")
    if not server:
        pytest.skip("PostgreSQL is not tested: set UMPIRE_TEST_POSTGRES, or run the tests under .ci/postgres")
    name = f"umpire_test_{secrets.token_hex(6)}"
    sql(server, f"CREATE DATABASE {name}")
    try:
        yield sa.make_url(server).set(database=name).render_as_string(hide_password=False)
    finally:
        sql(server, f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def connected(url):
    engine = sa.create_engine(url.replace("postgresql:", "postgresql+psycopg:"), isolation_level="AUTOCOMMIT")
    try:
        with engine.connect() as connection:
            yield connection
    finally:
        engine.dispose()


def sql(url, statement):
    with connected(url) as connection:
        result = connection.execute(sa.text(statement))
        return result.all() if result.returns_rows else None
