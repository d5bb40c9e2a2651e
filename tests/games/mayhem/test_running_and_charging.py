from fractions import Fraction

import pytest

from tests.support import MAYHEM, cited, odds, outcome, referee, resolve, violation, walked_odds
from umpire.wire.errors import NotFound

WALKER = {"drive": "WALKER", "speed": "AVERAGE"}
MOVED = {"moved": True}


@pytest.mark.parametrize("ruleset", [f"{MAYHEM}@1.0.0", "coc-40k"])
@pytest.mark.parametrize("operation", ["run", "charge", "psychic-test", "mission", "score"])
def test_only_the_newer_mayhem_offers_the_procedures_of_5th_edition(operation, ruleset):
    with pytest.raises(NotFound):
        referee().resolve(operation, {"ruleset": ruleset, "input": {}})


@pytest.mark.parametrize(
    ("unit", "fleet"),
    [
        ({}, False),
        ({"vehicle": WALKER}, False),
        ({"specialRules": ["Fleet"]}, True),
        ({"movementTypes": ["fleet"]}, True),
        ({"movementTypes": ["beast"]}, True),
        ({"movementTypes": ["cavalry"]}, True),
    ],
)
def test_only_a_fleet_unit_charges_after_running(unit, fleet):
    assert outcome("run", MAYHEM, unit, [3]) == {"distance": 3, "mayCharge": fleet, "notApplied": []}
    assert (resolve("charge", MAYHEM, unit | {"distance": 6, "ran": True})["status"] == "RESOLVED") is fleet


@pytest.mark.parametrize(
    ("charge", "chance"),
    [
        ({"distance": 6}, 1),
        ({"distance": 6.1}, 0),
        ({"distance": 7, "movementTypes": ["jump-unit"]}, 0),
        ({"distance": 12, "movementTypes": ["beast"]}, 1),
        ({"distance": 5, "difficult": True}, 1 - Fraction(4, 6) ** 2),
        ({"distance": 5, "specialRules": ["Slow and Purposeful"]}, 1 - Fraction(4, 6) ** 2),
        ({"distance": 5, "difficult": True, "specialRules": ["Move Through Cover"]}, 1 - Fraction(4, 6) ** 3),
        ({"distance": 5, "difficult": True, "movementTypes": ["monstrous-creature"]}, 1 - Fraction(4, 6) ** 3),
        ({"distance": 5, "difficult": True, "specialRules": ["'Ere We Go"]}, 1 - Fraction(4, 6) ** 3),
        ({"distance": 7, "specialRules": ["'Ere We Go"]}, 0),
        ({"distance": 11, "difficult": True, "movementTypes": ["cavalry"]}, 1 - Fraction(5, 6) ** 2),
        ({"distance": 6, "difficult": True, "stratagems": ["recon"]}, 1),
        ({"distance": 6, "opponentStratagems": ["rain-snow"]}, 1 - Fraction(5, 6) ** 3),
    ],
)
def test_the_chance_that_a_charge_reaches(charge, chance):
    assert odds("charge", MAYHEM, charge)["reaches"].get(1, 0) == chance


def test_the_odds_of_a_charge_with_a_re_roll_are_those_of_its_dice():
    charge = {"distance": 9, "difficult": True, "movementTypes": ["beast"], "specialRules": ["'Ere We Go"]}
    assert odds("charge", MAYHEM, charge) == walked_odds("charge", MAYHEM, charge)


@pytest.mark.parametrize(
    ("unit", "code", "path"),
    [
        ({"ran": True}, "RAN", "/ran"),
        ({"fired": ["pistol", "Rapid Fire"]}, "FIRED", "/fired/1"),
        ({"fired": ["heavy"]}, "FIRED", "/fired/0"),
        ({"shotAnotherUnit": True}, "SHOT_ANOTHER_UNIT", "/shotAnotherUnit"),
        ({"states": ["TURBO_BOOSTED"]}, "TURBO_BOOSTED", "/states/0"),
        ({"broken": True}, "BROKEN", "/broken"),
        ({"states": ["SHAKEN", "GONE_TO_GROUND"]}, "GONE_TO_GROUND", "/states/1"),
        ({"leftTransport": MOVED}, "DISEMBARKED", "/leftTransport"),
        ({"vehicle": {"drive": "TRACKED", "speed": "FAST"}}, "CANNOT_CHARGE", "/vehicle"),
    ],
)
def test_what_forbids_a_charge(unit, code, path):
    assert violation("charge", MAYHEM, unit | {"distance": 3})[1:] == (code, f"/input{path}")


@pytest.mark.parametrize(
    "unit",
    [
        {"fired": ["assault", "pistol"]},
        {"fired": ["heavy"], "movementTypes": ["bike"]},
        {"fired": ["heavy"], "vehicle": WALKER},
        {"leftTransport": {}},
        {"leftTransport": MOVED | {"openTopped": True}},
        {"leftTransport": MOVED | {"specialRules": ["Assault Vehicle"]}},
    ],
)
def test_what_does_not_forbid_a_charge(unit):
    assert outcome("charge", MAYHEM, unit | {"distance": 3})["reaches"]


def test_a_slow_and_purposeful_unit_rolls_for_a_move_in_the_open():
    receipt = resolve("unit-move", MAYHEM, {"specialRules": ["Slow and Purposeful"]}, [2, 4])
    assert receipt["outcome"]["distance"] == 4
    assert "slow-and-purposeful" in cited(receipt)


def test_only_bikes_turbo_boost():
    assert outcome("unit-move", MAYHEM, {"movementTypes": ["jetbike"], "turboBoost": True})["distance"] == 24
    assert violation("unit-move", MAYHEM, {"turboBoost": True})[1] == "NO_TURBO_BOOST"
