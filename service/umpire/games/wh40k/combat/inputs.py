"""A round of close combat, as a request describes it."""

from enum import auto
from typing import Annotated, Self

from pydantic import Field, model_validator

from umpire.games.inputs import (
    OMIT_UNSET,
    Characteristic,
    Choices,
    ModelCount,
    OwnRules,
    SpecialRules,
    Turn,
    WithStratagems,
    needs,
)
from umpire.games.wh40k.harm.targets import Ap, Armour, Fighting, Resilience, Toughness, Wounds
from umpire.games.wh40k.rank import Rank, Standing
from umpire.rulebook.ruleset import GENERAL_RULE
from umpire.wire.model import Code, Model, Name, invalid

Place = Annotated[int, Field(ge=0, le=30)]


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
    count: Annotated[Annotated[int, Field(ge=1, le=10)] | None, needs(GENERAL_RULE), OMIT_UNSET] = None
    """How many such weapons each model has, if more than one. In 7th edition any Specialist Weapon is such."""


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
    leader: Annotated[Standing | None, needs("losses-and-force-morale")] = None
    """JUNIOR_LEADER or SENIOR_LEADER, if a wound on this model calls for a force morale roll."""
    special_rules: OwnRules = ()
    """The special rules that they have beyond the unit's."""
    chosen: Choices = ()
    """The rules whose option they take beyond the unit's, such as Melta Bombs."""
    strikes: Annotated[tuple[Place, ...], Field(max_length=10), needs(GENERAL_RULE), OMIT_UNSET] = ()
    """The enemy units that they are engaged with, the one to strike first. Allies count from 1. Empty means all."""
    picked: Annotated[Place | None, needs(GENERAL_RULE), OMIT_UNSET] = None
    """For Precision Strikes, the enemy's group that they pick, from 0."""
    models_covered: Annotated[Annotated[int, Field(ge=0, le=100)] | None, needs(GENERAL_RULE), OMIT_UNSET] = None
    """For Stomp, the models under each blast marker. Null means 1."""

    @property
    def rank(self) -> Rank | None:
        return Rank(self.leader) if self.leader else None

    @model_validator(mode="after")
    def _leader_has_a_rank(self) -> Self:
        if self.rank not in (None, Rank.JUNIOR_LEADER, Rank.SENIOR_LEADER):
            raise invalid("UNKNOWN_VALUE", "A leader is a JUNIOR_LEADER or a SENIOR_LEADER.", "leader")
        return self


class Hull(Model):
    """What makes a combatant a vehicle."""

    armour: Armour
    """The armour that is struck: a walker's front, or any other vehicle's rear."""
    rear_armour: Annotated[Armour | None, OMIT_UNSET] = None
    """A walker's rear armour, which 7th edition strikes once it is immobilised."""
    walker: bool = False
    """True for a walker, which fights with the profile of its one group."""
    moved: Pace = Pace.STATIONARY
    """How fast it moved in its last turn."""
    hull_points: Annotated[Wounds | None, needs("hull-points")] = None
    """The hull points that it has left."""
    open_topped: bool = False
    """True if it is open-topped."""
    flyer: bool = False
    """True for a flyer, for which neither game has rules."""
    structure_points: Annotated[int, Field(ge=0, le=1000)] = 0
    """A super-heavy vehicle's structure points, for which neither game has rules."""


class Combatant(Fighting):
    """One unit in a close combat."""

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

    @property
    def size(self) -> int:
        return sum(group.models for group in self.groups) or 1

    @property
    def models_rules(self) -> tuple[str, ...]:
        return tuple(name for group in self.groups for name in group.special_rules)


Allies = Annotated[tuple[Combatant, ...], Field(max_length=5), needs(GENERAL_RULE)]


class CloseCombatInput(WithStratagems):
    """One round of close combat between two units, or more."""

    attacker: Combatant
    """The acting player's unit."""
    defender: Combatant
    """The opponent's unit."""
    attacker_allies: Allies = ()
    """The acting player's other units in the combat. In 5th edition an independent character is one of these."""
    defender_allies: Allies = ()
    """The opponent's other units in the combat."""
    charged: bool = False
    """True if the attacker has just charged, and with it each ally that is not LOCKED."""
    through_cover: bool = False
    """True if that charge went through cover."""
    round: Annotated[int, Field(ge=1, le=100), needs("combat-result-table")] = 1
    """Which round of this combat it is, where a draw is fought again at once."""
    turn: Turn | None = None
    """The turn, for a rule that goes by it, such as Power from Pain."""

    @property
    def sides(self) -> tuple[tuple[Combatant, ...], tuple[Combatant, ...]]:
        return (self.attacker, *self.attacker_allies), (self.defender, *self.defender_allies)

    @property
    def all_rules(self) -> list[str]:
        units = [unit for side in self.sides for unit in side]
        weapons = [group.weapon for unit in units for group in unit.groups if group.weapon]
        held = [name for unit in units for name in (*unit.special_rules, *unit.models_rules)]
        return held + [name for weapon in weapons for name in weapon.special_rules]
