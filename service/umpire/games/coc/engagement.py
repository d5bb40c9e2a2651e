"""Coming near enough to an enemy to fight."""

from umpire.engine.documents import Due
from umpire.engine.table import Table


def combat_due(table: Table, gap: float | None, moved: int = 0, *, turbo_boosted: bool = False) -> tuple[Due, ...]:
    """The close combat, if a unit that was `gap` inches from an enemy can reach engagement range with this move."""
    ruling = table.ruleset.ruling("engagement-range")
    inches = ruling.number("inches")
    if turbo_boosted:
        table.cite(table.ruleset.rule("turbo-boost"), "Having turbo boosted, it can neither shoot nor engage.")
        table.cite(ruling, f'It must stop more than {inches}" from the enemy.', range=inches)
    if turbo_boosted or gap is None:
        return ()
    left = max(gap - moved, 0)
    within = left <= inches
    where = f'The unit can come to {left:g}" from the enemy' if moved else f'The enemy is {left:g}" away'
    text = f'{where}, {"within" if within else "outside"} the engagement range of {inches}".'
    table.note(ruling, "ENGAGEMENT", text, distance=left, range=inches, within=within)
    return (Due.of("close-combat", ruling),) if within else ()
