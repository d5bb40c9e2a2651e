"""The assault phase: charges, and close combats."""

from collections.abc import Iterator

from umpire.games.mayhem.charging import ChargeOutcome, charge
from umpire.games.mayhem.match import steps, triggers
from umpire.games.mayhem.match.play import InPhase
from umpire.games.mayhem.match.state import MayhemAction, MayhemSeat
from umpire.games.wh40k.combat.operation import CloseCombatOutcome, close_combat
from umpire.games.wh40k.leadership import LeadershipTest
from umpire.games.wh40k.match import fighting, transports
from umpire.games.wh40k.match.lookup import grouped, ids, track
from umpire.games.wh40k.match.offering import UnitOffer, options_of
from umpire.games.wh40k.match.participants import UnitAndTarget, Units
from umpire.games.wh40k.match.state import ConditionCode, MatchUnit, remembers
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.matches import dues
from umpire.rulebook.stratagems import Phase
from umpire.wire.documents import JsonObject

_MOST_ALLIES = 5


def _charging(unit: TrackedUnit, target: MatchUnit | None) -> JsonObject:
    """The input of its charge, but for the distance. It may charge the passengers of a transport that it shot at."""
    state = unit.state
    elsewhere = bool(target and state.fired_at and state.fired_at not in (target.id, target.left_transport))
    input = {"ran": "run" in state.done_this_turn, "fired": list(state.fired), "shotAnotherUnit": elsewhere}
    input["broken"] = state.broken
    if state.left_transport:
        input["leftTransport"] = transports.as_left(transports.transport_of(unit, state.left_transport))
    return unit.kind() | input


def _lock(one: MatchUnit, other: MatchUnit) -> None:
    for unit, foe in ((one, other), (other, one)):
        unit.locked_with, unit.pinned = tuple(dict.fromkeys((*unit.locked_with, foe.id))), False


class Charge(InPhase):
    operation = charge
    input = UnitAndTarget
    phase = Phase.ASSAULT
    acts = moves_the_unit = True
    optional_fields = ("/difficult",)
    in_steps = (steps.ASSAULT,)

    def check(self, seat: MayhemSeat) -> None:
        super().check(seat)
        if seat.guided and any(close_combat.name in unit.done_this_phase for unit in seat.side.units):
            seat.forbid("charging", "PHASE_OVER", "Every charge is made before the first combat is fought.")

    def check_unit(self, seat: MayhemSeat, unit: TrackedUnit) -> None:
        super().check_unit(seat, unit)
        self.check_not_after(unit, "charging", "deep-strike", "close-combat")

    def check_units(self, action: MayhemAction, units: Units) -> None:
        if units.unit and not fighting.can_attack(units.unit):
            units.unit.forbid("charging", "CANNOT_CHARGE", "cannot attack.")
        if units.target and not fighting.can_be_attacked(units.target):
            message = f"There are no rules for charging {units.target.name}."
            action.forbid("charging", "CANNOT_BE_CHARGED", message, "/targetUnitId")

    def worth_offering(self, unit: TrackedUnit) -> bool:
        input = _charging(unit, None) | {"distance": 1}
        return fighting.can_attack(unit) and unit.accepted_by(charge, repr(input), lambda: input)

    def unit_offers(self, seat: MayhemSeat, units: list[TrackedUnit]) -> Iterator[UnitOffer]:
        enemies = [each.state for each in fighting.attackable(seat)]
        distance = self.field("/distance", required=True, minimum=1)
        for shot, alike in grouped(units, lambda each: each.state.fired_at).items():
            if targets := tuple(each.id for each in enemies if shot is None or shot in (each.id, each.left_transport)):
                yield UnitOffer(alike, (self.choice("/targetUnitId", targets), distance))

    def describe(self, unit: TrackedUnit, units: Units) -> None:
        units.assumed |= _charging(unit, units.target.state if units.target else None)

    def affect(self, action: MayhemAction, units: Units, outcome: ChargeOutcome) -> None:
        if not (units.unit and units.target and outcome.reaches):
            return
        unit, target = units.unit.state, units.target.state
        if target.broken and not target.locked_with:
            input = {"test": LeadershipTest.BROKEN_CHARGED.value, "unitId": target.id}
            dues.call_for(action, action.other.name, "leadership", "broken-charged", input, binding=True)
        unit.charged, unit.through_cover = True, action.input_of(charge).difficult
        _lock(unit, target)

    def phrase(self, outcome: ChargeOutcome) -> str:
        return f"charges, and {'reaches the enemy' if outcome.reaches else 'falls short'}"

    def unit_phrase(self, units: Units, outcome: ChargeOutcome) -> str:
        if units.target is None:
            return self.phrase(outcome)
        return f"charges {units.target.name}{', and falls short' * (not outcome.reaches)}"


def unfought(seat: MayhemSeat) -> list[MatchUnit]:
    """The seat's units that are in a combat which has yet to be fought in this phase."""
    return [unit for unit in seat.side.units if unit.locked_with and close_combat.name not in unit.done_this_phase]


def _whole_combat(unit: TrackedUnit, target: TrackedUnit) -> tuple[list[TrackedUnit], list[TrackedUnit]]:
    """Each side's units in the combat that these two are in, starting with them."""
    found = [unit, target]
    for each in found:
        enemy = unit.seat.board.opponent(each.side.name)
        for foe in map(enemy.unit, each.state.locked_with):
            found += [track(unit.seat, enemy, foe)] * all(foe is not known.state for known in found)
    return [each for each in found if each.side is unit.side], [each for each in found if each.side is target.side]


class CloseCombat(InPhase, fighting.CloseCombat):
    """Outside a guided match, a unit that is in no combat can start one without `charge`, if it could have charged."""

    phase = Phase.ASSAULT
    attacked = "defender"
    optional_fields = ("/defender/limitsMet",)
    stratagem_fields = ("/attacker/zone", "/defender/zone")
    in_steps = (steps.ASSAULT,)

    def check_unit(self, seat: MayhemSeat, unit: TrackedUnit) -> None:
        self.check_times(unit, "base-game", 1)
        if unit.state.locked_with:
            return
        if seat.guided:
            unit.forbid("close-combat", "NOT_LOCKED", "is in no combat. Charge first.")
        self.check_free(unit)
        self.check_not_after(unit, "charging", "deep-strike", "charge")

    def check_units(self, action: MayhemAction, units: Units) -> None:
        unit, target = units.remembered, units.target
        if not unit:
            return
        if not unit.state.locked_with and fighting.can_attack(unit):
            action.check_rules(charge, _charging(unit, target.state if target else None) | {"distance": 0}, "/unitId")
        elif target and unit.state.locked_with and target.id not in unit.state.locked_with:
            unit.forbid("close-combat", "NOT_LOCKED", f"is not in combat with {target.name}.", "/targetUnitId")
        if target is None:
            return
        own, foes = _whole_combat(unit, target)
        for foe in foes:
            if any(due.input == {"test": LeadershipTest.BROKEN_CHARGED, "unitId": foe.id} for due in action.board.due):
                foe.forbid("broken-charged", "ROLL_DUE", "has yet to test.", "/targetUnitId")
        # The round is told from the side of a unit that charged, if any did.
        units.unit, *friends = sorted(own, key=lambda each: not each.state.charged)
        units.allies = [*friends[:_MOST_ALLIES], *foes[1 : 1 + _MOST_ALLIES]]

    def unit_offers(self, seat: MayhemSeat, units: list[TrackedUnit]) -> Iterator[UnitOffer]:
        enemies = ids(fighting.attackable(seat))
        groups = grouped(units, lambda each: (each.state.locked_with, options_of(each, in_combat=True)))
        for (foes, options), alike in groups.items():
            charging = () if foes else (self.field("/charged"), self.field("/throughCover"))
            if foes or enemies:
                target = self.choice("/targetUnitId", foes or enemies)
                yield UnitOffer(alike, (target, *charging, *self.unit_options("/attacker", options)))

    def describe(self, unit: TrackedUnit, units: Units, role: str = "attacker") -> None:
        super().describe(unit, units, role)
        if role == "attacker" and unit.state.locked_with:
            units.known["charged"], units.assumed["throughCover"] = unit.state.charged, unit.state.through_cover

    def affect(self, action: MayhemAction, units: Units, outcome: CloseCombatOutcome) -> None:
        super().affect(action, units, outcome)
        if not (units.unit and units.target and remembers(action)):
            return
        if not units.unit.state.locked_with:
            _lock(units.unit.state, units.target.state)
        for ally in (each for each in units.allies if each.side is action.side):
            self.count_action(ally)
        for each in (*units.everyone, *units.allies):
            each.state.charged = each.state.through_cover = False
            each.gain(ConditionCode.LOCKED)
            if not fighting.can_attack(each):  # Of vehicles, only a walker stays in combat.
                each.state.locked_with = ()

    def follow_up(self, action: MayhemAction, units: Units, outcome: CloseCombatOutcome) -> None:
        earlier = action.board.due
        super().follow_up(action, units, outcome)
        if not (units.unit and units.target and remembers(action)):
            return
        for due in action.board.due:
            if due.operation == "sweeping-advance" and not any(due is each for each in earlier):
                dues.settle(action.board, due)
                action.board.mayhem.pursuits += (due,)
        for winner, wreck, blows in (
            (units.unit, units.target, outcome.on_defender),
            (units.target, units.unit, outcome.on_attacker),
        ):
            if wreck.has_armour and not wreck.state.models and blows.hits:
                triggers.after_wrecking(action, winner, wreck)
