import json
from contextlib import ExitStack, contextmanager

from websockets.sync.client import connect

from tests.api.matches.seats import ROLL, Seat, post, seated
from tests.api.support import running
from umpire.matches.match import Match

RESOLVE = """mutation ($id: String!, $operation: String!, $input: JSON! = {}, $key: String) {
  resolveInMatch(id: $id, operation: $operation, input: $input, idempotencyKey: $key) {
    sequence resolution { status receipt trail { record { id } } } } }"""


@contextmanager
def subscribed(url, token, query):
    with connect(f"ws{url[4:]}/graphql", subprotocols=["graphql-transport-ws"], proxy=None) as socket:
        socket.send(json.dumps({"type": "connection_init", "payload": {"Authorization": f"Bearer {token}"}}))
        assert json.loads(socket.recv(30))["type"] == "connection_ack"
        socket.send(json.dumps({"type": "subscribe", "id": "1", "payload": {"query": query}}))
        yield lambda: json.loads(socket.recv(30))


def test_a_match_is_created_played_read_and_deleted_over_graphql(server_url):
    def anonymously(query):
        return post(f"{server_url}/graphql", {"query": query}).json()["data"]

    created = anonymously("""mutation { createMatch(ruleset: "mayhem-40k", points: 1000,
        players: [{name: "Ann"}, {name: "Bob"}]) { id invitation } }""")["createMatch"]
    id, invitation = created["id"], created["invitation"]
    joined = anonymously(f'mutation {{ joinMatch(id: "{id}", invitation: "{invitation}") {{ seat {{ token }} }} }}')
    with Seat(server_url, id, joined["joinMatch"]["seat"]["token"]) as bob:
        first, again = (bob.graphql(RESOLVE, id=id, operation="roll", input=ROLL, key="k") for _ in range(2))
        assert first == again
        assert (
            first["data"]["resolveInMatch"]["resolution"]["receipt"]
            == bob.get("events").json()["items"][0]["resolution"]
        )
        bob.graphql(RESOLVE, id=id, operation="concede")
        read = bob.graphql(
            """query ($id: String!) { match(id: $id) { seat result { winner } } matchOperations(id: $id) { name }
                 matchEvents(id: $id, after: "1") { totalCount nodes { operation } } matchExport(id: $id) }""",
            id=id,
        )["data"]
        assert read["match"] == {"seat": "Bob", "result": {"winner": "Ann"}}
        assert read["matchEvents"] == {"totalCount": 2, "nodes": [{"operation": "concede"}]}
        assert {"name": "propose-undo"} in read["matchOperations"]
        assert read["matchExport"] == bob.get("export").json()
        verdict = bob.graphql("query ($r: JSON!) { verify(receipt: $r) { valid } }", r=read["matchExport"])
        assert verdict["data"]["verify"]["valid"]
        assert bob.graphql(f'mutation {{ deleteMatch(id: "{id}") }}')["data"] == {"deleteMatch": id}
        assert bob.get("events").status_code == 404


def test_the_same_query_gives_each_token_its_own_fresh_answer(server_url):
    with seated(server_url) as (ann, bob):
        query = f'{{ match(id: "{ann.id}") {{ seat sequence }} }}'
        assert ann.graphql(query)["data"]["match"] == {"seat": "Ann", "sequence": 0}
        ann.act("roll", ROLL)
        assert bob.graphql(query)["data"]["match"] == {"seat": "Bob", "sequence": 1}
        refusal = post(f"{server_url}/graphql", {"query": query}).json()
        assert refusal["errors"][0]["extensions"]["code"] == "TOKEN_NEEDED"


def test_a_subscription_resumes_from_a_sequence_and_completes_with_the_match(server_url):
    with seated(server_url) as (ann, bob):
        ann.act("roll", ROLL)
        ann.act("roll", ROLL)
        query = f'subscription {{ matchEvents(id: "{ann.id}", after: 1) {{ sequence }} }}'
        with subscribed(server_url, bob.token, query) as hear:
            assert hear()["payload"]["data"]["matchEvents"] == {"sequence": 2}
            ann.act("roll", ROLL)
            ann.act("concede")
            assert [hear()["payload"]["data"]["matchEvents"]["sequence"] for _ in range(2)] == [3, 4]
            assert hear()["type"] == "complete"
        with subscribed(server_url, "wrong", query) as hear:
            assert "WRONG_TOKEN" in json.dumps(hear())


def test_a_subscription_follows_the_state(server_url):
    with seated(server_url) as (ann, bob):
        query = f'subscription {{ match(id: "{ann.id}") {{ seat sequence }} }}'
        with subscribed(server_url, bob.token, query) as hear:
            assert hear()["payload"]["data"]["match"] == {"seat": "Bob", "sequence": 0}
            ann.act("roll", ROLL)
            assert hear()["payload"]["data"]["match"] == {"seat": "Bob", "sequence": 1}


def test_a_hundred_subscribed_spectators_cost_one_view_for_each_event(monkeypatch):
    views, state = [], Match.state
    monkeypatch.setattr(Match, "state", lambda *sent: views.append(sent[0].snapshot.sequence) or state(*sent))
    with running() as api, seated(str(api.base_url).rstrip("/")) as (ann, _), ExitStack() as stack:
        guest, query = (
            ann.post("spectators").json()["token"],
            f'subscription {{ match(id: "{ann.id}") {{ sequence }} }}',
        )
        spectators = [stack.enter_context(subscribed(ann.url, guest, query)) for _ in range(100)]
        for sequence in range(3):
            assert [hear()["payload"]["data"]["match"] for hear in spectators] == [{"sequence": sequence}] * 100
            if sequence < 2:
                ann.act("roll", ROLL)
    assert views == [0, 1, 2]
