"""An army: what the importer gives, and what `check-army` and `convert-army` take."""

from collections import Counter
from collections.abc import Iterable
from enum import auto
from typing import Annotated, Self

from pydantic import Field, model_validator

from umpire.games.inputs import Characteristic, MovementTypes, Vehicle
from umpire.games.wh40k.army_profiles import (
    MAX_MODELS,
    MAX_NAMES,
    ArmyMeleeWeapon,
    ArmyWeapon,
    Names,
    Printed,
    StatLine,
    Types,
    WeaponModes,
)
from umpire.games.wh40k.combat.inputs import Combatant
from umpire.games.wh40k.harm.targets import TargetUnit
from umpire.games.wh40k.shooting.inputs import FiredWeapon, Firer
from umpire.games.wh40k.unit_types import UnitType
from umpire.wire.errors import did_you_mean, quoted
from umpire.wire.model import Code, Model, Name, invalid

MAX_UNITS = 3000
MAX_WEAPONS = 1000
MAX_WARNINGS = 1000
MAX_COST = 1_000_000

Cost = Annotated[float, Field(ge=-MAX_COST, le=MAX_COST)]
UnitIds = Annotated[tuple[Name, ...], Field(max_length=MAX_UNITS)]


class Role(Code):
    """A unit's place on the force organisation chart. NO_SLOT takes none; OTHER is a slot that Umpire does not know."""

    HQ = auto()
    TROOPS = auto()
    ELITES = auto()
    FAST_ATTACK = auto()
    HEAVY_SUPPORT = auto()
    DEDICATED_TRANSPORT = auto()
    FORTIFICATION = auto()
    LORD_OF_WAR = auto()
    NO_SLOT = auto()
    OTHER = auto()

    @property
    def printed(self) -> str:
        return "HQ" if self is Role.HQ else self.words.title().replace(" Of ", " of ")


class ReadyInputs(Model):
    """A unit in the forms that attacks take, at full strength. A form that its stat lines cannot fill is null."""

    firer: Firer | None = None
    """The `firer` of `shooting`."""
    weapons: Annotated[tuple[FiredWeapon, ...], Field(max_length=MAX_NAMES)] = ()
    """The `weapons` of its usual volley: each gun in its first mode, and pistols for models with no gun."""
    target: TargetUnit | None = None
    """The `target` of `shooting`. For a vehicle, one model from the front."""
    combatant: Combatant | None = None
    """The `attacker` or `defender` of `close-combat`. For a vehicle, one model."""


class ArmyUnit(Model):
    """One unit. A transport or a retinue is a unit of its own, with a `parentId`."""

    id: Name
    """Unique in the army."""
    name: Name
    """The unit's name: the player's own, if the roster has one."""
    entry_name: Name | None = None
    """What its codex calls it, if the player has renamed it."""
    role: Role
    """Its battlefield role."""
    points: Cost = 0
    """Its cost with all upgrades, without that of its transport or retinue."""
    models: Annotated[int, Field(ge=0, le=MAX_MODELS)] = 1
    """How many models it has. Left at 1, it is as many as its stat lines count."""
    detachment_id: Name | None = None
    """The detachment that it belongs to."""
    parent_id: Name | None = None
    """The unit that it was bought with. It then takes no slot of its own."""
    unit_types: Types = ()
    """Its unit type or vehicle type."""
    movement_types: MovementTypes = ()
    """The ids of its movement types, as `movement` and `leadership` take them."""
    vehicle: Vehicle | None = None
    """How it moves, if it is a vehicle. The importer goes by its type, as the ruling `vehicle-drive` says."""
    leadership: Characteristic | None = None
    """The highest Leadership of its models."""
    capacity: Annotated[int, Field(ge=0, le=MAX_MODELS)] | None = None
    """How many models it can carry, where the roster says."""
    fire_points: Annotated[int, Field(ge=0, le=MAX_MODELS)] | None = None
    """How many passengers can fire from it, where the roster gives a number."""
    special_rules: Names = ()
    """Its special rules, as printed."""
    other_wargear: Names = ()
    """Its wargear, powers and traits that are neither a weapon nor a known rule. The players apply these."""
    stat_lines: Annotated[tuple[StatLine, ...], Field(max_length=MAX_MODELS)] = ()
    """Its models, leaders among them."""
    weapons: Annotated[tuple[ArmyWeapon, ...], Field(max_length=MAX_WEAPONS)] = ()
    """Every ranged weapon that it has."""
    melee_weapons: Annotated[tuple[ArmyMeleeWeapon, ...], Field(max_length=MAX_WEAPONS)] = ()
    """Every close combat weapon that it has."""
    weapon_modes: Annotated[tuple[WeaponModes, ...], Field(max_length=MAX_WEAPONS)] = ()
    """Which of those are ways to use one weapon."""
    ready: ReadyInputs | None = None
    """The unit as inputs of other operations. The importer works these out, and a comparison attacks with them."""

    def is_a(self, *types: UnitType) -> bool:
        """Whether it has any of the types."""
        return any(kind in self.unit_types for kind in types)


class Detachment(Model):
    """One force of a roster."""

    id: Name
    """Unique among the detachments."""
    name: Name
    """Its kind, such as Combined Arms Detachment."""
    faction: Name | None = None
    """The catalogue that its units come from."""
    custom_name: Name | None = None
    """The name that the player gave it."""
    special_rules: Names = ()
    """The rules listed for the whole force. No unit is given them, as a roster does not say which have them."""


class Formation(Model):
    """Units that are fielded together from one datasheet."""

    name: Name
    """The datasheet's name."""
    cost: Annotated[int, Field(ge=0, le=MAX_COST)] = 0
    """What it costs on top of its units."""
    unit_ids: Annotated[UnitIds, Field(min_length=1)]
    """Its units."""
    special_rules: Names = ()
    """The datasheet's own rules. The importer gives its units those that the ruleset knows."""


class WarningCode(Code):
    """Why a warning was given: a text cannot be read, a value is missing, or the importer had to assume one."""

    UNREADABLE = auto()
    MISSING = auto()
    ASSUMED = auto()


class RosterWarning(Model):
    """Something in a roster that could not be read, or had to be assumed."""

    code: WarningCode
    """The kind of trouble."""
    unit_id: Name | None = None
    """The unit's id, or null if it concerns the whole roster."""
    unit: Name | None = None
    """The unit's name."""
    field: Name
    """The field that is affected, such as `range`."""
    text: Printed
    """What the roster has there."""
    message: Printed
    """All of this in a sentence, with what was done about it."""


class Army(Model):
    """An army list, imported from a roster or written by an army builder."""

    name: Name
    """The list's name."""
    game: Name | None = None
    """The game system that the roster names."""
    points: Cost | None = None
    """The total that the list declares. `check-army` adds up the units for itself."""
    points_limit: Cost | None = None
    """The limit that the list was built to."""
    detachments: Annotated[tuple[Detachment, ...], Field(max_length=MAX_UNITS)] = ()
    """Its detachments."""
    formations: Annotated[tuple[Formation, ...], Field(max_length=MAX_UNITS)] = ()
    """The formations that the list marks."""
    units: Annotated[tuple[ArmyUnit, ...], Field(max_length=MAX_UNITS)]
    """Its units, each followed by its transport and retinue."""
    warnings: Annotated[tuple[RosterWarning, ...], Field(max_length=MAX_WARNINGS)] = ()
    """What the importer could not read, or had to assume."""

    def unit_names(self) -> dict[str, str]:
        """What to call each unit, under its id. Namesakes are numbered."""
        names: dict[str, str] = {}
        uses: Counter[str] = Counter()
        taken = set()
        for unit in self.units:
            name = unit.name
            while name in taken:
                uses[unit.name] += 1
                name = f"{unit.name} #{uses[unit.name] + 1}"
            taken.add(name)
            names[unit.id] = name
        return names

    @model_validator(mode="after")
    def _references_hold(self) -> Self:
        detachments = _distinct((detachment.id for detachment in self.detachments), "detachments")
        _distinct((unit.id for unit in self.units), "units")
        units = {unit.id: unit for unit in self.units}
        for index, unit in enumerate(self.units):
            if unit.detachment_id is not None and unit.detachment_id not in detachments:
                detail = f"There is no detachment {quoted(unit.detachment_id)}."
                raise invalid("UNKNOWN_DETACHMENT", detail, "units", index, "detachmentId")
            if unit.parent_id is not None:
                require_unit(unit.parent_id, units, "units", index, "parentId")
        _check_parents(units)
        check_formations(self.formations, units)
        return self


def require_unit(unit_id: str, units: dict[str, ArmyUnit], *below: str | int) -> None:
    """For a validator: refuse an id that is no unit's."""
    if unit_id not in units:
        detail = f"The army has no unit with the id {quoted(unit_id)}.{did_you_mean(unit_id, units)}"
        raise invalid("UNKNOWN_UNIT", detail, *below)


def check_formations(formations: Iterable[Formation], units: dict[str, ArmyUnit]) -> None:
    """For a validator: each member of a formation is a unit of the army, and in no other formation."""
    taken = set()
    for index, formation in enumerate(formations):
        for place, unit_id in enumerate(formation.unit_ids):
            require_unit(unit_id, units, "formations", index, "unitIds", place)
            if unit_id in taken:
                detail = f"The unit {quoted(unit_id)} is in a formation already."
                raise invalid("DUPLICATE_ID", detail, "formations", index, "unitIds", place)
            taken.add(unit_id)


def _distinct(ids: Iterable[str], field: str) -> set[str]:
    seen = set()
    for index, name in enumerate(ids):
        if name in seen:
            raise invalid("DUPLICATE_ID", f"The id {quoted(name)} is used twice.", field, index, "id")
        seen.add(name)
    return seen


def _check_parents(units: dict[str, ArmyUnit]) -> None:
    """Units that were bought with each other would take no slot at all."""
    rooted: set[str | None] = {None}
    for index, unit in enumerate(units.values()):
        chain: set[str | None] = set()
        link: str | None = unit.id
        while link is not None and link not in rooted:
            if link in chain:
                raise invalid("CIRCULAR_PARENT", "A unit cannot be bought with itself.", "units", index, "parentId")
            chain.add(link)
            link = units[link].parent_id
        rooted |= chain
