"""Keeping work that takes long off the event loop, and sharing its threads fairly."""

import asyncio
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from time import monotonic, thread_time
from typing import TypeVar

from umpire.engine.time_limit import Exceeded, TimeLimit
from umpire.matches.hosting.tasks import Turns
from umpire.wire.errors import TooMany, Unavailable

T = TypeVar("T")

MAX_WAITING = 512
MAX_WAITING_EACH = 128
PLAYING_SECONDS = 0.004
LIGHT_SECONDS = 0.01
# Work that looked light and was not earns its client a penalty of this many times its length.
# While more than the grace is left of that, the client's work stays off the event loop.
PENALTY = 20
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
        self._penalised_until: dict[str, float] = {}
        self._long_jobs = asyncio.Semaphore(MAX_LONG_JOBS)

    async def run(self, client: str, job: Callable[[], T], *, heavy: bool = False, large: bool = False) -> T:
        if heavy:
            return await self._heavy.run(client, job)
        if large or (client in self._penalised_until and self._penalised_until[client] > monotonic() + GRACE_SECONDS):
            return await self._large.run(client, job)
        time_limit = TimeLimit(PLAYING_SECONDS)
        try:
            return time_limit.run(job)
        except Exceeded:
            pass
        finally:
            if spent := time_limit.spent_if_over(LIGHT_SECONDS):
                now = monotonic()
                self._penalised_until = {other: until for other, until in self._penalised_until.items() if until > now}
                self._penalised_until[client] = self._penalised_until.get(client, now) + spent * PENALTY
        return await self._playing.run(client, lambda: time_limit.run_again(job))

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


class _Lane:
    """One thread, and the jobs that wait for it."""

    def __init__(self, count_seconds: Callable[[float], None]) -> None:
        self._count_seconds = count_seconds
        # Under the interpreter's lock, more threads would only take time from the loop.
        self._thread = ThreadPoolExecutor(1, "work")
        self._turns = Turns()  # Only a client's first job queues for the thread, so clients take turns.
        self._waiting = 0

    async def run(self, client: str, job: Callable[[], T]) -> T:
        if self._waiting >= MAX_WAITING:
            raise Unavailable("BUSY", "The server has too much heavy work waiting. Try again shortly.")
        if self._turns.waiting(client) >= MAX_WAITING_EACH:
            raise TooMany("RATE_LIMITED", f"{MAX_WAITING_EACH} heavy requests from this address are waiting already.")
        self._waiting += 1
        try:
            async with self._turns.take(client):
                return await asyncio.get_running_loop().run_in_executor(self._thread, self._counted, job)
        finally:
            self._waiting -= 1

    def _counted(self, job: Callable[[], T]) -> T:
        started = thread_time()
        try:
            return job()
        finally:
            self._count_seconds(thread_time() - started)
