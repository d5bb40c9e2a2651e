"""Checking a query's variables, and putting them into its arguments."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any

from graphql import (
    GRAPHQL_MAX_INT,
    GraphQLEnumType,
    GraphQLInputObjectType,
    GraphQLList,
    GraphQLNonNull,
    ListValueNode,
    ObjectValueNode,
    Undefined,
    ValueNode,
    VariableNode,
    is_required_input_field,
    value_from_ast_untyped,
)

from umpire.wire.documents import Json, JsonObject

Check = Callable[[Json], bool]

_SCALARS: dict[str, Check] = {
    "String": lambda value: type(value) is str,
    "Boolean": lambda value: type(value) is bool,
    "Int": lambda value: type(value) is int and abs(value) <= GRAPHQL_MAX_INT,
    "Float": lambda value: type(value) in (int, float),
    "JSON": lambda _: True,
}


def compile_type_check(types: Mapping[str, Any]) -> Check:
    """True of an object whose values are sure to be of these types. If it is false, graphql-core has to decide.

    That takes several times as long, since it builds a copy with every default.
    """
    return _check_of_object(types, [name for name, kind in types.items() if type(kind) is GraphQLNonNull])


def _check_of_object(types: Mapping[str, Any], required: Iterable[str]) -> Check:
    needed = frozenset(required)
    nullable = {name for name, kind in types.items() if type(kind) is not GraphQLNonNull}
    checks: dict[str, Check] = {}  # Filled in as fields are met, since a type can lead back to itself.

    def fits(value: Json) -> bool:
        if type(value) is not dict or not needed <= value.keys():
            return False
        for name, item in value.items():
            if name not in checks:
                if name not in types:
                    return False
                checks[name] = _check(types[name])
            if not (name in nullable if item is None else checks[name](item)):
                return False
        return True

    return fits


def _check(kind: Any) -> Check:
    """For a value other than null."""
    if type(kind) is GraphQLNonNull:
        return _check(kind.of_type)
    if type(kind) is GraphQLList:
        fits = _check(kind.of_type)
        return lambda value: type(value) is list and None not in value and all(map(fits, value))
    return _check_of_named(kind)


@cache
def _check_of_named(kind: Any) -> Check:
    if isinstance(kind, GraphQLInputObjectType):
        required = (name for name, field in kind.fields.items() if is_required_input_field(field))
        return _check_of_object({name: field.type for name, field in kind.fields.items()}, required)
    if isinstance(kind, GraphQLEnumType):
        return lambda value: type(value) is str and value in kind.values
    return _SCALARS.get(kind.name, lambda _: False)


def arguments_of(fields: Iterable[Any] | None, variables: JsonObject) -> JsonObject:
    """A field's arguments with no default added and no single value made a list: the body that REST would get."""
    return {each.name.value: item for each in fields or () if (item := _value(each.value, variables)) is not Undefined}


def _value(node: ValueNode, variables: JsonObject) -> Json:
    """As graphql-core reads it, except that a variable that was not sent is left out, or is null in a list."""
    if type(node) is VariableNode:
        return variables.get(node.name.value, Undefined)
    if type(node) is ObjectValueNode:
        return arguments_of(node.fields, variables)
    if type(node) is ListValueNode:
        return [None if (item := _value(each, variables)) is Undefined else item for each in node.values]
    return value_from_ast_untyped(node)
