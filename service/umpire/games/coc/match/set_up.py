"""What is settled before the patrol phase: the scenario, force morale, support, armies and reserves."""

from collections.abc import Collection, Iterator
from typing import Annotated

from pydantic import Field

from umpire.games.armies.checking import CheckArmyOutcome
from umpire.games.armies.corrections import UnitCorrection
from umpire.games.armies.organising import Organisation, organise
from umpire.games.coc.force_morale import StartingMoraleOutcome, starting_morale
from umpire.games.coc.match import reserves, steps
from umpire.games.coc.match.play import CocPlay
from umpire.games.coc.match.state import CocAction, CocReserve, CocSeat
from umpire.games.coc.scenario import ScenarioOutcome, SupportOutcome, scenario, support
from umpire.games.wh40k.army import ArmyUnit
from umpire.games.wh40k.match import wording
from umpire.games.wh40k.match.armies import RegisterArmy
from umpire.games.wh40k.match.lookup import ids, unit_in_play, units_left
from umpire.games.wh40k.match.participants import Units
from umpire.games.wh40k.match.state import MatchTeam, remembers
from umpire.matches import dues
from umpire.matches.action import Consent
from umpire.matches.move import Move
from umpire.matches.state import MatchOffer, OfferField
from umpire.wire.documents import JsonObject
from umpire.wire.model import Model, Name

_SUPPORT_ROLLS = ("1D6", "2D6", "3D6", "1D6+6", "0")


class Register(RegisterArmy):
    starts_on_table = False
    in_steps = (steps.SCENARIO, steps.FORCE_MORALE, steps.SUPPORT, steps.ARMIES)

    def known(self, seat: CocSeat) -> JsonObject:
        points = seat.side.coc.support_points
        return super().known(seat) | ({"supportPoints": points} if points else {})

    def organise(self, seat: CocSeat, unit: ArmyUnit, stated: UnitCorrection) -> Organisation:
        return organise(unit, stated, seat.scratch_table())

    def expected(self, seat: CocSeat) -> bool:
        return seat.guided and steps.current(seat).step is steps.ARMIES

    def apply(self, action: CocAction, outcome: CheckArmyOutcome) -> None:
        for unit in units_left(action, action.side) if remembers(action) else ():
            unit.state.deployed = not unit.profile.activates_as  # A building stands where it is placed.
            if unit.profile.teams > 1:
                unit.state.teams = tuple(MatchTeam(starting_models=n, models=n) for n in unit.profile.team_sizes)


class Scenario(CocPlay):
    operation = scenario
    in_steps = (steps.SCENARIO,)

    def check(self, seat: CocSeat) -> None:
        if seat.board.coc.scenario or seat.board.turn:
            seat.forbid("scenarios", "ALREADY_ROLLED", "The scenario is settled once, before the first phase.")

    def expected(self, seat: CocSeat) -> bool:
        return seat.guided

    def follow_up(self, action: CocAction, units: Units, outcome: ScenarioOutcome) -> None:
        if not action.guided:  # There, support has its own step.
            super().follow_up(action, units, outcome)

    def apply(self, action: CocAction, outcome: ScenarioOutcome) -> None:
        if action.input_of(scenario).agreed:
            action.obtain(Consent("scenarios", f"Have the players agreed on scenario {outcome.number}?"))
        action.board.coc.scenario = outcome.scenario

    def phrase(self, outcome: ScenarioOutcome) -> str:
        return wording.row("the scenario", outcome.scenario)


class Support(CocPlay):
    """One roll serves both sides: the one who makes it attacks."""

    operation = support
    in_steps = (steps.SUPPORT,)

    def check(self, seat: CocSeat) -> None:
        if seat.side.coc.support_points is not None or seat.board.turn:
            seat.forbid("support-points", "ALREADY_ROLLED", "Support is rolled once, before the first phase.")

    def expected(self, seat: CocSeat) -> bool:
        return seat.guided

    def offer(self, seat: CocSeat, *narrowed: OfferField, without: Collection[str] = ()) -> MatchOffer:
        usual = self.choice("/expression", _SUPPORT_ROLLS if seat.guided else None)
        return super().offer(seat, usual, *narrowed, without=without)

    def apply(self, action: CocAction, outcome: SupportOutcome) -> None:
        action.side.coc.support_points = outcome.points
        action.other.coc.support_points = outcome.defender_points
        dues.cancel(action.board, self.name)

    def phrase(self, outcome: SupportOutcome) -> str:
        return f"attacks with {outcome.points} support points to {outcome.defender_points}"


class StartingMorale(CocPlay):
    operation = starting_morale
    in_steps = (steps.FORCE_MORALE,)

    def check(self, seat: CocSeat) -> None:
        if seat.side.coc.force_morale is not None:
            seat.forbid("starting-force-morale", "ALREADY_ROLLED", f"{seat.player}'s force has its morale.")

    def expected(self, seat: CocSeat) -> bool:
        return True

    def apply(self, action: CocAction, outcome: StartingMoraleOutcome) -> None:
        force = action.side.coc
        force.force_morale, force.command_dice = outcome.morale, outcome.command_dice
        if remembers(action):
            force.quality = action.input_of(starting_morale).quality
        if action.guided:
            action.board.active_player = steps.goes_first(action)
        action.text = f"{action.player} starts with force morale {force.force_morale}."


class DeclareReservesInput(Model):
    """The units that will not use the jump-off points."""

    unit_ids: Annotated[tuple[Name, ...], Field(max_length=100)] = ()
    """Their ids. Each has to be able to outflank or to deep strike, by itself or in its own transport."""


class DeclareReserves(Move):
    """Before the game, say which units wait in reserve. The others can then come on only from a jump-off point."""

    name = "declare-reserves"
    input = DeclareReservesInput
    in_steps = (steps.RESERVES,)

    def check(self, seat: CocSeat) -> None:
        if seat.board.turn or not (remembers(seat) and reserves.undeclared(seat, seat.side)):
            message = "Reserves are declared once, before the first phase, by an army that can have some."
            seat.forbid(reserves.RULE, "WRONG_MOMENT", message)

    def expected(self, seat: CocSeat) -> bool:
        return seat.guided

    def offers(self, seat: CocSeat) -> Iterator[MatchOffer]:
        able = ids(filter(reserves.may_wait, units_left(seat, seat.side)))
        yield self.offer(seat, self.field("/unitIds", options=able))

    def play(self, action: CocAction) -> None:
        names = {}
        for index, id in enumerate(action.read(DeclareReservesInput).unit_ids):
            unit = unit_in_play(action, action.side, id, at := f"/unitIds/{index}", False)
            if not reserves.may_wait(unit):
                unit.forbid(reserves.RULE, "NO_SUCH_ABILITY", "has no way to arrive from reserve.", at)
            names[id] = unit.name
        force = action.side.coc
        force.reserves, force.reserves_declared = tuple(CocReserve(unit_id=id) for id in names), True
        action.text = f"{action.player} keeps {', '.join(names.values()) or 'nothing'} in reserve."
