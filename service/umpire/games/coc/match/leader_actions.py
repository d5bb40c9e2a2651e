"""A leader who has had his order spends his actions one at a time."""

from collections.abc import Iterator

from umpire.games.coc.activation import activation
from umpire.games.coc.match import orders, steps
from umpire.games.coc.match.orders import takes_orders
from umpire.games.coc.match.play import check_own_phase
from umpire.games.coc.match.psychic import mastery_level
from umpire.games.coc.match.state import CocAction, CocSeat
from umpire.games.coc.orders import ACTIVATING, LeaderAction, LeaderActionType, Order, action_cost, leader_rule
from umpire.games.wh40k.match.lookup import ids, unit_in_play, units_left
from umpire.games.wh40k.match.state import ConditionCode, remembers
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.games.wh40k.rank import Rank
from umpire.matches.move import Move
from umpire.matches.state import MatchOffer
from umpire.wire.model import Inches, Model, Name

_FOR_A_UNIT = {
    LeaderActionType.COMMAND: "activate a unit",
    LeaderActionType.OVERWATCH: "put a unit on overwatch",
    LeaderActionType.REMOVE_SHOCK: "remove shock",
    LeaderActionType.UNPIN: "unpin a unit",
    LeaderActionType.RALLY: "rally a broken unit",
}
_BY_HIMSELF = {
    LeaderActionType.PSYCHIC_POWER: "attempt a psychic power",
    LeaderActionType.OWN_ABILITY: "use an ability",
    LeaderActionType.ARMY_ABILITY: "use an ability on other units",
}


class LeaderActionInput(Model):
    """One more action of a leader who has had an order in this phase."""

    unit_id: Name
    """The id of a senior leader, of a junior leader's unit, or of a unit that uses its own ability or power."""
    type: LeaderActionType
    """What he does."""
    for_unit_id: Name | None = None
    """The id of the seat's own unit that he does it for. Left out, it is his own."""
    distance: Inches | None = None
    """How far off that unit is, to be checked against his command range."""


class TakeAction(Move):
    """Spend one of the actions of a leader who is on the table and has had an order in this phase."""

    name = "leader-action"
    input = LeaderActionInput
    in_steps = (steps.ORDERS,)

    def check(self, seat: CocSeat) -> None:
        check_own_phase(seat)
        if not (remembers(seat) and seat.side.units and seat.board.coc.activated) or seat.board.coc.interrupting:
            seat.forbid("commanding", "NOT_ACTIVATED", "No leader of a registered army has had an order in this phase.")

    def offers(self, seat: CocSeat) -> Iterator[MatchOffer]:
        for leader, (_, order) in _ordered(seat):
            left = orders.actions_left(seat, order) - _owes_an_action(leader, order)
            for type, words in (_FOR_A_UNIT | _BY_HIMSELF).items() if leader.state.deployed else ():
                if action_cost(seat.ruleset, LeaderAction(type=type)) <= left:
                    yield from self._offers(seat, leader, order, type, f"{leader.name}: {words}")

    def _offers(
        self, seat: CocSeat, leader: TrackedUnit, order: Order, type: LeaderActionType, label: str
    ) -> Iterator[MatchOffer]:
        input, rule = {"unitId": leader.id, "type": type.value}, leader_rule(seat.ruleset, order)
        if (order.broken or leader.state.broken) and (type in ACTIVATING or type in _BY_HIMSELF):
            return
        if type is LeaderActionType.PSYCHIC_POWER:
            if mastery_level(leader) and seat.side.coc.casting_pool:
                yield self.expected_offer(label, input=input)
        elif type in _BY_HIMSELF:
            if rule or type is LeaderActionType.OWN_ABILITY:
                yield MatchOffer(operation=self.name, label=label, input=input)
        elif rule:
            units = units_left(seat, seat.side) if order.rank is Rank.SENIOR_LEADER else [leader]
            if able := ids(each for each in units if _needs(seat, each, type, own=each.state is leader.state)):
                reach = self.field("/distance", maximum=rule.number("commandRange"))
                fields = (self.choice("/forUnitId", able), reach)
                yield self.expected_offer(label, *fields, input=input)

    def play(self, action: CocAction) -> None:
        request, given = action.read(LeaderActionInput), orders.given(action)
        action.input = {}
        leader = unit_in_play(action, action.side, request.unit_id, "/unitId")
        places = [place for unit, place in _ordered(action) if unit.state is leader.state]
        if not places:
            leader.forbid("commanding", "NOT_ACTIVATED", "has had no order of its own in this phase.")
        index, order = max(places, key=lambda place: orders.actions_left(action, place[1]))
        target = request.for_unit_id and unit_in_play(action, action.side, request.for_unit_id, "/forUnitId").id
        deed = LeaderAction(type=request.type, target=target, distance=request.distance).as_json(defaults=False)
        deeds = [*given[index].get("actions", ()), orders.with_target(action, leader, deed, "/forUnitId")]
        given[index] = given[index] | {"actions": deeds}
        outcome = orders.spend(action, given)
        first, order = len(order.actions), action.input_of(activation).orders[index]
        orders.add_dues_of(action, order, first, outcome.due)
        action.text = f"{action.player}'s {leader.name} {orders.carry_out(action, order, first, '/forUnitId')}."


def _ordered(seat: CocSeat) -> Iterator[tuple[TrackedUnit, tuple[int, Order]]]:
    """Each unit that has had an order, with that order and its place in the phase."""
    for index, order in enumerate(map(Order.model_validate, orders.given(seat))):
        if (unit := orders.named(seat, order.unit)) and unit.state.models:
            yield unit, (index, order)


def _owes_an_action(leader: TrackedUnit, order: Order) -> bool:
    """Whether a junior leader's unit has acted on an action that he has yet to spend."""
    is_junior = order.rank is Rank.JUNIOR_LEADER and leader.profile.junior_leader
    return is_junior and bool(leader.state.done_this_phase) and not orders.activates_own_unit(order)


def _needs(seat: CocSeat, unit: TrackedUnit, type: LeaderActionType, *, own: bool) -> bool:
    state = unit.state
    if not state.deployed or state.joined_to:
        return False
    if type not in ACTIVATING:
        needs = {LeaderActionType.REMOVE_SHOCK: state.shock > 0, LeaderActionType.UNPIN: state.pinned}
        return needs.get(type, state.broken and not state.rallied)
    if type is LeaderActionType.OVERWATCH and (orders.has_acted(state) or state.has(ConditionCode.OVERWATCH)):
        return False
    if own:
        return type is LeaderActionType.OVERWATCH
    free = orders.awaits_an_order(state) and state.id not in seat.board.coc.activated and not state.broken
    return free and orders.takes_commands(unit) and takes_orders(unit)
