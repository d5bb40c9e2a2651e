"""A match of a base game: any operation at any time, with no army and no order of play."""

from typing import Any

from umpire.games import games
from umpire.games.wh40k.match import common
from umpire.games.wh40k.match.state import ArmyBoard, ArmySide
from umpire.matches.move import Play
from umpire.matches.rules import MatchRules


class Untracked(Play):
    """An operation that is told in the words of the variant which has a move for it."""

    def phrase(self, outcome: Any) -> str:
        moves = (move for game in games() for move in game.match_rules.moves if isinstance(move, Play))
        return next((move for move in moves if move.name == self.name), Play(self.operation)).phrase(outcome)


class BaseGame(MatchRules):
    board = ArmyBoard[ArmySide]
    moves = common.MOVES
    other_move = Untracked


RULES = BaseGame()
