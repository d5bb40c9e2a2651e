"""A whole game that the service has never heard of: the first to score 7 with a die wins."""

import json
from fractions import Fraction

import pytest

from tests.matches.playing import ANN, BOB, Match
from umpire.engine.game import Game
from umpire.engine.loading import load
from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.matches.board import Board, MatchEnding, MatchResult, PlayerSide
from umpire.matches.move import Play
from umpire.matches.rules import MatchRules, moves_in
from umpire.matches.steps import CurrentStep, Step
from umpire.wire.model import Model


class ThrowInput(Model):
    score: int


class ThrowOutcome(Model):
    score: int
    wins: bool


@operation("throw", offered_with="race")
def throw(request: ThrowInput, table: Table) -> ThrowOutcome:
    """Add a die to a score."""
    rule = table.ruleset.rule("race")
    score = request.score + table.roll(rule, "D6", "The throw")
    return ThrowOutcome(score=score, wins=score >= rule.number("goal"))


class Runner(PlayerSide):
    score: int = 0


THROWING = Step("throwing", "Throwing", None, "race")


class Throw(Play):
    operation = throw
    in_steps = (THROWING,)

    def check(self, seat):
        if seat.board.active_player == seat.other.name:
            seat.forbid("race", "NOT_YOUR_TURN", f"It is {seat.other.name}'s turn.")

    def expected(self, seat):
        return True

    def known(self, seat):
        return {"score": seat.side.score}

    def apply(self, action, outcome):
        action.side.score, action.board.active_player = outcome.score, action.other.name
        if outcome.wins:
            action.board.result = MatchResult(ending=MatchEnding.LAST_TURN, winner=action.player)


class Race(MatchRules):
    board = Board[Runner]
    moves = moves_in(__name__)

    def can_guide(self, ruleset):
        return True

    def step(self, seat):
        active = seat.board.active_player
        return CurrentStep(THROWING, "Throw the die.", [active] if active else seat.header.players)


RULES = Race()
RACE = Game("race", "race", frozenset({throw}), f"{__name__}:RULES")


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    folder = tmp_path_factory.mktemp("race")
    rule = {"id": "race", "name": "The race", "summary": "The first to 7 wins.", "numbers": {"goal": 7}}
    manifest = {"id": "race", "version": "1.0.0", "name": "Race", "summary": "A toy."}
    (folder / "ruleset.json").write_text(json.dumps(manifest))
    (folder / "rules.json").write_text(json.dumps({"rules": [rule]}))
    return load([RACE], [folder])


def test_it_resolves_and_gives_odds(judge):
    request = {"ruleset": "race", "input": {"score": 3}}
    assert judge.resolve("throw", request | {"dice": {"faces": [4]}})["outcome"] == {"score": 7, "wins": True}
    wins = next(each for each in judge.odds("throw", request)["measures"] if each["name"] == "wins")
    assert [Fraction(each["fraction"]) for each in wins["chances"]] == [Fraction(1, 2)] * 2


def test_it_plays_a_match_with_turns_an_undo_and_a_winner(judge):
    match = Match("race", judge=judge)
    match.send(ANN, "throw", faces=[6])
    assert match.refused(ANN, "throw", faces=[1]) == "NOT_YOUR_TURN"
    match.send(BOB, "throw", faces=[2])
    match.agree(BOB, "propose-undo")
    assert [side["score"] for side in match.state()["sides"]] == [6, 0]
    assert (match.expected(ANN), match.expected(BOB)) == (set(), {"throw"})
    match.send(BOB, "throw", faces=[5])
    match.send(ANN, "throw", faces=[1])
    assert match.result.winner == ANN
    assert match.verifies()


def test_a_guided_match_allows_the_moves_that_declare_its_step(judge):
    match = Match("race", judge=judge, guided=True)
    match.send(ANN, "throw", faces=[3])
    assert (match.state()["step"]["id"], match.state()["step"]["players"]) == ("throwing", [BOB])
    assert match.expected(BOB) == {"throw"}
