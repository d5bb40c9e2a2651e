"""The Strawberry schema of some features."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import strawberry
from graphql import DocumentNode, GraphQLError, GraphQLObjectType, GraphQLResolveInfo, GraphQLSchema, parse
from strawberry.extensions import SchemaExtension
from strawberry.schema.config import StrawberryConfig
from strawberry.types import ExecutionResult

from umpire.api.declarations import Feature
from umpire.api.graphql.errors import explain_execution_error
from umpire.api.graphql.types import SCALARS, Types
from umpire.rulebook.manifest import LISTS
from umpire.wire.documents import Json, JsonObject

Resolve = Callable[[Callable[[], Json], Any, GraphQLResolveInfo[Any]], Json]
"""Resolves any field, given Strawberry's own way to, the parent and the field's place."""


class Schema(strawberry.Schema):
    core: GraphQLSchema

    def __init__(self, features: Sequence[Feature]) -> None:
        types = Types(features)
        queries = [field for feature in features for field in (*feature.queries, *feature.typed_queries())]
        mutations = [field for feature in features for field in (*feature.mutations, *feature.typed_mutations())]
        subscriptions = [field for feature in features for field in feature.subscriptions]
        super().__init__(
            types.root("Query", "Reading, odds and checks. None of these changes anything.", queries),
            types.root("Mutation", "Playing the rules, which may roll dice.", mutations),
            types.root("Subscription", "Events as they happen.", subscriptions) if subscriptions else None,
            types=[types.output(model) for _, model in LISTS.values()],
            extensions=[_FromContext],
            config=StrawberryConfig(auto_camel_case=False, scalar_map=SCALARS),
        )
        self.sources = types.sources
        self.execute_valid(parse("{ __typename }"), {}, self._note_core, "")
        # Every field is resolved from `sources`, so what Strawberry attached to each would only take megabytes.
        nothing: dict[str, Any] = {}
        for kind in (each for name, each in self.core.type_map.items() if name[:2] != "__"):
            for field in getattr(kind, "fields", {}).values():
                field.extensions = nothing
                if isinstance(kind, GraphQLObjectType):
                    field.resolve = None

    def execute_valid(
        self, document: DocumentNode, variables: JsonObject, resolve: Resolve, request_id: str
    ) -> ExecutionResult:
        """Run the one operation of a document that has been validated."""
        context = [document, resolve]
        result = self.execute_sync(None, variables, context)
        for error in result.errors or ():
            explain_execution_error(error, request_id)
        # Strawberry's objects refer to each other, so they would hold a large answer until the collector next ran.
        data = result.data and result.data.copy()
        context.clear()
        (result.data or {}).clear()
        return ExecutionResult(data, result.errors)

    def process_errors(self, errors: list[GraphQLError], execution_context: Any = None) -> None:
        """Strawberry would log every refusal as a failure."""

    def _note_core(self, stock: Callable[[], Json], _: object, info: GraphQLResolveInfo[Any]) -> Json:
        """The one public way to graphql-core's schema is to be handed it while a query runs."""
        self.core = info.schema
        return stock()


class _FromContext(SchemaExtension):
    """Takes the document and the resolver from the context."""

    def on_operation(self) -> Iterator[None]:
        self.execution_context.graphql_document = self.execution_context.context[0]
        self.execution_context.validation_rules = ()
        yield

    def resolve(self, _next: Callable[..., Any], root: Any, info: Any, /, **arguments: Any) -> Any:  # type: ignore[override]
        return info.context[1](partial(_next, root, info, **arguments), root, info)
