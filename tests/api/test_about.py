import json

import pytest
from graphql import build_client_schema, build_schema, get_introspection_query, get_named_type, is_specified_scalar_type
from jsonschema import Draft202012Validator
from openapi_spec_validator import validate

from tests.api.support import ROLL, Client, refusal, running
from tests.support import ROOT, referee


@pytest.fixture(scope="module")
def openapi(api):
    return api.read("/openapi.json")


@pytest.fixture(scope="module")
def types(api):
    found = build_schema(api.get("/schema.graphql").text).type_map.values()
    return [kind for kind in found if not kind.name.startswith("__") and not is_specified_scalar_type(kind)]


def test_the_openapi_document_is_valid_and_has_a_typed_path_for_each_operation(openapi):
    validate(openapi)
    for name in referee().operations:
        assert (
            "example" in openapi["paths"][f"/v1/resolve/{name}"]["post"]["requestBody"]["content"]["application/json"]
        )


def test_every_example_in_the_openapi_document_fits_its_schema(openapi):
    entries = [entry for path in openapi["paths"].values() for entry in path.values()]
    parts = [part for entry in entries for part in (entry.get("requestBody", {}), *entry["responses"].values())]
    examples = [content for part in parts for content in part.get("content", {}).values() if "example" in content]
    assert len(examples) > len(referee().operations)
    for content in examples:
        Draft202012Validator(content["schema"] | {"components": openapi["components"]}).validate(content["example"])


def test_every_graphql_type_field_and_argument_is_described(types):
    fields = {f"{kind.name}.{name}": field for kind in types for name, field in getattr(kind, "fields", {}).items()}
    arguments = {
        f"{at}({name})": each for at, field in fields.items() for name, each in getattr(field, "args", {}).items()
    }
    parts = {kind.name: kind for kind in types} | fields | arguments
    assert [name for name, part in parts.items() if not part.description] == []


def test_no_input_or_outcome_is_open_json(types):
    fields = [(kind.name, name, field) for kind in types for name, field in getattr(kind, "fields", {}).items()]
    open_json = {(owner, name) for owner, name, field in fields if get_named_type(field.type).name == "JSON"}
    assert ("Step", "values") in open_json
    models = {model.__name__ for each in referee().operations.values() for model in (each.input, each.outcome)}
    assert [(owner, name) for owner, name in open_json if owner in models] == []


def test_introspection_in_full_passes_the_cost_limit(server_url):
    with Client(server_url) as client:
        query = get_introspection_query(specified_by_url=True, schema_description=True, input_value_deprecation=True)
        served = build_client_schema(client.data(query))
        assert served.type_map.keys() == build_schema(client.get("/schema.graphql").text).type_map.keys()


def test_every_published_schema_is_served_and_valid(api):
    for file in (ROOT / "schema").glob("*.json"):
        assert api.read(f"/schemas/{file.name}") == json.loads(file.read_bytes())
    receipt = api.post("/v1/resolve/roll", json=ROLL).json()
    for name, document in (("receipt", receipt), ("roll-input", ROLL["input"]), ("roll-outcome", receipt["outcome"])):
        Draft202012Validator(api.read(f"/schemas/{name}.json")).validate(document)


def test_a_browser_gets_graphiql_even_with_a_query_in_the_address(api):
    assert "graphiql" in api.get("/graphql?query={__typename}", headers={"accept": "text/html,*/*"}).text


def test_readiness_fails_while_liveness_holds():
    async def out_of_reach():
        raise ConnectionError("password=hunter2")

    with running() as api:
        assert api.read("/ready") == {"status": "ok"}
        api.app.service.host.connection.check = out_of_reach
        assert refusal(api.get("/ready")) == (503, "NOT_READY")
        assert "hunter2" not in api.get("/ready").text
        assert api.read("/health") == {"status": "ok"}


def test_under_a_prefix_a_proxy_may_strip_it_or_not():
    with running(root_path="/games/umpire") as api:
        assert api.read("/games/umpire/health") == api.read("/health")
        assert api.read("/openapi.json")["servers"] == [{"url": "/games/umpire"}]
