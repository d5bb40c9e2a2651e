from fractions import Fraction

import pytest

from tests.support import COC, odds, outcome, resolve, violation, walked_odds

CAST = {"cost": 1, "dice": 2, "casting": 4, "opponentDispel": 2}


def test_two_dice_cast_a_cheap_power_three_times_in_four():
    stated = odds("cast-power", COC, CAST)
    assert (stated["manifested"][1], stated["perils"][1]) == (Fraction(3, 4), Fraction(1, 36))


@pytest.mark.parametrize(
    ("operation", "input"),
    [
        ("cast-power", CAST | {"denyDice": 2, "target": {"psyker": True}}),
        ("psychic-pool", {"masteryLevels": 2}),
        ("perils", {"leadership": 9, "shock": 1}),
    ],
)
def test_the_odds_are_those_of_the_dice(operation, input):
    assert odds(operation, COC, input) == walked_odds(operation, COC, input)


def test_the_opponent_chooses_how_many_dice_to_deny_with_after_the_casting_roll():
    pending = resolve("cast-power", COC, CAST | {"ask": True}, [4, 1])["pending"]
    assert (pending["field"], pending["options"], pending["side"]) == ("denyDice", [0, 1, 2], "OPPONENT")


def test_a_power_that_fails_costs_the_opponent_nothing():
    result = outcome("cast-power", COC, CAST | {"denyDice": 2}, [3, 1])
    assert (result["manifested"], result["casting"], result["opponentDispel"]) == (False, 2, 2)


def test_perils_fall_due_even_when_the_power_is_denied():
    result = outcome("cast-power", COC, CAST | {"denyDice": 2}, [6, 6, 6, 6])
    assert (result["denied"], [due["operation"] for due in result["due"]]) == (True, ["perils"])


def test_nobody_spends_what_they_do_not_have():
    assert violation("cast-power", COC, CAST | {"denyDice": 3})[1:] == ("NOT_ENOUGH_DICE", "/input/denyDice")
    change = {"casting": 0, "dispel": 0, "pips": 1, "pipsForCasting": 1, "pipsForDispel": 1}
    assert violation("change-psychic-pool", COC, change)[1:] == ("NOT_ENOUGH_PIPS", "/input/pipsForDispel")


def test_the_hits_that_perils_leave_on_the_unit_can_be_sent():
    due, _ = outcome("perils", COC, {"leadership": 9}, [1, 6, 6, 3])["due"]
    marines = {"target": {"toughness": 4, "save": 3, "models": 5}}
    result = outcome(due["operation"], COC, due["input"] | marines, [1, 2, 6])
    assert (result["hits"], result["casualties"]) == (3, 2)


@pytest.mark.parametrize(
    ("psyker", "faces", "removed", "inputs"),
    [
        ({"senior": True, "woundsLeft": 2}, [4], False, [{"setback": "SENIOR_LEADER_WOUNDED"}]),
        ({"senior": False, "woundsLeft": 1}, [4], True, [{"setback": "JUNIOR_LEADER_KILLED"}]),
        ({"senior": True}, [1, 6, 6, 2], True, [{"setback": "SENIOR_LEADER_KILLED"}]),
        ({}, [4], False, [{}]),
        ({"senior": True}, [5, 1, 2], False, []),
    ],
)
def test_a_psyker_whom_perils_hurt_costs_a_force_morale_roll(psyker, faces, removed, inputs):
    result = outcome("perils", COC, {"leadership": 9} | psyker, faces)
    assert result["removed"] is removed
    assert [due["input"] for due in result["due"] if due["operation"] == "force-morale"] == inputs
