"""Where a game stands: all that its moves change, and that an undo puts back."""

from enum import auto

from pydantic import ConfigDict

from umpire.engine.documents import Pending
from umpire.games.mayhem.bids import BidOutcome
from umpire.rulebook.movement import Rate
from umpire.rulebook.stratagems import Phase
from umpire.wire.documents import JsonObject
from umpire.wire.model import Code, Model


class Tally(Model):
    """A part of the state. A move changes a copy of it in place."""

    model_config = ConfigDict(frozen=False)


class MatchUnit(Tally):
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


class HeldStratagem(Tally):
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


class MatchSecret(Tally):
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


class MayhemSide(Tally):
    """What a player has in a game of Mayhem 40k."""

    pool: int | None = None
    """The Special Tactics points left to bid with. Null until the budget is worked out."""
    stratagems: tuple[HeldStratagem, ...] = ()
    """The stratagems that they won."""
    declared: bool = False
    """True once they have said which are in force. Until then all are."""
    secrets: tuple[MatchSecret, ...] = ()
    """What they have written down in secret."""

    def held(self, id: str) -> HeldStratagem:
        return next(held for held in self.stratagems if held.id == id)


class CocSide(Tally):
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


class MatchSide(Tally):
    """One player's side."""

    name: str
    """The player."""
    army: str | None = None
    """The name of their army, if they registered one."""
    units: tuple[MatchUnit, ...] = ()
    """Its units."""
    mayhem: MayhemSide | None = None
    """What they have in Mayhem 40k."""
    coc: CocSide | None = None
    """What they have in Chain of Command 40k."""

    @property
    def holdings(self) -> MayhemSide:
        assert self.mayhem
        return self.mayhem

    @property
    def force(self) -> CocSide:
        assert self.coc
        return self.coc


class MayhemBoard(Tally):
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


class CocBoard(Tally):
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


class MatchDue(Tally):
    """Something that the rules call for, and that is still to be resolved."""

    player: str
    """Whose roll it is."""
    operation: str
    """The operation that resolves it."""
    rule: str
    """The ref of the record that calls for it."""
    input: JsonObject
    """As much of its input as is known."""
    binding: bool = False
    """True if its player cannot end or begin a phase until it is resolved. Any other lapses."""


class MatchPause(Tally):
    """An action that has stopped for dice or for a choice. Its dice so far stay."""

    sequence: int
    """The event that began it."""
    player: str
    """Whose action it is."""
    operation: str
    """The operation, to which the answer is sent."""
    input: JsonObject
    """The input that began it."""
    choices: JsonObject
    """The choices that have been made in it."""
    faces: tuple[int, ...]
    """Its dice so far."""
    waiting_for: str
    """Who has to answer. Either player can give the dice, but for a plain roll."""
    pending: Pending
    """What is awaited."""


class MatchEnding(Code):
    """How a match ended."""

    CONCEDED = auto()
    AGREED = auto()
    LAST_TURN = auto()
    ROUTED = auto()


class MatchResult(Tally):
    """The end of a match."""

    ending: MatchEnding
    """How it ended."""
    winner: str | None
    """Who won. Null for a draw, or where the objectives on the table decide."""


class Board(Tally):
    """Where a game stands."""

    turn: int = 0
    """The turn, from 1. It is 0 while the game is set up."""
    active_player: str | None = None
    """Whose turn or phase it is. Null while that is not settled."""
    sides: tuple[MatchSide, ...]
    """The two sides, the creator's first."""
    mayhem: MayhemBoard | None = None
    """The state of a game of Mayhem 40k."""
    coc: CocBoard | None = None
    """The state of a game of Chain of Command 40k."""
    due: tuple[MatchDue, ...] = ()
    """The rolls that the rules call for."""
    paused: tuple[MatchPause, ...] = ()
    """The actions that wait for an answer: at most one of the game's, and a plain roll for each player."""
    result: MatchResult | None = None
    """How the match ended."""

    @property
    def has_armies(self) -> bool:
        return any(side.units for side in self.sides)

    def rest_units(self) -> None:
        """Forget what units did in the phase that has ended."""
        for unit in (unit for side in self.sides for unit in side.units):
            unit.activated, unit.acted, unit.rate, unit.lost_this_phase = False, (), None, 0

    def side(self, name: str) -> MatchSide:
        return next(side for side in self.sides if side.name == name)

    def opponent(self, name: str) -> MatchSide:
        return next(side for side in self.sides if side.name != name)
