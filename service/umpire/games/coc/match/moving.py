"""A unit's move, and the extra move that some have."""

from collections.abc import Iterator

from umpire.games.coc.match import charges, teams
from umpire.games.coc.match.play import InPhase
from umpire.games.coc.match.state import CocAction, CocSeat
from umpire.games.coc.moving.assault_move import AssaultMoveOutcome, assault_move, assault_move_type
from umpire.games.coc.moving.operation import MovementOutcome, movement
from umpire.games.wh40k.match import collisions, fighting, transports
from umpire.games.wh40k.match.lookup import grouped, ids
from umpire.games.wh40k.match.offering import UnitOffer
from umpire.games.wh40k.match.participants import Units
from umpire.games.wh40k.match.state import ConditionCode, MatchTeam, remembers
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.games.wh40k.unit_types import UnitType
from umpire.matches.state import OfferField
from umpire.rulebook.movement import Rate
from umpire.rulebook.vocabulary import Permission
from umpire.wire.documents import JsonObject

_LABELS = {
    Rate.TACTICAL: "Tactically: better cover, no fire",
    Rate.MOVE_AND_FIRE: "Move and fire",
    Rate.NORMAL: "Normal move",
    Rate.AT_THE_DOUBLE: "At the double",
}


class Moving(InPhase):
    acts = moves_the_unit = True

    def check_unit(self, seat: CocSeat, unit: TrackedUnit) -> None:
        super().check_unit(seat, unit)
        state = unit.state
        if "deployment" in state.done_this_phase and (remembers(seat) or self.name == movement.name):
            unit.forbid("just-deployed", "JUST_DEPLOYED", "has just deployed.")
        if not remembers(seat):
            return
        if seat.board.coc.phase <= seat.board.coc.halted_through:
            seat.forbid("random-events", "HALTED", "A random event keeps every unit from moving.", "/unitId")
        if unit.is_a(UnitType.IMMOBILE):
            unit.forbid("vehicle-damage", "IMMOBILE", "cannot move.")
        if not {"tank-shock", "ram"}.isdisjoint(state.done_this_phase):
            unit.forbid("once-a-phase", "ALREADY_ACTED", "has moved in this phase.")


class Approach(Moving):
    """A move that can end in engagement range."""

    def check_units(self, action: CocAction, units: Units) -> None:
        if units.remembered:
            charges.target_of(action, units)

    def with_charges(self, seat: CocSeat, units: list[TrackedUnit], *fields: OfferField) -> Iterator[UnitOffer]:
        """The plain move, and the same move to engage an enemy."""
        yield UnitOffer(units, fields)
        if enemies := ids(fighting.attackable(seat)):
            target = self.choice("/targetUnitId", enemies)
            engaging = (*(each for each in fields if each.pointer != "/turboBoost"), target)
            distance = self.field("/enemyDistance", required=True)
            yield UnitOffer(list(filter(charges.can_engage, units)), (*engaging, distance), f"{self.label}, to engage")

    def follow_up(self, action: CocAction, units: Units, outcome: MovementOutcome | AssaultMoveOutcome) -> None:
        if not (unit := units.remembered):
            super().follow_up(action, units, outcome)
        elif outcome.engages:
            action.text += charges.declare(action, unit, charges.target_of(action, units)) + "."
        else:
            action.text += "."


class MovingTeams(charges.EngagingUnit, teams.OneTeam):
    """The unit of a registered army that moves."""


class Movement(Approach):
    operation = movement
    input = MovingTeams
    by_teams = True
    fills = dict.fromkeys(("movementTypes", "vehicle", "shock", "pinned", "broken"), ())
    optional_fields = ("/terrain", "/obstacle")

    def check_units(self, action: CocAction, units: Units) -> None:
        super().check_units(action, units)
        if not (unit := units.remembered):
            return
        teams.name_the_ready_team(unit, self.name, units)
        fired = _rate_when_it_fired(unit, teams.acting(unit.state, units))
        if fired and action.input.get("rate") not in (None, fired, Rate.STATIONARY):
            reason = f"has fired at the rate {fired.value}, so that is how it moves."
            unit.forbid("weapon-table", "ALREADY_FIRED", reason, "/rate")

    def unit_offers(self, seat: CocSeat, units: list[TrackedUnit]) -> Iterator[UnitOffer]:
        def options(unit: TrackedUnit) -> tuple[tuple[Rate, ...], tuple[OfferField, ...]]:
            boosts = _allows(unit, Rate.AT_THE_DOUBLE, turboBoost=True)
            return _rates(unit), (*teams.choice(unit.state, self.name), *[self.field("/turboBoost")] * boosts)

        for (rates, more), alike in grouped(units, options).items():
            if rates:
                values, labels = tuple(each.value for each in rates), tuple(map(_LABELS.get, rates))
                rate = self.field("/rate", required=True, options=values, labels=labels)
                yield from self.with_charges(seat, alike, rate, *more)

    def describe(self, unit: TrackedUnit, units: Units) -> None:
        units.known |= unit.shock_state("shock", "pinned", "broken")
        units.assumed |= _mover(unit) if remembers(unit.seat) else unit.traits("movementTypes", "vehicle")

    def affect(self, action: CocAction, units: Units, outcome: MovementOutcome) -> None:
        if not (unit := units.unit):
            return
        unit.gain_shock(outcome.shock_gained)
        if remembers(action):
            self._remember(action, unit, teams.acting(unit.state, units), outcome)
            return
        unit.immobilise(outcome.immobilised)
        if unit.profile.teams == 1:
            unit.state.rate = action.input_of(movement).rate

    def _remember(self, action: CocAction, unit: TrackedUnit, moved: list[MatchTeam], outcome: MovementOutcome) -> None:
        request = action.input_of(movement)
        phrase = f'moves up to {outcome.distance}"' if outcome.distance else "stays where it is"
        action.text = f"{action.player}'s {teams.name_of(unit.state, moved)} {phrase}"
        stood = request.rate is Rate.STATIONARY
        teams.record(unit, moved, self.name, (stood and teams.rate_of(unit.state, moved)) or request.rate)
        if not stood:
            teams.remove_markers(unit.state, moved)
        if request.rate is Rate.TACTICAL:
            teams.go_tactical(unit, moved)
        if request.turbo_boost:
            unit.gain_until_next_turn(ConditionCode.TURBO_BOOSTED)
        if request.rate is Rate.AT_THE_DOUBLE and unit.has_armour and not unit.is_a(UnitType.WALKER):
            unit.gain_until_next_turn(ConditionCode.FLAT_OUT)
        if outcome.immobilised:
            unit.take_damage(False, outcome.hull_points_lost or 0, ["IMMOBILISED"])

    def phrase(self, outcome: MovementOutcome) -> str:
        return f'moves a unit up to {outcome.distance}"{", and is immobilised" * outcome.immobilised}'


def _mover(unit: TrackedUnit) -> JsonObject:
    mover, state = unit.traits("movementTypes", "vehicle", "specialRules"), unit.state
    if state.left_transport and "disembark" in state.done_this_phase:
        transport = transports.transport_of(unit, state.left_transport)
        left, ramp = transports.as_left(transport), transport.always_has(Permission.CHARGE_AFTER_DISEMBARKING)
        mover["disembark"] = {"transportMoved": left["moved"], "openTopped": left["openTopped"], "assaultRamp": ramp}
    return mover


def _allows(unit: TrackedUnit, rate: Rate, **more: bool) -> bool:
    input = _mover(unit) | unit.shock_state("pinned", "broken") | {"rate": rate.value} | more
    return unit.accepted_by(movement, repr(input), lambda: input)


def _rate_when_it_fired(unit: TrackedUnit, moving: list[MatchTeam]) -> Rate | None:
    """A unit that fires first has said how it will move."""
    if moving:
        return next((team.rate for team in moving if "shooting" in team.done_this_phase), None)
    return unit.state.rate if "shooting" in unit.state.done_this_phase else None


def _rates(unit: TrackedUnit) -> tuple[Rate, ...]:
    fired = _rate_when_it_fired(unit, teams.ready(unit.state, movement.name))
    return tuple(rate for rate in _LABELS if fired in (None, rate) and _allows(unit, rate))


class AssaultMove(Approach):
    operation = assault_move
    input = charges.EngagingUnit
    fills = dict.fromkeys(("movementTypes", "shock"), ())

    def check_unit(self, seat: CocSeat, unit: TrackedUnit) -> None:
        super().check_unit(seat, unit)
        if remembers(seat):
            seat.check_rules(movement, unit.shock_state("pinned", "broken") | {"rate": Rate.NORMAL.value}, "/unitId")

    def worth_offering(self, unit: TrackedUnit) -> bool:
        types = unit.traits("movementTypes").get("movementTypes", ())
        return assault_move_type(unit.seat.ruleset, types) is not None

    def expected(self, seat: CocSeat) -> bool:
        return seat.guided

    def unit_offers(self, seat: CocSeat, units: list[TrackedUnit]) -> Iterator[UnitOffer]:
        return self.with_charges(seat, [each for each in units if each.state.done_this_phase])

    def describe(self, unit: TrackedUnit, units: Units) -> None:
        units.known |= unit.shock_state("shock")
        units.assumed |= unit.traits("movementTypes")
        if unit.state.has(ConditionCode.TURBO_BOOSTED):
            units.known["turboBoosted"] = True

    def affect(self, action: CocAction, units: Units, outcome: AssaultMoveOutcome) -> None:
        if unit := units.remembered:
            teams.remove_markers(unit.state)
            action.text = f"{action.player}'s {unit.name} makes an assault move of up to {outcome.distance}\""

    def phrase(self, outcome: AssaultMoveOutcome) -> str:
        return f'moves a unit up to {outcome.distance}"'


class Collision(Moving):
    """It takes the place of the tank's move."""

    def expected(self, seat: CocSeat) -> bool:
        return False

    def check_unit(self, seat: CocSeat, unit: TrackedUnit) -> None:
        super().check_unit(seat, unit)
        if not {movement.name, "shooting"}.isdisjoint(unit.state.done_this_phase):
            unit.forbid("once-a-phase", "ALREADY_ACTED", "has moved or fired.")


class TankShock(Collision, collisions.TankShock):
    pass


class Ram(Collision, collisions.Ram):
    pass
