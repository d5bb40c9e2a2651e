"""Rules, rulings and tables."""

from typing import Annotated

from pydantic import Field

from umpire.dice.notation import DiceText
from umpire.rulebook.effects import Effect
from umpire.rulebook.record import Adjustable, Id, Key, LinkTo, Number, Prose, Record, RulesetFault
from umpire.wire.model import Model, Name


class Rule(Adjustable):
    """A procedure, a special rule or a piece of advice."""

    special: bool = False
    """True for a special rule, which a unit or a weapon has by name."""
    effects: tuple[Effect, ...] = ()
    """What a special rule does for whoever has it."""


class Ruling(Adjustable):
    """A decision on a point where a source is silent or contradicts itself. The summary is the answer."""

    question: Prose
    """What the source leaves open."""
    reason: Prose
    """Why it was decided so."""
    concerns: Annotated[tuple[Id, ...], LinkTo()] = ()
    """The records that it bears on."""


class Row(Model):
    """One row of a table."""

    min: Number | None = None
    """The lowest value that gives this row. Null means no lower end."""
    max: Number | None = None
    """The highest value that gives this row. Null means no upper end."""
    result: Annotated[str, Field(pattern=r"^[A-Z0-9]+(_[A-Z0-9]+)*$", max_length=80)]
    """A stable code for what the row gives."""
    numbers: dict[Key, Number] = {}
    """The row's cells, by column."""
    summary: Prose
    """The row in words."""

    def covers(self, value: float) -> bool:
        return (self.min is None or self.min <= value) and (self.max is None or value <= self.max)

    def number(self, name: str) -> int:
        if name not in self.numbers:
            raise RulesetFault("MISSING_VALUE", f'The row {self.result} needs "{name}" among its numbers.')
        return self.numbers[name]


class Chart(Record):
    """A table, which is either rolled on or looked up."""

    roll: DiceText | None = None
    """The dice that are rolled on it. Null if it is looked up."""
    by: Name
    """The heading of the column that `min` and `max` are in, such as "D6" or "Turn"."""
    rows: Annotated[tuple[Row, ...], Field(min_length=1)]
    """Its rows in ascending order, with no gap or overlap."""

    def row(self, value: float) -> Row:
        for row in self.rows:
            if row.covers(value):
                return row
        raise RulesetFault("MISSING_ROW", f"The table {self.ref} has no row for {value}.")
