"""Claims and diffs over REST and GraphQL, from a server that has house rules."""

import subprocess
import sys

import httpx
import pytest

from tests.authoring.test_claims import CLAIM
from tests.cli.running import run
from tests.rulebook.house import harder_game_length, write
from tests.serving import environment, free_port, serving


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    folder = tmp_path_factory.mktemp("house")
    with (
        serving(folder, "--data", write(folder, patches=[harder_game_length(4)])) as (url, _),
        httpx.Client(base_url=url, trust_env=False, timeout=120) as client,
    ):
        yield client


def queried(client, query):
    return client.post("/graphql", json={"query": query}).json()


def test_a_wrong_claim_is_an_answer_and_a_malformed_one_a_problem(client):
    wrong = client.post("/v1/claim", json=CLAIM | {"ruleset": "club"})
    assert wrong.status_code == 200
    assert [(each["claimed"], each["actual"]) for each in wrong.json()["differences"]] == [(3, 4)]
    malformed = client.post("/v1/claim", json=CLAIM | {"input": {"turn": "5"}})
    assert (malformed.status_code, malformed.json()["errors"][0]["pointer"]) == (422, "/input/turn")


def test_a_claims_trail_leads_to_the_house_rule_in_graphql(client):
    claim = 'operation: "game-length", ruleset: "club", input: {turn: 3}, outcome: {needed: 3}'
    found = queried(client, f"{{ claim({claim}) {{ differences {{ claimed actual }} trail {{ record {{ ref }} }} }} }}")
    expected = {"differences": [{"claimed": 3, "actual": None}], "trail": [{"record": {"ref": "club/game-length"}}]}
    assert found == {"data": {"claim": expected}}


def test_rest_and_graphql_give_the_same_diff(client):
    rest = client.get("/v1/diff", params={"before": "mayhem-40k", "after": "club"}).json()
    fields = "records { id fields { pointer before after } } play { input odds { text } outcomes { before after } }"
    graphql = queried(client, f'{{ diff(before: "mayhem-40k", after: "club") {{ {fields} }} }}')["data"]["diff"]
    texts = [[each["text"] for change in diff["play"] for each in change["odds"]] for diff in (rest, graphql)]
    assert texts[0] == texts[1]
    assert "continues 50% of the time, not 67%" in texts[0]


def test_a_diff_takes_names_and_never_reads_a_path(client):
    assert client.get("/v1/diff", params={"before": "mayhem-40k", "after": "./club-1.0.0"}).status_code == 404


def test_the_server_refuses_to_start_on_errors_in_lints_words(tmp_path):
    folder = write(tmp_path, removals=["ambsuh"])
    command = [sys.executable, "-m", "umpire", "serve", "--port", str(free_port()), "--data", folder]
    settings = environment(UMPIRE_DATABASE=f"sqlite:///{tmp_path / 'matches.db'}")
    refused = subprocess.run(command, env=settings, capture_output=True, text=True, timeout=60)
    assert refused.returncode == 2
    assert run("lint", folder).out.splitlines()[0] in refused.stderr
