"""What is said at an auction, and how it stands."""

from enum import auto
from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from umpire.engine.naming import StratagemId, StratagemName
from umpire.games.inputs import Stratagems, WithStratagems
from umpire.games.mayhem.players import check_different, check_known
from umpire.wire.model import Code, Model, Name, Points, invalid


class BidType(Code):
    """What a player does at an auction: open a lot, outbid the other, or let the other have it."""

    NOMINATE = auto()
    RAISE = auto()
    PASS = auto()


class Bidder(Model):
    """A player at an auction."""

    name: Name
    """The player's name."""
    pool: Points
    """The Special Tactics points that they have left for stratagems."""
    stratagems: Stratagems = ()
    """To go on with an auction, the stratagems that they have won so far."""


class OpenLot(Model):
    """The stratagem that is on sale as an auction goes on."""

    stratagem: StratagemId
    """The stratagem."""
    amount: Points
    """The standing bid."""
    leader: Name
    """Who made that bid. The other player acts next."""


class BidAction(Model):
    """One thing that a player does at an auction."""

    player: Name
    """Who does it."""
    type: BidType
    """What they do."""
    stratagem: StratagemName | None = None
    """The stratagem, which a nomination needs. With a raise or a pass it has to be the one on sale."""
    amount: Points | None = None
    """The whole bid, which a raise needs. With a nomination it has to be the opening bid."""

    @model_validator(mode="after")
    def _has_the_fields_of_its_type(self) -> Self:
        if self.type is BidType.NOMINATE and self.stratagem is None:
            raise invalid("MISSING_FIELD", "A nomination needs a stratagem.", "stratagem")
        if self.type is BidType.RAISE and self.amount is None:
            raise invalid("MISSING_FIELD", "A raise needs an amount.", "amount")
        if self.type is BidType.PASS and self.amount is not None:
            raise invalid("MISPLACED_FIELD", "A pass has no amount.", "amount")
        return self


class BidInput(WithStratagems):
    """An auction. Send all its actions so far, or else how it stands and the actions since."""

    players: Annotated[tuple[Bidder, ...], Field(min_length=2, max_length=2)]
    """The two players, as they stand before the first of `actions`."""
    first_nominator: Name | None = None
    """Who won the dice-off, or the last lot. With neither this nor `lot`, they dice off in the order given."""
    lot: OpenLot | None = None
    """To go on with an auction, the lot that is open."""
    actions: Annotated[tuple[BidAction, ...], Field(max_length=5000)] = ()
    """Everything that has been done, in order."""

    @field_validator("players")
    @classmethod
    def _have_different_names(cls, players: tuple[Bidder, ...]) -> tuple[Bidder, ...]:
        check_different([player.name for player in players], "name")
        return players

    @model_validator(mode="after")
    def _names_only_its_players(self) -> Self:
        names = [player.name for player in self.players]
        if self.first_nominator is not None:
            check_known(self.first_nominator, names, "firstNominator")
        if self.lot:
            check_known(self.lot.leader, names, "lot", "leader")
        for index, action in enumerate(self.actions):
            check_known(action.player, names, "actions", index, "player")
        return self


class BidderStanding(Model):
    """What a player has now."""

    name: str
    """The player's name."""
    pool: int
    """Their points. These fall when a lot closes, and a remainder too small to spend is still shown."""
    stratagems: tuple[str, ...]
    """The stratagems that they have won, in order."""


class Lot(Model):
    """The stratagem on sale."""

    stratagem: str
    """Its id."""
    amount: int
    """The standing bid."""
    leader: str
    """Who made that bid."""


class NextBid(Model):
    """What can be done next."""

    player: str
    """Who acts."""
    actions: tuple[BidType, ...]
    """What they may do."""
    min_bid: int
    """The least that they may bid."""
    max_bid: int
    """The most that they may bid."""


class BidOutcome(Model):
    """How an auction stands."""

    complete: bool
    """True if it is over."""
    players: tuple[BidderStanding, ...]
    """Both players, in the order given."""
    lot: Lot | None
    """The open lot. Null between lots."""
    next: NextBid | None
    """What can be done next. Null once it is over."""
    unsold: tuple[str, ...]
    """The stratagems that have not been nominated."""
