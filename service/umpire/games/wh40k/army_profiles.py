"""The stat lines and weapons of an army's unit."""

import re
from functools import lru_cache
from typing import Annotated

from pydantic import Field

from umpire.games.inputs import Characteristic, ModelCount, Save
from umpire.games.wh40k.characteristics import MAX_CHARACTERISTIC
from umpire.games.wh40k.harm.targets import Ap
from umpire.games.wh40k.spelling import MAX_TEXT, ProfileError
from umpire.games.wh40k.unit_types import UnitType
from umpire.games.wh40k.weapon_types import WeaponType, read_weapon_type
from umpire.wire.model import Inches, Model, Name

MAX_MODELS = 1000
MAX_NAMES = 100
_GRENADE = re.compile(r"(grenade|bomb)s?\s*(\(.*\)|- .*)?$", re.IGNORECASE)

Stat = Annotated[int, Field(ge=0, le=MAX_CHARACTERISTIC)]
Printed = Annotated[str, Field(max_length=MAX_TEXT)]
Names = Annotated[tuple[Name, ...], Field(max_length=MAX_NAMES)]
Types = Annotated[tuple[UnitType, ...], Field(max_length=len(UnitType))]


class ArmyWeapon(Model):
    """A unit's ranged weapons of one kind, in the form that `shooting` takes."""

    name: Name
    """The weapon's name."""
    count: ModelCount = 1
    """How many the unit has."""
    type: Printed
    """Its type. What the numbers below cannot say stands among its rules: `Template`, `Minimum Range 12"`, `AP D6`."""
    range: Inches | None = None
    """Its range: a template's length, 10000 if unlimited, null if a roll or its own rules decide."""
    strength: Characteristic | None = None
    """Its Strength, or null if a roll or its own rules decide."""
    ap: Ap | None = None
    """Its AP, or null for none."""
    category: Name | None = None
    """The category that its type names, such as `rapid-fire`."""

    @property
    def read_type(self) -> WeaponType | None:
        """None if its type cannot be read."""
        try:
            return read_weapon_type(self.type)
        except ProfileError:
            return None

    @property
    def special_rules(self) -> tuple[str, ...]:
        return kind.special_rules if (kind := self.read_type) else ()


class ArmyMeleeWeapon(Model):
    """A unit's close combat weapons of one kind."""

    name: Name
    """The weapon's name."""
    count: ModelCount = 1
    """How many the unit has."""
    strength: Characteristic | None = None
    """A Strength of its own, or null if it uses its bearer's."""
    strength_multiplier: Annotated[int, Field(ge=1, le=9)] = 1
    """What multiplies its bearer's Strength."""
    strength_bonus: Annotated[int, Field(ge=-9, le=9)] = 0
    """What is then added."""
    ap: Ap | None = None
    """Its AP, or null for none."""
    special_rules: Names = ()
    """Its special rules, as printed."""


class WeaponModes(Model):
    """Entries that are ways to use one weapon, such as a launcher's two missiles. One is used at a time."""

    weapons: Names
    """The names of the entries."""


class StatLine(Model):
    """Models of a unit that have the same profile and equipment. A characteristic that they lack is null."""

    name: Name
    """What the models are called."""
    count: ModelCount = 1
    """How many there are."""
    leader: bool = False
    """Whether they are characters, such as a sergeant."""
    unit_types: Types = ()
    """Their unit type or vehicle type."""
    weapon_skill: Stat | None = None
    """WS."""
    ballistic_skill: Stat | None = None
    """BS."""
    strength: Stat | None = None
    """S."""
    toughness: Stat | None = None
    """T."""
    wounds: Stat | None = None
    """W."""
    initiative: Stat | None = None
    """I."""
    attacks: Stat | None = None
    """A."""
    leadership: Stat | None = None
    """Ld."""
    save: Save | None = None
    """The armour save."""
    invulnerable_save: Save | None = None
    """The invulnerable save, from the profile or from wargear."""
    front: Stat | None = None
    """Front armour."""
    side: Stat | None = None
    """Side armour."""
    rear: Stat | None = None
    """Rear armour."""
    hull_points: Stat | None = None
    """HP."""
    weapons: Names = ()
    """The names of the unit's weapons, ranged or not, that each of these models carries."""
    special_rules: Names = ()
    """The special rules that they have beyond the unit's."""

    @property
    def has_profile(self) -> bool:
        return any((self.toughness, self.front, self.weapon_skill, self.ballistic_skill))


@lru_cache(maxsize=1024)
def is_grenade(name: str) -> bool:
    return bool(_GRENADE.search(name))


def is_main_gun(weapon: ArmyWeapon | ArmyMeleeWeapon) -> bool:
    return isinstance(weapon, ArmyWeapon) and weapon.category != "pistol" and not is_grenade(weapon.name)
