"""JSON Schemas of the API's shapes, which share their definitions."""

import json
from copy import deepcopy
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from umpire.api.shapes import Shape, Typed, has_required_fields

Schema = dict[str, Any]


class _ForGenerators(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        """A field's title only repeats its name, and code generators make a type of each."""
        return False

    def get_union_of_schemas(self, schemas: list[Schema]) -> Schema:
        """Any JSON or null is any JSON, and openapi-generator cannot name a choice of "anything"."""
        return {} if {} in schemas else super().get_union_of_schemas(schemas)

    def sort(self, value: Schema, parent_key: str | None = None) -> Schema:
        return value


class Definitions:
    """Hands out references at once, and fills them in when all are known: a name depends on the others."""

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._wanted: list[tuple[Shape, bool, Schema]] = []

    @classmethod
    def alone(cls, shape: Shape, *, sent: bool) -> Schema:
        definitions = cls("#/$defs/")
        reference = definitions.reference(shape, sent=sent)
        named = definitions.finish()
        name = reference["$ref"].rpartition("/")[2]
        root = named[name] if json.dumps(reference["$ref"]) in json.dumps(named) else named.pop(name)
        return root | ({"$defs": named} if named else {})

    def reference(self, shape: Shape, *, sent: bool) -> Schema:
        """`sent` lets fields that have defaults be left out."""
        reference: Schema = {}
        self._wanted.append((shape, sent, reference))
        return reference

    def finish(self) -> dict[str, Schema]:
        keys = list(dict.fromkeys(key for shape, sent, _ in self._wanted for key in _keys(shape, sent)))
        template = self._prefix + "{model}"
        references, schema = models_json_schema(keys, ref_template=template, schema_generator=_ForGenerators)
        named: dict[str, Schema] = schema.get("$defs", {})

        def refer(shape: Shape, sent: bool) -> Schema:
            if not isinstance(shape, Typed):
                return references[shape, _mode(sent)]
            base = deepcopy(named[refer(shape.model, sent)["$ref"].rpartition("/")[2]])
            for name, inner in shape.fields.items():
                _fill(base["properties"][name], refer(inner, _sent(name, sent)))
                if sent and has_required_fields(inner) and name not in base.setdefault("required", []):
                    base["required"].append(name)
            named[shape.name] = base | {"title": shape.name, "description": shape.description}
            return {"$ref": self._prefix + shape.name}

        for shape, sent, reference in self._wanted:
            reference.update(refer(shape, sent))
        return dict(sorted(named.items()))


def _mode(sent: bool) -> str:
    return "validation" if sent else "serialization"


def _sent(field: str, sent: bool) -> bool:
    """An answer repeats its `input` as it could have been sent."""
    return sent or field == "input"


def _keys(shape: Shape, sent: bool) -> list[tuple[Any, str]]:
    if not isinstance(shape, Typed):
        return [(shape, _mode(sent))]
    inner = [key for name, field in shape.fields.items() for key in _keys(field, _sent(name, sent))]
    return [(shape.model, _mode(sent)), *inner]


def _fill(field: Schema, reference: Schema) -> None:
    """Put a reference where the field has open JSON."""
    if "anyOf" in field or "items" in field:
        _fill(field.get("items") or field["anyOf"][0], reference)
        return
    for key in ("type", "additionalProperties", "default"):
        field.pop(key, None)
    field.update(reference)
