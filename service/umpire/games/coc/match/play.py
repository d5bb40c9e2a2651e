"""Playing an operation in Chain of Command 40k: in one's own phase, with a unit that was activated."""

from collections.abc import Collection

from umpire.games.coc.match import steps, teams
from umpire.games.coc.match.state import CocSeat
from umpire.games.wh40k.match.play import UnitPlay
from umpire.games.wh40k.match.state import remembers
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.matches.state import MatchOffer, OfferField
from umpire.matches.steps import Step


def check_own_phase(seat: CocSeat) -> None:
    if (acting := seat.board.acting_player) not in (None, seat.player):
        whose = f"{acting} has interrupted the phase." if seat.board.coc.interrupting else f"It is {acting}'s phase."
        seat.forbid("command-roll", "NOT_YOUR_PHASE", whose)


class CocPlay(UnitPlay):
    def offer(self, seat: CocSeat, *narrowed: OfferField, without: Collection[str] = ()) -> MatchOffer:
        return super().offer(seat, *narrowed, without=[*without, "stratagems", "opponentStratagems", "turn"])


class InPhase(CocPlay):
    """A move that a unit makes in its player's own phase, once it has had an order."""

    in_steps: Collection[Step] = steps.WHEN_UNITS_ACT
    by_teams = False
    """True if the teams of a squad can make the move one by one."""

    def check(self, seat: CocSeat) -> None:
        check_own_phase(seat)

    def expected(self, seat: CocSeat) -> bool:
        game = seat.board.coc
        return bool(game.activated or game.interrupting or any(unit.activated for unit in seat.side.units))

    def check_unit(self, seat: CocSeat, unit: TrackedUnit) -> None:
        self.check_activated(unit)
        if not (self.by_teams and unit.state.teams):
            # Without a record of its teams, a squad can act as many times as it has them.
            self.check_times(unit, "once-a-phase", 1 if remembers(seat) else unit.profile.teams)
        elif not teams.ready(unit.state, self.name):
            message = f"Each team of {unit.name} that has an order has done that in this phase."
            seat.forbid("once-a-phase", "ALREADY_ACTED", message, "/unitId")

    def check_activated(self, unit: TrackedUnit) -> None:
        if not unit.state.activated:
            unit.forbid("command-dice", "NOT_ACTIVATED", "has had no order in this phase.")
