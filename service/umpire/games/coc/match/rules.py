"""The rules of a match of Chain of Command 40k."""

from umpire.engine.operation import AnyOperation
from umpire.games.coc.match import actions, forces, phases
from umpire.games.coc.match.play import CocPlay
from umpire.games.coc.match.state import CocBoard, CocSeat, CocSide, Player, State
from umpire.games.coc.quality import ForceQuality, quality_rule
from umpire.games.wh40k.match import common
from umpire.games.wh40k.match.army_rules import ArmyRules
from umpire.matches.move import Move
from umpire.rulebook.ruleset import Ruleset


class ChainOfCommand(ArmyRules):
    board = State
    moves = (*phases.MOVES, *actions.MOVES, *forces.MOVES, *common.MOVES)

    def set_up(self, ruleset: Ruleset, players: tuple[str, ...]) -> State:
        dice = quality_rule(ruleset, ForceQuality.REGULAR).number("commandDice")
        return State(sides=tuple(Player(name=name, coc=CocSide(command_dice=dice)) for name in players), coc=CocBoard())

    def summary(self, seat: CocSeat) -> str:
        board, game = seat.board, seat.board.coc
        if board.active_player is None:
            return "The game is being set up. Whoever has the first phase rolls their command dice."
        phase = f"Turn {board.turn}: {board.active_player}'s phase"
        if game.interrupting:
            return f"{phase}, which {game.interrupting} interrupts."
        if not game.command_roll:
            return f"{phase}, with the command dice to roll."
        return f"{phase}, with {', '.join(map(str, game.unspent_dice)) or 'nothing'} left to spend."

    def other_move(self, operation: AnyOperation) -> Move:
        return CocPlay(operation)


RULES = ChainOfCommand()
