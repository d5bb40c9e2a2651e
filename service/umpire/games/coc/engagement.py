"""Coming near enough to an enemy to fight."""

from umpire.engine.documents import Due, Side
from umpire.engine.table import Table


def engages(table: Table, gap: float | None, moved: int = 0, *, turbo_boosted: bool = False) -> bool:
    """Whether a unit that was `gap` inches from an enemy can reach engagement range with this move."""
    if gap is None:
        return False
    ruling = table.ruleset.ruling("engagement-range")
    inches, left = ruling.number("inches"), max(gap - moved, 0)
    within = left <= inches
    where = f'The unit can come to {left:g}" from the enemy' if moved else f'The enemy is {left:g}" away'
    text = f'{where}, {"within" if within else "outside"} the engagement range of {inches}".'
    table.note(ruling, "ENGAGEMENT", text, distance=left, range=inches, within=within)
    if within and turbo_boosted:
        text = f'Having turbo boosted, it must stop more than {inches}" from the enemy.'
        table.cite(table.ruleset.rule("turbo-boost"), text, range=inches)
        return False
    return within


def combat_due(table: Table, engaged: bool) -> tuple[Due, ...]:
    rule = table.ruleset.ruling("engagement-range").ref
    return (Due(operation="close-combat", side=Side.ACTING, rule=rule, input={}),) if engaged else ()
