import pytest

from tests.matches.playing import ANN, BOB, Match
from tests.support import COC
from umpire.matches.history import UNDO_DEPTH

D6 = {"expression": "d6"}


@pytest.fixture
def match():
    match = Match(COC)
    yield match
    assert match.verifies()


def test_a_correction_takes_effect_only_when_the_other_accepts(match):
    proposal = {"proposal": match.send(ANN, "propose-correction", {"pips": 4, "reason": "Two 5s."})["sequence"]}
    assert match.state(BOB)["proposal"]["text"] == "Ann proposes to set pips of Ann to 4. Two 5s."
    assert match.refused(ANN, "accept", proposal) == "OWN_PROPOSAL"
    assert match.side(ANN)["coc"]["pips"] == 0
    match.send(BOB, "accept", proposal)
    assert [match.side(each)["coc"]["pips"] for each in (ANN, BOB)] == [4, 0]
    assert match.refused(BOB, "accept", proposal) == "NO_PROPOSAL"


def test_a_declined_or_replaced_proposal_cannot_be_accepted(match):
    match.send(ANN, "propose-correction", {"pips": 1})
    match.send(ANN, "propose-correction", {"pips": 5})
    assert match.refused(BOB, "accept", {"proposal": 1}) == "OTHER_PROPOSAL"
    match.send(BOB, "decline", {"proposal": 2})
    assert match.refused(BOB, "accept", {"proposal": 2}) == "NO_PROPOSAL"
    assert match.side(ANN)["coc"]["pips"] == 0


def test_a_proposal_lapses_when_the_game_moves_on_but_not_for_a_plain_roll(match):
    match.send(ANN, "propose-correction", {"pips": 1})
    match.send(BOB, "roll", D6, [1])
    assert match.state()["proposal"]
    match.send(BOB, "activation", faces=[1, 2, 3, 4, 5])
    assert match.state()["proposal"] is None


def test_an_undo_is_a_new_event_that_puts_the_board_back(match):
    boards = []
    for faces in ([5, 5, 6, 6, 5], [5, 1, 2, 3, 4]):
        boards.append(match.board)
        match.send(ANN, "activation", faces=faces)
    assert match.agree(BOB, "propose-undo")["sequence"] == 4
    assert match.board == boards[1]
    match.agree(ANN, "propose-undo")
    assert match.board == boards[0]
    assert match.refused(ANN, "propose-undo") == "NOTHING_TO_UNDO"


def test_an_undo_takes_back_a_whole_action_with_its_pauses(match):
    before = match.board
    match.send(ANN, "activation", faces=[5, 5])
    match.send(ANN, "activation", faces=[5, 1, 1])
    assert match.refused(ANN, "propose-undo", {"sequence": 2}) == "CANNOT_UNDO"
    match.agree(ANN, "propose-undo")
    assert match.board == before


def test_an_undo_reaches_only_so_far(match):
    for _ in range(UNDO_DEPTH + 1):
        match.send(ANN, "roll", D6, [1])
    assert match.refused(ANN, "propose-undo", {"sequence": 1}) == "CANNOT_UNDO"
    match.agree(ANN, "propose-undo", {"sequence": 2})


@pytest.mark.parametrize(
    ("input", "code"),
    [
        ({}, "NOTHING_TO_CORRECT"),
        ({"phase": "SHOOTING"}, "NOTHING_TO_CORRECT"),
        ({"unitId": "a", "shock": 1}, "NOTHING_TO_CORRECT"),
        ({"player": "Anne", "pips": 1}, "UNKNOWN_PLAYER"),
        ({"pips": 6}, "OUT_OF_RANGE"),
    ],
)
def test_a_correction_that_makes_no_sense_is_refused_when_it_is_proposed(match, input, code):
    assert match.refused(ANN, "propose-correction", input) == code


def test_a_seat_can_concede_in_the_middle_of_an_action(match):
    match.send(ANN, "activation", faces=[5])
    match.send(BOB, "concede")
    state = match.state()
    assert (state["status"], state["result"]) == ("FINISHED", {"ending": "CONCEDED", "winner": ANN})
    assert state["offers"] == state["paused"] == []


def test_the_players_can_agree_on_an_end(match):
    match.agree(ANN, "propose-end", {"winner": BOB})
    assert match.state()["result"] == {"ending": "AGREED", "winner": BOB}
