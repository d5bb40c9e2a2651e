import pytest

from tests.support import COC, MAYHEM, outcome, resolve
from umpire.wire.errors import Malformed


def test_a_table_gives_its_row():
    assert outcome("roll", COC, {"table": "perils of the warp"}, [4]) == {"total": 4, "result": "BACKLASH"}


def test_dropped_and_rerolled_dice_stay_in_the_trail():
    first, second, total = resolve("roll", COC, {"expression": "3d6r1"}, [4, 1, 5, 1])["trail"]
    assert (first["faces"], first["values"]["rerolled"], second["faces"]) == ([4, 1, 5], [1], [1])
    assert total["values"]["total"] == 10


def test_a_sum_with_no_dice_still_cites_a_rule():
    assert resolve("roll", COC, {"expression": "2-9"})["trail"][0]["text"] == "2-9 comes to -7."


@pytest.mark.parametrize(
    ("input", "code"),
    [
        ({}, "ONE_OF"),
        ({"expression": "d6", "table": "game-length"}, "ONE_OF"),
        ({"table": "game-length"}, "NOT_ROLLED"),
        ({"table": "dice"}, "UNKNOWN_RECORD"),
        ({"expression": "2d6 banana"}, "BAD_NOTATION"),
    ],
)
def test_what_is_not_one_roll_is_refused(input, code):
    with pytest.raises(Malformed) as refusal:
        resolve("roll", MAYHEM, input)
    assert refusal.value.code == code
