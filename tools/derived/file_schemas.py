"""The JSON Schemas of a ruleset's files."""

from typing import Any

from tools.generate import json_text
from umpire.rulebook.links import link_fields, models_in
from umpire.rulebook.manifest import LISTS, Manifest, RecordFile
from umpire.wire.model import Model

Schema = dict[str, Any]

DIALECT = "https://json-schema.org/draft/2020-12/schema"

_ID = "[a-z0-9]+(-[a-z0-9]+)*"
_LINK = {"type": "string", "pattern": f"^({_ID}/)?{_ID}$", "maxLength": 161}


def files() -> dict[str, str]:
    return {"schema/ruleset.json": json_text(_schema(Manifest)), "schema/records.json": json_text(_records())}


def _records() -> Schema:
    schema = _schema(RecordFile)
    lists = schema["properties"]
    records = {name: lists[name]["items"] for name in LISTS}
    for record in records.values():
        record["required"].remove("provenance")
        record["properties"]["provenance"]["description"] += " A house rule may leave it out."
    lists["patches"] = {
        "description": "Changes to inherited records. Objects are merged field by field, and lists are replaced whole.",
        "type": "array",
        "items": _patch(records),
    }
    lists["removals"] = {
        "description": "The inherited records that this ruleset does without.",
        "type": "array",
        "items": _LINK | {"description": "The id or the ref of an inherited record."},
    }
    return schema


def _patch(records: dict[str, Schema]) -> Schema:
    """Any field of any record. The loader then checks the merged record as what it is."""
    forms: dict[str, list[Schema]] = {}
    for record in records.values():
        for name, field in record["properties"].items():
            if (form := _optional(field)) not in forms.setdefault(name, []):
                forms[name].append(form)
    properties = {name: _any_of(each) for name, each in forms.items()}
    properties["id"] = _LINK | {"description": "The id or the ref of the inherited record."}
    properties["provenance"] = records["rules"]["properties"]["provenance"]
    properties["moreExamples"] = properties["examples"] | {"description": "Examples to add to those that it keeps."}
    return {
        "description": "The id of an inherited record, and the fields of it that change.",
        "type": "object",
        "properties": properties,
        "required": ["id"],
        "additionalProperties": False,
    }


def _optional(field: Schema) -> Schema:
    """What a patch leaves out is inherited, so nothing is required and nothing has a default."""
    field = {key: value for key, value in field.items() if key not in ("required", "default")}
    if "properties" in field:
        field["properties"] = {name: _optional(inner) for name, inner in field["properties"].items()}
    return field


def _any_of(forms: list[Schema]) -> Schema:
    description = " Or: ".join(dict.fromkeys(form["description"] for form in forms))
    return forms[0] if len(forms) == 1 else {"description": description, "anyOf": forms}


def _schema(model: type[Model]) -> Schema:
    schema = model.model_json_schema()
    definitions = schema.pop("$defs", {})
    for inner in _reached(model):
        for name in link_fields(inner):
            _allow_refs(definitions[inner.__name__]["properties"][inner.model_fields[name].alias])
    schema["properties"]["$schema"] = {"type": "string", "description": "Where an editor finds this schema."}
    return {"$schema": DIALECT, **_flat(schema, definitions)}


def _reached(model: type[Model]) -> set[type[Model]]:
    inner = {each for field in model.model_fields.values() for each in models_in(field.annotation)}
    return inner.union(*map(_reached, inner))


def _allow_refs(field: Schema) -> None:
    """In a file a link may be written as a ref. The loader makes it an id."""
    field = field["anyOf"][0] if "anyOf" in field else field
    field.get("items", field).update(_LINK)


def _flat(node: Schema, definitions: Schema) -> Schema:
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
