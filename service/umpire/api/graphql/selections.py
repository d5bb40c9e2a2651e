"""A query's selections, compiled into lists of fields with fragments and directives settled."""

from collections.abc import Callable, Iterable, Iterator, Mapping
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
    SelectionSetNode,
    VariableValues,
    get_directive_values,
    get_named_type,
    is_non_null_type,
)

from umpire.api.graphql.schema import Schema
from umpire.api.graphql.types import Source, StoredField
from umpire.wire.documents import JsonObject

Fragments = Mapping[str, FragmentDefinitionNode]
Sets = Iterable[SelectionSetNode | None]

FIELD_BYTES = 64  # What a field of an answer counts for, beyond its key and its value.


@dataclass(slots=True)
class Selected:
    """One field of an answer."""

    key: str
    name: str
    nodes: list[FieldNode]
    definition: GraphQLField
    source: Source | None
    """None for introspection."""
    required: bool
    type: str | None
    """The type of its objects. None for a leaf."""
    selections: dict[str, "Selection"] = field(default_factory=dict)
    """What it selects of each type that it has met."""

    @classmethod
    def of(cls, schema: Schema, parent: GraphQLObjectType, nodes: list[FieldNode]) -> "Selected":
        node, name = nodes[0], nodes[0].name.value
        definition = schema.core.get_field(parent, name)
        assert definition
        source = StoredField(name, parent.name) if name == "__typename" else schema.sources.get((parent.name, name))
        inner = get_named_type(definition.type).name if node.selection_set else None
        key, required = (node.alias or node.name).value, is_non_null_type(definition.type)
        return cls(key, name, nodes, definition, source, required, inner)

    @property
    def is_copied(self) -> bool:
        """True if its value stands ready in its parent, and is one scalar or a list of numbers."""
        kind = str(self.definition.type).replace("!", "")
        return (
            isinstance(self.source, StoredField)
            and not self.type
            and kind != "JSON"
            and (kind == "[Int]" or "[" not in kind)
        )


class Selection:
    """The fields selected of one type, laid out for copying."""

    __slots__ = ("blank", "bytes", "fields", "stored", "uncopied")

    def __init__(self, fields: list[Selected]) -> None:
        self.fields = fields
        self.blank: JsonObject = dict.fromkeys(each.key for each in fields)
        self.stored = [
            (each.key, *each.source, each.required) for each in fields if isinstance(each.source, StoredField)
        ]
        self.uncopied = [each for each in fields if not each.is_copied]
        self.bytes = sum(FIELD_BYTES + len(key) for key in self.blank)


class Selections:
    """Compiles each selection when it is first met, since fragments can multiply those that never are."""

    def __init__(self, schema: Schema, fragments: Fragments, flags: object) -> None:
        self.flags = flags
        """The values of the variables in `@skip` and `@include` for which it holds."""
        self.root: Selection | None = None
        self.size = 0
        self._schema = schema
        self._fragments = fragments

    def compile(self, type: str, sets: Sets, variables: Callable[[], VariableValues]) -> Selection:
        parent: Any = self._schema.core.type_map[type]
        found: dict[str, list[FieldNode]] = {}
        for node in self._fields(parent, sets, set(), variables):
            found.setdefault((node.alias or node.name).value, []).append(node)
        self.size += len(found)
        return Selection([Selected.of(self._schema, parent, nodes) for nodes in found.values()])

    def _fields(
        self, parent: GraphQLObjectType, sets: Sets, spread: set[str], variables: Callable[[], VariableValues]
    ) -> Iterator[FieldNode]:
        node: Any
        for node in (each for selections in sets if selections for each in selections.selections):
            if node.directives and _is_left_out(node, variables()):
                continue
            if isinstance(node, FieldNode):
                yield node
                continue
            if isinstance(node, FragmentSpreadNode):
                if node.name.value in spread:
                    continue
                spread.add(node.name.value)
                node = self._fragments[node.name.value]
            if not node.type_condition or _is_a(parent, node.type_condition.name.value):
                yield from self._fields(parent, [node.selection_set], spread, variables)


def _is_a(kind: GraphQLObjectType, name: str) -> bool:
    return name == kind.name or any(name == each.name for each in kind.interfaces)


def _is_left_out(node: FieldNode, variables: VariableValues) -> bool:
    if (skip := get_directive_values(GraphQLSkipDirective, node, variables)) and skip["if"]:
        return True
    include = get_directive_values(GraphQLIncludeDirective, node, variables)
    return include is not None and not include["if"]
