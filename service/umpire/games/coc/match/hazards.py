"""The tests and the hits that befall a unit in anybody's phase."""

from umpire.games.coc.match.play import CocPlay
from umpire.games.coc.match.state import CocAction
from umpire.games.wh40k.dangerous_terrain import DangerousTerrainInput, DangerousTerrainOutcome
from umpire.games.wh40k.leadership import LeadershipInput, LeadershipOutcome, LeadershipTest
from umpire.games.wh40k.match import hazards, rule_rolls
from umpire.games.wh40k.match.involved import Units
from umpire.games.wh40k.match.state import remembers
from umpire.games.wh40k.match.strikes import AutomaticHits
from umpire.games.wh40k.match.transports import DestroyedTransport
from umpire.games.wh40k.match.units import TrackedUnit
from umpire.games.wh40k.rule_roll import RuleRollInput, RuleRollOutcome
from umpire.games.wh40k.scatter import ScatterInput, ScatterOutcome
from umpire.matches.board import MatchDue
from umpire.matches.move import Move
from umpire.matches.seat import AnySeat


class Leadership(CocPlay[LeadershipInput, LeadershipOutcome], hazards.Leadership):
    def resolve(self, action: CocAction, units: Units, due: MatchDue | None) -> LeadershipOutcome:
        test, charge = action.input.get("test"), action.board.coc.charge
        if units.unit and due is None and test == LeadershipTest.RALLY:
            action.forbid("rally-action", "NOT_DUE", "A unit tries to rally only on a leader's action.", "/test")
        if units.unit and due is None and test == LeadershipTest.BROKEN_CHARGED and remembers(action):
            state = units.unit.state
            # A move that named no enemy leaves it to the defender to say who was engaged.
            if not (charge and charge.player != action.player and state.broken) or charge.target_unit_id:
                action.forbid("broken-charged", "NOT_DUE", f"No charge has reached {state.name}.", "/test")
            charge.target_unit_id = state.id
        return super().resolve(action, units, due)


class DangerousTerrain(CocPlay[DangerousTerrainInput, DangerousTerrainOutcome], hazards.DangerousTerrain):
    pass


class Scatter(CocPlay[ScatterInput, ScatterOutcome], hazards.Scatter):
    pass


class RuleRoll(CocPlay[RuleRollInput, RuleRollOutcome], rule_rolls.RuleRoll):
    def check_able(self, seat: AnySeat, unit: TrackedUnit, *, freely: bool) -> None:
        super().check_able(seat, unit, freely=freely)
        if freely and not unit.state.activated:
            seat.forbid("special-abilities", "NOT_ACTIVATED", f"{unit.state.name} has had no order.", "/unitId")


MOVES: tuple[Move, ...] = (
    Leadership(),
    DangerousTerrain(),
    Scatter(),
    DestroyedTransport(),
    AutomaticHits(),
    RuleRoll(),
)
