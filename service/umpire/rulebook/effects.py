"""What a stratagem or a special rule does, as data."""

from enum import auto
from typing import Annotated, Self

from pydantic import Field, model_validator

from umpire.dice.notation import DiceText
from umpire.rulebook.attacks import Attack
from umpire.rulebook.record import Id, Kind, LinkTo, Number
from umpire.rulebook.vocabulary import Fact, Permission, Restriction, Target, Throw, Value
from umpire.wire.model import Code, Model, invalid

Factor = Annotated[int, Field(ge=1, le=10)]


class EffectType(Code):
    """What kind of thing an effect does."""

    MODIFY = auto()
    REROLL = auto()
    GRANT = auto()
    ALLOW = auto()
    RESTRICT = auto()
    ATTACK = auto()
    PLACE = auto()


class Whose(Code):
    """One side or both, as seen by the owner of a stratagem or a special rule."""

    OWNER = auto()
    OPPONENT = auto()
    BOTH = auto()


class Condition(Model):
    """Something that has to be so. A fact that a request leaves unstated is taken to be so."""

    fact: Fact
    """What is asked about the unit."""
    holds: bool = True
    """False turns the condition round: the fact must not be so."""
    at_most: Number | None = None
    """For a number, the highest that will do."""
    at_least: Number | None = None
    """For a number, the lowest that will do."""
    any_of: Annotated[tuple[Id, ...], LinkTo()] = ()
    """For HAS_RULE and OPPONENT_USES, the special rules or stratagems of which one will do."""
    rulings: Annotated[tuple[Id, ...], LinkTo(Kind.RULING)] = ()
    """The rulings that a trail cites when this condition is not met."""


class Effect(Model):
    """One thing that a stratagem or a special rule does. Its type says which other field it needs."""

    type: EffectType
    """What kind of thing it does."""
    units: Whose = Whose.OWNER
    """Whose units it acts on."""
    conditions: tuple[Condition, ...] = ()
    """What has to be so of the unit, beyond the stratagem's own conditions."""
    value: Value | None = None
    """For MODIFY, the number that changes: set, multiplied, divided and added to, in that order."""
    set: Number | None = None
    """For MODIFY, the number that it becomes."""
    multiply: Factor = 1
    """For MODIFY, what it is multiplied by."""
    divide: Factor = 1
    """For MODIFY, what it is divided by, rounding up."""
    add: Number = 0
    """For MODIFY, what is added to it."""
    limit: Number | None = None
    """For MODIFY, the number is taken no further than this. One that is already past it stays as it is."""
    throw: Throw | None = None
    """For REROLL, the throw whose failures are rolled again."""
    rule: Annotated[Id | None, LinkTo(Kind.RULE)] = None
    """For GRANT, the special rule that the unit gains."""
    permission: Permission | None = None
    """For ALLOW, what the unit may do."""
    restriction: Restriction | None = None
    """For RESTRICT, what is imposed on the unit."""
    roll: DiceText | None = None
    """For a restriction that has a unit roll for its move, the dice."""
    attack: Attack | None = None
    """For ATTACK, the attack that is made."""
    optional: bool = False
    """True if its owner chooses, once the die is known, whether it applies."""
    rulings: Annotated[tuple[Id, ...], LinkTo(Kind.RULING)] = ()
    """The rulings that a trail cites when the effect applies."""

    @property
    def target(self) -> Target | None:
        return self.value or self.throw or self.permission or self.restriction

    @model_validator(mode="after")
    def _has_the_field_of_its_type(self) -> Self:
        for kind, field in _FIELDS.items():
            if kind is self.type and getattr(self, field) is None:
                raise invalid("INCOMPLETE_EFFECT", f'An effect of type {kind} needs "{field}".')
            if kind is not self.type and getattr(self, field) is not None:
                raise invalid("MISPLACED_FIELD", f'Only an effect of type {kind} has "{field}".', field)
        return self


_FIELDS = {
    EffectType.MODIFY: "value",
    EffectType.REROLL: "throw",
    EffectType.GRANT: "rule",
    EffectType.ALLOW: "permission",
    EffectType.RESTRICT: "restriction",
    EffectType.ATTACK: "attack",
}
