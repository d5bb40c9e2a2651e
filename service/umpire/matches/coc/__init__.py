"""A match of Chain of Command 40k."""

from umpire.games.coc.quality import ForceQuality, quality_rule
from umpire.matches.action import Scene
from umpire.matches.armies import RegisterArmy
from umpire.matches.board import CocBoard, CocSide
from umpire.matches.coc import forces, phases
from umpire.matches.coc.play import MOVES, CocPlay
from umpire.matches.move import Game, Move


class ChainOfCommand(Game):
    moves = (RegisterArmy(), *phases.MOVES, *MOVES, *forces.MOVES)

    def set_up(self, scene: Scene) -> None:
        scene.board.coc = CocBoard()
        for side in scene.board.sides:
            side.coc = CocSide(command_dice=quality_rule(scene.ruleset, ForceQuality.REGULAR).number("commandDice"))

    def summary(self, scene: Scene) -> str:
        board, game = scene.board, scene.coc
        if board.active_player is None:
            return "The game is being set up. Whoever has the first phase rolls their command dice."
        phase = f"Turn {board.turn}: {board.active_player}'s phase"
        if game.interrupting:
            return f"{phase}, which {game.interrupting} interrupts."
        if not game.command_roll:
            return f"{phase}, with the command dice to roll."
        return f"{phase}, with {', '.join(map(str, game.unspent_dice)) or 'nothing'} left to spend."

    def other_move(self, name: str) -> Move:
        return CocPlay(name)
