"""The tests and the hits that befall a unit in anybody's phase."""

from typing import Any

from umpire.games.coc.match import steps
from umpire.games.coc.match.play import CocPlay
from umpire.games.coc.match.state import CocAction
from umpire.games.wh40k.leadership import LeadershipTest
from umpire.games.wh40k.match import automatic_hits, hazards, rule_rolls, transports
from umpire.games.wh40k.match.participants import Units
from umpire.games.wh40k.match.state import remembers
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.matches.seat import AnySeat


class Leadership(CocPlay, hazards.Leadership):
    def resolve(self, action: CocAction, units: Units) -> Any:
        test, charge = action.input.get("test"), action.board.coc.charge
        if units.unit and not action.due and test == LeadershipTest.RALLY:
            action.forbid("rally-action", "NOT_DUE", "A unit tries to rally only on a leader's action.", "/test")
        if units.unit and not action.due and test == LeadershipTest.BROKEN_CHARGED and remembers(action):
            state = units.unit.state
            # A move that named no enemy leaves it to the defender to say who was engaged.
            if not (charge and charge.player != action.player and state.broken) or charge.target_unit_id:
                action.forbid("broken-charged", "NOT_DUE", f"No charge has reached {state.name}.", "/test")
            charge.target_unit_id = state.id
        return super().resolve(action, units)


class DangerousTerrain(CocPlay, hazards.DangerousTerrain):
    in_steps = steps.ANY_PHASE


class Scatter(CocPlay, hazards.Scatter):
    in_steps = steps.ANY_PHASE


class DestroyedTransport(transports.DestroyedTransport):
    pass


class AutomaticHits(automatic_hits.AutomaticHits):
    pass


class RuleRoll(CocPlay, rule_rolls.RuleRoll):
    in_steps = steps.WHEN_UNITS_ACT

    def check_able(self, seat: AnySeat, unit: TrackedUnit, *, freely: bool) -> None:
        super().check_able(seat, unit, freely=freely)
        if freely and not unit.state.activated:
            unit.forbid("special-abilities", "NOT_ACTIVATED", "has had no order.")
