"""The tests that units take on their Leadership or for their rules, and what follows a lost combat."""

from umpire.games.mayhem.match import clock
from umpire.games.mayhem.match.play import MayhemPlay
from umpire.games.mayhem.match.state import MayhemAction, MayhemSeat
from umpire.games.mayhem.psychic_test import PsychicTestInput, PsychicTestOutcome, psychic_test
from umpire.games.wh40k.automatic_hits import AutomaticHitsInput, AutomaticHitsOutcome
from umpire.games.wh40k.combat.pursuit import (
    NoRetreatInput,
    NoRetreatOutcome,
    SweepingAdvanceInput,
    SweepingAdvanceOutcome,
    no_retreat,
    sweeping_advance,
)
from umpire.games.wh40k.leadership import LeadershipInput, LeadershipOutcome, LeadershipTest
from umpire.games.wh40k.match import hazards, rule_rolls, strikes, wording
from umpire.games.wh40k.match.involved import OwnUnit, UnitAndTarget, Units
from umpire.games.wh40k.match.modelled import ModelledUnit
from umpire.games.wh40k.match.state import remembers
from umpire.games.wh40k.match.units import TrackedUnit
from umpire.games.wh40k.rule_roll import RuleRollInput, RuleRollOutcome
from umpire.matches import dues
from umpire.matches.board import MatchDue
from umpire.matches.move import Move
from umpire.rulebook.movement import Rate
from umpire.rulebook.stratagems import Phase
from umpire.wire.documents import JsonObject

_PSYKERS = frozenset({"psyker", "brotherhood-of-psykers", "psychic-pilot"})


class Leadership(MayhemPlay[LeadershipInput, LeadershipOutcome], hazards.Leadership):
    def resolve(self, action: MayhemAction, units: Units, due: MatchDue | None) -> LeadershipOutcome:
        test, unit = action.input.get("test"), units.unit
        if unit and due is None and test in (LeadershipTest.RALLY, LeadershipTest.BROKEN_CHARGED):
            if test == LeadershipTest.RALLY:
                clock.check_phase(action, Phase.MOVEMENT)
            elif remembers(action) and not unit.state.locked_with:
                action.forbid("broken-charged", "NOT_DUE", f"No charge has reached {unit.state.name}.", "/test")
            self.check_times(action, unit, "base-game", 1)
            unit.state.acted += (self.name,)
        return super().resolve(action, units, due)

    def affect(self, action: MayhemAction, units: Units, outcome: LeadershipOutcome) -> None:
        super().affect(action, units, outcome)
        if not (units.unit and remembers(action)):
            return
        state, game, test = units.unit.state, action.board.mayhem, self.request(action).test
        if test is LeadershipTest.MORALE:
            after_it = [
                due
                for due in game.pursuits
                if (due.player, due.input.get("targetUnitId")) == (action.other.name, state.id)
            ]
            if outcome.passed and not units.due:
                return
            game.pursuits = tuple(due for due in game.pursuits if due not in after_it)
            if not outcome.passed:
                state.locked_with = ()
                dues.add(action.board, *after_it)
        elif test is LeadershipTest.RALLY and outcome.rallied:
            state.rate = Rate.MOVE_AND_FIRE
        elif test is LeadershipTest.BROKEN_CHARGED:
            state.acted += (self.name,) * units.due


class SweepingAdvance(MayhemPlay[SweepingAdvanceInput, SweepingAdvanceOutcome]):
    operation = sweeping_advance
    input = UnitAndTarget
    only_when_due = True
    target_fills = {"loserBroke": ()}
    asks = ()
    asks_with_stratagems = ()

    def describe_target(self, target: TrackedUnit, units: Units) -> None:
        units.known["loserBroke"] = target.state.broken

    def affect(self, action: MayhemAction, units: Units, outcome: SweepingAdvanceOutcome) -> None:
        if units.target and outcome.destroyed:
            units.target.destroy()

    def deed(self, outcome: SweepingAdvanceOutcome) -> str:
        return f"{'catches' if outcome.destroyed else 'fails to catch'} the loser"

    def unit_deed(self, units: Units, outcome: SweepingAdvanceOutcome) -> str:
        return self.deed(outcome).replace("the loser", units.target.state.name if units.target else "the loser")


class NoRetreat(MayhemPlay[NoRetreatInput, NoRetreatOutcome]):
    operation = no_retreat
    input = OwnUnit
    asks = ()
    asks_with_stratagems = ("/unit/zone",)

    def binds(self, seat: MayhemSeat, input: JsonObject) -> bool:
        return "unitId" in input

    def suits(self, unit: TrackedUnit) -> bool:
        return not remembers(unit.seat)

    def describe(self, unit: TrackedUnit, units: Units) -> None:
        if remembers(unit.seat):
            units.known["unit"], units.assumed["unit"] = unit.as_target()

    def affect(self, action: MayhemAction, units: Units, outcome: NoRetreatOutcome) -> None:
        if units.unit:
            units.unit.suffer(outcome)

    def deed(self, outcome: NoRetreatOutcome) -> str:
        return f"cannot retreat, with {wording.lost(outcome.casualties)}"

    def unit_deed(self, units: Units, outcome: NoRetreatOutcome) -> str:
        return f"does not retreat, and takes {wording.plural(outcome.wounds, 'wound')}"


class PsychicTest(MayhemPlay[PsychicTestInput, PsychicTestOutcome]):
    """The psyker is the unit's leader, if it has one. A character who has joined a unit is named himself."""

    operation = psychic_test
    input = OwnUnit
    asks = ("/hood",)

    def suits(self, unit: TrackedUnit) -> bool:
        is_psyker = not _PSYKERS.isdisjoint(unit.rules.certain)
        return is_psyker and unit.leadership is not None and self.name not in unit.state.done

    def describe(self, unit: TrackedUnit, units: Units) -> None:
        psyker = unit.target().get("leader") or unit.foremost()
        own = unit.now.unit.leadership if isinstance(unit, ModelledUnit) else unit.leadership
        units.assumed |= unit.traits("movementTypes", "specialRules") | unit.states()
        units.assumed |= {"leadership": own, "invulnerableSave": psyker.get("invulnerableSave")}
        units.assumed |= {"models": unit.state.models, "powersUsed": unit.state.done.count(self.name)}

    def affect(self, action: MayhemAction, units: Units, outcome: PsychicTestOutcome) -> None:
        if unit := units.unit:
            unit.state.done += (self.name,)
            if not unit.has_armour:
                unit.wound(outcome.wounds_lost, leader=outcome.model is None)

    def deed(self, outcome: PsychicTestOutcome) -> str:
        result = "uses" if outcome.manifested else "is stopped from using" if outcome.cancelled else "fails to use"
        return f"{result} a psychic power{', with Perils' * outcome.perils}"


class RuleRoll(MayhemPlay[RuleRollInput, RuleRollOutcome], rule_rolls.RuleRoll):
    pass


class AutomaticHits(MayhemPlay[AutomaticHitsInput, AutomaticHitsOutcome], strikes.AutomaticHits):
    pass


MOVES: tuple[Move, ...] = (Leadership(), SweepingAdvance(), NoRetreat(), PsychicTest(), RuleRoll(), AutomaticHits())
