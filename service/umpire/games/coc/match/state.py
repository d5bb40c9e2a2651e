"""Where a game of Chain of Command 40k stands."""

from typing import ClassVar

from umpire.games.wh40k.match.state import ArmyBoard, ArmySide
from umpire.matches.action import Action
from umpire.matches.board import Mutable
from umpire.matches.seat import Seat
from umpire.wire.documents import JsonObject

_OF_A_FORCE = ("force_morale", "command_dice_lost", "pips", "chain_of_command_dice", "casting_pool", "dispel_pool")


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


class Player(ArmySide):
    coc: CocSide


class State(ArmyBoard[Player]):
    has_shock: ClassVar[bool] = True

    coc: CocBoard

    def keeps_order(self) -> bool:
        return self.coc.phases_kept or self.has_armies

    def correctable(self, player: str) -> dict[str, Mutable]:
        values = super().correctable(player) | dict.fromkeys(_OF_A_FORCE, self.side(player).coc)
        if self.coc.command_roll:
            values.pop("active_player", None)
        return values


CocSeat = Seat[State, Player]
CocAction = Action[State, Player]
