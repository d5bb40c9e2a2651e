"""Passengers and characters, who get in, get out, join and leave in the set-up and in the movement phase."""

from umpire.games.mayhem.match import clock, steps
from umpire.games.mayhem.match.play import MayhemPlay
from umpire.games.mayhem.match.state import MayhemAction, MayhemSeat
from umpire.games.wh40k.match import characters, transports
from umpire.games.wh40k.match.participants import Units
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.games.wh40k.transports import DisembarkOutcome
from umpire.rulebook.stratagems import Phase


def _setting_up(seat: MayhemSeat) -> bool:
    return seat.board.mayhem.phase is Phase.SET_UP


def _check_moment(seat: MayhemSeat) -> None:
    if _setting_up(seat):
        steps.check_deploying(seat)
    else:
        clock.check_phase(seat, Phase.MOVEMENT)


class InSetUpOrMovement(MayhemPlay):
    """In the set-up it costs the unit nothing."""

    in_steps = (steps.DEPLOYING, steps.MOVEMENT)

    def check(self, seat: MayhemSeat) -> None:
        _check_moment(seat)

    def check_unit(self, seat: MayhemSeat, unit: TrackedUnit) -> None:
        if not _setting_up(seat):
            unit.check_in_play("/unitId")
            super().check_unit(seat, unit)

    def count_action(self, unit: TrackedUnit) -> None:
        if unit.seat.board.turn:
            super().count_action(unit)


class Embark(InSetUpOrMovement, transports.Embark):
    def in_reach(self, unit: TrackedUnit, transport: TrackedUnit) -> bool:
        return not unit.seat.board.turn or super().in_reach(unit, transport)


class Disembark(InSetUpOrMovement, transports.Disembark):
    on_table = None

    def expected(self, seat: MayhemSeat) -> bool:
        return seat.guided and not _setting_up(seat)

    def affect(self, action: MayhemAction, units: Units, outcome: DisembarkOutcome) -> None:
        super().affect(action, units, outcome)
        for each in units.unit.with_characters if units.unit and not outcome.may_move else ():
            each.state.done_this_phase += ("unit-move",)


class Join(InSetUpOrMovement, characters.Join):
    pass


class LeaveUnit(characters.LeaveUnit):
    in_steps = (steps.DEPLOYING, steps.MOVEMENT)

    def check(self, seat: MayhemSeat) -> None:
        super().check(seat)
        _check_moment(seat)


class DestroyedTransport(MayhemPlay, transports.DestroyedTransport):
    pass
