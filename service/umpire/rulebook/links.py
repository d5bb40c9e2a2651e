"""The ids by which one record names others. They are found in written JSON, so even a faulty record's are checked."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from umpire.rulebook.record import Kind, LinkTo
from umpire.wire.documents import Json
from umpire.wire.model import Model, models_in


@dataclass(frozen=True)
class Link:
    pointer: str
    written: str
    """An id, or a ref."""
    kind: Kind | None = None
    """The kind of record that it must lead to."""
    in_list: bool = False

    @property
    def id(self) -> str:
        return self.written.rpartition("/")[2]

    @property
    def owner(self) -> str:
        """The ruleset that a ref names. Empty for an id."""
        return self.written.rpartition("/")[0]


@cache
def link_fields(model: type[Model]) -> dict[str, LinkTo]:
    """The fields of a model that hold ids."""
    fields = model.model_fields.items()
    return {name: mark for name, field in fields for mark in field.metadata if isinstance(mark, LinkTo)}


def replace_links(model: type[Model], written: Json, target: Callable[[Link], str | None], at: str = "") -> Json:
    """A copy with each link, at any depth, replaced by its `target`. None takes a link out of its list."""
    if isinstance(written, list):
        return [replace_links(model, item, target, f"{at}/{index}") for index, item in enumerate(written)]
    if not isinstance(written, dict):
        return written
    copy = dict(written)
    for name, holder in _fields_with_links(model).items():
        value, here = written.get(name), f"{at}/{name}"
        if value is None:
            continue
        if not isinstance(holder, LinkTo):
            copy[name] = replace_links(holder, value, target, here)
        elif isinstance(value, str):
            copy[name] = target(Link(here, value, holder.kind))
        elif isinstance(value, list) and all(isinstance(item, str) for item in value):
            ids = (target(Link(f"{here}/{index}", item, holder.kind, True)) for index, item in enumerate(value))
            copy[name] = [id for id in ids if id is not None]
    return copy


@cache
def _fields_with_links(model: type[Model]) -> dict[str, LinkTo | type[Model]]:
    """By JSON name, the fields that are links and those that may hold some."""
    fields: dict[str, LinkTo | type[Model]] = {}
    for name, field in model.model_fields.items():
        inner = next(models_in(field.annotation), None)
        if name in link_fields(model):
            fields[field.alias or name] = link_fields(model)[name]
        elif inner and (inner is model or _fields_with_links(inner)):
            fields[field.alias or name] = inner
    return fields
