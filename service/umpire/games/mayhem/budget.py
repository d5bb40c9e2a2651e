"""The points that a player has for formations and stratagems."""

from typing import Annotated

from pydantic import Field

from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.games.effects import Effects
from umpire.games.inputs import WithStratagems
from umpire.games.values import positive
from umpire.wire.model import Model, Points


class BudgetInput(WithStratagems):
    """The size of a game, and one player's formations."""

    points: Points
    """The points agreed for each army."""
    formation_costs: Annotated[tuple[Points, ...], Field(max_length=100)] = ()
    """What each of the player's formations costs beyond its units."""


class BudgetOutcome(Model):
    """What a player has to spend."""

    special_tactics: int
    """The Special Tactics allowance."""
    pool: int
    """What is left of it to bid for stratagems."""


@operation("budget", offered_with="special-tactics", rolls=False)
def budget(request: BudgetInput, table: Table) -> BudgetOutcome:
    """Work out a player's Special Tactics points, and the pool that formations leave for the auction."""
    with Effects(table, request):
        special_tactics = left = allowance(table, request.points)
        for index, cost in enumerate(request.formation_costs):
            if cost > left:
                text = f"A formation costs {cost} points, but only {left} of the {special_tactics} are left."
                table.forbid(table.ruleset.ruling("budget-rounding"), "OVER_BUDGET", text, f"/formationCosts/{index}")
            left -= cost
            text = f"A formation costs {cost} points, which leaves {left}."
            table.note(table.ruleset.rule("special-tactics"), "PAYMENT", text, cost=cost, pool=left)
    return BudgetOutcome(special_tactics=special_tactics, pool=left)


def allowance(table: Table, points: int) -> int:
    rule, rounding = table.ruleset.rule("special-tactics"), table.ruleset.ruling("budget-rounding")
    percent, multiple = rule.number("percent"), positive(rounding, "multiple")
    share = points * percent / 100
    table.cite(rule, f"Special Tactics are {percent}% of {points} points: {share:.10g}.", percent=percent, share=share)
    rounded = -(-points * percent // (100 * multiple)) * multiple
    table.cite(rounding, f"Rounded up to a multiple of {multiple}, that is {rounded}.", specialTactics=rounded)
    return rounded
