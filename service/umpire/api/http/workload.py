"""Keeping work that takes long off the event loop, and sharing its threads fairly."""

import asyncio
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from time import monotonic, thread_time
from typing import TypeVar

from umpire.engine.allowance import Allowance, Exceeded
from umpire.wire.errors import TooMany, Unavailable

T = TypeVar("T")

MAX_WAITING = 512
MAX_WAITING_EACH = 128
PLAYING_SECONDS = 0.004
LIGHT_SECONDS = 0.01
# Work that looked light and was not runs up a debt of this many times its length.
# Past the grace, its client stays off the loop.
DEBT = 20
GRACE_SECONDS = 1
TURN_SECONDS = 0.03
# Jobs that have had this many turns are long, and only so many go on at once, since each holds its results so far.
SHORT_TURNS = 30
MAX_LONG_JOBS = 2


class Workload:
    """Light work is done at once. Heavy work, large requests and long operations each wait in a lane of their own."""

    def __init__(self, count_seconds: Callable[[float], None]) -> None:
        self._heavy = _Lane(count_seconds)
        self._large = _Lane(count_seconds)
        self._playing = _Lane(count_seconds)
        self._in_debt: dict[str, float] = {}
        self._long_jobs = asyncio.Semaphore(MAX_LONG_JOBS)

    async def run(self, client: str, job: Callable[[], T], *, heavy: bool = False, large: bool = False) -> T:
        if heavy:
            return await self._heavy.run(client, job)
        if large or (client in self._in_debt and self._in_debt[client] > monotonic() + GRACE_SECONDS):
            return await self._large.run(client, job)
        allowance = Allowance(PLAYING_SECONDS)
        try:
            return allowance.run(job)
        except Exceeded:
            pass
        finally:
            if spent := allowance.spent_if_over(LIGHT_SECONDS):
                now = monotonic()
                self._in_debt = {other: until for other, until in self._in_debt.items() if until > now}
                self._in_debt[client] = self._in_debt.get(client, now) + spent * DEBT
        return await self._playing.run(client, lambda: allowance.run_again(job))

    async def run_in_steps(self, client: str, steps: Iterable[T], check: Callable[[], None] = lambda: None) -> list[T]:
        """Collect what a long job yields, a turn at a time, so that other heavy jobs get in between.

        `check` is called between turns, and raises if the answer is no longer wanted.
        """
        results: list[T] = []
        remaining = iter(steps)

        def take_turn() -> bool:
            until = thread_time() + TURN_SECONDS
            for result in remaining:
                results.append(result)
                if thread_time() > until:
                    return True
            return False

        async with AsyncExitStack() as stack:
            turns = 0
            while await self._heavy.run(client, take_turn):
                turns += 1
                if turns == SHORT_TURNS:
                    await stack.enter_async_context(self._long_jobs)
                check()
        return results


@dataclass
class _Line:
    """One client's jobs. Only its first queues for the thread, so clients take turns."""

    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    length: int = 0


class _Lane:
    def __init__(self, count_seconds: Callable[[float], None]) -> None:
        self._count_seconds = count_seconds
        # Under the interpreter's lock, more threads would only take time from the loop.
        self._thread = ThreadPoolExecutor(1, "work")
        self._lines: dict[str, _Line] = {}
        self._waiting = 0

    async def run(self, client: str, job: Callable[[], T]) -> T:
        if self._waiting >= MAX_WAITING:
            raise Unavailable("BUSY", "The server has too much heavy work waiting. Try again shortly.")
        line = self._lines.setdefault(client, _Line())
        if line.length >= MAX_WAITING_EACH:
            raise TooMany("RATE_LIMITED", f"{MAX_WAITING_EACH} heavy requests from this address are waiting already.")
        line.length += 1
        self._waiting += 1
        try:
            async with line.turn:
                return await asyncio.get_running_loop().run_in_executor(self._thread, self._counted, job)
        finally:
            self._waiting -= 1
            line.length -= 1
            if not line.length:
                del self._lines[client]

    def _counted(self, job: Callable[[], T]) -> T:
        started = thread_time()
        try:
            return job()
        finally:
            self._count_seconds(thread_time() - started)
