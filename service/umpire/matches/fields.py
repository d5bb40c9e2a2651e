"""The fields of an offer, with the options and bounds that their declarations give."""

from enum import Enum
from functools import cache
from typing import Annotated, Any, get_args, get_origin

from pydantic.fields import FieldInfo

from umpire.matches.state import OfferField
from umpire.wire.model import Model


@cache
def field_at(models: tuple[type[Model], ...], pointer: str, required: bool | None = None) -> OfferField | None:
    """The field at a pointer into the first of these inputs that has it."""
    for model in models:
        if info := _declaration(model, pointer):
            needed = info.is_required() if required is None else required
            kind, marks, is_list = _unwrapped(info.annotation, info.metadata)
            return OfferField(
                pointer=pointer,
                required=needed,
                options=_options(kind, required=needed),
                minimum=next((int(mark.ge) for mark in marks if hasattr(mark, "ge")), None),
                maximum=next((int(mark.le) for mark in marks if hasattr(mark, "le")), None),
                is_list=is_list or None,
            )
    return None


def _declaration(model: Any, pointer: str) -> FieldInfo | None:
    info = None
    for step in pointer.split("/")[1:]:
        if not step.isdigit():
            info = next((each for each in getattr(model, "model_fields", {}).values() if each.alias == step), None)
            if info is None:
                return None
            model = _unwrapped(info.annotation, [])[0]
    return info


def _unwrapped(kind: Any, marks: list[Any]) -> tuple[Any, list[Any], bool]:
    """The type of a value or of a list's items, its constraints, and whether it is a list."""
    is_list = False
    while arguments := get_args(kind):
        is_list |= get_origin(kind) is tuple
        if get_origin(kind) is Annotated:
            marks = [*marks, *(mark for each in arguments[1:] for mark in getattr(each, "metadata", ()))]
        kind = arguments[0]
    return kind, marks, is_list


def _options(kind: Any, *, required: bool) -> tuple[bool | str, ...] | None:
    if isinstance(kind, type) and issubclass(kind, Enum):
        return tuple(each.value for each in kind)
    return (True, False) if kind is bool and required else None
