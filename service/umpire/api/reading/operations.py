"""The operations that a ruleset offers, each with its schemas and a few examples."""

import json
from functools import partial

from umpire.api.about import schema_file
from umpire.api.declarations import Endpoint, Field, Keep, endpoint
from umpire.api.examples import examples_of
from umpire.api.graphql.nodes import SCOPE
from umpire.api.http.call import Call
from umpire.api.paging import ConnectionArguments, PageQuery, connection, connection_of, page, page_of
from umpire.api.reading import documents
from umpire.engine.needs import needs_of
from umpire.engine.operation import AnyOperation
from umpire.engine.referee import Referee
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import JsonObject
from umpire.wire.model import Model, Name

PRICE = 5000

_PATH = "/v1/rulesets/{ruleset}/operations"


class OperationsArguments(ConnectionArguments):
    """Whose operations."""

    ruleset: Name | None = None
    """Only those that this ruleset offers, with its examples. Left out, every operation."""


def declare(referee: Referee) -> tuple[list[Endpoint], list[Field]]:
    def offered(ruleset: Ruleset | None) -> dict[str, AnyOperation]:
        return {each.name: each for each in referee.offered(ruleset)} if ruleset else referee.operations

    @endpoint("GET", _PATH, query=PageQuery, answer=page_of(documents.Operation), keep=Keep.ANSWER)
    def list_operations(call: Call) -> JsonObject:
        """The operations that the ruleset offers."""
        ruleset = call.ruleset(call.path["ruleset"])
        return page(offered(ruleset), call.query, partial(_described, ruleset))

    @endpoint("GET", _PATH + "/{operation}", answer=documents.Operation, keep=Keep.ANSWER)
    def get_operation(call: Call) -> JsonObject:
        """One operation."""
        ruleset = call.ruleset(call.path["ruleset"])
        return _described(ruleset, referee.operation(call.path["operation"], ruleset))

    def of_ruleset(_: Call, sent: JsonObject, parent: JsonObject) -> JsonObject:
        ruleset = referee.library.ruleset(parent[SCOPE])
        return connection(offered(ruleset), ConnectionArguments.read(sent), partial(_described, ruleset))

    def of_any(call: Call, sent: JsonObject) -> JsonObject:
        asked = OperationsArguments.read(sent)
        ruleset = call.ruleset(asked.ruleset) if asked.ruleset else None
        return connection(offered(ruleset), asked, lambda each: _described(ruleset or home(each), each))

    def home(operation: AnyOperation) -> Ruleset:
        return max(referee.library.newest.values(), key=lambda each: (operation.offered_by(each), len(each.lineage)))

    answer, size = connection_of(documents.Operation), len(referee.operations)
    field = partial(list_operations.as_field, name="operations", answer=answer, size=size, price=PRICE)
    return [list_operations, get_operation], [
        field(of_ruleset, ConnectionArguments, on=documents.Ruleset),
        field(of_any, OperationsArguments, description="The operations."),
    ]


def _described(ruleset: Ruleset, operation: AnyOperation) -> JsonObject:
    input: type[Model] = operation.input
    return {
        "name": operation.name,
        "description": operation.description,
        "hasOdds": operation.rolls,
        "inputSchema": json.loads(schema_file(f"{operation.name}-input").read_bytes()),
        "needs": needs_of(input),
        "outcomeSchema": json.loads(schema_file(f"{operation.name}-outcome").read_bytes()),
        "examples": [
            example.as_json() | {"ruleset": ruleset.id, "rule": record.ref, "name": record.name}
            for record, example in examples_of(operation.name, ruleset)
        ],
    }
