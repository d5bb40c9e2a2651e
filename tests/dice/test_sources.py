import hashlib
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from umpire.dice.sources import ImpossibleFace, SeededDice, TableDice, new_seed


def words(seed):
    """The published recipe, with HMAC spelt out from its definition."""
    key = seed.encode()
    key = (hashlib.sha256(key).digest() if len(key) > 64 else key).ljust(64, b"\0")
    for index in range(100):
        inner = hashlib.sha256(bytes(byte ^ 0x36 for byte in key) + str(index).encode()).digest()
        block = hashlib.sha256(bytes(byte ^ 0x5C for byte in key) + inner).digest()
        yield from (256 * high + low for high, low in zip(block[::2], block[1::2], strict=True))


def test_a_seed_runs_on_from_one_block_into_the_next():
    assert SeededDice("umpire").draw(20, 6) == [3, 4, 3, 1, 6, 4, 3, 4, 4, 6, 5, 2, 5, 5, 1, 3, 5, 1, 5, 6]


def test_a_seed_is_read_as_utf_8():
    dice = SeededDice("Würfel 🎲")
    assert dice.draw(1, 20) + dice.draw(1, 100) == [9, 38]


def test_a_word_that_would_favour_low_faces_is_skipped():
    assert any(word >= 65_532 for word in list(words("skip-18345"))[:3])
    assert SeededDice("skip-18345").draw(3, 6) == [2, 4, 4]


@given(st.text(max_size=80), st.lists(st.tuples(st.integers(0, 40), st.integers(1, 1000)), max_size=8))
def test_any_seed_follows_the_published_recipe(seed, throws):
    dice, stream = SeededDice(seed), words(seed)
    for count, sides in throws:
        fair = (word % sides + 1 for word in stream if word < 65_536 - 65_536 % sides)
        assert dice.draw(count, sides) == [next(fair) for _ in range(count)]


def test_a_die_too_large_for_a_word_is_refused_rather_than_drawn_for_ever():
    with pytest.raises(ValueError, match="65537"):
        SeededDice("umpire").draw(1, 65_537)


def test_table_dice_come_in_order_until_they_run_out():
    dice = TableDice([3, 12, 1])
    assert [dice.draw(1, 6), dice.draw(3, 12), dice.draw(1, 6)] == [[3], [12, 1], []]


@pytest.mark.parametrize("face", [7, 0, -1])
def test_a_face_that_the_die_lacks_is_named_with_its_place_even_in_an_unfinished_throw(face):
    dice = TableDice([1, 2, face])
    dice.draw(1, 6)
    with pytest.raises(ImpossibleFace) as raised:
        dice.draw(5, 6)
    assert (raised.value.index, raised.value.face, raised.value.sides) == (2, face, 6)


def test_new_seeds_are_long_and_differ():
    assert re.fullmatch("[0-9a-f]{64}", new_seed())
    assert new_seed() != new_seed()
