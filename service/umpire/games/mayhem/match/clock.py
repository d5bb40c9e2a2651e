"""Turns and phases. If the first turn was never rolled for, the players keep the order and the match only counts."""

from umpire.engine.documents import Side
from umpire.games.mayhem.match.state import MayhemSeat
from umpire.games.mayhem.stratagem_limits import Moment
from umpire.games.wh40k.match.state import remembers
from umpire.matches import dues
from umpire.matches.board import MatchDue
from umpire.rulebook.stratagems import Duration, Phase, Stratagem, Timing, UsageLimit

ORDER = (Phase.SET_UP, Phase.MOVEMENT, Phase.SHOOTING, Phase.ASSAULT, Phase.END_OF_TURN)


def check_no_auction(seat: MayhemSeat) -> None:
    auction = seat.board.mayhem.auction
    if auction and not auction.complete:
        seat.forbid("auction", "AUCTION_OPEN", "The auction has to finish first.")


def check_setting_up(seat: MayhemSeat) -> None:
    if seat.board.mayhem.phase is not Phase.SET_UP:
        seat.forbid("set-up-order", "SET_UP_OVER", "The set-up is over.")


def check_phase(seat: MayhemSeat, phase: Phase) -> None:
    """The player whose turn it is can skip ahead to a phase, but not go back to one."""
    check_no_auction(seat)
    active, now = seat.board.active_player, seat.board.mayhem.phase
    if active is None:
        if not kept_loosely(seat):
            seat.forbid("first-turn", "NOT_STARTED", "The players have yet to dice off for the first turn.")
    elif now is Phase.END_OF_TURN:
        seat.forbid("game-length", "TURN_OVER", "The turn is over, and the game's length is rolled for next.")
    elif active != seat.player:
        seat.forbid("base-game", "NOT_YOUR_TURN", f"It is {active}'s turn.")
    elif ORDER.index(now) > ORDER.index(phase):
        seat.forbid("base-game", "PHASE_OVER", f"The {phase.words} phase is over.")


def kept_loosely(seat: MayhemSeat) -> bool:
    """Whether the players have left phases to the table so far. With no first turn settled, that is for good."""
    board = seat.board
    return seat.loose or (board.turn > 0 and board.active_player is None)


def go_to(seat: MayhemSeat, phase: Phase) -> None:
    """Move the active player's turn on to a phase."""
    game = seat.board.mayhem
    if seat.board.active_player != seat.player or ORDER.index(game.phase) >= ORDER.index(phase):
        return
    if game.phase is Phase.SET_UP:
        begin_turn(seat, 1, seat.player)
    if game.phase is not phase:
        _begin_phase(seat, phase)


def begin_turn(seat: MayhemSeat, turn: int, player: str | None) -> None:
    """Begin a player's turn, or with no player, a whole turn whose order is kept at the table."""
    board = seat.board
    # What was used before the first turn was settled counts as used in it.
    renewed = board.turn > 0
    if player and remembers(seat):
        board.change_turn(board.active_player if renewed else None, player)
    board.turn, board.active_player = turn, player
    dues.lapse(board)
    _begin_phase(seat, Phase.MOVEMENT)
    for side in board.sides:
        for held in side.mayhem.stratagems:
            stratagem = seat.ruleset.get(held.id, Stratagem)
            held.spent &= stratagem.usage is UsageLimit.ONCE_PER_GAME or not renewed
            held.holds &= stratagem.duration is Duration.GAME
        if player in (side.name, None):
            _reveal(seat, side.name)
    # A unit that has gone to ground stays down until the end of its own next turn.
    for unit in board.opponent(player).units if player else ():
        unit.pinned = False


def back_to_set_up(seat: MayhemSeat) -> None:
    seat.board.turn, seat.board.active_player = 0, seat.board.mayhem.first_turn
    dues.lapse(seat.board)
    _begin_phase(seat, Phase.SET_UP)


def moment(seat: MayhemSeat, owner: str, stratagem: Stratagem | None = None) -> Moment | None:
    """Where the game stands, as a stratagem's owner sees it."""
    board, game = seat.board, seat.board.mayhem
    if board.active_player is None:
        # All that the match knows of a turn whose order is kept at the table is that the set-up is over.
        if board.turn and stratagem and stratagem.phase is Phase.SET_UP:
            return Moment(phase=Phase.ANY)
        return None if kept_loosely(seat) else Moment(phase=Phase.SET_UP, timing=Timing.BEFORE_DEPLOYMENT)
    if game.phase is Phase.SET_UP:
        return Moment(phase=Phase.SET_UP)
    own = board.active_player == owner
    return Moment(
        phase=game.phase,
        # The other player cannot help it if the phase was begun before they could speak.
        timing=Timing.DURING_PHASE if own and game.phase_begun else None,
        active_side=Side.ACTING if own else Side.OPPONENT,
        turn=board.turn or None,
    )


def _begin_phase(seat: MayhemSeat, phase: Phase) -> None:
    game = seat.board.mayhem
    game.phase, game.phase_begun, game.phase_opened = phase, False, False
    seat.board.reset_phase(keep_rates=remembers(seat))
    for side in seat.board.sides:
        for held in side.mayhem.stratagems:
            held.holds &= seat.ruleset.get(held.id, Stratagem).duration in (Duration.TURN, Duration.GAME)


def _reveal(seat: MayhemSeat, player: str) -> None:
    holdings = seat.board.side(player).mayhem
    for secret in holdings.secrets:
        if not secret.revealed and secret.turn is not None and secret.turn <= seat.board.turn:
            stratagem = seat.ruleset.get(secret.stratagem, Stratagem)
            secret.revealed = holdings.held(stratagem.id).spent = True
            if any(effect.attack for effect in stratagem.effects):
                operation, input = "stratagem-attack", {"stratagem": stratagem.id}
                due = MatchDue(player=player, operation=operation, rule=stratagem.ref, input=input, binding=True)
                seat.board.due += (due,)
