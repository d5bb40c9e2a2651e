"""The movement phase: moves, and tanks that drive at the enemy."""

from collections.abc import Iterator

from umpire.games.mayhem.match import steps
from umpire.games.mayhem.match.play import InPhase, MayhemPlay
from umpire.games.mayhem.match.state import MayhemAction, MayhemSeat
from umpire.games.mayhem.unit_move import UnitMoveOutcome, unit_move
from umpire.games.wh40k.match import collisions, hazards, wording
from umpire.games.wh40k.match.lookup import grouped
from umpire.games.wh40k.match.offering import UnitOffer
from umpire.games.wh40k.match.participants import OwnUnit, Units
from umpire.games.wh40k.match.state import ConditionCode, remembers
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.games.wh40k.tank_shock import TankShockOutcome
from umpire.games.wh40k.unit_types import UnitType
from umpire.rulebook.movement import Drive, Rate, Speed
from umpire.rulebook.vocabulary import Permission, Restriction

_SPEEDS = {Rate.MOVE_AND_FIRE: "at combat speed", Rate.NORMAL: "at cruising speed", Rate.AT_THE_DOUBLE: "flat out"}


class MovingUnit(OwnUnit):
    """The unit of a registered army that moves."""

    rate: Rate = Rate.MOVE_AND_FIRE
    """For a vehicle, MOVE_AND_FIRE is combat speed, NORMAL cruising speed, and AT_THE_DOUBLE flat out."""


class UnitMove(InPhase, hazards.TerrainMove):
    operation = unit_move
    input = MovingUnit
    acts = moves_the_unit = True
    optional_fields = ("/difficult", "/dangerous")
    stratagem_fields = ("/zone", "/crosses")
    in_steps = (steps.MOVEMENT,)

    def check_unit(self, seat: MayhemSeat, unit: TrackedUnit) -> None:
        super().check_unit(seat, unit)
        self.check_not_after(unit, "base-game", "deep-strike", "tank-shock", "ram")
        if remembers(seat) and not _rates(unit):
            unit.forbid("base-game", "IMMOBILE", "cannot move.")

    def check_units(self, action: MayhemAction, units: Units) -> None:
        unit, rate = units.remembered, units.named_as(MovingUnit).rate
        if unit and _drives(unit) and rate not in _rates(unit):
            reason = f"can now move only {' or '.join(_SPEEDS[each] for each in _rates(unit))}."
            unit.forbid("vehicle-top-speed", "TOO_FAST", reason, "/rate")

    def unit_offers(self, seat: MayhemSeat, units: list[TrackedUnit]) -> Iterator[UnitOffer]:
        for rates, vehicles in grouped(filter(_drives, units), _rates).items():
            labels = tuple(_SPEEDS[each].removeprefix("at ").capitalize() for each in rates)
            speed = self.field("/rate", required=True, options=tuple(each.value for each in rates), labels=labels)
            yield UnitOffer(vehicles, (speed,), "Move a vehicle")
        on_foot = (each for each in units if not _drives(each))
        for boosts, alike in grouped(on_foot, lambda each: each.always_has(Permission.TURBO_BOOST)).items():
            yield UnitOffer(alike, (self.field("/turboBoost"),) * boosts, "Move bikes" if boosts else "Move")

    def describe(self, unit: TrackedUnit, units: Units) -> None:
        super().describe(unit, units)
        units.known["troops"] = unit.profile.troops

    def affect(self, action: MayhemAction, units: Units, outcome: UnitMoveOutcome) -> None:
        if unit := units.remembered:
            rate = units.named_as(MovingUnit).rate if _drives(unit) else Rate.MOVE_AND_FIRE
            for each in unit.with_characters:
                each.state.rate = rate
            if rate is Rate.AT_THE_DOUBLE:
                unit.gain_until_next_turn(ConditionCode.FLAT_OUT)
            if action.input_of(unit_move).turbo_boost:
                unit.gain_until_next_turn(ConditionCode.TURBO_BOOSTED)
        super().affect(action, units, outcome)

    def phrase(self, outcome: UnitMoveOutcome) -> str:
        return f'moves a unit up to {outcome.distance:g}"{wording.terrain(outcome)}'

    def unit_phrase(self, units: Units, outcome: UnitMoveOutcome) -> str:
        drives = units.unit and _drives(units.unit)
        return f"moves {_SPEEDS[units.named_as(MovingUnit).rate]}" if drives else f'moves up to {outcome.distance:g}"'


def _drives(unit: TrackedUnit) -> bool:
    return unit.profile.traits.get("vehicle", {}).get("drive") not in (None, Drive.WALKER)


def _rates(unit: TrackedUnit) -> tuple[Rate, ...]:
    vehicle = unit.profile.traits.get("vehicle", {})
    if unit.is_a(UnitType.IMMOBILE, UnitType.BUILDING, UnitType.TERRAIN) or (unit.has_armour and not vehicle):
        return ()
    if not _drives(unit) or vehicle["speed"] == Speed.SLOW or unit.always_has(Restriction.COMBAT_SPEED_AT_MOST):
        return (Rate.MOVE_AND_FIRE,)
    used = any(each.left_transport == unit.id for each in unit.side.units)
    used |= any(each.embarked_in == unit.id and "embark" in each.done_this_turn for each in unit.side.units)
    return tuple(_SPEEDS)[: 3 if vehicle["speed"] == Speed.FAST and not used else 2]


class Collision(InPhase):
    """It takes the place of the tank's move."""

    in_steps = (steps.MOVEMENT,)

    def expected(self, seat: MayhemSeat) -> bool:
        return False

    def check_unit(self, seat: MayhemSeat, unit: TrackedUnit) -> None:
        self.check_free(unit)
        self.check_not_after(unit, "tank-shock", "unit-move", "deep-strike", "ram")


class TankShock(Collision, collisions.TankShock):
    """A tank shocks each unit in its path, and each of them once."""

    def can_be_hit(self, unit: TrackedUnit) -> bool:
        return self.name not in unit.state.done_this_phase and super().can_be_hit(unit)

    def affect(self, action: MayhemAction, units: Units, outcome: TankShockOutcome) -> None:
        super().affect(action, units, outcome)
        if units.target:
            units.target.state.done_this_phase += (self.name,)


class Ram(Collision, collisions.Ram):
    pass


class DangerousTerrain(MayhemPlay, hazards.DangerousTerrain):
    in_steps = steps.ANY_PHASE
    stratagem_fields = ("/zone",)


class Scatter(MayhemPlay, hazards.Scatter):
    in_steps = steps.ANY_PHASE
