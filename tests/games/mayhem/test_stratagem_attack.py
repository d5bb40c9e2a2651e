from fractions import Fraction

import pytest

from tests.support import MAYHEM, odds, outcome, resolve, violation, walked_odds
from umpire.wire.errors import Malformed

MARINES = {"toughness": 4, "save": 3, "models": 10, "leadership": 8}
TRUCK = {"armour": 10}


def attack(stratagem, *targets, **fields):
    return {"stratagem": stratagem, "targets": list(targets), **fields}


@pytest.mark.parametrize(
    ("input", "code", "path"),
    [
        (attack("recon", MARINES), "NO_ATTACK", "/stratagem"),
        (attack("ambush", MARINES, MARINES), "TOO_MANY_TARGETS", "/targets/1"),
        (attack("ambush", MARINES | {"fromReserve": False}), "CONDITION_NOT_MET", "/targets/0"),
        (attack("ambush", MARINES | {"side": "ACTING"}), "CONDITION_NOT_MET", "/targets/0"),
        (attack("ambush", MARINES, usedThisTurn=["ambush"]), "LIMIT_REACHED", "/stratagem"),
        (attack("booby-traps", MARINES | {"zone": "OWN"}), "CONDITION_NOT_MET", "/targets/0"),
        (attack("preliminary-bombardment", MARINES, MARINES | {"troops": False}), "CONDITION_NOT_MET", "/targets/1"),
        (attack("preliminary-bombardment", MARINES, moment={"phase": "SHOOTING"}), "WRONG_MOMENT", "/stratagem"),
        (attack("monstrous-strength", MARINES, unit={"movementTypes": ["beast"]}), "CONDITION_NOT_MET", "/stratagem"),
    ],
)
def test_a_forbidden_attack_is_refused_before_any_die(input, code, path):
    assert violation("stratagem-attack", MAYHEM, input)[1:] == (code, "/input" + path)


def test_a_flier_is_beyond_the_rules():
    assert violation("stratagem-attack", MAYHEM, attack("ambush", TRUCK | {"flyer": True}))[0] == "apocalypse-rules"


def test_an_ambush_that_kills_calls_for_the_targets_pinning_test():
    [due] = outcome("stratagem-attack", MAYHEM, attack("ambush", MARINES), [1, 6])["due"]
    assert (due["side"], due["input"]["test"]) == ("OPPONENT", "PINNING")
    assert outcome(due["operation"], MAYHEM, due["input"], [4, 4])["passed"]


def test_master_snipers_take_cover_from_an_ambush():
    request = attack("ambush", {"toughness": 3, "coverSave": 4})
    assert outcome("stratagem-attack", MAYHEM, request, [1, 4, 4])["casualties"] == 0
    assert outcome("stratagem-attack", MAYHEM, request | {"stratagems": ["master-snipers"]}, [1, 4])["casualties"] == 1


def test_the_storms_owner_is_protected_by_their_own_stratagems_and_takes_their_own_test():
    mine = {"toughness": 4, "models": 4, "side": "ACTING", "zone": "OWN"}
    request = attack("dangerous-weather", mine, stratagems=["medical-facility"])
    result = outcome("stratagem-attack", MAYHEM, request, [2, 2, 2, 4, 3])
    assert (result["casualties"], [due["side"] for due in result["due"]]) == (1, ["ACTING"])


def test_a_blast_hits_no_more_models_than_there_are():
    request = attack("orbital-strikes", {"toughness": 4, "models": 2, "modelsCovered": 5}, TRUCK | {"modelsCovered": 3})
    assert outcome("stratagem-attack", MAYHEM, request, [1, 1, 1])["hits"] == 3


@pytest.mark.parametrize("targets", [[], [MARINES | {"modelsCovered": 0}]])
def test_a_blast_on_empty_ground_rolls_nothing(targets):
    assert outcome("stratagem-attack", MAYHEM, attack("orbital-strikes", *targets))["hits"] == 0


def test_a_wreck_that_lands_on_a_vehicle_needs_its_own_armour():
    with pytest.raises(Malformed, match="/input/thrown"):
        resolve("stratagem-attack", MAYHEM, attack("monstrous-strength", TRUCK))


@pytest.mark.parametrize(
    "input",
    [
        attack("booby-traps", {"armour": 12, "zone": "ENEMY", "coverSave": 4}),
        attack("demolition", {"toughness": 3, "models": 1}, {"toughness": 5, "models": 2}),
        attack("dangerous-weather", {"toughness": 9, "models": 2}),
        attack("monstrous-strength", MARINES, TRUCK, thrown={"rearArmour": 11}),
    ],
)
def test_the_odds_are_those_of_the_dice(input):
    assert odds("stratagem-attack", MAYHEM, input) == walked_odds("stratagem-attack", MAYHEM, input, ordered=False)


@pytest.mark.parametrize(
    ("input", "mean"),
    [
        # Three and a half hits, each rending one time in six, or wounding two in six and beating the save one in three.
        (attack("ambush", MARINES), Fraction(7, 2) * (Fraction(1, 6) + Fraction(2, 6) / 3)),
        (attack("booby-traps", MARINES | {"zone": "ENEMY"}), Fraction(1, 2) * Fraction(5, 6)),
        (attack("preliminary-bombardment", *[MARINES] * 12), 12 * Fraction(7, 2) * Fraction(2, 3) / 3),
    ],
)
def test_the_mean_casualties_are_as_worked_by_hand(input, mean):
    assert sum(dead * chance for dead, chance in odds("stratagem-attack", MAYHEM, input)["casualties"].items()) == mean
