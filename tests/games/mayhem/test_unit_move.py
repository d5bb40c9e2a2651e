from fractions import Fraction

import pytest

from tests.support import MAYHEM, odds, outcome, resolve, walked_odds
from umpire.wire.errors import Malformed

RAIN = {"opponentStratagems": ["rain-snow"]}
TANK = {"vehicle": {"drive": "TRACKED", "speed": "AVERAGE"}}
WALKER = {"vehicle": {"drive": "WALKER", "speed": "AVERAGE"}}


def move(input, faces=()):
    return outcome("unit-move", MAYHEM, input, faces)


@pytest.mark.parametrize(
    ("unit", "inches"),
    [
        ({"movementTypes": ["jump-unit"]}, 12),
        ({"movementTypes": ["jetbike"]}, 12),
        ({"movementTypes": ["beast"]}, 6),
        (WALKER, 6),
    ],
)
def test_rain_slows_only_infantry_on_foot(unit, inches):
    assert move(RAIN | unit)["distance"] == inches


def test_infantry_with_another_movement_type_are_still_slowed_by_rain():
    assert move(RAIN | {"specialRules": ["Fleet"]}, [1, 3, 2])["distance"] == 3


@pytest.mark.parametrize("terrain", [{"difficult": True}, {"crosses": ["barricades"]}])
def test_difficult_terrain_takes_the_place_of_the_roll_for_rain(terrain):
    assert move(RAIN | terrain, [2, 1])["distance"] == 2


def test_a_monstrous_creature_rolls_three_dice_for_difficult_terrain():
    assert move({"movementTypes": ["monstrous-creature"], "difficult": True}, [1, 5, 2])["distance"] == 5


def test_a_barricade_slows_a_walker_and_endangers_a_tank():
    assert move(WALKER | {"crosses": ["barricades"]}, [1, 2])["distance"] == 2
    assert move(TANK | {"crosses": ["barricades"]}, [1])["immobilised"]


def test_mines_catch_only_the_enemy_and_only_in_their_owners_zone():
    assert move({"zone": "ENEMY", "opponentStratagems": ["minefields"]}, [1])["unsavedWounds"] == 1
    assert move({"zone": "OWN", "opponentStratagems": ["minefields"]})["unsavedWounds"] == 0
    assert move({"zone": "OWN", "stratagems": ["minefields"]})["unsavedWounds"] == 0


def test_several_dangers_make_one_test():
    request = {"zone": "ENEMY", "opponentStratagems": ["minefields"], "crosses": ["razor-wire"], "dangerous": True}
    assert move(request, [1])["unsavedWounds"] == 1


def test_combat_engineers_are_troops_and_spare_their_own_wire():
    request = {"stratagems": ["combat-engineers"], "crosses": ["razor-wire"], "troops": True}
    assert move(request, [2])["obstaclesDestroyed"] == ["razor-wire"]
    assert move(request | {"troops": False}, [2])["obstaclesDestroyed"] == []
    assert move(request | {"stratagems": ["combat-engineers", "razor-wire"]}, [2])["obstaclesDestroyed"] == []


def test_a_demolition_leaves_other_terrain_safe():
    assert move({"opponentStratagems": ["demolition"], "difficult": True}, [1, 1])["wounds"] == 0


def test_only_an_obstacle_can_be_crossed():
    with pytest.raises(Malformed, match="/input/crosses/0: Recon has nothing to cross"):
        resolve("unit-move", MAYHEM, {"crosses": ["recon"]})


def test_the_odds_are_those_of_the_dice():
    request = {"crosses": ["barricades", "razor-wire"], "models": 2, "invulnerableSave": 5}
    assert odds("unit-move", MAYHEM, request) == walked_odds("unit-move", MAYHEM, request, ordered=False)


def test_a_mob_of_thirty_has_odds_in_the_rain():
    chances = odds("unit-move", MAYHEM, RAIN | {"models": 30, "crosses": ["razor-wire"], "invulnerableSave": 6})
    assert chances["distance"][6] == Fraction(91, 216)
    assert chances["unsavedWounds"][0] == Fraction(31, 36) ** 30


def test_the_trail_accounts_for_each_movement_type():
    trail = resolve("unit-move", MAYHEM, {"movementTypes": ["jetbike", "fleet"]})["trail"]
    assert [step["text"] for step in trail] == [
        "Jetbike also counts as Bike.",
        'Jetbike: a full move is 12".',
        "Fleet changes nothing in this move.",
    ]


def test_only_a_movement_type_that_did_nothing_is_said_to():
    request = {"specialRules": ["Fleet", "Move Through Cover"], "difficult": True}
    trail = resolve("unit-move", MAYHEM, request, [1, 2, 3])["trail"]
    assert [step["rule"] for step in trail if step["kind"] == "NOT_APPLIED"] == ["wh40k-5e/fleet"]
