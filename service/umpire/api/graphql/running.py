"""Running one GraphQL request, for either transport."""

import hashlib
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, TypeVar

from graphql import GraphQLError
from strawberry.types import ExecutionResult

from umpire.api.declarations import Feature, Keep
from umpire.api.graphql.errors import Rejected, coded
from umpire.api.graphql.executor import Execution
from umpire.api.graphql.planning import Plan, Planner
from umpire.api.graphql.schema import Schema
from umpire.api.http.cache import Cache
from umpire.api.http.call import Call
from umpire.api.service import Service
from umpire.wire.documents import Json, JsonObject
from umpire.wire.errors import TooLarge, Unreadable
from umpire.wire.model import MAX_ERRORS

T = TypeVar("T")

CACHE_BYTES = 12_000_000
LIGHT_QUERY = 600
MAX_AWAITING_BODY = 250_000  # The variables of an operation that waits are coerced on the event loop.

_PARTS = {"query": str, "operationName": str, "variables": dict, "extensions": dict}


@dataclass(frozen=True)
class Request:
    query: str | None
    name: str | None
    variables: JsonObject | None
    hash: str | None
    """That of an automatic persisted query."""

    @classmethod
    def read(cls, document: Json) -> "Request":
        if not isinstance(document, dict):
            raise Unreadable("INVALID_REQUEST", 'A GraphQL request is one object, with a "query".')
        for part, kind in _PARTS.items():
            if document.get(part) is not None and not isinstance(document[part], kind):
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
        self._library = service.referee.library

    @cached_property
    def _planner(self) -> Planner:
        return Planner(self.schema, self._library)

    async def plan(self, call: Call, request: Request) -> Plan:
        """Plans are kept by their query's hash, so the one cache serves persisted queries too."""
        text = request.query
        hash = (request.hash or "").lower() if text is None else hashlib.sha256(text.encode()).hexdigest()
        if request.hash is not None and request.hash.lower() != hash:
            raise Unreadable("WRONG_HASH", "The sha256Hash is not that of the query.")
        if plan := self.plans.get((hash, request.name)):
            return plan
        if text is None:
            raise Rejected(coded(GraphQLError("PersistedQueryNotFound"), "PERSISTED_QUERY_NOT_FOUND"))
        plan = await call.work(
            lambda: self._planner.plan(text, request.name, request.variables), large=len(text) > LIGHT_QUERY
        )
        if plan.keep is not Keep.NOTHING:
            self.plans.put((hash, request.name), plan, plan.size)
        return plan

    async def run(self, call: Call, plan: Plan, request: Request, finish: Callable[[ExecutionResult], T]) -> T:
        """Run a query or a mutation. `finish` shares its job, so a large answer is also encoded off the loop."""
        options = _options(call, plan, request, on_loop=plan.awaits)
        if plan.awaits:
            if len(call.body) > MAX_AWAITING_BODY:
                raise TooLarge("TOO_LARGE", f"The limit for these fields is a body of {MAX_AWAITING_BODY:,} bytes.")
            return finish(self._checked(await self.schema.execute(**options), plan, request))
        return await call.work(
            lambda: finish(self._checked(self.schema.execute_sync(**options), plan, request)),
            heavy=plan.heavy,
            large=plan.large,
        )

    async def subscribe(self, call: Call, plan: Plan, request: Request) -> AsyncGenerator[ExecutionResult]:
        async with aclosing(await self.schema.subscribe(**_options(call, plan, request, on_loop=True))) as results:
            async for result in results:
                yield self._checked(result, plan, request)

    def _checked(self, result: ExecutionResult, plan: Plan, request: Request) -> ExecutionResult:
        """The result, or Rejected if the variables were refused before anything ran."""
        errors = result.errors or []
        if errors and not errors[0].path and (errors[0].extensions or {}).get("code") == "INVALID_VARIABLE":
            raise Rejected(*self._planner.argument_errors(plan.operation, request.variables), *errors[:MAX_ERRORS])
        return result


def _options(call: Call, plan: Plan, request: Request, *, on_loop: bool) -> dict[str, Any]:
    work = partial(call.work, heavy=plan.heavy, large=plan.large) if on_loop else None
    execution = Execution(plan.variables(request.variables), plan.selections, work)
    return {
        "query": plan.query,
        "variable_values": request.variables,
        "context_value": call,
        "operation_name": request.name,
        "operation_extensions": {"execution": execution},
    }
