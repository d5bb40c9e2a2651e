"""The state of two armies."""

from enum import auto
from typing import Annotated, ClassVar, Generic, TypeVar

from pydantic import Field

from umpire.games.wh40k.army import Role
from umpire.games.wh40k.army_profiles import ArmyMeleeWeapon, ArmyWeapon, StatLine
from umpire.games.wh40k.unit_types import UnitType
from umpire.matches.action import Action
from umpire.matches.board import Board, MatchDue, Mutable, PlayerSide
from umpire.matches.seat import Seat
from umpire.rulebook.movement import Rate
from umpire.wire.errors import Malformed, did_you_mean, quoted
from umpire.wire.model import Code, Model

MEMORY = "remembered-units"
"""The record by which a match remembers all that its units do. Without it, it tracks their losses and their morale."""


class ConditionCode(Code):
    """Something that has happened to a unit.

    LOCKED is for one that has fought a round of its combat, ABLAZE for Soul Blaze, and FORCE for force weapons that
    are active. TACTICAL and OVERWATCH are Chain of Command's markers. The others are the `states` that an attack
    takes.
    """

    BLINDED = auto()
    CONCUSSED = auto()
    STRUCK_DOWN = auto()
    LOCKED = auto()
    SNAP_SHOTS = auto()
    FLAT_OUT = auto()
    TURBO_BOOSTED = auto()
    SHAKEN = auto()
    STUNNED = auto()
    PENETRATED = auto()
    JINKING = auto()
    ABLAZE = auto()
    FORCE = auto()
    TACTICAL = auto()
    OVERWATCH = auto()


class UnitCondition(Mutable):
    """Something that has happened to a unit, and still holds."""

    code: ConditionCode
    """What it is."""
    until: str | None = None
    """The player with whose turn it ends, or in Chain of Command 40k whose phase. Null if it does not run out."""
    turns: int = 1
    """How many of those have to end first."""


class UnitProfile(Model):
    """A unit as it now stands, without the models and the weapons that it has lost."""

    role: Role
    """Its battlefield role."""
    unit_types: tuple[UnitType, ...]
    """Its unit type or vehicle type."""
    leadership: int | None
    """The highest Leadership of its models."""
    capacity: int | None
    """How many models it can carry, where its army list says."""
    hull_points: int | None
    """The hull points that a vehicle has left, in an edition that has them."""
    special_rules: tuple[str, ...]
    """Its special rules."""
    stat_lines: tuple[StatLine, ...]
    """The models that it has left."""
    weapons: tuple[ArmyWeapon, ...]
    """The ranged weapons that it can still fire."""
    melee_weapons: tuple[ArmyMeleeWeapon, ...]
    """Its close combat weapons."""


class MatchTeam(Mutable):
    """One of the two teams of a squad in Chain of Command 40k."""

    starting_models: int
    """The models that it began with."""
    models: int
    """The models that it has left. The squad's losses are shared between its teams."""
    activated: bool = False
    """True if it has had an order in this phase."""
    done_this_phase: Annotated[tuple[str, ...], Field(alias="acted")] = ()
    """The operations in which it has acted in this phase."""
    rate: Rate | None = None
    """How it has moved in this phase."""
    tactical: bool = False
    """True if it has moved tactically, and has neither moved nor fired since."""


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
    done_this_phase: Annotated[tuple[str, ...], Field(alias="acted")] = ()
    """The operations in which it has acted in this phase."""
    rate: Rate | None = None
    """How it has moved in this phase, or in Mayhem 40k since its turn began. Null if it has not, or moves in teams."""
    lost_this_phase: int = 0
    """The models that it has lost in this phase."""
    profile: UnitProfile | None = None
    """What is left of it. Null once it is destroyed, if it has no stat lines, and on a ruleset of version 1.0.0."""
    models_left: tuple[int, ...] = ()
    """The models left of each stat line that it was registered with."""
    wounds_taken: tuple[int, ...] = ()
    """The wounds that one model of each of those lines has lost."""
    casualties: tuple[int, ...] = ()
    """The line of each model that it has just lost, while its owner can still pick others."""
    conditions: tuple[UnitCondition, ...] = ()
    """What has happened to it and still holds."""
    damage: tuple[str, ...] = ()
    """A vehicle's damage results. In a squadron, they are those of the one that is hit next."""
    weapons_lost: tuple[str, ...] = ()
    """The name of each of that vehicle's weapons that has been destroyed."""
    weapons_to_pick: int = 0
    """How many of the last of those the opponent can still pick."""
    weapons_spent: tuple[str, ...] = ()
    """The name of each one-use weapon that it has fired."""
    embarked_in: str | None = None
    """The id of the transport that it is in."""
    joined_to: str | None = None
    """For a character, the id of the unit that he has joined."""
    shared_rules: tuple[str, ...] = ()
    """The special rules that he lends to that unit."""
    locked_with: tuple[str, ...] = ()
    """The ids of the enemy units that it is in close combat with."""
    done_this_turn: Annotated[tuple[str, ...], Field(alias="done")] = ()
    """The operations in which it has acted since its own turn began, or in Chain of Command 40k its own phase."""
    fired: tuple[str, ...] = ()
    """The categories of the weapons that it has fired since then."""
    fired_at: str | None = None
    """The id of the unit that it fired at."""
    left_transport: str | None = None
    """The id of the transport that it has got out of since then."""
    charged: bool = False
    """True if it has charged, and has yet to fight."""
    through_cover: bool = False
    """True if that charge went through difficult terrain."""
    teams: tuple[MatchTeam, ...] = ()
    """For a squad of two teams in Chain of Command 40k, each team. Its leader is in the first."""

    @property
    def attached_to(self) -> str | None:
        """The id of its transport, or of the unit that it has joined."""
        return self.embarked_in or self.joined_to

    def has(self, code: ConditionCode) -> bool:
        return any(each.code is code for each in self.conditions)

    def remove_condition(self, code: ConditionCode) -> None:
        self.conditions = tuple(each for each in self.conditions if each.code is not code)

    def set_rate(self, rate: Rate) -> None:
        self.rate = rate
        for team in self.teams:
            team.rate = rate

    def begin_turn(self) -> None:
        self.done_this_turn, self.fired, self.fired_at, self.left_transport, self.rate = (), (), None, None, None
        self.charged = self.through_cover = False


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
    def all_units(self) -> list[MatchUnit]:
        return [unit for side in self.sides for unit in side.units]

    @property
    def has_armies(self) -> bool:
        return any(side.units for side in self.sides)

    def keeps_order(self) -> bool:
        return self.has_armies

    def can_roll(self, due: MatchDue) -> bool:
        if due.operation in ("deployment", "destroyed-transport"):
            return True
        own, other = self.side(due.player), self.opponent(due.player)
        named = ((own, "unitId"), (other, "targetUnitId"))
        units = [side.unit(due.input[field]) for side, field in named if field in due.input]
        for side, field in ((own, "ownUnitIds"), (other, "targetUnitIds")):
            units += map(side.unit, due.input.get(field, ()))
        return all(unit.models and unit.deployed != (due.operation == "reserves") for unit in units)

    def reset_phase(self, *, keep_rates: bool = False) -> None:
        """Forget what units did in the phase that has ended."""
        for unit in self.all_units:
            unit.activated, unit.done_this_phase, unit.rate = False, (), unit.rate if keep_rates else None
            unit.lost_this_phase, unit.casualties, unit.weapons_to_pick = 0, (), 0
            for team in unit.teams:
                team.activated, team.done_this_phase, team.rate = False, (), None

    def change_turn(self, ended: str | None, begins: str) -> None:
        """One player's turn is over, or in Chain of Command 40k their phase, and one's begins."""
        for unit in self.all_units:
            for condition in unit.conditions:
                condition.turns -= condition.until is not None and condition.until == ended
            unit.conditions = tuple(each for each in unit.conditions if each.turns)
        for unit in self.side(begins).units:
            unit.begin_turn()

    def correctable(self, player: str) -> dict[str, Mutable]:
        """The values that the players can correct now, other than a unit's, each with what holds it."""
        return dict.fromkeys(("turn", "active_player"), self) if self.turn else {}


ArmySeat = Seat[ArmyBoard[ArmySide], ArmySide]
ArmyAction = Action[ArmyBoard[ArmySide], ArmySide]


def remembers(seat: ArmySeat) -> bool:
    """Whether the ruleset has the match follow all that its units do, and not only their losses and their morale."""
    return MEMORY in seat.ruleset
