"""What a unit's types and stat lines imply, for an importer and for an army that was written by hand."""

from collections.abc import Collection, Iterable, Sequence

from umpire.games.inputs import Vehicle
from umpire.games.wh40k.army import ArmyUnit, Role
from umpire.games.wh40k.army_profiles import MAX_MODELS, ArmyWeapon, StatLine
from umpire.games.wh40k.unit_types import UnitType, movement_types
from umpire.rulebook.movement import Drive, MovementType, Speed
from umpire.rulebook.ruleset import Ruleset

# As the ruling `vehicle-drive` has it: the first type that a vehicle has decides.
_DRIVES = {
    UnitType.WALKER: Drive.WALKER,
    **dict.fromkeys((UnitType.SKIMMER, UnitType.HOVER, UnitType.ANTIGRAV, UnitType.FLYER), Drive.SKIMMER),
    UnitType.TANK: Drive.TRACKED,
    UnitType.OPEN_TOPPED: Drive.WHEELED,
}
_SPEEDS = {
    **dict.fromkeys((UnitType.FAST, UnitType.FLYER), Speed.FAST),
    **dict.fromkeys((UnitType.SLOW, UnitType.HEAVY, UnitType.SUPER_HEAVY), Speed.SLOW),
}
_VEHICLES = frozenset(
    {UnitType.VEHICLE, UnitType.TANK, UnitType.WALKER, UnitType.SKIMMER, UnitType.FLYER, UnitType.SUPER_HEAVY}
)


def completed(unit: ArmyUnit, ruleset: Ruleset) -> ArmyUnit:
    """The unit, with the fields that were left out filled in from the others."""
    vehicle = unit.vehicle or vehicle_of(unit.stat_lines, unit.unit_types, unit.role)
    implied = () if vehicle else known_movement(ruleset, [*movement_types(unit.unit_types), *unit.special_rules])
    counted = min(sum(line.count for line in unit.stat_lines), MAX_MODELS)
    return unit.model_copy(
        update={
            "models": max(counted, 1) if unit.models == 1 else unit.models,
            "vehicle": vehicle,
            "movement_types": unit.movement_types or implied,
            "weapons": tuple(map(_with_category, unit.weapons)),
        }
    )


def vehicle_of(lines: Sequence[StatLine], types: Collection[UnitType], role: Role) -> Vehicle | None:
    # A gun's crew walks. A tank's commander and a chariot's rider do not.
    rides = not any(line.toughness for line in lines) or {UnitType.CHARIOT, UnitType.TANK} & set(types)
    if not rides or not _VEHICLES & set(types) or UnitType.BUILDING in types or role is Role.FORTIFICATION:
        return None
    drive = next((drive for kind, drive in _DRIVES.items() if kind in types), Drive.TRACKED)
    speed = next((speed for kind, speed in _SPEEDS.items() if kind in types), Speed.AVERAGE)
    return Vehicle(drive=drive, speed=speed)


def known_movement(ruleset: Ruleset, names: Iterable[str]) -> tuple[str, ...]:
    """The ids of those names that are movement types. A codex prints some of them, like Fleet, as special rules."""
    return tuple(dict.fromkeys(found.id for name in names if (found := ruleset.named(name, MovementType))))


def _with_category(weapon: ArmyWeapon) -> ArmyWeapon:
    kind = None if weapon.category else weapon.read_type
    return weapon.model_copy(update={"category": kind.category}) if kind else weapon
