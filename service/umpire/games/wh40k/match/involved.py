"""The tracked units that one action names, and what they add to its input."""

from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field

from umpire.games.wh40k.match.modelled import track
from umpire.games.wh40k.match.state import ArmySeat, ArmySide, MatchUnit
from umpire.games.wh40k.match.units import TrackedUnit
from umpire.wire.documents import JsonObject
from umpire.wire.model import Model, Name

NAMING = ("unitId", "targetUnitId", "targetUnitIds", "ownUnitIds")


class OwnUnit(Model):
    """The unit of a registered army that acts."""

    unit_id: Name | None = None
    """The id of one of the seat's own units. The match fills in its profile and state, and tracks it."""


class UnitAndTarget(OwnUnit):
    """The units of registered armies that attack and are attacked."""

    target_unit_id: Name | None = None
    """The id of the opponent's unit that is attacked."""
    player: Name | None = None
    """For odds, whose unit attacks. Left out, whoever has a unit with that id, the seat first."""


class StruckUnits(Model):
    """The units of registered armies that are struck by something other than a unit."""

    target_unit_ids: Annotated[tuple[Name, ...], Field(max_length=40)] = ()
    """The unit for each of the first `targets`. It is the opponent's, unless the target's `side` is ACTING."""
    own_unit_ids: Annotated[tuple[Name, ...], Field(max_length=40)] = ()
    """The seat's own units that are struck, after those."""


@dataclass
class Units:
    """The units in one action, and the parts of its operation's input that `describe` has filled in from them."""

    sent: JsonObject
    """The input as the seat sent it."""
    named: Model | None = None
    """The move's own input."""
    unit: TrackedUnit | None = None
    targets: list[TrackedUnit] = field(default_factory=list)
    allies: list[TrackedUnit] = field(default_factory=list)
    """Any others of either side that take part."""
    known: JsonObject = field(default_factory=dict)
    """What the seat cannot contradict."""
    assumed: JsonObject = field(default_factory=dict)
    """What holds unless the seat says otherwise."""

    @property
    def target(self) -> TrackedUnit | None:
        return self.targets[0] if self.targets else None

    @property
    def everyone(self) -> list[TrackedUnit]:
        return [self.unit, *self.targets] if self.unit else self.targets

    @property
    def states(self) -> list[MatchUnit]:
        """Those of all who take part, with their characters and their passengers."""
        units = [each for unit in (*self.everyone, *self.allies) for each in unit.party]
        return list({id(each): each for unit in units for each in (unit.state, *unit.passengers)}.values())


def fielded(seat: ArmySeat, side: ArmySide, id: str, at: str, on_table: bool | None = True) -> TrackedUnit:
    """The unit that a field names, if it is still in the game and where it has to be. None is anywhere."""
    unit = track(seat, side, side.unit(id, at))
    check_fielded(seat, unit.state, at, on_table)
    return unit


def check_fielded(seat: ArmySeat, unit: MatchUnit, at: str, on_table: bool | None) -> None:
    if not unit.models:
        seat.forbid("casualties", "UNIT_DESTROYED", f"Nothing is left of {unit.name}.", at)
    if on_table is True and not unit.deployed:
        seat.forbid("reserves", "NOT_DEPLOYED", f"{unit.name} is not on the table.", at)
    if on_table is False and unit.deployed:
        seat.forbid("reserves", "ALREADY_DEPLOYED", f"{unit.name} is on the table already.", at)


def check_apart(seat: ArmySeat, side: ArmySide, unit: MatchUnit, at: str, *, may_be_embarked: bool = False) -> None:
    """A character in a unit, or a unit in a transport, neither acts nor is attacked by itself."""
    if unit.joined_to:
        message = f"{unit.name} has joined {side.unit(unit.joined_to).name}. Name that unit."
        seat.forbid("joining-units", "JOINED", message, at)
    if unit.embarked_in and not may_be_embarked:
        seat.forbid("embarking", "EMBARKED", f"{unit.name} is inside {side.unit(unit.embarked_in).name}.", at)


def exposed(seat: ArmySeat, side: ArmySide) -> list[TrackedUnit]:
    """A side's units that stand on the table by themselves."""
    standing = (unit for unit in side.units if unit.models and unit.deployed)
    return [track(seat, side, unit) for unit in standing if not (unit.embarked_in or unit.joined_to)]


def with_company(unit: TrackedUnit) -> list[MatchUnit]:
    """The unit, and all who go where it goes."""
    return [*(each.state for each in unit.party), *unit.passengers]
