from fractions import Fraction

import pytest

from tests.games.mayhem.house import house
from tests.support import MAYHEM, odds, outcome, resolve, walked_odds


@pytest.mark.parametrize(("width", "depth", "sections"), [(72, 48, 6), (48, 48, 4), (60, 44, 6), (24.5, 1, 2)])
def test_a_die_is_thrown_for_each_section_or_part_of_one(width, depth, sections):
    pending = resolve("terrain", MAYHEM, {"tableWidth": width, "tableDepth": depth})["pending"]
    assert (pending["count"], pending["sides"]) == (sections, 6)


def test_the_dice_off_follows_the_sections_and_is_rolled_again_on_a_tie():
    request = {"tableWidth": 48, "tableDepth": 24, "players": ["John", "Kyle"]}
    assert outcome("terrain", MAYHEM, request, [5, 2, 3, 3, 1, 6]) == {
        "pieces": [3, 1],
        "total": 4,
        "placesFirst": "Kyle",
    }


def test_the_odds_are_those_of_the_dice():
    request = {"tableWidth": 72, "tableDepth": 24}
    assert odds("terrain", MAYHEM, request) == walked_odds("terrain", MAYHEM, request)


def test_the_largest_table_has_odds():
    assert odds("terrain", MAYHEM, {"tableWidth": 480, "tableDepth": 480})["total"][400] == Fraction(1, 3**400)


def test_a_house_rule_changes_the_die(tmp_path):
    club = house(tmp_path, rules=[{"id": "table-set-up", "numbers": {"mostPieces": 4}}])
    assert club("terrain", {"tableWidth": 48, "tableDepth": 24}, [4, 1])["outcome"]["pieces"] == [4, 1]
