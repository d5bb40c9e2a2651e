"""A query's selections, compiled into lists of fields with fragments and directives settled."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from graphql import (
    FieldNode,
    FragmentDefinitionNode,
    FragmentSpreadNode,
    GraphQLField,
    GraphQLIncludeDirective,
    GraphQLObjectType,
    GraphQLSkipDirective,
    ListValueNode,
    ObjectValueNode,
    SelectionSetNode,
    Undefined,
    ValueNode,
    VariableNode,
    VariableValues,
    get_directive_values,
    get_named_type,
    is_non_null_type,
    value_from_ast_untyped,
)

from umpire.api.graphql.schema import Schema
from umpire.api.graphql.types import Source, Stored
from umpire.wire.documents import Json, JsonObject

Fragments = Mapping[str, FragmentDefinitionNode]
Selection = list[tuple[str, str | None, Json, "Selected"]]
"""Each field's key in the answer; its name and default if it stands ready in its parent; and the rest about it."""


@dataclass(slots=True)
class Selected:
    """One field of an answer."""

    name: str
    nodes: list[FieldNode]
    definition: GraphQLField
    source: Source | None
    """None for introspection."""
    required: bool
    type: str | None
    """The type of its objects. None for a leaf."""
    selections: dict[str, Selection] = field(default_factory=dict)
    """What it selects of each type that it has met."""


class Selections:
    """Compiles each selection when it is first met, since fragments can multiply those that never are."""

    def __init__(self, schema: Schema, fragments: Fragments, flags: object) -> None:
        self.flags = flags
        """The values of the variables in `@skip` and `@include` for which it holds."""
        self.root: Selection | None = None
        self.size = 0
        self._schema = schema
        self._fragments = fragments

    def compile(
        self, type: str, sets: Iterable[SelectionSetNode | None], variables: Callable[[], VariableValues]
    ) -> Selection:
        parent: Any = self._schema.core.type_map[type]
        found: dict[str, list[FieldNode]] = {}
        spread: set[str] = set()

        def collect(selections: SelectionSetNode | None) -> None:
            node: Any
            for node in selections.selections if selections else ():
                if node.directives and _is_left_out(node, variables()):
                    continue
                if isinstance(node, FieldNode):
                    found.setdefault((node.alias or node.name).value, []).append(node)
                    continue
                if isinstance(node, FragmentSpreadNode):
                    if node.name.value in spread:
                        continue
                    spread.add(node.name.value)
                    node = self._fragments[node.name.value]
                if not node.type_condition or _is_a(parent, node.type_condition.name.value):
                    collect(node.selection_set)

        for selections in sets:
            collect(selections)
        self.size += len(found)
        return [self._field(parent, key, nodes) for key, nodes in found.items()]

    def _field(
        self, parent: GraphQLObjectType, key: str, nodes: list[FieldNode]
    ) -> tuple[str, str | None, Json, Selected]:
        name = nodes[0].name.value
        definition = self._schema.core.get_field(parent, name)
        assert definition
        source = Stored(name, parent.name) if name == "__typename" else self._schema.sources.get((parent.name, name))
        inner = get_named_type(definition.type).name if nodes[0].selection_set else None
        selected = Selected(name, nodes, definition, source, is_non_null_type(definition.type), inner)
        return (key, *source, selected) if isinstance(source, Stored) else (key, None, None, selected)


def _is_a(kind: GraphQLObjectType, name: str) -> bool:
    return name == kind.name or any(name == each.name for each in kind.interfaces)


def _is_left_out(node: FieldNode, variables: VariableValues) -> bool:
    if (skip := get_directive_values(GraphQLSkipDirective, node, variables)) and skip["if"]:
        return True
    include = get_directive_values(GraphQLIncludeDirective, node, variables)
    return include is not None and not include["if"]


def sent_arguments(node: FieldNode, variables: JsonObject) -> JsonObject:
    """A field's arguments with no default added and no single value made a list: the body that REST would get."""
    return _sent_fields(node.arguments or (), variables)


def _sent_fields(fields: Iterable[Any], variables: JsonObject) -> JsonObject:
    return {each.name.value: value for each in fields if (value := _sent(each.value, variables)) is not Undefined}


def _sent(node: ValueNode, variables: JsonObject) -> Json:
    if isinstance(node, VariableNode):
        return variables.get(node.name.value, Undefined)
    if isinstance(node, ObjectValueNode):
        return _sent_fields(node.fields, variables)
    if isinstance(node, ListValueNode):
        return [None if (item := _sent(each, variables)) is Undefined else item for each in node.values]
    return value_from_ast_untyped(node)
