"""Tanks that drive through a unit, or into a vehicle."""

from collections.abc import Iterator

from umpire.games.wh40k.harm.targets import Facing
from umpire.games.wh40k.match.firing import can_be_shot
from umpire.games.wh40k.match.lookup import ids, units_on_table
from umpire.games.wh40k.match.offering import UnitOffer
from umpire.games.wh40k.match.participants import UnitAndTarget, Units
from umpire.games.wh40k.match.play import UnitPlay
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.games.wh40k.ram import RamOutcome, ram
from umpire.games.wh40k.tank_shock import TankShockOutcome, tank_shock
from umpire.games.wh40k.unit_types import UnitType
from umpire.matches.action import AnyAction
from umpire.matches.seat import AnySeat
from umpire.matches.state import OfferField
from umpire.rulebook.movement import Rate
from umpire.wire.documents import JsonObject


class RammingUnits(UnitAndTarget):
    """The tank of a registered army that rams, and the vehicle that it rams."""

    facing: Facing = Facing.FRONT
    """The side of the target that it touches."""


class Collision(UnitPlay):
    acts = moves_the_unit = True
    of_vehicles: bool
    """Whether its targets are vehicles."""

    def worth_offering(self, unit: TrackedUnit) -> bool:
        return unit.is_a(UnitType.TANK) and can_be_shot(unit)

    def check_units(self, action: AnyAction, units: Units) -> None:
        if units.target and not self.can_be_hit(units.target):
            reason = f"cannot be the target of a {self.label.lower()}."
            units.target.forbid("tank-shock", "WRONG_TARGET", reason, "/targetUnitId")

    def can_be_hit(self, unit: TrackedUnit) -> bool:
        tests = self.of_vehicles or (unit.leadership and not unit.state.locked_with)
        return unit.has_armour == self.of_vehicles and bool(tests) and can_be_shot(unit)

    def unit_offers(self, seat: AnySeat, units: list[TrackedUnit]) -> Iterator[UnitOffer]:
        if targets := ids(each for each in units_on_table(seat, seat.other) if self.can_be_hit(each)):
            yield UnitOffer(units, (self.choice("/targetUnitId", targets),))


def _colliding(unit: TrackedUnit, facing: Facing = Facing.FRONT) -> JsonObject:
    hull = unit.as_target({"facing": facing.value})[1]
    kept = ("name", "armour", "hullPoints", "invulnerableSave", "openTopped", "flyer", "specialRules", "states")
    kinds = {"tank": unit.is_a(UnitType.TANK), "skimmer": unit.is_a(UnitType.SKIMMER, UnitType.HOVER)}
    heavy = unit.is_a(UnitType.HEAVY, UnitType.SUPER_HEAVY)
    return {name: hull[name] for name in kept if name in hull} | kinds | {"heavy": heavy}


class TankShock(Collision):
    operation = tank_shock
    input = UnitAndTarget
    of_vehicles = False
    optional_fields = ("/deathOrGlory",)

    def describe(self, unit: TrackedUnit, units: Units) -> None:
        units.assumed["tank"] = _colliding(unit)

    def describe_target(self, target: TrackedUnit, units: Units) -> None:
        traits = target.traits("movementTypes", "specialRules") | target.standing() | target.states()
        units.known["unit"] = target.shock_state("shock") | {"models": target.state.models}
        units.assumed["unit"] = traits | {"leadership": target.leadership}

    def affect(self, action: AnyAction, units: Units, outcome: TankShockOutcome) -> None:
        if tank := units.unit:
            tank.state.rate = tank.state.rate or Rate.MOVE_AND_FIRE
            if outcome.tank_harm:
                tank.suffer(outcome.tank_harm)
        if target := units.target:
            target.state.broken |= not outcome.passed
            target.lose(int(outcome.model_removed))

    def unit_phrase(self, units: Units, outcome: TankShockOutcome) -> str:
        result = "holds" if outcome.passed else f'falls back {outcome.fall_back}"'
        return f"drives at {units.target.name if units.target else 'a unit'}, which {result}"


class Ram(Collision):
    operation = ram
    input = RammingUnits
    of_vehicles = True

    def extra_fields(self, seat: AnySeat) -> list[OfferField]:
        return [self.field("/facing", required=True), self.field("/distance", required=True, minimum=1)]

    def describe(self, unit: TrackedUnit, units: Units) -> None:
        units.assumed["rammer"] = _colliding(unit)

    def describe_target(self, target: TrackedUnit, units: Units) -> None:
        units.assumed["target"] = _colliding(target, units.named_as(RammingUnits).facing)

    def affect(self, action: AnyAction, units: Units, outcome: RamOutcome) -> None:
        if units.unit:
            units.unit.state.rate = Rate.NORMAL
        for unit, harm in ((units.unit, outcome.rammer_harm), (units.target, outcome.target_harm)):
            if unit and harm:
                unit.suffer(harm)

    def unit_phrase(self, units: Units, outcome: RamOutcome) -> str:
        return f"rams {units.target.name if units.target else 'a vehicle'}{', which dodges' * outcome.dodged}"
