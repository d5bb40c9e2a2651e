"""Answering one operation: each root field's resolver is called, and its JSON is projected onto the selection.

The projection knows only answers in which nothing goes wrong. A root field with an error anywhere, and introspection,
are handed to Strawberry, along with what the resolver has already given, so that no mutation runs twice.
"""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from inspect import iscoroutinefunction
from time import thread_time
from typing import Any

from graphql import (
    DocumentNode,
    FieldNode,
    GraphQLError,
    GraphQLField,
    GraphQLResolveInfo,
    OperationType,
    SelectionSetNode,
    VariableValues,
    get_argument_values,
    get_named_type,
    get_variable_values,
)
from pydantic_core import to_json
from starlette.requests import ClientDisconnect

from umpire.api.declarations import Field
from umpire.api.graphql.errors import Rejected, as_error, coded
from umpire.api.graphql.links import Node, Root
from umpire.api.graphql.planning import Plan, argument_errors
from umpire.api.graphql.selecting import Selected, Selection, sent_arguments
from umpire.api.graphql.types import Source, Stored, type_of_record
from umpire.api.http.call import Call
from umpire.wire.documents import Json, JsonObject
from umpire.wire.errors import Malformed
from umpire.wire.model import MAX_ERRORS, Model

# A query is priced beforehand by its lists' usual lengths and its fields' usual work. These stop an unusual one.
MAX_SPENT = 300_000
BYTES_A_UNIT = 64
MAX_HEAVY_SECONDS = 5


class _Unplanned(Exception):
    """The projection has met something that only Strawberry knows how to report."""


class _Overspent(BaseException):
    """It is no Exception, so that Strawberry does not take it for the error of one field."""


class Answering:
    def __init__(self, plan: Plan, call: Call, sent: JsonObject | None) -> None:
        """Raises Rejected if the variables are not of their types."""
        self.data: JsonObject | None = {}
        self.errors: list[GraphQLError] = []
        self.call = call
        self._plan = plan
        self._sent = sent or {}
        self._variables = plan.variables(sent)
        self._coerced: VariableValues | None = None
        self._roots: dict[str, Root | Exception] = {}
        self._spent = 0
        self._heavy_seconds = 0.0
        if not plan.plainly_takes(self._sent):
            self._coerced_variables()
        self._selections = plan.selections(self._variables)
        self.fields = self._selections.root or self._compile_root()

    def run(self) -> "Answering":
        """Answer an operation none of whose resolvers waits."""
        for key, _, _, field in self.fields:
            if not self.add(key, field):
                break
        return self

    async def run_waiting(self, work: Callable[[Callable[[], bool]], Awaitable[bool]]) -> "Answering":
        """Answer one root field after another. `work` does whatever takes no waiting."""
        for key, _, _, field in self.fields:
            if isinstance(field.source, Field) and iscoroutinefunction(field.source.resolve):
                try:
                    arguments = self.arguments(field.definition, field.nodes[0])
                    self.give(key, arguments, await field.source.resolve(self.call, arguments))
                except ClientDisconnect:
                    raise
                except Exception as error:
                    self._roots[key] = error
            if not await work(lambda key=key, field=field: self.add(key, field)):  # type: ignore[misc]
                break
        return self

    def give(self, key: str, arguments: JsonObject, answer: Json | Exception) -> None:
        """Take what a root field's resolver answered or raised."""
        self._roots[key] = answer if isinstance(answer, Exception) else Root(arguments, _json(answer))

    def add(self, key: str, field: Selected) -> bool:
        """Add a root field to the data. False if that has made all of the data null."""
        assert self.data is not None
        try:
            try:
                self.data[key] = self._project_root(key, field)
            except Exception:
                found = self.by_strawberry(SelectionSetNode(selections=tuple(field.nodes)))
                self.data = found and self.data | found
        except _Overspent:
            detail = f"The answer outgrew the limit of {MAX_SPENT:,} fields. Follow fewer links, or ask for less."
            self.errors.append(as_error(Malformed("QUERY_TOO_COSTLY", detail), field.nodes, [key]))
            keeps_others = self._plan.operation.operation is OperationType.MUTATION and not field.required
            self.data = (self.data or {}) | {key: None} if keeps_others else None
        self._plan.remember(self._selections)
        return self.data is not None

    def arguments(self, definition: GraphQLField, node: FieldNode) -> JsonObject:
        # A variable may stand where null may not if either has a default, so such a null is only found here.
        if None in self._variables.values():
            get_argument_values(definition, node, self._coerced_variables())
        return sent_arguments(node, self._variables)

    # The projection

    def _compile_root(self) -> Selection:
        sets = [self._plan.operation.selection_set]
        try:
            self._selections.root = self._selections.compile(self._plan.root_type, sets, self._coerced_variables)
        except GraphQLError as error:
            raise Rejected(coded(error, "INVALID_VARIABLE")) from None
        return self._selections.root

    def _project_root(self, key: str, field: Selected) -> Json:
        if isinstance(field.source, Stored):
            return field.source.default
        if not isinstance(field.source, Field):
            raise _Unplanned
        root = self._root(key, field.source, field.definition, field.nodes[0])
        return self._project(field, root.answer, root)

    def _project(self, field: Selected, value: Json, above: Node | Root, index: int | None = None) -> Json:
        if value is None:
            if field.required or index is not None:
                raise _Unplanned
            return None
        if field.type is None:
            self._spent += _size(value)
            return value
        if type(value) is not dict:
            return [self._project(field, item, above, place) for place, item in enumerate(value)]
        kind = type_of_record(value) if field.type == "Record" else field.type
        selection = field.selections.get(kind)
        if selection is None:
            sets = (node.selection_set for node in field.nodes)
            selection = field.selections[kind] = self._selections.compile(kind, sets, self._coerced_variables)
        node, found, spent = Node(value, kind, above, field.name, index), {}, len(selection) * BYTES_A_UNIT
        for key, stored, default, inner in selection:
            if stored:
                item = value.get(stored, default)
            else:
                item = self._resolve(inner.source, inner.definition, inner.nodes[0], node)
            # Most of an answer is text and numbers, which are spared a call.
            if type(item) is str:
                spent += len(item)
            elif type(item) is not int:
                item = self._project(inner, item, node)
            spent += len(key)
            found[key] = item
        self._spend(spent)
        return found

    # Strawberry

    def by_strawberry(self, selections: SelectionSetNode) -> JsonObject | None:
        """The data of some root fields. Their errors are added to `errors`."""
        plan = self._plan
        operation = replace(plan.operation, selection_set=selections)
        document = DocumentNode(definitions=(operation, *plan.fragments.values()))
        result = plan.schema.execute_valid(document, self._sent, self._resolve_for_strawberry, self.call.request_id)
        self.errors += result.errors or ()
        return result.data

    def _resolve_for_strawberry(self, stock: Callable[[], Json], parent: Any, info: GraphQLResolveInfo[Any]) -> Json:
        source = self._plan.schema.sources.get((info.parent_type.name, info.field_name))
        definition, node = info.parent_type.fields.get(info.field_name), info.field_nodes[0]
        if source is None or definition is None:
            value = stock()
        elif isinstance(source, Field) and not source.on:
            parent = self._root(str(info.path.key), source, definition, node)
            value = parent.answer
        else:
            value = self._resolve(source, definition, node, parent)
        self._spend(BYTES_A_UNIT + len(str(info.path.key)) + (0 if node.selection_set else _size(value)))
        if source is None or not node.selection_set:
            return value
        return _nodes(value, get_named_type(info.return_type).name, parent, info.field_name)

    # What the two share

    def _root(self, key: str, source: Field, definition: GraphQLField, node: FieldNode) -> Root:
        if key not in self._roots:
            try:
                arguments = self.arguments(definition, node)
                self.give(key, arguments, self._call(source, arguments))
            except Exception as error:
                self._roots[key] = error
        if isinstance(root := self._roots[key], Exception):
            raise root
        return root

    def _resolve(self, source: Source | None, definition: GraphQLField, node: FieldNode, parent: Node) -> Json:
        if isinstance(source, Stored):
            return parent.data.get(*source)
        library = self.call.service.referee.library
        if isinstance(source, Field):
            return _json(self._call(source, self.arguments(definition, node), parent.scoped(library)))
        assert source
        return source(parent, library)

    def _call(self, field: Field, *arguments: JsonObject) -> Json:
        if not field.heavy:
            return field.resolve(self.call, *arguments)
        if self._heavy_seconds > MAX_HEAVY_SECONDS:
            detail = f"The query has had its {MAX_HEAVY_SECONDS} seconds of work. Send its fields in several requests."
            raise Malformed("QUERY_TOO_COSTLY", detail)
        started = thread_time()
        try:
            return field.resolve(self.call, *arguments)
        finally:
            self._heavy_seconds += thread_time() - started

    def _spend(self, size: int) -> None:
        self._spent += size
        if self._spent > MAX_SPENT * BYTES_A_UNIT:
            raise _Overspent

    def _coerced_variables(self) -> VariableValues:
        if self._coerced is None:
            plan = self._plan
            found = get_variable_values(plan.schema.core, plan.operation.variable_definitions or (), self._sent, 50)
            if isinstance(found, list):
                errors = [coded(error, "INVALID_VARIABLE") for error in found[:MAX_ERRORS]]
                raise Rejected(*argument_errors(plan.schema, plan.operation, self._sent), *errors)
            self._coerced = found
        return self._coerced


def _json(value: Json) -> Json:
    if isinstance(value, list | tuple):
        return [_json(item) for item in value]
    return value.as_json() if isinstance(value, Model) else value


def _size(leaf: Json) -> int:
    return len(leaf) if isinstance(leaf, str) else len(to_json(leaf)) if type(leaf) in (list, dict) else 0


def _nodes(value: Json, kind: str, above: Node | Root, field: str, index: int | None = None) -> Json:
    if isinstance(value, list | tuple):
        return [_nodes(item, kind, above, field, place) for place, item in enumerate(value)]
    if value is None:
        return None
    return Node(value, type_of_record(value) if kind == "Record" else kind, above, field, index)
