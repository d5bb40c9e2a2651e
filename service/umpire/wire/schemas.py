"""Reading a model's JSON Schema."""

from collections.abc import Iterator

from umpire.wire.documents import JsonObject
from umpire.wire.model import Model


def described_fields(model: type[Model]) -> Iterator[tuple[str, str, str]]:
    """Each field at any depth: its path (ending in ? if it is optional), its type and its meaning."""
    schema = model.model_json_schema()
    return _rows(schema, schema.get("$defs", {}), "")


def _rows(schema: JsonObject, definitions: JsonObject, above: str) -> Iterator[tuple[str, str, str]]:
    required = schema.get("required", ())
    for name, field in sorted(schema.get("properties", {}).items(), key=lambda item: item[0] not in required):
        inner = resolved(field, definitions)
        listed = inner.get("type") == "array"
        inner = resolved(inner["items"], definitions) if listed else inner
        kind = ("list of " if listed else "") + (", ".join(inner.get("enum", ())) or inner.get("type", "any"))
        yield above + name + ("" if name in required else "?"), kind, field.get("description", "").replace("\n", " ")
        yield from _rows(inner, definitions, f"{above}{name}{'[]' if listed else ''}.")


def resolved(schema: JsonObject, definitions: JsonObject) -> JsonObject:
    """A field's schema with what its `$ref` leads to. Of a union, such as with null, only the first type counts."""
    inner: JsonObject = schema.get("anyOf", [{}])[0] | schema
    definition: JsonObject = definitions[inner["$ref"].rpartition("/")[2]] if "$ref" in inner else {}
    return definition | inner
