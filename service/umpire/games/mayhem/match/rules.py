"""The rules of a match of Mayhem 40k."""

from umpire.engine.operation import AnyOperation
from umpire.games.mayhem.match import fighting, movement, set_up, stratagems, turns
from umpire.games.mayhem.match.play import MayhemPlay
from umpire.games.mayhem.match.state import MayhemBoard, MayhemSeat, MayhemSide, Player, State
from umpire.games.wh40k.match import common
from umpire.matches.move import Move
from umpire.matches.rules import MatchRules
from umpire.rulebook.ruleset import Ruleset
from umpire.rulebook.stratagems import Phase


class Mayhem(MatchRules):
    board = State
    moves = (*set_up.MOVES, *movement.MOVES, *fighting.MOVES, *turns.MOVES, *stratagems.MOVES, *common.MOVES)

    def set_up(self, ruleset: Ruleset, players: tuple[str, ...]) -> State:
        return State(sides=tuple(Player(name=name, mayhem=MayhemSide()) for name in players), mayhem=MayhemBoard())

    def summary(self, seat: MayhemSeat) -> str:
        board, game = seat.board, seat.board.mayhem
        if game.auction and game.auction.next:
            return f"The auction is under way, and it is for {game.auction.next.player} to bid."
        if game.phase is Phase.END_OF_TURN:
            return f"Turn {board.turn} has ended."
        if game.phase is not Phase.SET_UP and board.active_player:
            return f"Turn {board.turn}: {board.active_player}'s {game.phase.words} phase."
        if board.turn:
            return f"Turn {board.turn}. The players keep its order themselves."
        first = game.first_turn
        return f"The armies deploy, and {first} goes first." if first else "The game is being set up."

    def other_move(self, operation: AnyOperation) -> Move:
        return MayhemPlay(operation)


RULES = Mayhem()
