"""`umpire mcp`, driven by the protocol's own client."""

import asyncio
import json
import sys
from unittest.mock import patch

import pytest
from jsonschema import validate
from mcp import Client, StdioServerParameters

from tests.cli.running import run
from tests.support import COC, MAYHEM, ROOT, referee
from umpire.api.mcp.server import server

ROSTER = str(ROOT / "examples/rosters/dune-patrol.ros")
GAME_LENGTH = {"operation": "game-length", "ruleset": MAYHEM, "input": {"turn": 5}}


def talk(conversation, served=None):
    async def connected():
        async with Client(served or server(referee())) as client:
            return await conversation(client)

    return asyncio.run(connected())


def call(tool, *, refused=False, **arguments):
    result = talk(lambda client: client.call_tool(tool, arguments))
    assert result.is_error == refused, result.content
    assert json.loads(result.content[0].text) == result.structured_content
    return result.structured_content


def test_the_command_serves_house_rules_on_standard_input_and_output():
    arguments = ["-m", "umpire", "mcp", "--data", str(ROOT / "examples/house-rules/cheap-bids")]
    command = StdioServerParameters(command=sys.executable, args=arguments, env={"PYTHONPATH": str(ROOT / "service")})
    result = talk(lambda client: client.call_tool("record", {"ref": "cheap-bids/opening-bid"}), command)
    assert result.structured_content["provenance"]["origin"] == "HOUSE_RULE"


def test_the_list_of_tools_is_under_12_kb_and_describes_their_arguments():
    listed = talk(lambda client: client.list_tools())
    assert len(listed.model_dump_json(by_alias=True).encode()) < 12_000
    schemas = {each.name: each.input_schema for each in listed.tools}
    validate(GAME_LENGTH | {"dice": {"faces": [2]}}, schemas["resolve"])
    validate({"ruleset": MAYHEM, "attacker": ROSTER, "coverSave": 4}, schemas["compare"])


def test_a_question_leads_to_its_record():
    hit = call("search", query="when does the game end?", ruleset=MAYHEM, kind="TABLE")["items"][0]
    assert call("record", ref=hit["ref"])["id"] == "game-length"


def test_an_operations_schema_comes_with_examples_that_resolve():
    assert "activation" in [each["name"] for each in call("operations", ruleset=COC)["items"]]
    described = call("operation_schema", operation="activation")
    example = described["examples"][0]
    validate(example["input"], described["inputSchema"])
    request = {name: example[name] for name in ("operation", "ruleset", "input")}
    validate(call("resolve", **request, dice={"faces": example["faces"]})["outcome"], described["outcomeSchema"])


def test_a_receipt_verifies_until_it_is_altered():
    receipt = call("resolve", **GAME_LENGTH, dice={"faces": [2]})
    assert receipt["outcome"] == {"continues": False, "needed": 3}
    assert call("verify", receipt=receipt)["valid"]
    assert not call("verify", receipt=json.dumps(receipt | {"outcome": {"continues": True, "needed": 3}}))["valid"]


def test_odds_are_exact():
    continues = call("odds", **GAME_LENGTH)["measures"][0]
    assert [(each["value"], each["fraction"]) for each in continues["chances"]] == [(0, "1/3"), (1, "2/3")]


def test_rosters_are_compared_from_their_files():
    asked = {"ruleset": MAYHEM, "attacker": ROSTER, "defender": ROSTER}
    cell = next(each for each in call("compare", **asked)["cells"] if each["casualties"])
    measures = call("odds", operation="shooting", ruleset=MAYHEM, input=cell["input"])["measures"]
    assert {each["name"]: each["mean"] for each in measures}["casualties"] == pytest.approx(cell["casualties"])
    assert "input" not in call("compare", **asked, brief=True)["cells"][0]


@pytest.mark.parametrize(
    ("tool", "arguments", "code", "words"),
    [
        ("resolve", GAME_LENGTH | {"input": {"trun": 5}}, "UNKNOWN_FIELD", '/input/trun: There is no field "trun"'),
        ("resolve", GAME_LENGTH | {"operation": "shoting"}, "UNKNOWN_OPERATION", '"shooting"'),
        ("resolve", GAME_LENGTH | {"dice": {"faces": [7]}}, "IMPOSSIBLE_FACE", "/dice/faces/0"),
        ("odds", {"operation": "roll"}, "MISSING_FIELD", "/ruleset"),
        ("search", {"query": 5}, "WRONG_TYPE", "/query"),
        ("record", {"ref": "mayhem-40k/ambsh"}, "UNKNOWN_RECORD", '"mayhem-40k/ambush"'),
        ("compare", {"ruleset": MAYHEM, "attacker": "no\0where.ros"}, "UNREADABLE_FILE", "/attacker"),
        ("compare", {"ruleset": MAYHEM, "attacker": {"unist": []}}, "UNKNOWN_FIELD", "/attacker/unist"),
        ("verify", {"receipt": "{"}, "INVALID_JSON", "not JSON"),
        ("resolv", {}, "UNKNOWN_TOOL", '"resolve"'),
    ],
)
def test_a_bad_argument_gets_the_usual_message(tool, arguments, code, words):
    problem = call(tool, refused=True, **arguments)
    assert problem["code"] == code
    assert words in problem["detail"]


def test_without_the_extra_the_command_says_how_to_install_it():
    with patch.dict(sys.modules, {"mcp": None}):
        done = run("mcp")
    assert (done.code, "wargame-umpire[mcp]" in done.err) == (2, True)
