from fractions import Fraction

import pytest

from tests.support import COC, cited, odds, outcome, resolve, walked_odds


@pytest.mark.parametrize(
    ("operation", "request_"),
    [
        ("force-morale", {"morale": 3, "setback": "SENIOR_LEADER_KILLED"}),
        ("starting-morale", {"quality": "GREEN"}),
        ("random-event", {"morale": 5}),
    ],
)
def test_the_odds_are_those_of_the_dice_on_the_base_games_tables(operation, request_):
    assert odds(operation, COC, request_) == walked_odds(operation, COC, request_)
    assert "not-in-source" in cited(resolve(operation, COC, request_, [1]))


def test_an_elite_force_starts_at_eleven_half_the_time():
    chances = {9: Fraction(1, 3), 10: Fraction(1, 6), 11: Fraction(1, 2)}
    assert odds("starting-morale", COC, {"quality": "ELITE"})["morale"] == chances


def test_a_force_at_two_does_not_lose_a_second_jump_off_point():
    result = outcome("force-morale", COC, {"morale": 2, "setback": "TEAM_BREAKS"}, [1])
    assert result == {"lost": 0, "morale": 2, "commandDiceLost": 2, "jumpOffPointsLost": 0, "routed": False}


def test_morale_stops_at_zero():
    result = outcome("force-morale", COC, {"morale": 1, "setback": "SENIOR_LEADER_ROUTS"}, [6])
    assert (result["lost"], result["morale"], result["routed"]) == (3, 0, True)


def test_only_a_four_among_the_random_events_has_the_opponent_deploy():
    dues = {face: outcome("random-event", COC, {}, [face])["due"] for face in range(1, 7)}
    found = [(face, due["operation"], due["side"]) for face in dues for due in dues[face]]
    assert found == [(4, "deployment", "OPPONENT")]
