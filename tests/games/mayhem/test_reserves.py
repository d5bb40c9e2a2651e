from fractions import Fraction

import pytest

from tests.games.mayhem.house import house, stratagem
from tests.support import COC, MAYHEM, odds, outcome, referee, resolve, violation, walked_odds

SCOUTS = {"turn": 5, "entry": "OUTFLANK", "specialRules": ["Scouts"]}
SEWERS = {"turn": 2, "entry": "MARKER", "stratagems": ["alternate-route"]}


def test_careful_planning_brings_nobody_on_in_turn_one():
    receipt = resolve("reserves", MAYHEM, {"turn": 1, "stratagems": ["careful-planning"]})
    assert (receipt["outcome"]["arrives"], receipt["outcome"]["needed"]) == (False, None)
    assert receipt["trail"][-1]["text"] == "Careful Planning does nothing in a turn that has no roll."
    assert "mayhem-40k/careful-planning-ones" in [step["rule"] for step in receipt["trail"]]


def test_the_opponents_careful_planning_is_no_help():
    assert not outcome("reserves", MAYHEM, {"turn": 2, "opponentStratagems": ["careful-planning"]}, [3])["arrives"]


def test_no_edge_is_rolled_for_a_unit_that_stays_in_reserve():
    assert outcome("reserves", MAYHEM, SCOUTS | {"turn": 2}, [3])["edge"] is None


def test_only_scouts_and_infiltrators_outflank():
    assert violation("reserves", MAYHEM, SCOUTS | {"specialRules": []}) == (
        "outflanking",
        "CANNOT_OUTFLANK",
        "/input/entry",
    )


def test_flank_march_too_near_the_enemy_leaves_the_usual_roll():
    assert (
        outcome("reserves", MAYHEM, SCOUTS | {"stratagems": ["flank-march"], "enemyDistance": 6}, [1])["edge"] == "LEFT"
    )


def test_flank_march_does_nothing_for_other_units():
    assert outcome("reserves", MAYHEM, {"turn": 5, "stratagems": ["flank-march"]})["edge"] == "OWN"


def test_disrupted_communication_spares_its_owner():
    mine = {"stratagems": ["Disrupted Communications"]}
    assert outcome("reserves", MAYHEM, SCOUTS | mine, [6])["edge"] == "CHOICE"
    assert outcome("deep-strike-mishap", MAYHEM, mine, [6]) == {"result": "DELAYED", "destroyed": False}


@pytest.mark.parametrize(
    "unit",
    [
        {"embarked": True},
        {"vehicle": {"drive": "WALKER", "speed": "SLOW"}},
        {"movementTypes": ["bike"]},
        {"enemyDistance": 1},
    ],
)
def test_an_alternate_route_is_refused_before_any_die(unit):
    assert violation("reserves", MAYHEM, SEWERS | unit) == ("alternate-route", "CONDITION_NOT_MET", "/input/entry")


def test_the_opponents_tokens_cannot_be_used():
    request = {"turn": 2, "entry": "MARKER", "opponentStratagems": ["alternate-route"]}
    assert violation("reserves", MAYHEM, request)[1] == "NO_MARKERS"


def test_a_deep_strike_and_then_an_ambush_fall_due():
    request = {"turn": 5, "entry": "DEEP_STRIKE", "opponentStratagems": ["ambush", "dangerous-weather"]}
    landing, ambush = outcome("reserves", MAYHEM, request)["due"]
    assert outcome(landing["operation"], MAYHEM, landing["input"], [5]) == {
        "hit": True,
        "distance": 0,
        "direction": None,
    }
    assert ambush["side"] == "OPPONENT"
    target = {"targets": [{"toughness": 4}]}
    assert outcome(ambush["operation"], MAYHEM, ambush["input"] | target, [1, 4])["casualties"] == 1


@pytest.mark.parametrize(
    ("operation", "input"),
    [
        ("reserves", SCOUTS | {"turn": 2, "stratagems": ["careful-planning"]}),
        ("deep-strike-mishap", {}),
        ("deep-strike", {}),
    ],
)
def test_the_odds_are_those_of_the_dice(operation, input):
    assert odds(operation, MAYHEM, input) == walked_odds(operation, MAYHEM, input, ordered=False)


def test_careful_planning_makes_turn_two_a_three_plus():
    assert odds("reserves", MAYHEM, {"turn": 2, "stratagems": ["careful-planning"]})["arrives"][1] == Fraction(2, 3)


def test_a_house_stratagem_rerolls_reserves_once(tmp_path):
    club = house(tmp_path, stratagems=[stratagem("runners", {"type": "REROLL", "throw": "RESERVES"})])
    request = {"turn": 2, "stratagems": ["runners"]}
    assert [club("reserves", request, [1, face])["outcome"]["arrives"] for face in (3, 4)] == [False, True]


def test_chain_of_command_has_its_own_deployment_instead():
    assert not referee().operation("reserves").offered_by(referee().library.ruleset(COC))
