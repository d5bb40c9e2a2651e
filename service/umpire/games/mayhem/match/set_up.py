"""Before the battle: budgets, terrain, the auction, declarations and the first turn."""

from collections.abc import Iterator
from typing import Any

from umpire.games.armies.checking import CheckArmyOutcome
from umpire.games.mayhem.auction import bid
from umpire.games.mayhem.bids import BidAction, BidOutcome, BidType
from umpire.games.mayhem.budget import BudgetOutcome, budget
from umpire.games.mayhem.first_turn import FirstTurnOutcome, first_turn
from umpire.games.mayhem.match import clock, steps
from umpire.games.mayhem.match.held_stratagems import Stratagems
from umpire.games.mayhem.match.opponent_consent import can_call_auction
from umpire.games.mayhem.match.play import MayhemPlay
from umpire.games.mayhem.match.state import HeldStratagem, MayhemAction, MayhemSeat, Player
from umpire.games.mayhem.terrain import TerrainOutcome, terrain
from umpire.games.mayhem.using_stratagems import DeclareStratagemsOutcome, declare_stratagems
from umpire.games.wh40k.match.armies import RegisterArmy
from umpire.games.wh40k.match.participants import Units
from umpire.games.wh40k.match.state import remembers
from umpire.matches.action import Consent, merged
from umpire.matches.move import Play
from umpire.matches.state import MatchOffer, OfferField
from umpire.rulebook.stratagems import Phase, Stratagem
from umpire.wire.documents import JsonObject
from umpire.wire.errors import Malformed

_USUAL_TABLE = {"tableWidth": 72, "tableDepth": 48}


class Register(RegisterArmy):
    in_steps = (steps.ARMIES,)

    def offers(self, seat: MayhemSeat) -> Iterator[MatchOffer]:
        yield self.offer(seat, without=["supportPoints"])

    def apply(self, action: MayhemAction, outcome: CheckArmyOutcome) -> None:
        if not action.board.mayhem.auction or _nothing_nominated(action):
            _set_pool(action, min(pool for pool in (action.side.mayhem.pool, outcome.pool) if pool is not None))


def _nothing_nominated(seat: MayhemSeat) -> bool:
    """Whether the auction has had only its dice-off, which leaves the pools open."""
    game = seat.board.mayhem
    opened = game.auction and not (game.auction.lot or any(each.stratagems for each in game.auction.players))
    return bool(opened) and remembers(seat) and game.phase is Phase.SET_UP


def _set_pool(action: MayhemAction, pool: int) -> None:
    game, action.side.mayhem.pool = action.board.mayhem, pool
    if game.auction:
        players = [{"name": each.name, "pool": each.mayhem.pool} for each in action.board.sides]
        game.bidding = game.bidding | {"players": players}
        game.auction = action.ask(bid, game.bidding)


class Budget(MayhemPlay):
    operation = budget
    in_steps = (steps.ARMIES, steps.MISSION, steps.TERRAIN, steps.AUCTION)

    def check(self, seat: MayhemSeat) -> None:
        still_open = _nothing_nominated(seat) and not seat.side.mayhem.budgeted
        if not (still_open or can_call_auction(seat, seat.side)):
            clock.check_setting_up(seat)
            seat.forbid("special-tactics", "POOL_FIXED", "The pools are fixed once the auction has begun.")

    def expected(self, seat: MayhemSeat) -> bool:
        return seat.side.mayhem.pool is None and not (seat.board.mayhem.first_turn or seat.guided)

    def known(self, seat: MayhemSeat) -> JsonObject:
        return {"points": seat.header.points}

    def apply(self, action: MayhemAction, outcome: BudgetOutcome) -> None:
        holdings = action.side.mayhem
        if action.side.army is not None and outcome.pool > _pool(action, action.side):
            detail = f"The formations of the registered army leave a pool of {holdings.pool}."
            raise Malformed.at("/input/formationCosts", "KNOWN_TO_THE_MATCH", detail)
        _set_pool(action, outcome.pool)
        holdings.budgeted = remembers(action)
        action.text = f"{action.player} has {outcome.pool} points to bid with."


class Terrain(MayhemPlay):
    operation = terrain
    in_steps = (steps.TERRAIN,)

    def check(self, seat: MayhemSeat) -> None:
        clock.check_setting_up(seat)
        if seat.board.mayhem.terrain is not None:
            seat.forbid("table-set-up", "ALREADY_ROLLED", "The terrain has been rolled for.")

    def expected(self, seat: MayhemSeat) -> bool:
        return not seat.board.mayhem.auction and not seat.board.mayhem.first_turn

    def known(self, seat: MayhemSeat) -> JsonObject:
        return {"players": list(seat.header.players)}

    def offers(self, seat: MayhemSeat) -> Iterator[MatchOffer]:
        if not seat.guided:
            yield from super().offers(seat)
            return
        fields = tuple(self.field(f"/{name}") for name in _USUAL_TABLE)
        yield self.expected_offer("Roll for terrain", *fields, input=_USUAL_TABLE)

    def apply(self, action: MayhemAction, outcome: TerrainOutcome) -> None:
        action.board.mayhem.terrain = tuple(outcome.pieces)
        action.text = f"The table has {outcome.total} pieces of terrain, and {outcome.places_first} places first."


class Bid(Play):
    operation = bid
    in_steps = (steps.AUCTION,)

    def check(self, seat: MayhemSeat) -> None:
        if not can_call_auction(seat, seat.side):
            clock.check_setting_up(seat)

    def offers(self, seat: MayhemSeat) -> Iterator[MatchOffer]:
        auction = seat.board.mayhem.auction
        if auction is None:
            in_order = not seat.board.mayhem.first_turn
            yield MatchOffer(operation=self.name, label="Dice off to begin the auction", expected=in_order)
        elif (turn := auction.next) and turn.player == seat.player:
            fields = {
                BidType.NOMINATE: (OfferField(pointer="/actions/0/stratagem", options=auction.unsold),),
                BidType.RAISE: (OfferField(pointer="/actions/0/amount", minimum=turn.min_bid, maximum=turn.max_bid),),
            }
            for kind in turn.actions:
                label, input = kind.words.capitalize(), {"actions": [{"type": kind.value}]}
                yield self.expected_offer(label, *fields.get(kind, ()), input=input)

    def play(self, action: MayhemAction) -> None:
        game, bids = action.board.mayhem, _own_bid(action)
        if game.auction is None:
            outcome = self._open(action, bids)
        elif bids:
            so_far = _standing(action, game.auction) if remembers(action) else game.bidding
            outcome = action.resolve(bid, so_far | {"actions": so_far.get("actions", []) + bids})
        else:
            action.forbid("auction", "ALREADY_ROLLED", "The dice-off has been rolled. Send one action.", "/actions")
        game.auction, request = outcome, action.input_of(bid)
        first = request.actions[0].player if request.actions else outcome.next and outcome.next.player
        game.bidding = request.as_json(defaults=False) | {"firstNominator": first or action.player}
        for side, standing in zip(action.board.sides, outcome.players, strict=True):
            side.mayhem.pool = standing.pool
            side.mayhem.stratagems = tuple(HeldStratagem(id=id) for id in standing.stratagems)
        action.text = _said(action, request.actions[-1]) if request.actions else _opened(outcome)

    def _open(self, action: MayhemAction, bids: list[JsonObject]) -> BidOutcome:
        """Roll the dice-off. A nomination sent with it is checked first, and stands only if its sender wins."""
        if action.input.get("firstNominator") is not None:
            raise Malformed.at("/input/firstNominator", "KNOWN_TO_THE_MATCH", "A dice-off decides this.")
        known = {"players": [{"name": side.name, "pool": _pool(action, side)} for side in action.board.sides]}
        if bids:
            action.check_legal(bid, action.filled(known | {"firstNominator": action.player, "actions": bids}))
        if action.board.turn:
            clock.back_to_set_up(action)
        outcome = action.resolve(bid, known)
        if bids and outcome.next and outcome.next.player == action.player:
            return action.resolve(bid, known | {"actions": bids})
        return outcome


def _standing(action: MayhemAction, auction: BidOutcome) -> JsonObject:
    """How the auction stands, in place of every bid so far, so that an event does not grow with them."""
    now = auction.as_json()
    if auction.lot:
        return {"players": now["players"], "lot": now["lot"]}
    return {"players": now["players"], "firstNominator": auction.next.player if auction.next else action.player}


def _own_bid(action: MayhemAction) -> list[JsonObject]:
    sent = action.input.get("actions") or []
    action.input = {name: value for name, value in action.input.items() if name != "actions"}
    if not isinstance(sent, list) or len(sent) > 1:
        raise Malformed.at("/input/actions", "TOO_LONG", "Send a list of the one new action. The match has the rest.")
    for name in ("stratagems", "opponentStratagems"):
        merged(action.input.get(name), [], f"/input/{name}")
    at = "/input/actions/0"
    bids = [merged(each, {"player": action.player}, at) if isinstance(each, dict) else each for each in sent]
    return [BidAction.read(each, at=at, context=action.ruleset).as_json(defaults=False) for each in bids]


def _pool(seat: MayhemSeat, side: Player) -> int:
    if side.mayhem.pool is not None:
        return side.mayhem.pool
    whole = seat.ask(budget, {"points": seat.header.points})
    return whole.pool if whole else 0


def _opened(auction: BidOutcome) -> str:
    return f"{auction.next.player} nominates first." if auction.next else "Neither player has the points to bid."


def _said(action: MayhemAction, said: BidAction) -> str:
    if said.type is BidType.NOMINATE:
        return f"{action.player} nominates {action.ruleset.records[said.stratagem or ''].name}."
    return f"{action.player} bids {said.amount}." if said.type is BidType.RAISE else f"{action.player} passes."


class Declare(MayhemPlay):
    operation = declare_stratagems
    in_steps = (steps.STRATAGEMS,)

    def check(self, seat: MayhemSeat) -> None:
        clock.check_setting_up(seat)
        clock.check_no_auction(seat)
        if seat.side.mayhem.declared or not seat.board.mayhem.auction:
            seat.forbid("owning-is-not-using", "WRONG_MOMENT", "A player declares once, after the auction.")

    def known(self, seat: MayhemSeat) -> JsonObject:
        return {"won": [held.id for held in seat.side.mayhem.stratagems]}

    def offers(self, seat: MayhemSeat) -> Iterator[MatchOffer]:
        standing = tuple(held.id for held, stratagem in Stratagems(seat, seat.side).in_force() if stratagem.standing)
        if standing:
            input = {"inForce": list(standing)}
            yield self.expected_offer(self.label, self.field("/inForce", options=standing), input=input)

    def apply(self, action: MayhemAction, outcome: DeclareStratagemsOutcome) -> None:
        action.side.mayhem.declared = True
        for held in action.side.mayhem.stratagems:
            held.in_force = held.id not in outcome.set_aside
        names = ", ".join(action.ruleset.get(id, Stratagem).name for id in outcome.in_force)
        action.text = f"{action.player} puts {names or 'no stratagem'} in force."


class FirstTurn(MayhemPlay):
    operation = first_turn
    in_steps = (steps.DICING_OFF, steps.SEIZING)

    def check(self, seat: MayhemSeat) -> None:
        clock.check_setting_up(seat)
        clock.check_no_auction(seat)
        if first := seat.board.mayhem.first_turn:
            seat.forbid("first-turn", "ALREADY_ROLLED", f"It is settled that {first} goes first.")
        if seat.board.mayhem.deploys_first == seat.player:
            seat.forbid("seize-the-initiative", "NOT_YOUR_TURN", f"It is for {seat.other.name} to roll.")

    def expected(self, seat: MayhemSeat) -> bool:
        return seat.board.mayhem.auction is not None

    def known(self, seat: MayhemSeat) -> JsonObject:
        known: JsonObject = {"players": [seat.player, seat.other.name]}
        if seat.guided:
            first = seat.board.mayhem.deploys_first
            return known | {"deploysFirst": first, "seizeLater": first is None}
        return known | {"deploysFirst": None, "seizeLater": False}

    def offers(self, seat: MayhemSeat) -> Iterator[MatchOffer]:
        if not seat.guided:
            yield from super().offers(seat)
        elif seat.board.mayhem.deploys_first:
            yield self.expected_offer("Try to seize the initiative")
        else:
            yield self.expected_offer("Dice off to deploy", self.field("/attackerAndDefender"))

    def resolve(self, action: MayhemAction, units: Units) -> Any:
        # The operation takes its first player for the acting side, whichever order the seat listed them in.
        if action.input.get("players") == [action.other.name, action.player]:
            action.input = action.input | {"players": None}
        outcome = super().resolve(action, units)
        if action.input_of(first_turn).attacker_and_defender:
            question = f"Does the mission have {outcome.deploys_first} deploy and {outcome.first_turn} go first?"
            action.obtain(Consent("attacker-and-defender", question))
        return outcome

    def apply(self, action: MayhemAction, outcome: FirstTurnOutcome) -> None:
        game, request = action.board.mayhem, action.input_of(first_turn)
        game.deploys_first = outcome.deploys_first if action.guided else None
        if request.seize_later and not request.attacker_and_defender:
            action.text = f"{outcome.roll_off_winner} wins the dice-off, and {outcome.deploys_first} deploys first."
            return
        action.board.active_player = game.first_turn = outcome.first_turn
        action.text = f"{outcome.deploys_first} deploys first, and {outcome.first_turn} takes the first turn."
        if request.deploys_first:
            game.phases_kept = True
            clock.begin_turn(action, 1, outcome.first_turn)
            tried = "seizes" if outcome.seized else "fails to seize"
            action.text = f"{action.player} {tried} the initiative, so {outcome.first_turn} takes the first turn."
