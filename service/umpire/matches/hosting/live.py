"""Waking the listeners of a match when it changes. Each then reads the log at its own pace, and holds up nobody."""

import asyncio
from collections.abc import Iterator
from contextlib import aclosing, contextmanager, suppress
from dataclasses import dataclass, field
from operator import methodcaller
from time import monotonic

from umpire.matches.hosting.connection import RETRY_AFTER, StoreConnection
from umpire.matches.hosting.stored_match import StoreFailure
from umpire.matches.hosting.tasks import SharedTasks
from umpire.wire.errors import Unavailable

MAX_LISTENERS = 2000
MAX_LISTENERS_A_TOKEN = 100
POLL = 0.2
"""The seconds between looks at a database that does not tell of other processes' writes."""
POLL_BESIDE_NOTIFICATIONS = 2


@dataclass
class Audience:
    """The listeners of one match."""

    seats: dict[asyncio.Event, str | None] = field(default_factory=dict)
    """The seat of each listener, by the event that wakes it."""
    times_woken: int = 0
    polled_revision: int | None = None
    shared: SharedTasks = field(default_factory=SharedTasks)
    """What they would otherwise each read or compute."""


class Listeners:
    def __init__(self, connection: StoreConnection) -> None:
        self.closed = False
        self.audiences: dict[str, Audience] = {}
        self._connection = connection
        self._watcher: asyncio.Task[None] | None = None
        self._hears_notifications = False

    @contextmanager
    def listening(self, id: str, seat: str | None) -> Iterator[asyncio.Event]:
        """An event that is set when the match may have changed. Spectators cannot use up a seat's room."""
        audience = self.audiences.get(id) or Audience()
        crowded = sum(each == seat for each in audience.seats.values()) >= MAX_LISTENERS_A_TOKEN
        if crowded or sum(len(each.seats) for each in self.audiences.values()) >= MAX_LISTENERS:
            raise Unavailable("TOO_MANY_LISTENERS", "Too many are listening. Try again later, or poll the events.")
        changed = asyncio.Event()
        self.audiences.setdefault(id, audience).seats[changed] = seat
        if self._watcher is None or self._watcher.done():
            self._watcher = asyncio.create_task(self._watch())
        try:
            yield changed
        finally:
            del audience.seats[changed]
            if not audience.seats:
                del self.audiences[id]

    def wake(self, *ids: str) -> None:
        for audience in filter(None, map(self.audiences.get, ids)):
            audience.times_woken += 1
            for changed in audience.seats:
                changed.set()

    def close(self) -> None:
        """End every listener's stream. They resume from their last sequence, here or at another server."""
        self.closed = True
        self.wake(*self.audiences)

    async def wait_closed(self) -> None:
        if self._watcher:
            self._watcher.cancel()
            await asyncio.wait([self._watcher])

    async def _watch(self) -> None:
        """Hear of what other processes write."""
        async with asyncio.TaskGroup() as group:
            if self._connection.is_postgresql:
                group.create_task(self._listen())
            polled = 0.0
            while True:
                await asyncio.sleep(POLL)
                if self.audiences and not (
                    self._hears_notifications and monotonic() < polled + POLL_BESIDE_NOTIFICATIONS
                ):
                    with suppress(Unavailable):
                        await self._poll()
                    polled = monotonic()

    async def _poll(self) -> None:
        asked = self.audiences.copy()
        revisions = await self._connection.run(methodcaller("revisions", list(asked)))
        for id, audience in asked.items():
            if id not in revisions or revisions[id] != audience.polled_revision:
                audience.polled_revision = revisions.get(id)
                self.wake(id)

    async def _listen(self) -> None:
        """Behind a connection pooler there are no notifications, and this returns."""
        while not self.closed:
            try:
                store = await self._connection.run(lambda store: store)
                async with aclosing(store.database.notifications()) as notifications:
                    async for id in notifications:
                        self._hears_notifications = True
                        # No id means that the channel has just opened, and anything may have been missed.
                        self.wake(*[id] if id else self.audiences)
                return
            except StoreFailure as failure:
                if not self.closed:
                    self._connection.report(failure)
            except Unavailable:
                pass
            self._hears_notifications = False
            await asyncio.sleep(RETRY_AFTER)
