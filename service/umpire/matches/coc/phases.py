"""The command roll, the orders that spend it, interrupts, and the ends of phases and turns."""

from collections import Counter
from collections.abc import Iterator

from umpire.engine.documents import Side
from umpire.games.coc.activation import ActivationInput
from umpire.games.coc.command_dice import OrderKind, activating_dice
from umpire.games.coc.command_die import uses
from umpire.games.coc.orders import LeaderActionType, Order, unit_key
from umpire.matches import dues
from umpire.matches.action import Action, Scene, merged
from umpire.matches.agreements import NoInput
from umpire.matches.board import CocBoard, MatchDue, MatchSide
from umpire.matches.coc.play import CocPlay, check_own_phase
from umpire.matches.move import Move
from umpire.matches.state import MatchOffer, OfferField
from umpire.matches.units import Cast, Tracked
from umpire.wire.documents import JsonObject

_LEADERS = (OrderKind.JUNIOR_LEADER, OrderKind.SENIOR_LEADER)


class Activation(Move):
    """The roll is one event and each order another, so that no order is judged against dice that nobody has seen."""

    name = "activation"

    def check_roll(self, scene: Scene) -> None:
        check_own_phase(scene)
        if scene.coc.command_roll:
            scene.forbid("command-roll", "ALREADY_ROLLED", "The command dice are rolled. Give orders or end the phase.")
        if any(due.operation == TurnEnd.name for due in scene.board.due):
            scene.forbid("turn-end", "ROLL_DUE", "The turn's end has to be resolved first.")
        dues.check_paid(scene)

    def offers(self, scene: Scene) -> Iterator[MatchOffer]:
        game = scene.coc
        if scene.allows(self.check_roll):
            yield MatchOffer(operation=self.name, label="Roll the command dice", expected=True)
        elif scene.board.active_player == scene.player and not game.interrupting:
            for kind in OrderKind:
                ways = (
                    dice for dice in activating_dice(scene.ruleset, kind) if Counter(dice) <= Counter(game.unspent_dice)
                )
                yield from (self._order_offer(scene, kind, dice) for dice in ways)

    def _order_offer(self, scene: Scene, kind: OrderKind, dice: tuple[int, ...]) -> MatchOffer:
        units = (Tracked.of(scene, scene.side, unit.id, "") for unit in scene.side.units if unit.models)
        ids = tuple(unit.state.id for unit in units if kind in unit.profile.activates_as and not unit.state.activated)
        fields = [OfferField(pointer="/orders/0/unit", options=ids or None)]
        if kind in _LEADERS:
            fields.append(OfferField(pointer="/orders/0/actions", required=False))
        label = f"Order a {kind.words} with the {' + '.join(map(str, dice))}"
        input = {"orders": [{"kind": kind.value, "dice": list(dice)}]}
        return MatchOffer(operation=self.name, label=label, expected=True, input=input, fields=tuple(fields))

    def play(self, action: Action) -> None:
        orders = action.read(ActivationInput).orders
        if orders:
            self._order(action, orders)
        else:
            self._roll(action)

    def _roll(self, action: Action) -> None:
        board, force = action.board, action.side.force
        # Players who leave phases to the table go on when the dice are spent.
        if action.coc.command_roll and not (action.coc.unspent_dice or action.coc.phases_kept or board.has_armies):
            end_phase(action)
        self.check_roll(action)
        outcome = action.resolve(
            {"commandDice": max(1, force.command_dice - force.command_dice_lost), "pips": force.pips}
        )
        game = action.coc
        board.turn, board.active_player, game.phase = max(board.turn, 1), action.player, game.phase + 1
        game.command_roll, game.unspent_dice = tuple(outcome["commandRoll"]), tuple(outcome["unusedDice"])
        game.keeps_phase, game.turn_ends, game.activation = (
            outcome["keepsPhase"],
            outcome["turnEnds"],
            action.played_input,
        )
        force.pips = outcome["pips"]
        force.chain_of_command_dice += outcome["chainOfCommandDiceGained"]
        dues.owe(action, (due for due in outcome["due"] if due["operation"] != TurnEnd.name))
        action.text = f"{action.player} rolls {', '.join(map(str, game.command_roll))} on the command dice."

    def _order(self, action: Action, orders: tuple[Order, ...]) -> None:
        game = action.coc
        check_own_phase(action)
        if not game.command_roll or game.interrupting:
            action.forbid("command-roll", "NOT_ROLLED", "Roll the command dice first, with no orders.", "/orders")
        new = [_with_what_is_known(action, order, index) for index, order in enumerate(orders)]
        earlier = action.trial(self.name, game.activation, game.command_roll)["outcome"]
        action.input, action.logged = action.input | {"orders": None}, game.command_roll
        outcome = action.resolve({"pips": 0} | game.activation | {"orders": game.activation.get("orders", []) + new})
        game.activation, game.unspent_dice = action.played_input, tuple(outcome["unusedDice"])
        game.activated = (*(each["unit"] for each in outcome["activated"]), *outcome["commanded"])
        for unit in filter(None, (_named(action, name) for name in game.activated)):
            unit.state.activated = True
        _rally(action, earlier["rallied"], outcome["rallied"])
        _owe_for_actions(action, orders, outcome["due"])
        names = (known.state.name if (known := _named(action, order.unit)) else order.unit for order in orders)
        action.text = f"{action.player} gives orders to {', '.join(names)}."


def _named(scene: Scene, name: str) -> Tracked | None:
    """The registered unit that an order means by its id, or by a name that no other has."""
    units, key = scene.side.units, unit_key(name)
    found = [unit for unit in units if unit_key(unit.id) == key] or [u for u in units if unit_key(u.name) == key]
    return Tracked.of(scene, scene.side, found[0].id, "") if len(found) == 1 else None


def _with_what_is_known(action: Action, order: Order, index: int) -> JsonObject:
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


def _rally(action: Action, earlier: list[JsonObject], now: list[JsonObject]) -> None:
    """An outcome's totals are over the whole phase, so only what the new orders add is applied."""
    before = {each["unit"]: each for each in earlier}
    for total in now:
        if unit := _named(action, total["unit"]):
            had, state = before.get(total["unit"], {}), unit.state
            state.shock = max(0, state.shock - total["shockRemoved"] + had.get("shockRemoved", 0))
            if total["unpinned"] and not had.get("unpinned"):
                state.pinned, state.unpinned = False, True


def _owe_for_actions(action: Action, orders: tuple[Order, ...], owed: list[JsonObject]) -> None:
    rolled = (LeaderActionType.RALLY, LeaderActionType.PSYCHIC_POWER)
    deeds = [(order, deed) for order in orders for deed in order.actions if deed.type in rolled]
    names = [(deed.type is LeaderActionType.RALLY and deed.target) or order.unit for order, deed in deeds]
    leaders = [due for due in owed if due["operation"] in ("leadership", "cast-power")]
    for name, due in zip(reversed(names), reversed(leaders), strict=False):
        dues.owe(action, [due], _named(action, name))


def end_phase(scene: Scene) -> None:
    board, game = scene.board, scene.coc
    active = board.active_player or scene.player
    board.active_player = active if game.keeps_phase else board.opponent(active).name
    board.coc = CocBoard(**{name: getattr(game, name) for name in ("phase", "phases_kept", "pools_rolled", "scenario")})
    board.rest_units()
    dues.lapse(board)
    if game.turn_ends:
        _call_turn_end(scene, active, scene.ruleset.rule("sixes").ref)


def _call_turn_end(scene: Scene, player: str, rule: str) -> None:
    scene.board.due += (MatchDue(player=player, operation=TurnEnd.name, rule=rule, input={}, binding=True),)


class EndPhase(Move):
    """End the phase and give up any dice that are unspent, or end an interruption."""

    name = "end-phase"
    input = NoInput

    def check(self, scene: Scene) -> None:
        check_own_phase(scene)
        if not (scene.coc.command_roll or scene.coc.interrupting):
            scene.forbid("command-roll", "NOT_ROLLED", "The command dice have to be rolled first.")
        dues.check_paid(scene)

    def offers(self, scene: Scene) -> Iterator[MatchOffer]:
        label = "End the interruption" if scene.coc.interrupting else "End the phase"
        yield MatchOffer(operation=self.name, label=label, expected=True)

    def play(self, action: Action) -> None:
        action.read(NoInput)
        action.text = f"{action.player} ends the {'interruption' if action.coc.interrupting else 'phase'}."
        action.coc.phases_kept = True
        if action.coc.interrupting:
            action.coc.interrupting = None
            for unit in action.side.units:
                unit.activated = False
        else:
            end_phase(action)


class CommandDie(CocPlay):
    name = "command-die"

    def known(self, scene: Scene) -> JsonObject:
        own = (scene.coc.interrupting or scene.board.active_player) == scene.player
        return {"held": scene.side.force.chain_of_command_dice, "ownPhase": own}

    def own_offers(self, scene: Scene) -> Iterator[MatchOffer]:
        for use in uses(scene.ruleset) if scene.side.force.chain_of_command_dice else ():
            outcome = scene.trial(self.name, self.known(scene) | {"use": use.id})["outcome"]
            if outcome is None:
                continue
            fields = [OfferField(pointer="/distance", required=False)] if outcome["maxDistance"] else []
            if scene.side.units and (outcome["interrupts"] or outcome["deploys"]):
                ids = tuple(unit.id for unit in scene.side.units if unit.models and unit.deployed != outcome["deploys"])
                fields.append(OfferField(pointer="/unitId", required=False, options=ids or None))
            label = f"Chain of Command die: {use.name}"
            yield MatchOffer(operation=self.name, label=label, input={"use": use.id}, fields=tuple(fields))

    def resolve(self, action: Action, cast: Cast, due: MatchDue | None) -> JsonObject:
        if cast.unit and cast.unit.profile.activates_as:
            kinds = cast.unit.profile.activates_as
            kind = OrderKind.TEAM if OrderKind.TEAM in kinds else kinds[0]
            cast.known |= {"kind": kind.value, "deployed": cast.unit.state.deployed}
        return super().resolve(action, cast, due)

    def settle(self, action: Action, cast: Cast, outcome: JsonObject) -> None:
        action.side.force.chain_of_command_dice = outcome["held"]
        use = action.ruleset.rule(action.played_input["use"])
        action.text = f"{action.player} spends a Chain of Command die: {use.name}."
        if outcome["interrupts"] or outcome["deploys"]:
            action.coc.interrupting = None if action.board.active_player == action.player else action.player
            if cast.unit:
                cast.unit.state.activated = True
                cast.unit.state.deployed |= outcome["deploys"]
                cast.unit.state.acted = ("deployment",) if outcome["deploys"] else ()
        if outcome["turnEnds"]:
            _call_turn_end(action, action.player, use.ref)
        if outcome["skipsMoraleRoll"] and (owed := dues.owed(action, "force-morale")):
            dues.settle(action.board, owed[0])

    def follow_up(self, action: Action, cast: Cast, outcome: JsonObject) -> None:
        """Its one consequence, the turn's end, is binding, and `settle` has called for it."""


class TurnEnd(CocPlay):
    name = "turn-end"

    def check_moment(self, scene: Scene) -> None:
        scene.forbid("turn-end", "TURN_NOT_OVER", "Only the command roll or a Chain of Command die ends a turn.")

    def resolve(self, action: Action, cast: Cast, due: MatchDue | None) -> JsonObject:
        sides = {Side.ACTING: action.side, Side.OPPONENT: action.other}
        shaken = [(whose, unit) for whose, side in sides.items() for unit in _shaken(action, side)]
        # Any units that the seat lists, for a side with no registered army, follow the tracked ones.
        untracked = action.input.get("units") or []
        if isinstance(untracked, list):
            action.input = action.input | {"units": [_at_turn_end(*each) for each in shaken] + untracked}
        outcome = super().resolve(action, cast, due)
        for (_, unit), after in zip(shaken, outcome["units"], strict=False):
            state = unit.state
            state.pinned, state.broken, state.rallied = after["pinned"], after["broken"], False
            unit.lose(state.models * after["routed"])
        return outcome

    def settle(self, action: Action, cast: Cast, outcome: JsonObject) -> None:
        action.text = f"Turn {action.board.turn} ends."
        action.board.turn += 1
        action.coc.pools_rolled = False
        for side in action.board.sides:
            side.force.casting_pool = side.force.dispel_pool = 0


def _shaken(scene: Scene, side: MatchSide) -> list[Tracked]:
    return [Tracked.of(scene, side, unit.id, "") for unit in side.units if unit.models and (unit.pinned or unit.broken)]


def _at_turn_end(whose: Side, unit: Tracked) -> JsonObject:
    state, profile = unit.state, unit.profile
    return state.model_dump(include={"name", "shock", "broken", "rallied"}) | {
        "side": whose.value,
        "kind": (profile.activates_as or (OrderKind.TEAM,))[0].value,
        "withJuniorLeader": profile.junior_leader and not state.leader_lost,
        "leadership": profile.leadership,
        "pinned": state.pinned and profile.leadership is not None,
    }


MOVES = (Activation(), EndPhase(), TurnEnd(), CommandDie())
