"""Bringing a unit on to the table, with its transport and whoever has joined it."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from umpire.games.coc.deployment import DeploymentMethod, DeploymentOutcome, deployment
from umpire.games.coc.landing import DeepStrikeLandingOutcome, deep_strike_landing
from umpire.games.coc.match import charges, reserves, steps, teams
from umpire.games.coc.match.orders import takes_orders
from umpire.games.coc.match.play import CocPlay, InPhase
from umpire.games.coc.match.state import CocAction, CocReserve, CocSeat
from umpire.games.wh40k.match import fighting, transports, wording
from umpire.games.wh40k.match.lookup import grouped, ids, unit_in_play, units_left
from umpire.games.wh40k.match.offering import UnitOffer
from umpire.games.wh40k.match.participants import Units, required_when_guided
from umpire.games.wh40k.match.play import add_dues
from umpire.games.wh40k.match.state import ConditionCode, remembers
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.games.wh40k.rank import Rank
from umpire.games.wh40k.transports import embark
from umpire.matches.board import MatchDue
from umpire.matches.seat import AnySeat
from umpire.matches.state import MatchOffer
from umpire.wire.documents import JsonObject
from umpire.wire.errors import Malformed


class Deployment(InPhase):
    operation = deployment
    input = transports.UnitAndTransport
    acts = True
    on_table = False
    in_steps = (steps.JUMP_OFF_POINTS, *steps.WHEN_UNITS_ACT)

    def known(self, seat: CocSeat) -> JsonObject:
        """Command dice are spent by orders alone."""
        return {"units": [], "availableDice": None}

    def check(self, seat: CocSeat) -> None:
        if not _in_patrol_phase(seat):
            super().check(seat)
        elif any(side.coc.jump_off_points for side in seat.board.sides):
            seat.forbid("infiltrate", "TOO_LATE", "Infiltrators come on before the first jump-off point is placed.")

    def check_able(self, seat: AnySeat, unit: TrackedUnit, *, freely: bool) -> None:
        """The second team of a squad that has just come on may be sent too, though it is on the table already."""
        state = unit.state
        if not (freely and state.deployed and self.name in state.done_this_phase and teams.ready(state, self.name)):
            super().check_able(seat, unit, freely=freely)

    def check_unit(self, seat: CocSeat, unit: TrackedUnit) -> None:
        if _in_patrol_phase(seat):
            return
        follows = not remembers(seat) or (transports.is_transport(unit) and not seat.guided)
        if not (follows and any(each.activated and each.id == unit.profile.parent_id for each in seat.side.units)):
            self.check_activated(unit)
        self.check_times(unit, "once-a-phase", 1)

    def check_units(self, action: CocAction, units: Units) -> None:
        if not (unit := units.remembered):
            return
        if transport := _transport(action, unit, units):
            units.allies = [transport]
        method, able = action.input.get("method"), _methods(unit, transport)
        # A seat that states the unit's rules has the operation judge them, and the opponent is told.
        stated = "specialRules" in units.sent and not action.guided
        if method in tuple(DeploymentMethod) and method not in able and not stated:
            ways = " or ".join(each.value for each in able)
            reason = f"{f'can come on only by {ways}' if ways else 'cannot come on like that'}."
            unit.forbid(reserves.RULE, "NO_SUCH_ABILITY", reason, "/method")

    def worth_offering(self, unit: TrackedUnit) -> bool:
        return takes_orders(unit) and not unit.state.deployed

    def expected(self, seat: CocSeat) -> bool:
        return super().expected(seat) and not _in_patrol_phase(seat)

    def unit_offers(self, seat: CocSeat, units: list[TrackedUnit]) -> Iterator[UnitOffer]:
        empty = [each for each in units_left(seat, seat.side) if _is_free(each)]
        for transport in (None, *empty):
            riders = [each for each in units if transport is None or _may_ride(each, transport)]
            for methods, alike in grouped(riders, partial(_methods, transport=transport)).items():
                if not methods:
                    continue
                fields = [self.choice("/method", tuple(each.value for each in methods))]
                fields += [self.field("/beacon")] * (DeploymentMethod.DEEP_STRIKE in methods)
                if transport:
                    fields.append(self.choice("/transportId", (transport.id,)))
                yield UnitOffer(alike, tuple(fields), f"Deploy in {transport.name}" if transport else "Deploy")

    def due_offers(self, seat: CocSeat, due: MatchDue) -> Iterator[MatchOffer]:
        if not (remembers(seat) and seat.side.units):
            yield from super().due_offers(seat, due)
            return
        for group in self.unit_offers(seat, list(filter(can_be_forced_on, units_left(seat, seat.side)))):
            yield self.remembered_offer(seat, group).model_copy(update={"expected": True})

    def is_binding(self, seat: CocSeat, input: JsonObject) -> bool:
        return seat.guided

    def resolve(self, action: CocAction, units: Units) -> Any:
        if action.guided and not units.unit:
            raise required_when_guided("unitId")
        if unit := units.remembered:
            _describe(action, unit, units)
        return super().resolve(action, units)

    def affect(self, action: CocAction, units: Units, outcome: DeploymentOutcome) -> None:
        if not (unit := units.unit):
            return
        for team in teams.ready(unit.state, self.name):
            team.done_this_phase += (self.name,)
        for each in (*unit.with_characters, *units.allies):
            each.state.deployed |= outcome.arrives
        for transport in units.allies if outcome.arrives else ():
            transports.put_aboard(unit, transport)
            transport.state.done_this_phase += (self.name,)

    def phrase(self, outcome: DeploymentOutcome) -> str:
        return wording.arrival(outcome.arrives)

    def unit_phrase(self, units: Units, outcome: DeploymentOutcome) -> str:
        if not outcome.arrives:
            return "fails to come on"
        phrase = "comes on" + "".join(f" in {each.name}" for each in units.allies)
        if outcome.edge:
            return f"{phrase} from the {outcome.edge.words} edge".replace("choice", "left or the right")
        if outcome.scatter_distance is not None:
            return f"{phrase} by deep strike, and {wording.scattered(outcome.scatter_distance)}"
        point = "patrol marker" if units.assumed.get("fromPatrolMarker") else "jump-off point"
        return f'{phrase} within {outcome.max_distance}" of a {point}'


def _in_patrol_phase(seat: CocSeat) -> bool:
    return remembers(seat) and not seat.board.turn and bool(seat.side.units)


def _methods(unit: TrackedUnit, transport: TrackedUnit | None = None) -> tuple[DeploymentMethod, ...]:
    methods = reserves.methods(unit, transport)
    return methods if unit.seat.board.turn else tuple(each for each in methods if each is DeploymentMethod.INFILTRATE)


def can_be_forced_on(unit: TrackedUnit) -> bool:
    return not (unit.state.deployed or unit.state.joined_to) and takes_orders(unit) and bool(_methods(unit))


def _may_ride(unit: TrackedUnit, transport: TrackedUnit) -> bool:
    return not unit.has_armour and transports.may_board(unit, transport)


def _is_free(transport: TrackedUnit) -> bool:
    return not transport.state.deployed and transports.is_transport(transport) and takes_orders(transport)


def _transport(action: CocAction, unit: TrackedUnit, units: Units) -> TrackedUnit | None:
    """The one that is named. A `transport` with no id means the unit's own, or else the only one that is left."""
    id = units.named_as(transports.UnitAndTransport).transport_id
    if id is None and action.input.get("transport") is not None:
        meant = reserves.own_transports(unit) or list(filter(_is_free, units_left(action, action.side)))
        if len(meant) != 1:
            raise Malformed.at("/input/transportId", "MISSING_FIELD", "Say which transport the unit comes on in.")
        id = meant[0].id
    if id is None:
        return None
    transport = unit_in_play(action, action.side, id, "/transportId", False)
    if not transport.has_armour or transport.state is unit.state:
        transport.forbid("embarking", "NOT_A_TRANSPORT", "carries nobody.", "/transportId")
    action.check_rules(embark, transports.boarding(unit, transport), "/transportId")
    return transport


def _is_senior(unit: TrackedUnit) -> bool:
    return Rank.SENIOR_LEADER in unit.profile.activates_as


def _is_drop_pod(transport: TrackedUnit) -> bool:
    return "drop-pod-assault" in transport.rules.certain


def _describe(action: CocAction, unit: TrackedUnit, units: Units) -> None:
    units.assumed["quality"] = action.side.coc.quality.value
    units.assumed["withSeniorLeader"] = any(map(_is_senior, unit.with_characters))
    reserve = reserves.waiting(unit)
    if reserve and reserve.returning_by:
        units.known["returningBy"] = reserve.returning_by.value
    if not units.allies:
        units.assumed |= unit.traits("specialRules", "movementTypes")
    for transport in units.allies:
        capacity = transport.profile.unit and transport.profile.unit.capacity
        units.assumed["transport"] = {"capacity": capacity or unit.all_models, "dropPod": _is_drop_pod(transport)}
    if not action.board.turn:
        units.assumed["fromPatrolMarker"] = units.known["fromPatrolMarker"] = True
    if action.guided:
        behind = (each for each in units_left(action, action.side) if not each.state.deployed)
        units.known["noSeniorLeaderOffTable"] = not any(map(_is_senior, behind))


class Landing(CocPlay):
    operation = deep_strike_landing
    input = charges.EngagingUnit
    optional_fields = ("/offTableBy",)

    def check_able(self, seat: AnySeat, unit: TrackedUnit, *, freely: bool) -> None:
        super().check_able(seat, unit, freely=freely)
        if freely and remembers(seat):
            unit.forbid("landing", "NOT_DUE", "has made no deep strike.")

    def check_units(self, action: CocAction, units: Units) -> None:
        if units.remembered:
            charges.target_of(action, units)
            watch = any(each.has(ConditionCode.OVERWATCH) and each.models for each in action.other.units)
            units.assumed["enemyOnOverwatch"] = watch

    def is_binding(self, seat: CocSeat, input: JsonObject) -> bool:
        return remembers(seat) and "unitId" in input

    def due_offers(self, seat: CocSeat, due: MatchDue) -> Iterator[MatchOffer]:
        yield self.due_offer(seat, due)
        unit = self.is_binding(seat, due.input) and unit_in_play(seat, seat.side, due.input["unitId"], "/unitId")
        if unit and charges.can_engage(unit) and (enemies := ids(fighting.attackable(seat))):
            fields = (self.choice("/targetUnitId", enemies), self.field("/enemyDistance", required=True))
            yield self.expected_offer(f"{unit.name} lands near the enemy", *fields, input=due.input)

    def affect(self, action: CocAction, units: Units, outcome: DeepStrikeLandingOutcome) -> None:
        if not (unit := units.unit):
            return
        carrier = _carrier(unit)
        for each in carrier.everyone_with_it:
            each.deployed = outcome.on_table
        if remembers(action) and not outcome.on_table:
            force, id = action.side.coc, unit.id
            back = CocReserve(unit_id=id, returning_by=action.input_of(deep_strike_landing).off_table_by)
            force.reserves = (*(each for each in force.reserves if each.unit_id != id), back)
            if outcome.pod_lost and carrier.has_armour:
                carrier.lose(1)

    def follow_up(self, action: CocAction, units: Units, outcome: DeepStrikeLandingOutcome) -> None:
        """A remembered unit that has left the table needs a new order, so its return is not due."""
        if not (unit := units.remembered):
            super().follow_up(action, units, outcome)
            return
        add_dues(action, (due for due in outcome.due if due.operation == "shooting"), _carrier(unit))
        phrase = "lands" if outcome.on_table else f"scatters off the table{', and loses its pod' * outcome.pod_lost}"
        if outcome.engages:
            phrase += charges.declare(action, unit, charges.target_of(action, units))
        action.text = f"{action.player}'s {unit.name} {phrase}."


def _carrier(unit: TrackedUnit) -> TrackedUnit:
    return transports.transport_of(unit) if unit.state.embarked_in else unit
