"""Morale, pinning and rallying: what a Leadership test decides."""

from enum import auto
from typing import Annotated, Self

from pydantic import Field, model_validator

from umpire.engine.choices import CHOICE
from umpire.engine.documents import Due, Side
from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.games.effects import Effects
from umpire.games.inputs import ModelCount, MovementTypes, Shock, SpecialRules, WithChoices, WithStratagems, Zone
from umpire.games.subject import Subject, movement_types, not_applied
from umpire.games.wh40k.harm.aftermath import force_morale_due
from umpire.games.wh40k.harm.targets import Standing
from umpire.games.wh40k.leadership_roll import Leadership, LeadershipRoll, Remedy, Tested
from umpire.games.wh40k.rulings import read_out
from umpire.rulebook.vocabulary import Fact, Permission, Target, Throw, Value
from umpire.wire.model import Code, Model, invalid


class LeadershipTest(Code):
    """Why a unit tests. BROKEN_CHARGED is the test of a broken unit that is charged."""

    MORALE = auto()
    PINNING = auto()
    RALLY = auto()
    BROKEN_CHARGED = auto()


class LeadershipInput(WithStratagems, WithChoices):
    """A unit that has to take a Leadership test."""

    leadership: Leadership
    """Its Leadership, unmodified."""
    test: LeadershipTest = LeadershipTest.MORALE
    """Why it tests."""
    shock: Shock = 0
    """Its shock, in Chain of Command 40k."""
    modifier: Annotated[int, Field(ge=-1000, le=1000)] = 0
    """Any other modifier, such as the margin by which it lost a close combat."""
    movement_types: MovementTypes = ()
    """Its movement types, which can lengthen a fall back."""
    special_rules: SpecialRules = ()
    """Its special rules."""
    zone: Zone = Zone.NEITHER
    """The deployment zone that it stands in."""
    models: ModelCount | None = None
    """How many models it has left. With `startingModels`, this decides whether it is too weak to rally."""
    starting_models: ModelCount | None = None
    """How many models it started with."""
    unpinned: bool = False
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
    not_applied: tuple[str, ...]
    """The special rules that Umpire does not know."""
    due: tuple[Due, ...]
    """The force morale roll that a failure calls for."""


_RULES = {
    LeadershipTest.MORALE: "morale",
    LeadershipTest.PINNING: "pinning-test",
    LeadershipTest.RALLY: "regroup",
    LeadershipTest.BROKEN_CHARGED: "broken-charged",
}
_PASSES = {
    LeadershipTest.MORALE: Permission.PASS_MORALE,
    LeadershipTest.PINNING: Permission.PASS_PINNING,
    LeadershipTest.RALLY: Permission.PASS_RALLY,
}
_READS: list[Target] = [*_PASSES.values(), Value.LEADERSHIP, Permission.IGNORE_NEGATIVE_MODIFIERS, Throw.LEADERSHIP]


@operation("leadership", offered_with="leadership-test", reads=_READS)
def leadership(request: LeadershipInput, table: Table) -> LeadershipOutcome:
    """Take a morale, pinning or rally test, and fall back if the unit breaks."""
    test = request.test
    unit = Subject(zone=request.zone).having({Fact.VEHICLE: False}, request.special_rules)
    with Effects(table, request, request.special_rules) as effects:
        passed, needed = _take_test(request, effects, unit.moving_as(table.ruleset, request.movement_types))
        breaks = test is LeadershipTest.MORALE and not passed
        destroyed = test is LeadershipTest.BROKEN_CHARGED and not passed
        broken = _leaves_broken(test, passed, table)
        fall_back = _fall_back(request, table) if breaks else None
        pinned = not destroyed and is_pinned(table, request.leadership, request.shock, unpinned=request.unpinned)
    fate, why = ("BREAKS", "The unit has broken") if breaks else ("KILLED", "The unit is destroyed")
    due = force_morale_due(table, Side.ACTING, request.standing, fate, why) if breaks or destroyed else []
    return LeadershipOutcome(
        passed=passed,
        needed=needed,
        pinned=pinned or (test is LeadershipTest.PINNING and not passed),
        broken=broken,
        rallied=passed and (test is LeadershipTest.RALLY or (test is LeadershipTest.BROKEN_CHARGED and not broken)),
        destroyed=destroyed,
        fall_back=fall_back,
        not_applied=not_applied(table.ruleset, request.special_rules),
        due=tuple(due),
    )


def is_pinned(table: Table, leadership: int, shock: int, *, unpinned: bool = False) -> bool:
    """Whether this much shock pins a unit, with a step if it does."""
    if "pinned-threshold" not in table.ruleset or not shock:
        return False
    ruling = table.ruleset.ruling("pinned-threshold")
    threshold = leadership + ruling.number("aboveLeadership")
    table.cite(ruling, f"With Leadership {leadership}, it takes {threshold} shock to pin a unit.", threshold=threshold)
    if shock < threshold:
        return False
    if unpinned:
        table.cite(ruling, "A leader has unpinned the unit, and it has gained no shock since.", pinned=False)
        return False
    table.cite(table.ruleset.rule("pinned"), f"The unit has {shock} shock, so it is pinned.", pinned=True)
    return True


def _take_test(request: LeadershipInput, effects: Effects, unit: Subject) -> Tested:
    table = effects.table
    if request.test in _PASSES and effects.first(_PASSES[request.test], unit, "the unit passes without a roll"):
        return Tested(True, None)
    roll = LeadershipRoll(effects, unit, table.ruleset.rule(_RULES[request.test]).name)
    if request.test is LeadershipTest.RALLY and request.models and request.starting_models:
        rule = table.ruleset.rule("regroup-strength")
        percent = rule.number("percent")
        if 100 * request.models < percent * request.starting_models:
            weak = f"With {request.models} of {request.starting_models} models left, under {percent}%, the unit"
            if not rule.switch("lowestRollRegroups"):
                table.cite(rule, f"{weak} cannot regroup.", percent=percent)
                return Tested(False, None)
            table.cite(rule, f"{weak} regroups only on the lowest roll.", percent=percent)
            return roll.against(table.ruleset.rule("leadership-test").number("alwaysPasses"), remedy=request.remedy)
    return roll.of(request.leadership, request.shock, request.modifier, request.remedy)


def _leaves_broken(test: LeadershipTest, passed: bool, table: Table) -> bool:
    rule = table.ruleset.rule(_RULES[test])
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


def _fall_back(request: LeadershipInput, table: Table) -> int:
    rule = table.ruleset.rule("fall-back")
    distance = table.roll(rule, rule.roll("distance"), "Fall back")
    types = movement_types(table.ruleset, request.movement_types)
    if request.shock or any(each.bonus_per_die or each.extra_dice for each in types):
        read_out(table, "fall-back-bonus")
    fastest = max(types, key=lambda each: each.bonus_per_die, default=None)
    if fastest and fastest.bonus_per_die and "fall-back-bonus" in table.ruleset:
        bonus = fastest.bonus_per_die * table.ruleset.ruling("fall-back-bonus").number("times")
        table.note(fastest, "MODIFIER", f'{fastest.name}: {bonus:+}" to the fall back.', inches=bonus)
        distance += bonus
    table.cite(rule, f'The unit falls back {distance}".', distance=distance)
    return distance
