import base64

import pytest

from tests.api.support import ROLL, refusal
from tests.support import COC, MAYHEM, ROOT, referee
from umpire.api.examples import first_request
from umpire.api.shapes import pascal

GAME_LENGTH = {"ruleset": MAYHEM, "input": {"turn": 5}, "dice": {"faces": [2]}}


def mutation(operation, selection="receipt"):
    kind = referee().operation(operation).input.__name__.removesuffix("Input")
    return f"""mutation ($ruleset: String!, $input: {kind}Input!, $dice: DiceRequestInput) {{
        result: resolve{pascal(operation)}(ruleset: $ruleset, input: $input, dice: $dice) {{ {selection} }}
    }}"""


def test_a_resolution_is_typed_in_graphql(api):
    selection = "status outcome { continues needed } trail { rule faces record { name } } dice { seed faces }"
    result = api.data(mutation("game-length", selection), **GAME_LENGTH)["result"]
    assert (result["status"], result["outcome"]) == ("RESOLVED", {"continues": False, "needed": 3})
    assert {"rule": f"{MAYHEM}/game-length", "faces": [2], "record": {"name": "Game length"}} in result["trail"]


@pytest.mark.parametrize("operation", referee().operations)
def test_every_operation_gives_one_receipt_on_both_transports(api, operation):
    body = first_request(referee(), operation)
    receipt = api.post(f"/v1/resolve/{operation}", json=body).json()
    assert receipt == referee().resolve(operation, body)
    assert api.data(mutation(operation), **body)["result"]["receipt"] == receipt


def test_what_is_pending_or_forbidden_leads_to_its_record(api):
    asking = {"turn": 5, "stratagems": ["protracted-engagement"], "ask": True}
    query = mutation("game-length", "pending { options record { id } }")
    pending = api.data(query, **GAME_LENGTH | {"input": asking})["result"]["pending"]
    assert (set(pending["options"]), pending["record"]) == ({True, False}, {"id": "protracted-engagement"})
    players = [{"name": "A", "pool": 500}, {"name": "B", "pool": 500}]
    bid = {"players": players, "firstNominator": "A", "actions": [{"player": "B", "type": "PASS"}]}
    query = mutation("bid", "violations { rule record { ref } }")
    (violation,) = api.data(query, ruleset=MAYHEM, input=bid)["result"]["violations"]
    assert violation["record"]["ref"] == violation["rule"]


@pytest.mark.parametrize(
    ("change", "status", "code", "pointer"),
    [
        ({"input": {"turn": "4"}}, 422, "WRONG_TYPE", "/input/turn"),
        ({"input": {"turn": True}}, 422, "WRONG_TYPE", "/input/turn"),
        ({"input": {"turn": 4.5}}, 422, "WRONG_TYPE", "/input/turn"),
        ({"input": {"turn": None}}, 422, "WRONG_TYPE", "/input/turn"),
        ({"input": {"turn": -1}}, 422, "OUT_OF_RANGE", "/input/turn"),
        ({"input": {"turn": 2**40}}, 422, "OUT_OF_RANGE", "/input/turn"),
        ({"input": {}}, 422, "MISSING_FIELD", "/input/turn"),
        ({"input": {"turn": 5, "trun": 5}}, 422, "UNKNOWN_FIELD", "/input/trun"),
        ({"input": {"turn": 5, "stratagems": "ambush"}}, 422, "WRONG_TYPE", "/input/stratagems"),
        ({"input": {"turn": 5, "stratagems": None}}, 422, "WRONG_TYPE", "/input/stratagems"),
        ({"input": {"turn": 5, "stratagems": ["ambsh"]}}, 422, "UNKNOWN_RECORD", "/input/stratagems/0"),
        ({"dice": {"faces": 2}}, 422, "WRONG_TYPE", "/dice/faces"),
        ({"dice": {"faces": [7]}}, 422, "IMPOSSIBLE_FACE", "/dice/faces/0"),
        ({"dice": {"faces": [2, 2]}}, 422, "FACES_LEFT_OVER", "/dice/faces/1"),
        ({"ruleset": "mayhem"}, 404, "UNKNOWN_RULESET", None),
        ({"ruleset": COC}, 404, "OPERATION_NOT_OFFERED", None),
    ],
)
def test_both_transports_refuse_alike(api, change, status, code, pointer):
    response = api.post("/v1/resolve/game-length", json=GAME_LENGTH | change)
    assert refusal(response) == (status, code)
    error = api.error(mutation("game-length"), **GAME_LENGTH | change)
    assert (error["status"], error["code"], error.get("pointer")) == (status, code, pointer)
    assert error["errors"] == response.json()["errors"]


def test_both_transports_take_a_whole_number_written_with_a_point(api):
    body = GAME_LENGTH | {"input": {"turn": 5.0}}
    receipt = api.post("/v1/resolve/game-length", json=body).json()
    assert receipt["outcome"]["needed"] == 3
    assert api.data(mutation("game-length"), **body)["result"]["receipt"] == receipt


def test_arguments_written_into_a_query_are_refused_as_a_body_would_be(api):
    error = api.error('mutation { resolveGameLength(ruleset: "mayhem-40k", input: {trun: 5}) { status } }')
    assert (error["code"], error["pointer"]) == ("UNKNOWN_FIELD", "/input/trun")


def test_a_variable_that_is_not_sent_takes_its_default_or_is_left_out(api):
    query = """mutation ($turn: Int! = 5, $held: [String!]) {
        resolveGameLength(ruleset: "mayhem-40k", input: {turn: $turn, stratagems: $held}) { receipt }
    }"""
    assert api.data(query)["resolveGameLength"]["receipt"]["input"] == {"turn": 5}


def test_an_unknown_operation_gets_a_suggestion(api):
    response = api.post("/v1/resolve/rol", json=ROLL)
    assert refusal(response) == (404, "UNKNOWN_OPERATION")
    assert '"roll"' in response.json()["detail"]


def test_odds_are_exact_on_both_transports(api):
    chances = api.post("/v1/odds/game-length", json={"ruleset": MAYHEM, "input": {"turn": 5}}).json()["measures"][0]
    assert [each["fraction"] for each in chances["chances"]] == ["1/3", "2/3"]
    query = """{ oddsGameLength(ruleset: "mayhem-40k", input: {turn: 5}) {
        measures { name mean chances { value fraction probability } }
    } }"""
    assert api.data(query)["oddsGameLength"]["measures"][0] == chances


def test_a_receipt_verifies_and_a_changed_one_does_not(api):
    receipt = api.post("/v1/resolve/game-length", json=GAME_LENGTH).json()
    forged = receipt | {"outcome": {"continues": True, "needed": 3}}
    assert api.post("/v1/verify", json=receipt).json()["valid"]
    query = (
        "query ($receipt: JSON!) { verify(receipt: $receipt) { valid problems { pointer } trail { record { id } } } }"
    )
    verdict = api.data(query, receipt=forged)["verify"]
    assert (verdict["valid"], verdict["problems"]) == (False, [{"pointer": "/outcome/continues"}])
    assert {"record": {"id": "game-length"}} in verdict["trail"]


@pytest.mark.parametrize("receipt", [{}, [], 4, "text"])
def test_what_is_no_receipt_is_refused_alike(api, receipt):
    assert refusal(api.post("/v1/verify", json=receipt)) == (422, "NOT_A_RECEIPT")
    assert api.error("query ($r: JSON!) { verify(receipt: $r) { valid } }", r=receipt)["code"] == "NOT_A_RECEIPT"


def test_a_roster_is_read_from_its_bytes_or_from_base64(api):
    data = (ROOT / "examples/rosters/dune-patrol.ros").read_bytes()
    army = api.post("/v1/rosters", params={"ruleset": COC}, content=data).json()
    query = f'query ($file: String!) {{ roster(ruleset: "{COC}", file: $file) {{ points units {{ id }} }} }}'
    found = api.data(query, file=base64.encodebytes(data).decode())["roster"]
    assert found == {"points": army["points"], "units": [{"id": unit["id"]} for unit in army["units"]]}
    assert army["units"]
    assert api.error(query, file="not base64!")["pointer"] == "/file"
    assert refusal(api.post("/v1/rosters", content=data)) == (422, "MISSING_FIELD")


def test_graphql_gives_the_input_with_ids_resolved_and_defaults_left_out(api):
    sent, read = {"turn": 5, "ask": False, "stratagems": ["Razor Wire"]}, {"turn": 5, "stratagems": ["razor-wire"]}
    assert (
        api.data(mutation("game-length", "receipt"), **GAME_LENGTH | {"input": sent})["result"]["receipt"]["input"]
        == read
    )
