from fractions import Fraction

from tests.support import COC, MAYHEM, odds, outcome, resolve, walked_odds

TWIN_LINKED = {"ballisticSkill": 4, "specialRules": ["Twin-linked"]}


def test_a_blast_stays_put_on_a_hit_or_on_a_roll_within_the_firers_skill():
    assert odds("scatter", MAYHEM, {"ballisticSkill": 4})["distance"][0] == Fraction(1, 3) + Fraction(2, 3) * Fraction(
        6, 36
    )


def test_the_odds_are_those_of_the_dice():
    input = {"ballisticSkill": 3, "effectiveRange": True}
    assert odds("scatter", COC, input) == walked_odds("scatter", COC, input)


def test_a_reroll_misses_only_when_both_rolls_do():
    assert odds("scatter", MAYHEM, TWIN_LINKED)["distance"][0] == 1 - Fraction(5, 9) ** 2


def test_the_second_roll_stands_even_when_it_is_worse():
    assert outcome("scatter", MAYHEM, TWIN_LINKED, [1, 2, 3, 6, 1, 6, 6, 9])["distance"] == 8


def test_two_sources_give_one_reroll():
    input = TWIN_LINKED | {"zone": "OWN", "stratagems": ["ammunition-store"]}
    assert outcome("scatter", MAYHEM, input, [1, 6, 6, 6, 1, 6, 5, 9])["distance"] == 7


def test_the_firer_sees_the_arrow_before_deciding():
    assert resolve("scatter", MAYHEM, TWIN_LINKED | {"ask": True}, [1, 2, 3, 6])["pending"]["field"] == "reroll"
    assert outcome("scatter", MAYHEM, TWIN_LINKED | {"reroll": False}, [1, 2, 3, 6])["direction"] == 6
