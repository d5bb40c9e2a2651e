"""The tests that units take on their Leadership or for their rules, and what follows a lost combat."""

from typing import Any

from umpire.games.mayhem.match import clock, steps
from umpire.games.mayhem.match.play import MayhemPlay
from umpire.games.mayhem.match.state import MayhemAction, MayhemSeat
from umpire.games.mayhem.psychic_test import PsychicTestOutcome, psychic_test
from umpire.games.wh40k.combat.pursuit import NoRetreatOutcome, SweepingAdvanceOutcome, no_retreat, sweeping_advance
from umpire.games.wh40k.leadership import LeadershipOutcome, LeadershipTest, leadership
from umpire.games.wh40k.match import automatic_hits, hazards, rule_rolls, wording
from umpire.games.wh40k.match.participants import OwnUnit, UnitAndTarget, Units
from umpire.games.wh40k.match.per_model_unit import PerModelUnit
from umpire.games.wh40k.match.state import ConditionCode, remembers
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.matches import dues
from umpire.rulebook.movement import Rate
from umpire.rulebook.stratagems import Phase
from umpire.wire.documents import JsonObject

_PSYKERS = frozenset({"psyker", "brotherhood-of-psykers", "psychic-pilot"})


class Leadership(MayhemPlay, hazards.Leadership):
    stratagem_fields = ("/zone",)

    def resolve(self, action: MayhemAction, units: Units) -> Any:
        test, unit = action.input.get("test"), units.unit
        if unit and not action.due and test in (LeadershipTest.RALLY, LeadershipTest.BROKEN_CHARGED):
            if test == LeadershipTest.RALLY:
                clock.check_phase(action, Phase.MOVEMENT)
            elif remembers(action) and not unit.state.locked_with:
                action.forbid("broken-charged", "NOT_DUE", f"No charge has reached {unit.name}.", "/test")
            self.check_times(unit, "base-game", 1)
            unit.state.done_this_phase += (self.name,)
        return super().resolve(action, units)

    def affect(self, action: MayhemAction, units: Units, outcome: LeadershipOutcome) -> None:
        super().affect(action, units, outcome)
        if not (unit := units.remembered):
            return
        state, test = unit.state, action.input_of(leadership).test
        if test is LeadershipTest.MORALE and not outcome.passed:
            state.locked_with = ()
        if test is LeadershipTest.RALLY and outcome.rallied:
            state.rate = Rate.MOVE_AND_FIRE
        if action.due and test in (LeadershipTest.RALLY, LeadershipTest.BROKEN_CHARGED):
            state.done_this_phase += (self.name,)


def call_for_pursuits(seat: MayhemSeat) -> None:
    """Once every loser of a combat has tested, each winner who has no foe left may chase those that broke."""
    board = seat.board
    if not board.mayhem.pursuits or any(due.rule_id == "combat-result" for due in board.due):
        return
    for due in board.mayhem.pursuits:
        winner = board.side(due.player).unit(due.input["unitId"])
        if board.opponent(due.player).unit(due.input["targetUnitId"]).broken and not winner.locked_with:
            dues.add(board, due)
    board.mayhem.pursuits = ()


class SweepingAdvance(MayhemPlay):
    operation = sweeping_advance
    input = UnitAndTarget
    only_when_due = True
    target_fills = {"loserBroke": ()}

    def describe_target(self, target: TrackedUnit, units: Units) -> None:
        units.known["loserBroke"] = target.state.broken

    def affect(self, action: MayhemAction, units: Units, outcome: SweepingAdvanceOutcome) -> None:
        if units.target and outcome.destroyed:
            units.target.destroy()
        if not (units.unit and units.target and remembers(action)):
            return
        if outcome.fights_on:
            units.target.state.broken = False
            for unit, foe in ((units.unit, units.target), (units.target, units.unit)):
                unit.state.locked_with += (foe.id,)
                unit.gain(ConditionCode.LOCKED)
        # A winner rolls once, however many it chases.
        faces = action.resolution["dice"]["faces"] if action.resolution else []
        for due in dues.owed(action, self.name) if faces else ():
            if due.input.get("unitId") == units.unit.id:
                due.input = {"winnerRoll": faces[0]} | due.input

    def phrase(self, outcome: SweepingAdvanceOutcome) -> str:
        return f"{'catches' if outcome.destroyed else 'fails to catch'} the loser"

    def unit_phrase(self, units: Units, outcome: SweepingAdvanceOutcome) -> str:
        verb = "catches" if outcome.destroyed or outcome.fights_on else "fails to catch"
        loser = units.target.name if units.target else "the loser"
        return f"{verb} {loser}{', which fights on' * bool(outcome.fights_on)}"


class NoRetreat(MayhemPlay):
    operation = no_retreat
    input = OwnUnit
    stratagem_fields = ("/unit/zone",)

    def is_binding(self, seat: MayhemSeat, input: JsonObject) -> bool:
        return "unitId" in input

    def worth_offering(self, unit: TrackedUnit) -> bool:
        return not remembers(unit.seat)

    def describe(self, unit: TrackedUnit, units: Units) -> None:
        if remembers(unit.seat):
            units.known["unit"], units.assumed["unit"] = unit.as_target()

    def affect(self, action: MayhemAction, units: Units, outcome: NoRetreatOutcome) -> None:
        if units.unit:
            units.unit.suffer(outcome)

    def phrase(self, outcome: NoRetreatOutcome) -> str:
        return f"cannot retreat, with {wording.lost(outcome.casualties)}"

    def unit_phrase(self, units: Units, outcome: NoRetreatOutcome) -> str:
        return f"does not retreat, and takes {wording.plural(outcome.wounds, 'wound')}"


class PsychicTest(MayhemPlay):
    """The psyker is the unit's leader, if it has one. A character who has joined a unit is named himself.

    A target is named only in the test of a force weapon, which slays the model that it wounded.
    """

    operation = psychic_test
    input = UnitAndTarget
    optional_fields = ("/hood",)
    in_steps = steps.ANY_PHASE
    stratagem_fields = ("/zone",)

    def worth_offering(self, unit: TrackedUnit) -> bool:
        is_psyker = not _PSYKERS.isdisjoint(unit.rules.certain)
        return is_psyker and unit.leadership is not None and self.name not in unit.state.done_this_turn

    def check_units(self, action: MayhemAction, units: Units) -> None:
        if units.target and not action.due:
            action.forbid("using-psychic-powers", "NOT_DUE", "No force weapon has wounded that unit.", "/targetUnitId")
        if units.unit and action.due:
            units.unit = units.unit.with_characters[-1]

    def describe(self, unit: TrackedUnit, units: Units) -> None:
        psyker = unit.target().get("leader") or unit.next_to_be_wounded()
        own = unit.survivors.unit.leadership if isinstance(unit, PerModelUnit) else unit.leadership
        units.assumed |= unit.traits("movementTypes", "specialRules") | unit.states()
        units.assumed |= {"leadership": own, "invulnerableSave": psyker.get("invulnerableSave")}
        units.assumed |= {"models": unit.state.models, "powersUsed": unit.state.done_this_turn.count(self.name)}

    def affect(self, action: MayhemAction, units: Units, outcome: PsychicTestOutcome) -> None:
        if unit := units.unit:
            unit.state.done_this_turn += (self.name,)
            if not unit.has_armour:
                unit.wound(outcome.wounds_lost, leader=outcome.model is None)
        for each in units.target.with_characters if units.target and outcome.manifested else ():
            wounded = [at for at, wounds in enumerate(each.state.wounds_taken) if wounds]
            if isinstance(each, PerModelUnit) and wounded and "eternal-warrior" not in each.rules.certain:
                each.remove(wounded[-1:], 1)
                break

    def phrase(self, outcome: PsychicTestOutcome) -> str:
        result = "uses" if outcome.manifested else "is stopped from using" if outcome.cancelled else "fails to use"
        return f"{result} a psychic power{', with Perils' * outcome.perils}"


class RuleRoll(MayhemPlay, rule_rolls.RuleRoll):
    in_steps = steps.ANY_PHASE
    stratagem_fields = ("/zone",)


class AutomaticHits(MayhemPlay, automatic_hits.AutomaticHits):
    pass
