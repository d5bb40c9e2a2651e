"""The ids by which one record names others."""

from collections.abc import Iterator
from functools import cache

from umpire.rulebook.record import Kind, LinkTo
from umpire.wire.errors import pointer
from umpire.wire.model import Model


@cache
def link_fields(model: type[Model]) -> dict[str, LinkTo]:
    """The fields of a model that hold ids."""
    fields = model.model_fields.items()
    return {name: mark for name, field in fields for mark in field.metadata if isinstance(mark, LinkTo)}


def links(model: Model, at: str = "") -> Iterator[tuple[str, str, Kind | None]]:
    """Each link at any depth: its pointer, the id, and the kind of record that it must lead to."""
    marks = link_fields(type(model))
    for name, field in type(model).model_fields.items():
        value = getattr(model, name)
        for index, item in enumerate(value if isinstance(value, tuple) else (value,)):
            if isinstance(item, Model) or (name in marks and item is not None):
                here = at + pointer(field.alias or name) + (f"/{index}" if isinstance(value, tuple) else "")
                yield from links(item, here) if isinstance(item, Model) else [(here, item, marks[name].kind)]
