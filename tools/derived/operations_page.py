"""docs/operations.md: every field of every operation, from the models that read and write them."""

import json
from collections.abc import Iterator

from pydantic.json_schema import models_json_schema

from tools.pages import GENERATED, newest_rulesets, referee, table
from umpire.engine.operation import AnyOperation
from umpire.wire.documents import JsonObject

INTRODUCTION = """\
To play a rule, send an operation its input. This asks whether a Mayhem game goes on after turn 5, with a roll of 2:

```console
$ umpire resolve game-length turn=5 --faces 2
  1. After turn 5 the game goes on with a 3+. Rolled 2: the game ends.  [mayhem-40k/game-length]
...
```

Over HTTP the same input goes to `POST /v1/resolve/game-length`: see [Resolving and receipts](resolving.md). This page
lists every field of every input and outcome. Objects that fields hold are under [Objects](#objects), and codes under
[Codes](#codes). An input field is optional unless it is marked as required. The [schemas](../schema) also have the
limits on lengths, and the patterns of texts."""

_TYPES = {"integer": "whole number", "string": "text", "boolean": "true or false", "object": "object"}


def files() -> dict[str, str]:
    operations = list(referee().operations.values())
    models = [(model, "validation") for each in operations for model in (each.input, each.outcome)]
    refs, whole = models_json_schema(models)
    definitions = whole["$defs"]
    parts = ["# Operations", GENERATED, INTRODUCTION, _overview(operations)]
    inputs, outcomes = set(), set()
    for operation in operations:
        sent, answered = (definitions[_name(refs[each, "validation"])] for each in (operation.input, operation.outcome))
        inputs |= {*_reached(sent, definitions)}
        outcomes |= {*_reached(answered, definitions)}
        parts += [f"### `{operation.name}`", operation.description]
        parts += [_fields("Input", sent, is_input=True), _fields("Outcome", answered, is_input=False)]
    reached = {name: definitions[name] for name in sorted(inputs | outcomes)}
    parts.append("## Objects")
    for name, schema in reached.items():
        if "enum" not in schema:
            parts += [f"### {name}", schema.get("description", ""), _fields("Field", schema, is_input=name in inputs)]
    codes = (_code_row(name, schema) for name, schema in reached.items() if "enum" in schema)
    parts += ["## Codes", table(("Type", "Meaning", "Values"), codes)]
    return {"docs/operations.md": "\n\n".join(filter(None, parts)) + "\n"}


def _overview(operations: list[AnyOperation]) -> str:
    variants = newest_rulesets()[:2]

    def row(operation: AnyOperation) -> tuple[str, ...]:
        games = [each.manifest.name for each in variants if operation.offered_by(each)]
        marks = (operation.rolls, "stratagems" in operation.input.model_fields)
        link = f"[`{operation.name}`](#{operation.name})"
        return link, games[0] if len(games) == 1 else "Both", operation.summary, *("Yes" * each for each in marks)

    rows = sorted(map(row, operations), key=lambda row: row[1])
    return "## The operations\n\n" + table(("Operation", "Game", "What it does", "Odds", "Takes `stratagems`"), rows)


def _fields(heading: str, schema: JsonObject, *, is_input: bool) -> str:
    if not schema.get("properties"):
        return f"The {heading.lower()} has no fields."
    required = schema.get("required", ()) if is_input else ()
    rows = []
    for name, field in sorted(schema["properties"].items(), key=lambda item: item[0] not in required):
        note = ", required" if name in required else ""
        if is_input and field.get("default") not in (None, [], {}, False):
            note = f", by default `{json.dumps(field['default'])}`"
        rows.append((f"`{name}`", _type(field) + note, _one_line(field)))
    return table((heading, "Type", "Meaning"), rows)


def _type(field: JsonObject) -> str:
    if "anyOf" in field:
        return " or ".join(dict.fromkeys(_type(each) for each in field["anyOf"] if each.get("type") != "null"))
    if "$ref" in field:
        return f"[{_name(field)}](#{_name(field).lower()})"
    if field.get("type") == "array":
        return f"list of {_type(field['items'])}" if "items" in field else "list"
    if "enum" in field or "const" in field:
        return " or ".join(f"`{each}`" for each in field.get("enum") or [field["const"]])
    words = _TYPES.get(field.get("type"), field.get("type", "any JSON"))
    return f"{words} ({field['minimum']:,} to {field['maximum']:,})" if {"minimum", "maximum"} <= {*field} else words


def _code_row(name: str, schema: JsonObject) -> tuple[str, str, str]:
    return f'<a id="{name.lower()}"></a>{name}', _one_line(schema), ", ".join(f"`{each}`" for each in schema["enum"])


def _reached(schema: object, definitions: JsonObject, above: tuple[str, ...] = ()) -> Iterator[str]:
    """The names of the definitions that a schema leads to, at any depth."""
    if isinstance(schema, dict) and "$ref" in schema and (name := _name(schema)) not in above:
        yield name
        yield from _reached(definitions[name], definitions, (*above, name))
    for inner in schema.values() if isinstance(schema, dict) else schema if isinstance(schema, list) else ():
        yield from _reached(inner, definitions, above)


def _name(field: JsonObject) -> str:
    return field["$ref"].rpartition("/")[2]


def _one_line(schema: JsonObject) -> str:
    return " ".join(schema.get("description", "").split())
