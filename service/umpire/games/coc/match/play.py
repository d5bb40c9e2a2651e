"""Playing an operation in Chain of Command 40k: in one's own phase, with a unit that was activated."""

from collections.abc import Collection

from umpire.engine.operation import Input, Outcome
from umpire.games.coc.match.state import CocSeat
from umpire.games.wh40k.match.play import UnitPlay
from umpire.games.wh40k.match.units import TrackedUnit
from umpire.matches.state import MatchOffer, OfferField


def check_own_phase(seat: CocSeat) -> None:
    acting = seat.board.coc.interrupting or seat.board.active_player
    if acting not in (None, seat.player):
        whose = f"{acting} has interrupted the phase." if seat.board.coc.interrupting else f"It is {acting}'s phase."
        seat.forbid("command-roll", "NOT_YOUR_PHASE", whose)


class CocPlay(UnitPlay[Input, Outcome]):
    def offer(self, seat: CocSeat, *narrowed: OfferField, without: Collection[str] = ()) -> MatchOffer:
        return super().offer(seat, *narrowed, without=[*without, "stratagems", "opponentStratagems", "turn"])


class InPhase(CocPlay[Input, Outcome]):
    def check_moment(self, seat: CocSeat) -> None:
        check_own_phase(seat)

    def expected(self, seat: CocSeat) -> bool:
        return bool(seat.board.coc.activated or seat.board.coc.interrupting)

    def check_unit(self, seat: CocSeat, unit: TrackedUnit) -> None:
        self.check_activated(seat, unit)
        # The teams of a squad can move and fire one by one.
        self.check_times(seat, unit, "once-a-phase", unit.profile.teams)

    def check_activated(self, seat: CocSeat, unit: TrackedUnit) -> None:
        if not unit.state.activated:
            message = f"{unit.state.name} has had no order in this phase."
            seat.forbid("command-dice", "NOT_ACTIVATED", message, "/unitId")
