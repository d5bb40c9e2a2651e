import operator
from fractions import Fraction
from functools import reduce
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

from umpire.dice.distribution import Distribution

D6 = Distribution.die(6)

weights = st.integers(1, 9) | st.integers(1, 2**70)
distributions = st.one_of(
    st.dictionaries(st.integers(-3, 3), weights, min_size=1),
    st.dictionaries(st.integers(-6, 6).map(lambda halves: halves / 2), weights, min_size=1, max_size=4),
    st.dictionaries(st.sampled_from([-(10**9), 0, 7, 10**9]), weights, min_size=1),
).map(Distribution)


def test_chances_ascend_and_leave_out_what_cannot_happen():
    distribution = Distribution({3: 4, 1: 2, 2: 0})
    assert distribution.chances() == [(1, Fraction(1, 3)), (3, Fraction(2, 3))]
    assert (distribution.weights, distribution.total, distribution.mean) == ({1: 1, 3: 2}, 3, Fraction(7, 3))


def test_the_same_chances_are_the_same_distribution():
    assert {Distribution({1: 5, 2: 5})} == {Distribution.die(2)}
    assert Distribution({1: 1, 2: 2}) != Distribution.die(2)


def test_weights_cannot_be_changed():
    with pytest.raises(TypeError):
        D6.weights[7] = 1


def test_whole_values_and_flags_are_ints_and_halves_are_exact():
    halves = Distribution.die(3).map(lambda face: face / 2)
    assert repr(halves) == "Distribution({0.5: 1, 1: 1, 1.5: 1})"
    assert repr(D6.map(lambda face: face >= 3)) == "Distribution({0: 1, 1: 2})"
    assert Distribution({0.5: 2, 1: 1}).mean == Fraction(2, 3)


@pytest.mark.parametrize(
    "build",
    [
        lambda: Distribution({}),
        lambda: Distribution({1: 0}),
        lambda: Distribution({1: 2, 2: -1}),
        lambda: Distribution.certain(1 / 3),
        lambda: Distribution.binomial(-1, Fraction(1, 2)),
        lambda: Distribution.binomial(2, Fraction(7, 6)),
        lambda: Distribution.mixture([]),
        lambda: D6.repeated(-1),
    ],
)
def test_what_is_not_an_exact_distribution_is_refused(build):
    with pytest.raises(ValueError, match=r"distribution|cannot be|Nothing can"):
        build()


def test_two_dice_make_seven_once_in_six_and_ten_or_more_as_often():
    assert (D6 + D6).chance(lambda total: total == 7) == (D6 + D6).chance(lambda total: total >= 10) == Fraction(1, 6)


def test_the_higher_of_two_dice_is_a_function_of_both():
    assert D6.combine(D6, max).weights == {1: 1, 2: 3, 3: 5, 4: 7, 5: 9, 6: 11}


def test_a_mixture_weighs_each_part_by_its_share_whatever_its_total():
    parts = [(Fraction(1, 2), Distribution.die(2)), (1, Distribution.certain(2)), (0, D6)]
    assert Distribution.mixture(iter(parts)).chances() == [(1, Fraction(1, 6)), (2, Fraction(5, 6))]


def test_hits_that_go_on_to_wound_are_one_binomial():
    hits = Distribution.binomial(30, Fraction(2, 3))
    assert hits.bind(lambda count: Distribution.binomial(count, Fraction(1, 2))) == Distribution.binomial(
        30, Fraction(1, 3)
    )


@given(st.integers(0, 40), st.fractions(0, 1, max_denominator=36))
def test_a_binomial_follows_its_formula(count, chance):
    expected = [(made, comb(count, made) * chance**made * (1 - chance) ** (count - made)) for made in range(count + 1)]
    assert Distribution.binomial(count, chance).chances() == [item for item in expected if item[1]]


@given(distributions, distributions, st.integers(1, 6))
def test_a_sum_is_the_same_as_adding_every_pair(left, right, times):
    left, right = left.repeated(times), right.repeated(times)
    assert left + right == left.combine(right, operator.add)


@given(distributions, st.integers(0, 14))
def test_repeating_is_the_same_as_adding_one_at_a_time(distribution, times):
    expected = reduce(lambda a, b: a.combine(b, operator.add), [distribution] * times, Distribution.certain(0))
    assert distribution.repeated(times) == expected
