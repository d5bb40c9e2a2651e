"""Sniper, Rending and Melta, where a ruleset states them by their numbers. Those are read here as effects."""

from collections.abc import Iterator
from typing import Any

from umpire.rulebook.effects import Condition, Effect, EffectType, RecordWithEffects
from umpire.rulebook.rules import Rule
from umpire.rulebook.triggers import Trigger
from umpire.rulebook.vocabulary import Fact, Throw, Value

_SHOT = Condition(fact=Fact.CLOSE_COMBAT, holds=False)


def effects_of(record: RecordWithEffects) -> tuple[Effect, ...]:
    if isinstance(record, Rule) and record.numbers:
        return (*_from_numbers(record), *record.effects)
    return record.effects


def _from_numbers(rule: Rule) -> Iterator[Effect]:
    if rule.id == "sniper":
        yield _effect(EffectType.MODIFY, _SHOT, value=Value.WOUNDS_ON, set=rule.number("woundsOn"))
        strength = rule.number("strengthAgainstArmour")
        yield _effect(EffectType.MODIFY, _SHOT, value=Value.STRENGTH_AGAINST_ARMOUR, set=strength)
        if "rendsOn" in rule.numbers:
            yield _rends(rule, _SHOT, Condition(fact=Fact.HAS_RULE, holds=False, any_of=("rending",)))
    elif rule.id == "rending":
        yield _rends(rule)
        then = Trigger(add=rule.roll("extraPenetration"))
        yield _effect(EffectType.TRIGGER, throw=Throw.PENETRATION, face=rule.number("rendsOn"), then=then)
    elif rule.id == "melta":
        near = Condition(fact=Fact.PERCENT_OF_RANGE)
        near = near.model_copy(update={"at_most": 100 / max(rule.number("rangeDivisor"), 1)})
        yield _effect(EffectType.MODIFY, near, value=Value.EXTRA_PENETRATION_DICE, add=max(rule.number("extraDice"), 0))


def _rends(rule: Rule, *conditions: Condition) -> Effect:
    then = Trigger(succeeds=True).model_copy(update={"ap": rule.number("ap")})
    return _effect(EffectType.TRIGGER, *conditions, throw=Throw.ANY_TO_WOUND, face=rule.number("rendsOn"), then=then)


def _effect(type: EffectType, *conditions: Condition, **fields: Any) -> Effect:
    """Unchecked, since a house rule may hold any number."""
    return Effect.model_construct(type=type, conditions=conditions, **fields)
