from tests.support import MAYHEM, outcome, violation

HOLD = {"stratagems": ["hold-at-all-costs"]}
BANSHEES = {"name": "Banshees", "nominated": True}


def test_hold_at_all_costs_needs_a_unit_to_be_nominated():
    assert outcome("scoring", MAYHEM, HOLD | {"units": [{"name": "Banshees"}]})["scoring"] == []


def test_only_one_unit_is_nominated():
    request = HOLD | {"units": [BANSHEES, {"name": "Reapers", "nominated": True}]}
    assert violation("scoring", MAYHEM, request) == ("scoring", "LIMIT_REACHED", "/input/units/1/nominated")


def test_a_vehicle_cannot_be_nominated():
    request = HOLD | {"units": [BANSHEES | {"vehicle": {"drive": "SKIMMER", "speed": "FAST"}}]}
    assert violation("scoring", MAYHEM, request)[:2] == ("hold-at-all-costs", "CONDITION_NOT_MET")


def test_the_opponents_stratagem_nominates_nobody():
    request = {"opponentStratagems": ["hold-at-all-costs"], "units": [BANSHEES]}
    assert violation("scoring", MAYHEM, request)[1] == "LIMIT_REACHED"
