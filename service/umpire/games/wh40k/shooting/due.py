"""The tests and rolls that a volley leaves its target to make."""

from collections.abc import Iterator

from umpire.engine.documents import Due
from umpire.engine.table import Table
from umpire.games.inputs import WithStratagems
from umpire.games.wh40k.harm.aftermath import force_morale_due, heavy_losses, leadership_due
from umpire.games.wh40k.harm.targets import Standing
from umpire.games.wh40k.harm.units import Lost, Unit
from umpire.games.wh40k.shooting.mark import Mark
from umpire.rulebook.rules import Rule


def due_after_fire(
    table: Table, request: WithStratagems, mark: Mark, lost: Lost, shock: int, pinning: Rule | None, causes_tests: bool
) -> Iterator[Due]:
    target, body, side = mark.target, mark.body, mark.subject.side
    if isinstance(body, Unit) and target.leader and body.leader_wounds(lost):
        rank = Standing.SENIOR_LEADER if target.leader.senior else Standing.JUNIOR_LEADER
        fate = "KILLED" if body.leader_killed(lost) else "WOUNDED"
        yield from force_morale_due(table, side, rank, fate, f"The leader is {fate.lower()}")
    if body.destroyed(lost):
        standing = target.standing or (None if isinstance(body, Unit) else Standing.SUPPORT_UNIT)
        if not target.building and not (target.leader and target.models == 1):
            yield from force_morale_due(table, side, standing, "KILLED", "The target is destroyed")
    elif isinstance(body, Unit) and causes_tests:
        if pinning:
            table.cite(pinning, "The target has a pinning test to take.")
            yield leadership_due(pinning, request, side, target, "PINNING", shock)
        if body.casualties(lost) and (rule := _heavy_losses(table, mark, body, body.casualties(lost))):
            yield leadership_due(rule, request, side, target, "MORALE", shock)


def _heavy_losses(table: Table, mark: Mark, unit: Unit, casualties: int) -> Rule | None:
    """The rule that calls for a morale test, if the phase's casualties are enough."""
    rule, target = table.ruleset.rule("heavy-losses"), mark.target
    if not target.models and not target.groups:
        table.note(rule, "NOT_APPLIED", "The target's size was not given, so no morale test can be worked out.")
        return None
    return heavy_losses(table, casualties, unit.size, target.earlier_casualties, target.supporting_models)
