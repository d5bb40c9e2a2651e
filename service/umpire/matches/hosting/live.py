"""Waking listeners. A bell carries no event: each listener reads the log at its own pace, and holds up nobody."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from umpire.matches.hosting.connection import RETRY_AFTER, StoreConnection
from umpire.matches.hosting.stored import StoreFailure
from umpire.wire.errors import Unavailable

MAX_LISTENERS = 2000
MAX_LISTENERS_A_TOKEN = 100
POLL = 0.2
"""The seconds between looks at an SQLite file, which other workers write to without a word."""
POLL_BESIDE_NOTICES = 5


class Bells:
    def __init__(self, connection: StoreConnection) -> None:
        self.closed = False
        self._connection = connection
        self._listeners: dict[str, dict[asyncio.Event, str | None]] = {}
        self._watcher: asyncio.Task[None] | None = None

    @contextmanager
    def listening(self, id: str, seat: str | None) -> Iterator[asyncio.Event]:
        """A bell that rings when the match may have changed. Spectators cannot use up a seat's room."""
        others = self._listeners.get(id, {})
        crowded = sum(each == seat for each in others.values()) >= MAX_LISTENERS_A_TOKEN
        if crowded or sum(map(len, self._listeners.values())) >= MAX_LISTENERS:
            raise Unavailable("TOO_MANY_LISTENERS", "Too many are listening. Try again later, or poll the events.")
        bell = asyncio.Event()
        self._listeners.setdefault(id, others)[bell] = seat
        if self._watcher is None or self._watcher.done():
            self._watcher = asyncio.create_task(self._watch())
        try:
            yield bell
        finally:
            del others[bell]
            if not others:
                del self._listeners[id]

    def ring(self, id: str) -> None:
        for bell in self._listeners.get(id, ()):
            bell.set()

    def close(self) -> None:
        """End every listener's stream. They resume from their last sequence, here or at another server."""
        self.closed = True
        for id in self._listeners:
            self.ring(id)

    async def wait_closed(self) -> None:
        if self._watcher:
            self._watcher.cancel()
            await asyncio.wait([self._watcher])

    async def _watch(self) -> None:
        """Hear of what other processes write."""
        async with asyncio.TaskGroup() as group:
            if self._connection.notifies:
                group.create_task(self._listen())
            await self._poll(POLL_BESIDE_NOTICES if self._connection.notifies else POLL)

    async def _poll(self, interval: float) -> None:
        seen: dict[str, int] = {}
        while True:
            await asyncio.sleep(interval)
            if ids := list(self._listeners):
                with suppress(Unavailable):
                    seen = await self._ring_changed(ids, seen)

    async def _ring_changed(self, ids: list[str], seen: dict[str, int]) -> dict[str, int]:
        revisions = await self._connection.run(lambda store: store.revisions(ids))
        for id in ids:
            if id not in revisions or revisions[id] != seen.get(id):
                self.ring(id)
        return revisions

    async def _listen(self) -> None:
        while True:
            try:
                store = await self._connection.run(lambda store: store)
                async for id in store.notices():
                    # No id means that the channel has just opened, and anything may have been missed.
                    for each in [id] if id else self._listeners:
                        self.ring(each)
            except StoreFailure as failure:
                self._connection.report(failure)
            except Unavailable:
                pass
            await asyncio.sleep(RETRY_AFTER)
