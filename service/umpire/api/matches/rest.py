"""The REST routes of matches."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace
from functools import partial

from pydantic_core import to_json
from starlette.responses import Response

from umpire.api.declarations import Endpoint
from umpire.api.http.answers import Answer
from umpire.api.http.call import Call
from umpire.api.http.limiter import Limiter
from umpire.api.matches import about
from umpire.api.matches.moves import TypedMove
from umpire.api.matches.streams import EVENT_STREAM, Stream
from umpire.api.paging import PageQuery, page, page_of
from umpire.engine.documents import Odds
from umpire.games.match_state import MatchState
from umpire.matches.documents import (
    ActionAnswer,
    ActionRequest,
    CreatedMatch,
    JoinedMatch,
    JoinRequest,
    MatchEvent,
    MatchExport,
    MatchOddsRequest,
    NewMatch,
    SequenceNumber,
    SpectatorPass,
)
from umpire.matches.hosting.host import Host
from umpire.matches.state import MatchOperation
from umpire.wire.documents import JsonObject
from umpire.wire.model import Model

HEARTBEAT = 15

_MATCH = "/v1/matches/{id}"
_ID = {"id": "The match's id."}
_OPERATION = _ID | {"operation": "One of the match's operations. Each also has a path of its own here, with its types."}
_SEAT_KEY = {"Idempotency-Key": about.SEAT_KEY}
_LIVE = (
    "The log as server-sent events, each with its sequence as its `id`. The stream ends when the match does, "
    "and a client that has heard it all then gets 204."
)
_reading = partial(Endpoint, path_parameters=_ID, bearer=True, refusals=(401, 404, 409, 503))
_writing = partial(_reading, refusals=(401, 403, 404, 409, 503))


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
        self._any_move = _writing(
            "POST",
            _MATCH + "/resolve/{operation}",
            self._resolve,
            "resolveInMatch",
            about.RESOLVE,
            path_parameters=_OPERATION,
            headers={"Idempotency-Key": about.IDEMPOTENCY},
            body=ActionRequest,
            answer=ActionAnswer,
        )
        self._any_odds = _writing(
            "POST",
            _MATCH + "/odds/{operation}",
            self._odds,
            "matchOdds",
            about.ODDS,
            path_parameters=_OPERATION,
            body=MatchOddsRequest,
            answer=Odds,
        )

    def resolving(self, move: TypedMove) -> Endpoint:
        return replace(
            self._any_move,
            path=f"{_MATCH}/resolve/{move.name}",
            name=f"resolve{move.title}InMatch",
            description=move.description,
            path_parameters=_ID,
            body=move.request(ActionRequest),
            answer=move.answer,
        )

    def counting(self, move: TypedMove) -> Endpoint:
        return replace(
            self._any_odds,
            path=f"{_MATCH}/odds/{move.name}",
            name=f"odds{move.title}InMatch",
            description=about.ODDS_OF.format(move.name),
            path_parameters=_ID,
            body=move.request(MatchOddsRequest),
        )

    def endpoints(self) -> list[Endpoint]:
        return [
            Endpoint(
                "POST",
                "/v1/matches",
                self._create,
                "createMatch",
                about.CREATE,
                headers=_SEAT_KEY,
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
                headers=_SEAT_KEY,
                body=JoinRequest,
                answer=JoinedMatch,
                refusals=(403, 404, 409, 503),
            ),
            self._any_move,
            self._any_odds,
            _reading("GET", _MATCH, self._state, "match", about.STATE, answer=MatchState),
            _reading(
                "GET",
                f"{_MATCH}/events",
                self._events,
                "matchEvents",
                about.EVENTS,
                query=EventsQuery,
                answer=page_of(MatchEvent),
            ),
            _reading(
                "GET",
                f"{_MATCH}/live",
                self._live,
                "matchLive",
                _LIVE,
                headers={"Last-Event-ID": "The last event that was heard. It takes the place of `after`."},
                query=LiveQuery,
                media_type=EVENT_STREAM,
            ),
            _reading(
                "GET",
                f"{_MATCH}/operations",
                self._operations,
                "matchOperations",
                about.OPERATIONS,
                query=PageQuery,
                answer=page_of(MatchOperation),
            ),
            _reading("GET", f"{_MATCH}/export", self._export, "matchExport", about.EXPORT, answer=MatchExport),
            _writing(
                "POST",
                f"{_MATCH}/spectators",
                self._admit,
                "admitSpectators",
                about.SPECTATORS,
                answer=SpectatorPass,
                status=201,
            ),
            _writing("DELETE", _MATCH, self._delete, "deleteMatch", about.DELETE, status=204),
        ]

    async def _create(self, call: Call) -> Answer:
        self._creations.take(call.client)
        created = await self._host.create(call.document, call.header("idempotency-key"))
        location = f"{call.service.settings.root_path}/v1/matches/{created['id']}"
        return Answer.json(created, status=201, headers={"location": location})

    async def _join(self, call: Call) -> JsonObject:
        return await self._host.join(call.path["id"], call.document, call.header("idempotency-key"))

    async def _resolve(self, call: Call) -> JsonObject:
        key = call.header("idempotency-key")
        return await self._host.act(call.path["id"], call.bearer, call.path["operation"], call.document, key)

    async def _odds(self, call: Call) -> Answer:
        viewer = await self._host.viewer(call.path["id"], call.bearer)
        return await call.work(
            lambda: Answer.json(viewer.odds(call.path["operation"], call.document)).prepared(call.headers), heavy=True
        )

    async def _state(self, call: Call) -> JsonObject:
        return await self._host.state(call.path["id"], call.bearer)

    async def _events(self, call: Call) -> JsonObject:
        query: EventsQuery = call.query
        after = about.sequence_at(query.cursor, "/cursor", query.after)
        found = await self._host.events(call.path["id"], call.bearer, after, query.limit)
        return {
            "items": found.events,
            "totalCount": max(0, found.viewer.snapshot.sequence - query.after),
            "nextCursor": str(after + len(found.events)) if found.more else None,
        }

    async def _operations(self, call: Call) -> JsonObject:
        operations = await self._host.operations(call.path["id"], call.bearer)
        return page(operations, call.query, lambda operation: operation)

    async def _export(self, call: Call) -> Response:
        id = call.path["id"]
        saved_as = {"content-disposition": f'attachment; filename="match-{id}.json"'}
        return await Stream.begun(call, self._host.export(id, call.bearer), "application/json", saved_as)

    async def _live(self, call: Call) -> Response | Answer:
        heard = call.header("last-event-id") or None
        after = about.sequence_at(heard, "", call.query.after)
        snapshot = (await self._host.viewer(call.path["id"], call.bearer)).snapshot
        if snapshot.result and after >= snapshot.sequence and (heard or not call.query.state):
            return Answer(b"", status=204)  # An EventSource reconnects after anything else that succeeds.
        return await Stream.begun(call, self._messages(call, after), EVENT_STREAM, {"x-accel-buffering": "no"})

    async def _messages(self, call: Call, after: int) -> AsyncGenerator[bytes]:
        async with aclosing(self._host.follow(call.path["id"], call.bearer, after, HEARTBEAT)) as pages:
            async for found in pages:
                events = found.events if found else ()
                messages = [b"id: %d\ndata: %b\n\n" % (event["sequence"], to_json(event)) for event in events]
                if found and call.query.state and not found.more:
                    snapshot, state = found.viewer.snapshot, await self._host.state_for(found.viewer)
                    # With no event to give it an id, a client would come back for the last state for ever.
                    id = b"id: %d\n" % snapshot.sequence if snapshot.result and not events else b""
                    messages.append(b"%bevent: state\ndata: %b\n\n" % (id, to_json(state)))
                yield b"".join(messages) or b":\n\n"

    async def _admit(self, call: Call) -> JsonObject:
        return await self._host.admit_spectators(call.path["id"], call.bearer)

    async def _delete(self, call: Call) -> Answer:
        await self._host.delete(call.path["id"], call.bearer)
        return Answer(b"", status=204)
