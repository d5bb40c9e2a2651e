"""The command roll, and the orders that spend it."""

from collections import Counter
from collections.abc import Iterator

from umpire.games.coc.activation import ActivationInput, activation
from umpire.games.coc.command_dice import activating_dice
from umpire.games.coc.match import orders, steps, teams
from umpire.games.coc.match.orders import takes_orders
from umpire.games.coc.match.phases import end_phase
from umpire.games.coc.match.play import check_own_phase
from umpire.games.coc.match.state import CocAction, CocSeat
from umpire.games.coc.orders import LeaderActionType, Order
from umpire.games.coc.turn_end import turn_end
from umpire.games.wh40k.match.lookup import ids, units_left
from umpire.games.wh40k.match.play import add_dues
from umpire.games.wh40k.match.state import remembers
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.games.wh40k.rank import ACTIVATED_RANKS, Rank
from umpire.matches import dues
from umpire.matches.action import merged
from umpire.matches.move import Play
from umpire.matches.state import MatchOffer
from umpire.wire.documents import JsonObject
from umpire.wire.errors import Malformed

_LEADERS = (Rank.JUNIOR_LEADER, Rank.SENIOR_LEADER)


class Activation(Play):
    """The roll is one event and each order another, so that no order is judged against dice that nobody has seen."""

    operation = activation
    input = teams.OneTeam
    in_steps = (steps.FIRST_COMMAND_ROLL, steps.COMMAND_ROLL, steps.ORDERS)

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
            yield self.expected_offer("Roll the command dice")
        elif seat.board.active_player == seat.player and game.unspent_dice and not game.interrupting:
            units, unspent = list(filter(takes_orders, units_left(seat, seat.side))), Counter(game.unspent_dice)
            for rank in ACTIVATED_RANKS:
                able = [unit for unit in units if _can_be_ordered(seat, unit, rank)]
                for dice in activating_dice(seat.ruleset, rank):
                    if Counter(dice) <= unspent:
                        yield from self._order_offers(seat, rank, dice, able)

    def _order_offers(
        self, seat: CocSeat, rank: Rank, dice: tuple[int, ...], units: list[TrackedUnit]
    ) -> Iterator[MatchOffer]:
        order: JsonObject = {"kind": rank.value, "dice": list(dice)}
        spending = f"with the {' + '.join(map(str, dice))}"
        steady = [unit for unit in units if not unit.state.broken]
        if steady or not seat.side.units:
            fields = [self.choice("/orders/0/unit", ids(steady) or None)]
            if rank in _LEADERS:
                fields.append(self.field("/orders/0/actions"))
            if rank is Rank.TEAM and any(unit.state.teams for unit in steady):
                fields.append(self.field("/team"))
            label, input = f"Order a {rank.words} {spending}", {"orders": [order]}
            yield self.expected_offer(label, *fields, input=input)
        if rank in _LEADERS and (broken := ids(unit for unit in units if unit.state.broken and not unit.state.rallied)):
            field = self.choice("/orders/0/unit", broken)
            label = f"Have a {rank.words} rally his unit {spending}"
            input = {"orders": [order | {"actions": [{"type": LeaderActionType.RALLY.value}]}]}
            yield self.expected_offer(label, field, input=input)

    def odds_input(self, action: CocAction) -> JsonObject:
        action.take(teams.OneTeam)
        return super().odds_input(action)

    def play(self, action: CocAction) -> None:
        team = action.take(teams.OneTeam).team
        new = action.read(ActivationInput).orders
        if team and [order.rank for order in new] != [Rank.TEAM]:
            raise Malformed.at("/input/team", "UNKNOWN_TEAM", "This goes with one order, of the kind TEAM.")
        if new:
            self._order(action, new, team)
        else:
            self._roll(action)

    def _roll(self, action: CocAction) -> None:
        board, force = action.board, action.side.coc
        # Players who leave phases to the table go on when the dice are spent.
        if action.board.coc.command_roll and action.loose and not action.board.coc.unspent_dice:
            end_phase(action)
        self.check_roll(action)
        dice = max(1, force.command_dice - force.command_dice_lost)
        outcome = action.resolve(activation, {"commandDice": dice, "pips": force.pips})
        game = action.board.coc
        if not board.turn and remembers(action):
            board.reset_phase()  # Infiltrators may have come on in the patrol phase.
        board.turn, board.active_player, game.phase = max(board.turn, 1), action.player, game.phase + 1
        game.command_roll, game.unspent_dice = outcome.command_roll, outcome.unused_dice
        game.keeps_phase, game.turn_ends = outcome.keeps_phase, outcome.turn_ends
        game.activation = action.input_of(activation).as_json(defaults=False)
        force.pips = outcome.pips
        force.chain_of_command_dice += outcome.chain_of_command_dice_gained
        add_dues(action, (due for due in outcome.due if due.operation != turn_end.name))
        action.text = f"{action.player} rolls {', '.join(map(str, game.command_roll))} on the command dice."
        if remembers(action):
            action.text += " That gains a Chain of Command die." * bool(outcome.chain_of_command_dice_gained)
            action.text += f" The next phase is {action.player}'s too." * outcome.keeps_phase
            action.text += " The turn ends with this phase." * outcome.turn_ends

    def _order(self, action: CocAction, sent: tuple[Order, ...], team: int | None) -> None:
        game = action.board.coc
        check_own_phase(action)
        if not game.command_roll or game.interrupting:
            action.forbid("command-roll", "NOT_ROLLED", "Roll the command dice first, with no orders.", "/orders")
        new = [_with_what_is_known(action, order, f"/orders/{index}", team) for index, order in enumerate(sent)]
        outcome = orders.spend(action, orders.given(action) + new)
        names, deeds = [], ""
        for index, order in enumerate(action.input_of(activation).orders[-len(new) :]):
            unit = orders.named(action, order.unit)
            names.append(unit.name + order.unit.removeprefix(unit.id) if unit else order.unit)
            orders.add_dues_of(action, order, 0, outcome.due)
            if remembers(action) and (words := orders.carry_out(action, order, 0, f"/orders/{index}/actions")):
                deeds += f" {names[-1]} {words}."
        for name in () if remembers(action) else game.activated:
            if unit := orders.named(action, name):
                unit.state.activated = True
        action.text = f"{action.player} gives orders to {', '.join(names)}.{deeds}"


def _can_be_ordered(seat: CocSeat, unit: TrackedUnit, rank: Rank) -> bool:
    state = unit.state
    if rank not in unit.profile.activates_as or state.id in seat.board.coc.activated:
        return False
    if rank is Rank.JUNIOR_LEADER and unit.profile.junior_leader:
        return not state.leader_lost
    if rank is Rank.TEAM and state.teams:
        return state.deployed and orders.awaits_an_order(state)  # A squad comes on whole.
    return not state.activated


def _with_what_is_known(action: CocAction, order: Order, at: str, team: int | None) -> JsonObject:
    """An order with its tracked units under their ids, so that none is activated under two names."""
    sent = order.as_json(defaults=False)
    if unit := orders.named(action, order.unit, f"{at}/unit"):
        unit.check_in_play(f"{at}/unit", None)
        if order.rank not in unit.profile.activates_as:
            unit.forbid("unit-conversion", "WRONG_KIND", f"is not a {order.rank.words}.", f"{at}/kind")
        id = _activate(action, unit, order.rank, team, f"{at}/unit") if remembers(action) else unit.id
        sent = merged(sent, {"broken": unit.state.broken}, f"/input{at}") | {"unit": id}
    for index, deed in enumerate(sent.get("actions", ())):
        deed |= orders.with_target(action, unit, deed, f"{at}/actions/{index}/target")
    return sent


def _activate(action: CocAction, unit: TrackedUnit, rank: Rank, number: int | None, at: str) -> str:
    """Mark what an order activates, and give the name that it goes under."""
    state = unit.state
    if rank is Rank.JUNIOR_LEADER and unit.profile.junior_leader:
        if state.leader_lost:
            unit.forbid("junior-leader", "NO_LEADER", "has lost its leader.", at)
        return state.id
    if rank is Rank.TEAM and (state.teams or number):
        meant = [teams.numbered(state, number)] if number else state.teams
        for index, team in enumerate(state.teams, 1):
            if team.models and not team.activated and any(team is each for each in meant):
                state.activated = team.activated = True
                return orders.team_name(state, index)
    if state.activated:
        unit.forbid("once-a-phase", "ALREADY_ACTIVATED", "has had that order in this phase.", at)
    teams.activate(state)
    return state.id
