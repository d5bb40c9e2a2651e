"""Running one GraphQL request, for either transport."""

from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from functools import partial
from hashlib import sha256
from typing import NamedTuple, TypeVar

from graphql import GraphQLError
from strawberry.types import ExecutionResult

from umpire.api.declarations import Feature, Field, Keep
from umpire.api.graphql.errors import Rejected, with_code
from umpire.api.graphql.execution import Execution
from umpire.api.graphql.plans import Plan, Planner
from umpire.api.graphql.schema import Schema
from umpire.api.http.cache import Cache
from umpire.api.http.call import Call
from umpire.api.service import Service
from umpire.wire.documents import Json, JsonObject
from umpire.wire.errors import TooLarge, Unreadable

T = TypeVar("T")

CACHE_BYTES = 12_000_000
LIGHT_QUERY = 600
LIGHT_COST = 10_000
MAX_AWAITING_BODY = 250_000

_PARTS = {"query": str, "operationName": str, "variables": dict, "extensions": dict}


class Request(NamedTuple):
    query: str | None
    name: str | None
    variables: JsonObject | None
    hash: str | None
    """That of an automatic persisted query."""

    @classmethod
    def read(cls, document: Json) -> "Request":
        if not isinstance(document, dict):
            raise Unreadable("INVALID_REQUEST", 'A GraphQL request is one object, with a "query".')
        for part, value in document.items():
            if value is not None and not isinstance(value, kind := _PARTS.get(part, object)):
                raise Unreadable("INVALID_REQUEST", f'"{part}" should be {"a string" if kind is str else "an object"}.')
        persisted = (document.get("extensions") or {}).get("persistedQuery")
        hash = persisted.get("sha256Hash") if isinstance(persisted, dict) and persisted.get("version") == 1 else None
        if persisted is not None and not isinstance(hash, str):
            raise Unreadable("INVALID_REQUEST", 'A persistedQuery has "version": 1 and a "sha256Hash".')
        if document.get("query") is None and hash is None:
            raise Unreadable("INVALID_REQUEST", 'The request has no "query".')
        return cls(document.get("query"), document.get("operationName") or None, document.get("variables"), hash)


class Runner:
    def __init__(self, service: Service, features: list[Feature]) -> None:
        self.schema = Schema(features)
        self.plans: Cache[Plan] = Cache(CACHE_BYTES)
        self._planner = Planner(self.schema, service.referee.library)

    async def plan(self, call: Call, request: Request) -> Plan:
        """Plans are kept by their query's hash, so the one cache serves persisted queries too."""
        text = request.query
        hash = (request.hash or "").lower() if text is None else sha256(text.encode()).hexdigest()
        if request.hash is not None and request.hash.lower() != hash:
            raise Unreadable("WRONG_HASH", "The sha256Hash is not that of the query.")
        if plan := self.plans.get((hash, request.name)):
            return plan
        if text is None:
            raise Rejected(with_code(GraphQLError("PersistedQueryNotFound"), "PERSISTED_QUERY_NOT_FOUND"))
        plan = await call.work(
            lambda: self._planner.plan(text, request.name, request.variables), large=len(text) > LIGHT_QUERY
        )
        if plan.keep is not Keep.NOTHING:
            self.plans.put((hash, request.name), plan, plan.size)
        return plan

    async def run(self, call: Call, plan: Plan, request: Request, finish: Callable[[ExecutionResult], T]) -> T:
        """Run a query or a mutation. `finish` shares its job, so a large answer is also encoded off the loop."""
        large = (plan.cost or await self._price(call, plan, request)) > LIGHT_COST
        if not plan.awaits:
            return await call.work(
                lambda: finish(_result(Execution(plan, call, request.variables).run())), heavy=plan.heavy, large=large
            )
        if plan.reads_on_loop and len(call.body) > MAX_AWAITING_BODY:
            raise TooLarge("TOO_LARGE", f"The limit for these fields is a body of {MAX_AWAITING_BODY:,} bytes.")
        execution = await call.work(lambda: Execution(plan, call, request.variables))
        await execution.run_async(partial(call.work, heavy=plan.heavy, large=large))
        return await call.work(lambda: finish(_result(execution)), large=large)

    async def subscribe(self, call: Call, plan: Plan, request: Request) -> AsyncGenerator[ExecutionResult]:
        large = (plan.cost or await self._price(call, plan, request)) > LIGHT_COST
        first = Execution(plan, call, request.variables)
        field = first.fields[0]  # Validation leaves a subscription just one.
        assert isinstance(field.source, Field)
        arguments: JsonObject = {}

        def answer(event: Json | Exception) -> ExecutionResult:
            execution = Execution(plan, call, request.variables)
            execution.set_root_answer(field, arguments, event)
            return _result(execution.run())

        try:
            arguments = first.arguments(field)
            async with aclosing(field.source.resolve(call, arguments)) as events:
                async for event in events:
                    yield await call.work(partial(answer, event), heavy=plan.heavy, large=large)
        except Exception as error:
            yield answer(error)

    async def _price(self, call: Call, plan: Plan, request: Request) -> float:
        large = len(request.query or "") > LIGHT_QUERY or request.query is None
        return await call.work(lambda: self._planner.price(plan, request.variables), large=large)


def _result(execution: Execution) -> ExecutionResult:
    return ExecutionResult(execution.data, execution.errors or None)
