from fractions import Fraction

import pytest

from tests.support import COC, MAYHEM, odds, outcome, resolve, walked_odds
from umpire.wire.errors import Malformed


def test_a_table_gives_its_row():
    assert outcome("roll", COC, {"table": "perils of the warp"}, [4]) == {"total": 4, "result": "BACKLASH"}


def test_dropped_and_rerolled_dice_stay_in_the_trail():
    first, second, total = resolve("roll", COC, {"expression": "3d6r1"}, [4, 1, 5, 1])["trail"]
    assert (first["faces"], first["values"]["rerolled"], second["faces"]) == ([4, 1, 5], [1], [1])
    assert total["values"]["total"] == 10


def test_a_sum_with_no_dice_still_cites_a_rule():
    assert resolve("roll", COC, {"expression": "2-9"})["trail"][0]["text"] == "2-9 comes to -7."


@pytest.mark.parametrize("ruleset", [MAYHEM, COC, "coc"])
def test_a_d66_is_two_dice_read_as_tens_and_units(ruleset):
    receipt = resolve("roll", ruleset, {"expression": "2D66+1"}, [3, 5, 6, 1])
    assert receipt["outcome"]["total"] == 35 + 61 + 1
    assert receipt["trail"][0]["text"] == "Roll (2D66): rolled 3, 5, 6, 1, read as 35, 61."
    chances = odds("roll", ruleset, {"expression": "D66"})["total"]
    assert (len(chances), sum(total * chance for total, chance in chances.items())) == (36, Fraction(77, 2))


@pytest.mark.parametrize("expression", ["D66", "D66r11r66", "2D66kl1", "D66>=45"])
def test_the_odds_of_a_d66_are_those_of_its_rolls(expression):
    assert odds("roll", MAYHEM, {"expression": expression}) == walked_odds("roll", MAYHEM, {"expression": expression})


def test_a_dropped_d66_is_both_its_faces():
    step = resolve("roll", MAYHEM, {"expression": "2D66kh1"}, [4, 1, 2, 6])["trail"][0]
    assert (step["values"]["dropped"], step["values"]["total"]) == ([2, 3], 41)
    assert step["text"].endswith("read as 41, 26, and dropped the 26.")


def test_the_first_version_has_a_die_of_66_sides():
    assert outcome("roll", f"{MAYHEM}@1.0.0", {"expression": "D66"}, [9])["total"] == 9


@pytest.mark.parametrize(
    ("input", "code"),
    [
        ({}, "ONE_OF"),
        ({"expression": "d6", "table": "game-length"}, "ONE_OF"),
        ({"table": "game-length"}, "NOT_ROLLED"),
        ({"table": "dice"}, "UNKNOWN_RECORD"),
        ({"expression": "2d6 banana"}, "BAD_NOTATION"),
        ({"expression": "d66r17"}, "BAD_NOTATION"),
    ],
)
def test_what_is_not_one_roll_is_refused(input, code):
    with pytest.raises(Malformed) as refusal:
        resolve("roll", MAYHEM, input)
    assert refusal.value.code == code
