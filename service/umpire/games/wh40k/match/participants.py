"""The tracked units that one action names, and what they add to its input."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated, Self

from pydantic import Field

from umpire.engine.documents import Side
from umpire.games.wh40k.match.lookup import unit_by_id
from umpire.games.wh40k.match.state import ArmyAction, ArmySide, MatchUnit, remembers
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.matches.action import M
from umpire.wire.documents import JsonObject
from umpire.wire.errors import Malformed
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
    target_fields: list[str] = field(default_factory=list)
    """The pointer at which each of those was named."""
    allies: list[TrackedUnit] = field(default_factory=list)
    """Any others of either side that take part."""
    known: JsonObject = field(default_factory=dict)
    """What the seat cannot contradict."""
    assumed: JsonObject = field(default_factory=dict)
    """What holds unless the seat says otherwise."""

    @classmethod
    def named_by(cls, action: ArmyAction, model: type[Model] | None) -> Self:
        """Take a move's own fields out of the action's input, and find the units that they or a due roll name."""
        units, given = cls(action.input), action.due.input if action.due else {}
        if model is None:
            return units
        action.input = action.input | {name: given[name] for name in NAMING if name in given}
        units.named = named = action.take(model)
        if isinstance(named, OwnUnit) and named.unit_id:
            units.unit = unit_by_id(action, action.side, named.unit_id, "/unitId")
        for side, id, at in _targets(action, named):
            units.targets.append(unit_by_id(action, side, id, at))
            units.target_fields.append(at)
        if isinstance(named, StruckUnits) and not units.targets and "targets" not in action.input:
            units.known |= {"targets": []} if "targetUnitIds" in units.sent else {}
        return units

    def named_as(self, model: type[M]) -> M:
        assert isinstance(self.named, model)
        return self.named

    @property
    def remembered(self) -> TrackedUnit | None:
        """The acting unit, if the match remembers all that its units do."""
        return self.unit if self.unit and remembers(self.unit.seat) else None

    @property
    def target(self) -> TrackedUnit | None:
        return self.targets[0] if self.targets else None

    @property
    def everyone(self) -> list[TrackedUnit]:
        return [self.unit, *self.targets] if self.unit else self.targets

    @property
    def states(self) -> list[MatchUnit]:
        """Those of all who take part, with their characters and their passengers."""
        units = [each for unit in (*self.everyone, *self.allies) for each in unit.with_characters]
        return list({id(each): each for unit in units for each in (unit.state, *unit.passengers)}.values())


def required_when_guided(name: str) -> Malformed:
    return Malformed.at(f"/input/{name}", "MISSING_FIELD", "This field is required in a guided match.")


def _targets(action: ArmyAction, named: Model) -> Iterator[tuple[ArmySide, str, str]]:
    if isinstance(named, UnitAndTarget) and named.target_unit_id:
        yield action.other, named.target_unit_id, "/targetUnitId"
    if not isinstance(named, StruckUnits):
        return
    sent, struck = action.input.get("targets"), []
    for index, id in enumerate(named.target_unit_ids):
        target = sent[index] if isinstance(sent, list) and index < len(sent) else None
        side = action.side if isinstance(target, dict) and target.get("side") == Side.ACTING else action.other
        struck.append((side, id, f"/targetUnitIds/{index}"))
    struck += ((action.side, id, f"/ownUnitIds/{index}") for index, id in enumerate(named.own_unit_ids))
    for index, (side, id, at) in enumerate(struck):
        if any(side is earlier and id == same for earlier, same, _ in struck[:index]):
            raise Malformed.at(f"/input{at}", "DUPLICATE_ID", "This unit is named twice.")
        yield side, id, at
