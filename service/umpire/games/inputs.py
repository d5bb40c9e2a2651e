"""Pieces of input that several operations share."""

from enum import auto
from typing import Annotated

from pydantic import AfterValidator, Field, ValidationInfo

from umpire.engine.naming import MovementTypeId, StratagemId
from umpire.engine.needs import Needs
from umpire.games.rule_reading import read_rule
from umpire.rulebook.movement import Drive, Speed
from umpire.rulebook.ruleset import GENERAL_RULE, Ruleset
from umpire.rulebook.vocabulary import UnitState
from umpire.wire.errors import quoted
from umpire.wire.model import Code, Model, Name, invalid

MAX_SHOCK = 100


def needs(record: str) -> Needs:
    """Tells a form that a field does nothing in a ruleset without this record."""
    return Needs(record)


OMIT_UNSET = Field(exclude_if=lambda value: value is None or value == ())
"""For a field that a released model gains. Armies are hashed with their defaults, so it is left out while unset."""


def check_parameter(name: str, info: ValidationInfo) -> str:
    """For a validator: refuse a special rule whose number makes no sense."""
    if isinstance(info.context, Ruleset) and (fault := read_rule(info.context, name).fault):
        raise invalid("BAD_PARAMETER", fault)
    return name


def _rule_id(name: str, info: ValidationInfo) -> str:
    ruleset = info.context
    if not isinstance(ruleset, Ruleset):
        return name
    if not (record := read_rule(ruleset, name).record):
        raise invalid("UNKNOWN_RECORD", f"{ruleset.pinned} has no special rule {quoted(name)}.")
    return record.id


Characteristic = Annotated[int, Field(ge=0, le=10)]
Save = Annotated[int, Field(ge=2, le=6)]
Shock = Annotated[int, Field(ge=0, le=MAX_SHOCK), needs("shock-leadership")]
Turn = Annotated[int, Field(ge=1, le=1000)]
ModelCount = Annotated[int, Field(ge=1, le=1000)]
Stratagems = Annotated[tuple[StratagemId, ...], Field(max_length=100)]
MovementTypes = Annotated[tuple[MovementTypeId, ...], Field(max_length=30)]
SpecialRules = Annotated[tuple[Annotated[Name, AfterValidator(check_parameter)], ...], Field(max_length=100)]
Choices = Annotated[
    tuple[Annotated[Name, AfterValidator(_rule_id)], ...], Field(max_length=20), needs(GENERAL_RULE), OMIT_UNSET
]
LimitsMet = Annotated[tuple[Name, ...], Field(max_length=20), needs(GENERAL_RULE), OMIT_UNSET]
OwnRules = Annotated[SpecialRules, needs(GENERAL_RULE), OMIT_UNSET]
States = Annotated[tuple[UnitState, ...], Field(max_length=len(UnitState)), needs(GENERAL_RULE), OMIT_UNSET]


class Zone(Code):
    """The deployment zone that a unit stands in, as its own side sees it."""

    OWN = auto()
    ENEMY = auto()
    NEITHER = auto()


class Vehicle(Model):
    """How a vehicle moves."""

    drive: Drive
    """What it moves on."""
    speed: Speed
    """Its class of speed."""


class WithRules(Model):
    """A unit's special rules, and what they may turn on."""

    movement_types: MovementTypes = ()
    """Its movement types, with the rules that those confer. With none it is infantry."""
    special_rules: SpecialRules = ()
    """Its special rules, as a codex prints them. A type such as Skimmer, Walker or Super-heavy goes here too."""
    chosen: Choices = ()
    """The rules whose option it takes, such as Jink, Smash, Krak Grenades, or Force once that has been cast."""
    limits_met: LimitsMet = ()
    """The foes or terrain that its rules are limited to and that hold here, such as Orks for `Hatred (Orks)`."""
    states: States = ()
    """What has happened to it and still holds."""
    zone: Annotated[Zone, needs("stratagem-list")] = Zone.NEITHER
    """The deployment zone that it stands in."""
    troops: Annotated[bool | None, needs("stratagem-list"), OMIT_UNSET] = None
    """Whether it is a Troops choice. Null is not checked."""


class WithStratagems(Model):
    """An input on which stratagems can bear."""

    stratagems: Stratagems = ()
    """The stratagems that the acting player is using here."""
    opponent_stratagems: Stratagems = ()
    """The stratagems that the opponent is using here."""


class WithChoices(Model):
    """An input whose procedure has a decision that follows a die."""

    ask: bool = False
    """Pause with AWAITING_CHOICE at a decision that the input leaves open, instead of taking its default."""
