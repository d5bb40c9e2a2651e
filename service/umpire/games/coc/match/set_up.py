"""What is settled before the patrol phase: the scenario, force morale, support and armies."""

from collections.abc import Collection

from umpire.games.armies.checking import CheckArmyOutcome
from umpire.games.armies.corrections import UnitCorrection
from umpire.games.armies.organising import Organisation, organise
from umpire.games.coc.force_morale import (
    StartingMoraleInput,
    StartingMoraleOutcome,
    starting_morale,
)
from umpire.games.coc.match import steps, teams
from umpire.games.coc.match.play import CocPlay
from umpire.games.coc.match.state import CocAction, CocSeat
from umpire.games.coc.scenario import ScenarioInput, ScenarioOutcome, SupportInput, SupportOutcome, scenario, support
from umpire.games.wh40k.army import ArmyUnit
from umpire.games.wh40k.match import wording
from umpire.games.wh40k.match.armies import RegisterArmy
from umpire.games.wh40k.match.involved import Units
from umpire.games.wh40k.match.modelled import tracked
from umpire.games.wh40k.match.state import remembers
from umpire.matches import dues
from umpire.matches.action import Consent
from umpire.matches.move import Move
from umpire.matches.state import MatchOffer, OfferField
from umpire.wire.documents import JsonObject

_SUPPORT_ROLLS = ("1D6", "2D6", "3D6", "1D6+6", "0")


class Register(RegisterArmy):
    starts_on_table = False

    def known(self, seat: CocSeat) -> JsonObject:
        points = seat.side.coc.support_points
        return super().known(seat) | ({"supportPoints": points} if points else {})

    def organise(self, seat: CocSeat, unit: ArmyUnit, stated: UnitCorrection) -> Organisation:
        return organise(unit, stated, seat.scratch_table())

    def expected(self, seat: CocSeat) -> bool:
        return seat.guided and steps.step(seat).id == "armies"

    def apply(self, action: CocAction, outcome: CheckArmyOutcome) -> None:
        for unit in tracked(action, action.side) if remembers(action) else ():
            unit.state.deployed = not unit.profile.activates_as  # A building stands where it is placed.
            if unit.profile.teams > 1:
                unit.state.teams = teams.of(unit)


class Scenario(CocPlay[ScenarioInput, ScenarioOutcome]):
    operation = scenario

    def check_moment(self, seat: CocSeat) -> None:
        if seat.board.coc.scenario or seat.board.turn:
            seat.forbid("scenarios", "ALREADY_ROLLED", "The scenario is settled once, before the first phase.")

    def expected(self, seat: CocSeat) -> bool:
        return seat.guided

    def follow_up(self, action: CocAction, units: Units, outcome: ScenarioOutcome) -> None:
        if not action.guided:  # There, support has its own step.
            super().follow_up(action, units, outcome)

    def apply(self, action: CocAction, outcome: ScenarioOutcome) -> None:
        if self.request(action).agreed:
            action.obtain(Consent("scenarios", f"Have the players agreed on scenario {outcome.number}?"))
        action.board.coc.scenario = outcome.scenario

    def deed(self, outcome: ScenarioOutcome) -> str:
        return wording.row("the scenario", outcome.scenario)


class Support(CocPlay[SupportInput, SupportOutcome]):
    """One roll serves both sides: the one who makes it attacks."""

    operation = support

    def check_moment(self, seat: CocSeat) -> None:
        if seat.side.coc.support_points is not None or seat.board.turn:
            seat.forbid("support-points", "ALREADY_ROLLED", "Support is rolled once, before the first phase.")

    def expected(self, seat: CocSeat) -> bool:
        return seat.guided

    def offer(self, seat: CocSeat, *narrowed: OfferField, without: Collection[str] = ()) -> MatchOffer:
        usual = self.field("/expression", required=True, options=_SUPPORT_ROLLS if seat.guided else None)
        return super().offer(seat, usual, *narrowed, without=without)

    def apply(self, action: CocAction, outcome: SupportOutcome) -> None:
        action.side.coc.support_points = outcome.points
        action.other.coc.support_points = outcome.defender_points
        dues.cancel(action.board, self.name)

    def deed(self, outcome: SupportOutcome) -> str:
        return f"attacks with {outcome.points} support points to {outcome.defender_points}"


class StartingMorale(CocPlay[StartingMoraleInput, StartingMoraleOutcome]):
    operation = starting_morale

    def check_moment(self, seat: CocSeat) -> None:
        if seat.side.coc.force_morale is not None:
            seat.forbid("starting-force-morale", "ALREADY_ROLLED", f"{seat.player}'s force has its morale.")

    def expected(self, seat: CocSeat) -> bool:
        return True

    def apply(self, action: CocAction, outcome: StartingMoraleOutcome) -> None:
        force = action.side.coc
        force.force_morale, force.command_dice = outcome.morale, outcome.command_dice
        if remembers(action):
            force.quality = self.request(action).quality
        if action.guided:
            action.board.active_player = steps.goes_first(action)
        action.text = f"{action.player} starts with force morale {force.force_morale}."


MOVES: tuple[Move, ...] = (Register(), Scenario(), Support(), StartingMorale())
