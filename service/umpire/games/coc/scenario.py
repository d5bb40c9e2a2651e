"""The scenario, and the support that it gives each side."""

from typing import Annotated

from pydantic import Field

from umpire.dice import counting
from umpire.dice.notation import DiceText
from umpire.engine.documents import Due
from umpire.engine.operation import Counted, operation
from umpire.engine.table import Table
from umpire.games.coc.rulings import cite_ruling
from umpire.games.values import positive
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.errors import Malformed
from umpire.wire.model import Model

MAX_SUPPORT_POINTS = 1_000_000


class ScenarioInput(Model):
    """The choice of a scenario."""

    agreed: Annotated[int, Field(ge=1, le=100)] | None = None
    """The number of a scenario that the players have agreed on. Left out, it is rolled for."""


class ScenarioOutcome(Model):
    """The scenario to play."""

    number: int
    """Its number in the rulebook."""
    scenario: str
    """The code of its row in the `scenarios` table."""
    due: tuple[Due, ...]
    """The support roll, whose dice the scenario gives."""


@operation("scenario", offered_with="scenarios")
def scenario(request: ScenarioInput, table: Table) -> ScenarioOutcome:
    """Roll for the scenario."""
    ruleset = table.ruleset
    if "missions" in ruleset:
        table.cite(ruleset.rule("missions"), "The missions are those of Chain of Command.")
    chart = ruleset.chart("scenarios")
    if request.agreed is None:
        number, row = table.roll_on(chart, "The scenario")
    elif any(row.covers(request.agreed) for row in chart.rows):
        number, row = request.agreed, chart.row(request.agreed)
        table.note(chart, "TABLE", f"The players agree on scenario {number}: {row.summary}", result=row.result)
    else:
        raise Malformed.at("/input/agreed", "OUT_OF_RANGE", f"There is no scenario {request.agreed}.")
    due = (Due.of("support", chart),) if support.offered_by(ruleset) else ()
    return ScenarioOutcome(number=number, scenario=row.result, due=due)


class SupportInput(Model):
    """A scenario's support roll."""

    expression: DiceText
    """The roll as the scenario gives it, such as `2D6`."""
    even_shares: bool = False
    """True if the scenario gives both sides the whole roll."""


class SupportOutcome(Model):
    """The points that each side adds to its army."""

    points: int
    """For the side that gets the whole roll, usually the attacker."""
    defender_points: int
    """For the other side."""


def _points(ruleset: Ruleset, total: float) -> int:
    return max(int(total), 0) * ruleset.rule("support-points").number("pointsEach")


def _defender_points(request: SupportInput, ruleset: Ruleset, total: float) -> int:
    if request.even_shares:
        return _points(ruleset, total)
    divisor = positive(ruleset.rule("support-shares"), "defenderDivisor")
    if ruleset.ruling("support-rounding").switch("sharesTheRoll"):
        return _points(ruleset, total // divisor)
    return _points(ruleset, total) // divisor


def _check(request: SupportInput, ruleset: Ruleset) -> None:
    if _points(ruleset, ruleset.dice(request.expression).maximum) > MAX_SUPPORT_POINTS:
        detail = f"This roll could give more than the limit of {MAX_SUPPORT_POINTS:,} points."
        raise Malformed.at("/input/expression", "OUT_OF_RANGE", detail)


def _count(request: SupportInput, table: Table) -> Counted:
    _check(request, table.ruleset)
    expression = table.ruleset.dice(request.expression)
    table.spend(2 * counting.cost(expression))
    totals = counting.distribution(expression)
    return {
        "points": totals.map(lambda total: _points(table.ruleset, total)),
        "defender_points": totals.map(lambda total: _defender_points(request, table.ruleset, total)),
    }


@operation("support", offered_with="support-points", count=_count)
def support(request: SupportInput, table: Table) -> SupportOutcome:
    """Roll for support, and turn each side's share into points."""
    ruleset = table.ruleset
    _check(request, ruleset)
    rule = ruleset.rule("support-points")
    total = table.roll(rule, request.expression, "Support")
    points, defenders = _points(ruleset, total), _defender_points(request, ruleset, total)
    text = f"Support of {total}, at {rule.number('pointsEach')} points each, gives {points} points."
    table.note(rule, "TOTAL", text, total=total, points=points)
    if not request.even_shares:
        cite_ruling(table, "support-rounding")
    table.cite(ruleset.rule("support-shares"), f"The defender's share is {defenders} points.", points=defenders)
    return SupportOutcome(points=points, defender_points=defenders)
