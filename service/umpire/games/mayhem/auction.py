"""Bidding for stratagems."""

from umpire.engine.operation import Counted, operation
from umpire.engine.table import Table
from umpire.games.effects import Effects
from umpire.games.mayhem.bids import BidAction, BidderStanding, BidInput, BidOutcome, BidType, Lot, NextBid
from umpire.games.mayhem.players import dice_off, other
from umpire.games.values import positive
from umpire.rulebook.stratagems import Stratagem
from umpire.wire.errors import quoted


def _count(request: BidInput, table: Table) -> Counted:
    """Once a player has acted, the dice-off is no longer in doubt: it went the way that let them."""
    first = request.first_nominator or (request.actions[0].player if request.actions else None)
    return vars(bid.play(request.model_copy(update={"first_nominator": first}), table))


@operation("bid", offered_with="auction", count=_count)
def bid(request: BidInput, table: Table) -> BidOutcome:
    """Play the auction of stratagems as far as the actions go, and say what can be done next."""
    with Effects(table, request):
        auction = _Auction(request, table)
        if request.lot:
            auction.resume(Lot(**vars(request.lot)))
        else:
            auction.start(request.first_nominator)
        for index, action in enumerate(request.actions):
            auction.take(action, f"/actions/{index}")
        return auction.outcome()


class _Auction:
    def __init__(self, request: BidInput, table: Table) -> None:
        self.table = table
        self.rule = table.ruleset.rule("auction")
        self.opening_bid = table.ruleset.ruling("opening-bid")
        self.next_nominator = table.ruleset.ruling("next-nominator")
        self.floor = positive(self.opening_bid, "amount")
        self.least_raise = positive(self.opening_bid, "leastRaise")
        self.names = [player.name for player in request.players]
        self.pools = {player.name: player.pool for player in request.players}
        self.won: dict[str, list[str]] = {name: [] for name in self.names}
        self.unsold = [stratagem.id for stratagem in table.ruleset.all(Stratagem)]
        self.lot: Lot | None = None
        self.next: NextBid | None = None
        for index, player in enumerate(request.players):
            for at, id in enumerate(player.stratagems):
                self._check_on_sale(id, f"/players/{index}/stratagems/{at}")
                self.unsold.remove(id)
                self.won[player.name].append(id)

    def resume(self, lot: Lot) -> None:
        self._check_on_sale(lot.stratagem, "/lot/stratagem")
        pool = self.pools[lot.leader]
        if not self.floor <= lot.amount <= pool:
            message = f"A bid is at least {self.floor} and within its bidder's pool of {pool}, so not {lot.amount}."
            code = "BID_TOO_LOW" if lot.amount < self.floor else "BID_ABOVE_POOL"
            self.table.forbid(self.opening_bid, code, message, "/lot/amount")
        self.unsold.remove(lot.stratagem)
        self.table.cite(self.rule, f"{lot.leader} leads for {self._name(lot.stratagem)} at {lot.amount}.")
        self._call_for_raise(lot)

    def start(self, first: str | None) -> None:
        if first is None:
            first = dice_off(self.table, self.rule, self.names, "To nominate first")
        elif not any(self.won.values()):
            self.table.cite(self.rule, f"{first} has won the right to nominate first.", player=first)
        self.table.cite(self.opening_bid, f"Each lot opens at {self.floor} points.", amount=self.floor)
        self._call_for_nomination(first)

    def take(self, action: BidAction, path: str) -> None:
        if self.next is None:
            self.table.forbid(self.next_nominator, "AUCTION_OVER", "The auction is over.", path)
        if action.player != self.next.player:
            message = f"It is for {self.next.player} to act, not {action.player}."
            self.table.forbid(self.rule if self.lot else self.next_nominator, "OUT_OF_TURN", message, path)
        if self.lot is None:
            self._nominate(action, path)
        else:
            self._answer(self.lot, action, path)

    def outcome(self) -> BidOutcome:
        players = (
            BidderStanding(name=name, pool=self.pools[name], stratagems=tuple(self.won[name])) for name in self.names
        )
        return BidOutcome(
            complete=self.next is None, players=tuple(players), lot=self.lot, next=self.next, unsold=tuple(self.unsold)
        )

    def _nominate(self, action: BidAction, path: str) -> None:
        if action.type is not BidType.NOMINATE:
            message = f"No lot is open, so {action.player} has to nominate one."
            self.table.forbid(self.next_nominator, "NO_OPEN_LOT", message, path)
        id = action.stratagem or ""
        self._check_on_sale(id, path)
        amount, highest = self.floor if action.amount is None else action.amount, self._highest_opening(action.player)
        if not self.floor <= amount <= highest:
            span = f" to {highest}" if highest > self.floor else ""
            message = f"A lot opens at {self.floor}{span} points, not {amount}."
            self.table.forbid(self.opening_bid, "WRONG_OPENING_BID", message, path)
        self.unsold.remove(id)
        lot = Lot(stratagem=id, amount=amount, leader=action.player)
        text = f"{action.player} nominates {self._name(id)}, which opens at {amount} points."
        self.table.note(self.opening_bid, "NOMINATION", text, **lot.as_json())
        self._call_for_raise(lot)

    def _check_on_sale(self, id: str, path: str) -> None:
        ruleset = self.table.ruleset
        for owner, won in self.won.items():
            if id in won:
                message = f"{self._name(id)} has been sold to {owner}."
                self.table.forbid(ruleset.rule("stratagem-list"), "ALREADY_SOLD", message, path)
        if id not in self.unsold:
            message = f"{quoted(id)} is not on the list of stratagems.{ruleset.suggestion(id, Stratagem)}"
            self.table.forbid(ruleset.ruling("no-infiltrate-stratagem"), "NOT_ON_THE_LIST", message, path)

    def _answer(self, lot: Lot, action: BidAction, path: str) -> None:
        if action.type is BidType.NOMINATE or action.stratagem not in (None, lot.stratagem):
            message = f"{self._name(lot.stratagem)} is still on sale, so {action.player} has to raise or pass on it."
            self.table.forbid(self.rule, "LOT_STILL_OPEN", message, path)
        if action.amount is None:
            self.table.note(self.rule, "PASS", f"{action.player} passes.", player=action.player)
            self._sell(lot)
        else:
            self._raise(lot, action.player, action.amount, path)

    def _raise(self, lot: Lot, player: str, amount: int, path: str) -> None:
        if amount < (least := lot.amount + self.least_raise):
            message = f"The bid stands at {lot.amount}, so a raise has to be to {least} or more."
            self.table.forbid(self.opening_bid, "BID_TOO_LOW", message, path)
        if amount > self.pools[player]:
            message = f"{player} cannot bid {amount} with a pool of {self.pools[player]}."
            self.table.forbid(self.opening_bid, "BID_ABOVE_POOL", message, path)
        raised = Lot(stratagem=lot.stratagem, amount=amount, leader=player)
        self.table.note(self.rule, "RAISE", f"{player} raises to {amount}.", **raised.as_json())
        self._call_for_raise(raised)

    def _call_for_raise(self, lot: Lot) -> None:
        rival = other(lot.leader, self.names)
        least, pool = lot.amount + self.least_raise, self.pools[rival]
        forced_close = self.table.ruleset.ruling("forced-close")
        if pool < least and forced_close.switch("closesAtOnce"):
            text = f"{rival} has {pool} points and cannot outbid {lot.amount}."
            self.table.cite(forced_close, text, player=rival, pool=pool)
            self._sell(lot)
        else:
            self.lot = lot
            actions = (BidType.PASS,) if pool < least else (BidType.RAISE, BidType.PASS)
            self.next = NextBid(player=rival, actions=actions, min_bid=least, max_bid=pool)

    def _sell(self, lot: Lot) -> None:
        self.lot = None
        self.pools[lot.leader] -= lot.amount
        self.won[lot.leader].append(lot.stratagem)
        left = self.pools[lot.leader]
        text = f"{lot.leader} buys {self._name(lot.stratagem)} for {lot.amount} points, and has {left} left."
        self.table.note(self.rule, "SALE", text, **lot.as_json(), pool=left)
        self._call_for_nomination(lot.leader)

    def _call_for_nomination(self, winner: str) -> None:
        self.next = None
        if not self.unsold:
            self.table.note(self.next_nominator, "AUCTION_OVER", "Everything is sold, so the auction is over.")
            return
        for name in (winner, other(winner, self.names)):
            if self.pools[name] >= self.floor:
                self.table.cite(self.next_nominator, f"It is for {name} to nominate.", player=name)
                highest = self._highest_opening(name)
                self.next = NextBid(player=name, actions=(BidType.NOMINATE,), min_bid=self.floor, max_bid=highest)
                return
            text = f"{name} has {self.pools[name]} points, short of the opening bid of {self.floor}."
            self.table.cite(self.opening_bid, text, player=name, pool=self.pools[name], amount=self.floor)
        self.table.note(self.next_nominator, "AUCTION_OVER", "Neither player can buy, so the auction is over.")

    def _highest_opening(self, player: str) -> int:
        return self.pools[player] if self.opening_bid.switch("mayOpenHigher") else self.floor

    def _name(self, id: str) -> str:
        return self.table.ruleset.records[id].name
