"""The REST routes of matches."""

import re
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace
from functools import partial

from pydantic_core import to_json
from starlette.responses import Response

from umpire.api.declarations import Endpoint, endpoint
from umpire.api.http.answers import Answer
from umpire.api.http.call import Call
from umpire.api.http.streams import EVENT_STREAM, stream
from umpire.api.matches.moves import TypedMove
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
from umpire.matches.state import MatchOperation
from umpire.wire.documents import JsonObject
from umpire.wire.errors import Malformed
from umpire.wire.model import Model

HEARTBEAT = 15
SEAT_KEY = (
    "A random secret of 16 to 255 characters, such as a UUID. The same request with the same key gets the same seat. "
    "A shorter key is ignored."
)
ACTION_KEY = "Any text of up to 255 characters. The same request with the same key gives the same event."

_MATCH = "/v1/matches/{id}"
_KEY = "Idempotency-Key"
_HEARD = {"Last-Event-ID": "The last event that was heard. It takes the place of `after`."}
_with_token = partial(endpoint, bearer=True, refusals=[409])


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


@endpoint("POST", "/v1/matches", headers={_KEY: SEAT_KEY}, body=NewMatch, answer=CreatedMatch, status=201)
async def create_match(call: Call) -> Answer:
    """Create a match and take its first seat. The answer has an invitation for the second."""
    call.service.new_matches.take(call.client)
    created = await call.service.host.create(call.document, call.header(_KEY))
    location = f"{call.service.settings.root_path}/v1/matches/{created['id']}"
    return Answer.json(created, status=201, headers={"location": location})


@endpoint("POST", f"{_MATCH}/join", headers={_KEY: SEAT_KEY}, body=JoinRequest, answer=JoinedMatch, refusals=[403, 409])
async def join_match(call: Call) -> JsonObject:
    """Take the second seat. An invitation works once, but for a retry with the same idempotency key."""
    return await call.service.host.join(call.path["id"], call.document, call.header(_KEY))


@_with_token(
    "POST", _MATCH + "/resolve/{operation}", headers={_KEY: ACTION_KEY}, body=ActionRequest, answer=ActionAnswer
)
async def resolve_in_match(call: Call) -> JsonObject:
    """Play an operation in a match, sending only what is new. What the rules forbid is no event."""
    operation = call.path["operation"]
    return await call.service.host.act(call.path["id"], call.bearer, operation, call.document, call.header(_KEY))


@_with_token("POST", _MATCH + "/odds/{operation}", body=MatchOddsRequest, answer=Odds)
async def match_odds(call: Call) -> Answer:
    """The odds of an action from the state as it is, for any seat at any time. It changes nothing."""
    viewer = await call.service.host.viewer(call.path["id"], call.bearer)
    return await call.work(
        lambda: Answer.json(viewer.odds(call.path["operation"], call.document)).precompressed(call.headers), heavy=True
    )


@_with_token("GET", _MATCH, answer=MatchState)
async def match(call: Call) -> JsonObject:
    """The state of a match as this token may see it, with what its seat may do now."""
    return await call.service.host.state(call.path["id"], call.bearer)


@_with_token("GET", f"{_MATCH}/events", query=EventsQuery, answer=page_of(MatchEvent))
async def match_events(call: Call) -> JsonObject:
    """The log of a match, in order."""
    query: EventsQuery = call.query
    after = sequence_at(query.cursor, "/cursor", query.after)
    found = await call.service.host.events(call.path["id"], call.bearer, after, query.limit)
    return {
        "items": found.events,
        "totalCount": max(0, found.viewer.snapshot.sequence - query.after),
        "nextCursor": str(after + len(found.events)) if found.more else None,
    }


@_with_token("GET", f"{_MATCH}/live", headers=_HEARD, query=LiveQuery, media_type=EVENT_STREAM)
async def match_live(call: Call) -> Response | Answer:
    """The log as server-sent events, each with its sequence as its `id`.

    The stream ends when the match does, and a client that has heard it all then gets 204.
    """
    heard = call.header("last-event-id") or None
    after = sequence_at(heard, "", call.query.after)
    snapshot = (await call.service.host.viewer(call.path["id"], call.bearer)).snapshot
    if snapshot.result and after >= snapshot.sequence and (heard or not call.query.state):
        return Answer(b"", status=204)  # An EventSource reconnects after anything else that succeeds.
    return await stream(call, _messages(call, after), EVENT_STREAM, {"x-accel-buffering": "no"})


async def _messages(call: Call, after: int) -> AsyncGenerator[bytes]:
    async with aclosing(call.service.host.follow(call.path["id"], call.bearer, after, HEARTBEAT)) as pages:
        async for found in pages:
            events = found.events if found else ()
            messages = [b"id: %d\ndata: %b\n\n" % (event["sequence"], to_json(event)) for event in events]
            if found and call.query.state and not found.more:
                snapshot, state = found.viewer.snapshot, await call.service.host.state_for(found.viewer)
                # With no event to give it an id, a client would come back for the last state for ever.
                id = b"id: %d\n" % snapshot.sequence if snapshot.result and not events else b""
                messages.append(b"%bevent: state\ndata: %b\n\n" % (id, to_json(state)))
            yield b"".join(messages) or b":\n\n"


@_with_token("GET", f"{_MATCH}/operations", query=PageQuery, answer=page_of(MatchOperation))
async def match_operations(call: Call) -> JsonObject:
    """Everything that can be done in this match, with the schema of its input."""
    operations = await call.service.host.operations(call.path["id"], call.bearer)
    return page(operations, call.query, lambda operation: operation)


@_with_token("GET", f"{_MATCH}/export", answer=MatchExport)
async def match_export(call: Call) -> Response:
    """A whole match as one file. Once the match has ended, `verify` can check it."""
    id = call.path["id"]
    saved_as = {"content-disposition": f'attachment; filename="match-{id}.json"'}
    return await stream(call, call.service.host.export(id, call.bearer), "application/json", saved_as)


@_with_token("POST", f"{_MATCH}/spectators", answer=SpectatorPass, status=201)
async def admit_spectators(call: Call) -> JsonObject:
    """Make a read-only token. This revokes the last one that this seat made."""
    return await call.service.host.admit_spectators(call.path["id"], call.bearer)


@_with_token("DELETE", _MATCH, status=204)
async def delete_match(call: Call) -> Answer:
    """Delete a match and its log for good.

    A guided match goes only for the caller, who concedes it if it is unfinished, and is erased once both seats have
    deleted it.
    """
    await call.service.host.delete(call.path["id"], call.bearer)
    return Answer(b"", status=204)


ENDPOINTS = [
    create_match,
    join_match,
    resolve_in_match,
    match_odds,
    match,
    match_events,
    match_live,
    match_operations,
    match_export,
    admit_spectators,
    delete_match,
]


def for_move(move: TypedMove) -> Endpoint:
    return replace(
        resolve_in_match,
        path=f"{_MATCH}/resolve/{move.name}",
        name=f"resolve{move.title}InMatch",
        description=move.description,
        body=move.request(ActionRequest),
        answer=move.answer,
    )


def for_odds_of_move(move: TypedMove) -> Endpoint:
    return replace(
        match_odds,
        path=f"{_MATCH}/odds/{move.name}",
        name=f"odds{move.title}InMatch",
        description=f"The odds of `{move.name}` from the state of a match as it is.",
        body=move.request(MatchOddsRequest),
    )


def sequence_at(cursor: str | None, at: str, otherwise: int) -> int:
    """An event's cursor is its sequence."""
    if cursor is None:
        return otherwise
    if not re.fullmatch("[0-9]{1,9}", cursor):
        raise Malformed.at(at, "INVALID_CURSOR", "This should be the sequence of an event.")
    return int(cursor)
