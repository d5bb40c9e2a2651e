from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from umpire.dice.counting import cost, distribution
from umpire.dice.notation import parse
from umpire.dice.rolling import roll

AFFORDABLE = 500_000


def odds(text):
    return dict(distribution(parse(text)).chances())


class OutOfDice(Exception):
    pass


class Replay:
    def __init__(self, throws):
        self.throws = list(throws)

    def throw(self, count, sides, reroll):
        if not self.throws:
            raise OutOfDice(count, sides)
        return self.throws.pop(0)

    def report(self, event):
        pass


def walked(text):
    """The odds found by rolling every sequence of faces."""
    chances, branches = Counter(), [((), 1)]
    while branches:
        throws, one_in = branches.pop()
        try:
            chances[roll(parse(text), Replay(throws))] += Fraction(1, one_in)
        except OutOfDice as wanted:
            count, sides = wanted.args
            every = product(range(1, sides + 1), repeat=count)
            branches += [((*throws, faces), one_in * sides**count) for faces in every]
    return chances


@st.composite
def pools(draw, sizes):
    count, sides = draw(st.sampled_from(sizes))
    text = f"{count}d{sides}"
    for code in draw(st.lists(st.sampled_from(["r", "r", "kh", "kl", "dh", "dl"]), max_size=5)):
        if code == "r":
            text += f"r{draw(st.integers(1, sides))}"
        else:
            dropped = min(draw(st.sampled_from([1, 1, 2, 0])), count - 1)
            count -= dropped
            text += f"{code}{count if code[0] == 'k' else dropped}"
    return text + draw(st.just("") | st.integers(0, sides + 1).map(">={}".format))


@settings(max_examples=150)
@given(pools([(3, 4), (4, 2), (5, 2), (2, 3), (2, 5), (1, 6), (3, 1)]))
def test_the_odds_of_a_pool_are_those_of_its_whole_dice_tree(text):
    assert odds(text) == walked(text)


@pytest.mark.parametrize("text", ["3d4r1dl1r2", "3d4r4dh1r3", "3d4r1kh2r2kl1r3", "3d4dl1r2dh1", "2d3r1kh1r2>=2"])
def test_so_are_the_odds_where_it_matters_which_of_two_equal_dice_is_dropped(text):
    assert odds(text) == walked(text)


terms = pools([(2, 2), (1, 4)]) | st.integers(0, 1000).map(str)


@given(st.sampled_from(["{}+{}*{}", "({}-{})*-{}", "{}-({}-{})", "-({}*{})+-{}"]), terms, terms, terms)
def test_the_odds_and_the_range_of_arithmetic_are_those_of_its_whole_dice_tree(form, first, second, third):
    text = form.format(first, second, third)
    chances = walked(text)
    assert odds(text) == chances
    assert parse(text).bounds == (min(chances), max(chances))


def test_odds_worked_by_hand():
    assert odds("d3") == dict.fromkeys((1, 2, 3), Fraction(1, 3))
    assert odds("d6r1") == {1: Fraction(1, 36), **dict.fromkeys(range(2, 7), Fraction(7, 36))}
    assert odds("3d6kh1")[6] == 1 - Fraction(5, 6) ** 3
    # Only a double 1 leaves a 1 to re-roll.
    assert odds("2d6kh1r1")[1] == Fraction(1, 216)


d6 = icepool.d6
LARGE = {
    "100d6": lambda: 100 @ d6,
    "200d6>=4": lambda: 200 @ (d6 >= 4),
    "60d6r1r2>=5": lambda: 60 @ (d6.reroll([1, 2], depth=1) >= 5),
    "20d6kh10": lambda: d6.highest(20, 10),
    "12d10kl5": lambda: icepool.d10.lowest(12, 5),
    "15d8dl4dh6": lambda: icepool.d8.pool(15)[4:9].sum(),
    "10d6r1dl2": lambda: d6.reroll([1], depth=1).highest(10, 8),
    "30d6kl20>=3": lambda: icepool.Die([0, 0, 1, 1, 1, 1]).lowest(30, 20),
    "d100*d100": lambda: icepool.d100 * icepool.d100,
    "5d100-30d3": lambda: 5 @ icepool.d100 - 30 @ icepool.d(3),
    "6d6kh4r1": lambda: (
        d6.pool(6).highest(4).expand().map(lambda hand: sum(d6 if face == 1 else face for face in hand), star=False)
    ),
}


@pytest.mark.parametrize("text", LARGE)
def test_large_rolls_agree_with_icepool_and_are_well_within_reach(text):
    die = LARGE[text]()
    assert odds(text) == {value: Fraction(weight, die.denominator()) for value, weight in die.items()}
    assert cost(parse(text)) < AFFORDABLE / 5


@pytest.mark.parametrize(
    "text", ["1000d1000", "1000d1000kh500", "1000d1000dl1r1dl1r2", "100d6kh50r1", "d1000*d1000*d1000", "500d6*500d6"]
)
def test_odds_that_would_take_too_long_are_priced_out(text):
    assert AFFORDABLE < cost(parse(text)) < 2**31


def test_odds_whose_fractions_are_too_long_to_print_are_priced_out():
    # One die fails once in a million, so all 750 do once in 10^4500.
    assert cost(parse("750d1000r1>=2")) == 2**31 - 1
