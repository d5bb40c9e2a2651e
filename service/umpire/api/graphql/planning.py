"""All that can be settled about a query before its variables are known, which is kept for its next use."""

from dataclasses import dataclass
from inspect import iscoroutinefunction

from graphql import (
    DocumentNode,
    FieldNode,
    GraphQLError,
    OperationDefinitionNode,
    OperationType,
    Token,
    TokenKind,
    get_operation_ast,
    value_from_ast_untyped,
)

from umpire.api.declarations import Field, Keep
from umpire.api.graphql.cost import Costs
from umpire.api.graphql.errors import Rejected, as_error, coded
from umpire.api.graphql.parsing import faults, parsed
from umpire.api.graphql.resolvers import sent_arguments
from umpire.api.graphql.schema import Checked, Schema
from umpire.api.shapes import check
from umpire.rulebook.library import Library
from umpire.wire.documents import JsonObject
from umpire.wire.errors import UmpireError

LIGHT_COST = 4000
TOKEN_BYTES = 700  # What a token takes in memory, with its share of the syntax tree.


@dataclass(frozen=True)
class Plan:
    query: Checked
    operation: OperationDefinitionNode
    keep: Keep
    awaits: bool
    """True if a resolver waits for something, so that it has to run on the event loop."""
    heavy: bool
    large: bool
    size: int
    selections: dict[tuple[str, int], object] | None

    def variables(self, sent: JsonObject | None) -> JsonObject:
        return _variables(self.operation, sent)

    def keeps_answer(self, sent: JsonObject | None) -> bool:
        """An answer is kept with its request, where a variable that the operation does not use could be a secret."""
        used = (each.variable.name.value for each in self.operation.variable_definitions or ())
        return self.keep is Keep.ANSWER and (sent or {}).keys() <= set(used)


class Planner:
    def __init__(self, schema: Schema, library: Library) -> None:
        self._schema = schema
        self._costs = Costs(schema, library)
        self._private = {
            field.name for field in schema.declared.values() if field.keep is Keep.NOTHING and not field.on
        }

    def plan(self, text: str, name: str | None, variables: JsonObject | None) -> Plan:
        """The plan of one operation, or Rejected. The variables serve only to word a refusal."""
        document, tokens = parsed(text)
        operation = get_operation_ast(document, name)
        if errors := faults(self._schema.core, document):
            raise Rejected(*(self.argument_errors(operation, variables) if operation else []), *errors)
        if operation is None:
            raise Rejected(coded(GraphQLError("Set operationName to one of the query's operations."), "INVALID_QUERY"))
        try:
            estimate = self._costs.estimate(document, operation)
        except UmpireError as refusal:
            raise Rejected(as_error(refusal)) from None
        query = Checked(text)
        query.document = document
        keep = self._keep(document, operation, estimate.declared, tokens)
        awaits = any(iscoroutinefunction(each.resolve) for each in estimate.declared)
        heavy, large = any(each.heavy for each in estimate.declared), estimate.cost > LIGHT_COST
        size = len(tokens) * TOKEN_BYTES + 3 * len(text)
        # Through fragments, a short query can select more than its size accounts for.
        fixed = not any(token.kind in (TokenKind.AT, TokenKind.SPREAD) for token in tokens)
        return Plan(query, operation, keep, awaits, heavy, large, size, {} if fixed else None)

    def _keep(
        self, document: DocumentNode, operation: OperationDefinitionNode, fields: list[Field], tokens: list[Token]
    ) -> Keep:
        roots = {field.keep for field in fields if not field.on}
        private = Keep.NOTHING in roots
        if sum(isinstance(each, OperationDefinitionNode) for each in document.definitions) > 1:
            private = any(token.value in self._private for token in tokens)
        # A secret can be written into a query only as a string.
        if private and any(token.kind in (TokenKind.STRING, TokenKind.BLOCK_STRING) for token in tokens):
            return Keep.NOTHING
        return Keep.ANSWER if roots <= {Keep.ANSWER} and operation.operation is OperationType.QUERY else Keep.QUERY

    def argument_errors(self, operation: OperationDefinitionNode, variables: JsonObject | None) -> list[GraphQLError]:
        """What REST would say of the arguments, for when GraphQL refuses them first in words of its own."""
        root = self._schema.core.get_root_type(operation.operation)
        for node in operation.selection_set.selections:
            if not (root and isinstance(node, FieldNode)):
                continue
            field = self._schema.declared.get((root.name, node.name.value))
            if field and field.arguments:
                try:
                    check(field.arguments, sent_arguments(node, _variables(operation, variables)))
                except UmpireError as refusal:
                    return [as_error(refusal)]
        return []


def _variables(operation: OperationDefinitionNode, sent: JsonObject | None) -> JsonObject:
    """The variables as they were sent, with the query's own defaults."""
    definitions = operation.variable_definitions or ()
    defaults = {
        each.variable.name.value: value_from_ast_untyped(each.default_value)
        for each in definitions
        if each.default_value
    }
    return defaults | (sent or {})
