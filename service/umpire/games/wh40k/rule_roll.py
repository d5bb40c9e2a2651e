"""A special rule's own roll, such as Blind's test or It Will Not Die. The rule's record says what it is."""

from typing import Annotated, NamedTuple

from pydantic import AfterValidator, Field

from umpire.engine.documents import Due, Side
from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.games.effects import Effects, NotApplied
from umpire.games.inputs import (
    Characteristic,
    ModelCount,
    Shock,
    WithRules,
    WithStratagems,
    check_parameter,
)
from umpire.games.rule_reading import read_rule
from umpire.games.subject import special_rule_named
from umpire.games.wh40k.harm.aftermath import hits_due
from umpire.games.wh40k.harm.checks import plural
from umpire.games.wh40k.leadership_roll import Leadership, LeadershipRoll
from umpire.games.wh40k.unit_kind import subject_of
from umpire.rulebook.own_roll import OwnRoll, RollResult, TestedCharacteristic
from umpire.rulebook.rules import Rule
from umpire.rulebook.vocabulary import Throw, Value
from umpire.wire.errors import Malformed, did_you_mean, quoted
from umpire.wire.model import Model, Name

_DOUBLE_ONE, _DOUBLE_SIX = 2, 12


class RuleRollInput(WithRules, WithStratagems):
    """A unit that has to make a special rule's roll. Give what that rule needs."""

    rule: Annotated[Name, AfterValidator(check_parameter)]
    """The rule, as a codex prints it, such as `Hit & Run` or `It Will Not Die (4+)`."""
    initiative: Characteristic | None = None
    """The unit's Initiative, for a rule that tests it."""
    leadership: Leadership | None = None
    """The unit's Leadership, for a rule that tests it."""
    shock: Shock = 0
    """Its shock, which lowers its Leadership."""
    modifier: Annotated[int, Field(ge=-1000, le=1000)] = 0
    """Any other modifier to its Leadership, such as the margin by which it lost a close combat."""
    models: ModelCount = 1
    """For a rule that brings models back, how many have fallen."""
    draw: bool | None = None
    """Whether the round of close combat was drawn. Left out, that is not checked."""


class RuleRollOutcome(Model):
    """What came of the roll."""

    passed: bool
    """True if the test was passed, or the die showed what was needed. For fallen models, if any did."""
    result: str
    """The code of the result, from the rule's `ownRoll`."""
    distance: int | None
    """How far the unit moves. Null if it does not."""
    wounds_restored: int
    """The wounds or hull points that it gets back."""
    models_returned: int
    """The fallen models that come back."""
    wounds_lost: int
    """The wounds that it loses, with no save."""
    due: tuple[Due, ...]
    """The hits that it takes."""
    not_applied: NotApplied


class _Rolled(NamedTuple):
    passes: int
    result: RollResult
    points_over: int = 0


@operation("rule-roll", offered_with="characteristic-test", reads=[Value.LEADERSHIP, Throw.LEADERSHIP])
def rule_roll(request: RuleRollInput, table: Table) -> RuleRollOutcome:
    """Make the roll that a special rule has to itself, such as for Blind, Hit & Run, Soul Blaze or It Will Not Die."""
    rule, roll = _find(request.rule, table)
    if roll.only_after_a_draw and request.draw is False:
        table.forbid(rule, "NOT_A_DRAW", f"{rule.name} can be tried only after a drawn round.", "/draw")
    with Effects(table, request, request.special_rules) as effects:
        match roll.test:
            case TestedCharacteristic.INITIATIVE:
                rolled = _test_initiative(request, table, rule, roll)
            case TestedCharacteristic.LEADERSHIP:
                rolled = _test_leadership(request, effects, rule, roll)
            case None:
                dice = request.models if roll.for_each_fallen else 1
                needed = read_rule(table.ruleset, request.rule).number or roll.needs or 0
                passes = table.successes(rule, dice, needed, rule.name)
                rolled = _Rolled(passes, roll.passed if passes else roll.failed)
        return _carry_out(effects, rule, roll, rolled)


def _carry_out(effects: Effects, rule: Rule, roll: OwnRoll, rolled: _Rolled) -> RuleRollOutcome:
    table, result = effects.table, rolled.result
    returned = rolled.passes if roll.for_each_fallen else 0
    lost = rolled.points_over * result.wounds_per_point
    amount = f" That is {plural(returned or lost, 'model' if returned else 'wound')}." if returned or lost else ""
    table.note(rule, "RESULT", f"{rule.name}: {result.summary}{amount}", result=result.code)
    distance = max(table.roll(rule, result.move, f"{rule.name}, the distance"), 0) if result.move else None
    if distance is not None:
        table.note(rule, "MOVE", f'The unit moves {distance}".', distance=distance)
    hits = table.roll(rule, result.hits, f"{rule.name}, the hits") if result.hits else 0
    return RuleRollOutcome(
        passed=bool(rolled.passes),
        result=result.code,
        distance=distance,
        wounds_restored=result.wounds_restored,
        models_returned=returned,
        wounds_lost=lost,
        due=(hits_due(rule, Side.ACTING, hits),) if hits > 0 else (),
        not_applied=effects.not_applied(),
    )


def _find(name: str, table: Table) -> tuple[Rule, OwnRoll]:
    rule = special_rule_named(table.ruleset, name)
    if rule and rule.own_roll:
        return rule, rule.own_roll
    names = [each.name for each in table.ruleset.all(Rule) if each.own_roll]
    hint = did_you_mean(name, names) or f" Those with one are {', '.join(names)}."
    detail = f"{table.ruleset.id} has no special rule {quoted(name)} with a roll of its own.{hint}"
    raise Malformed.at("/input/rule", "UNKNOWN_RECORD", detail)


def _required(value: int | None, field: str, rule: Rule) -> int:
    if value is None:
        detail = f"{rule.name} tests the unit's {field.capitalize()}, so this field is required."
        raise Malformed.at(f"/input/{field}", "MISSING_FIELD", detail)
    return value


def _test_initiative(request: RuleRollInput, table: Table, rule: Rule, roll: OwnRoll) -> _Rolled:
    initiative = _required(request.initiative, "initiative", rule)
    test = table.ruleset.rule("characteristic-test")
    needed = min(initiative, test.number("alwaysFails") - 1)
    face = table.roll(test, "D6", f"{rule.name}, an Initiative test for {needed} or less", at_most=needed)
    passed = face <= needed
    result = "passes" if passed else "fails" if face > initiative else "always fails"
    table.note(test, "TEST", f"A {face} against Initiative {initiative} {result}.", atMost=needed, passed=passed)
    return _Rolled(passed, roll.passed if passed else roll.failed)


def _test_leadership(request: RuleRollInput, effects: Effects, rule: Rule, roll: OwnRoll) -> _Rolled:
    leadership = _required(request.leadership, "leadership", rule)
    unit = subject_of(effects.table.ruleset, request, {})
    tested = LeadershipRoll(effects, unit, rule.name).of(leadership, request.shock, request.modifier)
    total = tested.total or 0
    special = {_DOUBLE_ONE: roll.double_one, _DOUBLE_SIX: roll.double_six}.get(total)
    over = 0 if tested.passed else total - (tested.needed or 0)
    return _Rolled(tested.passed, special or (roll.passed if tested.passed else roll.failed), over)
