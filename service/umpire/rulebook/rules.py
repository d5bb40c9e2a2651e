"""Rules, rulings and tables."""

from enum import auto
from typing import Annotated

from pydantic import Field

from umpire.dice.notation import DiceText
from umpire.rulebook.effects import RecordWithEffects
from umpire.rulebook.own_roll import OwnRoll
from umpire.rulebook.record import (
    Id,
    Key,
    LinkTo,
    Number,
    Prose,
    Record,
    RecordWithValues,
    ResultCode,
    RulesetFault,
)
from umpire.wire.model import Code, Model, Name


class RuleMoment(Code):
    """When the players have a special rule to think of."""

    ARMY_SELECTION = auto()
    DEPLOYMENT = auto()
    RESERVES = auto()
    START_OF_TURN = auto()
    MOVEMENT = auto()
    TRANSPORT = auto()
    PSYCHIC = auto()
    SHOOTING = auto()
    SHOT_AT = auto()
    CHARGE = auto()
    CLOSE_COMBAT = auto()
    MORALE = auto()
    END_OF_TURN = auto()
    SCORING = auto()


class ParameterKind(Code):
    """What stands in a special rule's brackets: a roll such as 4+, a number, or a remark that changes no roll."""

    ROLL = auto()
    NUMBER = auto()
    REMARK = auto()


class RuleParameter(Model):
    """What a special rule may be sent with in brackets. Words there limit it to a foe or a terrain."""

    kind: ParameterKind
    """What it is."""
    min: Number = 1
    """The lowest number that makes sense."""
    max: Number = 6
    """The highest."""
    required: bool = False
    """True if the rule has no usual number, and so is not played without one."""


class Rule(RecordWithValues, RecordWithEffects):
    """A procedure, a special rule or a piece of advice."""

    special: bool = False
    """True for a special rule, which a unit or a weapon has by name."""
    weapon: bool = False
    """True for a weapon's rule. Listed on a unit, it helps only that unit's blows."""
    parameter: RuleParameter | None = None
    """The number that it may be sent with."""
    reminder: RuleMoment | None = None
    """The moment for what only the players can do about it, at the table."""
    own_roll: OwnRoll | None = None
    """The roll that it calls for, which `rule-roll` plays."""

    @property
    def takes_a_number(self) -> bool:
        return self.parameter is not None and self.parameter.kind is not ParameterKind.REMARK


class Ruling(RecordWithValues):
    """A decision on a point where a source is silent or contradicts itself. The summary is the answer."""

    question: Prose
    """What the source leaves open."""
    reason: Prose
    """Why it was decided so."""
    concerns: Annotated[tuple[Id, ...], LinkTo()] = ()
    """The records that it bears on."""
    readings: dict[Id, Prose] = {}
    """What a trail reads out in place of the summary, by the id of the record that cites it."""


class Row(Model):
    """One row of a table."""

    min: Number | None = None
    """The lowest value that gives this row. Null means no lower end."""
    max: Number | None = None
    """The highest value that gives this row. Null means no upper end."""
    result: ResultCode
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
