"""Executing one operation: each root field's resolver is called, and its JSON is projected onto the selection.

The projection knows only answers in which nothing goes wrong. A root field with an error anywhere, and introspection,
are handed to Strawberry, along with what the resolver has already given, so that no mutation runs twice.
"""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial
from inspect import iscoroutinefunction
from time import thread_time
from typing import Any

from graphql import (
    DocumentNode,
    GraphQLError,
    GraphQLResolveInfo,
    OperationType,
    SelectionSetNode,
    VariableValues,
    get_argument_values,
    get_named_type,
    get_variable_values,
)
from starlette.requests import ClientDisconnect

from umpire.api.declarations import Field
from umpire.api.graphql.errors import Rejected, as_error, with_code
from umpire.api.graphql.nodes import Node, Root
from umpire.api.graphql.plans import Plan, argument_errors
from umpire.api.graphql.selections import FIELD_BYTES, Selected, Selection
from umpire.api.graphql.types import StoredField, type_of_record
from umpire.api.graphql.variables import arguments_of
from umpire.api.http.call import Call
from umpire.wire.documents import Json, JsonObject, write_json
from umpire.wire.errors import Malformed
from umpire.wire.model import MAX_ERRORS, Model

# A query is priced beforehand by its lists' usual lengths and its fields' usual work. These stop an unusual one.
MAX_SPENT = 300_000
MAX_HEAVY_SECONDS = 5


class _NeedsStrawberry(Exception):
    """The projection has met something that only Strawberry knows how to report."""


class _AnswerTooLarge(BaseException):
    """It is no Exception, so that Strawberry does not take it for the error of one field."""


class Execution:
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
        if not plan.surely_accepts(self._sent):
            self._coerced_variables()
        self._selections = plan.selections(self._variables)
        self.fields = (self._selections.root or self._compile_root()).fields

    def run(self) -> "Execution":
        """Answer an operation none of whose resolvers waits."""
        for field in self.fields:
            if not self.add(field):
                break
        return self

    async def run_async(self, work: Callable[[Callable[[], bool]], Awaitable[bool]]) -> "Execution":
        """Answer one root field after another. `work` does whatever takes no waiting."""
        for field in self.fields:
            if isinstance(field.source, Field) and iscoroutinefunction(field.source.resolve):
                try:
                    arguments = self.arguments(field)
                    self.set_root_answer(field, arguments, await field.source.resolve(self.call, arguments))
                except ClientDisconnect:
                    raise
                except Exception as error:
                    self.set_root_answer(field, {}, error)
            if not await work(partial(self.add, field)):
                break
        return self

    def set_root_answer(self, field: Selected, arguments: JsonObject, answer: Json | Exception) -> None:
        """Take what a root field's resolver answered or raised."""
        self._roots[field.key] = answer if isinstance(answer, Exception) else Root(arguments, _json(answer))

    def add(self, field: Selected) -> bool:
        """Add a root field to the data. False if that has made all of the data null."""
        assert self.data is not None
        try:
            try:
                self.data[field.key] = self._project_root(field)
            except Exception:
                found = self.run_with_strawberry(SelectionSetNode(selections=tuple(field.nodes)))
                self.data = found and self.data | found
        except _AnswerTooLarge:
            detail = f"The answer outgrew the limit of {MAX_SPENT:,} fields. Follow fewer links, or ask for less."
            self.errors.append(as_error(Malformed("QUERY_TOO_COSTLY", detail), field.nodes, [field.key]))
            keeps_others = self._plan.operation.operation is OperationType.MUTATION and not field.required
            self.data = (self.data or {}) | {field.key: None} if keeps_others else None
        self._plan.remember(self._selections)
        return self.data is not None

    def arguments(self, field: Selected) -> JsonObject:
        # A variable may stand where null may not if either has a default, so such a null is only found here.
        if None in self._variables.values():
            get_argument_values(field.definition, field.nodes[0], self._coerced_variables())
        return arguments_of(field.nodes[0].arguments, self._variables)

    # The projection

    def _compile_root(self) -> Selection:
        sets = [self._plan.operation.selection_set]
        try:
            self._selections.root = self._selections.compile(self._plan.root_type, sets, self._coerced_variables)
        except GraphQLError as error:
            raise Rejected(with_code(error, "INVALID_VARIABLE")) from None
        return self._selections.root

    def _project_root(self, field: Selected) -> Json:
        if type(field.source) is Field:
            root = self._root(field)
            return self._project(field, root.answer, root)
        if type(field.source) is StoredField:
            return field.source.default
        raise _NeedsStrawberry

    def _project(self, field: Selected, value: Json, above: Node | Root, index: int | None = None) -> Json:
        if value is None:
            if field.required or index is not None:
                raise _NeedsStrawberry
            return None
        kind = field.type
        if kind is None:
            self._spend(_size(value))
            return value
        if type(value) is not dict:
            selection = field.selections.get(kind)
            if selection and not selection.uncopied and None not in value:
                return self._copy(selection, value)
            return [self._project(field, item, above, place) for place, item in enumerate(value)]
        if kind == "Record":
            kind = type_of_record(value)
        selection = field.selections.get(kind) or self._compile(field, kind)
        found = self._copy(selection, (value,))[0]
        if selection.uncopied:
            node = Node(value, kind, above, field.name, index)
            for inner in selection.uncopied:
                item = found[inner.key] if type(inner.source) is StoredField else self._resolve(inner, node)
                found[inner.key] = self._project(inner, item, node)
        return found

    def _copy(self, selection: Selection, objects: Sequence[JsonObject]) -> list[JsonObject]:
        """The selected fields that stand ready in some objects. The others are given their place."""
        copies, size, blank, stored = [], selection.bytes * len(objects), selection.blank, selection.stored
        if size > MAX_SPENT * FIELD_BYTES:
            raise _AnswerTooLarge
        for each in objects:
            copies.append(copy := blank.copy())
            for key, name, default, required in stored:
                copy[key] = item = each.get(name, default)
                if type(item) is str:
                    size += len(item)
                elif item is None and required:
                    raise _NeedsStrawberry
        self._spend(size)
        return copies

    def _compile(self, field: Selected, kind: str) -> Selection:
        sets = (node.selection_set for node in field.nodes)
        field.selections[kind] = self._selections.compile(kind, sets, self._coerced_variables)
        return field.selections[kind]

    # Strawberry

    def run_with_strawberry(self, selections: SelectionSetNode) -> JsonObject | None:
        """The data of some root fields. Their errors are added to `errors`."""
        plan = self._plan
        operation = replace(plan.operation, selection_set=selections)
        document = DocumentNode(definitions=(operation, *plan.fragments.values()))
        result = plan.schema.execute_valid(document, self._sent, self._resolve_for_strawberry, self.call.request_id)
        self.errors += result.errors or ()
        return result.data

    def _resolve_for_strawberry(self, stock: Callable[[], Json], parent: Any, info: GraphQLResolveInfo[Any]) -> Json:
        source = self._plan.schema.sources.get((info.parent_type.name, info.field_name))
        node = info.field_nodes[0]
        if source is None:
            value = stock()
        elif isinstance(source, StoredField):
            value = parent.data.get(*source)
        else:
            field = Selected.of(self._plan.schema, info.parent_type, list(info.field_nodes))
            if isinstance(source, Field) and not source.on:
                parent = self._root(field)
                value = parent.answer
            else:
                value = self._resolve(field, parent)
        self._spend(FIELD_BYTES + len(str(info.path.key)) + (0 if node.selection_set else _size(value)))
        if source is None or not node.selection_set:
            return value
        return _nodes(value, get_named_type(info.return_type).name, parent, info.field_name)

    # What the two share

    def _root(self, field: Selected) -> Root:
        key = field.key
        if key not in self._roots:
            try:
                arguments = self.arguments(field)
                self._roots[key] = Root(arguments, self._call(field.source, arguments))
            except Exception as error:
                self._roots[key] = error
        if isinstance(root := self._roots[key], Exception):
            raise root
        return root

    def _resolve(self, field: Selected, parent: Node) -> Json:
        source, library = field.source, self.call.service.referee.library
        if isinstance(source, Field):
            return self._call(source, self.arguments(field), parent.scoped(library))
        assert callable(source)
        return source(parent, library)

    def _call(self, field: Any, *arguments: JsonObject) -> Json:
        if not field.heavy:
            return _json(field.resolve(self.call, *arguments))
        if self._heavy_seconds > MAX_HEAVY_SECONDS:
            detail = f"The query has had its {MAX_HEAVY_SECONDS} seconds of work. Send its fields in several requests."
            raise Malformed("QUERY_TOO_COSTLY", detail)
        started = thread_time()
        try:
            return _json(field.resolve(self.call, *arguments))
        finally:
            self._heavy_seconds += thread_time() - started

    def _spend(self, size: int) -> None:
        self._spent += size
        if self._spent > MAX_SPENT * FIELD_BYTES:
            raise _AnswerTooLarge

    def _coerced_variables(self) -> VariableValues:
        if self._coerced is None:
            plan = self._plan
            found = get_variable_values(plan.schema.core, plan.operation.variable_definitions or (), self._sent, 50)
            if isinstance(found, list):
                errors = [with_code(error, "INVALID_VARIABLE") for error in found[:MAX_ERRORS]]
                raise Rejected(*argument_errors(plan.schema, plan.operation, self._sent), *errors)
            self._coerced = found
        return self._coerced


def _json(value: Json) -> Json:
    if type(value) is dict:
        return value
    if isinstance(value, list | tuple):
        return [_json(item) for item in value]
    return value.as_json() if isinstance(value, Model) else value


def _size(leaf: Json) -> int:
    return len(leaf) if isinstance(leaf, str) else len(write_json(leaf)) if type(leaf) in (list, dict) else 0


def _nodes(value: Json, kind: str, above: Node | Root, field: str, index: int | None = None) -> Json:
    if isinstance(value, list | tuple):
        return [_nodes(item, kind, above, field, place) for place, item in enumerate(value)]
    if value is None:
        return None
    return Node(value, type_of_record(value) if kind == "Record" else kind, above, field, index)
