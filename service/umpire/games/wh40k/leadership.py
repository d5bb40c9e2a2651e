"""Morale, pinning and rallying: what a Leadership test decides."""

from collections.abc import Iterable, Iterator
from enum import auto
from typing import Annotated, NamedTuple, Self

from pydantic import Field, model_validator
from pydantic.alias_generators import to_camel

from umpire.engine.choices import CHOICE
from umpire.engine.documents import Due, Side
from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.games.effects import Effects, NotApplied
from umpire.games.inputs import (
    ModelCount,
    Shock,
    SpecialRules,
    Turn,
    WithChoices,
    WithRules,
    WithStratagems,
    needs,
)
from umpire.games.subject import Subject, movement_types, special_rule_named
from umpire.games.wh40k.harm.aftermath import force_morale_due
from umpire.games.wh40k.leadership_roll import Leadership, LeadershipResult, LeadershipRoll, Remedy, taking
from umpire.games.wh40k.mob_rule import MobRoll, roll_for_mob
from umpire.games.wh40k.rank import Rank, Standing
from umpire.games.wh40k.rulings import read_out
from umpire.games.wh40k.unit_kind import subject_of
from umpire.rulebook.rules import Rule
from umpire.rulebook.vocabulary import Fact, Permission, Restriction, Target, Throw, Value
from umpire.wire.model import Code, Model, invalid


class LeadershipTest(Code):
    """Why a unit tests. BROKEN_CHARGED is the test of a broken unit that is charged."""

    MORALE = auto()
    PINNING = auto()
    RALLY = auto()
    BROKEN_CHARGED = auto()


class TestingUnit(WithRules):
    """A unit that has to take a Leadership test."""

    leadership: Leadership
    """Its Leadership, unmodified. With a character, the best in the unit."""
    shock: Shock = 0
    """Its shock, in Chain of Command 40k."""
    modifier: Annotated[int, Field(ge=-1000, le=1000)] = 0
    """Any other modifier, such as the margin by which it lost a close combat."""
    friendly_rules: Annotated[SpecialRules, needs("synapse-creature")] = ()
    """The special rules of friendly units within 12" that reach it, such as Synapse Creature."""
    enemy_rules: Annotated[SpecialRules, needs("shell-shock")] = ()
    """The special rules of enemy units within 12", such as `Fear (2)`, and of the weapon that caused the test."""
    turn: Annotated[Turn | None, needs("power-from-pain")] = None
    """The turn of the game, for a rule that grows with it."""
    models: ModelCount | None = None
    """How many models it has left. With `startingModels`, this decides whether it is too weak to rally."""
    starting_models: ModelCount | None = None
    """How many models it started with."""
    with_character: Annotated[bool, needs("mob-rule")] = False
    """True if it has a character, such as a squad's leader."""
    unpinned: Annotated[bool, needs("pinned")] = False
    """True if a leader has unpinned it since it last gained shock."""
    standing: Standing | None = None
    """What it counts as, so that a force morale roll that falls due can name its setback."""
    remedy: Annotated[Remedy | None, CHOICE] = None
    """What to do about a failed test, where a stratagem gives a choice. By default, what helps most."""

    @model_validator(mode="after")
    def _has_not_grown(self) -> Self:
        if self.models and self.starting_models and self.models > self.starting_models:
            raise invalid("OUT_OF_RANGE", "A unit cannot have more models than it started with.", "models")
        return self

    @property
    def rank(self) -> Rank | None:
        return Rank(self.standing) if self.standing else None

    @property
    def all_rules(self) -> tuple[str, ...]:
        return (*self.special_rules, *self.friendly_rules, *self.enemy_rules)


class LeadershipInput(TestingUnit, WithStratagems, WithChoices):
    """A unit that has to take a Leadership test."""

    test: LeadershipTest = LeadershipTest.MORALE
    """Why it tests."""


class LeadershipOutcome(Model):
    """How the test went, and the state in which it leaves the unit."""

    passed: bool
    """True if it passed."""
    needed: int | None
    """The Leadership that it tested on: 2D6 had to be this or less. Null if no die was rolled."""
    pinned: bool
    """True if it is pinned, by a failed pinning test or by its shock."""
    broken: bool
    """True if it is broken. In Chain of Command 40k one that rallies stays broken until the turn ends."""
    rallied: bool
    """True if it has rallied."""
    destroyed: bool
    """True if it is removed."""
    fall_back: int | None
    """How far it falls back, in inches. Null if it does not."""
    not_applied: NotApplied
    due: tuple[Due, ...]
    """The force morale roll that a failure calls for, or the hits that a mob takes to pass."""


class _Kind(NamedTuple):
    rule: str
    fact: Fact | None = None
    passed_by: Permission | None = None


_KINDS = {
    LeadershipTest.MORALE: _Kind("morale", Fact.MORALE_TEST, Permission.PASS_MORALE),
    LeadershipTest.PINNING: _Kind("pinning-test", Fact.PINNING_TEST, Permission.PASS_PINNING),
    LeadershipTest.RALLY: _Kind("regroup", Fact.RALLY_TEST, Permission.PASS_RALLY),
    LeadershipTest.BROKEN_CHARGED: _Kind("broken-charged"),
}
READS: list[Target] = [
    *(kind.passed_by for kind in _KINDS.values() if kind.passed_by),
    Value.LEADERSHIP,
    Value.ENEMY_LEADERSHIP,
    Throw.LEADERSHIP,
    Permission.IGNORE_NEGATIVE_MODIFIERS,
    Permission.REGROUP_AT_ANY_STRENGTH,
    Restriction.NO_GOING_TO_GROUND,
]


@operation("leadership", offered_with="leadership-test", reads=READS)
def leadership(request: LeadershipInput, table: Table) -> LeadershipOutcome:
    """Take a morale, pinning or rally test, and fall back if the unit breaks."""
    with Effects(table, request, request.all_rules) as effects:
        outcome = take_test(effects, request, request.test, Side.ACTING)
    return with_force_morale(table, outcome, request, Side.ACTING)


def take_test(
    effects: Effects, unit: TestingUnit, test: LeadershipTest, side: Side, passed_by: Permission | None = None
) -> LeadershipOutcome:
    """`passed_by` is one more permission that spares the unit this test."""
    table, kind = effects.table, _KINDS[test]
    rule = table.ruleset.rule(kind.rule)
    if rule.switches.get("countsAsRally"):
        kind = _KINDS[LeadershipTest.RALLY]
    subject = subject_of(table.ruleset, unit, {Fact.VEHICLE: False, Fact.TURN: unit.turn}, side)
    subject = taking(subject.having({}, _shared_by_friends(table, unit.friendly_rules)), kind.fact)
    if any(effects.first(way, subject, "the unit passes without a roll") for way in (kind.passed_by, passed_by) if way):
        tested = LeadershipResult(True, None)
    else:
        enemy = Subject(side.other, special_rules=unit.enemy_rules)
        tested = _roll(LeadershipRoll(effects, subject, rule.name, kind.fact, enemy), unit, test)

    passed, mob = tested.passed, MobRoll()
    if not passed and test in (LeadershipTest.MORALE, LeadershipTest.PINNING):
        mob = roll_for_mob(effects, subject, unit.models, with_character=unit.with_character)
        passed = mob.passes
    grounded = test is LeadershipTest.PINNING and not passed
    if grounded and effects.first(Restriction.NO_GOING_TO_GROUND, subject, "the unit fails, but never goes to ground"):
        grounded = broken = False
    else:
        broken = _leaves_broken(table, rule, test, passed)
    destroyed = test is LeadershipTest.BROKEN_CHARGED and not passed
    fall_back = _fall_back(effects, unit, subject) if test is LeadershipTest.MORALE and not passed else None
    pinned = not destroyed and is_pinned(table, unit.leadership, unit.shock, unpinned=unit.unpinned)
    return LeadershipOutcome(
        passed=passed,
        needed=tested.needed,
        pinned=pinned or grounded,
        broken=broken,
        rallied=passed and (test is LeadershipTest.RALLY or (test is LeadershipTest.BROKEN_CHARGED and not broken)),
        destroyed=destroyed,
        fall_back=fall_back,
        not_applied=effects.not_applied(),
        due=mob.due,
    )


def with_force_morale(table: Table, outcome: LeadershipOutcome, unit: TestingUnit, side: Side) -> LeadershipOutcome:
    """The outcome with the force morale roll that is due if the unit broke or was destroyed."""
    if outcome.fall_back is None and not outcome.destroyed:
        return outcome
    fate, why = ("KILLED", "The unit is destroyed") if outcome.destroyed else ("BREAKS", "The unit has broken")
    return outcome.model_copy(update={"due": tuple(force_morale_due(table, side, unit.rank, fate, why))})


def is_pinned(table: Table, leadership: int, shock: int, *, unpinned: bool = False, name: str = "a unit") -> bool:
    """Whether this much shock pins a unit, with a step if it does."""
    if "pinned-threshold" not in table.ruleset or not shock:
        return False
    ruling = table.ruleset.ruling("pinned-threshold")
    threshold = leadership + ruling.number("aboveLeadership")
    table.cite(ruling, f"With Leadership {leadership}, it takes {threshold} shock to pin {name}.", threshold=threshold)
    if shock < threshold:
        return False
    if unpinned:
        table.cite(ruling, "A leader has unpinned the unit, and it has gained no shock since.", pinned=False)
        return False
    table.cite(table.ruleset.rule("pinned"), f"The unit has {shock} shock, so it is pinned.", pinned=True)
    return True


def _shared_by_friends(table: Table, names: Iterable[str]) -> Iterator[str]:
    for name in names:
        rule = special_rule_named(table.ruleset, name)
        if rule and rule.switches.get("reachesFriends"):
            table.cite(rule, f"A friendly unit nearby has {rule.name}, which counts for this one too.")
            yield name


def _roll(roll: LeadershipRoll, unit: TestingUnit, test: LeadershipTest) -> LeadershipResult:
    effects, table = roll.effects, roll.effects.table
    if test is LeadershipTest.RALLY and unit.models and unit.starting_models:
        rule = table.ruleset.rule("regroup-strength")
        percent = rule.number("percent")
        regardless = Permission.REGROUP_AT_ANY_STRENGTH, roll.unit, "the unit tests to regroup however few are left"
        if 100 * unit.models < percent * unit.starting_models and not effects.first(*regardless):
            weak = f"With {unit.models} of {unit.starting_models} models left, under {percent}%, the unit"
            if not rule.switch("lowestRollRegroups"):
                table.cite(rule, f"{weak} cannot regroup.", percent=percent)
                return LeadershipResult(False, None)
            table.cite(rule, f"{weak} regroups only on the lowest roll.", percent=percent)
            return roll.against(table.ruleset.rule("leadership-test").number("alwaysPasses"), remedy=unit.remedy)
    return roll.of(unit.leadership, unit.shock, unit.modifier, unit.remedy)


def _leaves_broken(table: Table, rule: Rule, test: LeadershipTest, passed: bool) -> bool:
    match test:
        case LeadershipTest.MORALE:
            broken, result = not passed, "holds its ground" if passed else "breaks"
        case LeadershipTest.PINNING:
            broken, result = False, "is not pinned by the fire" if passed else "is pinned, and goes to ground"
        case LeadershipTest.RALLY if passed:
            broken = rule.switch("staysBroken")
            result = "has rallied, but stays broken until the turn ends" if broken else "regroups"
        case LeadershipTest.RALLY:
            broken, result = True, "stays broken"
        case _ if passed:
            broken = rule.switch("staysBroken")
            result = "fights, but stays broken" if broken else "regroups and fights"
        case _:
            broken, result = False, "is destroyed"
    table.cite(rule, f"The unit {result}.", passed=passed, broken=broken)
    if broken and test is LeadershipTest.MORALE and "broken" in table.ruleset:
        table.cite(table.ruleset.rule("broken"), "A broken unit falls back at once, and cannot move or shoot.")
    return broken


def _fall_back(effects: Effects, unit: TestingUnit, subject: Subject) -> int:
    table = effects.table
    rule = table.ruleset.rule("fall-back")
    dice = rule.roll("distance")
    kinds = (fact for fact, holds in subject.facts.items() if holds and to_camel(fact.lower()) in rule.rolls)
    if kind := next(kinds, None):
        dice = rule.roll(to_camel(kind.lower()))
        table.cite(rule, f'It moves as a {kind.words}, so it falls back {dice}".', roll=dice)
    distance = table.roll(rule, dice, "Fall back")
    types = [*movement_types(table.ruleset, unit.movement_types), *effects.movement_types(subject)]
    if unit.shock or any(each.bonus_per_die or each.extra_dice for each in types):
        read_out(table, "fall-back-bonus")
    fastest = max(types, key=lambda each: each.bonus_per_die, default=None)
    if fastest and fastest.bonus_per_die and "fall-back-bonus" in table.ruleset:
        bonus = fastest.bonus_per_die * table.ruleset.ruling("fall-back-bonus").number("times")
        table.note(fastest, "MODIFIER", f'{fastest.name}: {bonus:+}" to the fall back.', inches=bonus)
        distance, dice = distance + bonus, f"{dice}{bonus:+}"
    working = f", which is its {dice}" if "+" in dice else ""
    table.cite(rule, f'The unit falls back {distance}"{working}.', distance=distance)
    return distance
