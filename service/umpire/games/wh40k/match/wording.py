"""Phrases for the text of an event."""

from umpire.games.wh40k.automatic_hits import HarmToSeveral
from umpire.games.wh40k.dangerous_terrain import TerrainLosses
from umpire.games.wh40k.harm.checks import plural as plural
from umpire.games.wh40k.shooting.volley import Harm


def harm(done: Harm | HarmToSeveral) -> str:
    if done.destroyed:
        return "the target is destroyed" if done.destroyed == 1 else f"{done.destroyed} are destroyed"
    if through := done.glancing_hits + done.penetrating_hits:
        return f"{plural(through, 'hit')} through the armour"
    return f"{plural(done.hits, 'hit')}, {lost(done.casualties)}"


def lost(models: int) -> str:
    return f"{plural(models, 'model')} lost"


def terrain(losses: TerrainLosses) -> str:
    if losses.immobilised:
        return ", and is immobilised"
    return f", with {lost(losses.casualties)}" if losses.casualties else ""


def arrival(arrives: bool) -> str:
    return "brings a unit on" if arrives else "fails to bring a unit on"


def scattered(inches: float) -> str:
    return f'scatters {inches:g}"' if inches else "lands on the spot"


def row(table: str, code: str) -> str:
    return f"has {table}: {code.replace('_', ' ').lower()}"
