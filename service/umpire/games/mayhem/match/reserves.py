"""Units that are held in reserve, and how they come on."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from umpire.games.mayhem.deep_strike import DeepStrikeMishapOutcome, DeepStrikeOutcome, deep_strike, deep_strike_mishap
from umpire.games.mayhem.deep_strike import Mishap as MishapResult
from umpire.games.mayhem.match import clock, steps, triggers
from umpire.games.mayhem.match.held_stratagems import Stratagems
from umpire.games.mayhem.match.play import InPhase
from umpire.games.mayhem.match.state import MayhemAction, MayhemSeat
from umpire.games.mayhem.reserves import ReservesOutcome, WayIn, reserves
from umpire.games.mayhem.set_up import set_up
from umpire.games.wh40k.match import wording
from umpire.games.wh40k.match.lookup import grouped, track, unit_by_id, units_left
from umpire.games.wh40k.match.offering import UnitOffer
from umpire.games.wh40k.match.participants import OwnUnit, Units
from umpire.games.wh40k.match.state import remembers
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.matches.board import MatchDue
from umpire.matches.move import Move
from umpire.matches.state import MatchOffer
from umpire.rulebook.movement import Rate
from umpire.rulebook.vocabulary import Restriction
from umpire.wire.documents import JsonObject
from umpire.wire.model import Model, Name


class HoldInReserveInput(Model):
    """The units that do not deploy."""

    unit_ids: Annotated[tuple[Name, ...], Field(max_length=100)]
    """Their ids. Every other unit starts on the table."""


class HoldInReserve(Move):
    """Say which units of a registered army start in reserve. In a guided match this ends the seat's deployment."""

    name = "hold-in-reserve"
    input = HoldInReserveInput
    in_steps = (steps.DEPLOYING,)

    def check(self, seat: MayhemSeat) -> None:
        clock.check_setting_up(seat)
        steps.check_deploying(seat)

    def offers(self, seat: MayhemSeat) -> Iterator[MatchOffer]:
        ids = tuple(unit.id for unit in seat.side.units if not unit.attached_to)
        if seat.guided:
            fields, input = (self.field("/unitIds", options=ids),) * bool(ids), {"unitIds": _forced(seat)}
            yield self.expected_offer("Finish deploying", *fields, input=input)
        elif ids:
            yield self.offer(seat, self.choice("/unitIds", ids))

    def play(self, action: MayhemAction) -> None:
        side, ids = action.side, action.read(HoldInReserveInput).unit_ids
        named = [side.unit(id, f"/unitIds/{index}") for index, id in enumerate(ids)]
        named += (side.unit(id) for id in _forced(action) if id not in ids)
        held = {unit.id for unit in named}
        for unit in side.units:
            # A passenger goes with the transport, and a character with his unit.
            unit.deployed = (unit.attached_to or unit.id) not in held
        names = ", ".join(unit.name for unit in named if not unit.deployed)
        action.text = f"{action.player} {'deploys, and ' * action.guided}holds {names or 'nothing'} in reserve."
        side.mayhem.deployed = action.guided
        if side.mayhem.deployed and action.other.mayhem.deployed:
            triggers.after_deployment(action)


def _forced(seat: MayhemSeat) -> list[str]:
    """The units that a stratagem holds back."""
    own, theirs = Stratagems(seat, seat.side).standing(), Stratagems(seat, seat.other).standing()
    stratagems = (each for side in seat.board.sides for _, each in Stratagems(seat, side).in_force())
    effects = (effect for each in stratagems for effect in each.effects)
    if not (remembers(seat) and any(effect.target is Restriction.START_IN_RESERVE for effect in effects)):
        return []
    able = (unit for unit in units_left(seat, seat.side) if not (unit.is_building or unit.state.attached_to))
    units = [{"name": unit.id} | unit.kind() for unit in able]
    outcome = seat.ask(set_up, {"stratagems": own, "opponentStratagems": theirs, "units": units})
    return list(outcome.in_reserve) if outcome else []


def _entries(seat: MayhemSeat, unit: TrackedUnit) -> tuple[str, ...]:
    """The ways in which it can come on."""
    own = Stratagems(seat, seat.side).standing()

    def allowed(way: WayIn) -> bool:
        if way is WayIn.DEEP_STRIKE:
            return "deep-strike" in unit.rules.certain
        input = {"turn": 2, "entry": way.value, "stratagems": own}
        return unit.accepted_by(reserves, (way, *own), lambda: unit.kind() | input)

    return tuple(way.value for way in WayIn if allowed(way))


class Reserves(InPhase):
    operation = reserves
    input = OwnUnit
    acts = needs_turn = True
    on_table = False
    fills = dict.fromkeys(("movementTypes", "vehicle", "specialRules"), ())
    stratagem_fields = ("/enemyDistance",)

    def unit_offers(self, seat: MayhemSeat, units: list[TrackedUnit]) -> Iterator[UnitOffer]:
        for entries, alike in grouped(units, lambda unit: _entries(seat, unit)).items():
            yield UnitOffer(alike, (self.field("/entry", options=entries),))

    def due_offers(self, seat: MayhemSeat, due: MatchDue) -> Iterator[MatchOffer]:
        entries = _entries(seat, unit_by_id(seat, seat.side, due.input["unitId"]))
        yield self.due_offer(seat, due, self.field("/entry", options=entries))

    def describe(self, unit: TrackedUnit, units: Units) -> None:
        units.assumed |= unit.kind()

    def expected(self, seat: MayhemSeat) -> bool:
        waiting = not seat.side.units or any(unit.models and not unit.deployed for unit in seat.side.units)
        return super().expected(seat) and (not remembers(seat) or (waiting and seat.board.turn > 1))

    def affect(self, action: MayhemAction, units: Units, outcome: ReservesOutcome) -> None:
        if not (units.unit and outcome.arrives):
            return
        for state in units.unit.everyone_with_it:
            state.deployed = True
            if remembers(action):
                strikes = action.input_of(reserves).entry is WayIn.DEEP_STRIKE
                state.rate = Rate.NORMAL if strikes and units.unit.has_armour else Rate.MOVE_AND_FIRE
                state.done_this_turn += (deep_strike.name,) * strikes

    def apply(self, action: MayhemAction, outcome: ReservesOutcome) -> None:
        """A guided match calls for these rolls first, so they cannot be what ends the start of the phase."""
        if not action.guided:
            super().apply(action, outcome)

    def follow_up(self, action: MayhemAction, units: Units, outcome: ReservesOutcome) -> None:
        super().follow_up(action, units, outcome)
        if action.guided and units.unit and outcome.arrives:
            triggers.after_arrival(action, units.unit)

    def phrase(self, outcome: ReservesOutcome) -> str:
        return wording.arrival(outcome.arrives)

    def unit_phrase(self, units: Units, outcome: ReservesOutcome) -> str:
        edge = f" (edge: {outcome.edge.words})" if outcome.edge else ""
        return f"comes on{edge}" if outcome.arrives else "stays in reserve"


class DeepStrike(InPhase):
    operation = deep_strike

    def expected(self, seat: MayhemSeat) -> bool:
        return not remembers(seat) and super().expected(seat)

    def is_binding(self, seat: MayhemSeat, input: JsonObject) -> bool:
        return seat.guided

    def phrase(self, outcome: DeepStrikeOutcome) -> str:
        return wording.scattered(outcome.distance)


class Mishap(InPhase):
    operation = deep_strike_mishap
    input = OwnUnit
    in_steps = (steps.MOVEMENT,)

    def worth_offering(self, unit: TrackedUnit) -> bool:
        state = unit.state
        landed = deep_strike.name in state.done_this_turn and not state.attached_to
        return not remembers(unit.seat) or (landed and self.name not in state.done_this_turn)

    def expected(self, seat: MayhemSeat) -> bool:
        return not remembers(seat) and super().expected(seat)

    def check_units(self, action: MayhemAction, units: Units) -> None:
        unit = units.unit
        if unit and not self.worth_offering(unit) and (action.guided or self.name in unit.state.done_this_turn):
            unit.forbid("deep-strike", "NOT_DUE", "has no landing to go wrong.")

    def affect(self, action: MayhemAction, units: Units, outcome: DeepStrikeMishapOutcome) -> None:
        for state in units.unit.everyone_with_it if units.unit else ():
            if outcome.destroyed:
                track(action, action.side, state).destroy()
            if remembers(action):
                state.done_this_turn += (self.name,)
                state.deployed = outcome.result is not MishapResult.DELAYED

    def phrase(self, outcome: DeepStrikeMishapOutcome) -> str:
        return wording.row("a mishap", outcome.result)
