"""The types of what is sent and answered, from which OpenAPI and GraphQL are both derived."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from umpire.wire.documents import Json
from umpire.wire.model import Model


@dataclass(frozen=True, eq=False)
class Typed:
    """A model whose open JSON is known to be of other shapes: a Resolution whose `outcome` is a RollOutcome.

    It stands in for a subclass, of which there would be hundreds to build at every start.
    """

    name: str
    description: str
    model: type[Model]
    fields: Mapping[str, "Shape"]


Shape = type[Model] | Typed


def as_typed(shape: Shape) -> Typed:
    return shape if isinstance(shape, Typed) else Typed(shape.__name__, inspect.getdoc(shape) or "", shape, {})


def has_required_fields(shape: Shape) -> bool:
    return any(field.is_required() for field in as_typed(shape).model.model_fields.values())


def check(shape: Shape, document: Json, at: str = "") -> None:
    """Raise Malformed unless the document is of the shape."""
    typed = as_typed(shape)
    typed.model.read(document, at=at)
    for name, inner in typed.fields.items():
        check(inner, document.get(name, {}), f"{at}/{name}")


def unwrapped(annotation: Any) -> tuple[Any, bool]:
    """A type less its constraints and its `| None`, and whether it had that."""
    if get_origin(annotation) is Annotated:
        return unwrapped(get_args(annotation)[0])
    if get_origin(annotation) in (Union, UnionType) and NoneType in (members := get_args(annotation)):
        others = [member for member in members if member is not NoneType]
        return unwrapped(others[0])[0] if len(others) == 1 else annotation, True
    return annotation, False


def innermost(annotation: Any) -> Any:
    """The type of a field's values, through any lists."""
    bare, _ = unwrapped(annotation)
    return innermost(get_args(bare)[0]) if get_origin(bare) is tuple else bare


def pascal(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in name.split("-"))
