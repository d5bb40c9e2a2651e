from fractions import Fraction

import pytest

from tests.support import COC, MAYHEM, odds, outcome, violation, walked_odds

FEARLESS = {"leadership": 10, "specialRules": ["Fearless"]}


@pytest.mark.parametrize(
    ("ruleset", "chance"),
    # 5th: Strength 8 glances 11 on a 3 and then stops it on 4+, or penetrates on 4+ and stops it on 2+.
    # 7th: it penetrates on 4+, and a 4 or a 6 stops it.
    [
        (MAYHEM, Fraction(1, 6) * Fraction(2, 6) + Fraction(1, 2) * Fraction(4, 6)),
        (COC, Fraction(1, 2) * Fraction(2, 6)),
    ],
)
def test_a_missile_stops_a_tank_unless_it_is_only_shaken_or_disarmed(ruleset, chance):
    request = {"tank": {"armour": 11, "hullPoints": 3}, "unit": FEARLESS, "deathOrGlory": {"strength": 8, "ap": 3}}
    chances = odds("tank-shock", ruleset, request)
    assert (chances["tankStopped"][1], chances["modelRemoved"][1]) == (chance, 1 - chance)
    assert chances == walked_odds("tank-shock", ruleset, request)


def test_a_meltagun_in_the_tanks_way_is_within_half_range():
    attack = {"strength": 8, "ap": 1, "specialRules": ["Melta"]}
    request = {"tank": {"armour": 14}, "unit": FEARLESS, "deathOrGlory": attack}
    assert outcome("tank-shock", MAYHEM, request, [3, 4, 4])["tankDestroyed"]


def test_the_model_in_the_tanks_way_has_its_units_rules():
    request = {"tank": {"armour": 14}, "unit": {"leadership": 7, "specialRules": ["Tank Hunters"]}}
    attack = {"deathOrGlory": {"strength": 7, "ap": 2}}
    assert outcome("tank-shock", MAYHEM, request | attack, [6, 4])["tankHarm"]["damage"] == ["STUNNED"]


def test_a_unit_that_fails_its_test_makes_no_attack():
    request = {"unit": {"leadership": 7, "standing": "SQUAD"}, "deathOrGlory": {"strength": 8}}
    result = outcome("tank-shock", COC, request, [4, 4, 1, 1])
    assert (result["fallBack"], result["tankHarm"]) == (8, None)
    assert [(due["side"], due["input"]) for due in result["due"]] == [("OPPONENT", {"setback": "SQUAD_BREAKS"})]


def test_tank_hunters_pass_a_tank_shock_in_5th_edition_only():
    request = {"unit": {"leadership": 7, "specialRules": ["Tank Hunters"]}}
    assert odds("tank-shock", MAYHEM, request)["passed"][1] == 1
    assert odds("tank-shock", COC, request)["passed"][1] == Fraction(21, 36)


@pytest.mark.parametrize(
    ("ruleset", "rammer", "target", "distance", "strengths"),
    [
        (MAYHEM, {"armour": 11}, {"armour": 10}, 11.9, (5, 3)),
        (MAYHEM, {"armour": 14}, {"armour": 12, "tank": True}, 24, (10, 10)),
        (COC, {"armour": 11}, {"armour": 10}, 24, (7, 5)),
        (COC, {"armour": 10, "specialRules": ["Heavy"]}, {"armour": 10, "specialRules": ["Tank"]}, 6, (8, 6)),
        (MAYHEM, {"armour": 10, "specialRules": ["Heavy"]}, {"armour": 10, "specialRules": ["Tank"]}, 6, (3, 3)),
        (COC, {"armour": 12}, {"armour": 13, "tank": True, "heavy": True}, 3, (7, 10)),
    ],
)
def test_the_strength_of_each_side_of_a_ram(ruleset, rammer, target, distance, strengths):
    chances = odds("ram", ruleset, {"rammer": rammer, "target": target, "distance": distance})
    assert (*chances["rammerStrength"], *chances["targetStrength"]) == strengths


@pytest.mark.parametrize(
    ("ruleset", "immobilised", "chance"), [(MAYHEM, False, Fraction(2, 3)), (MAYHEM, True, 0), (COC, False, 0)]
)
def test_a_skimmer_of_5th_edition_dodges_if_it_can_move(ruleset, immobilised, chance):
    request = {"target": {"skimmer": True, "states": ["IMMOBILISED"] * immobilised}, "distance": 9}
    assert odds("ram", ruleset, request)["dodged"].get(1, 0) == chance


def test_a_skimmer_dodges_by_the_type_among_its_rules():
    assert outcome("ram", MAYHEM, {"target": {"specialRules": ["Skimmer"]}}, [3])["dodged"]


def test_the_odds_of_a_ram_are_those_of_its_dice():
    request = {"rammer": {"armour": 11}, "target": {"armour": 10, "skimmer": True, "openTopped": True}, "distance": 18}
    assert odds("ram", MAYHEM, request) == walked_odds("ram", MAYHEM, request)


@pytest.mark.parametrize(
    ("rammer", "code"),
    [
        ({"tank": False}, "NOT_A_TANK"),
        ({"states": ["STUNNED"]}, "CANNOT_MOVE"),
        ({"structurePoints": 3}, "NOT_MODELLED"),
    ],
)
def test_what_cannot_ram(rammer, code):
    assert violation("ram", MAYHEM, {"rammer": rammer})[1] == code
