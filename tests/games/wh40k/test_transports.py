from fractions import Fraction

import pytest

from tests.support import COC, MAYHEM, odds, outcome, violation, walked_odds
from umpire.wire.errors import Malformed

SQUAD = {"toughness": 4, "save": 3, "models": 10, "leadership": 8}


def mean(chances):
    return sum(value * chance for value, chance in chances.items())


def follows(result):
    return [(due["operation"], due["input"].get("test")) for due in result["due"]]


@pytest.mark.parametrize(
    ("ruleset", "unit", "places"),
    [
        (MAYHEM, {"movementTypes": ["jump-unit"]}, 3),
        (COC, {"movementTypes": ["jump-unit"]}, 6),
        (COC, {"movementTypes": ["jump-unit"], "specialRules": ["Very Bulky"]}, 9),
        (MAYHEM, {"specialRules": ["Bulky", "Extremely Bulky"]}, 15),
    ],
)
def test_three_models_take_the_places_of_their_bulkiest_rule(ruleset, unit, places):
    assert outcome("embark", ruleset, {"unit": unit | {"models": 3}})["places"] == places


@pytest.mark.parametrize(
    ("embarking", "code"),
    [
        (
            {"unit": {"models": 9}, "characters": [{"specialRules": ["Bulky"]}], "transport": {"capacity": 10}},
            "NO_ROOM",
        ),
        ({"characters": [{"movementTypes": ["monstrous-creature"]}]}, "NOT_INFANTRY"),
        ({"transport": {"occupied": True}}, "OCCUPIED"),
        ({"disembarked": True}, "IN_AND_OUT"),
    ],
)
def test_what_keeps_a_unit_out(embarking, code):
    assert violation("embark", MAYHEM, embarking)[1] == code


def test_bulky_models_fill_the_transport_that_they_deploy_in():
    units = [{"name": "Terminators", "kind": "SQUAD", "dice": [2], "models": 6, "specialRules": ["Bulky"]}]
    request = {"method": "JUMP_OFF_POINT", "units": units, "transport": {"capacity": 10}}
    assert violation("deployment", COC, request)[1] == "NO_ROOM"


@pytest.mark.parametrize(
    ("transport", "dice"),
    [({}, 2), ({"openTopped": True}, 3), ({"moved": True, "specialRules": ["Assault Vehicle"]}, 2)],
)
def test_how_fast_troops_get_out_in_chain_of_command(transport, dice):
    assert outcome("disembark", COC, {"transport": transport})["mostDice"] == dice


def test_passengers_of_a_shaken_transport():
    shaken = {"models": 5, "transport": {"shaken": True, "openTopped": True}, "leadership": 8, "shock": 1}
    assert outcome("fire-points", MAYHEM, shaken)["models"] == 0
    chances = odds("fire-points", COC, shaken)
    assert (chances["models"], chances["snapShots"][1]) == ({5: 1}, Fraction(15, 36))


@pytest.mark.parametrize(
    ("ruleset", "open_topped", "wounds"),
    [(MAYHEM, False, Fraction(1, 2)), (MAYHEM, True, Fraction(1, 3)), (COC, True, Fraction(1, 2))],
)
def test_each_passenger_of_an_exploding_transport_takes_a_hit_with_no_cover(ruleset, open_topped, wounds):
    request = {"explodes": True, "openTopped": open_topped, "passengers": SQUAD | {"coverSave": 2}}
    assert mean(odds("destroyed-transport", ruleset, request)["casualties"]) == 10 * wounds / 3


def test_the_odds_of_an_explosion_are_those_of_its_dice():
    request = {"explodes": True, "passengers": SQUAD | {"models": 1}}
    assert odds("destroyed-transport", COC, request) == walked_odds("destroyed-transport", COC, request)


def test_what_follows_an_explosion_and_a_wreck():
    pair = {"passengers": SQUAD | {"models": 2}}
    pinning, morale = ("leadership", "PINNING"), ("leadership", "MORALE")
    explosion = outcome("destroyed-transport", MAYHEM, pair | {"explodes": True}, [3, 4, 1, 1])
    assert follows(explosion) == [("automatic-hits", None), pinning, morale]
    assert follows(outcome("destroyed-transport", MAYHEM, pair)) == [pinning]
    assert follows(outcome("destroyed-transport", MAYHEM, pair | {"noRoom": 2})) == []


@pytest.mark.parametrize("request_", [{"passengers": {"toughness": 4}}, {"passengers": SQUAD, "noRoom": 11}])
def test_passengers_have_to_be_counted(request_):
    with pytest.raises(Malformed):
        outcome("destroyed-transport", MAYHEM, request_)


def test_an_explosion_of_7th_edition_can_glance_a_light_vehicle():
    request = {"rule": "explosion", "targets": [{"armour": 10}]}
    assert odds("automatic-hits", COC, request)["glancingHits"][1] == Fraction(1, 6)
    assert odds("automatic-hits", MAYHEM, request)["glancingHits"] == {0: 1}


def test_a_character_without_the_rule_cannot_join():
    assert violation("join", MAYHEM, {"character": {"specialRules": ["Fearless"]}})[1] == "NOT_INDEPENDENT"


@pytest.mark.parametrize(("ruleset", "shared"), [(MAYHEM, []), (COC, ["Independent Character", "Fearless"])])
def test_a_fearless_character_makes_his_unit_fearless_only_in_7th_edition(ruleset, shared):
    character = {"specialRules": ["Independent Character", "Fearless"]}
    assert outcome("join", ruleset, {"character": character})["specialRules"] == shared
