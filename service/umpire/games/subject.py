"""A unit as an effect sees it, and the conditions that are asked of it."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

from umpire.engine.documents import Side
from umpire.games.inputs import Zone
from umpire.games.wh40k.profiles import rule_key
from umpire.rulebook.effects import Condition, Effect, Whose
from umpire.rulebook.movement import MovementType
from umpire.rulebook.rules import Rule
from umpire.rulebook.ruleset import Ruleset
from umpire.rulebook.vocabulary import Fact

_KINDS_OF_UNIT = (Fact.INFANTRY, Fact.JUMP_UNIT, Fact.BIKE, Fact.BEAST, Fact.MONSTROUS_CREATURE)


@dataclass(frozen=True)
class Subject:
    side: Side = Side.ACTING
    zone: Zone = Zone.NEITHER
    facts: Mapping[Fact, float | None] = field(default_factory=dict)
    """A fact that is missing or None is unstated, and meets any condition: listing a stratagem says that it applies."""
    special_rules: tuple[str, ...] = ()
    """By id, or as a codex prints them."""

    def having(self, facts: Mapping[Fact, float | None], special_rules: Iterable[str] = ()) -> "Subject":
        """The same unit with more known about it, such as the weapon that it is firing."""
        return replace(self, facts={**self.facts, **facts}, special_rules=(*self.special_rules, *special_rules))

    def moving_as(self, ruleset: Ruleset, ids: Iterable[str]) -> "Subject":
        """The same unit with what its movement types make it. With none it is infantry, unless it is a vehicle."""
        types = movement_types(ruleset, ids)
        made = {fact for each in types for fact in each.facts}
        if not made and not self.facts.get(Fact.VEHICLE):
            made = {Fact.INFANTRY}
        facts = {fact: fact in made for fact in (*_KINDS_OF_UNIT, *made)}
        return self.having(facts, (id for each in types for id in each.special_rules))


def movement_types(ruleset: Ruleset, ids: Iterable[str]) -> list[MovementType]:
    """These movement types and those that they act as, each once."""
    found: dict[str, MovementType] = {}
    waiting = list(ids)
    for id in waiting:
        if id not in found:
            found[id] = ruleset.get(id, MovementType)
            waiting += found[id].acts_as
    return list(found.values())


def special_rule_named(ruleset: Ruleset, name: str) -> Rule | None:
    return _special_rules(ruleset).get(rule_key(name))


def not_applied(ruleset: Ruleset, names: Iterable[str]) -> tuple[str, ...]:
    """The special rules, as they were given, that the ruleset does not know."""
    return tuple(name for name in dict.fromkeys(names) if not special_rule_named(ruleset, name))


def acts_on(effect: Effect, subject: Subject, owner: Side) -> bool:
    """Whether a unit is on a side that an effect of `owner`'s is for."""
    return effect.units is Whose.BOTH or (effect.units is Whose.OWNER) == (subject.side is owner)


def meets(ruleset: Ruleset, subject: Subject, condition: Condition, owner: Side, opposing: Collection[str]) -> bool:
    """Whether a unit meets a condition of something that `owner` has, while the other side uses `opposing`."""
    fact: float | None
    match condition.fact:
        case Fact.IN_OWNERS_ZONE:
            fact = subject.zone is (Zone.OWN if subject.side is owner else Zone.ENEMY)
        case Fact.IN_OPPONENTS_ZONE:
            fact = subject.zone is (Zone.ENEMY if subject.side is owner else Zone.OWN)
        case Fact.OPPONENT_USES:
            fact = any(id in opposing for id in condition.any_of)
        case Fact.HAS_RULE:
            rules = (special_rule_named(ruleset, name) for name in subject.special_rules)
            fact = any(rule.id in condition.any_of for rule in rules if rule)
        case _:
            fact = subject.facts.get(condition.fact)
    return fact is None or _is_so(fact, condition) == condition.holds


def requirement(ruleset: Ruleset, condition: Condition, noun: str = "the unit") -> str:
    """A condition as a clause, to follow "only if"."""
    ends = (("at least", condition.at_least), ("at most", condition.at_most))
    span = " and ".join(f"{words} {end}" for words, end in ends if end is not None)
    return _CLAUSES[condition.fact].format(
        noun=noun,
        be="is" if condition.holds else "is not",
        has="has" if condition.holds else "does not have",
        has_done="has" if condition.holds else "has not",
        range=span,
        away=f'within {condition.at_most}"' if condition.at_least is None else f'{span}" away',
        any_of=" or ".join(ruleset.records[id].name for id in condition.any_of),
    )


def _is_so(fact: float, condition: Condition) -> bool:
    low, high = condition.at_least, condition.at_most
    if low is None and high is None:
        return bool(fact)
    return (low is None or fact >= low) and (high is None or fact <= high)


@lru_cache(maxsize=64)
def _special_rules(ruleset: Ruleset) -> dict[str, Rule]:
    special = [rule for rule in ruleset.all(Rule) if rule.special]
    return {rule_key(name): rule for rule in special for name in (*rule.aliases, rule.name, rule.id)}


_CLAUSES = {
    Fact.IN_OWNERS_ZONE: "{noun} {be} in the deployment zone of the stratagem's owner",
    Fact.IN_OPPONENTS_ZONE: "{noun} {be} in the deployment zone of the owner's opponent",
    Fact.INSIDE_TERRAIN: "the unit {be} inside terrain",
    Fact.HAS_COVER: "the unit {be} in cover already",
    Fact.GONE_TO_GROUND: "the unit {has_done} gone to ground",
    Fact.INFANTRY: "the unit {be} infantry",
    Fact.JUMP_UNIT: "the unit {be} a jump unit",
    Fact.BIKE: "the unit {be} on bikes",
    Fact.BEAST: "the unit {be} beasts or cavalry",
    Fact.VEHICLE: "the unit {be} a vehicle",
    Fact.TROOPS: "the unit {be} a Troops choice",
    Fact.MONSTROUS_CREATURE: "the unit {be} a monstrous creature",
    Fact.INDEPENDENT_CHARACTER: "the model {be} an independent character",
    Fact.EMBARKED: "the unit {be} in a transport",
    Fact.FROM_RESERVE: "the unit {be} coming from reserve",
    Fact.CHARGING: "the unit {be} charging",
    Fact.CLOSE_COMBAT: "the attack {be} made in close combat",
    Fact.DESTROYED_VEHICLE: "the unit {be} the one that has just destroyed a vehicle in an assault",
    Fact.TEMPLATE_WEAPON: "the weapon {be} a template weapon",
    Fact.HAS_RULE: "the unit or its weapon {has} {any_of}",
    Fact.OPPONENT_USES: "the owner's opponent {be} using {any_of}",
    Fact.TURN: "the turn {be} {range}",
    Fact.SHOTS: "the number of shots {be} {range}",
    Fact.TARGET_DISTANCE: "the target {be} {away}",
    Fact.MARKER_DISTANCE: "the marker {be} {away}",
    Fact.ENEMY_DISTANCE: "the nearest enemy {be} {away}",
    Fact.CENTRE_DISTANCE: "the centre of the table {be} {away}",
}
