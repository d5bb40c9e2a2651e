from fractions import Fraction

import pytest

from tests.support import MAYHEM, odds, outcome

RHINO = {"drive": "TRACKED", "speed": "AVERAGE"}
SECURED = {"specialRules": ["Objective Secured"]}


def unit(*objectives, **more):
    return {"name": "A unit", "objectives": list(objectives)} | more


def troops(*objectives, **more):
    return unit(*objectives, troops=True, **more)


def score(mission, ours, theirs, **more):
    result = outcome("score", MAYHEM, {"mission": mission, "units": ours, "opponentUnits": theirs} | more)
    return result["score"], result["opponentScore"], result["winner"]


def test_a_third_of_missions_have_three_to_five_objectives():
    third, ninth = Fraction(1, 3), Fraction(1, 9)
    assert odds("mission", MAYHEM, {})["objectives"] == {0: third, 2: third, 3: ninth, 4: ninth, 5: ninth}


@pytest.mark.parametrize(
    ("ours", "theirs", "result"),
    [
        ([troops(1), troops(2)], [troops(3)], (2, 1, "ACTING")),
        ([troops(1), troops(1)], [troops(2)], (1, 1, None)),
        ([troops(1)], [unit(1, vehicle=RHINO)], (0, 0, None)),
        ([troops(1, vehicle=RHINO)], [troops(2)], (0, 1, "OPPONENT")),
        ([troops(1, specialRules=["Swarms"])], [unit()], (0, 0, None)),
        ([troops(1)], [troops(1, fallingBack=True), unit()], (1, 0, "ACTING")),
        ([troops(1, **SECURED)], [troops(1)], (1, 0, "ACTING")),
        ([troops(1, **SECURED)], [troops(1, **SECURED)], (0, 0, None)),
    ],
)
def test_who_holds_the_objectives(ours, theirs, result):
    assert score("SEIZE_GROUND", ours, theirs) == result


def test_the_opponents_nominated_unit_scores():
    theirs = [unit(1, nominated=True)]
    assert score("CAPTURE_AND_CONTROL", [unit()], theirs, opponentStratagems=["hold-at-all-costs"]) == (
        0,
        1,
        "OPPONENT",
    )


def test_a_unit_that_is_falling_back_is_a_kill_point_and_objectives_are_none():
    assert score("ANNIHILATION", [troops(1), unit(fallingBack=True)], [unit()]) == (0, 1, "OPPONENT")


def test_wiping_out_the_enemy_beats_a_higher_score():
    dead = unit(destroyed=True)
    assert score("ANNIHILATION", [dead, dead, unit()], [dead]) == (1, 2, "ACTING")
