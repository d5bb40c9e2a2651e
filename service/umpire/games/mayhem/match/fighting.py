"""The shooting and assault phases, and the tests that follow."""

from umpire.games.mayhem.match import clock
from umpire.games.mayhem.match.play import InPhase, MayhemPlay
from umpire.games.mayhem.match.state import MayhemAction, MayhemSeat
from umpire.games.wh40k.combat.inputs import CloseCombatInput
from umpire.games.wh40k.combat.operation import CloseCombatOutcome
from umpire.games.wh40k.combat.pursuit import (
    NoRetreatInput,
    NoRetreatOutcome,
    SweepingAdvanceInput,
    SweepingAdvanceOutcome,
    no_retreat,
    sweeping_advance,
)
from umpire.games.wh40k.leadership import LeadershipInput, LeadershipOutcome, LeadershipTest
from umpire.games.wh40k.match import attacks, hazards, wording
from umpire.games.wh40k.match.play import OwnUnit, UnitAndTarget
from umpire.games.wh40k.match.units import TrackedUnit, Units
from umpire.games.wh40k.shooting.inputs import ShootingInput
from umpire.games.wh40k.shooting.operation import ShootingOutcome
from umpire.matches.board import MatchDue
from umpire.rulebook.stratagems import Phase
from umpire.wire.documents import JsonObject


class Shooting(InPhase[ShootingInput, ShootingOutcome], attacks.Shooting):
    phase = Phase.SHOOTING
    attacked = "target"
    needs_turn = True


class CloseCombat(InPhase[CloseCombatInput, CloseCombatOutcome], attacks.CloseCombat):
    phase = Phase.ASSAULT
    attacked = "defender"


class Leadership(MayhemPlay[LeadershipInput, LeadershipOutcome], hazards.Leadership):
    def resolve(self, action: MayhemAction, units: Units, due: MatchDue | None) -> LeadershipOutcome:
        test = action.input.get("test")
        if units.unit and due is None and test in (LeadershipTest.RALLY, LeadershipTest.BROKEN_CHARGED):
            if test == LeadershipTest.RALLY:
                clock.check_phase(action, Phase.MOVEMENT)
            self.check_times(action, units.unit, "base-game", 1)
            units.unit.state.acted += (self.name,)
        return super().resolve(action, units, due)


class SweepingAdvance(MayhemPlay[SweepingAdvanceInput, SweepingAdvanceOutcome]):
    operation = sweeping_advance
    input = UnitAndTarget
    only_when_due = True
    target_fills = {"loserBroke": ()}

    def describe_target(self, target: TrackedUnit, units: Units) -> None:
        units.known["loserBroke"] = target.state.broken

    def affect(self, action: MayhemAction, units: Units, outcome: SweepingAdvanceOutcome) -> None:
        if units.target and outcome.destroyed:
            units.target.destroy()

    def deed(self, outcome: SweepingAdvanceOutcome) -> str:
        return f"{'catches' if outcome.destroyed else 'fails to catch'} the loser"


class NoRetreat(MayhemPlay[NoRetreatInput, NoRetreatOutcome]):
    operation = no_retreat
    input = OwnUnit

    def binds(self, seat: MayhemSeat, input: JsonObject) -> bool:
        return "unitId" in input

    def affect(self, action: MayhemAction, units: Units, outcome: NoRetreatOutcome) -> None:
        if units.unit:
            units.unit.suffer(outcome)

    def deed(self, outcome: NoRetreatOutcome) -> str:
        return f"cannot retreat, with {wording.lost(outcome.casualties)}"


MOVES = (Shooting(), CloseCombat(), Leadership(), SweepingAdvance(), NoRetreat())
