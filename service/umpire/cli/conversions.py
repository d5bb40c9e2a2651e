"""`umpire conversions`."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Annotated

import typer

from umpire.analysis import conversions as worked
from umpire.cli.console import say, say_json, say_table
from umpire.cli.options import AsJson, Data
from umpire.facade import load_referee
from umpire.rulebook.movement import Rate

# What a row is about, the rate of its column, and what stands there.
Entry = tuple[tuple[str, ...], Rate, str]


def conversions(
    ruleset: Annotated[str, typer.Option("--ruleset", "-r", help="An id, or id@version.")] = "coc-40k",
    data: Data = None,
    as_json: AsJson = False,
) -> None:
    """Print a ruleset's moves and rates of fire as finished tables."""
    referee = load_referee(data or ())
    tables = worked.conversions(referee, referee.library.ruleset(ruleset))
    if as_json:
        return say_json(tables.as_json())
    moves: list[Entry] = []
    for row in tables.movement:
        moves.append(((row.name,), row.rate, _move(row)))
        if row.turbo_boost:
            moves.append(((f"{row.name}, turbo boost",), row.rate, _move(row.turbo_boost)))
    vehicles = [
        ((f"{row.drive.words}, {row.speed.words}, {row.ground.words}",), row.rate, _move(row))
        for row in tables.vehicles
    ]
    shots = [((f'{row.type}, {row.range:g}"', f'{row.distance:g}"'), row.rate, _shots(row)) for row in tables.weapons]
    _show("Movement on open ground: the roll, and least/mean/most inches", ("Type",), moves)
    _show("Vehicles: the same, with ! where one can be immobilised", ("Drive, speed, ground",), vehicles)
    _show("Shots of an example weapon, by how its bearer moved", ("Weapon", "Target at"), shots)
    if not (moves or vehicles or shots):
        say(f"{tables.ruleset.id} has no moves or weapons of its own to work out.")
    return None


def _move(move: worked.WorkedMove) -> str:
    if move.roll is None:
        return "-"
    spread = "" if move.least == move.most else f" {move.least:g}/{move.mean:.1f}/{move.most:g}"
    return move.roll + spread + " !" * bool(getattr(move, "immobilised_chance", 0))


def _shots(row: worked.WeaponConversion) -> str:
    return f"{row.shots} at {row.hit_modifier:+}" if row.shots and row.hit_modifier else str(row.shots or "-")


def _show(title: str, headings: Sequence[str], entries: Sequence[Entry]) -> None:
    rows: defaultdict[tuple[str, ...], dict[Rate, str]] = defaultdict(dict)
    for about, rate, words in entries:
        rows[about][rate] = words
    rates = [rate for rate in Rate if any(row.get(rate, "-") != "-" for row in rows.values())]
    if rows:
        body = ((*about, *(row.get(rate, "-") for rate in rates)) for about, row in rows.items())
        say_table((*headings, *(rate.words.capitalize() for rate in rates)), body, title)
