from fractions import Fraction

import pytest

from tests.support import COC, MAYHEM, cited, odds, outcome, resolve, walked_odds

MARINES = {"models": 2, "save": 3}


@pytest.mark.parametrize(("ruleset", "unharmed"), [(MAYHEM, Fraction(5, 6)), (COC, Fraction(17, 18))])
def test_armour_helps_only_in_seventh_edition(ruleset, unharmed):
    stated = odds("dangerous-terrain", ruleset, MARINES)
    assert stated["unsavedWounds"][0] == unharmed**2
    assert stated == walked_odds("dangerous-terrain", ruleset, MARINES)


@pytest.mark.parametrize(
    ("ruleset", "more"),
    [
        (COC, {"movementTypes": ["cavalry"]}),
        (COC, {"movementTypes": ["monstrous-creature"]}),
        (COC, {"specialRules": ["Move Through Cover"]}),
        (COC, {"vehicle": {"drive": "SKIMMER", "speed": "FAST"}}),
        (MAYHEM, {"stratagems": ["recon"]}),
    ],
)
def test_some_units_need_no_test(ruleset, more):
    result = outcome("dangerous-terrain", ruleset, MARINES | more)
    assert (result["wounds"], result["notApplied"]) == (0, [])


@pytest.mark.parametrize(
    ("ruleset", "unit", "casualties", "due"),
    [
        (MAYHEM, {"otherModels": 6}, 2, ["leadership"]),
        (MAYHEM, {"otherModels": 7}, 2, []),
        (MAYHEM, {"otherModels": 7, "earlierCasualties": 1}, 2, ["leadership"]),
        (MAYHEM, {"wounds": 2}, 1, ["leadership"]),
        (MAYHEM, {"wounds": 3}, 0, []),
        (MAYHEM, {"wounds": 3, "woundsLost": 1}, 1, ["leadership"]),
        (MAYHEM, {}, 2, []),
        (COC, {}, 2, ["force-morale"]),
        (COC, {"otherModels": 3, "supportingModels": 5}, 2, []),
    ],
)
def test_a_quarter_lost_calls_for_a_morale_test_and_all_for_force_morale(ruleset, unit, casualties, due):
    result = outcome("dangerous-terrain", ruleset, {"models": 2} | unit, [1, 1])
    assert (result["casualties"], [each["operation"] for each in result["due"]]) == (casualties, due)


def test_the_morale_test_that_falls_due_can_be_sent_as_it_is():
    request = {"models": 4, "leadership": 8, "shock": 2}
    [due] = outcome("dangerous-terrain", COC, request, [1, 2, 3, 4])["due"]
    assert outcome("leadership", COC, due["input"], [3, 3])["needed"] == 6


@pytest.mark.parametrize("unit", [{"specialRules": ["Feel No Pain"]}, {"feelNoPain": 5}])
def test_feel_no_pain_helps_only_in_seventh_edition(unit):
    assert odds("dangerous-terrain", COC, unit)["casualties"][1] == Fraction(1, 6) * Fraction(2, 3)
    assert odds("dangerous-terrain", MAYHEM, unit)["casualties"][1] == Fraction(1, 6)


def test_mines_are_cited_as_the_danger():
    request = {"zone": "ENEMY", "opponentStratagems": ["minefields"]}
    assert "minefields" in cited(resolve("dangerous-terrain", MAYHEM, request, [2]))


def test_a_horde_has_odds_and_a_small_units_are_those_of_its_dice():
    unit = {"save": 4, "feelNoPain": 5, "wounds": 2, "woundsLost": 1}
    assert odds("dangerous-terrain", COC, unit | {"models": 50})["casualties"][0] == Fraction(17, 18) ** 50
    pair = unit | {"models": 2}
    assert odds("dangerous-terrain", COC, pair) == walked_odds("dangerous-terrain", COC, pair, ordered=False)
