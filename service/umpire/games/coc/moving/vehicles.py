"""Planning a move by the vehicles' table."""

from umpire.engine.table import Table
from umpire.games.coc.moving.infantry import check_running, infantry_move, rough_ground
from umpire.games.coc.moving.route import (
    Adjustment,
    MoveRoll,
    Obstacle,
    Route,
    dice_at,
    per_die,
    rate_rule,
    with_multiplier,
)
from umpire.games.coc.rulings import cite_ruling
from umpire.games.inputs import Vehicle
from umpire.games.subject import movement_types
from umpire.rulebook.movement import Drive, Ground, Rate, VehicleMovement
from umpire.rulebook.record import RulesetFault
from umpire.rulebook.ruleset import Ruleset


def vehicle_move(route: Route, vehicle: Vehicle, table: Table) -> MoveRoll:
    ground = route.terrain
    row = vehicle_row(table.ruleset, vehicle.drive, ground)
    if row.as_infantry:
        table.note(row, "MOVEMENT_TYPE", f"{row.name}: it moves by the infantry's rules.")
        move = infantry_move(route, table)
        move.takes_shock = cite_ruling(table, "walker-shock").switch("takesShock")
        return move

    rates = table.ruleset.rule("vehicle-rates")
    if route.rate is Rate.TACTICAL and not rates.switch("tactical"):
        table.forbid(rates, "NO_SUCH_RATE", "A vehicle cannot make a tactical move.", "/rate")
    for each in movement_types(table.ruleset, route.movement_types):
        table.note(each, "NOT_APPLIED", f"{each.name} does nothing for a vehicle that is not a walker.")
    blocked = row.terrain and route.obstacle and _blocks(table, route.obstacle)
    if blocked:
        ground = Ground.HEAVY_GOING
        row = vehicle_row(table.ruleset, vehicle.drive, ground)
    if vehicle.drive in row.impassable_to:
        text = f"{ground.words.capitalize()} is impassable to a {vehicle.drive.words} vehicle."
        table.forbid(row, "IMPASSABLE", text, "/obstacle" if blocked else "/terrain")
    over = "" if row.terrain else ", over any terrain"
    table.note(row, "MOVEMENT_TYPE", f"The vehicle moves by the row for {row.name}{over}.")
    rough = rough_ground(table.ruleset, row.terrain)
    running = route.rate is Rate.AT_THE_DOUBLE
    if rough and running and cite_ruling(table, "rough-ground-running").switch("bindsVehicles"):
        check_running(route, table, rough)

    dice = dice_at(table.ruleset, route.rate)
    rate = rate_rule(table.ruleset, route.rate)
    table.cite(rate, f"{rate.name}: it rolls {dice}D6.", dice=dice)
    adjustments = _adjustments(table, row, vehicle, ground, dice)
    return MoveRoll(rates, f"{dice}D6", adjustments, dangerous=vehicle.drive in row.dangerous_to)


def vehicle_row(ruleset: Ruleset, drive: Drive, ground: Ground) -> VehicleMovement:
    """Open ground has no row, and borrows the road's."""
    rows = [row for row in ruleset.all(VehicleMovement) if drive in row.drives]
    for terrain in (ground, None, Ground.ROAD if ground is Ground.OPEN else ground):
        if found := next((row for row in rows if row.terrain is terrain), None):
            return found
    raise RulesetFault("MISSING_RECORD", f"{ruleset.pinned} has no vehicle movement for {drive} on {ground}.")


def _blocks(table: Table, obstacle: Obstacle) -> bool:
    return cite_ruling(table, "vehicles-and-obstacles").switch("heavyGoing") and obstacle is not Obstacle.MINOR


def _adjustments(table: Table, row: VehicleMovement, vehicle: Vehicle, ground: Ground, dice: int) -> list[Adjustment]:
    inches = 0 if vehicle.drive in row.no_bonus_for else row.bonus_per_die.of(vehicle.speed)
    bonuses = [per_die(row, inches, dice)] if inches else []
    if row.terrain not in (ground, None):
        return bonuses if cite_ruling(table, "vehicle-open-ground").switch("roadBonuses") else []
    if vehicle.drive is not Drive.WHEELED or row.wheeled_multiplier == 1:
        return bonuses
    wheels = Adjustment(row, f"On wheels, ×{row.wheeled_multiplier}", multiply=row.wheeled_multiplier)
    return with_multiplier(bonuses, wheels, cite_ruling(table, "wheeled-road-order"))
