"""Passengers, and the senior leaders who join units."""

from collections.abc import Iterator

from umpire.games.coc.match import steps, teams
from umpire.games.coc.match.play import InPhase, check_own_phase
from umpire.games.coc.match.state import CocAction, CocSeat
from umpire.games.wh40k.match import characters, transports
from umpire.games.wh40k.match.participants import Units
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.games.wh40k.transports import DisembarkOutcome, EmbarkOutcome
from umpire.matches.state import MatchOffer


class Embark(InPhase, transports.Embark):
    """A unit that is off the table names its transport when it deploys."""

    on_table = True

    def expected(self, seat: CocSeat) -> bool:
        return False

    def check_unit(self, seat: CocSeat, unit: TrackedUnit) -> None:
        super().check_unit(seat, unit)
        state = unit.state
        if "deployment" in state.done_this_phase or state.broken or state.pinned:
            unit.forbid("embarking", "CANNOT_MOVE", "cannot move in this phase.")

    def affect(self, action: CocAction, units: Units, outcome: EmbarkOutcome) -> None:
        super().affect(action, units, outcome)
        if units.unit:
            teams.remove_markers(units.unit.state)


class Disembark(InPhase, transports.Disembark):
    def affect(self, action: CocAction, units: Units, outcome: DisembarkOutcome) -> None:
        super().affect(action, units, outcome)
        if units.unit:
            for team in units.unit.state.teams:
                team.rate = team.rate or units.unit.state.rate


class FirePoints(InPhase, transports.FirePoints):
    pass


class Join(InPhase, characters.Join):
    def expected(self, seat: CocSeat) -> bool:
        return False

    def check_pair(self, seat: CocSeat, character: TrackedUnit, unit: TrackedUnit) -> None:
        super().check_pair(seat, character, unit)
        if not (unit.state.deployed or unit.state.activated):
            reason = "needs an order of its own to deploy with him."
            unit.forbid("deploying-together", "NOT_ACTIVATED", reason, "/joinsUnitId")


class LeaveUnit(characters.LeaveUnit):
    in_steps = steps.WHEN_UNITS_ACT

    def check(self, seat: CocSeat) -> None:
        super().check(seat)
        check_own_phase(seat)

    def offers(self, seat: CocSeat) -> Iterator[MatchOffer]:
        for offer in super().offers(seat):
            if ordered := tuple(id for id in map(str, offer.fields[0].options or ()) if seat.side.unit(id).activated):
                yield self.offer(seat, self.choice("/unitId", ordered))

    def play(self, action: CocAction) -> None:
        character = action.side.unit(action.read(characters.LeaveUnitInput).unit_id, "/unitId")
        if not character.activated:
            action.forbid("command-dice", "NOT_ACTIVATED", f"{character.name} has had no order.", "/unitId")
        super().play(action)
