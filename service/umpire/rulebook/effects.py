"""What a stratagem or a special rule does, as data."""

from enum import auto
from math import inf
from typing import Annotated, Self

from pydantic import model_validator
from pydantic.alias_generators import to_camel

from umpire.dice.notation import DiceText
from umpire.rulebook.attacks import Attack
from umpire.rulebook.record import Face, Id, Kind, LinkTo, Number, OneToTen, Record, ResultCode
from umpire.rulebook.triggers import TRIGGER_FIELDS, Trigger
from umpire.rulebook.vocabulary import (
    COVERED_THROWS,
    Event,
    Fact,
    Permission,
    Restriction,
    Target,
    Throw,
    UnitState,
    Value,
)
from umpire.wire.model import Code, Model, invalid


class EffectType(Code):
    """What kind of thing an effect does."""

    MODIFY = auto()
    REROLL = auto()
    GRANT = auto()
    ALLOW = auto()
    RESTRICT = auto()
    ATTACK = auto()
    PLACE = auto()
    TRIGGER = auto()
    CANCEL = auto()
    CONVERT = auto()
    FOLLOW_UP = auto()


class Whose(Code):
    """One side or both, as seen by the owner of a stratagem or a special rule."""

    OWNER = auto()
    OPPONENT = auto()
    BOTH = auto()


class ParameterUse(Code):
    """The field of an effect that a special rule's number takes the place of. ADD keeps its own sign."""

    SET = auto()
    ADD = auto()
    FACE = auto()
    HITS = auto()


class LeadershipResult(Code):
    """How a unit's Leadership test has to go."""

    PASSED = auto()
    FAILED = auto()


class Condition(Model):
    """Something that has to be so.

    Listing a stratagem says that it applies, so a fact that the request leaves unstated is taken to be so. A special
    rule that turns on an unstated number is not played, and is listed in `notApplied`.
    """

    fact: Fact
    """What is asked about the unit."""
    of_enemy: bool = False
    """True to ask it about the other side of the attack instead: the target, the firer or the foe in combat."""
    holds: bool = True
    """False turns the condition round: the fact must not be so."""
    at_most: Number | None = None
    """For a number, the highest that will do."""
    at_least: Number | None = None
    """For a number, the lowest that will do."""
    any_of: Annotated[tuple[Id, ...], LinkTo()] = ()
    """For HAS_RULE, CHOSEN and OPPONENT_USES, the special rules or stratagems of which one will do."""
    rulings: Annotated[tuple[Id, ...], LinkTo(Kind.RULING)] = ()
    """The rulings that a trail cites when this condition is not met."""

    @property
    def span(self) -> tuple[float, float]:
        return -inf if self.at_least is None else self.at_least, inf if self.at_most is None else self.at_most

    def excludes(self, other: "Condition") -> bool:
        """Whether the two cannot both hold."""
        if (self.fact, self.of_enemy, self.any_of) != (other.fact, other.of_enemy, other.any_of):
            return False
        (low, high), (other_low, other_high) = (self.span, other.span) if self.holds else (other.span, self.span)
        if self.holds == other.holds:
            return self.holds and (high < other_low or other_high < low)
        return other_low <= low and high <= other_high


class Effect(Model):
    """One thing that a stratagem or a special rule does. Its type says which other field it needs."""

    type: EffectType
    """What kind of thing it does."""
    units: Whose = Whose.OWNER
    """Whose units it acts on. For a special rule, OPPONENT is the other side of an attack."""
    conditions: tuple[Condition, ...] = ()
    """What has to be so of the unit, beyond the stratagem's own conditions."""
    value: Value | None = None
    """For MODIFY, the number that changes: set, multiplied, divided and added to, in that order."""
    set: Number | None = None
    """For MODIFY, the number that it becomes. For GRANT, the number that the rule is granted with."""
    only_lowers: bool = False
    """For MODIFY, `set` leaves a lower number as it is. That always holds for an invulnerable save."""
    only_if_any: bool = False
    """For MODIFY of a save, a unit that has none gains none."""
    multiply: OneToTen = 1
    """For MODIFY, what it is multiplied by."""
    divide: OneToTen = 1
    """For MODIFY, what it is divided by, rounding up."""
    add: Number = 0
    """For MODIFY, what is added to it."""
    limit: Number | None = None
    """For MODIFY, the number is taken no further than this. One that is already past it stays as it is."""
    throw: Throw | None = None
    """For REROLL, the throw whose failures are rolled again. For TRIGGER, the throw whose faces are watched."""
    faces: tuple[Face, ...] = ()
    """For REROLL, only dice that show these are rolled again."""
    once: bool = False
    """For REROLL to hit, only one miss of each weapon, or in close combat of each model, is rolled again."""
    successes: bool = False
    """For REROLL of a save, it is the successes that are rolled again."""
    face: Face | None = None
    """For TRIGGER, the lowest face that sets it off."""
    then: Trigger | None = None
    """For TRIGGER, what then happens."""
    rule: Annotated[Id | None, LinkTo()] = None
    """For GRANT, the special rule or movement type that the unit gains. For CANCEL, the one that it loses."""
    results: tuple[ResultCode, ...] = ()
    """For CONVERT, the results of the vehicle damage table that it changes. For REROLL of DAMAGE, those that fail."""
    into: ResultCode | None = None
    """For CONVERT, the result that they become. Null means that they are ignored."""
    after: Event | None = None
    """For FOLLOW_UP, what has to befall the unit."""
    operation: Id | None = None
    """For FOLLOW_UP, the operation that then falls due for the unit."""
    state: UnitState | None = None
    """For FOLLOW_UP, the state that the unit is then in."""
    permission: Permission | None = None
    """For ALLOW, what the unit may do."""
    restriction: Restriction | None = None
    """For RESTRICT, what is imposed on the unit."""
    roll: DiceText | None = None
    """The dice that MODIFY adds, that CONVERT takes off the hull points, or that a unit moves or scatters by."""
    attack: Attack | None = None
    """For ATTACK, the attack that is made."""
    test: LeadershipResult | None = None
    """For a MODIFY in close combat: the unit tests its Leadership first, once a round, and has to get this."""
    parameter: ParameterUse | None = None
    """Where the special rule's number goes, if it was sent with one, as in `Poisoned (3+)`."""
    optional: bool = False
    """True if its owner chooses, once the die is known, whether it applies, or makes the roll that follows."""
    rulings: Annotated[tuple[Id, ...], LinkTo(Kind.RULING)] = ()
    """The rulings that a trail cites when the effect applies."""

    @property
    def target(self) -> Target | None:
        return self.value or self.throw or self.permission or self.restriction or self.after

    @model_validator(mode="after")
    def _has_the_field_of_its_type(self) -> Self:
        for field in _NEEDED[self.type]:
            if not getattr(self, field):
                raise invalid("INCOMPLETE_EFFECT", f'An effect of type {self.type} needs "{field}".')
        for field in self.model_fields_set:
            kinds = _TYPES_WITH.get(field, (self.type,))
            if self.type not in kinds and getattr(self, field):
                name = to_camel(field)
                raise invalid("MISPLACED_FIELD", f'Only an effect of type {" or ".join(kinds)} has "{name}".', name)
        return self

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        if self.then and self.throw:
            if self.throw not in TRIGGER_FIELDS:
                raise invalid("UNREAD_EFFECT", f"A trigger is for one of {', '.join(TRIGGER_FIELDS)}.", "throw")
            for name in map(to_camel, sorted(self.then.model_fields_set - TRIGGER_FIELDS[self.throw])):
                raise invalid("MISPLACED_FIELD", f'"{name}" means nothing for {self.throw}.', "then", name)
        for name, throws in _REROLLS_WITH.items():
            if self.type is EffectType.REROLL and getattr(self, name) and self.throw not in throws:
                raise invalid("MISPLACED_FIELD", f'"{name}" is read only for {", ".join(throws)}.', name)
        if self.type is EffectType.FOLLOW_UP and bool(self.operation) == bool(self.state):
            raise invalid("ONE_OF", 'An effect of type FOLLOW_UP needs exactly one of "operation" and "state".')
        return self


_NEEDED = {
    EffectType.MODIFY: ("value",),
    EffectType.REROLL: ("throw",),
    EffectType.GRANT: ("rule",),
    EffectType.ALLOW: ("permission",),
    EffectType.RESTRICT: ("restriction",),
    EffectType.ATTACK: ("attack",),
    EffectType.PLACE: (),
    EffectType.TRIGGER: ("throw", "face", "then"),
    EffectType.CANCEL: ("rule",),
    EffectType.CONVERT: ("results",),
    EffectType.FOLLOW_UP: ("after",),
}
_OPTIONAL = {
    EffectType.MODIFY: ("only_lowers", "only_if_any", "test"),
    EffectType.REROLL: ("faces", "once", "successes", "results"),
    EffectType.CONVERT: ("into",),
    EffectType.FOLLOW_UP: ("operation", "state"),
}
_FIELDS = {kind: (*needed, *_OPTIONAL.get(kind, ())) for kind, needed in _NEEDED.items()}
_TYPES_WITH = {
    field: tuple(kind for kind in _FIELDS if field in _FIELDS[kind]) for fields in _FIELDS.values() for field in fields
}
_SAVES = (Throw.ANY_SAVE, *COVERED_THROWS[Throw.ANY_SAVE])
_REROLLS_WITH = {
    "faces": (*TRIGGER_FIELDS, *_SAVES),
    "once": (Throw.ANY_TO_HIT, *COVERED_THROWS[Throw.ANY_TO_HIT]),
    "successes": _SAVES,
    "results": (Throw.DAMAGE,),
}


class RecordWithEffects(Record):
    """A record that does something for whoever has it: a special rule, a movement type or a weapon category."""

    effects: tuple[Effect, ...] = ()
    """What it does for whoever has it."""
    facts: tuple[Fact, ...] = ()
    """What it makes a unit, for the conditions of effects."""
