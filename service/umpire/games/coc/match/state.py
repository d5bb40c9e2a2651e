"""Where a game of Chain of Command 40k stands."""

from typing import ClassVar

from umpire.games.coc.landing import LeavingEdge
from umpire.games.coc.quality import ForceQuality
from umpire.games.wh40k.match.state import ArmyBoard, ArmySide
from umpire.matches.action import Action
from umpire.matches.board import MatchDue, Mutable
from umpire.matches.seat import Seat
from umpire.wire.documents import JsonObject

_OF_A_FORCE = ("force_morale", "command_dice_lost", "pips", "chain_of_command_dice", "casting_pool", "dispel_pool")


class CocReserve(Mutable):
    """A unit that can come on only by outflanking or by deep strike."""

    unit_id: str
    """Its id."""
    returning_by: LeavingEdge | None = None
    """The edge that it scattered off, and has to come back by."""


class CocCharge(Mutable):
    """A unit that has come into engagement range, and has yet to fight."""

    player: str
    """Whose unit it is."""
    unit_id: str
    """Its id."""
    target_unit_id: str | None
    """The id of the enemy that it engages. Null if the move did not name one."""


class CocSide(Mutable):
    """What a player has in a game of Chain of Command 40k."""

    command_dice: int
    """The command dice that the force began with."""
    command_dice_lost: int = 0
    """Those that its morale has cost it."""
    force_morale: int | None = None
    """Its force morale. Null until it is rolled."""
    support_points: int | None = None
    """The points that the support roll added to its army. Null until it is rolled."""
    pips: int = 0
    """Pips towards the next Chain of Command die."""
    chain_of_command_dice: int = 0
    """Whole Chain of Command dice."""
    casting_pool: int = 0
    """Psychic dice left to cast with in this turn."""
    dispel_pool: int = 0
    """Psychic dice left to dispel with in this turn."""
    mastery_levels: int = 0
    """In a guided match, the mastery levels that its pools have been counted from."""
    quality: ForceQuality = ForceQuality.REGULAR
    """How well trained the force is."""
    reserves: tuple[CocReserve, ...] = ()
    """The units that have been put in reserve."""
    reserves_declared: bool = False
    """True once the player has said which those are."""
    free_markers: int | None = None
    """In a guided match, its patrol markers that are not locked. Null until it has moved one or had one locked."""
    jump_off_points: int = 0
    """In a guided match, the jump-off points that it has placed."""


class CocBoard(Mutable):
    """Where a game of Chain of Command 40k stands."""

    phase: int = 0
    """How many phases have begun."""
    phases_kept: bool = False
    """True once a player has ended a phase. Until then, a phase also ends when its dice are spent."""
    scenario: str | None = None
    """The code of the scenario, once it is settled."""
    pools_rolled: bool = False
    """True once this turn's psychic pools are rolled."""
    activation: JsonObject = {}
    """The input of this phase's `activation` so far."""
    command_roll: tuple[int, ...] = ()
    """This phase's command dice. Empty until they are rolled."""
    unspent_dice: tuple[int, ...] = ()
    """Those that can still activate something."""
    activated: tuple[str, ...] = ()
    """The units and leaders that were given orders in this phase."""
    keeps_phase: bool = False
    """True if the same player has the next phase."""
    turn_ends: bool = False
    """True if the turn ends with this phase."""
    interrupting: str | None = None
    """The player who has spent a Chain of Command die to act out of turn, until they end the interruption."""
    charge: CocCharge | None = None
    """The close combat that is about to be fought."""
    patrol_over: bool = False
    """In a guided match, true once the patrol phase has ended."""
    halted_through: int = 0
    """The last phase in which a random event keeps every unit from moving."""
    sight: int | None = None
    """How far anyone can see in this turn, if a random event has limited that."""
    quiet_phases: int = 0
    """In a guided match, the phases that have ended since a unit last came on or lost a model."""


class Player(ArmySide):
    coc: CocSide


class State(ArmyBoard[Player]):
    has_shock: ClassVar[bool] = True

    coc: CocBoard

    @property
    def acting_player(self) -> str | None:
        return self.coc.interrupting or self.active_player

    def keeps_order(self) -> bool:
        return self.coc.phases_kept or self.has_armies

    def correctable(self, player: str) -> dict[str, Mutable]:
        values = super().correctable(player) | dict.fromkeys(_OF_A_FORCE, self.side(player).coc)
        if self.coc.command_roll:
            values.pop("active_player", None)
        elif self.active_player:
            values["active_player"] = self
        return values

    def holds_up(self, due: MatchDue, move: str) -> bool:
        """A Chain of Command die can be spent in place of a force morale roll."""
        return (due.operation, move) != ("force-morale", "command-die")


CocSeat = Seat[State, Player]
CocAction = Action[State, Player]
