"""A profile as a roster prints it. Its characteristics decide what it is, never the kind that it is given."""

from collections.abc import Hashable, Iterable
from functools import lru_cache
from typing import Any

_SPELLINGS = {
    "weaponSkill": ("ws",),
    "ballisticSkill": ("bs",),
    "strength": ("s", "str", "st"),
    "toughness": ("t",),
    "wounds": ("w",),
    "initiative": ("i",),
    "attacks": ("a",),
    "leadership": ("ld",),
    "save": ("sv", "armoursave", "armorsave"),
    "invulnerableSave": ("inv", "invsave", "invulnerable"),
    "front": ("f", "fa", "frontarmour", "frontarmor", "armourfront", "armorfront", "avfront"),
    "side": ("sa", "sidearmour", "sidearmor", "armourside", "armorside", "avside"),
    "rear": ("r", "ra", "reararmour", "reararmor", "armourrear", "armorrear", "avrear"),
    "hullPoints": ("hp",),
    "armour": ("armourvalue", "armorvalue", "av"),
    "unitTypes": ("unittype", "type", "vehicletype", "buildingtype"),
    "capacity": ("transportcapacity",),
}
_FIELDS = {spelling: name for name, spellings in _SPELLINGS.items() for spelling in (name.lower(), *spellings)}
_WEAPON_STRENGTH = ("strength", "str", "s")


class Profile:
    """A stat line, a weapon, or only a name and a text."""

    def __init__(self, name: str, kind: str, characteristics: Iterable[tuple[str, str]]) -> None:
        self.name = name
        self.kind = kind
        self.values = values = dict(characteristics)
        """Each characteristic's text, under its squeezed name. A name's second use ends in 2."""
        self.stats = stats = {field: values[key] for field, key in _layout(tuple(values)).items()}
        """The same texts, under the names that a stat line gives them."""
        self.is_vehicle = "front" in stats and "rear" in stats
        self.is_stat_line = ("toughness" in stats and "wounds" in stats) or self.is_vehicle or "armour" in stats
        self.is_weapon = "range" in values and "ap" in values and not values.keys().isdisjoint(_WEAPON_STRENGTH)
        self.readings: dict[Hashable, Any] = {}
        """What has been made of it so far. A roster's like profiles are one object, since squads repeat them."""

    def is_like(self, other: "Profile") -> bool:
        return (self.name, self.kind, self.values) == (other.name, other.kind, other.values)

    @property
    def text(self) -> str:
        return " ".join(self.values.values())

    @property
    def weapon_strength(self) -> str:
        return next(self.values[key] for key in _WEAPON_STRENGTH if key in self.values)


@lru_cache(maxsize=256)
def _layout(keys: tuple[str, ...]) -> dict[str, str]:
    layout = {_FIELDS[key]: key for key in reversed(keys) if key in _FIELDS}
    if "front" in layout and "side" not in layout and "s" in keys:
        # In "BS, F, S, R" the S is side armour. A walker has a second one, or spells out its Strength.
        if "s2" in keys:
            return layout | {"side": "s2"}
        return _layout(tuple(key for key in keys if key != "s")) | {"side": "s"}
    return layout
