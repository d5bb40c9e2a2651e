"""The way to the store from an event loop: opened late, called in threads, and a 503 when it fails."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from operator import methodcaller
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, cast

from platformdirs import user_data_path

from umpire.matches.hosting.stored import StoreFailure
from umpire.wire.errors import Unavailable

if TYPE_CHECKING:
    from umpire.matches.hosting.storage.store import Change, Store

T = TypeVar("T")

THREADS = 4
MAX_BATCH = 32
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
        self._queue: list[tuple[tuple[str, Callable[[Change], object]], asyncio.Future[object]]] = []
        self._writer: asyncio.Task[None] | None = None
        self._next_try = 0.0
        self._last_failure = ""

    async def run(self, work: Callable[["Store"], T]) -> T:
        deadline = time.monotonic() + QUEUE_PATIENCE
        try:
            result = await asyncio.get_running_loop().run_in_executor(self._threads, self._run, work, deadline)
        except StoreFailure as failure:
            raise self._unavailable(failure) from None
        self._last_failure = ""
        return result

    async def change(self, id: str, work: Callable[["Change"], T]) -> T:
        """Work on a match that nobody else can write to meanwhile. What it writes is on the disk when this returns."""
        if self.notifies:
            [result] = await self.run(lambda store: store.change([(id, work)]))
        else:
            # SQLite has one writer, and a sync costs more than an event. So those who wait share the next commit.
            done = asyncio.get_running_loop().create_future()
            self._queue.append(((id, work), done))
            if self._writer is None or self._writer.done():
                self._writer = asyncio.create_task(self._write_queue())
            result = await done
        if isinstance(result, Exception):
            raise self._unavailable(result) if isinstance(result, StoreFailure) else result
        return cast(T, result)

    async def _write_queue(self) -> None:
        while self._queue:
            batch, self._queue = self._queue[:MAX_BATCH], self._queue[MAX_BATCH:]
            try:
                results = await self.run(methodcaller("change", [job for job, _ in batch]))
            except Exception as error:
                batch, self._queue = batch + self._queue, []
                results = [error] * len(batch)
            for (_, done), result in zip(batch, results, strict=True):
                if not done.cancelled():
                    done.set_result(result)

    def _unavailable(self, failure: StoreFailure) -> Unavailable:
        self.report(failure)
        detail = "The database of matches cannot be used just now. Try again, with the same Idempotency-Key."
        return Unavailable("DATABASE_UNAVAILABLE", detail)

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
                from umpire.matches.hosting.storage.store import Store

                try:
                    self._store = Store(self._address, THREADS)
                finally:
                    self._next_try = time.monotonic() + RETRY_AFTER
            return self._store
