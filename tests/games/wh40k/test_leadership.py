from fractions import Fraction

import pytest

from tests.support import COC, MAYHEM, cited, odds, outcome, resolve, walked_odds

CENTER = {"leadership": 7, "zone": "OWN", "stratagems": ["Command Center"]}


def unused(receipt):
    return [step["text"] for step in receipt["trail"] if step["kind"] == "NOT_APPLIED"]


def test_leadership_eight_with_two_shock_passes_fifteen_times_in_thirty_six():
    assert odds("leadership", COC, {"leadership": 8, "shock": 2})["passed"][1] == Fraction(15, 36)


def test_a_reroll_fails_only_when_both_rolls_do():
    assert odds("leadership", MAYHEM, CENTER)["passed"][0] == Fraction(15, 36) ** 2


@pytest.mark.parametrize(
    ("ruleset", "input"),
    [
        (COC, {"leadership": 8, "shock": 8, "movementTypes": ["bike"]}),
        (COC, {"leadership": 8, "test": "RALLY", "models": 1, "startingModels": 10}),
        (MAYHEM, CENTER | {"modifier": -2, "test": "PINNING"}),
    ],
)
def test_the_odds_are_those_of_the_dice(ruleset, input):
    assert odds("leadership", ruleset, input) == walked_odds("leadership", ruleset, input)


def test_a_stratagem_with_two_uses_ignores_the_modifier_when_that_is_enough():
    result = outcome("leadership", MAYHEM, CENTER | {"modifier": -2}, [3, 4])
    assert (result["passed"], result["needed"]) == (True, 7)


def test_or_else_it_rerolls_and_the_modifier_stays():
    result = outcome("leadership", MAYHEM, CENTER | {"modifier": -2}, [4, 4, 3, 4, 1, 2])
    assert (result["passed"], result["needed"], result["fallBack"]) == (False, 5, 3)


def test_its_owner_can_be_asked_and_can_keep_it_back():
    pending = resolve("leadership", MAYHEM, CENTER | {"modifier": -2, "ask": True}, [3, 4])["pending"]
    assert (pending["field"], pending["options"]) == ("remedy", ["IGNORE_MODIFIERS", "REROLL", "NONE"])
    assert unused(resolve("leadership", MAYHEM, CENTER | {"remedy": "NONE"}, [4, 4, 1, 1])) == [
        "Command Center was not used."
    ]


def test_a_stratagem_that_does_not_apply_says_why():
    receipt = resolve("leadership", MAYHEM, CENTER | {"zone": "ENEMY", "opponentStratagems": ["recon"]}, [1, 1])
    assert unused(receipt) == [
        "Command Center applies only if the unit is in the deployment zone of the stratagem's owner.",
        "Recon bears on moves, and changes nothing here.",
    ]


@pytest.mark.parametrize(("zone", "needed"), [("ENEMY", 7), ("OWN", 5)])
def test_sacred_ground_steadies_an_enemy_that_stands_on_it(zone, needed):
    input = {"leadership": 7, "modifier": -2, "zone": zone, "opponentStratagems": ["sacred-ground"]}
    assert outcome("leadership", MAYHEM, input, [1, 2])["needed"] == needed


def test_a_stubborn_unit_keeps_a_bonus():
    assert outcome("leadership", MAYHEM, {"leadership": 7, "modifier": 1, "specialRules": ["stubborn"]}, [4, 4])[
        "passed"
    ]


def test_a_special_rule_that_is_not_known_comes_back():
    result = outcome("leadership", f"{COC}@1.0.0", {"leadership": 10, "specialRules": ["FEARLESS", "Furious Charge"]})
    assert (result["passed"], result["notApplied"]) == (True, ["Furious Charge"])


def test_a_fall_back_is_as_long_with_shock_or_fleet_as_without():
    input = {"leadership": 8, "shock": 3, "movementTypes": ["beast", "jump-unit"]}
    assert outcome("leadership", COC, input, [6, 6, 1, 2])["fallBack"] == 1 + 2 + 6 + 3


def test_exactly_half_a_unit_can_still_regroup():
    assert outcome("leadership", MAYHEM, {"leadership": 8, "test": "RALLY", "models": 5, "startingModels": 10}, [4, 4])[
        "rallied"
    ]


def test_mayhem_has_no_shock_and_no_force_morale():
    receipt = resolve("leadership", MAYHEM, {"leadership": 7, "shock": 7}, [4, 4, 1, 1])
    assert [receipt["outcome"][field] for field in ("needed", "pinned", "due")] == [7, False, []]
    assert unused(receipt) == ["This game has no shock."]


@pytest.mark.parametrize("kind", ["TEAM", "SQUAD", "SUPPORT_UNIT", "JUNIOR_LEADER", "SENIOR_LEADER"])
@pytest.mark.parametrize(("test", "faces"), [("MORALE", [6, 6, 1, 1]), ("BROKEN_CHARGED", [6, 6])])
def test_the_force_morale_roll_that_falls_due_can_be_sent(kind, test, faces):
    [due] = outcome("leadership", COC, {"leadership": 7, "standing": kind, "test": test}, faces)["due"]
    assert outcome(due["operation"], COC, due["input"] | {"morale": 9}, [3])["morale"] < 9


@pytest.mark.parametrize(
    ("unit", "records"),
    [
        ({"shock": 4}, {"fall-back-bonus", "pinned-threshold"}),
        ({"movementTypes": ["fleet"]}, {"fall-back-bonus"}),
        ({"movementTypes": ["jump-unit"]}, {"fall-back-bonus", "jump-unit"}),
    ],
)
def test_a_unit_that_breaks_cites_what_decided_its_state(unit, records):
    assert records <= cited(resolve("leadership", COC, {"leadership": 8} | unit, [6, 6, 1, 2]))
