"""All that can be settled about a query before its variables are known, which is kept for its next use."""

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
    type_from_ast,
    value_from_ast_untyped,
)

from umpire.api.declarations import Field, Keep
from umpire.api.graphql.cost import Costs
from umpire.api.graphql.errors import Rejected, as_error, with_code
from umpire.api.graphql.parsing import count_operations, fragments_of, parse_query, validation_errors
from umpire.api.graphql.schema import Schema
from umpire.api.graphql.selections import Fragments, Selections
from umpire.api.graphql.variables import arguments_of, compile_type_check
from umpire.api.shapes import check
from umpire.rulebook.library import Library
from umpire.wire.documents import JsonObject
from umpire.wire.errors import UmpireError

TOKEN_BYTES = 1000  # What a token takes in memory, with its share of the syntax tree and of the compiled fields.


class Plan:
    def __init__(
        self,
        schema: Schema,
        operation: OperationDefinitionNode,
        fragments: Fragments,
        fields: list[Field],
        tokens: list[Token],
        keep: Keep,
        cost: float | None,
    ) -> None:
        self.schema = schema
        self.operation = operation
        self.fragments = fragments
        self.keep = keep
        self.cost = cost
        """None if it depends on the variables."""
        self.root_type = operation.operation.value.capitalize()
        self.awaits = any(iscoroutinefunction(each.resolve) for each in fields)
        """True if a resolver waits for something, so that it has to run on the event loop."""
        self.reads_on_loop = any(iscoroutinefunction(each.resolve) and not each.heavy for each in fields)
        """True if a resolver reads its arguments on the event loop, as those of matches do."""
        self.heavy = any(each.heavy for each in fields)
        self.immutable = all(each.immutable for each in fields)
        self.size = len(tokens) * TOKEN_BYTES + 3 * tokens[-1].end
        self._most_compiled = len(tokens)
        self._selections: Selections | None = None
        self._defaults = _defaults(operation)
        self._types = {
            each.variable.name.value: type_from_ast(schema.core, each.type)
            for each in operation.variable_definitions or ()
        }
        self.surely_accepts = compile_type_check(self._types)
        """True of variables that are sure to be of their types. Otherwise graphql-core has to check them."""
        directives = any(token.kind is TokenKind.AT for token in tokens)
        self._flags = [name for name, kind in self._types.items() if directives and "Boolean" in str(kind)]

    def variables(self, sent: JsonObject | None) -> JsonObject:
        """The variables as they were sent, with the query's own defaults."""
        return self._defaults | (sent or {})

    def selections(self, variables: JsonObject) -> Selections:
        flags, kept = self._flags and [variables.get(name, ()) for name in self._flags], self._selections
        return kept if kept and kept.flags == flags else Selections(self.schema, self.fragments, flags)

    def remember(self, selections: Selections) -> None:
        """Through fragments, a short query can compile to more than its size accounts for."""
        self._selections = selections if selections.size <= self._most_compiled else None

    def keeps_answer(self, sent: JsonObject | None) -> bool:
        """An answer is kept with its request, where a variable that the operation does not use could be a secret."""
        return self.keep is Keep.ANSWER and (sent or {}).keys() <= self._types.keys()


class Planner:
    def __init__(self, schema: Schema, library: Library) -> None:
        self._schema = schema
        self._costs = Costs(schema, library)
        fields = (each for each in schema.sources.values() if isinstance(each, Field))
        self._private = {field.name for field in fields if field.keep is Keep.NOTHING and not field.on}

    def plan(self, text: str, name: str | None, variables: JsonObject | None) -> Plan:
        """The plan of one operation, or Rejected. The variables serve only to word a refusal."""
        document, tokens = parse_query(text)
        operation, fragments = get_operation_ast(document, name), fragments_of(document)
        if errors := validation_errors(self._schema.core, document, tokens):
            raise Rejected(*(argument_errors(self._schema, operation, variables) if operation else []), *errors)
        if operation is None:
            raise Rejected(
                with_code(GraphQLError("Set operationName to one of the query's operations."), "INVALID_QUERY")
            )
        estimate = self._costs.estimate(operation, fragments, None)
        keep = self._keep(document, operation, estimate.declared, tokens)
        cost = None if estimate.varies else estimate.cost
        return Plan(self._schema, operation, fragments, estimate.declared, tokens, keep, cost)

    def price(self, plan: Plan, variables: JsonObject | None) -> float:
        """What a plan costs with these variables, or Rejected."""
        return self._costs.estimate(plan.operation, plan.fragments, plan.variables(variables)).cost

    def _keep(
        self, document: DocumentNode, operation: OperationDefinitionNode, fields: list[Field], tokens: list[Token]
    ) -> Keep:
        roots = {field.keep for field in fields if not field.on}
        private = Keep.NOTHING in roots
        if count_operations(document) > 1:
            private = any(token.value in self._private for token in tokens)
        # A secret can be written into a query only as a string.
        if private and any(token.kind in (TokenKind.STRING, TokenKind.BLOCK_STRING) for token in tokens):
            return Keep.NOTHING
        return Keep.ANSWER if roots <= {Keep.ANSWER} and operation.operation is OperationType.QUERY else Keep.QUERY


def argument_errors(schema: Schema, operation: OperationDefinitionNode, sent: JsonObject | None) -> list[GraphQLError]:
    """What REST would say of the arguments, for when GraphQL refuses them first in words of its own."""
    root = operation.operation.value.capitalize()
    for node in operation.selection_set.selections:
        field = schema.sources.get((root, node.name.value)) if isinstance(node, FieldNode) else None
        if isinstance(node, FieldNode) and isinstance(field, Field) and field.arguments:
            try:
                check(field.arguments, arguments_of(node.arguments, _defaults(operation) | (sent or {})))
            except UmpireError as refusal:
                return [as_error(refusal)]
    return []


def _defaults(operation: OperationDefinitionNode) -> JsonObject:
    return {
        each.variable.name.value: value_from_ast_untyped(each.default_value)
        for each in operation.variable_definitions or ()
        if each.default_value
    }
