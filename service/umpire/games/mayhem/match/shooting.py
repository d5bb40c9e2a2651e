"""The shooting phase: firing, running and going to ground."""

from collections.abc import Iterator
from functools import partial

from umpire.games.mayhem.match import steps
from umpire.games.mayhem.match.play import InPhase
from umpire.games.mayhem.match.state import MayhemAction, MayhemSeat
from umpire.games.mayhem.running import RunOutcome, run
from umpire.games.wh40k.match import firing
from umpire.games.wh40k.match.lookup import ids, unit_in_play, units_on_table
from umpire.games.wh40k.match.participants import OwnUnit, Units
from umpire.games.wh40k.match.state import ConditionCode, remembers
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.games.wh40k.shooting.operation import ShootingOutcome, shooting
from umpire.matches.move import Move
from umpire.matches.state import MatchOffer
from umpire.rulebook.movement import Rate
from umpire.rulebook.stratagems import Phase
from umpire.wire.model import Model, Name

_RATES = [rate.value for rate in Rate]


def _check_not_boosted(unit: TrackedUnit) -> None:
    if unit.state.has(ConditionCode.TURBO_BOOSTED):
        unit.forbid("base-game", "TURBO_BOOSTED", "has used turbo-boosters.")


class Shooting(InPhase, firing.Shooting):
    phase = Phase.SHOOTING
    attacked = "target"
    needs_turn = True
    stratagem_fields = ("/firer/zone", "/target/zone", "/target/insideTerrain", "/target/behind")
    in_steps = (steps.SHOOTING,)

    def check_unit(self, seat: MayhemSeat, unit: TrackedUnit) -> None:
        super().check_unit(seat, unit)
        self.check_not_after(unit, "shooting", "run", "ram")
        _check_not_boosted(unit)

    def describe(self, unit: TrackedUnit, units: Units) -> None:
        super().describe(unit, units)
        firer, moved = units.sent.get("firer"), units.known["firer"].get("movement")
        # A seat may own up to a faster move than the match knows of.
        if moved and isinstance(firer, dict) and firer.get("movement") in _RATES[_RATES.index(moved) :]:
            del units.known["firer"]["movement"]

    def affect(self, action: MayhemAction, units: Units, outcome: ShootingOutcome) -> None:
        super().affect(action, units, outcome)
        moved = action.input_of(shooting).firer.movement
        if (unit := units.remembered) and moved is not Rate.STATIONARY:
            unit.state.rate = moved


class Run(InPhase):
    operation = run
    input = OwnUnit
    phase = Phase.SHOOTING
    acts = moves_the_unit = True
    in_steps = (steps.SHOOTING,)

    def check_unit(self, seat: MayhemSeat, unit: TrackedUnit) -> None:
        super().check_unit(seat, unit)
        self.check_not_after(unit, "running", "shooting")
        _check_not_boosted(unit)

    def worth_offering(self, unit: TrackedUnit) -> bool:
        traits = partial(unit.traits, "movementTypes", "vehicle", "specialRules")
        return not unit.is_building and unit.accepted_by(run, None, traits)

    def describe(self, unit: TrackedUnit, units: Units) -> None:
        units.assumed |= unit.kind()

    def phrase(self, outcome: RunOutcome) -> str:
        return f'runs up to {outcome.distance}"'


class GoToGroundInput(Model):
    """The unit that goes to ground."""

    unit_id: Name
    """Its id."""


class GoToGround(Move):
    """In the enemy's turn, have a unit go to ground. It has better cover, and does nothing in its next turn."""

    name = "go-to-ground"
    input = GoToGroundInput
    in_steps = (steps.SHOOTING,)

    def check(self, seat: MayhemSeat) -> None:
        if not (remembers(seat) and seat.board.turn and seat.board.active_player == seat.other.name):
            seat.forbid("going-to-ground", "WRONG_MOMENT", "A registered unit goes to ground in the enemy's turn.")

    def offers(self, seat: MayhemSeat) -> Iterator[MatchOffer]:
        if able := ids(filter(firing.may_go_to_ground, units_on_table(seat, seat.side))):
            yield self.offer(seat, self.choice("/unitId", able))

    def play(self, action: MayhemAction) -> None:
        unit = unit_in_play(action, action.side, action.read(GoToGroundInput).unit_id, "/unitId")
        unit.check_unattached("/unitId")
        if not firing.may_go_to_ground(unit):
            unit.forbid("going-to-ground", "CANNOT_GO_TO_GROUND", "cannot go to ground.")
        unit.state.pinned = True
        action.text = f"{action.player}'s {unit.name} goes to ground."
