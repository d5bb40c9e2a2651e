"""Moving the game on without taking from the opponent a chance that they still have."""

from umpire.games.mayhem.match import clock
from umpire.games.mayhem.match.held_stratagems import Stratagems
from umpire.games.mayhem.match.state import MayhemAction, MayhemSeat, Player
from umpire.matches.action import Consent
from umpire.rulebook.effects import Whose
from umpire.rulebook.stratagems import Phase, Stratagem, UsageLimit


def can_call_auction(seat: MayhemSeat, side: Player) -> bool:
    """Nobody loses the auction to an opponent who hurries on: a player who was never asked can still call it."""
    game = seat.board.mayhem
    unasked = seat.board.turn == 1 and game.first_turn != side.name and not (game.phases_kept or side.units)
    return game.auction is None and (game.phase is Phase.SET_UP or unasked)


def consent_to_end_set_up(seat: MayhemSeat) -> Consent:
    without = "" if seat.board.mayhem.auction else ", with no auction"
    return Consent("set-up-order", f"Is {seat.other.name} done with the set-up{without}?")


def consent_to_reach(seat: MayhemSeat, phase: Phase) -> Consent | None:
    """What the opponent has to agree to before the seat's turn goes on to a phase."""
    if seat.board.active_player != seat.player or seat.guided:
        return None
    other, in_hand = seat.other, _in_hand(seat, seat.other)
    left = clock.ORDER[clock.ORDER.index(seat.board.mayhem.phase) : clock.ORDER.index(phase)]
    unready = other.units or Stratagems(seat, other).unnoted() or any(each.phase is Phase.SET_UP for each in in_hand)
    if Phase.SET_UP in left and unready:
        return consent_to_end_set_up(seat)
    for stratagem in () if clock.kept_loosely(seat) else in_hand:
        if stratagem.phase in left and Whose.OPPONENT in stratagem.usable_on:
            return Consent(stratagem.id, f"Does {other.name} let the moment for {stratagem.name} pass?")
    return None


def go_on_to(action: MayhemAction, phase: Phase) -> None:
    action.consent = consent_to_reach(action, phase)
    clock.go_to(action, phase)


def _in_hand(seat: MayhemSeat, side: Player) -> list[Stratagem]:
    """The stratagems with a use to lose."""
    unspent = Stratagems(seat, side).unspent()
    return [each for each in unspent if not each.standing and each.usage is not UsageLimit.UNLIMITED]
