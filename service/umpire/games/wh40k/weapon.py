"""A weapon, whatever shape it was sent in, and one of its hits."""

from dataclasses import dataclass
from typing import NamedTuple

from umpire.games.effects import Effects
from umpire.games.subject import Subject
from umpire.games.wh40k.harm.checks import NEVER
from umpire.rulebook.attacks import Attack
from umpire.rulebook.record import Record
from umpire.rulebook.triggers import Trigger
from umpire.rulebook.vocabulary import Permission, Value


class Weapon(NamedTuple):
    name: str
    """What the trail calls it."""
    strength: int | None = None
    ap: int | None = None
    special_rules: tuple[str, ...] = ()
    number: int = 1
    """How many of them are used."""

    @classmethod
    def of_attack(cls, name: str, attack: Attack, own_strength: int) -> "Weapon":
        return cls(name, attack.strength or own_strength, attack.ap, attack.special_rules)


@dataclass
class Hit:
    """One hit on one unit, with its Strength and AP worked out."""

    name: str
    bearer: Subject
    """Whoever deals it, with the weapon's special rules, against the target."""
    strength: int
    ap: int = NEVER
    cover: int = NEVER
    """The cover save that the target has against it."""
    ignores_armour: bool = False
    melee: bool = False
    best_of_dice: int = 1
    """It penetrates with the highest of so many D6."""
    extra_dice: int = 0
    """And adds so many more."""
    fixed: tuple[Record, Trigger] | None = None
    """What it does and by which rule, if it has no roll to wound or to penetrate."""


def strength_of(effects: Effects, weapon: Weapon, bearer: Subject, value: Value, *, against_armour: bool) -> int:
    """A weapon with no Strength has only one that a rule sets."""
    strength, label = weapon.strength or 0, f"the Strength of {weapon.name}"
    special = effects.offers(Value.STRENGTH_AGAINST_ARMOUR, bearer) if against_armour else []

    def against(number: int) -> int:
        for offer in special:
            number = offer.modified(number)
            effects.apply(offer, f"{label} against armour is {number}", "RULE", strength=number)
        return number

    # A ruleset that says nothing of the order adds to what was set.
    strength = strength if effects.in_full else against(strength)
    if strength or value is Value.MELEE_STRENGTH:
        strength = effects.modified(value, strength, bearer, label)
    elif effects.in_full:
        for offer in (offer for offer in effects.offers(value, bearer) if offer.effect.set):
            strength = effects.modify(offer, strength, label)
    return against(strength) if effects.in_full else strength


def ap_of(effects: Effects, name: str, ap: int | None, bearer: Subject) -> tuple[int, bool]:
    """Its AP, and whether it allows no armour save whatever that is."""
    ap = effects.modified(Value.AP, ap or NEVER, bearer, f"the AP of {name}")
    return ap, bool(effects.first(Permission.IGNORE_ARMOUR_SAVES, bearer, f"there is no armour save against {name}"))
