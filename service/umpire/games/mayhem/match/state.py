"""Where a game of Mayhem 40k stands."""

from typing import Annotated

from pydantic import Field

from umpire.games.mayhem.bids import BidOutcome
from umpire.games.mayhem.missions import Mission
from umpire.games.wh40k.match.state import ArmyBoard, ArmySide
from umpire.matches.action import Action
from umpire.matches.board import MatchDue, Mutable
from umpire.matches.seat import Seat
from umpire.rulebook.stratagems import Phase
from umpire.wire.documents import JsonObject
from umpire.wire.model import Model, Name


class HeldStratagem(Mutable):
    """A stratagem that a player won."""

    id: str
    """The stratagem."""
    in_force: bool = True
    """False if its owner declared that it is not used, or its marker is lost."""
    spent: bool = False
    """True if it has been used as often as its limit allows for now."""
    holds: bool = False
    """True while its last use still holds, so that listing it again is no new use."""
    used_on: tuple[str, ...] = ()
    """The tracked units in its last use, each as its player's name, a slash and its id."""
    placed: bool = False
    """True once its markers are on the table."""


class MatchSecret(Mutable):
    """A place and a turn that were written down for a stratagem."""

    stratagem: str
    """The stratagem."""
    sequence: int
    """The event that fixed it, whose `commitment` is the digest of its `secret`."""
    revealed: bool = False
    """True once it has gone off."""
    terrain: str | None
    """The piece of terrain. Null to all but its owner until it is revealed."""
    turn: int | None
    """The turn. Null to all but its owner until it is revealed."""


class NearObjective(Model):
    """One player's units at an objective."""

    unit_ids: Annotated[tuple[Name, ...], Field(max_length=100)] = ()
    """Those that are within 3" of it. Passengers and characters count with their transport or their unit."""


class MatchMission(Mutable):
    """What the game is fought for."""

    mission: Mission | None
    """One of the three of 5th edition. Null for the players' own, whose score they agree on."""
    name: str
    """Its name."""
    objectives: int = 0
    """How many objectives it has."""


class MayhemSide(Mutable):
    """What a player has in a game of Mayhem 40k."""

    pool: int | None = None
    """The Special Tactics points left to bid with. Null until the budget is worked out."""
    budgeted: bool = False
    """True once they have sent a `budget`. Until then they can do so up to the first nomination."""
    stratagems: tuple[HeldStratagem, ...] = ()
    """The stratagems that they won."""
    declared: bool = False
    """True once they have said which are in force. Until then all are."""
    secrets: tuple[MatchSecret, ...] = ()
    """What they have written down in secret."""
    deployed: bool = False
    """In a guided match, true once they have deployed."""
    objectives: tuple[NearObjective, ...] | None = None
    """Their units that are near each objective as the game ends. Null until they have said."""

    def held(self, id: str) -> HeldStratagem:
        return next(held for held in self.stratagems if held.id == id)


class MayhemBoard(Mutable):
    """Where a game of Mayhem 40k stands."""

    phase: Phase = Phase.SET_UP
    """The phase."""
    phase_begun: bool = False
    """True once the active player has acted in it, and so is past its start."""
    auction: BidOutcome | None = None
    """How the auction stands. Null until its dice-off."""
    bidding: JsonObject = {}
    """The input of `bid` so far."""
    terrain: tuple[int, ...] | None = None
    """The pieces of terrain in each section, once they are rolled."""
    first_turn: str | None = None
    """Who goes first in each turn."""
    phases_kept: bool = False
    """True once a player has ended a phase. From then on, the end of a turn cannot be skipped to."""
    mission: MatchMission | None = None
    """The mission, once it is settled."""
    deploys_first: str | None = None
    """In a guided match, who deploys first."""
    phase_opened: bool = False
    """In a guided match, true once the rolls that this phase starts with have been called for."""
    last_turn_played: bool = False
    """In a guided match, true once only the score is left."""
    pursuits: tuple[MatchDue, ...] = ()
    """The sweeping advances that fall due if their targets fail their morale tests."""


class Player(ArmySide):
    mayhem: MayhemSide


class State(ArmyBoard[Player]):
    mayhem: MayhemBoard

    def keeps_order(self) -> bool:
        return self.mayhem.phases_kept or self.has_armies

    def correctable(self, player: str) -> dict[str, Mutable]:
        return super().correctable(player) | ({"phase": self.mayhem} if self.turn else {})

    def holds_up(self, due: MatchDue, move: str) -> bool:
        """A test for heavy losses can wait until the end of the phase."""
        return not (due.rule_id == "heavy-losses" and move in ("unit-move", "shooting", "run"))

    def revealed(self, sequence: int) -> bool:
        return any(each.revealed and each.sequence == sequence for side in self.sides for each in side.mayhem.secrets)

    def hide_secrets(self, viewer: str | None) -> None:
        for secret in (secret for side in self.sides if side.name != viewer for secret in side.mayhem.secrets):
            if not secret.revealed:
                secret.terrain = secret.turn = None


MayhemSeat = Seat[State, Player]
MayhemAction = Action[State, Player]
