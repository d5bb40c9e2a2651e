"""GraphQL over HTTP, as its specification has it, with automatic persisted queries."""

from functools import partial

from graphql import GraphQLError, OperationType
from strawberry.http.ides import get_graphql_ide_html
from strawberry.types import ExecutionResult

from umpire.api.declarations import JSON, Feature
from umpire.api.graphql.errors import Rejected, as_error, with_code
from umpire.api.graphql.plans import Plan
from umpire.api.graphql.runner import Request, Runner
from umpire.api.graphql.sockets import serve
from umpire.api.http.answers import FRESH, IMMUTABLE, NO_STORE, PROBLEM, Answer
from umpire.api.http.bodies import require_json
from umpire.api.http.call import LIGHT_BODY, Call
from umpire.api.http.refusals import WrongMethod, headers_of, problem
from umpire.api.service import Service
from umpire.wire.documents import JsonObject, read_json, write_json
from umpire.wire.errors import UmpireError
from umpire.wire.model import MAX_ERRORS

GRAPHQL_RESPONSE = "application/graphql-response+json"


class Transport:
    def __init__(self, service: Service, features: list[Feature]) -> None:
        self.runner = Runner(service, features)
        self.serve_socket = partial(serve, self.runner)

    async def answer(self, call: Call) -> Answer:
        accept, posted = call.headers.get(b"accept", b""), call.scope["method"] == "POST"
        if not posted and (b"text/html" in accept or not call.scope["query_string"]) and b"json" not in accept:
            return Answer(get_graphql_ide_html("graphiql").encode(), "text/html; charset=utf-8", cache=FRESH)
        modern = GRAPHQL_RESPONSE.encode() in accept
        media_type = f"{GRAPHQL_RESPONSE if modern else JSON}; charset=utf-8"
        try:
            if len(call.body) > LIGHT_BODY:
                await call.work(lambda: _posted(call))
            request = Request.read(_posted(call) if posted else _in_address(call))
            plan = await self.runner.plan(call, request)
            _check_operation(plan, posted=posted)
            return await self.runner.run(call, plan, request, partial(_encoded, call, media_type, plan, request))
        except Rejected as rejection:
            body = write_json({"errors": [error.formatted for error in rejection.errors]})
            return Answer(body, media_type, status=400 if modern else 200)
        except UmpireError as refusal:
            # It is a problem document and a GraphQL answer at once, so that both kinds of client can read it.
            body = write_json(problem(refusal, call.request_id) | {"errors": [as_error(refusal).formatted]})
            return Answer(body, media_type if modern else PROBLEM, status=refusal.status, headers=headers_of(refusal))


def _encoded(call: Call, media_type: str, plan: Plan, request: Request, result: ExecutionResult) -> Answer:
    document: JsonObject = {"data": result.data}
    cache = NO_STORE
    if result.errors:
        document["errors"] = [error.formatted for error in result.errors[:MAX_ERRORS]]
    elif plan.keeps_answer(request.variables):
        cache = IMMUTABLE if plan.immutable and 0 < call.pinned_rulesets == len(document["data"]) else FRESH
    return Answer(write_json(document), media_type, cache=cache).precompressed(call.headers)


def _posted(call: Call) -> object:
    require_json(call)
    return call.document


def _in_address(call: Call) -> JsonObject:
    sent = call.parameters()
    return {
        name: read_json(text or "null") if name in ("variables", "extensions") else text for name, text in sent.items()
    }


def _check_operation(plan: Plan, *, posted: bool) -> None:
    if plan.operation.operation is OperationType.SUBSCRIPTION:
        detail = "Subscribe over a WebSocket at this address, with the protocol graphql-transport-ws."
        raise Rejected(with_code(GraphQLError(detail), "INVALID_QUERY"))
    if plan.operation.operation is OperationType.MUTATION and not posted:
        raise WrongMethod("Send a mutation with POST.", "POST")
