from functools import cache
from pathlib import Path

import pytest

from tests.support import COC, MAYHEM, referee
from umpire.rulebook.record import Kind
from umpire.rulebook.search import Index
from umpire.rulebook.stratagems import Stratagem


@cache
def index():
    return Index(referee().library.rulesets)


@cache
def index_of(ruleset):
    library = referee().library
    return Index([library.ruleset(ruleset)] if ruleset else library.newest.values())


def first_three(text, ruleset):
    return {hit.record.id for hit in index_of(ruleset).search(text)[:3]}


def questions():
    for line in (Path(__file__).parent / "questions.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            ruleset = line[1:-1]
        elif " | " in line:
            question, _, answers = line.partition(" | ")
            yield ruleset, question, set(answers.split())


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
    # Later versions have a special rule whose whole name is Orbital.
    assert index_of(f"{MAYHEM}@1.0.0").search(text)[0].record.ref == f"{MAYHEM}/{id}"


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


@pytest.mark.parametrize(
    ("ruleset", "question", "id"),
    [
        (COC, "can a pinned unit shoot", "pinned-fire"),
        (MAYHEM, "when does the game end?", "game-length"),
        (MAYHEM, "how does night fight work", "night-fight"),
        (MAYHEM, "what is FNP", "feel-no-pain"),
    ],
)
def test_a_plain_question_finds_its_record_among_the_first_three(ruleset, question, id):
    assert id in first_three(question, ruleset) & first_three(question, None)


@pytest.mark.parametrize("in_one_game", [True, False])
def test_seven_questions_in_eight_are_answered_among_the_first_three(in_one_game):
    asked = list(questions())
    missed = [text for game, text, answers in asked if not answers & first_three(text, game if in_one_game else None)]
    assert len(missed) <= len(asked) / 8, missed


@pytest.mark.parametrize("game", [MAYHEM, COC])
def test_every_record_is_found_by_its_name(game):
    records = referee().library.ruleset(game).records.values()
    assert [record.id for record in records if record.id not in first_three(record.name, game)] == []
