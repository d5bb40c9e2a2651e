"""A model's fields as rows of a table, for a person to read."""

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
        inner = _resolved(field, definitions)
        listed = inner.get("type") == "array"
        inner = _resolved(inner["items"], definitions) if listed else inner
        kind = ("list of " if listed else "") + (", ".join(inner.get("enum", ())) or inner.get("type", "any"))
        yield above + name + ("" if name in required else "?"), kind, field.get("description", "").replace("\n", " ")
        yield from _rows(inner, definitions, f"{above}{name}{'[]' if listed else ''}.")


def _resolved(schema: JsonObject, definitions: JsonObject) -> JsonObject:
    schema = schema.get("anyOf", [schema])[0]
    found: JsonObject = definitions[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
    return found
