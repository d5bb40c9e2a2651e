"""A volley, as a request describes it."""

from enum import auto
from typing import Annotated

from pydantic import Field

from umpire.games.inputs import (
    OMIT_UNSET,
    Characteristic,
    ModelCount,
    OwnRules,
    Save,
    Shock,
    Turn,
    Vehicle,
    WithRules,
    WithStratagems,
    needs,
)
from umpire.games.wh40k.harm.targets import Ap, TargetUnit
from umpire.games.wh40k.leadership_roll import Leadership
from umpire.games.wh40k.weapon_fire import TypeText
from umpire.rulebook.movement import Rate
from umpire.rulebook.ruleset import GENERAL_RULE
from umpire.wire.model import Code, Inches, Model, Name


class Overwatch(Code):
    """Fire in the enemy's phase: at a unit that is charging, or by one that a leader has put on watch."""

    CHARGED = auto()
    ON_WATCH = auto()


class Firer(WithRules):
    """The unit that is firing."""

    ballistic_skill: Characteristic
    """Its Ballistic Skill."""
    movement: Rate = Rate.STATIONARY
    """How it moved. For a vehicle MOVE_AND_FIRE is combat speed, NORMAL cruising and AT_THE_DOUBLE flat out."""
    shock: Shock = 0
    """The shock that it has."""
    teams: Annotated[int, Field(ge=1, le=100), needs("shock-and-fire")] = 1
    """How many teams it has, each of which loses shots to shock."""
    pinned: Annotated[bool, needs("pinned")] = False
    """True if shock has pinned it."""
    broken: bool = False
    """True if it is broken, and so may not fire."""
    vehicle: Vehicle | None = None
    """How it moves, if it is a vehicle."""
    flyer: bool = False
    """True for a flyer, for which neither game has rules."""
    models: Annotated[ModelCount | None, OMIT_UNSET] = None
    """How many models it has, which limits the weapons that monstrous creatures fire."""
    save: Annotated[Save | None, OMIT_UNSET] = None
    """Its armour save, against a weapon that Gets Hot."""
    invulnerable_save: Annotated[Save | None, OMIT_UNSET] = None
    """Its invulnerable save, against the same."""
    leadership: Annotated[Leadership | None, OMIT_UNSET] = None
    """Its Leadership, which is passed on to a psychic test that falls due."""


class FiredWeapon(Model):
    """Identical weapons that fire together."""

    name: Name | None = None
    """What the trail calls them."""
    type: TypeText
    """The type as a codex prints it, such as `Heavy 3, Rending`."""
    range: Inches | None
    """The printed range, or a template's length. Null means that the target is within it."""
    strength: Characteristic | None
    """The Strength. Null for a weapon that has none, such as a sniper rifle."""
    ap: Ap | None = None
    """The AP. Null means none."""
    count: ModelCount = 1
    """How many of them fire."""
    category: Name | None = None
    """The category, which is used only if `type` names none."""
    ballistic_skill: Characteristic | None = None
    """Their bearers' Ballistic Skill, if it is not the unit's."""
    bearer_rules: OwnRules = ()
    """The special rules that their bearers have beyond the unit's."""
    models_covered: Annotated[tuple[Annotated[int, Field(ge=0, le=100)], ...], Field(max_length=100)] = ()
    """The models under each blast marker or template. The last number stands for any more; with none, each covers 1."""


class ShootingInput(WithStratagems):
    """One unit's fire at one target."""

    firer: Firer
    """The unit that fires."""
    weapons: Annotated[tuple[FiredWeapon, ...], Field(min_length=1, max_length=40)]
    """Its weapons, in the order in which they are rolled. Shots that it has to give up come off the end."""
    distance: Inches
    """The distance to the target."""
    target: TargetUnit
    """What it fires at."""
    night: bool = False
    """True if the mission is fought at night."""
    overwatch: Annotated[Overwatch | None, needs("charge-overwatch")] = None
    """The kind of overwatch, if this is fire in the enemy's phase."""
    turn: Turn | None = None
    """The turn, for a stratagem or a rule that goes by it. Null means that a stratagem still holds."""
    picked: Annotated[Annotated[int, Field(ge=0, le=30)] | None, needs(GENERAL_RULE)] = None
    """For Precision Shots, the target's group that the firer picks, from 0. Its `leader` comes after its groups."""
