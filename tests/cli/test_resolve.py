import json

import pytest

from tests.cli.running import run
from tests.support import MAYHEM, resolve


def umpire(*arguments):
    result = run(*arguments)
    return result.code, result.out + result.err


def test_json_is_the_rest_body():
    status, printed = umpire("resolve", "game-length", "turn=5", "--faces", "2", "--json")
    assert (status, json.loads(printed)) == (0, resolve("game-length", MAYHEM, {"turn": 5}, [2]))


def test_the_input_can_come_from_a_file_that_windows_saved_with_fields_on_top(tmp_path):
    file = tmp_path / "input.json"
    file.write_text('{\r\n"cost": 1, "dice": 1, "casting": 1}', encoding="utf-16")
    _, printed = umpire("resolve", "cast-power", "--input", file, "target.psyker=true", "--seed", "x", "--json")
    assert json.loads(printed)["input"] == {"cost": 1, "dice": 1, "casting": 1, "target": {"psyker": True}}


def test_an_expression_may_be_typed_with_spaces():
    assert "total: 13" in umpire("roll", "2d6", "+", "6", "--faces", "3 4")[1]


def test_missing_dice_are_asked_for():
    assert "roll 2D6" in umpire("roll", "3d6", "--faces", "4")[1]


@pytest.mark.parametrize("command", ["resolve", "odds"])
def test_what_the_rules_forbid_exits_1(command):
    status, printed = umpire(command, "cast-power", "cost=1", "dice=3", "casting=2")
    assert (status, "/input/dice" in printed) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["roll", "2d6 6"], "5"),
        (["roll", "d6", "--faces", "six"], '"six" is not a face'),
        (["resolve", "leadership", "leadership=7"], "coc-40k or mayhem-40k"),
        (["resolve", "game-length", "5"], "not FIELD=VALUE"),
        (["resolve", "game-length", "turn=5", "turn.x=1"], "has no fields"),
        (["resolve", "game-length", "--input", "nowhere.json"], "Cannot read nowhere.json"),
        (["resolve", "game-length", "--input", "{turn: 5}"], "line 1, column 2"),
        (["odds", "game-lenght"], 'Did you mean "game-length"?'),
    ],
)
def test_bad_usage_exits_2_and_names_the_cause(arguments, said):
    status, printed = umpire(*arguments)
    assert status == 2
    assert said in printed


def test_a_players_name_is_neither_markup_nor_an_escape_sequence():
    players = json.dumps(["[red]Ann\x1b[2J", "Bo"])
    _, printed = umpire("resolve", "first-turn", f"players={players}", "--faces", "5,2,1")
    assert "[red]Ann\\x1b[2J" in printed
    assert "\x1b" not in printed


def test_odds_are_charted_with_at_least_chances():
    _, printed = umpire("odds", "roll", "expression=2d6", "-r", MAYHEM)
    assert ["7", "16.67%", "58.33%", "█" * 30] in [line.split() for line in printed.splitlines()]


def test_an_operations_fields_can_be_listed():
    assert "target.adamantiumWill?" in umpire("operations", "cast-power")[1]
