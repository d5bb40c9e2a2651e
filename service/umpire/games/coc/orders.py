"""Orders, and what leaders do with their actions."""

from collections.abc import Sequence
from enum import auto
from typing import Annotated

from pydantic import Field
from pydantic.alias_generators import to_camel

from umpire.engine.table import Table
from umpire.games.coc.command_dice import MAX_COMMAND_DICE, CommandFaces, check_total, vehicle_rank
from umpire.games.wh40k.rank import OrderKind, Rank
from umpire.rulebook.rules import Rule, Ruling
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.model import Code, Inches, Model, Name


class LeaderActionType(Code):
    """What a leader spends an action on. RALLY has a broken unit test its Leadership."""

    COMMAND = auto()
    OVERWATCH = auto()
    REMOVE_SHOCK = auto()
    UNPIN = auto()
    RALLY = auto()
    PSYCHIC_POWER = auto()
    OWN_ABILITY = auto()
    ARMY_ABILITY = auto()


class LeaderAction(Model):
    """One thing that a leader does."""

    type: LeaderActionType
    """What he does."""
    target: Name | None = None
    """The unit that he does it for. Left out, it is his own."""
    distance: Inches | None = None
    """How far off that unit is, to be checked against his command range."""
    broken: bool = False
    """Whether that unit is broken."""
    other_unit: bool = False
    """Whether it is a unit other than the one that he leads. A junior leader cannot unpin such a unit."""


class Order(Model):
    """Command dice spent on one unit or leader."""

    unit: Name
    """Its name. Letter case and spacing do not tell two units apart."""
    kind: OrderKind
    """What it is activated as."""
    dice: CommandFaces
    """The faces that it spends."""
    actions: Annotated[tuple[LeaderAction, ...], Field(max_length=20)] = ()
    """What a leader does. A team or a squad can use its own ability or a psychic power."""
    broken: bool = False
    """Whether it is broken. Its leader can then do nothing but rally."""
    ranking: bool = False
    """Whether a senior leader is the force's ranking one."""
    vehicle: bool = False
    """Whether it is a vehicle."""

    @property
    def rank(self) -> Rank:
        return Rank(self.kind)


Orders = Annotated[tuple[Order, ...], Field(max_length=MAX_COMMAND_DICE)]

ACTIVATING = (LeaderActionType.COMMAND, LeaderActionType.OVERWATCH)
_RALLYING = (LeaderActionType.REMOVE_SHOCK, LeaderActionType.UNPIN, LeaderActionType.RALLY)
_OWN = (LeaderActionType.OWN_ABILITY, LeaderActionType.PSYCHIC_POWER)
_RULES = {
    **dict.fromkeys(ACTIVATING, "commanding"),
    **dict.fromkeys(_RALLYING, "rally-action"),
    LeaderActionType.PSYCHIC_POWER: "psychic-action",
    LeaderActionType.OWN_ABILITY: "special-abilities",
    LeaderActionType.ARMY_ABILITY: "special-abilities",
}


def action_rule(ruleset: Ruleset, action: LeaderAction) -> Rule:
    return ruleset.rule(_RULES[action.type])


def action_cost(ruleset: Ruleset, action: LeaderAction) -> int:
    return action_rule(ruleset, action).number(to_camel(action.type.lower()) + "Actions")


def leader_rule(ruleset: Ruleset, order: Order) -> Rule | None:
    if order.rank is Rank.SENIOR_LEADER:
        return ruleset.rule("ranking-senior-leader" if order.ranking else "senior-leader")
    return ruleset.rule("junior-leader") if order.rank is Rank.JUNIOR_LEADER else None


def unit_key(name: str) -> str:
    return " ".join(name.split()).casefold()


def commanded(order: Order) -> list[tuple[int, str]]:
    """The other units that a leader's actions activate, each with its action's index."""
    return [
        (index, action.target)
        for index, action in enumerate(order.actions)
        if action.type in ACTIVATING and action.target and unit_key(action.target) != unit_key(order.unit)
    ]


def check_orders(table: Table, orders: Sequence[Order]) -> None:
    """Everything that can be checked without seeing the roll. A violation points at an order, or at its action."""
    acted: set[str] = set()
    for index, order in enumerate(orders):
        path = f"/orders/{index}"
        check_total(table, order.rank, order.dice, path)
        if order.vehicle and order.rank is not (rank := vehicle_rank(table.ruleset)):
            text = f"A vehicle is activated as a {rank.words}."
            table.flag(table.ruleset.ruling("vehicle-activation"), "WRONG_KIND", text, path)
        if order.broken and not (order.actions and all(action.type in _RALLYING for action in order.actions)):
            _flag_broken(table, order.unit, path)
        _check_actions(table, order, path)
        targets = [(f"{path}/actions/{at}", name) for at, name in commanded(order)]
        for where, name in [(path, order.unit), *targets]:
            check_once(table, acted, name, where)
    table.stop_if_flagged()


def check_once(table: Table, acted: set[str], name: str, path: str) -> None:
    """Add a unit to those that have acted, and flag it if it is among them."""
    if unit_key(name) in acted:
        text = f"{name} has already been activated in this phase."
        table.flag(table.ruleset.rule("once-a-phase"), "ALREADY_ACTIVATED", text, path)
    acted.add(unit_key(name))


def _check_actions(table: Table, order: Order, path: str) -> None:
    """A team or a squad has no leader's actions, though a ruling may give it some of its own."""
    ruleset, activated = table.ruleset, f"{order.unit} is activated as a {order.rank.words}"
    if leader := leader_rule(ruleset, order):
        _check_cost(table, order, leader, leader.name.lower(), path)
        for index, action in enumerate(order.actions):
            _check_action(table, order, leader, action, f"{path}/actions/{index}")
    elif "leaderless-actions" in ruleset:
        ruling = ruleset.ruling("leaderless-actions")
        if any(action.type not in _OWN for action in order.actions):
            table.flag(ruling, "NOT_A_LEADER", f"{activated}, so it can use only its own ability or a power.", path)
        else:
            _check_cost(table, order, ruling, "unit with no leader", path)
    elif order.actions:
        table.flag(ruleset.chart("command-dice"), "NOT_A_LEADER", f"Only a leader has actions, and {activated}.", path)


def _check_cost(table: Table, order: Order, rule: Rule | Ruling, who: str, path: str) -> None:
    cost, most = sum(action_cost(table.ruleset, action) for action in order.actions), rule.number("actions")
    if cost > most:
        table.flag(rule, "TOO_MANY_ACTIONS", f"This takes {cost} actions, and a {who} has {most}.", path)


def _check_action(table: Table, order: Order, leader: Rule, action: LeaderAction, path: str) -> None:
    reach = leader.number("commandRange")
    if action.type in ACTIVATING + _RALLYING and action.distance is not None and action.distance > reach:
        text = f'The unit is {action.distance:g}" away, and a {leader.name.lower()} commands to {reach}".'
        table.flag(leader, "OUT_OF_COMMAND_RANGE", text, path)
    if action.broken and action.type in ACTIVATING:
        _flag_broken(table, action.target or order.unit, path)
    if action.type is LeaderActionType.UNPIN and action.other_unit and order.rank is Rank.JUNIOR_LEADER:
        text = "A junior leader can unpin only his own unit."
        table.flag(action_rule(table.ruleset, action), "NOT_HIS_UNIT", text, path)


def _flag_broken(table: Table, name: str, path: str) -> None:
    text = f"{name} is broken, so the only order that it can be given is a leader's to rally."
    table.flag(table.ruleset.rule("orders-when-broken"), "BROKEN", text, path)
