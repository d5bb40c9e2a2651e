"""The GraphQL fields of matches. Each takes its token from `Authorization`, as REST does."""

import json
from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Annotated

import pydantic

from umpire.api.declarations import Field
from umpire.api.http.call import Call
from umpire.api.http.limiter import Limiter
from umpire.api.matches import about
from umpire.api.matches.moves import TypedMove
from umpire.api.paging import DEFAULT_LIMIT, MAX_LIMIT, Count, Cursor, as_connection, connection_of
from umpire.engine.documents import Odds
from umpire.games.match_state import MatchState
from umpire.matches.documents import (
    MAX_EVENTS,
    ActionAnswer,
    ActionRequest,
    CreatedMatch,
    JoinedMatch,
    JoinRequest,
    MatchEvent,
    MatchOddsRequest,
    NewMatch,
    SequenceNumber,
    SpectatorPass,
)
from umpire.matches.hosting.host import Host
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

    idempotency_key: Annotated[str | None, pydantic.Field(description=about.SEAT_KEY)] = None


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

    idempotency_key: Annotated[str | None, pydantic.Field(description=about.IDEMPOTENCY)] = None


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


class MatchFields:
    def __init__(self, host: Host, creations: Limiter) -> None:
        self._host = host
        self._creations = creations

    def queries(self) -> list[Field]:
        events, operations = connection_of(MatchEvent), tuple[MatchOperation, ...]
        return [
            Field("match", about.STATE, self._state, MatchState, MatchArguments, price=PRICE),
            Field("matchEvents", about.EVENTS, self._events, events, EventsArguments, price=PRICE, size=MAX_LIMIT),
            Field("matchOperations", about.OPERATIONS, self._operations, operations, MatchArguments, price=PRICE),
            Field("matchOdds", about.ODDS, self._odds, Odds, OddsArguments, price=ODDS_PRICE),
            Field("matchExport", about.EXPORT, self._export, JsonObject, MatchArguments, price=EXPORT_PRICE),
        ]

    def mutations(self) -> list[Field]:
        return [
            Field("createMatch", about.CREATE, self._create, CreatedMatch, CreateArguments, price=PRICE),
            Field("joinMatch", about.JOIN, self._join, JoinedMatch, JoinArguments, price=PRICE),
            Field("resolveInMatch", about.RESOLVE, self._resolve, ActionAnswer, ActionArguments, price=PRICE),
            Field("admitSpectators", about.SPECTATORS, self._admit, SpectatorPass, MatchArguments, price=PRICE),
            Field("deleteMatch", f"{about.DELETE} It gives the id.", self._delete, str, MatchArguments, price=PRICE),
        ]

    def resolving(self, move: TypedMove) -> Field:
        async def resolve(call: Call, arguments: JsonObject) -> JsonObject:
            return await self._resolve(call, arguments | {"operation": move.name})

        name, arguments = f"resolve{move.title}InMatch", move.request(MoveArguments)
        return Field(name, move.description, resolve, move.answer, arguments, nullable=True, price=PRICE)

    def counting(self, move: TypedMove) -> Field:
        async def count(call: Call, arguments: JsonObject) -> JsonObject:
            return await self._odds(call, arguments | {"operation": move.name})

        name, description = f"odds{move.title}InMatch", about.ODDS_OF.format(move.name)
        return Field(name, description, count, Odds, move.request(MoveOddsArguments), price=ODDS_PRICE)

    def subscriptions(self) -> list[Field]:
        events = "Each event of a match, with no gap and no repeat, until the match ends."
        states = "The state of a match at once and after each change, until the match ends."
        return [
            Field("matchEvents", events, self._follow_events, MatchEvent, FollowArguments, price=PRICE),
            Field("match", states, self._follow_state, MatchState, MatchArguments, price=PRICE),
        ]

    async def _state(self, call: Call, arguments: JsonObject) -> JsonObject:
        return await self._host.state(_id(arguments), call.bearer)

    async def _events(self, call: Call, arguments: JsonObject) -> JsonObject:
        asked = EventsArguments.read(arguments)
        after = about.sequence_at(asked.after, "/after", 0)
        limit = DEFAULT_LIMIT if asked.first is None else asked.first
        page = await self._host.events(asked.id, call.bearer, after, limit)
        cursors = [str(event["sequence"]) for event in page.events]
        return as_connection(page.events, cursors, page.viewer.snapshot.sequence, earlier=after > 0, later=page.more)

    async def _operations(self, call: Call, arguments: JsonObject) -> list[JsonObject]:
        return list((await self._host.operations(_id(arguments), call.bearer)).values())

    async def _odds(self, call: Call, arguments: JsonObject) -> JsonObject:
        asked = OddsArguments.read(arguments)
        viewer = await self._host.viewer(asked.id, call.bearer)
        return await call.work(lambda: viewer.odds(asked.operation, {"input": asked.input}), heavy=True)

    async def _export(self, call: Call, arguments: JsonObject) -> Json:
        text = b""
        async with aclosing(self._host.export(_id(arguments), call.bearer)) as pieces:
            async for piece in pieces:
                text += piece
                if len(text) > MAX_EXPORT:
                    raise TooLarge("EXPORT_TOO_LARGE", f"An export of over {MAX_EXPORT:,} bytes comes only over REST.")
        return await call.work(lambda: json.loads(text), heavy=True)

    async def _create(self, call: Call, arguments: JsonObject) -> JsonObject:
        self._creations.take(call.client)
        return await self._host.create(_body(NewMatch, arguments), CreateArguments.read(arguments).idempotency_key)

    async def _join(self, _: Call, arguments: JsonObject) -> JsonObject:
        asked = JoinArguments.read(arguments)
        return await self._host.join(asked.id, _body(JoinRequest, arguments), asked.idempotency_key)

    async def _resolve(self, call: Call, arguments: JsonObject) -> JsonObject:
        asked, body = ActionArguments.read(arguments), _body(ActionRequest, arguments)
        return await self._host.act(asked.id, call.bearer, asked.operation, body, asked.idempotency_key)

    async def _admit(self, call: Call, arguments: JsonObject) -> JsonObject:
        return await self._host.admit_spectators(_id(arguments), call.bearer)

    async def _delete(self, call: Call, arguments: JsonObject) -> str:
        await self._host.delete(_id(arguments), call.bearer)
        return _id(arguments)

    async def _follow_events(self, call: Call, arguments: JsonObject) -> AsyncIterator[JsonObject]:
        asked = FollowArguments.read(arguments)
        async with aclosing(self._host.follow(asked.id, call.bearer, asked.after)) as pages:
            async for page in pages:
                for event in page.events if page else ():
                    yield event

    async def _follow_state(self, call: Call, arguments: JsonObject) -> AsyncIterator[JsonObject]:
        past_every_event = MAX_EVENTS + 1
        async with aclosing(self._host.follow(_id(arguments), call.bearer, past_every_event)) as pages:
            async for page in pages:
                if page:
                    yield await self._host.state_for(page.viewer)


def _id(arguments: JsonObject) -> str:
    return MatchArguments.read(arguments).id


def _body(model: type[Model], arguments: JsonObject) -> JsonObject:
    return {name: value for name, value in arguments.items() if name in model.model_fields}
