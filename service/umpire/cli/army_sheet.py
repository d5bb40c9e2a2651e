"""A converted army, as the tables that a player keeps beside the game."""

from collections.abc import Iterator, Mapping

from umpire.cli.console import say, say_table
from umpire.games.wh40k.characteristics import MAX_RANGE
from umpire.rulebook.movement import Rate
from umpire.wire.documents import JsonObject

_MOVES = {
    Rate.TACTICAL: "Tactical",
    Rate.MOVE_AND_FIRE: "Move & fire",
    Rate.NORMAL: "Normal",
    Rate.AT_THE_DOUBLE: "Double",
}
_FIRES = {Rate.STATIONARY: "Still", Rate.MOVE_AND_FIRE: "M&F", Rate.NORMAL: "Normal"}
_KEY = (
    "Shots are each weapon's: still, after Move & fire, and after a Normal move.",
    "2/1 is short range/long range, s is snap shots, and ? is by its own rules.",
    "A weapon with + after its range can fire further, at a penalty to hit.",
)


def show_sheet(outcome: JsonObject, names: Mapping[str, str]) -> None:
    """`names` has what to call each unit, under its id."""
    units = {names[unit["unitId"]]: unit for unit in outcome["units"]}
    commands = ((name, *_command(unit, names)) for name, unit in units.items())
    say_table(("Unit", "Plays as", "Activates on", "Deploys by"), commands, "Command")
    if moves := [(name, *_movement(unit)) for name, unit in units.items() if unit["movement"]]:
        say_table(("Unit", *_MOVES.values(), "Also"), moves, "Movement")
    armed = {name: unit for name, unit in units.items() if unit["weapons"]}
    for name, unit in armed.items():
        say_table(("Weapon", "Range", "S", "AP", *_FIRES.values(), "Type"), _weapons(unit), name)
    if armed:
        for line in (*_KEY, ""):
            say(line, "dim")


def _words(code: str) -> str:
    return code.replace("_", " ").lower()


def _command(unit: JsonObject, names: Mapping[str, str]) -> tuple[str, ...]:
    kind = _words(unit["kind"])
    if unit["teams"] and unit["kind"] == "SENIOR_LEADER":
        kind += f", with a team of {unit['teams'][0]}"
    elif unit["teams"]:
        kind += f" ({' + '.join(map(str, unit['teams']))})"
    if unit["juniorLeader"]:
        kind += f", led by {unit['juniorLeader']}"
    rolls = [(way["kind"], "+".join(map(str, way["dice"][0]))) for way in unit["activation"] if way["dice"]]
    # The first is the whole unit's, and the others are for a part of it.
    parts = ", ".join(f"{_words(kind).removeprefix('junior ')} {roll}" for kind, roll in rolls[1:])
    dice = (rolls[0][1] if rolls else "-") + f" ({parts})" * bool(parts)
    ways = f"with {names[unit['deploysWith']]}" if unit["deploysWith"] else ", ".join(map(_words, unit["deployment"]))
    return kind, dice, ways or "-"


def _movement(unit: JsonObject) -> tuple[str, ...]:
    rolls = {move["rate"]: move["roll"] for move in unit["movement"]}
    extras = (f"{name} {unit[key]}" for key, name in (("turboBoost", "turbo"), ("assaultMove", "assault")) if unit[key])
    return *(rolls.get(rate) or "-" for rate in _MOVES), ", ".join(extras)


def _weapons(unit: JsonObject) -> Iterator[tuple[object, ...]]:
    for weapon in unit["weapons"]:
        fire = {each["rate"]: each for each in weapon["shots"]}
        numbers = _range(weapon), weapon["strength"] or "-", weapon["ap"] or "-"
        shots = (_shots(fire[rate]) if rate in fire else "?" for rate in _FIRES)
        yield f"{weapon['count']} {weapon['name']}", *numbers, *shots, weapon["type"]
    if gunnery := {each["rate"]: each["weaponsAtFullSkill"] for each in unit["gunnery"]}:
        yield "At full skill", "", "", "", *("all" if gunnery[rate] is None else gunnery[rate] for rate in _FIRES), ""


def _range(weapon: JsonObject) -> str:
    if not weapon["range"]:
        return "-"
    return "any" if weapon["range"] >= MAX_RANGE else f"{weapon['range']:g}" + "+" * weapon["effectiveRange"]


def _shots(fire: JsonObject) -> str:
    near, far = fire["shortRangeShots"], fire["shots"]
    shots = ("-" if far == "0" else far) if near == far else f"{near}/{far}"
    return f"{shots}s" if fire["snapShots"] else str(shots)
