"""The rules of a match of Chain of Command 40k."""

from collections.abc import Collection, Iterator

from umpire.engine.needs import needs_of
from umpire.games.coc.match import charges, deploying, forces, psychic, steps, teams
from umpire.games.coc.match.play import CocPlay
from umpire.games.coc.match.state import CocAction, CocBoard, CocSeat, CocSide, Player, State
from umpire.games.coc.quality import ForceQuality, quality_rule
from umpire.games.wh40k.match import common
from umpire.games.wh40k.match.army_rules import ArmyRules
from umpire.games.wh40k.match.lookup import units_left
from umpire.games.wh40k.match.state import remembers
from umpire.matches.board import MatchDue
from umpire.matches.move import Move
from umpire.matches.rules import moves_in
from umpire.matches.state import MatchReminder
from umpire.rulebook.rules import RuleMoment
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.errors import Malformed

# The modules whose moves are offered first. A new one need not be listed.
_OFFER_ORDER = (
    *("set_up", "patrols", "hazards", "forces", "psychic", "deploying", "shooting"),
    *("moving", "charges", "transports_and_characters", "leader_actions", "activation", "phases"),
)
_ACTING = frozenset(RuleMoment[name] for name in ("MOVEMENT", "TRANSPORT", "PSYCHIC", "SHOOTING", "CHARGE"))


class ChainOfCommand(ArmyRules):
    board = State
    step = staticmethod(steps.current)
    other_move = CocPlay

    def __init__(self) -> None:
        self.moves = moves_in("umpire.games.coc.match", _OFFER_ORDER) + common.MOVES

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

    def moments(self, seat: CocSeat) -> Collection[RuleMoment]:
        board, game = seat.board, seat.board.coc
        if not board.turn:
            return {RuleMoment.DEPLOYMENT}
        if game.charge:
            return {RuleMoment.CHARGE, RuleMoment.CLOSE_COMBAT, RuleMoment.MORALE}
        if any(due.operation == "turn-end" for due in board.due):
            return {RuleMoment.END_OF_TURN, RuleMoment.START_OF_TURN}
        if board.acting_player != seat.player:
            return {RuleMoment.SHOT_AT, RuleMoment.MORALE, RuleMoment.RESERVES}
        arriving = any(unit.activated and not unit.deployed for unit in seat.side.units)
        return {RuleMoment.DEPLOYMENT} if arriving else _ACTING

    def reminders(self, seat: CocSeat) -> Iterator[MatchReminder]:
        """In a player's own phase, only the units that have an order can use their rules."""
        own = seat.board.turn and seat.board.acting_player == seat.player and not seat.board.due
        for reminder in super().reminders(seat):
            if units := tuple(id for id in reminder.unit_ids if not own or seat.side.unit(id).activated):
                yield reminder.model_copy(update={"unit_ids": units})

    def before_move(self, action: CocAction, move: Move) -> None:
        """Refuse a field of the match's own that these rules would do nothing with."""
        for pointer, record in needs_of(move.input).items() if move.input else ():
            name = pointer.rpartition("/")[2]
            if record not in action.ruleset and action.input.get(name):
                detail = f"{action.ruleset.pinned} has no use for this field."
                raise Malformed.at(f"/input/{name}", "UNKNOWN_FIELD", detail)

    def after_move(self, action: CocAction) -> None:
        super().after_move(action)
        board = action.board
        if board.result or not remembers(action):
            return
        for unit in board.all_units:
            teams.share_losses(unit)
            if unit.broken:
                teams.remove_markers(unit)
        board.due = tuple(due for due in board.due if not _is_moot(action, due))
        charges.go_on(action)
        if action.guided and board.turn and not (board.due or board.paused):
            forces.end_if_wiped_out(action)
            psychic.call_for_pools(action)


def _is_moot(seat: CocSeat, due: MatchDue) -> bool:
    """Whether nothing is left that could make a due roll."""
    side = seat.board.side(due.player)
    match due.operation:
        case "cast-power":
            return seat.guided and not side.coc.casting_pool
        case "deployment":
            return bool(side.units) and not any(map(deploying.can_be_forced_on, units_left(seat, side)))
        case "close-combat" if "unitId" in due.input:
            return side.unit(due.input["unitId"]).broken and "round" not in due.input
    return False


RULES = ChainOfCommand()
