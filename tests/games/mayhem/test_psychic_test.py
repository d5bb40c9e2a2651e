from fractions import Fraction

from tests.support import MAYHEM, odds, outcome


def chance(measure, **psyker):
    return odds("psychic-test", MAYHEM, psyker)[measure].get(1, 0)


def test_an_invulnerable_save_against_perils_has_to_pass_twice():
    assert chance("woundsLost", leadership=10) == Fraction(2, 36)
    assert chance("woundsLost", leadership=10, invulnerableSave=4) == Fraction(2, 36) * Fraction(3, 4)


def test_a_hood_of_equal_leadership_needs_the_higher_die():
    assert chance("cancelled", leadership=10, hood={"leadership": 10}) == Fraction(33, 36) * Fraction(15, 36)


def test_a_hood_out_of_range_rolls_nothing():
    assert outcome("psychic-test", MAYHEM, {"leadership": 9, "hood": {"leadership": 10, "distance": 25}}, [3, 3])[
        "manifested"
    ]


def test_a_hood_does_not_spare_the_psyker_his_perils():
    result = outcome("psychic-test", MAYHEM, {"leadership": 9, "hood": {"leadership": 10}}, [1, 1, 6, 1])
    assert (result["cancelled"], result["woundsLost"]) == (True, 1)


def test_only_the_dice_that_stand_bring_perils():
    psyker = {"leadership": 9, "zone": "OWN", "stratagems": ["command-center"]}
    result = outcome("psychic-test", MAYHEM, psyker, [6, 6, 2, 3])
    assert (result["passed"], result["perils"]) == (True, False)
