"""A phase: the command roll, and the orders that spend it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import comb
from typing import Annotated, NamedTuple

from pydantic import Field

from umpire.dice.distribution import Distribution
from umpire.dice.rolling import listed
from umpire.engine.documents import Due
from umpire.engine.operation import Counted, operation
from umpire.engine.table import Table
from umpire.games.coc.command_dice import FACES, MAX_COMMAND_DICE, CommandRoll, activating_dice, as_sum, faces_for
from umpire.games.coc.orders import (
    LeaderActionType,
    Order,
    Orders,
    action_cost,
    action_rule,
    check_orders,
    commanded,
    leader_rule,
    unit_key,
)
from umpire.games.coc.rulings import cite_ruling
from umpire.games.values import positive
from umpire.games.wh40k.harm.checks import plural
from umpire.games.wh40k.rank import ACTIVATED_RANKS, OrderKind
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.model import Model


class ActivationInput(Model):
    """A player's phase. With no orders it shows the roll. Orders can then be sent with those faces."""

    command_dice: Annotated[int, Field(ge=1, le=MAX_COMMAND_DICE)] = 5
    """How many command dice are rolled. `starting-morale` gives a force's number."""
    pips: Annotated[int, Field(ge=0, le=5)] = 0
    """The Chain of Command pips that the player has already."""
    orders: Orders = ()
    """How the dice are spent, in order."""


class ActivationOption(Model):
    """One way to spend some of the dice."""

    kind: OrderKind
    """What they would activate."""
    dice: tuple[int, ...]
    """Their faces, ascending."""


class ActivatedUnit(Model):
    """A unit or a leader that an order activated."""

    unit: str
    """Its name."""
    kind: OrderKind
    """What it was activated as."""


class RalliedUnit(Model):
    """What the leaders' actions did for one unit."""

    unit: str
    """Its name."""
    shock_removed: int
    """The shock that it loses, if it has that much."""
    unpinned: bool
    """True if it is no longer pinned."""


class ActivationOutcome(Model):
    """What the command dice gave, and what was done with them."""

    command_roll: tuple[int, ...]
    """The dice, as they were rolled."""
    pips: int
    """The pips that the player now has."""
    chain_of_command_dice_gained: int
    """The whole Chain of Command dice gained."""
    keeps_phase: bool
    """True if the next phase is this player's too."""
    turn_ends: bool
    """True if the turn ends after this phase."""
    random_event: bool
    """True if there is a random event."""
    options: tuple[ActivationOption, ...]
    """Each distinct way to spend dice of the whole roll, whatever the orders."""
    activated: tuple[ActivatedUnit, ...]
    """What the orders activated."""
    commanded: tuple[str, ...]
    """The other units that leaders' actions activated."""
    rallied: tuple[RalliedUnit, ...]
    """The units that leaders relieved of shock or unpinned."""
    unused_dice: tuple[int, ...]
    """The unspent 1s to 4s, ascending."""
    due: tuple[Due, ...]
    """A random event, the rolls that leaders' actions call for, and the turn's end."""


class _FivesAndSixes(NamedTuple):
    """What the 5s and 6s give."""

    pips: int
    chain_of_command_dice_gained: int
    keeps_phase: bool
    turn_ends: bool
    random_event: bool


def _fives_and_sixes(ruleset: Ruleset, pips: int, sixes: int) -> _FivesAndSixes:
    rule = ruleset.rule("sixes")
    whole, left = divmod(pips, positive(ruleset.rule("command-pips"), "pipsPerDie"))
    event = sixes >= rule.number("randomEvent")
    gained = whole + event * rule.number("diceGained")
    return _FivesAndSixes(left, gained, sixes >= rule.number("keepPhase"), sixes >= rule.number("endTurn"), event)


def _count(request: ActivationInput, table: Table) -> Counted:
    """Only the numbers of 5s and of 6s matter. Whether the roll will pay for the orders does not."""
    check_orders(table, request.orders)
    dice = request.command_dice
    pip, six = (len(faces_for(table.ruleset, result)) for result in ("PIP", "PHASE"))
    weights: dict[str, Counter[int]] = {name: Counter() for name in _FivesAndSixes._fields}
    for sixes in range(dice + 1):
        for fives in range(dice - sixes + 1):
            others = (len(FACES) - pip - six) ** (dice - sixes - fives)
            ways = comb(dice, sixes) * comb(dice - sixes, fives) * six**sixes * pip**fives * others
            for name, value in _fives_and_sixes(table.ruleset, request.pips + fives, sixes)._asdict().items():
                weights[name][value] += ways
    return {name: Distribution(found) for name, found in weights.items()}


@operation("activation", offered_with="rally-action", count=_count)
def activation(request: ActivationInput, table: Table) -> ActivationOutcome:
    """Roll the command dice, see the ways to spend them, and give orders."""
    ruleset = table.ruleset
    check_orders(table, request.orders)
    rule = ruleset.rule("command-roll")
    faces = table.throw(rule, request.command_dice, "Command dice")
    table.note(rule, "ROLL", f"Command dice: rolled {listed(faces)}.")
    gains = _read_roll(table, faces, request.pips)

    roll = CommandRoll(table, faces)
    ways = [(rank, dice) for rank in ACTIVATED_RANKS for dice in activating_dice(ruleset, rank) if roll.holds(dice)]
    ranks = list(dict.fromkeys(rank for rank, _ in ways))
    text = f"The roll can activate {' or '.join(f'a {rank.words}' for rank in ranks) or 'nothing'}."
    table.note(ruleset.chart("command-dice"), "OPTIONS", text, kinds=ranks)
    for index, order in enumerate(request.orders):
        if roll.spend(order.dice, f"/orders/{index}"):
            _give_order(table, order)
    table.stop_if_flagged()
    return ActivationOutcome(
        command_roll=tuple(faces),
        **gains._asdict(),
        options=tuple(ActivationOption(kind=OrderKind(rank), dice=dice) for rank, dice in ways),
        activated=tuple(ActivatedUnit(unit=order.unit, kind=order.kind) for order in request.orders),
        commanded=tuple(name for order in request.orders for _, name in commanded(order)),
        rallied=_rallied(ruleset, request.orders),
        unused_dice=roll.unused(),
        due=tuple(_due(ruleset, request.orders, gains)),
    )


def _read_roll(table: Table, faces: Sequence[int], had: int) -> _FivesAndSixes:
    ruleset = table.ruleset
    results = Counter(ruleset.chart("command-dice").row(face).result for face in faces)
    fives, sixes = results["PIP"], results["PHASE"]
    gains = _fives_and_sixes(ruleset, had + fives, sixes)
    if fives:
        whole = _fives_and_sixes(ruleset, had + fives, 0).chain_of_command_dice_gained
        made = f" That makes {_whole_dice(whole)}, with {gains.pips} over." if whole else ""
        text = f"Pips go from {had} to {had + fives}.{made}"
        table.note(ruleset.rule("command-pips"), "PIPS", text, before=had, gained=fives, after=gains.pips, dice=whole)

    rule = ruleset.rule("sixes")
    effects = ["the player keeps the phase" if gains.keeps_phase else "the opponent has the next phase"]
    if gains.turn_ends:
        effects.append("the turn ends after this phase")
    if gains.random_event:
        effects += ["there is a random event", f"the player gains {_whole_dice(rule.number('diceGained'))}"]
    text = f"With {sixes or 'no'} {'six' if sixes == 1 else 'sixes'}, {'; '.join(effects)}."
    flags = {"keepsPhase": gains.keeps_phase, "turnEnds": gains.turn_ends, "randomEvent": gains.random_event}
    table.note(rule, "PHASE", text, sixes=sixes, **flags)
    return gains


def _whole_dice(count: int) -> str:
    return "a Chain of Command die" if count == 1 else f"{count} Chain of Command dice"


ACTION_WORDS = {
    LeaderActionType.COMMAND: "activates {target}",
    LeaderActionType.OVERWATCH: "puts {target} on overwatch",
    LeaderActionType.REMOVE_SHOCK: "removes shock from {target}",
    LeaderActionType.UNPIN: "unpins {target}",
    LeaderActionType.RALLY: "tries to rally {target}",
    LeaderActionType.PSYCHIC_POWER: "attempts a psychic power",
    LeaderActionType.OWN_ABILITY: "uses an ability that affects no other unit",
    LeaderActionType.ARMY_ABILITY: "uses an ability on other units",
}
_RULINGS = {LeaderActionType.REMOVE_SHOCK: "shock-per-unit", LeaderActionType.UNPIN: "pinned-threshold"}


def _give_order(table: Table, order: Order) -> None:
    ruleset = table.ruleset
    if order.vehicle:
        cite_ruling(table, "vehicle-activation")
    record = ruleset.rule("adding-command-dice") if len(order.dice) > 1 else ruleset.chart("command-dice")
    text = f"The {as_sum(order.dice)} activates {order.unit} as a {order.rank.words}."
    table.note(record, "ORDER", text, unit=order.unit, kind=order.rank, dice=list(order.dice))
    if leader := leader_rule(ruleset, order):
        actions, reach = leader.number("actions"), leader.number("commandRange")
        text = f'A {leader.name.lower()} has {actions} actions, and commands to {reach}".'
        table.cite(leader, text, actions=actions, commandRange=reach)
    elif order.actions:
        cite_ruling(table, "leaderless-actions")
    for action in order.actions:
        cost, does = action_cost(ruleset, action), ACTION_WORDS[action.type].format(target=action.target or "his unit")
        text = f"For {plural(cost, 'action')}, {order.unit} {does}."
        values = {"unit": order.unit, "type": action.type, "target": action.target, "actions": cost}
        table.note(action_rule(ruleset, action), "LEADER_ACTION", text, **values)
        if action.type in _RULINGS:
            cite_ruling(table, _RULINGS[action.type])


def _rallied(ruleset: Ruleset, orders: Sequence[Order]) -> tuple[RalliedUnit, ...]:
    units: dict[str, tuple[str, list[LeaderActionType]]] = {}
    for order in orders:
        for action in order.actions:
            if action.type in (LeaderActionType.REMOVE_SHOCK, LeaderActionType.UNPIN):
                name = action.target or order.unit
                units.setdefault(unit_key(name), (name, []))[1].append(action.type)
    each = ruleset.rule("rally-action").number("shockRemoved")
    return tuple(
        RalliedUnit(
            unit=name,
            shock_removed=each * types.count(LeaderActionType.REMOVE_SHOCK),
            unpinned=LeaderActionType.UNPIN in types,
        )
        for name, types in units.values()
    )


def _due(ruleset: Ruleset, orders: Sequence[Order], gains: _FivesAndSixes) -> Iterator[Due]:
    sixes = ruleset.rule("sixes")
    if gains.random_event:
        yield Due.of("random-event", sixes)
    for action in (action for order in orders for action in order.actions):
        if action.type is LeaderActionType.RALLY:
            yield Due.of("leadership", action_rule(ruleset, action), {"test": "RALLY"})
        elif action.type is LeaderActionType.PSYCHIC_POWER:
            yield Due.of("cast-power", action_rule(ruleset, action))
    if gains.turn_ends:
        yield Due.of("turn-end", sixes)
