"""A unit's move."""

from typing import Annotated

from umpire.engine.documents import Due
from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.games.coc.engagement import combat_due
from umpire.games.coc.moving.planning import plan
from umpire.games.coc.moving.route import MoveRoll, Route, dice_at, slowed_by
from umpire.games.coc.rulings import cite_ruling, refuse_flyer
from umpire.games.effects import Effects, NotAppliedIfSent
from umpire.games.inputs import Shock, WithRules
from umpire.games.subject import movement_types
from umpire.games.wh40k.dangerous_terrain import hull_points_lost, immobilised_by_terrain
from umpire.games.wh40k.rulings import read_out
from umpire.games.wh40k.transports import move_limit
from umpire.games.wh40k.unit_kind import subject_of
from umpire.rulebook.movement import Ground, Rate
from umpire.rulebook.vocabulary import Fact, Restriction
from umpire.wire.model import OMIT_NULL, Inches, Model


class Disembarking(Model):
    """The transport that a unit leaves."""

    transport_moved: bool = False
    """Whether it has moved in this phase."""
    assault_ramp: bool = False
    """Whether it has an assault ramp."""
    open_topped: bool = False
    """Whether it is open-topped."""


class MovementInput(Route, WithRules):
    """A unit's move."""

    shock: Shock = 0
    """The shock that it has already."""
    disembark: Disembarking | None = None
    """The transport that it starts in, if any."""
    enemy_distance: Inches | None = None
    """How far off the enemy is that it means to engage."""
    pinned: bool = False
    """Whether it is pinned."""
    broken: bool = False
    """Whether it is broken."""
    flyer: bool = False
    """Whether it is a flyer, zooming or swooping. The source has no rules for that, so it is ILLEGAL."""


class MovementOutcome(Model):
    """How far a unit may move."""

    distance: int
    """The inches that it may move."""
    shock_gained: int
    """The shock that it takes afterwards."""
    immobilised: bool
    """True if a vehicle bogged down."""
    engages: bool
    """True if it reaches engagement range of the enemy at `enemyDistance`."""
    due: tuple[Due, ...]
    """The close combat, if it engages."""
    hull_points_lost: Annotated[int | None, OMIT_NULL] = None
    """The hull points that a vehicle lost by bogging down. Left out if it lost none."""
    not_applied: NotAppliedIfSent = None


@operation(
    "movement",
    offered_with="movement-conversion",
    reads=[Restriction.NO_RUNNING, Restriction.ALWAYS_IN_DIFFICULT_TERRAIN],
)
def movement(request: MovementInput, table: Table) -> MovementOutcome:
    """Roll for a unit's or a vehicle's move: over ground and obstacles, out of a transport, or towards an enemy."""
    refuse_flyer(table, request.flyer)
    if request.rate is not Rate.STATIONARY:
        _check_free_to_move(request, table)
    if request.disembark:
        _check_disembarking(request.disembark, request.rate, table)
    with Effects(table, special_rules=request.special_rules) as effects:
        move = plan(_with_special_rules(request, effects), table)

    immobilised = move.dangerous and _bogs_down(table)
    distance, gained = (0, 0) if immobilised or request.rate is Rate.STATIONARY else _roll(request, move, table)
    record = move.record if request.rate is Rate.STATIONARY else table.ruleset.rule("movement-conversion")
    text = f'The unit may move {distance}".' if distance else "The unit stays where it is."
    table.note(record, "TOTAL", text, total=distance)
    if gained:
        table.note(move.record, "SHOCK", f"{move.record.name} gives it {gained} shock.", shock=gained)
        cite_ruling(table, "shock-per-unit")
    combat = combat_due(table, request.enemy_distance, distance, turbo_boosted=request.turbo_boost)
    return MovementOutcome(
        distance=distance,
        shock_gained=gained,
        immobilised=immobilised,
        engages=bool(combat),
        due=combat,
        hull_points_lost=hull_points_lost(table.ruleset, immobilised),
        not_applied=effects.not_applied() if request.special_rules else None,
    )


def _with_special_rules(request: MovementInput, effects: Effects) -> Route:
    """The route with the movement types and the ground that the unit has by its rules, if they allow its rate."""
    table, ruleset = effects.table, effects.table.ruleset
    unit = subject_of(ruleset, request, {Fact.VEHICLE: bool(request.vehicle)})
    for offer in effects.offers(Restriction.NO_RUNNING, unit) if request.rate is Rate.AT_THE_DOUBLE else ():
        table.forbid(offer.record, "TOO_FAST", f"A unit with {offer.record.name} cannot move At the Double.", "/rate")
    types = list(request.movement_types)
    for each in effects.movement_types(unit):
        if each not in movement_types(ruleset, types) and (held := effects.held(each.id, unit)):
            effects.use(held)
            types.append(each.id)
    terrain, slowed = request.terrain, "the unit moves as if in difficult terrain"
    if terrain in (Ground.OPEN, Ground.ROAD) and effects.first(Restriction.ALWAYS_IN_DIFFICULT_TERRAIN, unit, slowed):
        read_out(table, "difficult-is-broken-ground")
        terrain = Ground.BROKEN_GROUND
    return request.model_copy(update={"movement_types": tuple(types), "terrain": terrain})


def _check_free_to_move(request: MovementInput, table: Table) -> None:
    if request.broken:
        rule = table.ruleset.rule("orders-when-broken")
        table.forbid(rule, "BROKEN", "A broken unit cannot be activated to move.", "/broken")
    if request.pinned and not (rule := table.ruleset.rule("pinned-in-place")).switch("mayMove"):
        table.forbid(rule, "PINNED", "A pinned unit cannot move.", "/pinned")


def _check_disembarking(transport: Disembarking, rate: Rate, table: Table) -> None:
    record, most, text = move_limit(table, transport.transport_moved, transport.assault_ramp or transport.open_topped)
    if dice_at(table.ruleset, rate) > most:
        table.forbid(record, "TOO_FAST", text, "/rate")
    table.cite(record, text, dice=most)


def _bogs_down(table: Table) -> bool:
    return cite_ruling(table, "heavy-going-immobilised").switch("takesTest") and immobilised_by_terrain(table)


def _roll(request: MovementInput, move: MoveRoll, table: Table) -> tuple[int, int]:
    """The distance, and the shock that the move gives."""
    gained = shock = 0
    if move.takes_shock:
        shock = request.shock
        if request.rate is Rate.AT_THE_DOUBLE:
            gained = table.ruleset.rule(move.record.id).number("shock")
    elif request.shock or request.rate is Rate.AT_THE_DOUBLE:
        table.cite(table.ruleset.rule("vehicles-take-no-shock"), "A vehicle neither takes shock nor is slowed by it.")
    if gained and cite_ruling(table, "shock-timing").switch("slowsSameMove"):
        shock += gained
    move.adjustments += slowed_by(table.ruleset, shock)
    return move.roll(table), gained
