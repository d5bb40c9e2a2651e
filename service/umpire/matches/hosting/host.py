"""What every transport calls to use a match: requests in and answers out, as JSON.

A change is read, worked out and written in three steps, and the write is made only if the match is still as it was
read. So no lock of the database is held while rules are played, and one match holds up no other.
"""

import asyncio
import json
import re
from collections.abc import AsyncGenerator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from operator import methodcaller
from typing import TYPE_CHECKING, TypeVar

from pydantic_core import to_json

from umpire.engine.referee import Referee
from umpire.engine.time_limit import Exceeded, TimeLimit, check_time_limit
from umpire.matches import schemas
from umpire.matches.documents import ActionRequest, JoinRequest, NewMatch
from umpire.matches.hosting import seats, tokens
from umpire.matches.hosting.connection import RETRY_AFTER, StoreConnection
from umpire.matches.hosting.live import Listeners
from umpire.matches.hosting.seats import Change
from umpire.matches.hosting.stored_match import StoredMatch, no_such_match
from umpire.matches.hosting.tasks import Turns
from umpire.matches.hosting.viewer import Viewer
from umpire.wire.documents import Json, JsonObject, digest
from umpire.wire.errors import Unavailable

if TYPE_CHECKING:
    from umpire.matches.hosting.storage.store import Store

T = TypeVar("T")

THREADS = 4
LONG_THREADS = 2
LONG_SECONDS = 0.05
"""An action that takes longer is begun again on other threads, so that short ones never queue behind it."""
MICROSECONDS_A_BYTE = 3
"""A guess at an action's time from its size, since a large army is slow without a die being rolled."""
MAX_PAGE_BYTES = 2**20
PAGE = 100

_ID = re.compile(r"[0-9a-f]{24}")


@dataclass(frozen=True)
class EventPage:
    """Some of a match's events, as one viewer may see them."""

    events: list[JsonObject]
    viewer: Viewer
    more: bool


class Host:
    def __init__(self, referee: Referee, database: str | None = None) -> None:
        """`database` is a URL or a path. Left out, it is a file in the user's data folder."""
        self.referee = referee
        self.connection = StoreConnection(database)
        self.listeners = Listeners(self.connection)
        self._threads = ThreadPoolExecutor(THREADS, thread_name_prefix="matches")
        self._long_threads = ThreadPoolExecutor(LONG_THREADS, thread_name_prefix="long-actions")
        self._turns = Turns()

    async def close(self) -> None:
        self.listeners.close()
        self.connection.disconnect()
        await self.listeners.wait_closed()
        for threads in (self._threads, self._long_threads):
            threads.shutdown(wait=False, cancel_futures=True)
        await self.connection.close()

    async def create(self, body: Json, key: str | None = None) -> JsonObject:
        """Take a NewMatch, and answer with a CreatedMatch. `key` is the idempotency key, here and below."""
        request, key = NewMatch.read(body), tokens.secret_key(key)
        stored_key, asked = key and tokens.hashed(key), digest(request.as_json(defaults=False))
        while True:
            if key and (earlier := await self.connection.run(methodcaller("created_with", stored_key))):
                if earlier[1] != asked:
                    raise seats.key_reused()
                return seats.created_again(earlier[0], key)
            answer, stored = await self._compute(partial(seats.create, self.referee, request, key))
            if await self.connection.write(stored.created(stored_key, asked)):
                return answer

    async def join(self, id: str, body: Json, key: str | None = None) -> JsonObject:
        """Take a JoinRequest, and answer with a JoinedMatch."""
        request, key = JoinRequest.read(body), tokens.secret_key(key)
        return await self._change(id, methodcaller("match", id), lambda it: seats.join(self.referee, it, request, key))

    async def act(self, id: str, token: str | None, operation: str, body: Json, key: str | None = None) -> JsonObject:
        """Take an ActionRequest, and answer with an ActionAnswer."""
        tokens.check_key(key)

        def read(store: "Store") -> tuple[Viewer, str | None, tuple[str, str] | None]:
            viewer = self._read_viewer(id, token, store)
            seats_key = digest([viewer.seated_player(), key]) if key else None
            return viewer, seats_key, store.event_made_with(id, seats_key) if seats_key else None

        def play(found: tuple[Viewer, str | None, tuple[str, str] | None]) -> Change:
            viewer, seats_key, earlier = found
            viewer.seated_player()
            check_time_limit(len(to_json(body)) * MICROSECONDS_A_BYTE)
            request = ActionRequest.read(body)
            asked = key and digest([operation, request.as_json(defaults=False)])
            if earlier is None:
                return seats.act(viewer, operation, request, seats_key, asked)
            if earlier[1] != asked:
                raise seats.key_reused()
            return json.loads(earlier[0]), None

        return await self._change(id, read, play)

    async def admit_spectators(self, id: str, token: str | None) -> JsonObject:
        """Answer with a SpectatorPass."""
        return await self._change(id, partial(self._read_viewer, id, token), seats.admit_spectators)

    async def delete(self, id: str, token: str | None) -> None:
        await self._change(id, partial(self._read_viewer, id, token), seats.delete)

    async def viewer(self, id: str, token: str | None) -> Viewer:
        _check_id(id)
        return await self.connection.run(partial(self._read_viewer, id, token))

    async def state(self, id: str, token: str | None) -> JsonObject:
        """Answer with a MatchState."""
        return await self.state_for(await self.viewer(id, token))

    async def state_for(self, viewer: Viewer) -> JsonObject:
        """A viewer's MatchState. While a match has listeners, each view of each change is worked out once."""
        compute = partial(self._compute, viewer.state)
        if audience := self.listeners.audiences.get(viewer.stored.id):
            return await audience.shared.run(("state", viewer.player), compute, viewer.stored.revision)
        return await compute()

    async def operations(self, id: str, token: str | None) -> dict[str, JsonObject]:
        """Each MatchOperation, by name."""
        viewer = await self.viewer(id, token)
        return await self._compute(lambda: schemas.operations(self.referee, viewer.match.ruleset))

    async def export(self, id: str, token: str | None) -> AsyncGenerator[bytes]:
        """A MatchExport as text with an event a line, a page at a time, since it can be large."""
        viewer = await self.viewer(id, token)
        yield to_json(viewer.empty_export()).removesuffix(b"]}")
        after = 0
        while after < viewer.snapshot.sequence:
            page = viewer.events(await self._stored_events(viewer, after, PAGE))
            yield (b"," if after else b"") + await self._compute(partial(_lines, page))
            after += len(page)
        yield b"\n]}\n"

    async def events(self, id: str, token: str | None, after: int = 0, limit: int = PAGE) -> EventPage:
        viewer = await self.viewer(id, token)
        return _event_page(viewer, after, await self._stored_events(viewer, after, limit))

    async def follow(
        self, id: str, token: str | None, after: int, heartbeat: float | None = None
    ) -> AsyncGenerator[EventPage | None]:
        """A page at once and at each change, to the match's end. None is a heartbeat. Events run on with no gap."""
        with self.listeners.listening(id, (await self.viewer(id, token)).player) as changed:
            page, revision = await self.events(id, token, after), -1
            while True:
                if page.events or page.viewer.stored.revision > revision:
                    after, revision = after + len(page.events), page.viewer.stored.revision
                    yield page
                if not page.more:
                    if page.viewer.snapshot.result:
                        return
                    while not (self.listeners.closed or await _is_set_within(changed, heartbeat)):
                        yield None
                if self.listeners.closed:
                    return
                try:
                    changed.clear()
                    page = await self._next_page(id, token, after)
                except Unavailable:
                    # The stream outlasts a failure of the database, since a browser gives up for good on a 503.
                    yield None
                    await _is_set_within(changed, RETRY_AFTER)
                    page = EventPage([], page.viewer, more=True)

    async def _next_page(self, id: str, token: str | None, after: int) -> EventPage:
        """A listener's next page, for which all who have kept up share one look at the database."""
        audience = self.listeners.audiences[id]
        read = partial(self.connection.run, methodcaller("match", id))
        stored: StoredMatch = await audience.shared.run("match", read, audience.times_woken)
        viewer = Viewer.for_token(token, stored, self.referee)
        events = await audience.shared.run(
            "events", partial(self._stored_events, viewer, after, PAGE), (after, stored.revision)
        )
        return _event_page(viewer, after, events)

    async def _stored_events(self, viewer: Viewer, after: int, limit: int) -> list[JsonObject]:
        last = min(viewer.snapshot.sequence, after + limit)
        read = methodcaller("events", viewer.stored.id, after, last, MAX_PAGE_BYTES)
        return await self.connection.run(read) if after < last else []

    async def _change(self, id: str, read: Callable[["Store"], T], work: Callable[[T], Change]) -> JsonObject:
        def begin(store: "Store") -> tuple[T, Change | None, bool]:
            """As much as can be done on the database's thread, since each handing over costs as much as a roll."""
            found = read(store)
            try:
                answer, write = TimeLimit(LONG_SECONDS).run(partial(work, found))
            except Exceeded:
                return found, None, False
            # Beside other matches' changes a write waits instead, so that they can share a commit.
            is_written = write is not None and len(self._turns) == 1 and store.write([write])[0]
            return found, (answer, write), is_written

        _check_id(id)
        loop = asyncio.get_running_loop()
        async with self._turns.take(id):
            while True:  # Again only if another process has changed the match meanwhile.
                found, change, is_written = await self.connection.run(begin)
                answer, write = change or await loop.run_in_executor(self._long_threads, work, found)
                if write is None:
                    return answer
                if is_written or await self.connection.write(write):
                    self.listeners.wake(id)
                    return answer

    async def _compute(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._threads, work)

    def _read_viewer(self, id: str, token: str | None, store: "Store") -> Viewer:
        return Viewer.for_token(token, store.match(id), self.referee)


def _event_page(viewer: Viewer, after: int, events: list[JsonObject]) -> EventPage:
    return EventPage(viewer.events(events), viewer, after + len(events) < viewer.snapshot.sequence)


def _lines(events: list[JsonObject]) -> bytes:
    # Indented, so that no reader takes the file for JSON Lines.
    return b",".join(b"\n  " + to_json(event) for event in events)


def _check_id(id: str) -> None:
    if not _ID.fullmatch(id):
        raise no_such_match()


async def _is_set_within(event: asyncio.Event, seconds: float | None) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    return event.is_set()
