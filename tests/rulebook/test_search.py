from functools import cache

import pytest

from tests.support import MAYHEM, referee
from umpire.rulebook.record import Kind
from umpire.rulebook.search import Index
from umpire.rulebook.stratagems import Stratagem


@cache
def index():
    return Index(referee().library.rulesets)


def refs(text, kind=None):
    return [hit.record.ref for hit in index().search(text, kind)]


@pytest.mark.parametrize(
    ("text", "id"),
    [
        ("razorwire", "razor-wire"),
        ("Command Centre", "command-center"),
        ("forced honour", "forced-honor"),
        ("mine fields", "minefields"),
        ("  AMBÚSH ", "ambush"),
        ("orbital", "orbital-strikes"),
        ("orbitl strike", "orbital-strikes"),
        ("wire razor", "razor-wire"),
        ("rain and snow", "rain-snow"),
    ],
)
def test_a_stratagem_comes_first_however_it_is_spelt(text, id):
    assert refs(text)[0] == f"{MAYHEM}/{id}"


def test_every_stratagem_is_first_for_its_own_name():
    for stratagem in referee().library.ruleset(MAYHEM).all(Stratagem):
        assert refs(stratagem.name)[0] == stratagem.ref


def test_words_of_a_summary_are_found():
    assert f"{MAYHEM}/razor-wire" in refs("vehicle flattens")


def test_a_kind_narrows_a_search():
    assert {hit.record.kind for hit in index().search("cover", Kind.RULING)} == {Kind.RULING}


@pytest.mark.parametrize("text", ["", " ", "?!", "qzxvjk"])
def test_nonsense_finds_nothing(text):
    assert refs(text) == []
