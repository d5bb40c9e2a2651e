import hashlib
import json
import subprocess
import threading

import pytest
from websockets.sync.client import connect

from tests.api.support import running
from tests.support import ROOT
from umpire.api.declarations import Feature, Field
from umpire.wire.model import Model

MODERN = {"accept": "application/graphql-response+json"}


class Whisper(Model):
    """A secret."""

    token: str
    """The secret."""


def persisted(query):
    return json.dumps({"persistedQuery": {"version": 1, "sha256Hash": hashlib.sha256(query.encode()).hexdigest()}})


@pytest.fixture(scope="module")
def live():
    """With a field that waits and takes a secret, and a subscription."""

    async def echo(_, arguments):
        return arguments["token"]

    async def tokens(call, _):
        yield call.bearer

    fields = [
        Field("echo", "Waits.", echo, str, Whisper),
        Field("thread", "Where heavy work runs.", lambda *_: threading.current_thread().name, str, heavy=True),
    ]
    with running(Feature("Live", "", queries=fields, subscriptions=[Field("tokens", "One.", tokens, str)])) as client:
        yield client


def test_a_persisted_query_is_registered_once_and_then_read_by_its_hash(api):
    query = "query Persisted { rulesets { totalCount } }"
    missing = api.get("/graphql", params={"extensions": persisted(query)})
    assert missing.json()["errors"][0]["message"] == "PersistedQueryNotFound"
    assert missing.headers["cache-control"] == "no-store"
    api.post("/graphql", json={"query": query, "extensions": json.loads(persisted(query))})
    found = api.get("/graphql", params={"extensions": persisted(query)})
    assert found.json() == {"data": {"rulesets": {"totalCount": 5}}}
    assert found.headers["cache-control"].startswith("public")
    assert api.get(found.url, headers={"if-none-match": found.headers["etag"]}).status_code == 304


def test_a_query_cannot_be_registered_under_anothers_hash(api):
    response = api.get("/graphql", params={"query": "{ __typename }", "extensions": persisted("{ other }")})
    assert (response.status_code, response.json()["code"]) == (400, "WRONG_HASH")


def test_a_mutation_is_refused_over_get(api):
    assert api.get("/graphql", params={"query": "mutation { __typename }"}).status_code == 405


def test_a_query_that_cannot_run_is_a_400_only_for_the_newer_media_type(api):
    body = {"query": "{ none }"}
    assert [api.post("/graphql", json=body, headers=each).status_code for each in ({}, MODERN)] == [200, 400]


def test_one_plan_serves_different_variables_and_directives(api):
    query = "query ($id: String!, $long: Boolean!) { ruleset(id: $id) { id version @include(if: $long) } }"
    assert api.data(query, id="coc", long=False) == {"ruleset": {"id": "coc"}}
    assert api.data(query, id="coc-40k", long=True) == {"ruleset": {"id": "coc-40k", "version": "1.1.0"}}


def test_a_failed_lookup_is_null_beside_what_succeeded(api):
    answer = api.graphql('{ good: ruleset(id: "coc") { id } bad: ruleset(id: "none") { id } }')
    assert answer["data"] == {"good": {"id": "coc"}, "bad": None}
    assert (answer["errors"][0]["path"], answer["errors"][0]["extensions"]["code"]) == (["bad"], "UNKNOWN_RULESET")


@pytest.mark.parametrize(
    "body",
    [
        {"query": '{ echo(token: "secret") }'},
        {"query": 'query A { __typename } query B { echo(token: "secret") }', "operationName": "A"},
    ],
)
def test_no_cache_holds_a_secret_written_into_a_query(live, body):
    before = live.app.answers.size, live.app.graphql.transport.runner.plans.size
    assert "errors" not in live.post("/graphql", json=body).json()
    assert (live.app.answers.size, live.app.graphql.transport.runner.plans.size) == before


@pytest.mark.parametrize("query", ["query ($token: String!) { echo(token: $token) }", "{ __typename }"])
def test_no_cache_holds_a_secret_sent_as_a_variable(live, query):
    before = live.app.answers.size
    assert live.data(query, token="secret")
    assert live.app.answers.size == before


def test_an_operation_that_waits_cannot_bring_large_variables_onto_the_loop(live):
    assert live.error("query ($token: String!) { echo(token: $token) }", token="a" * 250_000)["code"] == "TOO_LARGE"


def test_heavy_work_leaves_the_loop_even_beside_a_field_that_waits(live):
    found = live.data('{ echo(token: "a") thread __typename }')
    assert (found["echo"], found["thread"].partition("_")[0], found["__typename"]) == ("a", "work", "Query")


@pytest.mark.parametrize(
    ("query", "kind", "expected"),
    [
        ("subscription { tokens }", "next", '"tokens": "sesame"'),
        ("{ rulesets { totalCount } }", "next", '"totalCount": 5'),
        ("{ none }", "error", "INVALID_QUERY"),
        (None, "error", "INVALID_REQUEST"),
        (
            "{ " + " ".join(f'a{n}: roster(ruleset: "", file: "") {{ name }}' for n in range(4)) + " }",
            "error",
            "TOO_COSTLY",
        ),
        ("subscription {", "error", "INVALID_SYNTAX"),
    ],
)
def test_a_websocket_runs_operations_under_the_same_limits(live, query, kind, expected):
    address = str(live.base_url.copy_with(scheme="ws", path="/graphql"))
    with connect(address, subprotocols=["graphql-transport-ws"], proxy=None) as socket:
        socket.send(json.dumps({"type": "connection_init", "payload": {"Authorization": "Bearer sesame"}}))
        assert json.loads(socket.recv(30))["type"] == "connection_ack"
        socket.send(json.dumps({"type": "subscribe", "id": "1", "payload": {"query": query}}))
        message = json.loads(socket.recv(30))
    assert message["type"] == kind
    assert expected in json.dumps(message["payload"])


@pytest.mark.node
def test_every_check_of_the_graphql_http_audit_passes(api):
    folder = ROOT / "tests/api/audit"
    if not (folder / "node_modules").is_dir():
        subprocess.run(["npm", "ci", "--silent"], cwd=folder, check=True)
    printed = subprocess.check_output(["node", "audit.js", str(api.base_url.join("/graphql"))], cwd=folder)
    results = json.loads(printed)
    assert sum(each["name"].startswith(("MUST", "SHOULD")) for each in results) > 30
    assert [each for each in results if each["status"] != "ok"] == []
