from fractions import Fraction

import pytest

from tests.support import MAYHEM, odds, outcome, resolve, violation, walked_odds

ORBITAL = {"stratagem": "orbital-strikes"}
WEATHER = {"stratagem": "dangerous-weather"}


def edges(ahead=24, right=36, behind=24, left=36):
    return {"ahead": ahead, "right": right, "behind": behind, "left": left}


def test_each_badly_placed_marker_is_pointed_at():
    markers = [{"zone": "OWN"}, {"zone": "ENEMY"}, {"height": 2.5}, {}, {}, {}, {}]
    found = resolve("place-markers", MAYHEM, {"stratagem": "barricades", "markers": markers})["violations"]
    assert [(each["code"], each["path"]) for each in found] == [
        ("TOO_MANY_MARKERS", "/input/markers/6"),
        ("WRONG_PLACE", "/input/markers/1"),
        ("WRONG_SIZE", "/input/markers/2"),
    ]


def test_markers_go_down_before_deployment():
    request = ORBITAL | {"markers": [{}], "moment": {"phase": "SET_UP", "timing": "AFTER_DEPLOYMENT"}}
    assert violation("place-markers", MAYHEM, request)[1] == "WRONG_MOMENT"


@pytest.mark.parametrize(("id", "code"), [("recon", "NO_MARKERS"), ("barricades", "MARKER_IS_FIXED")])
def test_only_a_drifting_marker_moves(id, code):
    assert violation("move-marker", MAYHEM, {"stratagem": id}) == (id, code, "/input/stratagem")


def test_the_owner_steers_an_orbital_hit_knowing_the_distance():
    pending = resolve("move-marker", MAYHEM, ORBITAL | {"ask": True}, [5, 2, 2])["pending"]
    assert (pending["field"], sorted(pending["options"])) == ("direction", list(range(1, 13)))
    assert outcome("move-marker", MAYHEM, ORBITAL, [5, 2, 2])["direction"] == 12


def test_the_owner_cannot_steer_an_arrow():
    assert outcome("move-marker", MAYHEM, ORBITAL | {"direction": 3}, [4, 2, 2, 7])["direction"] == 7


def test_without_edges_the_players_say_whether_the_counter_is_lost():
    assert resolve("move-marker", MAYHEM, ORBITAL | {"ask": True}, [1, 2, 2, 7])["pending"]["field"] == "offTable"
    result = outcome("move-marker", MAYHEM, ORBITAL | {"offTable": True}, [1, 2, 2, 7])
    assert (result["lost"], result["due"]) == (True, [])


def test_a_counter_on_the_very_edge_is_still_on_the_table():
    # Towards 1 o'clock, 10" is 5" across and 8.66" ahead.
    result = outcome("move-marker", MAYHEM, ORBITAL | {"edges": edges(right=5)}, [1, 4, 6, 1])
    assert result["edges"] == edges(ahead=15.34, right=0, behind=32.66, left=41)


def test_the_storm_stops_where_its_line_meets_the_edge():
    # Towards 4 o'clock it closes on the owner's edge at half speed, so it goes 4" of its 12".
    result = outcome("move-marker", MAYHEM, WEATHER | {"edges": edges(behind=2)}, [1, 6, 6, 4])
    assert result["edges"] == edges(ahead=26, right=32.54, behind=0, left=39.46)


def test_the_attack_falls_due_at_the_same_moment():
    request = WEATHER | {"moment": {"phase": "SHOOTING", "activeSide": "OPPONENT"}}
    [due] = outcome("move-marker", MAYHEM, request, [1, 1, 1, 1])["due"]
    assert (due["operation"], due["input"]) == ("stratagem-attack", request)


def test_the_odds_are_those_of_the_dice():
    request = ORBITAL | {"edges": edges(left=6)}
    assert odds("move-marker", MAYHEM, request) == walked_odds("move-marker", MAYHEM, request, ordered=False)


def test_the_storm_moves_three_and_a_half_inches_on_a_hit_and_a_seven():
    assert odds("move-marker", MAYHEM, WEATHER)["distance"][3.5] == Fraction(1, 3) * Fraction(1, 6)
