"""The JSON Schemas of a ruleset's files."""

from typing import Any

from tools.generate import json_text
from umpire.rulebook.manifest import Manifest, RecordFile
from umpire.wire.model import Model

DIALECT = "https://json-schema.org/draft/2020-12/schema"


def files() -> dict[str, str]:
    return {"schema/ruleset.json": json_text(_schema(Manifest)), "schema/records.json": json_text(_schema(RecordFile))}


def _schema(model: type[Model]) -> dict[str, Any]:
    schema = model.model_json_schema()
    definitions = schema.pop("$defs", {})
    schema["properties"]["$schema"] = {"type": "string", "description": "Where an editor finds this schema."}
    return {"$schema": DIALECT, **_flat(schema, definitions)}


def _flat(node: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """A schema with no `$ref` and no `anyOf`: it validates several times faster, and its errors name the very field."""
    node = {key: value for key, value in node.items() if key != "title"}
    if "$ref" in node:
        return _flat(definitions[node.pop("$ref").rpartition("/")[2]] | node, definitions)
    if "anyOf" in node:
        inner, _null = node.pop("anyOf")
        node = _flat(inner, definitions) | node
        return node | {"type": [node["type"], "null"]} | ({"enum": [*node["enum"], None]} if "enum" in node else {})
    if "items" in node:
        node["items"] = _flat(node["items"], definitions)
    for group in {"properties", "patternProperties"} & node.keys():
        fields = node[group].items()
        node[group] = {name: _flat(field, definitions) for name, field in fields if not field.get("readOnly")}
        node["additionalProperties"] = False
    if "required" in node:
        node["required"] = [name for name in node["required"] if name in node["properties"]]
    return node
