"""The state of two armies."""

from typing import ClassVar, Generic, TypeVar

from umpire.matches.action import Action
from umpire.matches.board import Board, MatchDue, Mutable, PlayerSide
from umpire.matches.seat import Seat
from umpire.rulebook.movement import Rate
from umpire.wire.errors import Malformed, did_you_mean, quoted


class MatchUnit(Mutable):
    """A unit of a registered army. Its position stays on the table."""

    id: str
    """Its id in the army."""
    name: str
    """Its name."""
    starting_models: int
    """The models that it began with."""
    models: int
    """The models that it has left. With none, it is out of the game."""
    wounds_lost: int = 0
    """The wounds, or a vehicle's hull points, that one of them has lost."""
    leader_wounds_lost: int = 0
    """The wounds that its leader has lost."""
    leader_lost: bool = False
    """True if its leader has been killed."""
    shock: int = 0
    """Its shock."""
    pinned: bool = False
    """True while it is pinned."""
    unpinned: bool = False
    """True if a leader has unpinned it since it last gained shock."""
    broken: bool = False
    """True while it is broken or falling back."""
    rallied: bool = False
    """True if it is broken but has rallied, and so will not rout when the turn ends."""
    immobilised: bool = False
    """True if it is a lone vehicle that can no longer move."""
    deployed: bool = False
    """True once it is on the table."""
    activated: bool = False
    """True if it has had an order in this phase of Chain of Command 40k."""
    acted: tuple[str, ...] = ()
    """The operations in which it has acted in this phase."""
    rate: Rate | None = None
    """The rate at which it has moved in this phase. Null if it has not, or if its teams can move apart."""
    lost_this_phase: int = 0
    """The models that it has lost in this phase."""


class ArmySide(PlayerSide):
    """One player's side."""

    army: str | None = None
    """The name of their army, if they registered one."""
    units: tuple[MatchUnit, ...] = ()
    """Its units."""

    def unit(self, id: str, at: str = "") -> MatchUnit:
        """The unit that was named at this pointer into an input."""
        for unit in self.units:
            if unit.id == id:
                return unit
        hint = did_you_mean(id, (unit.id for unit in self.units)) if self.units else " They have registered no army."
        raise Malformed.at("/input" + at, "UNKNOWN_UNIT", f"{self.name} has no unit with the id {quoted(id)}.{hint}")


S = TypeVar("S", bound=ArmySide, covariant=True)


class ArmyBoard(Board[S], Generic[S]):
    """Where a game between two armies stands."""

    has_shock: ClassVar[bool] = False

    @property
    def has_armies(self) -> bool:
        return any(side.units for side in self.sides)

    def keeps_order(self) -> bool:
        return self.has_armies

    def can_roll(self, due: MatchDue) -> bool:
        named = ((self.side(due.player), "unitId"), (self.opponent(due.player), "targetUnitId"))
        units = (side.unit(due.input[field]) for side, field in named if field in due.input)
        return all(unit.models and unit.deployed for unit in units) or due.operation == "deployment"

    def rest_units(self) -> None:
        """Forget what units did in the phase that has ended."""
        for unit in (unit for side in self.sides for unit in side.units):
            unit.activated, unit.acted, unit.rate, unit.lost_this_phase = False, (), None, 0

    def correctable(self, player: str) -> dict[str, Mutable]:
        """The values that the players can correct now, other than a unit's, each with what holds it."""
        return dict.fromkeys(("turn", "active_player"), self) if self.turn else {}


ArmySeat = Seat[ArmyBoard[ArmySide], ArmySide]
ArmyAction = Action[ArmyBoard[ArmySide], ArmySide]
