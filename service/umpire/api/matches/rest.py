"""The REST routes of matches."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import partial

from pydantic_core import to_json
from starlette.responses import Response

from umpire.api.declarations import Endpoint
from umpire.api.http.answers import Answer
from umpire.api.http.call import Call
from umpire.api.http.limiter import Limiter
from umpire.api.matches import about
from umpire.api.matches.streams import Stream
from umpire.api.paging import PageQuery, page, page_of
from umpire.matches.documents import (
    ActionAnswer,
    ActionRequest,
    CreatedMatch,
    JoinedMatch,
    JoinRequest,
    MatchEvent,
    MatchExport,
    NewMatch,
    SequenceNumber,
    SpectatorPass,
)
from umpire.matches.hosting.host import Host
from umpire.matches.state import MatchOperation, MatchState
from umpire.wire.documents import JsonObject
from umpire.wire.model import Model

HEARTBEAT = 15
EVENT_STREAM = "text/event-stream"

_MATCH = "/v1/matches/{id}"
_ID = {"id": "The match's id."}
_LIVE = "The log as server-sent events, each with its sequence as its `id`. The stream ends when the match does."


class EventsQuery(PageQuery):
    """Which events to answer with."""

    after: SequenceNumber = 0
    """Give only the events that follow this one."""


class LiveQuery(Model):
    """What to listen to."""

    after: SequenceNumber = 0
    """Start with the event that follows this one."""
    state: bool = False
    """Also send the state, as a message named `state`, at once and after each change."""


class MatchRoutes:
    def __init__(self, host: Host, creations: Limiter) -> None:
        self._host = host
        self._creations = creations

    def endpoints(self) -> list[Endpoint]:
        reading = partial(Endpoint, path_parameters=_ID, bearer=True, refusals=(401, 404, 409, 503))
        writing = partial(Endpoint, path_parameters=_ID, bearer=True, refusals=(401, 403, 404, 409, 503))
        return [
            Endpoint(
                "POST",
                "/v1/matches",
                self._create,
                "createMatch",
                about.CREATE,
                body=NewMatch,
                answer=CreatedMatch,
                status=201,
                refusals=(404, 503),
            ),
            Endpoint(
                "POST",
                f"{_MATCH}/join",
                self._join,
                "joinMatch",
                about.JOIN,
                _ID,
                body=JoinRequest,
                answer=JoinedMatch,
                refusals=(403, 404, 409, 503),
            ),
            writing(
                "POST",
                _MATCH + "/resolve/{operation}",
                self._resolve,
                "resolveInMatch",
                about.RESOLVE,
                path_parameters=_ID | {"operation": "One of the match's operations."},
                headers={"Idempotency-Key": about.IDEMPOTENCY},
                body=ActionRequest,
                answer=ActionAnswer,
            ),
            reading("GET", _MATCH, self._state, "match", about.STATE, answer=MatchState),
            reading(
                "GET",
                f"{_MATCH}/events",
                self._events,
                "matchEvents",
                about.EVENTS,
                query=EventsQuery,
                answer=page_of(MatchEvent),
            ),
            reading(
                "GET",
                f"{_MATCH}/live",
                self._live,
                "matchLive",
                _LIVE,
                headers={"Last-Event-ID": "The last event that was heard. It takes the place of `after`."},
                query=LiveQuery,
                media_type=EVENT_STREAM,
            ),
            reading(
                "GET",
                f"{_MATCH}/operations",
                self._operations,
                "matchOperations",
                about.OPERATIONS,
                query=PageQuery,
                answer=page_of(MatchOperation),
            ),
            reading("GET", f"{_MATCH}/export", self._export, "matchExport", about.EXPORT, answer=MatchExport),
            writing(
                "POST",
                f"{_MATCH}/spectators",
                self._admit,
                "admitSpectators",
                about.SPECTATORS,
                answer=SpectatorPass,
                status=201,
            ),
            writing("DELETE", _MATCH, self._delete, "deleteMatch", about.DELETE, status=204),
        ]

    async def _create(self, call: Call) -> Answer:
        self._creations.take(call.client)
        created = await self._host.create(call.document)
        location = f"{call.service.settings.root_path}/v1/matches/{created['id']}"
        return Answer.json(created, status=201, headers={"location": location})

    async def _join(self, call: Call) -> JsonObject:
        return await self._host.join(call.path["id"], call.document)

    async def _resolve(self, call: Call) -> JsonObject:
        key = call.header("idempotency-key")
        return await self._host.act(call.path["id"], call.bearer, call.path["operation"], call.document, key)

    async def _state(self, call: Call) -> JsonObject:
        return await self._host.state(call.path["id"], call.bearer)

    async def _events(self, call: Call) -> JsonObject:
        query: EventsQuery = call.query
        after = about.sequence_at(query.cursor, "/cursor", query.after)
        reading = await self._host.events(call.path["id"], call.bearer, after, query.limit)
        return {
            "items": reading.events,
            "totalCount": max(0, reading.viewer.fold.sequence - query.after),
            "nextCursor": str(after + len(reading.events)) if reading.more else None,
        }

    async def _operations(self, call: Call) -> JsonObject:
        operations = await self._host.operations(call.path["id"], call.bearer)
        return page(operations, call.query, lambda operation: operation)

    async def _export(self, call: Call) -> Response:
        id = call.path["id"]
        saved_as = {"content-disposition": f'attachment; filename="match-{id}.json"'}
        return await Stream.begun(call, self._host.export(id, call.bearer), "application/json", saved_as)

    async def _live(self, call: Call) -> Response:
        after = about.sequence_at(call.header("last-event-id") or None, "", call.query.after)
        return await Stream.begun(call, self._messages(call, after), EVENT_STREAM, {"x-accel-buffering": "no"})

    async def _messages(self, call: Call, after: int) -> AsyncGenerator[bytes]:
        async with aclosing(self._host.follow(call.path["id"], call.bearer, after, HEARTBEAT)) as readings:
            async for reading in readings:
                events = reading.events if reading else ()
                messages = [b"id: %d\ndata: %b\n\n" % (event["sequence"], to_json(event)) for event in events]
                if reading and call.query.state and not reading.more:
                    messages.append(b"event: state\ndata: %b\n\n" % to_json(await self._host.shown(reading.viewer)))
                yield b"".join(messages) or b":\n\n"

    async def _admit(self, call: Call) -> JsonObject:
        return await self._host.admit_spectators(call.path["id"], call.bearer)

    async def _delete(self, call: Call) -> Answer:
        await self._host.delete(call.path["id"], call.bearer)
        return Answer(b"", status=204)
