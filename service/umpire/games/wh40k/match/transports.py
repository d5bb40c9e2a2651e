"""Getting into a transport and out of it, firing from one, and being in one when it is destroyed."""

from collections.abc import Iterator
from typing import Annotated

from umpire.games.inputs import needs
from umpire.games.wh40k.army import Role
from umpire.games.wh40k.destroyed_transport import DestroyedTransportOutcome, destroyed_transport
from umpire.games.wh40k.fire_points import FirePointsOutcome, fire_points
from umpire.games.wh40k.match.lookup import grouped, ids, track, unit_by_id, unit_in_play, units_left
from umpire.games.wh40k.match.offering import UnitOffer
from umpire.games.wh40k.match.participants import OwnUnit, Units
from umpire.games.wh40k.match.play import UnitPlay, add_dues
from umpire.games.wh40k.match.state import MEMORY, ConditionCode
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.games.wh40k.transports import DisembarkOutcome, EmbarkOutcome, disembark, embark
from umpire.games.wh40k.unit_types import UnitType
from umpire.matches.action import AnyAction
from umpire.matches.seat import AnySeat
from umpire.rulebook.movement import Rate
from umpire.wire.documents import JsonObject
from umpire.wire.errors import Malformed
from umpire.wire.model import Name


class UnitAndTransport(OwnUnit):
    """The unit of a registered army that gets into a transport."""

    transport_id: Annotated[Name | None, needs(MEMORY)] = None
    """The id of the seat's own transport."""


def is_transport(unit: TrackedUnit) -> bool:
    """Some army lists mark one only by its slot."""
    whole = unit.profile.unit
    marked = whole and (whole.capacity or whole.is_a(UnitType.TRANSPORT) or whole.role is Role.DEDICATED_TRANSPORT)
    return bool(marked) and unit.has_armour


def transport_of(unit: TrackedUnit, id: str | None = None) -> TrackedUnit:
    return unit_by_id(unit.seat, unit.side, id or unit.state.embarked_in or "")


def as_left(transport: TrackedUnit) -> JsonObject:
    """The TransportLeft that it is."""
    rate = transport.state.rate
    moved = {"moved": rate not in (None, Rate.STATIONARY), "flatOut": rate is Rate.AT_THE_DOUBLE}
    return moved | {"openTopped": transport.is_a(UnitType.OPEN_TOPPED)} | transport.traits("specialRules")


def put_aboard(unit: TrackedUnit, transport: TrackedUnit) -> None:
    for each in unit.with_characters:
        each.state.embarked_in, each.state.deployed = transport.id, transport.state.deployed


def put_down(unit: TrackedUnit) -> None:
    """It counts as having moved."""
    for state in (each.state for each in unit.with_characters):
        state.embarked_in, state.left_transport = None, state.embarked_in
        state.rate = state.rate or Rate.MOVE_AND_FIRE


class Embark(UnitPlay):
    operation = embark
    input = UnitAndTransport
    acts = True
    on_table: bool | None = None

    def check_units(self, action: AnyAction, units: Units) -> None:
        id = units.named_as(UnitAndTransport).transport_id
        if bool(id) != bool(units.unit):
            missing = "unitId" if id else "transportId"
            raise Malformed.at(f"/input/{missing}", "MISSING_FIELD", "Name both the unit and its transport.")
        if id and units.unit:
            transport = unit_in_play(action, action.side, id, "/transportId", None)
            if not transport.has_armour:
                transport.forbid("embarking", "NOT_A_TRANSPORT", "carries nobody.", "/transportId")
            if not self.in_reach(units.unit, transport):
                message = "A unit and its transport are both on the table, or neither is."
                action.forbid("embarking", "NOT_DEPLOYED", message, "/transportId")
            units.allies = [transport]
            units.assumed |= boarding(units.unit, transport)

    def in_reach(self, unit: TrackedUnit, transport: TrackedUnit) -> bool:
        return unit.state.deployed == transport.state.deployed

    def unit_offers(self, seat: AnySeat, units: list[TrackedUnit]) -> Iterator[UnitOffer]:
        empty = [each for each in units_left(seat, seat.side) if is_transport(each) and not each.passengers]

        def open_to(unit: TrackedUnit) -> tuple[str, ...]:
            return ids(each for each in empty if self.in_reach(unit, each) and may_board(unit, each))

        for transports, alike in grouped(units, open_to).items() if empty else ():
            if transports:
                yield UnitOffer(alike, (self.choice("/transportId", transports),))

    def affect(self, action: AnyAction, units: Units, outcome: EmbarkOutcome) -> None:
        if units.unit:
            put_aboard(units.unit, units.allies[0])

    def unit_phrase(self, units: Units, outcome: EmbarkOutcome) -> str:
        return f"gets into {units.allies[0].name}"


def boarding(unit: TrackedUnit, transport: TrackedUnit) -> JsonObject:
    parts = ({"name": each.name, "models": each.state.models} | each.kind() for each in unit.with_characters)
    first, *characters = parts
    room = {"occupied": bool(transport.passengers), "flatOut": transport.state.rate is Rate.AT_THE_DOUBLE}
    input = {"unit": first, "characters": characters, "disembarked": "disembark" in unit.state.done_this_turn}
    capacity = transport.profile.unit and transport.profile.unit.capacity
    return input | {"transport": room | ({} if capacity is None else {"capacity": capacity})}


def may_board(unit: TrackedUnit, transport: TrackedUnit) -> bool:
    characters = tuple((each.registered, each.state.models) for each in unit.with_characters[1:])
    role = (transport.registered, transport.state.rate, characters, "disembark" in unit.state.done_this_turn)
    return unit.accepted_by(embark, role, lambda: boarding(unit, transport))


class Disembark(UnitPlay):
    operation = disembark
    input = OwnUnit
    acts = from_transports = True

    def check_able(self, seat: AnySeat, unit: TrackedUnit, *, freely: bool) -> None:
        if not unit.state.embarked_in:
            unit.forbid("disembarking", "NOT_EMBARKED", "is in no transport.")
        super().check_able(seat, unit, freely=freely)

    def worth_offering(self, unit: TrackedUnit) -> bool:
        role = (transport_of(unit).state.rate, "embark" in unit.state.done_this_turn)
        return unit.accepted_by(disembark, role, lambda: self._leaving(unit))

    def describe(self, unit: TrackedUnit, units: Units) -> None:
        units.allies = [transport_of(unit)]
        units.assumed |= self._leaving(unit)

    def _leaving(self, unit: TrackedUnit) -> JsonObject:
        return {"transport": as_left(transport_of(unit)), "embarked": "embark" in unit.state.done_this_turn}

    def affect(self, action: AnyAction, units: Units, outcome: DisembarkOutcome) -> None:
        if units.unit:
            put_down(units.unit)

    def unit_phrase(self, units: Units, outcome: DisembarkOutcome) -> str:
        limit = "" if outcome.may_move else f", and may only fire{' and charge' * outcome.may_charge}"
        return f"gets out of {units.allies[0].name}{limit}"


def _at_fire_points(unit: TrackedUnit, stated: int | None = None) -> JsonObject:
    transport = transport_of(unit)
    state, listed = transport.state, transport.profile.unit and transport.profile.unit.fire_points
    tested = fire_points.name in unit.state.done_this_turn
    shaken = {code.words: state.has(code) and not tested for code in (ConditionCode.SHAKEN, ConditionCode.STUNNED)}
    moving = {"rate": (state.rate or Rate.STATIONARY).value, "openTopped": transport.is_a(UnitType.OPEN_TOPPED)}
    points = stated if listed is None else listed
    input = {"models": unit.all_models, "leadership": unit.leadership}
    return input | {"transport": moving | shaken} | ({} if points is None else {"firePoints": points})


def fire_from(unit: TrackedUnit, stated: int | None = None) -> FirePointsOutcome | None:
    """How passengers fire. None if they have a test to take first."""
    return unit.seat.ask(fire_points, _at_fire_points(unit, stated))


def check_may_fire(unit: TrackedUnit) -> None:
    points = fire_from(unit)
    if points is None:
        unit.forbid("fire-points", "TEST_FIRST", "has to resolve fire-points first.")
    if not points.models:
        unit.forbid("fire-points", "CANNOT_FIRE", f"cannot fire from {transport_of(unit).name} just now.")


class FirePoints(UnitPlay):
    """Needed only for the test of passengers whose transport is shaken or stunned."""

    operation = fire_points
    input = OwnUnit
    acts = from_transports = True

    def check_able(self, seat: AnySeat, unit: TrackedUnit, *, freely: bool) -> None:
        if not unit.state.embarked_in:
            unit.forbid("fire-points", "NOT_EMBARKED", "is in no transport.")
        if fire_from(unit) is not None:
            unit.forbid("fire-points", "NO_TEST", "has no test to take. Send shooting.")
        super().check_able(seat, unit, freely=freely)

    def describe(self, unit: TrackedUnit, units: Units) -> None:
        units.known |= unit.shock_state("shock")
        units.assumed |= _at_fire_points(unit) | unit.traits("specialRules")

    def affect(self, action: AnyAction, units: Units, outcome: FirePointsOutcome) -> None:
        if units.unit and outcome.snap_shots:
            units.unit.gain(ConditionCode.SNAP_SHOTS, action.player)

    def phrase(self, outcome: FirePointsOutcome) -> str:
        return "tests to fire from a transport"


class DestroyedTransport(UnitPlay):
    operation = destroyed_transport
    input = OwnUnit
    optional_fields = ("/noRoom",)

    def check_able(self, seat: AnySeat, unit: TrackedUnit, *, freely: bool) -> None:
        if freely:
            message = f"No result on the damage table has called for this of {unit.name}."
            seat.forbid("destroyed-transports", "NOT_DUE", message, "/unitId")

    def describe(self, unit: TrackedUnit, units: Units) -> None:
        units.assumed["openTopped"] = unit.is_a(UnitType.OPEN_TOPPED)
        inside = () if unit.state.models else unit.passengers
        units.allies = [track(unit.seat, unit.side, each) for each in inside if not each.joined_to][:1]
        for passengers in units.allies:
            units.known["passengers"], units.assumed["passengers"] = passengers.as_target()

    def affect(self, action: AnyAction, units: Units, outcome: DestroyedTransportOutcome) -> None:
        for passengers in units.allies:
            put_down(passengers)
            if outcome.passengers:
                passengers.suffer(outcome.passengers)
            else:
                passengers.lose(outcome.casualties)

    def follow_up(self, action: AnyAction, units: Units, outcome: DestroyedTransportOutcome) -> None:
        add_dues(action, outcome.due, next(iter(units.allies), None))

    def phrase(self, outcome: DestroyedTransportOutcome) -> str:
        return "is a wreck" if outcome.radius is None else f'explodes, hitting every model within {outcome.radius}"'

    def unit_phrase(self, units: Units, outcome: DestroyedTransportOutcome) -> str:
        return self.phrase(outcome) + "".join(f", and {each.name} gets out" for each in units.allies)
