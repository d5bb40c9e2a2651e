from fractions import Fraction

import pytest

from tests.support import COC, cited, odds, outcome, referee, resolve, violation, walked_odds
from umpire.games.coc.deployment import ways_to_deploy
from umpire.wire.errors import Malformed

CHOSEN = {"name": "Chosen", "kind": "SQUAD", "dice": [2], "models": 9}
LORD = {"name": "Chaos Lord", "kind": "SENIOR_LEADER", "dice": [4]}
LAND_RAIDER = {"method": "JUMP_OFF_POINT", "units": [CHOSEN, LORD], "transport": {"capacity": 10}}


def test_the_sources_chaos_lord_rides_with_his_chosen_if_a_four_was_rolled():
    assert outcome("deployment", COC, LAND_RAIDER | {"availableDice": [2, 4, 6]})["arrives"]
    refused = violation("deployment", COC, LAND_RAIDER | {"availableDice": [2, 3, 6]})
    assert refused[1:] == ("DIE_NOT_ROLLED", "/input/units/1/dice")


def test_a_senior_leader_in_the_party_spares_it_the_roll_to_arrive():
    assert outcome("deployment", COC, LAND_RAIDER | {"method": "OUTFLANK"}, [2])["edge"] == "LEFT"


@pytest.mark.parametrize(
    ("request_", "code", "path"),
    [
        ({"units": [CHOSEN, CHOSEN]}, "ALREADY_ACTIVATED", "/units/1/name"),
        ({"units": [LORD | {"dice": [3]}]}, "WRONG_DICE", "/units/0/dice"),
        ({"units": [CHOSEN], "transport": {"capacity": 8}}, "NO_ROOM", "/transport/capacity"),
        ({"enemyDistance": 0}, "BLOCKED", "/enemyDistance"),
        ({"specialRules": ["Fearless"]}, "NO_SUCH_ABILITY", "/method"),
        ({"fromPatrolMarker": True}, "NO_SUCH_ABILITY", "/fromPatrolMarker"),
        ({"inReserve": True}, "NOT_AS_DECLARED", "/method"),
        ({"method": "DEEP_STRIKE", "inReserve": False}, "NOT_AS_DECLARED", "/method"),
        ({"flyer": True}, "NOT_IN_SOURCE", "/flyer"),
    ],
)
def test_a_refusal_points_at_its_cause(request_, code, path):
    assert violation("deployment", COC, {"method": "SCOUT"} | request_)[1:] == (code, "/input" + path)


def test_reserves_roll_once_to_arrive_even_with_no_senior_leader_off_the_table():
    assert outcome("deployment", COC, {"method": "OUTFLANK", "noSeniorLeaderOffTable": True}, [4, 1])["edge"] == "LEFT"


def test_scouts_go_twelve_inches_whatever_their_quality():
    assert outcome("deployment", COC, {"method": "SCOUT", "quality": "GREEN"})["maxDistance"] == 12


def test_what_has_no_bearing_is_said_so():
    request = {"method": "SCOUT", "beacon": True, "specialRules": ["Scouts", "Fearless", "Hatred"]}
    receipt = resolve("deployment", f"{COC}@1.0.0", request)
    unused = [step["rule"].partition("/")[2] for step in receipt["trail"] if step["kind"] == "NOT_APPLIED"]
    assert (unused, receipt["outcome"]["notApplied"]) == (["beacons", "fearless"], ["Hatred"])


def test_a_drop_pod_that_leaves_the_table_is_lost_and_its_squad_comes_back_by_that_edge():
    drop = {"method": "DEEP_STRIKE", "transport": {"capacity": 10, "dropPod": True}}
    [landing] = outcome("deployment", COC, drop, [4, 6, 6, 9])["due"]
    lost = outcome(landing["operation"], COC, landing["input"] | {"offTableBy": "LEFT"})
    assert lost["podLost"]

    [back] = lost["due"]
    assert not outcome(back["operation"], COC, back["input"], [3])["arrives"]
    assert outcome(back["operation"], COC, back["input"] | {"specialRules": ["Deep Strike"]}, [4])["edge"] == "LEFT"


def test_only_an_outflanking_unit_comes_back_by_an_edge():
    with pytest.raises(Malformed, match="returningBy"):
        resolve("deployment", COC, {"method": "DEEP_STRIKE", "returningBy": "LEFT"})


@pytest.mark.parametrize("request_", [{"method": "OUTFLANK"}, {"method": "DEEP_STRIKE", "beacon": True}])
def test_the_odds_are_those_of_the_dice(request_):
    assert odds("deployment", COC, request_) == walked_odds("deployment", COC, request_)


def test_a_deep_strike_arrives_and_scatters_seven_inches_one_time_in_twelve():
    assert odds("deployment", COC, {"method": "DEEP_STRIKE"})["scatterDistance"][7] == Fraction(1, 12)


@pytest.mark.parametrize(
    ("rules", "ways"),
    [
        (["Fearless"], ["JUMP_OFF_POINT"]),
        (["Scouts"], ["JUMP_OFF_POINT", "SCOUT", "OUTFLANK"]),
        (["deep strike", "Infiltrate"], ["JUMP_OFF_POINT", "INFILTRATE", "OUTFLANK", "DEEP_STRIKE"]),
    ],
)
def test_a_reference_sheet_gets_a_units_ways_to_deploy(rules, ways):
    assert list(ways_to_deploy(referee().library.ruleset(COC), rules)) == ways


def test_outflankers_who_stay_away_do_so_by_the_ruling_on_two_rolls():
    assert "outflank-two-rolls" in cited(resolve("deployment", COC, {"method": "OUTFLANK"}, [2]))


def test_scout_is_not_called_idle_when_it_lets_a_unit_outflank():
    receipt = resolve(
        "deployment", f"{COC}@1.0.0", {"method": "OUTFLANK", "specialRules": ["Scouts", "Deep Strike"]}, [4, 1]
    )
    assert [step["rule"] for step in receipt["trail"] if step["kind"] == "NOT_APPLIED"] == ["coc-40k/deep-strike"]
