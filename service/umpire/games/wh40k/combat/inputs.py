"""A round of close combat, as a request describes it."""

from enum import auto
from typing import Annotated, Self

from pydantic import Field, model_validator

from umpire.games.inputs import Characteristic, ModelCount, SpecialRules, WithStratagems
from umpire.games.wh40k.harm.targets import Ap, Armour, Fighting, Resilience, Standing, Toughness, Wounds
from umpire.wire.model import Code, Model, Name, invalid


class Pace(Code):
    """How fast a vehicle moved."""

    STATIONARY = auto()
    COMBAT_SPEED = auto()
    CRUISING = auto()
    FLAT_OUT = auto()


class MeleeWeapon(Model):
    """The weapon that a model strikes with."""

    name: Name | None = None
    """What the trail calls it."""
    strength: Characteristic | None = None
    """The Strength of its blows, before its special rules. Null means its bearer's."""
    ap: Ap | None = None
    """Its AP. Null means none."""
    special_rules: SpecialRules = ()
    """Its special rules, such as Power Weapon, Power Fist, Unwieldy or Rending."""


class Fighters(Resilience):
    """Identical models in a close combat."""

    name: Name | None = None
    """What the trail calls them."""
    models: ModelCount = 1
    """How many there are."""
    engaged: Annotated[int, Field(ge=0, le=1000)] | None = None
    """The most that can strike. Null means all."""
    weapon_skill: Characteristic = 0
    """Their Weapon Skill. With 0 they make no attacks."""
    strength: Characteristic = 0
    """Their Strength."""
    toughness: Toughness | None = None
    """Their Toughness. Null for a vehicle."""
    initiative: Characteristic = 1
    """Their Initiative."""
    attacks: Annotated[int, Field(ge=0, le=20)] = 1
    """Each model's Attacks, before any for charging or for two weapons."""
    two_weapons: bool = False
    """True if each has two one-handed weapons."""
    weapon: MeleeWeapon | None = None
    """Their weapon, if it is more than a plain one."""
    independent_character: bool = False
    """True for an independent character."""
    leader: Standing | None = None
    """JUNIOR_LEADER or SENIOR_LEADER, if a wound on this model calls for a force morale roll."""

    @model_validator(mode="after")
    def _leader_has_a_rank(self) -> Self:
        if self.leader not in (None, Standing.JUNIOR_LEADER, Standing.SENIOR_LEADER):
            raise invalid("UNKNOWN_VALUE", "A leader is a JUNIOR_LEADER or a SENIOR_LEADER.", "leader")
        return self


class Hull(Model):
    """What makes a combatant a vehicle."""

    armour: Armour
    """The armour that is struck: a walker's front, or any other vehicle's rear."""
    walker: bool = False
    """True for a walker, which fights with the profile of its one group."""
    moved: Pace = Pace.STATIONARY
    """How fast it moved in its last turn."""
    hull_points: Wounds | None = None
    """The hull points that it has left."""
    open_topped: bool = False
    """True if it is open-topped."""
    flyer: bool = False
    """True for a flyer, for which neither game has rules."""
    structure_points: Annotated[int, Field(ge=0, le=1000)] = 0
    """A super-heavy vehicle's structure points, for which neither game has rules."""


class Combatant(Fighting):
    """One side of a close combat."""

    name: Name | None = None
    """What the trail calls it."""
    groups: Annotated[tuple[Fighters, ...], Field(max_length=30)] = ()
    """Its kinds of model, in the order in which they take wounds. A vehicle has at most one, of one model."""
    vehicle: Hull | None = None
    """Its armour, if it is a vehicle."""

    @model_validator(mode="after")
    def _has_a_profile(self) -> Self:
        if not self.groups and (self.vehicle is None or self.vehicle.walker):
            raise invalid("MISSING_FIELD", "Give the profile of at least one model.", "groups")
        if self.vehicle and sum(group.models for group in self.groups) > 1:
            raise invalid("OUT_OF_RANGE", "A vehicle fights as one model.", "groups")
        for index, group in enumerate(self.groups):
            if group.toughness is None and self.vehicle is None:
                raise invalid(
                    "MISSING_FIELD", "This field is required, but for a vehicle.", "groups", index, "toughness"
                )
        return self


class CloseCombatInput(WithStratagems):
    """One round of close combat between two units."""

    attacker: Combatant
    """The acting player's unit."""
    defender: Combatant
    """The opponent's unit."""
    charged: bool = False
    """True if the attacker has just charged."""
    through_cover: bool = False
    """True if that charge went through cover."""
    round: Annotated[int, Field(ge=1, le=100)] = 1
    """Which round of this combat it is, where a draw is fought again at once."""
