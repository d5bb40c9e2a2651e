"""Ways for requests to share work, and to take turns."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Hashable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from umpire.wire.errors import Unavailable

T = TypeVar("T")


class SharedTasks:
    """Those who ask for the same thing get the result of one task, which goes on if any of them leaves."""

    def __init__(self) -> None:
        self._latest: dict[Hashable, tuple[object, asyncio.Task[Any]]] = {}

    async def run(self, name: Hashable, work: Callable[[], Coroutine[Any, Any, T]], version: object = None) -> T:
        """With a `version`, the result is kept until another version is asked for. A failure never is."""
        held, task = self._latest.get(name, (None, None))
        if task is None or held != version or (task.done() and (version is None or _failed(task))):
            task = asyncio.create_task(work())
            task.add_done_callback(_failed)  # Or asyncio would log a failure that nobody stayed for.
            self._latest[name] = version, task
        result: T = await asyncio.shield(task)
        return result

    async def cancel(self) -> None:
        for _, task in self._latest.values():
            task.cancel()
        await asyncio.gather(*(task for _, task in self._latest.values()), return_exceptions=True)


def _failed(task: asyncio.Task[Any]) -> bool:
    return task.cancelled() or task.exception() is not None


@dataclass
class _Queue:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    length: int = 0
    failure: Unavailable | None = None


class Turns:
    """One at a time for each name."""

    def __init__(self) -> None:
        self._queues: dict[str, _Queue] = {}

    def __len__(self) -> int:
        """How many names are in use."""
        return len(self._queues)

    def waiting(self, name: str) -> int:
        return self._queues[name].length if name in self._queues else 0

    @asynccontextmanager
    async def take(self, name: str) -> AsyncIterator[None]:
        """If the database fails one, it fails all behind it, who would otherwise each wait for it in turn."""
        queue = self._queues.setdefault(name, _Queue())
        queue.length += 1
        earlier = queue.failure
        try:
            async with queue.lock:
                if queue.failure and queue.failure is not earlier:
                    raise Unavailable(queue.failure.code, queue.failure.detail)
                try:
                    yield
                except Unavailable as failure:
                    queue.failure = failure
                    raise
        finally:
            queue.length -= 1
            if not queue.length:
                del self._queues[name]
