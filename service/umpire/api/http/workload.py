"""Keeping heavy work off the event loop, and sharing its one thread fairly."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from time import monotonic, thread_time
from typing import TypeVar

from umpire.api.http.refusals import TooMany, Unavailable

T = TypeVar("T")

MAX_WAITING = 256
MAX_WAITING_EACH = 64
LIGHT_SECONDS = 0.01
# A client whose work was not light stays off the loop for this many times as long as it took.
EXILE = 30


@dataclass
class _Line:
    """One client's jobs. Only its first queues for the thread, so clients take turns."""

    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    length: int = 0


class Workload:
    def __init__(self) -> None:
        # Under the interpreter's lock, a second thread would only take time from the loop.
        self._thread = ThreadPoolExecutor(1, "heavy")
        self._lines: dict[str, _Line] = {}
        self._exiled: dict[str, float] = {}
        self.waiting = 0

    async def run(self, client: str, job: Callable[[], T], *, heavy: bool = False) -> T:
        """Do a job at once if it looks light. A few bytes can ask for many dice, so the client's past counts too."""
        if heavy or (client in self._exiled and self._exiled[client] > monotonic()):
            return await self._queue(client, job)
        return self._timed(client, job)

    def _timed(self, client: str, job: Callable[[], T]) -> T:
        started = thread_time()
        try:
            return job()
        finally:
            if (spent := thread_time() - started) > LIGHT_SECONDS:
                now = monotonic()
                others = {other: until for other, until in self._exiled.items() if until > now}
                self._exiled = others | {client: now + spent * EXILE}

    async def _queue(self, client: str, job: Callable[[], T]) -> T:
        if self.waiting >= MAX_WAITING:
            raise Unavailable("BUSY", "The server has too much heavy work waiting. Try again shortly.")
        line = self._lines.setdefault(client, _Line())
        if line.length >= MAX_WAITING_EACH:
            raise TooMany("RATE_LIMITED", f"{MAX_WAITING_EACH} heavy requests from this address are waiting already.")
        line.length += 1
        self.waiting += 1
        try:
            async with line.turn:
                return await asyncio.get_running_loop().run_in_executor(self._thread, job)
        finally:
            self.waiting -= 1
            line.length -= 1
            if not line.length:
                del self._lines[client]
