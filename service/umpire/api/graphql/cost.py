"""What a query would cost, worked out before it runs. A plain field costs 1."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import mean
from typing import Any

from graphql import (
    FieldNode,
    FragmentDefinitionNode,
    FragmentSpreadNode,
    GraphQLList,
    GraphQLNamedType,
    InlineFragmentNode,
    OperationDefinitionNode,
    SelectionSetNode,
    VariableNode,
    get_named_type,
    get_nullable_type,
    value_from_ast_untyped,
)

from umpire.api.declarations import Field
from umpire.api.graphql.errors import Rejected, as_error
from umpire.api.graphql.schema import Schema
from umpire.api.graphql.selections import Fragments
from umpire.api.paging import DEFAULT_LIMIT
from umpire.rulebook.library import Library
from umpire.rulebook.links import link_fields
from umpire.wire.documents import JsonObject
from umpire.wire.errors import Malformed
from umpire.wire.model import Model

MAX_COST = 150_000
MAX_DEPTH = 20
USUAL_LIST = 8
JSON_PRICE = 10
SCHEMA_PRICE = 200


@dataclass
class Estimate:
    cost: float = 0
    depth: int = 0
    declared: list[Field] = field(default_factory=list)
    """The features' fields that it selects."""
    varies: bool = False
    """True if the size of a page is a variable."""


class Costs:
    def __init__(self, schema: Schema, library: Library) -> None:
        self._schema = schema
        self._sizes = _record_sizes(library) | _introspection_sizes(schema)

    def estimate(
        self, operation: OperationDefinitionNode, fragments: Fragments, variables: JsonObject | None
    ) -> Estimate:
        """The cost of a valid operation, or Rejected if it is past a limit. Without variables, the least it can be."""
        root = self._schema.core.get_root_type(operation.operation)
        estimator = _Estimator(self._schema, self._sizes, fragments, variables)
        found = estimator.selections(operation.selection_set, root, None)
        found.varies = estimator.met_variable
        if found.depth > MAX_DEPTH:
            detail = f"The query is nested {found.depth} deep, and the limit is {MAX_DEPTH}."
            raise Rejected(as_error(Malformed("QUERY_TOO_DEEP", detail)))
        if found.cost > MAX_COST:
            detail = f"The query could cost {found.cost:,.0f}, and the limit is {MAX_COST:,}."
            detail += " Follow fewer links, or ask for less with `first`."
            raise Rejected(as_error(Malformed("QUERY_TOO_COSTLY", detail)))
        return found


class _Estimator:
    def __init__(
        self, schema: Schema, sizes: dict[tuple[str, str], float], fragments: Fragments, variables: JsonObject | None
    ) -> None:
        self.met_variable = False
        self._variables = variables
        self._schema = schema
        self._sizes = sizes
        self._fragments = fragments
        # Fragments that spread each other twice would otherwise take as long to price as to run.
        self._seen: dict[tuple[int, int | None], Estimate] = {}

    def selections(self, selections: SelectionSetNode, parent: Any, page: int | None) -> Estimate:
        if (id(selections), page) not in self._seen:
            parts = [self._selection(each, parent, page) for each in selections.selections]
            declared = {id(each): each for part in parts for each in part.declared}
            total = Estimate(sum(part.cost for part in parts), max(part.depth for part in parts), [*declared.values()])
            self._seen[id(selections), page] = total
        return self._seen[id(selections), page]

    def _selection(self, node: object, parent: GraphQLNamedType, page: int | None) -> Estimate:
        if isinstance(node, FieldNode):
            return self._field(node, parent, page)
        fragment = self._fragments[node.name.value] if isinstance(node, FragmentSpreadNode) else node
        assert isinstance(fragment, FragmentDefinitionNode | InlineFragmentNode)
        kind = self._schema.core.type_map[fragment.type_condition.name.value] if fragment.type_condition else parent
        return self.selections(fragment.selection_set, kind, page)

    def _field(self, node: FieldNode, parent: Any, page: int | None) -> Estimate:
        key = (parent.name, node.name.value)
        source = self._schema.sources.get(key)
        declared = source if isinstance(source, Field) else None
        kind: Any = self._schema.core.get_field(parent, key[1]).type  # type: ignore[union-attr]
        price = declared.price if declared else _price(key[1], get_named_type(kind).name)
        own = [declared] if declared else []
        if not node.selection_set:
            return Estimate(price, 1, own)
        size = self._page_size(node, declared.size) if declared and declared.size is not None else None
        inner = self.selections(node.selection_set, get_named_type(kind), size)
        usual = (USUAL_LIST if page is None else page) if isinstance(get_nullable_type(kind), GraphQLList) else 1
        return Estimate(
            price + (size or 0) + self._sizes.get(key, usual) * inner.cost, inner.depth + 1, own + inner.declared
        )

    def _page_size(self, node: FieldNode, most: int) -> int:
        given = [each.value for each in node.arguments or () if each.name.value in ("first", "last")]
        if any(isinstance(each, VariableNode) for each in given):
            self.met_variable = True
            if self._variables is None:
                return 0
        asked = (value_from_ast_untyped(each, self._variables) for each in given)
        return min(most, min((max(each, 0) for each in asked if isinstance(each, int)), default=DEFAULT_LIMIT))


def _price(name: str, kind: str) -> int:
    return 1 if kind != "JSON" else SCHEMA_PRICE if name.endswith("Schema") else JSON_PRICE


def _record_sizes(library: Library) -> dict[tuple[str, str], float]:
    """How long the records' lists are: on average, but links at their longest, since only links can go round."""
    lengths: defaultdict[tuple[type[Model], str], list[int]] = defaultdict(list)

    def measure(model: Model) -> None:
        for name, value in vars(model).items():
            if isinstance(value, tuple | dict):
                lengths[type(model), name].append(len(value))
            for item in value if isinstance(value, tuple) else (value,):
                if hasattr(item, "__pydantic_fields_set__"):
                    measure(item)

    records = (record for ruleset in library.newest.values() for record in ruleset.records.values())
    for record in {record.ref: record for record in records}.values():
        measure(record)
    sizes: dict[tuple[str, str], float] = {}
    for (model, name), found in lengths.items():
        size = max(1, max(found) if name in link_fields(model) else sum(found) / len(found))
        for owner in (model.__name__, "Record"):
            key = (owner, model.model_fields[name].alias or name)
            sizes[key] = max(sizes.get(key, 0), size)
    return sizes


def _introspection_sizes(schema: Schema) -> dict[tuple[str, str], float]:
    def average(owners: Iterable[object], part: str) -> float:
        return mean(len(getattr(owner, part, ())) for owner in owners)

    types = list(schema.core.type_map.values())
    inputs = sum(len(getattr(kind, "fields", ())) for kind in types if hasattr(kind, "out_type"))
    fields = [each for kind in types if hasattr(kind, "interfaces") for each in getattr(kind, "fields", {}).values()]
    return {
        ("__Schema", "types"): len(types),
        ("__Type", "fields"): len(fields) / len(types),
        ("__Type", "inputFields"): inputs / len(types),
        ("__Type", "enumValues"): average(types, "values"),
        ("__Type", "interfaces"): 1,
        ("__Type", "possibleTypes"): 1,
        ("__Type", "ofType"): 0.6,  # Most types are wrapped once or not at all.
        ("__Field", "args"): average(fields, "args"),
    }
