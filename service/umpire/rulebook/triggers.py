"""What the face of a die can set off."""

from enum import auto

from umpire.dice.notation import DiceText
from umpire.rulebook.record import Face, OneToTen
from umpire.rulebook.vocabulary import Throw
from umpire.wire.model import Code, Model


class ArmourHit(Code):
    """What a hit does to armour. IMMOBILISING and EXPLODING cost a hull point, and have their result with no roll."""

    NONE = auto()
    IMMOBILISING = auto()
    GLANCING = auto()
    PENETRATING = auto()
    EXPLODING = auto()


class Trigger(Model):
    """What happens to a die that shows a face, before any modifier."""

    hits: OneToTen = 1
    """To hit: how many hits it scores, if it hits."""
    picks_model: bool = False
    """To hit: the attacker picks the model that it falls on, if it hits."""
    succeeds: bool = False
    """To wound: it wounds, whatever was needed."""
    ap: Face | None = None
    """To wound: its AP, unless the weapon's is better."""
    instant_death: bool = False
    """To wound: it causes instant death."""
    add: DiceText | None = None
    """To penetrate: what is added to it."""
    at_least: ArmourHit | None = None
    """To penetrate: the least that it does, whatever the total."""
    ignores_saves: bool = False
    """No save of any kind is taken against it."""
    damage: DiceText | None = None
    """The wounds that one model loses to it, or the hull points, in place of 1."""


_HITTING = {"hits", "picks_model"}
_WOUNDING = {"succeeds", "ap", "instant_death", "ignores_saves", "damage"}
_PIERCING = {"at_least", "ignores_saves", "damage"}

TRIGGER_FIELDS = {
    **dict.fromkeys((Throw.TO_HIT, Throw.MELEE_TO_HIT, Throw.ANY_TO_HIT), _HITTING),
    **dict.fromkeys((Throw.TO_WOUND, Throw.MELEE_TO_WOUND, Throw.ANY_TO_WOUND, Throw.INSTEAD_OF_WOUNDING), _WOUNDING),
    Throw.PENETRATION: _PIERCING | {"add"},
    Throw.INSTEAD_OF_PENETRATION: _PIERCING,
}
"""The throws that can have a trigger, each with the fields that mean something there."""
