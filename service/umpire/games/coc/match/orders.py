"""What orders, and the actions of leaders, do to a match's units."""

from collections.abc import Sequence

from umpire.engine.documents import Due
from umpire.games.coc.activation import ACTION_WORDS, ActivationOutcome, RalliedUnit, activation
from umpire.games.coc.match import teams
from umpire.games.coc.match.state import CocAction, CocSeat
from umpire.games.coc.orders import ACTIVATING, LeaderActionType, Order, action_cost, leader_rule, unit_key
from umpire.games.wh40k.match.firing import can_be_shot
from umpire.games.wh40k.match.lookup import track
from umpire.games.wh40k.match.play import add_dues
from umpire.games.wh40k.match.state import ConditionCode, MatchUnit, remembers
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.games.wh40k.rank import Rank
from umpire.wire.documents import JsonObject
from umpire.wire.errors import quoted

_ROLLS = {LeaderActionType.RALLY: "leadership", LeaderActionType.PSYCHIC_POWER: "cast-power"}
_WORDS = ACTION_WORDS | {LeaderActionType.OWN_ABILITY: "uses an ability"}
# These cost a leader an action only if a team has noted them, as stored matches were played. Any other always does.
_COUNTED_BY_TEAM = {
    *("deployment", "movement", "shooting", "charge-overwatch", "assault-move", "close-combat"),
    *("embark", "disembark", "fire-points", "join"),
}


def team_name(unit: MatchUnit, number: int) -> str:
    """What `activation` calls a team, since it lets no name be activated twice."""
    return f"{unit.id} (team {number})"


def named(seat: CocSeat, name: str, at: str = "") -> TrackedUnit | None:
    """The registered unit that an order means by its id, or by a name that no other has."""
    units, key = [track(seat, seat.side, unit) for unit in seat.side.units], unit_key(name)
    if not remembers(seat):
        found = [each for each in units if unit_key(each.id) == key]
        found = found or [each for each in units if unit_key(each.name) == key]
        return found[0] if len(found) == 1 else None
    found = [each for each in units if name in (each.id, team_name(each.state, 1), team_name(each.state, 2))]
    found = found or [each for each in units if key in map(unit_key, _names(each))]
    if len(found) > 1:
        message = f"{quoted(name)} could be {' or '.join(each.id for each in found)}. Send its id."
        seat.forbid("commanding", "AMBIGUOUS_UNIT", message, at)
    if seat.guided and not found:
        seat.side.unit(name, at)
    return next(iter(found), None)


def _names(unit: TrackedUnit) -> tuple[str, ...]:
    return unit.id, unit.name, *([unit.profile.unit.name] if unit.profile.unit else [])


def given(seat: CocSeat) -> list[JsonObject]:
    """This phase's orders so far."""
    return list(seat.board.coc.activation.get("orders", ()))


def actions_left(seat: CocSeat, order: Order) -> int:
    rule = leader_rule(seat.ruleset, order) or seat.ruleset.ruling("leaderless-actions")
    return rule.number("actions") - sum(action_cost(seat.ruleset, each) for each in order.actions)


def activates_own_unit(order: Order) -> bool:
    return any(each.type in ACTIVATING and each.target in (None, order.unit) for each in order.actions)


def spend(action: CocAction, orders: Sequence[JsonObject]) -> ActivationOutcome:
    """Play the phase's command roll again, with these orders in place of those so far."""
    game = action.board.coc
    earlier = action.ask(activation, game.activation, game.command_roll)
    action.input, action.logged = action.input | {"orders": None}, game.command_roll
    outcome = action.resolve(activation, {"pips": 0} | game.activation | {"orders": list(orders)})
    game.activation, game.unspent_dice = action.input_of(activation).as_json(defaults=False), outcome.unused_dice
    game.activated = (*(each.unit for each in outcome.activated), *outcome.commanded)
    _rally(action, earlier.rallied if earlier else (), outcome.rallied)
    return outcome


def _rally(action: CocAction, earlier: tuple[RalliedUnit, ...], now: tuple[RalliedUnit, ...]) -> None:
    """An outcome's totals are over the whole phase, so only what the new orders add is applied."""
    before = {each.unit: each for each in earlier}
    for total in now:
        if unit := named(action, total.unit):
            had, state = before.get(total.unit), unit.state
            state.shock = max(0, state.shock - total.shock_removed + (had.shock_removed if had else 0))
            if total.unpinned and not (had and had.unpinned):
                state.pinned, state.unpinned = False, True


def with_target(action: CocAction, leader: TrackedUnit | None, deed: JsonObject, at: str) -> JsonObject:
    """A leader's action with its unit under its id, so that none is activated under two names."""
    target = named(action, deed["target"], at) if "target" in deed else None
    known = {"target": target.id, "broken": target.state.broken} if target else {}
    if target and leader and remembers(action) and target.state is not leader.state:
        known["otherUnit"] = True
        if deed["type"] in ACTIVATING and target.id in action.board.coc.activated:
            target.forbid("once-a-phase", "ALREADY_ACTIVATED", "has already been activated in this phase.", at)
    return deed | known


def add_dues_of(action: CocAction, order: Order, first: int, owed: Sequence[Due]) -> None:
    """Call for the rolls of an order's actions, from the `first` on."""
    for deed in (each for each in order.actions[first:] if each.type in _ROLLS):
        name = (deed.type is LeaderActionType.RALLY and deed.target) or order.unit
        add_dues(action, [next(due for due in owed if due.operation == _ROLLS[deed.type])], named(action, name))


def carry_out(action: CocAction, order: Order, first: int, at: str) -> str:
    """Apply an order's actions to remembered units, from the `first` on, and say what they were."""
    leader, words = named(action, order.unit), []
    for deed in order.actions[first:]:
        unit = named(action, deed.target) if deed.target else leader
        own = bool(unit and leader and unit.state is leader.state)
        if unit:
            _act_on(action, unit, deed.type, at, own=own)
        name = unit.name if unit else deed.target
        words.append(_WORDS[deed.type].format(target="his unit" if own or not deed.target else name))
    if leader and leader.profile.junior_leader and order.rank is Rank.JUNIOR_LEADER:
        _reserve_activation(action, leader.state, order, at)
    return " and ".join(words)


def takes_orders(unit: TrackedUnit) -> bool:
    """No die activates a building, and the game has no rules for a flyer."""
    return bool(unit.profile.activates_as) and (not remembers(unit.seat) or can_be_shot(unit))


def takes_commands(unit: TrackedUnit) -> bool:
    return not {Rank.TEAM, Rank.SQUAD}.isdisjoint(unit.profile.activates_as)


def has_acted(unit: MatchUnit) -> bool:
    return any(each != "deployment" for each in unit.done_this_phase)


def awaits_an_order(unit: MatchUnit) -> bool:
    return any(team.models and not team.activated for team in unit.teams) or not unit.activated


def _act_on(action: CocAction, unit: TrackedUnit, type: LeaderActionType, at: str, *, own: bool) -> None:
    state = unit.state
    unit.check_in_play(at, None)
    if type is LeaderActionType.RALLY and not state.broken:
        unit.forbid("rally-action", "NOT_BROKEN", "is not broken.", at)
    if type not in ACTIVATING:
        return
    if not (own or takes_commands(unit)):
        unit.forbid("commanding", "WRONG_KIND", "is neither a team nor a squad.", at)
    if not (own or awaits_an_order(state)) or (type is LeaderActionType.OVERWATCH and has_acted(state)):
        unit.forbid("once-a-phase", "ALREADY_ACTIVATED", "has had its turn in this phase.", at)
    teams.activate(state)
    if type is LeaderActionType.OVERWATCH:
        unit.gain(ConditionCode.OVERWATCH)


def _reserve_activation(action: CocAction, squad: MatchUnit, order: Order, at: str) -> None:
    """A junior leader's unit can act for as long as he has an action left with which to activate it."""
    if activates_own_unit(order) or (actions_left(action, order) > 0 and not squad.broken):
        teams.activate(squad)
        return
    ordered = [team_name(squad, number + 1) in action.board.coc.activated for number in range(len(squad.teams))]
    by_him = [team.done_this_phase for team, by_a_die in zip(squad.teams, ordered, strict=True) if not by_a_die]
    as_a_whole = by_him and not _COUNTED_BY_TEAM.issuperset(squad.done_this_phase)
    acted = (any(by_him) or as_a_whole) if squad.teams else squad.done_this_phase
    if acted and actions_left(action, order) <= 0:
        message = f"It took one of its leader's actions to activate {squad.name}."
        action.forbid("junior-leader", "TOO_MANY_ACTIONS", message, at)
    squad.activated = any(ordered)
    for team, by_a_die in zip(squad.teams, ordered, strict=True):
        team.activated = by_a_die
