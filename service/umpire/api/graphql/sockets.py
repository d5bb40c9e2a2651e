"""GraphQL over a WebSocket (graphql-transport-ws), under the same limits as over HTTP."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing
from datetime import timedelta
from json import JSONDecodeError
from typing import Any

from graphql import OperationType
from starlette.websockets import WebSocket
from strawberry.asgi import GraphQL
from strawberry.subscriptions import GRAPHQL_TRANSPORT_WS_PROTOCOL
from strawberry.types.execution import PreExecutionError

from umpire.api.graphql.errors import Rejected, as_error
from umpire.api.graphql.runner import Request, Runner
from umpire.api.http.call import Call
from umpire.wire.documents import read_json
from umpire.wire.errors import UmpireError

MAX_OPERATIONS = 20
INIT_SECONDS = 10


async def serve(runner: Runner, call: Call, path: str, socket: WebSocket) -> None:
    try:
        call.service.requests.take(call.client)
    except UmpireError:
        return await socket.close()
    if path != "/graphql":
        return await socket.close()
    limited: Any = _LimitedSchema(runner)
    view = _View(
        limited,
        subscription_protocols=[GRAPHQL_TRANSPORT_WS_PROTOCOL],
        connection_init_wait_timeout=timedelta(seconds=INIT_SECONDS),
        max_subscriptions_per_connection=MAX_OPERATIONS,
        allowed_origins=["*"],  # No cookie is ever read.
    )
    await view.run(socket, context=call)
    return None


class _View(GraphQL[Call, None]):
    def decode_json(self, data: str | bytes) -> object:
        try:
            return read_json(data)
        except UmpireError as refusal:
            raise JSONDecodeError(refusal.detail, "", 0) from None


class _LimitedSchema:
    """Stands in for the schema, so that each operation is counted, planned and priced before Strawberry runs it."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner

    def __getattr__(self, name: str) -> Any:
        return getattr(self._runner.schema, name)

    async def stream(self, query: object, **given: Any) -> AsyncIterator[Any]:
        sent = {"query": query, "variables": given.get("variable_values"), "operationName": given.get("operation_name")}
        return self._results(given["context_value"], sent)

    async def _results(self, call: Call, sent: dict[str, object]) -> AsyncIterator[Any]:
        runner = self._runner
        try:
            call.service.requests.take(call.client)
            request = Request.read(sent)
            plan = await runner.plan(call, request)
            if plan.operation.operation is not OperationType.SUBSCRIPTION:
                yield await runner.run(call, plan, request, lambda result: result)
                return
            async with aclosing(runner.subscribe(call, plan, request)) as results:
                async for result in results:
                    yield result
            if call.service.closing:
                # A client takes `complete` as final. uvicorn is about to close with 1012, after which it comes back.
                await asyncio.Future()
        except Rejected as rejection:
            yield PreExecutionError(None, rejection.errors)
        except UmpireError as refusal:
            yield PreExecutionError(None, [as_error(refusal)])
