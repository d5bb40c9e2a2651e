"""The command roll, the orders that spend it, interrupts, and the ends of phases and turns."""

from collections import Counter
from collections.abc import Iterator

from umpire.engine.documents import Due, Side
from umpire.games.coc.activation import ActivationInput, ActivationOutcome, RalliedUnit, activation
from umpire.games.coc.command_dice import activating_dice
from umpire.games.coc.command_die import CommandDieInput, CommandDieOutcome, command_die, uses
from umpire.games.coc.match.play import CocPlay, check_own_phase
from umpire.games.coc.match.state import CocAction, CocBoard, CocSeat, Player
from umpire.games.coc.orders import LeaderActionType, Order, unit_key
from umpire.games.coc.turn_end import TurnEndInput, TurnEndOutcome, turn_end
from umpire.games.wh40k.match.involved import OwnUnit, Units
from umpire.games.wh40k.match.modelled import track, tracked
from umpire.games.wh40k.match.play import owe
from umpire.games.wh40k.match.units import TrackedUnit
from umpire.games.wh40k.rank import OrderKind, Rank
from umpire.matches import dues
from umpire.matches.action import merged
from umpire.matches.board import MatchDue
from umpire.matches.move import Move, NoInput, Play
from umpire.matches.state import MatchOffer, OfferField
from umpire.wire.documents import JsonObject

_LEADERS = (OrderKind.JUNIOR_LEADER, OrderKind.SENIOR_LEADER)


class Activation(Play[ActivationInput, ActivationOutcome]):
    """The roll is one event and each order another, so that no order is judged against dice that nobody has seen."""

    operation = activation

    def check_roll(self, seat: CocSeat) -> None:
        check_own_phase(seat)
        if seat.board.coc.command_roll:
            seat.forbid("command-roll", "ALREADY_ROLLED", "The command dice are rolled. Give orders or end the phase.")
        if any(due.operation == turn_end.name for due in seat.board.due):
            seat.forbid("turn-end", "ROLL_DUE", "The turn's end has to be resolved first.")
        dues.check_paid(seat)

    def offers(self, seat: CocSeat) -> Iterator[MatchOffer]:
        game = seat.board.coc
        if seat.allows(self.check_roll):
            yield MatchOffer(operation=self.name, label="Roll the command dice", expected=True)
        elif seat.board.active_player == seat.player and not game.interrupting:
            for kind in OrderKind:
                ways = (
                    dice
                    for dice in activating_dice(seat.ruleset, Rank(kind))
                    if Counter(dice) <= Counter(game.unspent_dice)
                )
                yield from (self._order_offer(seat, kind, dice) for dice in ways)

    def _order_offer(self, seat: CocSeat, kind: OrderKind, dice: tuple[int, ...]) -> MatchOffer:
        units = tracked(seat, seat.side)
        ids = tuple(unit.state.id for unit in units if kind in unit.profile.activates_as and not unit.state.activated)
        fields = [OfferField(pointer="/orders/0/unit", options=ids or None)]
        if kind in _LEADERS:
            fields.append(OfferField(pointer="/orders/0/actions", required=False))
        label = f"Order a {kind.words} with the {' + '.join(map(str, dice))}"
        input = {"orders": [{"kind": kind.value, "dice": list(dice)}]}
        return MatchOffer(operation=self.name, label=label, expected=True, input=input, fields=tuple(fields))

    def play(self, action: CocAction) -> None:
        orders = action.read(ActivationInput).orders
        if orders:
            self._order(action, orders)
        else:
            self._roll(action)

    def _roll(self, action: CocAction) -> None:
        board, force = action.board, action.side.coc
        # Players who leave phases to the table go on when the dice are spent.
        if action.board.coc.command_roll and action.loose and not action.board.coc.unspent_dice:
            end_phase(action)
        self.check_roll(action)
        outcome = action.resolve(
            activation, {"commandDice": max(1, force.command_dice - force.command_dice_lost), "pips": force.pips}
        )
        game = action.board.coc
        board.turn, board.active_player, game.phase = max(board.turn, 1), action.player, game.phase + 1
        game.command_roll, game.unspent_dice = outcome.command_roll, outcome.unused_dice
        game.keeps_phase, game.turn_ends = outcome.keeps_phase, outcome.turn_ends
        game.activation = self.request(action).as_json(defaults=False)
        force.pips = outcome.pips
        force.chain_of_command_dice += outcome.chain_of_command_dice_gained
        owe(action, (due for due in outcome.due if due.operation != turn_end.name))
        action.text = f"{action.player} rolls {', '.join(map(str, game.command_roll))} on the command dice."

    def _order(self, action: CocAction, orders: tuple[Order, ...]) -> None:
        game = action.board.coc
        check_own_phase(action)
        if not game.command_roll or game.interrupting:
            action.forbid("command-roll", "NOT_ROLLED", "Roll the command dice first, with no orders.", "/orders")
        new = [_with_what_is_known(action, order, index) for index, order in enumerate(orders)]
        earlier = action.ask(activation, game.activation, game.command_roll)
        action.input, action.logged = action.input | {"orders": None}, game.command_roll
        outcome = action.resolve(
            activation, {"pips": 0} | game.activation | {"orders": game.activation.get("orders", []) + new}
        )
        game.activation, game.unspent_dice = self.request(action).as_json(defaults=False), outcome.unused_dice
        game.activated = (*(each.unit for each in outcome.activated), *outcome.commanded)
        for unit in filter(None, (_named(action, name) for name in game.activated)):
            unit.state.activated = True
        _rally(action, earlier.rallied if earlier else (), outcome.rallied)
        _owe_for_actions(action, orders, outcome.due)
        names = (known.state.name if (known := _named(action, order.unit)) else order.unit for order in orders)
        action.text = f"{action.player} gives orders to {', '.join(names)}."


def _named(seat: CocSeat, name: str) -> TrackedUnit | None:
    """The registered unit that an order means by its id, or by a name that no other has."""
    units, key = seat.side.units, unit_key(name)
    found = [unit for unit in units if unit_key(unit.id) == key] or [u for u in units if unit_key(u.name) == key]
    return track(seat, seat.side, found[0]) if len(found) == 1 else None


def _with_what_is_known(action: CocAction, order: Order, index: int) -> JsonObject:
    """An order with its tracked units under their ids, so that none is activated under two names."""
    sent, at = order.as_json(defaults=False), f"/orders/{index}"
    if unit := _named(action, order.unit):
        name = unit.state.name
        if not unit.state.models:
            action.forbid("casualties", "UNIT_DESTROYED", f"Nothing is left of {name}.", f"{at}/unit")
        if order.kind not in unit.profile.activates_as:
            action.forbid("unit-conversion", "WRONG_KIND", f"{name} is not a {order.kind.words}.", f"{at}/kind")
        sent = merged(sent, {"broken": unit.state.broken}, f"/input{at}") | {"unit": unit.state.id}
    for deed in sent.get("actions", ()):
        if target := _named(action, deed.get("target", "")):
            deed |= {"target": target.state.id, "broken": target.state.broken}
    return sent


def _rally(action: CocAction, earlier: tuple[RalliedUnit, ...], now: tuple[RalliedUnit, ...]) -> None:
    """An outcome's totals are over the whole phase, so only what the new orders add is applied."""
    before = {each.unit: each for each in earlier}
    for total in now:
        if unit := _named(action, total.unit):
            had, state = before.get(total.unit), unit.state
            state.shock = max(0, state.shock - total.shock_removed + (had.shock_removed if had else 0))
            if total.unpinned and not (had and had.unpinned):
                state.pinned, state.unpinned = False, True


def _owe_for_actions(action: CocAction, orders: tuple[Order, ...], owed: tuple[Due, ...]) -> None:
    rolled = (LeaderActionType.RALLY, LeaderActionType.PSYCHIC_POWER)
    deeds = [(order, deed) for order in orders for deed in order.actions if deed.type in rolled]
    names = [(deed.type is LeaderActionType.RALLY and deed.target) or order.unit for order, deed in deeds]
    leaders = [due for due in owed if due.operation in ("leadership", "cast-power")]
    for name, due in zip(reversed(names), reversed(leaders), strict=False):
        owe(action, [due], _named(action, name))


def end_phase(seat: CocSeat) -> None:
    board, game = seat.board, seat.board.coc
    active = board.active_player or seat.player
    board.active_player = active if game.keeps_phase else board.opponent(active).name
    board.coc = CocBoard(**{name: getattr(game, name) for name in ("phase", "phases_kept", "pools_rolled", "scenario")})
    board.rest_units()
    board.pass_play(active, board.active_player)
    dues.lapse(board)
    if game.turn_ends:
        _call_turn_end(seat, active, seat.ruleset.rule("sixes").ref)


def _call_turn_end(seat: CocSeat, player: str, rule: str) -> None:
    seat.board.due += (MatchDue(player=player, operation=turn_end.name, rule=rule, input={}, binding=True),)


class EndPhase(Move):
    """End the phase and give up any dice that are unspent, or end an interruption."""

    name = "end-phase"
    input = NoInput

    def check(self, seat: CocSeat) -> None:
        check_own_phase(seat)
        if not (seat.board.coc.command_roll or seat.board.coc.interrupting):
            seat.forbid("command-roll", "NOT_ROLLED", "The command dice have to be rolled first.")
        dues.check_paid(seat)

    def offers(self, seat: CocSeat) -> Iterator[MatchOffer]:
        label = "End the interruption" if seat.board.coc.interrupting else "End the phase"
        yield MatchOffer(operation=self.name, label=label, expected=True)

    def play(self, action: CocAction) -> None:
        action.read(NoInput)
        action.text = f"{action.player} ends the {'interruption' if action.board.coc.interrupting else 'phase'}."
        action.board.coc.phases_kept = True
        if action.board.coc.interrupting:
            action.board.coc.interrupting = None
            for unit in action.side.units:
                unit.activated = False
        else:
            end_phase(action)


class CommandDie(CocPlay[CommandDieInput, CommandDieOutcome]):
    operation = command_die
    input = OwnUnit
    on_table = None

    def known(self, seat: CocSeat) -> JsonObject:
        own = (seat.board.coc.interrupting or seat.board.active_player) == seat.player
        return {"held": seat.side.coc.chain_of_command_dice, "ownPhase": own}

    def own_offers(self, seat: CocSeat) -> Iterator[MatchOffer]:
        for use in uses(seat.ruleset) if seat.side.coc.chain_of_command_dice else ():
            outcome = seat.ask(command_die, self.known(seat) | {"use": use.id})
            if outcome is None:
                continue
            fields = [OfferField(pointer="/distance", required=False)] if outcome.max_distance else []
            if seat.side.units and (outcome.interrupts or outcome.deploys):
                ids = tuple(unit.id for unit in seat.side.units if unit.models and unit.deployed != outcome.deploys)
                fields.append(OfferField(pointer="/unitId", required=False, options=ids or None))
            label = f"Chain of Command die: {use.name}"
            yield MatchOffer(operation=self.name, label=label, input={"use": use.id}, fields=tuple(fields))

    def resolve(self, action: CocAction, units: Units, due: MatchDue | None) -> CommandDieOutcome:
        if units.unit and units.unit.profile.activates_as:
            kinds = units.unit.profile.activates_as
            kind = OrderKind.TEAM if OrderKind.TEAM in kinds else kinds[0]
            units.known |= {"kind": kind.value, "deployed": units.unit.state.deployed}
        return super().resolve(action, units, due)

    def affect(self, action: CocAction, units: Units, outcome: CommandDieOutcome) -> None:
        action.side.coc.chain_of_command_dice = outcome.held
        use = action.ruleset.rule(self.request(action).use)
        action.text = f"{action.player} spends a Chain of Command die: {use.name}."
        if outcome.interrupts or outcome.deploys:
            action.board.coc.interrupting = None if action.board.active_player == action.player else action.player
            if units.unit:
                units.unit.state.activated = True
                units.unit.state.deployed |= outcome.deploys
                units.unit.state.acted = ("deployment",) if outcome.deploys else ()
        if outcome.turn_ends:
            _call_turn_end(action, action.player, use.ref)
        if outcome.skips_morale_roll and (owed := dues.owed(action, "force-morale")):
            dues.settle(action.board, owed[0])

    def follow_up(self, action: CocAction, units: Units, outcome: CommandDieOutcome) -> None:
        """Its one consequence, the turn's end, is binding, and `settle` has called for it."""


class TurnEnd(CocPlay[TurnEndInput, TurnEndOutcome]):
    operation = turn_end

    def check_moment(self, seat: CocSeat) -> None:
        seat.forbid("turn-end", "TURN_NOT_OVER", "Only the command roll or a Chain of Command die ends a turn.")

    def resolve(self, action: CocAction, units: Units, due: MatchDue | None) -> TurnEndOutcome:
        sides = {Side.ACTING: action.side, Side.OPPONENT: action.other}
        shaken = [(whose, unit) for whose, side in sides.items() for unit in _shaken(action, side)]
        # Any units that the seat lists, for a side with no registered army, follow the tracked ones.
        untracked = action.input.get("units") or []
        if isinstance(untracked, list):
            action.input = action.input | {"units": [_at_turn_end(*each) for each in shaken] + untracked}
        outcome = super().resolve(action, units, due)
        for (_, unit), after in zip(shaken, outcome.units, strict=False):
            state = unit.state
            state.pinned, state.broken, state.rallied = after.pinned, after.broken, False
            if after.routed:
                unit.destroy()
        return outcome

    def apply(self, action: CocAction, outcome: TurnEndOutcome) -> None:
        action.text = f"Turn {action.board.turn} ends."
        action.board.turn += 1
        action.board.coc.pools_rolled = False
        for side in action.board.sides:
            side.coc.casting_pool = side.coc.dispel_pool = 0


def _shaken(seat: CocSeat, side: Player) -> list[TrackedUnit]:
    return [unit for unit in tracked(seat, side) if unit.state.pinned or unit.state.broken]


def _at_turn_end(whose: Side, unit: TrackedUnit) -> JsonObject:
    state, profile = unit.state, unit.profile
    return state.model_dump(include={"name", "shock", "broken", "rallied"}) | {
        "side": whose.value,
        "kind": (profile.activates_as or (OrderKind.TEAM,))[0].value,
        "withJuniorLeader": profile.junior_leader and not state.leader_lost,
        "leadership": profile.leadership,
        "pinned": state.pinned and profile.leadership is not None,
    }


MOVES = (Activation(), EndPhase(), TurnEnd(), CommandDie())
