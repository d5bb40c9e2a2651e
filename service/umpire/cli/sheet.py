"""A converted army, as the tables that a player keeps beside the game."""

from collections.abc import Iterator

from umpire.cli.console import say_table
from umpire.rulebook.movement import Rate
from umpire.wire.documents import JsonObject

_MOVES = {
    Rate.TACTICAL: "Tactical",
    Rate.MOVE_AND_FIRE: "Move & fire",
    Rate.NORMAL: "Normal",
    Rate.AT_THE_DOUBLE: "Double",
}
_FIRES = {Rate.STATIONARY: "Still", Rate.MOVE_AND_FIRE: "Move & fire", Rate.NORMAL: "Normal"}


def show_sheet(outcome: JsonObject) -> None:
    units = outcome["units"]
    say_table(("Unit", "Plays as", "Activates on", "Deploys by"), map(_command, units), "Command")
    say_table(("Unit", *_MOVES.values(), "Also"), (_movement(unit) for unit in units if unit["movement"]), "Movement")
    rows = [row for unit in units for row in _weapons(unit)]
    say_table(("Unit", "Weapon", "Range", "S", "AP", *_FIRES.values()), rows, "Shots of each weapon")


def _words(code: str) -> str:
    return code.replace("_", " ").lower()


def _command(unit: JsonObject) -> tuple[str, ...]:
    kind = _words(unit["kind"])
    if unit["teams"]:
        kind += f" ({' + '.join(map(str, unit['teams']))})"
    if unit["juniorLeader"]:
        kind += f", led by {unit['juniorLeader']}"
    dice = ", ".join(
        f"{'+'.join(map(str, way['dice'][0]))} {_words(way['kind'])}" for way in unit["activation"] if way["dice"]
    )
    ways = f"with {unit['deploysWith']}" if unit["deploysWith"] else ", ".join(map(_words, unit["deployment"]))
    return unit["unitId"], kind, dice or "-", ways or "-"


def _movement(unit: JsonObject) -> tuple[str, ...]:
    rolls = {move["rate"]: move["roll"] for move in unit["movement"]}
    extras = (f"{name} {unit[key]}" for key, name in (("turboBoost", "turbo"), ("assaultMove", "assault")) if unit[key])
    return unit["unitId"], *(rolls.get(rate) or "-" for rate in _MOVES), ", ".join(extras)


def _weapons(unit: JsonObject) -> Iterator[tuple[object, ...]]:
    for index, weapon in enumerate(unit["weapons"]):
        fire = {each["rate"]: each for each in weapon["shots"]}
        numbers = (weapon[name] or "-" for name in ("range", "strength", "ap"))
        shots = (_shots(fire[rate]) if rate in fire else "?" for rate in _FIRES)
        yield "" if index else unit["unitId"], f"{weapon['count']} {weapon['name']}", *numbers, *shots
    if gunnery := {each["rate"]: each["weaponsAtFullSkill"] for each in unit["gunnery"]}:
        yield "", "At full skill", "", "", "", *("all" if gunnery[rate] is None else gunnery[rate] for rate in _FIRES)


def _shots(fire: JsonObject) -> str:
    near, far = fire["shortRangeShots"], fire["shots"]
    shots = ("-" if far == "0" else far) if near == far else f"{near}/{far}"
    return f"{shots} snap" if fire["snapShots"] else str(shots)
