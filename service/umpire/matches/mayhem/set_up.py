"""Before the battle: budgets, terrain, the auction, declarations, reserves and the first turn."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from umpire.games.mayhem.bids import BidAction, BidOutcome, BidType
from umpire.matches.action import Action, Consent, Scene, merged
from umpire.matches.board import HeldStratagem, MatchDue, MatchSide
from umpire.matches.corrections import unit_named
from umpire.matches.mayhem import asking, clock, holding
from umpire.matches.mayhem.play import MayhemPlay
from umpire.matches.move import Move
from umpire.matches.state import MatchOffer, OfferField
from umpire.matches.units import Cast
from umpire.rulebook.stratagems import Phase, Stratagem
from umpire.wire.documents import JsonObject
from umpire.wire.errors import Malformed
from umpire.wire.model import Model, Name


def check_setting_up(scene: Scene) -> None:
    if scene.mayhem.phase is not Phase.SET_UP:
        scene.forbid("set-up-order", "SET_UP_OVER", "The set-up is over.")


class Budget(MayhemPlay):
    name = "budget"

    def check_moment(self, scene: Scene) -> None:
        if not asking.can_call_auction(scene, scene.side):
            check_setting_up(scene)
            scene.forbid("special-tactics", "POOL_FIXED", "The pools are fixed once the auction has begun.")

    def expected(self, scene: Scene) -> bool:
        return scene.side.holdings.pool is None and not scene.mayhem.first_turn

    def known(self, scene: Scene) -> JsonObject:
        return {"points": scene.fold.header.points}

    def settle(self, action: Action, cast: Cast, outcome: JsonObject) -> None:
        holdings = action.side.holdings
        if action.side.army is not None and outcome["pool"] > _pool(action, action.side):
            detail = f"The formations of the registered army leave a pool of {holdings.pool}."
            raise Malformed.at("/input/formationCosts", "KNOWN_TO_THE_MATCH", detail)
        holdings.pool = outcome["pool"]
        action.text = f"{action.player} has {outcome['pool']} points to bid with."


class Terrain(MayhemPlay):
    name = "terrain"

    def check_moment(self, scene: Scene) -> None:
        check_setting_up(scene)
        if scene.mayhem.terrain is not None:
            scene.forbid("table-set-up", "ALREADY_ROLLED", "The terrain has been rolled for.")

    def expected(self, scene: Scene) -> bool:
        return not scene.mayhem.auction and not scene.mayhem.first_turn

    def known(self, scene: Scene) -> JsonObject:
        return {"players": list(scene.fold.header.players)}

    def settle(self, action: Action, cast: Cast, outcome: JsonObject) -> None:
        action.mayhem.terrain = tuple(outcome["pieces"])
        action.text = f"The table has {outcome['total']} pieces of terrain, and {outcome['placesFirst']} places first."


class Bid(Move):
    name = "bid"

    def check(self, scene: Scene) -> None:
        if not asking.can_call_auction(scene, scene.side):
            check_setting_up(scene)

    def offers(self, scene: Scene) -> Iterator[MatchOffer]:
        auction = scene.mayhem.auction
        if auction is None:
            in_order = not scene.mayhem.first_turn
            yield MatchOffer(operation=self.name, label="Dice off to begin the auction", expected=in_order)
        elif (turn := auction.next) and turn.player == scene.player:
            fields = {
                BidType.NOMINATE: (OfferField(pointer="/actions/0/stratagem", options=auction.unsold),),
                BidType.RAISE: (OfferField(pointer="/actions/0/amount", minimum=turn.min_bid, maximum=turn.max_bid),),
            }
            for kind in turn.actions:
                label, input = kind.words.capitalize(), {"actions": [{"type": kind.value}]}
                yield MatchOffer(
                    operation=self.name, label=label, expected=True, input=input, fields=fields.get(kind, ())
                )

    def play(self, action: Action) -> None:
        game, bids = action.mayhem, _own_bid(action)
        if game.auction is None:
            outcome = self._open(action, bids)
        elif bids:
            outcome = action.resolve(game.bidding | {"actions": game.bidding.get("actions", []) + bids})
        else:
            action.forbid("auction", "ALREADY_ROLLED", "The dice-off has been rolled. Send one action.", "/actions")
        game.auction = auction = BidOutcome.model_validate(outcome)
        played = action.played_input
        first = played["actions"][0]["player"] if played.get("actions") else auction.next and auction.next.player
        game.bidding = played | {"firstNominator": first or action.player}
        for side, standing in zip(action.board.sides, auction.players, strict=True):
            side.holdings.pool = standing.pool
            side.holdings.stratagems = tuple(HeldStratagem(id=id) for id in standing.stratagems)
        action.text = _said(action, played["actions"][-1]) if played.get("actions") else _opened(auction)

    def _open(self, action: Action, bids: list[JsonObject]) -> JsonObject:
        """Roll the dice-off. A nomination sent with it is checked first, and stands only if its sender wins."""
        if action.input.get("firstNominator") is not None:
            raise Malformed.at("/input/firstNominator", "KNOWN_TO_THE_MATCH", "A dice-off decides this.")
        known = {"players": [{"name": side.name, "pool": _pool(action, side)} for side in action.board.sides]}
        if bids:
            action.legal_trial(action.filled(known | {"firstNominator": action.player, "actions": bids}))
        if action.board.turn:
            clock.back_to_set_up(action)
        outcome = action.resolve(known)
        if bids and outcome["next"] and outcome["next"]["player"] == action.player:
            return action.resolve(known | {"actions": bids})
        return outcome


def _own_bid(action: Action) -> list[JsonObject]:
    sent = action.input.get("actions") or []
    action.input = {name: value for name, value in action.input.items() if name != "actions"}
    if not isinstance(sent, list) or len(sent) > 1:
        raise Malformed.at("/input/actions", "TOO_LONG", "Send a list of the one new action. The match has the rest.")
    for name in ("stratagems", "opponentStratagems"):
        merged(action.input.get(name), [], f"/input/{name}")
    at = "/input/actions/0"
    bids = [merged(each, {"player": action.player}, at) if isinstance(each, dict) else each for each in sent]
    return [BidAction.read(each, at=at, context=action.ruleset).as_json(defaults=False) for each in bids]


def _pool(scene: Scene, side: MatchSide) -> int:
    if side.holdings.pool is not None:
        return side.holdings.pool
    pool: int = scene.trial("budget", {"points": scene.fold.header.points})["outcome"]["pool"]
    return pool


def _opened(auction: BidOutcome) -> str:
    return f"{auction.next.player} nominates first." if auction.next else "Neither player has the points to bid."


def _said(action: Action, bid: JsonObject) -> str:
    if bid["type"] == BidType.NOMINATE:
        return f"{action.player} nominates {action.ruleset.records[bid['stratagem']].name}."
    return f"{action.player} bids {bid['amount']}." if bid["type"] == BidType.RAISE else f"{action.player} passes."


class Declare(MayhemPlay):
    name = "declare-stratagems"

    def check_moment(self, scene: Scene) -> None:
        check_setting_up(scene)
        clock.check_no_auction(scene)
        if scene.side.holdings.declared or not scene.mayhem.auction:
            scene.forbid("owning-is-not-using", "WRONG_MOMENT", "A player declares once, after the auction.")

    def known(self, scene: Scene) -> JsonObject:
        return {"won": [held.id for held in scene.side.holdings.stratagems]}

    def own_offers(self, scene: Scene) -> Iterator[MatchOffer]:
        standing = tuple(held.id for held, stratagem in holding.in_force(scene, scene.side) if stratagem.standing)
        if standing:
            fields = (OfferField(pointer="/inForce", required=False, options=standing),)
            input = {"inForce": list(standing)}
            yield MatchOffer(operation=self.name, label=self.label, expected=True, input=input, fields=fields)

    def settle(self, action: Action, cast: Cast, outcome: JsonObject) -> None:
        action.side.holdings.declared = True
        for held in action.side.holdings.stratagems:
            held.in_force = held.id not in outcome["setAside"]
        names = ", ".join(action.ruleset.get(id, Stratagem).name for id in outcome["inForce"])
        action.text = f"{action.player} puts {names or 'no stratagem'} in force."


class HoldInReserveInput(Model):
    """The units that do not deploy."""

    unit_ids: Annotated[tuple[Name, ...], Field(max_length=100)]
    """Their ids. Every other unit starts on the table."""


class HoldInReserve(Move):
    """Say which units of a registered army start in reserve."""

    name = "hold-in-reserve"
    input = HoldInReserveInput

    def check(self, scene: Scene) -> None:
        check_setting_up(scene)

    def offers(self, scene: Scene) -> Iterator[MatchOffer]:
        if ids := tuple(unit.id for unit in scene.side.units):
            yield self.offer(scene, OfferField(pointer="/unitIds", options=ids))

    def play(self, action: Action) -> None:
        ids = action.read(HoldInReserveInput).unit_ids
        names = [unit_named(action.side, id, f"/input/unitIds/{index}").name for index, id in enumerate(ids)]
        for unit in action.side.units:
            unit.deployed = unit.id not in ids
        action.text = f"{action.player} holds {', '.join(names) or 'nothing'} in reserve."


class FirstTurn(MayhemPlay):
    name = "first-turn"

    def check_moment(self, scene: Scene) -> None:
        check_setting_up(scene)
        clock.check_no_auction(scene)
        if scene.mayhem.first_turn:
            scene.forbid("first-turn", "ALREADY_ROLLED", f"It is settled that {scene.mayhem.first_turn} goes first.")

    def expected(self, scene: Scene) -> bool:
        return scene.mayhem.auction is not None

    def known(self, scene: Scene) -> JsonObject:
        return {"players": [scene.player, scene.other.name]}

    def resolve(self, action: Action, cast: Cast, due: MatchDue | None) -> JsonObject:
        # The operation takes its first player for the acting side, whichever order the seat listed them in.
        if action.input.get("players") == [action.other.name, action.player]:
            action.input = action.input | {"players": None}
        outcome = super().resolve(action, cast, due)
        if outcome["rollOffWinner"] is None:
            question = f"Does the mission have {outcome['deploysFirst']} deploy and {outcome['firstTurn']} go first?"
            action.obtain(Consent("attacker-and-defender", question))
        return outcome

    def settle(self, action: Action, cast: Cast, outcome: JsonObject) -> None:
        action.board.active_player = action.mayhem.first_turn = outcome["firstTurn"]
        action.text = f"{outcome['deploysFirst']} deploys first, and {outcome['firstTurn']} takes the first turn."


MOVES = (Budget(), Terrain(), Bid(), Declare(), HoldInReserve(), FirstTurn())
