from fractions import Fraction

import pytest

from tests.support import COC, MAYHEM, odds, outcome
from umpire.wire.errors import Malformed


@pytest.mark.parametrize(
    ("roll", "chance"),
    [
        ({"rule": "Blind", "initiative": 2}, Fraction(2, 6)),
        ({"rule": "Blind", "initiative": 10}, Fraction(5, 6)),
        ({"rule": "Hit and Run", "initiative": 0}, 0),
        ({"rule": "It Will Not Die"}, Fraction(2, 6)),
        ({"rule": "It Will Not Die (6+)"}, Fraction(1, 6)),
        ({"rule": "Soul Blaze"}, Fraction(1, 2)),
        ({"rule": "Daemonic Instability", "leadership": 9, "shock": 1, "modifier": -1}, Fraction(21, 36)),
    ],
)
def test_the_chance_of_passing(roll, chance):
    assert odds("rule-roll", COC, roll)["passed"].get(1, 0) == chance


def test_unstable_daemons_lose_a_wound_for_each_point_over_short_of_a_double_six():
    lost = odds("rule-roll", COC, {"rule": "Daemonic Instability", "leadership": 9})["woundsLost"]
    assert lost == {0: Fraction(31, 36), 1: Fraction(3, 36), 2: Fraction(2, 36)}


def test_fallen_models_are_reanimated_one_by_one_in_5th_edition():
    assert (
        outcome("rule-roll", MAYHEM, {"rule": "Reanimation Protocols", "models": 3}, [5, 4, 6])["modelsReturned"] == 2
    )


@pytest.mark.parametrize(
    ("roll", "pointer", "named"),
    [
        ({"rule": "Blind"}, "/input/initiative", "Initiative"),
        ({"rule": "Fearless"}, "/input/rule", "Fearless"),
        ({"rule": "It Will Not Die (9+)"}, "/input/rule", "(9+)"),
        ({"rule": "Reanimation Protocols"}, "/input/rule", "Reanimation"),
    ],
)
def test_a_roll_that_cannot_be_made_names_the_cause(roll, pointer, named):
    with pytest.raises(Malformed) as refusal:
        outcome("rule-roll", COC, roll)
    [error] = refusal.value.errors
    assert error.pointer == pointer
    assert named in error.detail
