"""The GraphQL fields of matches. Each takes its token from `Authorization`, as REST does."""

import json
from collections.abc import AsyncIterator
from contextlib import aclosing
from functools import partial
from typing import Annotated

import pydantic

from umpire.api.declarations import Field
from umpire.api.http.call import Call
from umpire.api.matches import rest
from umpire.api.matches.moves import TypedMove
from umpire.api.paging import DEFAULT_LIMIT, MAX_LIMIT, Count, Cursor, as_connection, connection_of
from umpire.games.match_state import MatchState
from umpire.matches.documents import (
    MAX_EVENTS,
    ActionRequest,
    JoinRequest,
    MatchEvent,
    MatchOddsRequest,
    NewMatch,
    SequenceNumber,
)
from umpire.matches.state import MatchOperation
from umpire.wire.documents import Json, JsonObject
from umpire.wire.errors import TooLarge
from umpire.wire.model import Model, Name

PRICE = 5000
ODDS_PRICE = 15_000
EXPORT_PRICE = 50_000
MAX_EXPORT = 4_000_000


class MatchArguments(Model):
    """Which match."""

    id: Name
    """The match's id."""


class SeatKeyArguments(Model):
    """What makes it safe to ask for a seat again."""

    idempotency_key: Annotated[str | None, pydantic.Field(description=rest.SEAT_KEY)] = None


class CreateArguments(SeatKeyArguments, NewMatch):
    """The match to create."""


class JoinArguments(SeatKeyArguments, JoinRequest, MatchArguments):
    """Which match to join."""


class MoveOddsArguments(MatchOddsRequest, MatchArguments):
    """Which action of which match."""


class OddsArguments(MoveOddsArguments):
    """Which action of which match."""

    operation: Name
    """One of the match's operations."""


class MoveArguments(ActionRequest, MatchArguments):
    """What to do in which match."""

    idempotency_key: Annotated[str | None, pydantic.Field(description=rest.ACTION_KEY)] = None


class ActionArguments(MoveArguments):
    """What to do in which match."""

    operation: Name
    """One of the match's operations."""


class EventsArguments(MatchArguments):
    """Which events to answer with."""

    first: Count | None = None
    """The most events to give. Left out, 100."""
    after: Cursor | None = None
    """Give only what follows this cursor. An event's cursor is its sequence."""


class FollowArguments(MatchArguments):
    """What to listen to."""

    after: SequenceNumber = 0
    """Start with the event that follows this one."""


async def _state(call: Call, arguments: JsonObject) -> JsonObject:
    return await call.service.host.state(_id(arguments), call.bearer)


async def _events(call: Call, arguments: JsonObject) -> JsonObject:
    asked = EventsArguments.read(arguments)
    after = rest.sequence_at(asked.after, "/after", 0)
    limit = DEFAULT_LIMIT if asked.first is None else asked.first
    page = await call.service.host.events(asked.id, call.bearer, after, limit)
    cursors = [str(event["sequence"]) for event in page.events]
    return as_connection(page.events, cursors, page.viewer.snapshot.sequence, earlier=after > 0, later=page.more)


async def _operations(call: Call, arguments: JsonObject) -> list[JsonObject]:
    return list((await call.service.host.operations(_id(arguments), call.bearer)).values())


async def _odds(call: Call, arguments: JsonObject, **implied: str) -> JsonObject:
    asked = OddsArguments.read(arguments | implied)
    viewer = await call.service.host.viewer(asked.id, call.bearer)
    return await call.work(lambda: viewer.odds(asked.operation, {"input": asked.input}), heavy=True)


async def _export(call: Call, arguments: JsonObject) -> Json:
    text = b""
    async with aclosing(call.service.host.export(_id(arguments), call.bearer)) as pieces:
        async for piece in pieces:
            text += piece
            if len(text) > MAX_EXPORT:
                raise TooLarge("EXPORT_TOO_LARGE", f"An export of over {MAX_EXPORT:,} bytes comes only over REST.")
    return await call.work(lambda: json.loads(text), heavy=True)


async def _create(call: Call, arguments: JsonObject) -> JsonObject:
    call.service.new_matches.take(call.client)
    return await call.service.host.create(_body(NewMatch, arguments), CreateArguments.read(arguments).idempotency_key)


async def _join(call: Call, arguments: JsonObject) -> JsonObject:
    asked = JoinArguments.read(arguments)
    return await call.service.host.join(asked.id, _body(JoinRequest, arguments), asked.idempotency_key)


async def _resolve(call: Call, arguments: JsonObject, **implied: str) -> JsonObject:
    asked, body = ActionArguments.read(arguments | implied), _body(ActionRequest, arguments)
    return await call.service.host.act(asked.id, call.bearer, asked.operation, body, asked.idempotency_key)


async def _admit(call: Call, arguments: JsonObject) -> JsonObject:
    return await call.service.host.admit_spectators(_id(arguments), call.bearer)


async def _delete(call: Call, arguments: JsonObject) -> str:
    await call.service.host.delete(_id(arguments), call.bearer)
    return _id(arguments)


async def _follow_events(call: Call, arguments: JsonObject) -> AsyncIterator[JsonObject]:
    asked = FollowArguments.read(arguments)
    async with aclosing(call.service.host.follow(asked.id, call.bearer, asked.after)) as pages:
        async for page in pages:
            for event in page.events if page else ():
                yield event


async def _follow_state(call: Call, arguments: JsonObject) -> AsyncIterator[JsonObject]:
    past_every_event = MAX_EVENTS + 1
    async with aclosing(call.service.host.follow(_id(arguments), call.bearer, past_every_event)) as pages:
        async for page in pages:
            if page:
                yield await call.service.host.state_for(page.viewer)


def _id(arguments: JsonObject) -> str:
    return MatchArguments.read(arguments).id


def _body(model: type[Model], arguments: JsonObject) -> JsonObject:
    return {name: value for name, value in arguments.items() if name in model.model_fields}


QUERIES = [
    rest.match.as_field(_state, MatchArguments, price=PRICE),
    rest.match_events.as_field(_events, EventsArguments, answer=connection_of(MatchEvent), price=PRICE, size=MAX_LIMIT),
    rest.match_operations.as_field(_operations, MatchArguments, answer=tuple[MatchOperation, ...], price=PRICE),
    rest.match_odds.as_field(_odds, OddsArguments, price=ODDS_PRICE),
    rest.match_export.as_field(_export, MatchArguments, answer=JsonObject, price=EXPORT_PRICE),
]
_DELETE = f"{rest.delete_match.description} It gives the id."
MUTATIONS = [
    rest.create_match.as_field(_create, CreateArguments, price=PRICE),
    rest.join_match.as_field(_join, JoinArguments, price=PRICE),
    rest.resolve_in_match.as_field(_resolve, ActionArguments, price=PRICE),
    rest.admit_spectators.as_field(_admit, MatchArguments, price=PRICE),
    rest.delete_match.as_field(_delete, MatchArguments, description=_DELETE, answer=str, price=PRICE),
]
_EVENTS = "Each event of a match, with no gap and no repeat, until the match ends."
_STATES = "The state of a match at once and after each change, until the match ends."
SUBSCRIPTIONS = [
    Field("matchEvents", _EVENTS, _follow_events, MatchEvent, FollowArguments, price=PRICE),
    Field("match", _STATES, _follow_state, MatchState, MatchArguments, price=PRICE),
]


def for_move(move: TypedMove) -> Field:
    resolve = partial(_resolve, operation=move.name)
    return rest.for_move(move).as_field(resolve, move.request(MoveArguments), nullable=True, price=PRICE)


def for_odds_of_move(move: TypedMove) -> Field:
    count = partial(_odds, operation=move.name)
    return rest.for_odds_of_move(move).as_field(count, move.request(MoveOddsArguments), price=ODDS_PRICE)
