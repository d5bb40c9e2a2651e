"""The way to the store from an event loop: opened late, called in threads, and a 503 when it fails."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from platformdirs import user_data_path

from umpire.matches.errors import Unavailable
from umpire.matches.stored import StoreFailure

if TYPE_CHECKING:
    from umpire.matches.storage.store import Store

T = TypeVar("T")

THREADS = 4
QUEUE_PATIENCE = 10
RETRY_AFTER = 1

logger = logging.getLogger("umpire.matches")


def default_database() -> Path:
    return user_data_path("umpire", appauthor=False) / "matches.sqlite3"


def database_address(text: str) -> str:
    """A database's URL as SQLAlchemy spells it. Anything that is no URL is the path of an SQLite file."""
    scheme, is_url, rest = text.partition("://")
    if not is_url:
        return f"sqlite:///{text}"
    kind = {"postgres": "postgresql"}.get(scheme, scheme).partition("+")[0]
    if kind not in ("sqlite", "postgresql"):
        raise ValueError("A database is the path of an SQLite file, or a URL that starts sqlite:/// or postgresql://.")
    return f"{kind}://{rest}"


class StoreConnection:
    def __init__(self, database: str | None) -> None:
        self.exists = database is not None or default_database().exists()
        self._address = database_address(database or str(default_database()))
        self.notifies = self._address.startswith("postgresql")
        # Its own threads, so that a database which hangs holds up nothing else.
        self._threads = ThreadPoolExecutor(THREADS, thread_name_prefix="matches")
        self._opening = threading.Lock()
        self._store: Store | None = None
        self._next_try = 0.0
        self._last_failure = ""

    async def run(self, work: Callable[["Store"], T]) -> T:
        deadline = time.monotonic() + QUEUE_PATIENCE
        try:
            result = await asyncio.get_running_loop().run_in_executor(self._threads, self._run, work, deadline)
        except StoreFailure as failure:
            self.report(failure)
            detail = "The database of matches cannot be used just now. Try again, with the same Idempotency-Key."
            raise Unavailable("DATABASE_UNAVAILABLE", detail) from None
        self._last_failure = ""
        return result

    def report(self, failure: StoreFailure) -> None:
        if str(failure) not in ("", self._last_failure):
            self._last_failure = str(failure)
            logger.error("The database of matches cannot be used: %s", failure)

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        if self._store:
            self._store.close()

    def _run(self, work: Callable[["Store"], T], deadline: float) -> T:
        store = self._store or self._open()
        if time.monotonic() > deadline:
            raise StoreFailure("requests wait too long for it")
        return work(store)

    def _open(self) -> "Store":
        with self._opening:
            if self._store is None:
                if time.monotonic() < self._next_try:
                    raise StoreFailure
                from umpire.matches.storage.store import Store

                try:
                    self._store = Store(self._address, THREADS)
                finally:
                    self._next_try = time.monotonic() + RETRY_AFTER
            return self._store
