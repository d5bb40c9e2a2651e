"""The rules of a match of Mayhem 40k."""

from collections.abc import Collection, Iterator

from umpire.games.mayhem.match import morale, steps, triggers
from umpire.games.mayhem.match.held_stratagems import Stratagems
from umpire.games.mayhem.match.play import MayhemPlay
from umpire.games.mayhem.match.state import MayhemAction, MayhemBoard, MayhemSeat, MayhemSide, Player, State
from umpire.games.wh40k.match import common
from umpire.games.wh40k.match.army_rules import ArmyRules
from umpire.games.wh40k.match.lookup import unit_by_id
from umpire.games.wh40k.match.state import remembers
from umpire.matches.board import MatchDue
from umpire.matches.rules import moves_in
from umpire.matches.state import MatchReminder
from umpire.rulebook.rules import RuleMoment
from umpire.rulebook.ruleset import Ruleset
from umpire.rulebook.stratagems import Phase

# The modules whose moves are offered first. A new one need not be listed.
_OFFER_ORDER = (
    *("set_up", "missions", "movement", "reserves", "transports_and_characters", "shooting"),
    *("assault", "morale", "turns", "stratagems"),
)
_PSYCHIC, _MORALE = RuleMoment.PSYCHIC, RuleMoment.MORALE
# For each phase, the moments of the player whose turn it is, and those of the other.
_MOMENTS = {
    Phase.SET_UP: ({RuleMoment.DEPLOYMENT, RuleMoment.TRANSPORT}, {RuleMoment.DEPLOYMENT, RuleMoment.TRANSPORT}),
    Phase.MOVEMENT: (
        {RuleMoment.START_OF_TURN, RuleMoment.MOVEMENT, RuleMoment.TRANSPORT, _PSYCHIC},
        {RuleMoment.RESERVES},
    ),
    Phase.SHOOTING: ({RuleMoment.SHOOTING, _PSYCHIC}, {RuleMoment.SHOT_AT, _MORALE}),
    Phase.ASSAULT: (
        {RuleMoment.CHARGE, RuleMoment.CLOSE_COMBAT, RuleMoment.END_OF_TURN, _MORALE},
        {RuleMoment.CLOSE_COMBAT, _MORALE},
    ),
}


class Mayhem(ArmyRules):
    board = State
    step = staticmethod(steps.current)
    other_move = MayhemPlay

    def __init__(self) -> None:
        self.moves = moves_in("umpire.games.mayhem.match", _OFFER_ORDER) + common.MOVES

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

    def moments(self, seat: MayhemSeat) -> Collection[RuleMoment]:
        game = seat.board.mayhem
        if game.phase not in _MOMENTS:
            return {RuleMoment.SCORING} if game.last_turn_played else ()
        early = seat.guided and not game.deploys_first
        return () if early else _MOMENTS[game.phase][seat.board.active_player != seat.player]

    def reminders(self, seat: MayhemSeat) -> Iterator[MatchReminder]:
        own = Stratagems(seat, seat.side)
        for held, stratagem in own.in_force() if remembers(seat) else ():
            if not own.objections_to(held) and own.could_matter(stratagem):
                yield MatchReminder(rule=stratagem.ref, name=stratagem.name, text=stratagem.summary)
        yield from super().reminders(seat)

    def after_move(self, action: MayhemAction) -> None:
        super().after_move(action)
        if action.guided and action.board.turn and not action.board.mayhem.phase_opened:
            triggers.open_phase(action)
        if remembers(action):
            morale.call_for_pursuits(action)
            action.board.due = tuple(due for due in action.board.due if not _is_moot(action, due))


def _is_moot(seat: MayhemSeat, due: MatchDue) -> bool:
    """A unit that is falling back tests no more for fire. A psyker's power, or a stratagem, may be spent."""
    side = seat.board.side(due.player)
    if due.operation == "leadership" and due.binding and due.rule_id not in ("combat-result", "broken-charged"):
        return side.unit(due.input["unitId"]).broken
    if due.operation == "psychic-test" and "unitId" in due.input:
        return due.operation in unit_by_id(seat, side, due.input["unitId"]).with_characters[-1].state.done_this_turn
    offered = seat.guided and not due.binding and "stratagem" in due.input
    return offered and side.mayhem.held(due.input["stratagem"]).spent


RULES = Mayhem()
