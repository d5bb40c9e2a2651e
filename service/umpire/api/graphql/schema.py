"""The Strawberry schema of some features."""

from collections.abc import Sequence
from typing import Any

import strawberry
from graphql import DocumentNode, GraphQLError, GraphQLObjectType, GraphQLSchema
from strawberry.extensions import SchemaExtension
from strawberry.extensions.runner import SchemaExtensionsRunner
from strawberry.schema.config import StrawberryConfig
from strawberry.types import ExecutionContext

from umpire.api.declarations import Feature
from umpire.api.graphql.errors import explain
from umpire.api.graphql.executor import LEAVES, Executor
from umpire.api.graphql.resolvers import Leaf
from umpire.api.graphql.types import SCALARS, Types
from umpire.rulebook.manifest import LISTS


class Checked(str):
    """The text of a query that has been parsed and validated already."""

    document: DocumentNode


class Schema(strawberry.Schema):
    def __init__(self, features: Sequence[Feature]) -> None:
        types = Types([field for feature in features for field in feature.fields])
        queries = [field for feature in features for field in feature.queries]
        mutations = [field for feature in features for field in feature.mutations]
        subscriptions = [field for feature in features for field in feature.subscriptions]
        super().__init__(
            types.root("Query", "Reading, odds and checks. None of these changes anything.", queries),
            types.root("Mutation", "Playing the rules, which may roll dice.", mutations),
            types.root("Subscription", "Events as they happen.", subscriptions) if subscriptions else None,
            types=[types.output(model) for _, model in LISTS.values()],
            execution_context_class=Executor,
            config=StrawberryConfig(auto_camel_case=False, scalar_map=SCALARS),
        )
        self.declared = types.declared
        self.core: GraphQLSchema = self._schema
        # Strawberry's own wrappers would turn arguments into objects, where ours want them as they were sent.
        for (owner, name), resolver in types.resolvers.items():
            if isinstance(kind := self.core.type_map[owner], GraphQLObjectType):
                if kind is self.core.subscription_type:
                    kind.fields[name].subscribe, resolver = resolver, lambda event, _info, /, **_: event
                kind.fields[name].resolve = resolver
                if isinstance(resolver, Leaf):
                    kind.extensions.setdefault(LEAVES, set()).add(name)

    def create_extensions_runner(
        self, execution_context: ExecutionContext, extensions: list[SchemaExtension]
    ) -> SchemaExtensionsRunner:
        if isinstance(execution_context.query, Checked):
            execution_context.graphql_document = execution_context.query.document
            execution_context.pre_execution_errors = []
        return super().create_extensions_runner(execution_context, extensions)

    def process_errors(self, errors: list[GraphQLError], execution_context: Any = None) -> None:
        for error in errors:
            explain(error, execution_context.context.request_id)
