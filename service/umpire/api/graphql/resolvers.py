"""Resolving fields from plain JSON."""

from collections.abc import AsyncIterator, Callable
from contextlib import aclosing
from dataclasses import dataclass
from inspect import isasyncgenfunction, isclass, iscoroutinefunction
from typing import Any, get_args, get_origin

from graphql import FieldNode, GraphQLResolveInfo, Undefined, value_from_ast_untyped

from umpire.api.declarations import Field
from umpire.api.graphql.links import cited, linked, scope_of, scoped
from umpire.api.http.call import Call
from umpire.api.shapes import innermost, unwrapped
from umpire.rulebook.links import link_fields
from umpire.rulebook.record import Record
from umpire.wire.documents import Json, JsonObject
from umpire.wire.model import Model

Resolver = Callable[..., Any]


def is_named_values(annotation: Any) -> bool:
    """Whether it is a dict of one type, which GraphQL gives as a list of names and values."""
    return get_origin(annotation) is dict and get_args(annotation)[1] is not Any


def citing_field(model: type[Model]) -> str | None:
    """The field that holds a ref: `rule` in a step, a violation and the like, or a search hit's `ref`."""
    if issubclass(model, Record) or "record" in model.model_fields:
        return None
    for name in ("rule", "ref"):
        field = model.model_fields.get(name)
        if field and name not in link_fields(model) and "ref" in (field.description or "").replace(".", " ").split():
            return name
    return None


@dataclass(frozen=True)
class Leaf:
    """Resolves a field whose value stands ready in its parent."""

    name: str
    default: Json

    def __call__(self, parent: JsonObject, _: object) -> Json:
        return parent.get(self.name, self.default)


def plain(name: str, default: Json, annotation: Any, *, typed: bool = False) -> Resolver:
    kind = innermost(annotation)
    if is_named_values(unwrapped(annotation)[0]):
        return lambda parent, _: [{"name": key, "value": value} for key, value in (parent.get(name) or {}).items()]
    if typed or (isclass(kind) and issubclass(kind, Model)):
        return lambda parent, _: scoped(parent.get(name, default), scope_of(parent))
    return Leaf(name, default)


def link(name: str) -> Resolver:
    return lambda parent, info: linked(info.context.service.referee.library, parent, parent[name])


def citation(name: str) -> Resolver:
    return lambda parent, info: cited(info.context.service.referee.library, parent, parent[name])


def declared(field: Field) -> Resolver:
    """The resolver of a feature's field. It ignores the arguments as GraphQL coerced them."""

    def nested(parent: JsonObject, info: GraphQLResolveInfo[Call], /, **_: object) -> Json:
        return _json(field.resolve(info.context, _arguments(info), parent))

    def computed(_root: None, info: GraphQLResolveInfo[Call], /, **_: object) -> Any:
        return _json(field.resolve(info.context, _arguments(info)))

    async def awaited(_root: None, info: GraphQLResolveInfo[Call], /, **_: object) -> Json:
        return _json(await field.resolve(info.context, _arguments(info)))

    async def streamed(_root: None, info: GraphQLResolveInfo[Call], /, **_: object) -> AsyncIterator[Json]:
        async with aclosing(field.resolve(info.context, _arguments(info))) as events:
            async for event in events:
                yield _json(event)

    if isasyncgenfunction(field.resolve):
        return streamed
    return nested if field.on else awaited if iscoroutinefunction(field.resolve) else computed


def sent_arguments(node: FieldNode, variables: JsonObject) -> JsonObject:
    """A field's arguments with no default added and no single value made a list: the body that REST would get."""
    sent = {each.name.value: value_from_ast_untyped(each.value, variables) for each in node.arguments or ()}
    given: JsonObject = _given(sent)
    return given


def _given(value: Json) -> Json:
    """Less the variables that were not sent."""
    if isinstance(value, dict):
        return {key: _given(item) for key, item in value.items() if item is not Undefined}
    if isinstance(value, list):
        return [None if item is Undefined else _given(item) for item in value]
    return value


def _arguments(info: Any) -> JsonObject:
    return sent_arguments(info.field_nodes[0], info.operation_extensions["execution"].variables)


def _json(value: Json) -> Json:
    if isinstance(value, list | tuple):
        return [_json(item) for item in value]
    return value.as_json() if isinstance(value, Model) else value
