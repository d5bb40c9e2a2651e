"""A generator can type all of an operation's request and answer, apart from a few named places."""

import json

from graphql import build_schema, get_named_type

from tests.support import ROOT, referee

OPEN = {"Step.values", "Due.input"}


def open_in_graphql(fields):
    """Where the JSON scalar can be reached from some root fields."""
    found, seen, waiting = set(), set(), list(fields)
    while waiting:
        where, field = waiting.pop()
        kind = get_named_type(field.type)
        waiting += [(f"{where}({name})", argument) for name, argument in getattr(field, "args", {}).items()]
        if kind.name == "JSON":
            found.add(where)
        elif kind.name not in seen and hasattr(kind, "fields"):
            seen.add(kind.name)
            waiting += [(f"{kind.name}.{name}", each) for name, each in kind.fields.items()]
    return found


def open_in_openapi(schema, where, components, seen):
    """Where a schema lets through what it does not describe."""
    if name := schema.get("$ref", "").rpartition("/")[2]:
        if name not in seen:
            seen.add(name)
            yield from open_in_openapi(components[name], name.partition("-")[0], components, seen)
    elif choices := schema.get("anyOf") or schema.get("oneOf"):
        for choice in choices:
            yield from open_in_openapi(choice, where, components, seen)
    elif schema.get("type") == "array":
        yield from open_in_openapi(schema.get("items", {}), where, components, seen)
    elif schema.get("type") == "object" and schema.get("additionalProperties") is False:
        for field, each in schema["properties"].items():
            yield from open_in_openapi(each, f"{where}.{field}", components, seen)
    elif schema.get("type") not in ("string", "integer", "number", "boolean", "null"):
        yield where


def test_graphql_types_all_but_receipts_values_examples_and_what_is_due():
    schema = build_schema((ROOT / "schema/schema.graphql").read_text(encoding="utf-8"))
    roots, names = schema.query_type.fields | schema.mutation_type.fields, referee().operations
    pascal = {name: name.title().replace("-", "") for name in names}
    fields = [f"resolve{pascal[name]}" for name in names]
    fields += [f"odds{pascal[name]}" for name in names if names[name].rolls]
    receipts = {f"{pascal[name]}Resolution.receipt" for name in names}
    examples = {"Example.input", "Example.outcome"}
    assert open_in_graphql((name, roots[name]) for name in fields) == OPEN | receipts | examples


def test_openapi_types_all_but_values_and_what_is_due():
    document = json.loads((ROOT / "openapi/openapi.json").read_bytes())
    found, seen = set(), set()
    for name, operation in referee().operations.items():
        for path in [f"/v1/resolve/{name}"] + [f"/v1/odds/{name}"] * operation.rolls:
            post = document["paths"][path]["post"]
            for body in (post["requestBody"], post["responses"]["200"]):
                schema = body["content"]["application/json"]["schema"]
                found.update(open_in_openapi(schema, path, document["components"]["schemas"], seen))
    assert found == OPEN
