"""The way to the store from an event loop: opened late, called in threads, and a 503 when it fails or hangs."""

import asyncio
import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from operator import methodcaller
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, TypeVar

from platformdirs import user_data_path

from umpire.matches.hosting.stored_match import StoreFailure, Write
from umpire.matches.hosting.tasks import SharedTasks
from umpire.wire.errors import Unavailable

if TYPE_CHECKING:
    from umpire.matches.hosting.storage.store import Store

T = TypeVar("T")

THREADS = 4
MAX_BATCH = 32
ANSWER_SECONDS = 8
"""How long a request waits for the database, its wait for a thread included."""
HUNG_SECONDS = 6
"""Longer than a lock is waited for, so a call that has taken this long has a database that does not answer."""
RETRY_AFTER = 1
TRIAL_WRITE_SECONDS = 1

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


def unavailable() -> Unavailable:
    detail = "The database of matches cannot be used just now. Try again, with the same Idempotency-Key."
    return Unavailable("DATABASE_UNAVAILABLE", detail)


class StoreConnection:
    def __init__(self, database: str | None) -> None:
        self._in_use = database is not None or default_database().exists()
        self._address = database_address(database or str(default_database()))
        self.is_postgresql = self._address.startswith("postgresql")
        # Its own threads, so that a database which hangs holds up nothing else.
        self._threads = ThreadPoolExecutor(THREADS, thread_name_prefix="database")
        self._busy_since: dict[int, float] = {}
        self._opening = threading.Lock()
        self._store: Store | None = None
        self._queue: list[tuple[Write, asyncio.Future[bool]]] = []
        self._writer: asyncio.Task[None] | None = None
        self._checks = SharedTasks()
        self._next_try = self._next_trial_write = 0.0
        self._last_failure = ""

    async def run(self, work: Callable[["Store"], T]) -> T:
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                result = await asyncio.get_running_loop().run_in_executor(self._threads, self._run, work)
        except TimeoutError:
            if any(monotonic() - since > HUNG_SECONDS for since in self._busy_since.copy().values()):
                self.disconnect()
            self.report(StoreFailure(f"it did not answer within {ANSWER_SECONDS} seconds"))
            raise unavailable() from None
        except StoreFailure as failure:
            self.report(failure)
            raise unavailable() from None
        self._last_failure = ""
        return result

    async def write(self, write: Write) -> bool:
        """True once it is on the disk. False if another writer came first, and nothing was written."""
        if self.is_postgresql:
            return (await self.run(lambda store: store.write([write])))[0]
        # SQLite has one writer, and a sync costs more than an event. So those who wait share the next commit.
        self._in_use = True
        done: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._queue.append((write, done))
        if self._writer is None or self._writer.done():
            self._writer = asyncio.create_task(self._write_queue())
        return await done

    async def open(self) -> None:
        """Connect and migrate. The default file waits for its first match."""
        if self._in_use:
            await self.run(methodcaller("revisions", [""]))

    async def check(self) -> None:
        """Raise Unavailable unless the database can be read and written."""
        # A check runs to its end even if its caller gives up, since that is how a hung connection gets dropped.
        await self._checks.run("check", self._check)

    def report(self, failure: StoreFailure) -> None:
        self._next_trial_write = 0
        if str(failure) not in ("", self._last_failure):
            self._last_failure = str(failure)
            logger.error("The database of matches cannot be used: %s", failure)

    def disconnect(self) -> None:
        """Free whatever waits for the database. The next call connects afresh."""
        if self._store:
            self._store.database.disconnect()

    async def close(self) -> None:
        await self._checks.cancel()
        self.disconnect()
        await asyncio.to_thread(self._threads.shutdown, cancel_futures=True)
        if self._store:
            self._store.database.close()

    async def _check(self) -> None:
        if self._in_use and monotonic() >= self._next_trial_write:
            await self.run(methodcaller("try_writing"))
            self._next_trial_write = monotonic() + TRIAL_WRITE_SECONDS
        else:
            await self.open()

    async def _write_queue(self) -> None:
        while self._queue:
            batch, self._queue = self._queue[:MAX_BATCH], self._queue[MAX_BATCH:]
            try:
                results = await self.run(methodcaller("write", [write for write, _ in batch]))
            except Exception as error:
                batch, self._queue = batch + self._queue, []
                for _, done in batch:
                    if not done.cancelled():
                        done.set_exception(error)
            else:
                for (_, done), result in zip(batch, results, strict=True):
                    if not done.cancelled():
                        done.set_result(result)

    def _run(self, work: Callable[["Store"], T]) -> T:
        store = self._store or self._open()
        self._busy_since[threading.get_ident()] = monotonic()
        try:
            return work(store)
        finally:
            del self._busy_since[threading.get_ident()]

    def _open(self) -> "Store":
        with self._opening:
            if self._store is None:
                if monotonic() < self._next_try:
                    raise StoreFailure
                from umpire.matches.hosting.storage.store import Store

                try:
                    self._store = Store(self._address, THREADS)
                finally:
                    self._next_try = monotonic() + RETRY_AFTER
            return self._store
