"""The three missions of 5th edition."""

from enum import auto

from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.rulebook.record import RulesetFault
from umpire.rulebook.rules import Rule
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.model import Code, Model


class Mission(Code):
    """What a game is fought for: objectives across the table, one in each deployment zone, or kill points."""

    SEIZE_GROUND = auto()
    CAPTURE_AND_CONTROL = auto()
    ANNIHILATION = auto()


class MissionInput(Model):
    """The choice of a mission."""

    mission: Mission | None = None
    """The mission that the players have agreed on. Left out, it is rolled for."""


class MissionOutcome(Model):
    """The mission, and the objectives to place."""

    mission: Mission
    """The mission."""
    objectives: int
    """How many objectives there are."""
    apart: int | None
    """They stand more than this many inches from each other. Null if there are none."""
    from_edges: int | None
    """They stand more than this many inches from the table's edges. Null if they may stand at an edge."""


def mission_rule(ruleset: Ruleset, mission: Mission) -> Rule:
    return ruleset.rule(mission.words.replace(" ", "-"))


@operation("mission", offered_with="mission-table")
def mission(request: MissionInput, table: Table) -> MissionOutcome:
    """Roll for a mission, or take the one agreed on, and find how many objectives it has."""
    chosen = request.mission or _roll_mission(table)
    rule = mission_rule(table.ruleset, chosen)
    table.cite(rule, f"{rule.name}: {rule.summary}", mission=chosen)
    objectives = rule.numbers.get("objectives", 0)
    if "objectives" in rule.rolls:
        objectives = max(table.roll(rule, rule.roll("objectives"), "Objectives"), 0)
        table.cite(rule, f"{rule.roll('objectives')} makes {objectives} objectives.", objectives=objectives)
    return MissionOutcome(
        mission=chosen, objectives=objectives, apart=rule.numbers.get("apart"), from_edges=rule.numbers.get("fromEdges")
    )


def _roll_mission(table: Table) -> Mission:
    chart = table.ruleset.chart("mission-table")
    result = table.roll_on(chart, "The mission")[1].result
    if result not in Mission.__members__:
        raise RulesetFault("UNPLAYABLE_VALUE", f"{chart.ref} gives {result}, which is not a mission.")
    return Mission(result)
