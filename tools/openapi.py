"""The OpenAPI 3.1 document of the features' endpoints."""

import json
import tomllib
from typing import Any

from tools.generate import ROOT
from tools.json_schemas import Definitions, Schema
from umpire.api.declarations import CSV, JSON, Endpoint, Feature, Keep
from umpire.api.http.answers import PROBLEM
from umpire.api.http.refusals import Problem, status_phrase
from umpire.engine.referee import Referee
from umpire.rulebook.manifest import LISTS
from umpire.rulebook.record import Record

SCHEMAS = "#/components/schemas/"
EXAMPLES = {"ruleset": "mayhem-40k", "owner": "mayhem-40k", "operation": "roll", "name": "receipt", "q": "razorwire"}


def openapi(features: list[Feature], referee: Referee) -> dict[str, Any]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    definitions = Definitions(SCHEMAS)
    documented = [(part, each) for part in features for each in (*part.endpoints, *part.typed_endpoints()) if each.name]
    paths: dict[str, dict[str, Any]] = {}
    for feature, endpoint in documented:
        entry = _operation(feature, endpoint, definitions, referee) | {"tags": [feature.name]}
        paths.setdefault(endpoint.path, {})[endpoint.method.lower()] = entry
    problem = {PROBLEM: {"schema": definitions.reference(Problem, sent=False)}}
    statuses = sorted({status for _, endpoint in documented for status in _refusals(endpoint)})
    schemas = definitions.finish()
    for _, endpoint in documented:
        paths[endpoint.path][endpoint.method.lower()]["parameters"] += _query(endpoint, schemas)
    for name, schema in schemas.items():
        # Generators name a class by its title, which Army-Input and Army-Output would share.
        schema["title"] = name
        _describe_defaults(schema)
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Umpire",
            "version": project["version"],
            "description": project["description"],
            "license": {"name": project["license"], "identifier": project["license"]},
        },
        "servers": [{"url": "/"}],
        "tags": [{"name": f.name, "description": f.description} for f in features if any(e.name for e in f.endpoints)],
        "paths": paths,
        "components": {
            "schemas": dict(sorted(schemas.items())),
            "responses": {_name(each): {"description": status_phrase(each), "content": problem} for each in statuses},
            "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer", "description": "A token of a match."}},
        },
    }


def _operation(feature: Feature, endpoint: Endpoint, definitions: Definitions, referee: Referee) -> dict[str, Any]:
    sent, answered = endpoint.example(referee) if endpoint.example else (None, None)
    summary = " ".join(endpoint.description.split()).partition(". ")[0].removesuffix(".")
    entry: dict[str, Any] = {"operationId": endpoint.name, "summary": summary, "description": endpoint.description}
    in_path = {name: text for name, text in feature.path_parameters.items() if f"{{{name}}}" in endpoint.path}
    entry["parameters"] = [
        *(_parameter(name, "path", text, required=True) for name, text in in_path.items()),
        *(_parameter(name, "header", text) for name, text in endpoint.headers.items()),
    ]
    if endpoint.body:
        shapes = endpoint.body if isinstance(endpoint.body, tuple) else (endpoint.body,)
        bodies = [definitions.reference(shape, sent=True) for shape in shapes]
        content = {JSON: _content({"anyOf": bodies} if bodies[1:] else bodies[0], sent)}
        entry["requestBody"] = {"required": True, "content": content}
    elif endpoint.upload:
        content = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
        entry["requestBody"] = {"required": True, "description": "The file's bytes.", "content": content}
    answer: dict[str, Any] = {"description": status_phrase(endpoint.status)}
    if endpoint.status != 204:
        answer["content"] = {endpoint.media_type: _content(_answer(endpoint, definitions), answered)}
    if endpoint.csv:
        answer["content"][CSV] = {"schema": {"type": "string"}}
    entry["responses"] = {str(endpoint.status): answer}
    if endpoint.method == "GET" and endpoint.keep is Keep.ANSWER:
        entry["responses"]["304"] = {"description": "The ETag in If-None-Match is still that of the answer."}
    entry["responses"] |= {str(each): {"$ref": f"#/components/responses/{_name(each)}"} for each in _refusals(endpoint)}
    return entry | {"security": [{"bearer": []}, {}] if endpoint.bearer else []}


def _answer(endpoint: Endpoint, definitions: Definitions) -> Schema:
    if endpoint.answer is Record:
        return {"anyOf": [definitions.reference(model, sent=False) for _, model in LISTS.values()]}
    if endpoint.answer and endpoint.media_type == JSON:
        return definitions.reference(endpoint.answer, sent=False)
    return (
        {"type": "object", "additionalProperties": True} if endpoint.media_type.endswith("json") else {"type": "string"}
    )


def _content(schema: Schema, example: object) -> dict[str, Any]:
    return {"schema": schema} | ({} if example is None else {"example": example})


def _parameter(
    name: str, place: str, description: str, schema: Schema | None = None, *, required: bool = False
) -> Schema:
    parameter = {"name": name, "in": place, "required": required, "description": description}
    return parameter | _content(schema or {"type": "string"}, EXAMPLES.get(name))


def _query(endpoint: Endpoint, schemas: dict[str, Schema]) -> list[Schema]:
    if endpoint.query is None:
        return []
    whole = json.loads(json.dumps(Definitions.alone(endpoint.query, sent=True)).replace("#/$defs/", SCHEMAS))
    for name, schema in whole.get("$defs", {}).items():
        schemas.setdefault(name, schema)
    parameters = []
    for name, field in whole["properties"].items():
        description = field.pop("description")
        # A query string has no null: such a parameter is left out.
        schema = field["anyOf"][0] if "anyOf" in field else field
        parameters.append(_parameter(name, "query", description, schema, required=name in whole.get("required", ())))
    return parameters


def _refusals(endpoint: Endpoint) -> list[int]:
    body = (413, 415) if endpoint.body or endpoint.upload else ()
    return sorted({400, 404, 422, 429, 503, *body, *((401, 403) if endpoint.bearer else ()), *endpoint.refusals})


def _name(status: int) -> str:
    return f"Problem{status}"


def _describe_defaults(schema: Schema) -> None:
    """openapi-typescript takes a field with a `default` to be required, so defaults are given in words."""
    for name, field in schema.get("properties", {}).items():
        default = field.pop("default", None)
        if default is not None and name not in schema.get("required", ()):
            field["description"] = f"{field.get('description', '')} Left out, it is `{json.dumps(default)}`."
