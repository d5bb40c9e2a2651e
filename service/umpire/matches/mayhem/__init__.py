"""A match of Mayhem 40k."""

from umpire.matches.action import Scene
from umpire.matches.armies import RegisterArmy
from umpire.matches.board import MayhemBoard, MayhemSide
from umpire.matches.mayhem import set_up, stratagems, turns
from umpire.matches.mayhem.play import MayhemPlay
from umpire.matches.move import Game, Move
from umpire.rulebook.stratagems import Phase


class Mayhem(Game):
    moves = (RegisterArmy(), *set_up.MOVES, *turns.MOVES, *stratagems.MOVES)

    def set_up(self, scene: Scene) -> None:
        scene.board.mayhem = MayhemBoard()
        for side in scene.board.sides:
            side.mayhem = MayhemSide()

    def summary(self, scene: Scene) -> str:
        board, game = scene.board, scene.mayhem
        if game.auction and game.auction.next:
            return f"The auction is under way, and it is for {game.auction.next.player} to bid."
        if game.phase is Phase.END_OF_TURN:
            return f"Turn {board.turn} has ended."
        if game.phase is not Phase.SET_UP and board.active_player:
            return f"Turn {board.turn}: {board.active_player}'s {game.phase.words} phase."
        if board.turn:
            return f"Turn {board.turn}. The players keep its order themselves."
        return (
            f"The armies deploy, and {game.first_turn} goes first." if game.first_turn else "The game is being set up."
        )

    def other_move(self, name: str) -> Move:
        return MayhemPlay(name)
