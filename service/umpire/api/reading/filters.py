"""The filters of a list of records, which follow from its model: one for each code, flag and link."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, get_type_hints

from pydantic import Field, create_model
from pydantic.alias_generators import to_camel

from umpire.api.shapes import innermost
from umpire.rulebook.links import link_fields
from umpire.rulebook.record import Record
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.errors import Malformed, quoted
from umpire.wire.model import Code, Model, Name

# Filters on what lies deeper in a record or is worked out from it, for the models that have it.
_FURTHER = {
    "origin": ("provenance", "origin"),
    "confirmed": ("provenance", "confirmed"),
    "effect": ("effects", "type"),
    "modifies": ("effects", "value"),
    "usable_in": ("usable_in",),
    "usable_on": ("usable_on",),
}


@dataclass(frozen=True)
class _Filter:
    path: tuple[str, ...]
    type: Any
    description: str


class Filters:
    def __init__(self, model: type[Record]) -> None:
        self._model = model
        links = link_fields(model)
        paths = {name: (name,) for name in model.model_fields if name != "kind"} | _FURTHER
        self._filters: dict[str, _Filter] = {}
        for name, path in paths.items():
            kind, description = _field_at(model, path)
            where = ".".join(map(to_camel, path))
            if name in links:
                self._filters[name] = _Filter(path, Name, f"Only those with this record among their `{where}`.")
            elif kind is bool or (isinstance(kind, type) and issubclass(kind, Code)):
                self._filters[name] = _Filter(path, kind, f"Only those with this `{where}`. {description}")

    def added_to(self, paging: type[Model]) -> type[Model]:
        """A model of the arguments of paging and of these filters."""
        fields: dict[str, Any] = {
            name: (each.type | None, Field(None, description=each.description)) for name, each in self._filters.items()
        }
        name = f"{self._model.__name__}{paging.__name__}"
        # It has no source to read docstrings from, and looking for one slows the start.
        return create_model(name, __base__=paging, __cls_kwargs__={"use_attribute_docstrings": False}, **fields)

    def apply(self, ruleset: Ruleset, asked: Model) -> dict[str, Record]:
        records = ruleset.all(self._model)
        for name, each in self._filters.items() if asked.model_fields_set else ():
            if (wanted := getattr(asked, name)) is not None:
                wanted = _id(ruleset, wanted, name) if each.type is Name else wanted
                records = [record for record in records if wanted in _values(record, each.path)]
        return {record.id: record for record in records}


def _field_at(model: Any, path: tuple[str, ...]) -> tuple[Any, str]:
    if isinstance(derived := vars(model).get(path[0]), property):
        return innermost(get_type_hints(derived.fget)["return"]), derived.__doc__ or ""
    field = model.model_fields.get(path[0])
    if field is None:
        return None, ""
    kind = innermost(field.annotation)
    return _field_at(kind, path[1:]) if path[1:] else (kind, field.description)


def _values(value: object, path: tuple[str, ...]) -> Iterator[object]:
    for item in value if isinstance(value, tuple) else (value,):
        yield from _values(getattr(item, path[0]), path[1:]) if path else (item,)


def _id(ruleset: Ruleset, name: str, parameter: str) -> str:
    record = ruleset.named(name, Record)
    if record is None:
        detail = f"{ruleset.id} has no record {quoted(name)}.{ruleset.suggestion(name, Record)}"
        raise Malformed.at(f"/{to_camel(parameter)}", "UNKNOWN_RECORD", detail)
    return record.id
