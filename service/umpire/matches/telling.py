"""An event in a sentence. The trail has the working."""

from collections.abc import Callable

from umpire.engine.documents import Pending
from umpire.games.wh40k.harm.checks import plural
from umpire.matches.action import Action
from umpire.wire.documents import JsonObject


def done(action: Action, label: str) -> str:
    """For a move that has no words of its own."""
    deed, outcome = _DEEDS.get(action.operation), (action.resolution or {}).get("outcome")
    return f"{action.player} {deed(outcome) if deed and outcome else f'resolves {label.lower()}'}."


def waiting(label: str, player: str, pending: Pending) -> str:
    if pending.field:
        return f"{label}: {player} has to answer. {pending.purpose}"
    return f"{label}: {player} has to roll {pending.count}D{pending.sides}."


def harm(outcome: JsonObject) -> str:
    if outcome["destroyed"]:
        return "the target is destroyed" if outcome["destroyed"] == 1 else f"{outcome['destroyed']} are destroyed"
    if breaches := outcome["glancingHits"] + outcome["penetratingHits"]:
        return f"{plural(breaches, 'hit')} through the armour"
    return f"{plural(outcome['hits'], 'hit')}, {_lost(outcome['casualties'])}"


def _lost(models: int) -> str:
    return f"{plural(models, 'model')} lost"


def _combat(outcome: JsonObject) -> str:
    verb = "wins" if outcome["attackerWins"] else "loses" if outcome["defenderWins"] else "draws"
    return f"{verb} a close combat, with {_lost(outcome['attackerCasualties'])} to {outcome['defenderCasualties']}"


def _terrain(outcome: JsonObject) -> str:
    if outcome.get("immobilised"):
        return ", and is immobilised"
    return f", with {_lost(outcome['casualties'])}" if outcome.get("casualties") else ""


def _move(outcome: JsonObject) -> str:
    reach = "" if outcome["distance"] is None else f' up to {outcome["distance"]:g}"'
    return f"moves a unit{reach}{_terrain(outcome)}"


def _arrival(outcome: JsonObject) -> str:
    return "brings a unit on" if outcome["arrives"] else "fails to bring a unit on"


def _scatter(outcome: JsonObject) -> str:
    return f'scatters {outcome["distance"]:g}"' if outcome["distance"] else "lands on the spot"


def _power(outcome: JsonObject) -> str:
    deed = "is denied" if outcome["denied"] else "manifests" if outcome["manifested"] else "fails to manifest"
    return f"{deed} a psychic power{', with Perils' * outcome['perils']}"


def _pools(outcome: JsonObject) -> str:
    return f"has psychic pools of {outcome['casting']} to cast and {outcome['dispel']} to dispel"


def _row(table: str, field: str) -> Callable[[JsonObject], str]:
    return lambda outcome: f"has {table}: {outcome[field].replace('_', ' ').lower()}"


_DEEDS: dict[str, Callable[[JsonObject], str]] = {
    "assault-move": _move,
    "cast-power": _power,
    "change-psychic-pool": _pools,
    "close-combat": _combat,
    "dangerous-terrain": lambda outcome: f"crosses dangerous terrain{_terrain(outcome)}",
    "deep-strike": _scatter,
    "deep-strike-mishap": _row("a mishap", "result"),
    "deployment": _arrival,
    "leadership": lambda outcome: f"{'passes' if outcome['passed'] else 'fails'} a Leadership test",
    "movement": _move,
    "no-retreat": lambda outcome: f"cannot retreat, with {_lost(outcome['casualties'])}",
    "perils": _row("Perils", "result"),
    "psychic-pool": _pools,
    "random-event": _row("a random event", "event"),
    "reserves": _arrival,
    "scatter": _scatter,
    "scenario": _row("the scenario", "scenario"),
    "shooting": lambda outcome: f"fires {plural(outcome['shots'], 'shot')}: {harm(outcome)}",
    "support": lambda outcome: f"attacks with {outcome['points']} support points to {outcome['defenderPoints']}",
    "sweeping-advance": lambda outcome: f"{'catches' if outcome['destroyed'] else 'fails to catch'} the loser",
    "unit-move": _move,
}
