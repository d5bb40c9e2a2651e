"""Any roll: dice notation, or one of the ruleset's tables."""

from typing import Self

from pydantic import model_validator

from umpire.dice import counting
from umpire.dice.notation import DiceText, Expression
from umpire.engine.naming import ChartId
from umpire.engine.operation import Counted, operation
from umpire.engine.table import Table
from umpire.wire.errors import Malformed
from umpire.wire.model import Model, invalid


class RollInput(Model):
    """What to roll. Give one of the two fields."""

    expression: DiceText | None = None
    """Dice notation, such as `2D6+6`, `D3`, `D66`, `3d6kh1`, `4d6r1` or `10d6>=4`."""
    table: ChartId | None = None
    """A table to roll on."""

    @model_validator(mode="after")
    def _names_one_roll(self) -> Self:
        if (self.expression is None) == (self.table is None):
            raise invalid("ONE_OF", 'Give either "expression" or "table".')
        return self


class RollOutcome(Model):
    """What was rolled."""

    total: int
    """The total."""
    result: str | None = None
    """For a table, the code of the row."""


def _dice(request: RollInput, table: Table) -> Expression:
    notation = table.ruleset.chart(request.table).roll if request.table else request.expression
    if notation is None:
        raise Malformed.at("/input/table", "NOT_ROLLED", f"The table {request.table} is looked up, not rolled on.")
    return table.ruleset.dice(notation)


def _count(request: RollInput, table: Table) -> Counted:
    expression = _dice(request, table)
    table.spend(counting.cost(expression))
    return {"total": counting.distribution(expression)}


@operation("roll", offered_with="dice", count=_count)
def roll(request: RollInput, table: Table) -> RollOutcome:
    """Roll dice notation, or roll on a table."""
    tidy = str(_dice(request, table))
    if request.table:
        chart = table.ruleset.chart(request.table)
        total, row = table.roll_on(chart, chart.name)
        return RollOutcome(total=total, result=row.result)
    dice = table.ruleset.rule("dice")
    total = table.roll(dice, request.expression or tidy, "Roll")
    table.note(dice, "TOTAL", f"{tidy} comes to {total}.", expression=tidy, total=total)
    return RollOutcome(total=total)
