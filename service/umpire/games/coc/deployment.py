"""Bringing a unit on to the table."""

from collections.abc import Iterable
from enum import auto
from typing import Annotated, NamedTuple

from pydantic import Field

from umpire.engine.documents import Due
from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.games.coc.command_dice import MAX_COMMAND_DICE, CommandFaces
from umpire.games.coc.deploying_together import DeployingTransport, DeployingUnit, check_together, note_together
from umpire.games.coc.landing import DeploymentEdge, LeavingEdge
from umpire.games.coc.quality import ForceQuality, quality_rule
from umpire.games.coc.rulings import cite_ruling, refuse_flyer
from umpire.games.effects import Effects, NotApplied
from umpire.games.inputs import MovementTypes, SpecialRules, needs
from umpire.games.subject import Subject, special_rule_named
from umpire.games.wh40k.outflanking import WithEdgeChoice, roll_edge
from umpire.games.wh40k.rank import Rank
from umpire.games.wh40k.scatter import roll_arrow, roll_hit
from umpire.rulebook.record import Record, RulesetFault
from umpire.rulebook.rules import Rule
from umpire.rulebook.ruleset import GENERAL_RULE, Ruleset
from umpire.rulebook.vocabulary import Throw, Value
from umpire.wire.errors import Malformed
from umpire.wire.model import Code, Inches, Model


class DeploymentMethod(Code):
    """How a unit comes on."""

    JUMP_OFF_POINT = auto()
    SCOUT = auto()
    INFILTRATE = auto()
    OUTFLANK = auto()
    DEEP_STRIKE = auto()

    @property
    def from_reserve(self) -> bool:
        return self in (DeploymentMethod.OUTFLANK, DeploymentMethod.DEEP_STRIKE)


class DeploymentInput(WithEdgeChoice):
    """A unit, or several together, activated to deploy."""

    method: DeploymentMethod
    """How it comes on."""
    with_senior_leader: bool = False
    """Whether a senior leader deploys with it. One among `units` counts too."""
    no_senior_leader_off_table: bool = False
    """Whether all the force's senior leaders are on the table or lost."""
    beacon: bool = False
    """Whether it deep strikes to a locator beacon or a teleport homer."""
    quality: ForceQuality = ForceQuality.REGULAR
    """How well trained its force is."""
    enemy_distance: Inches | None = None
    """How far the nearest enemy is from the jump-off point."""
    from_patrol_marker: bool = False
    """Whether infiltrators come on during the patrol phase, beside one of its markers."""
    jump_off_points_placed: bool = False
    """For those infiltrators, whether either side has placed a jump-off point yet."""
    in_reserve: bool | None = None
    """Whether it was put in reserve before the game. Left out, that is not checked."""
    returning_by: LeavingEdge | None = None
    """For a deep striker that now outflanks, the edge that it scattered off."""
    special_rules: SpecialRules = ()
    """Its special rules. If any are given, they have to allow the method."""
    movement_types: Annotated[MovementTypes, needs(GENERAL_RULE)] = ()
    """Its movement types. Jump and jet pack units can deep strike."""
    units: Annotated[tuple[DeployingUnit, ...], Field(max_length=MAX_COMMAND_DICE)] = ()
    """The units that deploy, to have their dice and their room in a transport checked."""
    available_dice: CommandFaces | None = None
    """The command dice that are still unspent. Left out, they are not checked."""
    transport: DeployingTransport | None = None
    """The transport that they deploy in."""
    flyer: bool = False
    """Whether it is a flyer. The source has no rules for those, so that is ILLEGAL."""


class DeploymentOutcome(Model):
    """Whether a unit comes on, and where. One that does may fire, but not move."""

    arrives: bool
    """True if it comes on."""
    edge: DeploymentEdge | None
    """The edge that an outflanking unit comes on from."""
    max_distance: int | None
    """How far from the jump-off point, the patrol marker or the beacon it may be placed."""
    scatter_distance: int | None
    """How far a deep strike scatters."""
    scatter_direction: int | None
    """Which way, as a clock hour with 12 towards the opponent's table edge."""
    not_applied: NotApplied
    due: tuple[Due, ...]
    """A deep strike's landing."""


class _Place(NamedTuple):
    edge: DeploymentEdge | None = None
    max_distance: int | None = None
    scatter_distance: int | None = None
    scatter_direction: int | None = None
    due: tuple[Due, ...] = ()


_RULES = {
    DeploymentMethod.JUMP_OFF_POINT: "jump-off-points",
    DeploymentMethod.SCOUT: "scout",
    DeploymentMethod.INFILTRATE: "infiltrate",
    DeploymentMethod.OUTFLANK: "outflank",
    DeploymentMethod.DEEP_STRIKE: "deep-strike",
}


def ways_to_deploy(ruleset: Ruleset, special_rules: Iterable[str]) -> dict[DeploymentMethod, Record]:
    """The methods open to a unit, each with the record that allows it. List its movement types among its rules."""
    rules = Subject(special_rules=tuple(special_rules)).rules(ruleset)
    # Choosing the method says that any limit in a rule's brackets holds.
    held = rules.certain | {id for id, ways in rules.by_id.items() if any(not way.grant for way in ways)}
    outflanking = ruleset.ruling("who-outflanks")
    ways: dict[DeploymentMethod, Record] = {}
    for method, id in _RULES.items():
        if id in held or method is DeploymentMethod.JUMP_OFF_POINT:
            ways[method] = ruleset.rule(id)
        elif method is DeploymentMethod.OUTFLANK and any(outflanking.switches.get(each) for each in held):
            ways[method] = outflanking
    return ways


@operation("deployment", offered_with="arriving-from-reserve", reads=[Throw.OUTFLANK_EDGE, Value.TRANSPORT_PLACES])
def deployment(request: DeploymentInput, table: Table) -> DeploymentOutcome:
    """Deploy a unit: from a jump-off point, as scouts or infiltrators, by outflanking or by deep strike."""
    rule = table.ruleset.rule(_RULES[request.method])
    rules = (*request.special_rules, *(name for unit in request.units for name in unit.special_rules))
    effects = Effects(table, special_rules=rules)
    _check(request, rule, effects)
    note_together(table, request.units, request.transport)
    _note_unused(request, rule, table)
    if request.method is DeploymentMethod.OUTFLANK and not request.returning_by:
        cite_ruling(table, "outflank-two-rolls")
    arrives = _arrives(request, table)
    place = _Place()
    if arrives:
        match request.method:
            case DeploymentMethod.OUTFLANK:
                place = _outflank(request, rule, effects)
            case DeploymentMethod.DEEP_STRIKE:
                place = _deep_strike(request, rule, table)
            case _:
                place = _near_a_point(request, rule, table)
        table.cite(table.ruleset.rule("just-deployed"), "Having just deployed, it may fire but not move.")
    else:
        table.cite(rule, "The unit does not deploy in this phase.", arrives=False)
    return DeploymentOutcome(arrives=arrives, not_applied=effects.not_applied(), **place._asdict())


def _check(request: DeploymentInput, rule: Rule, effects: Effects) -> None:
    table, ruleset, method = effects.table, effects.table.ruleset, request.method
    if request.returning_by and method is not DeploymentMethod.OUTFLANK:
        raise Malformed.at("/input/returningBy", "WRONG_METHOD", "A unit comes back by the method OUTFLANK.")
    refuse_flyer(table, request.flyer)
    if request.special_rules and not request.returning_by:
        allowing = ways_to_deploy(ruleset, (*request.special_rules, *request.movement_types)).get(method)
        if allowing is None:
            table.flag(rule, "NO_SUCH_ABILITY", f"None of the unit's special rules allows {rule.name}.", "/method")
        elif allowing is not rule:
            table.cite(allowing, allowing.summary)
    if request.in_reserve not in (None, method.from_reserve):
        text = f"Before the game the unit was {'put in' if request.in_reserve else 'kept out of'} reserve."
        table.flag(ruleset.rule("arriving-from-reserve"), "NOT_AS_DECLARED", text, "/method")
    _check_starting_point(request, table)
    check_together(effects, request.units, request.available_dice, request.transport)
    table.stop_if_flagged()


def _check_starting_point(request: DeploymentInput, table: Table) -> None:
    if request.from_patrol_marker:
        rule = table.ruleset.rule("infiltrate")
        if request.method is not DeploymentMethod.INFILTRATE:
            table.flag(rule, "NO_SUCH_ABILITY", "Only infiltrators deploy from a patrol marker.", "/fromPatrolMarker")
        elif request.jump_off_points_placed:
            text = "Infiltrators can use a patrol marker only until the first jump-off point is placed."
            table.flag(rule, "TOO_LATE", text, "/fromPatrolMarker")
    elif not request.method.from_reserve and request.enemy_distance is not None:
        rule = table.ruleset.rule("jump-off-points")
        if request.enemy_distance <= (inches := rule.number("blockedWithin")):
            table.flag(rule, "BLOCKED", f'An enemy within {inches}" blocks the jump-off point.', "/enemyDistance")


def _note_unused(request: DeploymentInput, rule: Rule, table: Table) -> None:
    if request.beacon and request.method is not DeploymentMethod.DEEP_STRIKE:
        table.note(table.ruleset.rule("beacons"), "NOT_APPLIED", "A beacon guides only a deep strike.")
    if GENERAL_RULE in table.ruleset:
        return
    outflanking = table.ruleset.ruling("who-outflanks").switches if request.method is DeploymentMethod.OUTFLANK else {}
    held = (special_rule_named(table.ruleset, name) for name in request.special_rules)
    for other in {each.id: each for each in held if each}.values():
        if other is not rule and not outflanking.get(other.id):
            table.note(other, "NOT_APPLIED", f"{other.name} changes nothing in this deployment.")


def _arrives(request: DeploymentInput, table: Table) -> bool:
    if request.method.from_reserve:
        rule = table.ruleset.rule("arriving-from-reserve")
    elif request.no_senior_leader_off_table and not request.from_patrol_marker:
        rule = table.ruleset.rule("no-senior-leader")
    else:
        return True
    led = request.with_senior_leader or any(unit.rank is Rank.SENIOR_LEADER for unit in request.units)
    if led and (request.method.from_reserve or cite_ruling(table, "leader-leads-them-on").switch("skipsRoll")):
        table.cite(rule, "A senior leader comes on with the unit, so it needs no roll to arrive.", arrives=True)
        return True
    return table.test(rule, rule.number("needed"), "To arrive")


def _near_a_point(request: DeploymentInput, rule: Rule, table: Table) -> _Place:
    source = rule
    if request.method is DeploymentMethod.JUMP_OFF_POINT:
        table.cite(rule, "The unit deploys from a jump-off point.")
        source = quality_rule(table.ruleset, request.quality)
    inches = source.number("fromPatrolMarker" if request.from_patrol_marker else "fromJumpOffPoint")
    point = "patrol marker" if request.from_patrol_marker else "jump-off point"
    table.cite(source, f'{source.name}: it is placed within {inches}" of the {point}.', maxDistance=inches)
    return _Place(max_distance=inches)


def _outflank(request: DeploymentInput, rule: Rule, effects: Effects) -> _Place:
    table = effects.table
    table.cite(rule, "The unit outflanks.")
    if request.returning_by:
        edge = DeploymentEdge(request.returning_by)
        text = f"It comes on from the edge that it scattered off ({edge.words})."
        table.cite(table.ruleset.rule("scattering-off-the-table"), text, edge=edge)
        return _Place(edge=edge)
    chart = table.ruleset.chart("outflanking-edge")
    result = roll_edge(effects, Subject(special_rules=request.special_rules), chart, "The edge", request.reroll_edge)
    if result not in DeploymentEdge.__members__:
        raise RulesetFault("UNPLAYABLE_VALUE", f"{chart.ref} gives {result}, which is not an edge.")
    return _Place(edge=DeploymentEdge(result))


def _deep_strike(request: DeploymentInput, rule: Rule, table: Table) -> _Place:
    table.cite(rule, "The unit deep strikes. One model is placed, and the rest will circle it.")
    reach = None
    if request.beacon:
        rule = table.ruleset.rule("beacons")
        reach = rule.number("inches")
        table.cite(rule, f'That model goes within {reach}" of the beacon.', maxDistance=reach)
    distance, direction = 0, None
    if cite_ruling(table, "deep-strike-always-scatters").switch("alwaysScatters") or not roll_hit(table, "Deep strike"):
        distance = table.roll(rule, rule.roll("scatter"), "Deep strike, the distance")
        direction = roll_arrow(table, "Deep strike")
    known = {"dropPod": True} if request.transport and request.transport.drop_pod else {}
    due = Due.of("deep-strike-landing", table.ruleset.rule("landing"), known)
    return _Place(max_distance=reach, scatter_distance=distance, scatter_direction=direction, due=(due,))
