"""A unit's move, with the terrain and the obstacles in its way."""

from dataclasses import dataclass, field
from typing import Annotated

from umpire.engine.documents import Side
from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.games.effects import Effects, Offer
from umpire.games.inputs import Stratagems, Vehicle, WithStratagems, needs
from umpire.games.mayhem.difficult_terrain import difficult_roll, is_slowed, laboured_roll
from umpire.games.mayhem.using_stratagems import offer_to_cite, stratagems_named
from umpire.games.subject import Subject
from umpire.games.wh40k.dangerous_terrain import (
    DangerousTerrainInput,
    DangerousTerrainOutcome,
    TerrainLosses,
    cross_dangerous_terrain,
    moving_as,
)
from umpire.rulebook.movement import Drive, MovementType, Speed
from umpire.rulebook.record import RulesetFault
from umpire.rulebook.stratagems import Markers, Stratagem
from umpire.rulebook.vocabulary import Fact, Permission, Restriction, Throw, Value
from umpire.wire.errors import Malformed


class UnitMoveInput(DangerousTerrainInput):
    """A unit that is about to move. Leave out what it flies over: only the ground that it touches counts."""

    difficult: bool = False
    """True if it moves through difficult terrain."""
    dangerous: bool = False
    """True if it moves through dangerous terrain."""
    crosses: Stratagems = ()
    """The stratagems whose obstacle or noted terrain it crosses. One that is not in `stratagems` is the opponent's."""
    troops: bool = False
    """True for a Troops choice."""
    turbo_boost: Annotated[bool, needs("running")] = False
    """True if bikes use their turbo-boosters."""


class UnitMoveOutcome(DangerousTerrainOutcome):
    """How far the unit gets, and at what cost."""

    distance: int
    """The most inches that it may move. A vehicle that is immobilised stops where it meets the terrain."""
    obstacles_destroyed: tuple[str, ...]
    """The stratagems whose obstacle it destroys by crossing."""


@dataclass
class _Ground:
    difficult: bool
    dangerous: bool
    destroyed: list[str] = field(default_factory=list)


_READS = (
    Value.MOVE_DISTANCE,
    Permission.IGNORE_TERRAIN,
    Permission.PASS_DANGEROUS_TERRAIN,
    Permission.DESTROY_OBSTACLES,
    Permission.TURBO_BOOST,
    Throw.DANGEROUS_TERRAIN,
    Restriction.ALWAYS_IN_DIFFICULT_TERRAIN,
    Restriction.COMBAT_SPEED_AT_MOST,
    Restriction.LABOURED_MOVE,
    Restriction.DANGEROUS_GROUND,
)


@operation("unit-move", offered_with="base-game", reads=_READS)
def unit_move(request: UnitMoveInput, table: Table) -> UnitMoveOutcome:
    """Find how far a unit can move, then test it for dangerous terrain."""
    unit = _subject(request, table)
    theirs = (*request.opponent_stratagems, *(id for id in request.crosses if id not in request.stratagems))
    in_play = WithStratagems.model_construct(stratagems=request.stratagems, opponent_stratagems=theirs)
    with Effects(table, in_play, request.special_rules) as effects:
        types = moving_as(effects, unit, request)
        full = _vehicle_move(effects, unit, request.vehicle) if request.vehicle else _full_move(table, types)
        if request.turbo_boost:
            full = _turbo_boost(effects, unit)
        ground = _ground(request, effects, unit)
        if ground.difficult and _is_too_fast_to_slow(request, unit):
            table.cite(table.ruleset.rule("too-fast-for-terrain"), "To this unit, difficult terrain is dangerous.")
            ground.difficult, ground.dangerous = False, True
        distance = _distance(effects, unit, types, full, ground.difficult)
        distance = max(0, effects.modified(Value.MOVE_DISTANCE, distance, unit, "the move"))
        _note_unused_types(table, request.moves_as(table.ruleset))
        losses = cross_dangerous_terrain(effects, unit, request) if ground.dangerous else TerrainLosses()
    return UnitMoveOutcome(
        **vars(losses),
        distance=distance,
        obstacles_destroyed=tuple(ground.destroyed),
        not_applied=request.not_applied(effects),
    )


def _subject(request: UnitMoveInput, table: Table) -> Subject:
    in_noted_terrain = False
    for index, id in enumerate(request.crosses):
        stratagem = table.ruleset.get(id, Stratagem)
        in_noted_terrain |= stratagem.secret
        if not (stratagem.secret or (stratagem.markers and stratagem.markers.obstacle)):
            raise Malformed.at(f"/input/crosses/{index}", "NOT_AN_OBSTACLE", f"{stratagem.name} has nothing to cross.")
    inside = request.difficult or request.dangerous or in_noted_terrain
    return request.subject(table.ruleset).having({Fact.TROOPS: request.troops, Fact.INSIDE_TERRAIN: inside})


def _full_move(table: Table, types: list[MovementType]) -> int:
    for each in types:
        if each.acts_as:
            others = " and ".join(table.ruleset.records[id].name for id in each.acts_as)
            table.cite(each, f"{each.name} also counts as {others}.")
    paced = [each for each in types if each.inches is not None] or [table.ruleset.get("standard", MovementType)]
    fastest = max(paced, key=lambda each: each.inches or 0)
    if fastest.inches is None:
        raise RulesetFault("MISSING_VALUE", f'{fastest.ref} needs "inches".')
    table.note(fastest, "MOVE", f'{fastest.name}: a full move is {fastest.inches}".', inches=fastest.inches)
    return fastest.inches


def _note_unused_types(table: Table, types: list[MovementType]) -> None:
    cited = {step["rule"] for step in table.trail}
    implied = {id for each in types for id in each.acts_as}
    for each in types:
        if each.ref not in cited and each.id not in implied:
            table.note(each, "NOT_APPLIED", f"{each.name} changes nothing in this move.")


def _vehicle_move(effects: Effects, unit: Subject, vehicle: Vehicle) -> int:
    table = effects.table
    rule = table.ruleset.rule("vehicle-top-speed")
    kind = "walker" if vehicle.drive is Drive.WALKER else vehicle.speed.words
    inches = rule.number("fastSkimmer" if (vehicle.drive, vehicle.speed) == (Drive.SKIMMER, Speed.FAST) else kind)
    if effects.first(Restriction.COMBAT_SPEED_AT_MOST, unit, "the vehicle moves at combat speed at most"):
        inches = min(inches, rule.number("slow"))
    table.note(rule, "MOVE", f"The vehicle's top speed is {inches}\".", inches=inches)
    return inches


def _ground(request: UnitMoveInput, effects: Effects, unit: Subject) -> _Ground:
    ground = _Ground(request.difficult, request.dangerous)
    for stratagem in stratagems_named(effects.table, request.crosses):
        if stratagem.markers:
            side = Side.ACTING if stratagem.id in request.stratagems else Side.OPPONENT
            _cross(effects, unit, offer_to_cite(stratagem, side), stratagem.markers, ground)
    for offer in effects.offers(Restriction.DANGEROUS_GROUND, unit):
        if isinstance(offer.record, Stratagem) and offer.record.secret and offer.record.id not in request.crosses:
            effects.explain(offer.record, "applies only in the piece of terrain that was noted")
        else:
            effects.apply(offer, "the ground is dangerous", effect=Restriction.DANGEROUS_GROUND)
            ground.dangerous = True
    rough = ground.difficult or ground.dangerous
    if rough and effects.first(Permission.IGNORE_TERRAIN, unit, "the unit ignores the terrain"):
        ground.difficult = ground.dangerous = False
    return ground


def _cross(effects: Effects, unit: Subject, obstacle: Offer, markers: Markers, ground: _Ground) -> None:
    crushed = markers.crushed_by_vehicles and bool(unit.facts[Fact.VEHICLE])
    kinds = {"difficult": markers.difficult, "dangerous": markers.dangerous and not crushed}
    if terrain := " and ".join(kind for kind, so in kinds.items() if so):
        effects.apply(obstacle, f"it is {terrain} terrain", "EFFECT", **kinds)
    ground.difficult |= kinds["difficult"]
    ground.dangerous |= kinds["dangerous"]
    if crushed:
        effects.apply(obstacle, f"the vehicle destroys the {markers.name}", destroyed=True)
    theirs = obstacle.owner is Side.OPPONENT
    if crushed or (theirs and effects.first(Permission.DESTROY_OBSTACLES, unit, f"the {markers.name} is destroyed")):
        ground.destroyed.append(obstacle.record.id)


def _is_too_fast_to_slow(request: UnitMoveInput, unit: Subject) -> bool:
    if request.vehicle:
        return request.vehicle.drive is not Drive.WALKER
    return bool(unit.facts[Fact.BIKE] or unit.facts[Fact.JUMP_UNIT])


def _turbo_boost(effects: Effects, unit: Subject) -> int:
    if not effects.first(Permission.TURBO_BOOST, unit, "the unit neither fires nor charges in this turn"):
        rule = effects.table.ruleset.rule("base-game")
        effects.table.forbid(rule, "NO_TURBO_BOOST", "The unit has no turbo-boosters.", "/turboBoost")
    rule = effects.table.ruleset.rule("turbo-boosters")
    inches = rule.number("inches")
    effects.table.note(rule, "MOVE", f'On turbo-boosters a full move is {inches}".', inches=inches)
    return inches


def _distance(effects: Effects, unit: Subject, types: list[MovementType], full: int, difficult: bool) -> int:
    if is_slowed(effects, unit, difficult):
        return difficult_roll(effects, unit, types).throw(effects.table)
    roll = laboured_roll(effects, unit)
    return min(full, roll.throw(effects.table)) if roll else full
