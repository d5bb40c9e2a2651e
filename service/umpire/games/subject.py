"""A unit as an effect sees it, and the conditions that are asked of it."""

from collections.abc import Collection, Iterable, Mapping
from types import MappingProxyType
from typing import NamedTuple

from umpire.engine.documents import Side
from umpire.games.effect_words import requirement
from umpire.games.held_rules import HeldRules, Using, held_rules
from umpire.games.inputs import Zone
from umpire.games.rule_reading import special_rule_named
from umpire.rulebook.effects import Condition, Effect, Whose
from umpire.rulebook.movement import MovementType
from umpire.rulebook.ruleset import GENERAL_RULE, Ruleset
from umpire.rulebook.vocabulary import NUMBERS, Fact, UnitState

__all__ = ["Subject", "acts_on", "meets", "movement_types", "requirement", "special_rule_named"]

Facts = Mapping[Fact, float | None]

_KINDS_OF_UNIT = (Fact.INFANTRY, Fact.JUMP_UNIT, Fact.BIKE, Fact.BEAST, Fact.MONSTROUS_CREATURE)
_FACTS = list(Fact)
# A state or a choice is off unless the request says so. Any other fact may just have been left out.
_MAY_BE_UNSTATED = frozenset(_FACTS[: _FACTS.index(Fact.CENTRE_DISTANCE)]) | NUMBERS


class Subject(NamedTuple):
    side: Side = Side.ACTING
    zone: Zone = Zone.NEITHER
    facts: Facts = MappingProxyType({})
    """A fact that is missing or None is unstated."""
    special_rules: tuple[str, ...] = ()
    """By id, or as a codex prints them."""
    weapon_rules: tuple[str, ...] = ()
    """Those of the weapon that it is using."""
    category: str | None = None
    """The id of that weapon's category."""
    chosen: tuple[str, ...] = ()
    """The ids of the rules whose option it takes."""
    limits_met: tuple[str, ...] = ()
    enemy: "Subject | None" = None
    """The other side of an attack."""

    def having(self, facts: Facts, special_rules: Iterable[str] = ()) -> "Subject":
        """The same unit with more known about it."""
        return Subject(self.side, self.zone, {**self.facts, **facts}, (*self.special_rules, *special_rules), *self[4:])

    def wielding(self, weapon_rules: tuple[str, ...], category: str | None = None) -> "Subject":
        return Subject(*self[:4], weapon_rules, category, *self[6:])

    def against(self, enemy: "Subject") -> "Subject":
        return Subject(*self[:8], enemy)

    def in_states(self, ruleset: Ruleset, states: Collection[UnitState]) -> "Subject":
        """A state is a fact if there is one of its name, and a special rule if there is one of its id."""
        if not states:
            return self
        ids = (state.words.replace(" ", "-") for state in states)
        facts = {Fact(state): True for state in states if state in Fact.__members__}
        return self.having(facts, (id for id in ids if special_rule_named(ruleset, id)))

    def moving_as(self, ruleset: Ruleset, ids: Iterable[str]) -> "Subject":
        """The same unit with what its movement types make it. With none it is infantry, unless it is a vehicle."""
        if GENERAL_RULE in ruleset:
            gained = tuple(ids)
            made = held_rules(ruleset, self.side, (*self.special_rules, *gained)).facts
            plain = made.isdisjoint(_KINDS_OF_UNIT)
        else:
            types = movement_types(ruleset, ids)
            gained = tuple(id for each in types for id in each.special_rules)
            made = frozenset(fact for each in types for fact in each.facts)
            plain = not made
        facts = dict.fromkeys(_KINDS_OF_UNIT, False) | dict.fromkeys(made, True)
        if plain and not self.facts.get(Fact.VEHICLE):
            facts[Fact.INFANTRY] = True
        return self.having(facts, gained)

    def rules(self, ruleset: Ruleset, using: Using = ()) -> HeldRules:
        shooting = self.facts.get(Fact.CLOSE_COMBAT) is False
        return held_rules(ruleset, self.side, self.special_rules, self.weapon_rules, self.category, shooting, using)


def movement_types(ruleset: Ruleset, ids: Iterable[str]) -> list[MovementType]:
    """These movement types and those that they act as, each once."""
    found: dict[str, MovementType] = {}
    waiting = list(ids)
    for id in waiting:
        if id not in found:
            found[id] = ruleset.get(id, MovementType)
            waiting += found[id].acts_as
    return list(found.values())


def acts_on(effect: Effect, subject: Subject, owner: Side) -> bool:
    """Whether a unit is on a side that an effect of `owner`'s is for."""
    return effect.units is Whose.BOTH or (effect.units is Whose.OWNER) == (subject.side is owner)


def meets(ruleset: Ruleset, subject: Subject, condition: Condition, owner: Side, opposing: Collection[str]) -> bool:
    """Whether a unit meets a condition of a stratagem that `owner` has, while the other side uses `opposing`."""
    asked = subject.enemy if condition.of_enemy else subject
    return asked is None or verdict(ruleset, asked, condition, owner, opposing) is not False


def verdict(
    ruleset: Ruleset, subject: Subject, condition: Condition, owner: Side, opposing: Collection[str], record: str = ""
) -> bool | None:
    """Whether a condition of `record` holds of this unit, or None if the request does not say."""
    fact: float | None
    match condition.fact:
        case Fact.IN_OWNERS_ZONE:
            fact = subject.zone is (Zone.OWN if subject.side is owner else Zone.ENEMY)
        case Fact.IN_OPPONENTS_ZONE:
            fact = subject.zone is (Zone.ENEMY if subject.side is owner else Zone.OWN)
        case Fact.OPPONENT_USES:
            fact = any(id in opposing for id in condition.any_of)
        case Fact.HAS_RULE:
            fact = not subject.rules(ruleset).certain.isdisjoint(condition.any_of)
        case Fact.CHOSEN:
            fact = any(id in subject.chosen for id in condition.any_of or (record,))
        case _:
            fact = subject.facts.get(condition.fact, None if condition.fact in _MAY_BE_UNSTATED else False)
    return None if fact is None else _is_so(fact, condition) == condition.holds


def _is_so(fact: float, condition: Condition) -> bool:
    low, high = condition.at_least, condition.at_most
    if low is None and high is None:
        return bool(fact)
    return (low is None or fact >= low) and (high is None or fact <= high)
