"""Whether an army is legal, and what it has left to bid with."""

from collections.abc import Sequence
from typing import Annotated, Self

from pydantic import Field, model_validator

from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.games.armies.corrections import WithArmy
from umpire.games.armies.findings import Finding, FindingCode, Report, Severity, Unchecked
from umpire.games.armies.force_organisation import SlotCount, check_chart
from umpire.games.inputs import OMIT_UNSET
from umpire.games.mayhem.budget import allowance
from umpire.games.wh40k.army import MAX_UNITS, ArmyUnit, Formation, Role, check_formations
from umpire.games.wh40k.carried_rules import RuleCoverage, rule_coverage
from umpire.games.wh40k.unit_types import UnitType
from umpire.rulebook.ruleset import GENERAL_RULE
from umpire.wire.model import Model, Points


class ArmyTerms(Model):
    """What the players have agreed about their armies."""

    points: Points | None = None
    """The points agreed for each army. By default, the army's own `pointsLimit`."""
    support_points: Points = 0
    """In Chain of Command, the points that the mission's support roll adds, as `support` gives them."""
    formations: Annotated[tuple[Formation, ...], Field(max_length=MAX_UNITS)] | None = None
    """The army's formations, in place of those that it marks itself."""


class CheckArmyInput(ArmyTerms, WithArmy):
    """An army, and the game that it is for."""

    @model_validator(mode="after")
    def _formations_name_units(self) -> Self:
        check_formations(self.formations or (), {unit.id: unit for unit in self.army.units})
        return self


class CheckArmyOutcome(Model):
    """The totals of an army, and all that is wrong with it."""

    legal: bool
    """True if no finding is an error."""
    points: float
    """What counts against the limit."""
    points_limit: int | None
    """The agreed points, with any support. Null if there is no limit to check."""
    slots: tuple[SlotCount, ...]
    """The force organisation chart, as the army fills it."""
    special_tactics: int | None
    """In Mayhem, the allowance for formations and stratagems."""
    pool: int | None
    """In Mayhem, what the formations leave of it for bidding."""
    findings: tuple[Finding, ...]
    """Every error, warning and note."""
    not_checked: tuple[Unchecked, ...]
    """What the check leaves open. Each has a step in the trail."""
    rules: Annotated[tuple[RuleCoverage, ...], OMIT_UNSET] = ()
    """For each unit, which special rules are played, reminders or unknown. The 1.0.0 rulesets leave it out."""


@operation("check-army", offered_with=("army-selection", "force-selection"), rolls=False)
def check_army(request: CheckArmyInput, table: Table) -> CheckArmyOutcome:
    """Check an army's points and force organisation. It resolves even if the army is illegal, with every finding."""
    report, ruleset = Report(table), table.ruleset
    units = request.corrected_units(ruleset)
    formations = request.army.formations if request.formations is None else request.formations
    built_to = request.army.points_limit
    agreed = int(built_to) if request.points is None and built_to and built_to > 0 else request.points

    total = _total(request, units, formations, report)
    limit = _check_limit(total, agreed, request.support_points, report)
    slots = check_chart(units, formations, report)
    special_tactics = left = None
    if "army-selection" in ruleset:
        if agreed is not None:
            special_tactics, left = _pay_for_formations(agreed, formations, report)
        _check_scoring(units, report)
    if "force-selection" in ruleset:
        _check_size(total if agreed is None else agreed, report)
        _check_flyers(units, report)
    _list_unchecked(request, formations, report)
    return CheckArmyOutcome(
        legal=all(finding.severity is not Severity.ERROR for finding in report.findings),
        points=total,
        points_limit=limit,
        slots=slots,
        special_tactics=special_tactics,
        pool=left,
        findings=tuple(report.findings),
        not_checked=tuple(report.not_checked),
        rules=tuple(rule_coverage(unit, ruleset) for unit in units if GENERAL_RULE in ruleset),
    )


def _total(
    request: CheckArmyInput, units: Sequence[ArmyUnit], formations: Sequence[Formation], report: Report
) -> float:
    table, declared = report.table, request.army.points
    rule = table.ruleset.rule("points-limit")
    total = round(sum(unit.points for unit in units), 2)
    table.note(rule, "TOTAL", f"The units cost {total:.10g} points.", points=total)
    listed = round(total + sum(formation.cost for formation in request.army.formations), 2)
    if declared is not None and round(declared, 2) not in (total, listed):
        text = f"The army declares {declared:.10g} points. The check goes by what its units cost, {total:.10g}."
        report.add(Severity.WARNING, FindingCode.POINTS_DIFFER, rule, None, text, declared=declared, points=total)
    costs = sum(formation.cost for formation in formations)
    if costs and "formations" not in table.ruleset:
        total += costs
        table.note(rule, "TOTAL", f"Formations add {costs}, which makes {total:.10g}.", points=total)
    return total


def _check_limit(total: float, agreed: int | None, support: int, report: Report) -> int | None:
    table = report.table
    rule = table.ruleset.rule("points-limit")
    if agreed is None:
        report.skip(Unchecked.POINTS_LIMIT, rule, "No points were agreed, so there is no limit to check.")
        return None
    limit = agreed
    if support and "force-selection" in table.ruleset:
        limit += support
        text = f"Support adds {support} to the agreed {agreed}, which makes {limit}."
        table.note(table.ruleset.rule("force-selection"), "MODIFIER", text, before=agreed, after=limit)
    elif support:
        table.note(rule, "NOT_APPLIED", "This game has no support points.")
    if total > limit:
        text = f"{total:.10g} points are {total - limit:.10g} over the limit of {limit}."
        report.add(Severity.ERROR, FindingCode.OVER_POINTS, rule, None, text, points=total, limit=limit)
    else:
        table.cite(rule, f"{total:.10g} points are within the limit of {limit}.", points=total, limit=limit)
    return limit


def _pay_for_formations(agreed: int, formations: Sequence[Formation], report: Report) -> tuple[int, int]:
    table, rule = report.table, report.table.ruleset.rule("formations")
    left = special_tactics = allowance(table, agreed)
    for formation in formations:
        left -= formation.cost
        text = f"{formation.name} costs {formation.cost} of the Special Tactics points, which leaves {max(left, 0)}."
        table.note(rule, "PAYMENT", text, formation=formation.name, cost=formation.cost, pool=max(left, 0))
    if left < 0:
        costs, ruling = special_tactics - left, table.ruleset.ruling("budget-rounding")
        text = f"The formations cost {costs} points, and the allowance is {special_tactics}."
        code = FindingCode.FORMATIONS_OVER_ALLOWANCE
        report.add(Severity.ERROR, code, ruling, None, text, costs=costs, specialTactics=special_tactics)
    return special_tactics, max(left, 0)


def _check_scoring(units: Sequence[ArmyUnit], report: Report) -> None:
    rule = report.table.ruleset.rule("scoring")
    troops = (unit for unit in units if unit.role is Role.TROOPS)
    scoring = [unit.id for unit in troops if not (unit.vehicle or unit.is_a(UnitType.VEHICLE, UnitType.BUILDING))]
    if scoring:
        report.table.cite(rule, f"Units that can claim objectives: {len(scoring)}.", unitIds=scoring)
    else:
        text = "No unit can claim an objective: only Troops that are not vehicles do."
        report.add(Severity.WARNING, FindingCode.NOTHING_SCORES, rule, None, text)


def _check_size(points: float, report: Report) -> None:
    rule = report.table.ruleset.rule("force-selection")
    low, high = rule.number("recommendedMin"), rule.number("recommendedMax")
    if not low <= points <= high:
        text = f"A game of {points:.10g} points is outside the recommended {low} to {high}."
        code = FindingCode.OUTSIDE_RECOMMENDED_POINTS
        report.add(Severity.NOTE, code, rule, None, text, points=points, min=low, max=high)


def _check_flyers(units: Sequence[ArmyUnit], report: Report) -> None:
    for unit in (unit for unit in units if unit.is_a(UnitType.FLYER)):
        if hovers(unit, report.table):
            text = f"{unit.name} is a flyer. It can play only by hovering, as a skimmer."
            report.add(Severity.WARNING, FindingCode.FLYER, report.table.ruleset.ruling("hovering-flyers"), unit, text)
        else:
            text = f"{unit.name} is a flyer, and the game has no rules for flyers yet."
            report.add(Severity.ERROR, FindingCode.FLYER, report.table.ruleset.ruling("not-in-source"), unit, text)


def hovers(flyer: ArmyUnit, table: Table) -> bool:
    return flyer.is_a(UnitType.HOVER) and table.ruleset.ruling("hovering-flyers").switch("allowed")


def _list_unchecked(request: CheckArmyInput, formations: Sequence[Formation], report: Report) -> None:
    ruleset = report.table.ruleset
    rule = ruleset.rule("army-selection" if "army-selection" in ruleset else "force-selection")
    report.skip(Unchecked.UNIT_COSTS, rule, "Only the codex can say whether each unit's cost is right.")
    report.skip(Unchecked.UNIT_OPTIONS, rule, "Only the codex can say whether unit sizes and wargear are allowed.")
    text = "Only the codex can say which units are unique or limited, and whether it changes the chart."
    report.skip(Unchecked.CODEX_LIMITS, rule, text)
    if len({detachment.faction for detachment in request.army.detachments}) > 1:
        report.skip(Unchecked.ALLIES, rule, "Only the codexes can say whether these factions may fight together.")
    if formations:
        text = "Only its datasheet can say what a formation must hold, and what it costs."
        report.skip(Unchecked.FORMATION_DATASHEETS, rule, text)
