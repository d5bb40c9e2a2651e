"""How a unit moves at a rate, with no die thrown."""

from collections.abc import Iterable
from typing import NamedTuple

from umpire.dice.sources import TableDice
from umpire.engine.stops import Illegal
from umpire.engine.table import Table
from umpire.games.coc.moving.infantry import infantry_move
from umpire.games.coc.moving.route import MoveRoll, Route, rate_rule
from umpire.games.coc.moving.vehicles import vehicle_move, vehicle_row
from umpire.games.inputs import Vehicle
from umpire.games.subject import movement_types
from umpire.rulebook.movement import Rate
from umpire.rulebook.record import Record
from umpire.rulebook.ruleset import Ruleset


class Pace(NamedTuple):
    notation: str | None
    """None if the unit cannot move so."""
    records: tuple[Record, ...]


def pace(
    ruleset: Ruleset, rate: Rate, types: Iterable[str], vehicle: Vehicle | None = None, *, turbo_boost: bool = False
) -> Pace:
    """A unit's roll in open ground with no shock, and the records that decide it."""
    table = Table(ruleset, TableDice(()))
    route = Route(rate=rate, movement_types=tuple(types), vehicle=vehicle, turbo_boost=turbo_boost)
    try:
        move = plan(route, table)
    except Illegal:
        move = None
    cited = [step["rule"].partition("/")[2] for step in table.trail if step["kind"] != "NOT_APPLIED"]
    if move:
        cited = [move.record.id, *cited, *(each.record.id for each in move.adjustments)]
    return Pace(move.notation if move else None, tuple(ruleset.records[id] for id in dict.fromkeys(cited)))


def plan(route: Route, table: Table) -> MoveRoll:
    if route.turbo_boost:
        _check_turbo_boost(route, table)
    if route.rate is Rate.STATIONARY:
        for each in movement_types(table.ruleset, route.movement_types):
            table.note(each, "NOT_APPLIED", f"{each.name} does nothing for a unit that stands still.")
        return MoveRoll(rate_rule(table.ruleset, route.rate), "0")
    return vehicle_move(route, route.vehicle, table) if route.vehicle else infantry_move(route, table)


def _check_turbo_boost(route: Route, table: Table) -> None:
    ruleset, rule = table.ruleset, table.ruleset.rule("turbo-boost")
    driven = route.vehicle and not vehicle_row(ruleset, route.vehicle.drive, route.terrain).as_infantry
    if driven or not any(each.turbo_boost for each in movement_types(ruleset, route.movement_types)):
        table.forbid(rule, "NO_TURBO_BOOST", "This unit has no movement type that can turbo boost.", "/turboBoost")
    if route.rate is not Rate.AT_THE_DOUBLE:
        table.forbid(rule, "TOO_SLOW", "A unit can turbo boost only when it moves At the Double.", "/turboBoost")
