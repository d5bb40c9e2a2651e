"""A move as it is planned, before its dice are thrown."""

from dataclasses import dataclass, field
from enum import auto

from umpire.engine.table import Table
from umpire.games.inputs import MovementTypes, Vehicle
from umpire.games.values import positive
from umpire.rulebook.movement import Ground, Rate
from umpire.rulebook.record import Record
from umpire.rulebook.rules import Rule, Ruling
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.model import Code, Model

_MOST_DICE = 100
_RATES = {
    Rate.STATIONARY: "standing-still",
    Rate.TACTICAL: "tactical-move",
    Rate.MOVE_AND_FIRE: "move-and-fire",
    Rate.NORMAL: "normal-move",
    Rate.AT_THE_DOUBLE: "at-the-double",
}


class Obstacle(Code):
    """A wall, a hedge or the like, by how hard it is to cross."""

    MINOR = auto()
    MEDIUM = auto()
    MAJOR = auto()


class Route(Model):
    """Who moves, how fast and over what."""

    rate: Rate
    """How fast it moves."""
    movement_types: MovementTypes = ()
    """Its movement types. With none it makes a standard move."""
    terrain: Ground = Ground.OPEN
    """The worst ground that it crosses."""
    obstacle: Obstacle | None = None
    """The obstacle that it crosses, if any."""
    turbo_boost: bool = False
    """Whether a bike or a jetbike turbo boosts."""
    vehicle: Vehicle | None = None
    """How it moves, if it is a vehicle."""


@dataclass(frozen=True)
class Adjustment:
    """Something that lengthens or shortens a move once its dice are known."""

    record: Record
    reason: str
    add: int = 0
    multiply: int = 1


@dataclass
class MoveRoll:
    """The dice for a move, and what is then done to their total."""

    record: Record
    dice: str
    adjustments: list[Adjustment] = field(default_factory=list)
    dangerous: bool = False
    """Whether a vehicle tests to see if it bogs down."""
    takes_shock: bool = False

    @property
    def notation(self) -> str:
        text = self.dice
        for each in self.adjustments:
            if each.multiply != 1:
                text = f"({text})*{each.multiply}"
            if each.add:
                text += f"{each.add:+}"
        return text

    def roll(self, table: Table) -> int:
        """Throw the dice, and make each adjustment with a step of its own."""
        distance = table.roll(self.record, self.dice, self.record.name)
        for each in self.adjustments:
            before, distance = distance, distance * each.multiply + each.add
            text = f'{each.reason}: {before}" becomes {distance}".'
            table.note(each.record, "MODIFIER", text, value="MOVE_DISTANCE", before=before, after=distance)
        if distance < 0:
            text = 'No move is shorter than 0".'
            floor = table.ruleset.ruling("turbo-boost-order")
            table.note(floor, "MODIFIER", text, value="MOVE_DISTANCE", before=distance, after=0)
        return max(distance, 0)


def rate_rule(ruleset: Ruleset, rate: Rate) -> Rule:
    return ruleset.rule(_RATES[rate])


def dice_at(ruleset: Ruleset, rate: Rate) -> int:
    return 0 if rate is Rate.STATIONARY else positive(rate_rule(ruleset, rate), "dice", _MOST_DICE)


def per_die(record: Record, inches: int, dice: int) -> Adjustment:
    counted = "for its one die" if dice == 1 else f"for each of {dice} dice"
    return Adjustment(record, f'{record.name}, {inches:+}" {counted}', add=inches * dice)


def with_multiplier(bonuses: list[Adjustment], multiplier: Adjustment, order: Ruling) -> list[Adjustment]:
    return [*bonuses, multiplier] if order.switch("multipliesBonus") else [multiplier, *bonuses]


def slowed_by(ruleset: Ruleset, shock: int) -> list[Adjustment]:
    rule = ruleset.rule("shock-slows")
    return [Adjustment(rule, f"Slowed by {shock} shock", add=-shock * rule.number("inchesEach"))] if shock else []
