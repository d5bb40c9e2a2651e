"""The two kinds of file in a ruleset's folder."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from umpire.rulebook.movement import MovementType, VehicleMovement
from umpire.rulebook.record import Id, Kind, Prose, Record
from umpire.rulebook.rules import Chart, Rule, Ruling
from umpire.rulebook.stratagems import Stratagem
from umpire.rulebook.weapons import WeaponCategory
from umpire.wire.errors import did_you_mean
from umpire.wire.model import OMIT_NULL, Model, Name

_VERSION = r"(0|[1-9][0-9]{0,5})\.(0|[1-9][0-9]{0,5})\.(0|[1-9][0-9]{0,5})"
Version = Annotated[str, Field(pattern=f"^{_VERSION}$")]
Pinned = Annotated[str, Field(pattern=f"^[a-z0-9-]+@{_VERSION}$", max_length=101)]

# Each list's name in a file, with the kind and the model of its records.
LISTS: dict[str, tuple[Kind, type[Record]]] = {
    "stratagems": (Kind.STRATAGEM, Stratagem),
    "movementTypes": (Kind.MOVEMENT_TYPE, MovementType),
    "vehicleMovements": (Kind.VEHICLE_MOVEMENT, VehicleMovement),
    "weaponCategories": (Kind.WEAPON_CATEGORY, WeaponCategory),
    "tables": (Kind.TABLE, Chart),
    "rules": (Kind.RULE, Rule),
    "rulings": (Kind.RULING, Ruling),
}


def suggested_ruleset(name: str, loaded: Iterable[str]) -> str:
    """A suggestion from some pinned names, as `did_you_mean` words it. A like version makes no ruleset alike."""
    id, at, _ = name.partition("@")
    newest = {each.partition("@")[0]: each for each in loaded}
    near = did_you_mean(id, newest)
    return next((f' Did you mean "{pinned}"?' for each, pinned in newest.items() if at and f'"{each}"' in near), near)


class Manifest(Model):
    """A ruleset's `ruleset.json`. Every other JSON file in or under its folder holds records."""

    id: Id
    """The ruleset's id."""
    version: Version
    """Its version, as major.minor.patch."""
    name: Name
    """Its title."""
    summary: Prose
    """What it is."""
    authors: tuple[Name, ...] = ()
    """Who wrote or published the rules."""
    extends: Annotated[tuple[Pinned, ...], Field(max_length=20)] = ()
    """The rulesets that it builds on, each as id@version. Where two differ, the later wins."""
    revises: Annotated[Version | None, OMIT_NULL] = None
    """An earlier version of this ruleset. This one has all its records, and states only what changes."""

    @property
    def pinned(self) -> str:
        return f"{self.id}@{self.version}"

    @property
    def revised(self) -> str | None:
        """The earlier version, as id@version."""
        return self.revises and f"{self.id}@{self.revises}"

    @property
    def needs(self) -> dict[str, str]:
        """The rulesets that it cannot be loaded without, by the JSON pointer of the field that names each."""
        bases = {f"/extends/{index}": base for index, base in enumerate(self.extends)}
        return bases | ({"/revises": self.revised} if self.revised else {})


class RecordFile(Model):
    """Some of a ruleset's records. They may be spread over its files in any way."""

    stratagems: tuple[Stratagem, ...] = ()
    """Stratagems."""
    movement_types: tuple[MovementType, ...] = ()
    """Movement types."""
    vehicle_movements: tuple[VehicleMovement, ...] = ()
    """Rows of the vehicle movement table."""
    weapon_categories: tuple[WeaponCategory, ...] = ()
    """Weapon categories."""
    tables: tuple[Chart, ...] = ()
    """Tables."""
    rules: tuple[Rule, ...] = ()
    """Rules."""
    rulings: tuple[Ruling, ...] = ()
    """Rulings."""
