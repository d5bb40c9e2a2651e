"""Passengers firing from a transport."""

from typing import Annotated

from pydantic import Field

from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.games.effects import Effects, NotApplied
from umpire.games.inputs import ModelCount, Shock, SpecialRules, WithStratagems
from umpire.games.subject import Subject
from umpire.games.wh40k.harm.checks import plural
from umpire.games.wh40k.leadership_roll import Leadership, LeadershipRoll
from umpire.rulebook.movement import Rate
from umpire.rulebook.rules import Rule
from umpire.rulebook.vocabulary import Fact, Throw, Value
from umpire.wire.errors import Malformed
from umpire.wire.model import Model


class TransportFiredFrom(Model):
    """The transport that passengers fire from."""

    rate: Rate = Rate.STATIONARY
    """How it moved: MOVE_AND_FIRE is combat speed, NORMAL is cruising, and AT_THE_DOUBLE is flat out."""
    open_topped: bool = False
    """True if it is open-topped, so that every passenger can fire."""
    shaken: bool = False
    """True if its crew is shaken."""
    stunned: bool = False
    """True if its crew is stunned."""


class FirePointsInput(WithStratagems):
    """Passengers who mean to fire."""

    models: ModelCount = 1
    """How many passengers there are."""
    fire_points: Annotated[int, Field(ge=0, le=100)] = 1
    """How many fire points the transport has."""
    transport: TransportFiredFrom = TransportFiredFrom()
    """The transport."""
    leadership: Leadership | None = None
    """Their Leadership, which 7th edition tests if the transport is shaken or stunned."""
    shock: Shock = 0
    """Their shock."""
    special_rules: SpecialRules = ()
    """Their special rules."""


class FirePointsOutcome(Model):
    """How the passengers fire. Resolve their shots with `shooting`."""

    models: int
    """How many of them may fire."""
    moved: bool
    """True if they fire as having moved."""
    snap_shots: bool
    """True if they fire only snap shots."""
    not_applied: NotApplied


@operation("fire-points", offered_with="fire-points", reads=[Value.LEADERSHIP, Throw.LEADERSHIP])
def fire_points(request: FirePointsInput, table: Table) -> FirePointsOutcome:
    """Find how many passengers may fire from a transport, and how well."""
    rule, transport = table.ruleset.rule("fire-points"), request.transport
    moved, snap_shots = transport.rate is not Rate.STATIONARY, False
    with Effects(table, request, request.special_rules) as effects:
        if reason := _why_none_can_fire(transport, rule):
            models = 0
            table.cite(rule, f"The transport {reason}, so no passenger can fire.", models=0)
        else:
            room = request.models if transport.open_topped else request.fire_points * rule.number("modelsEach")
            models = max(min(request.models, room), 0)
            where = "an open-topped transport" if transport.open_topped else plural(request.fire_points, "fire point")
            text = f"From {where}, {plural(models, 'passenger')} may fire{', as having moved' if moved else ''}."
            table.cite(rule, text, models=models, moved=moved)
            snap_shots = bool(models) and _fires_snap_shots(request, effects, rule)
    return FirePointsOutcome(models=models, moved=moved, snap_shots=snap_shots, not_applied=effects.not_applied())


def _why_none_can_fire(transport: TransportFiredFrom, rule: Rule) -> str | None:
    if transport.rate is Rate.AT_THE_DOUBLE:
        return "moved flat out"
    if transport.rate is Rate.NORMAL and not rule.switch("snapShots"):
        return "moved at cruising speed"
    if (transport.shaken or transport.stunned) and not rule.switch("snapShots"):
        return f"is {'stunned' if transport.stunned else 'shaken'}"
    return None


def _fires_snap_shots(request: FirePointsInput, effects: Effects, rule: Rule) -> bool:
    table, transport = effects.table, request.transport
    if transport.rate is Rate.NORMAL:
        table.cite(rule, "At cruising speed they fire only snap shots.", snapShots=True)
        return True
    if not (transport.shaken or transport.stunned):
        return False
    if request.leadership is None:
        detail = "Passengers in a shaken or stunned transport test their Leadership, so this field is required."
        raise Malformed.at("/input/leadership", "MISSING_FIELD", detail)
    unit = Subject(facts={Fact.EMBARKED: True}, special_rules=request.special_rules)
    passed = LeadershipRoll(effects, unit, "To fire steadily").of(request.leadership, request.shock).passed
    table.cite(rule, f"They fire {'normally' if passed else 'only snap shots'}.", snapShots=not passed)
    return not passed
