"""Moving a marker by the scatter die."""

from math import cos, sin, tau
from typing import Annotated

from umpire.engine.choices import CHOICE
from umpire.engine.documents import Due
from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.games.effects import Effects
from umpire.games.inputs import WithChoices
from umpire.games.mayhem.markers import marker_effect
from umpire.games.mayhem.stratagem_limits import check_use
from umpire.games.mayhem.using_stratagems import UseStratagemInput, attack_due
from umpire.games.wh40k.scatter import CLOCK, ClockHour, roll_arrow, roll_hit
from umpire.rulebook.stratagems import Drift, Stratagem
from umpire.wire.model import Inches, Model


class EdgeDistances(Model):
    """How far a marker is from each edge of the table, as its owner faces the opponent."""

    ahead: Inches
    """To the opponent's edge, at 12 o'clock."""
    right: Inches
    """To the edge at 3 o'clock."""
    behind: Inches
    """To the owner's edge, at 6 o'clock."""
    left: Inches
    """To the edge at 9 o'clock."""


class MoveMarkerInput(UseStratagemInput, WithChoices):
    """A marker of the acting player's that is about to move."""

    direction: Annotated[ClockHour | None, CHOICE] = None
    """The clock hour that the owner picks, if a Hit lets them. By default 12, towards the opponent's edge."""
    edges: EdgeDistances | None = None
    """Where the marker is, for Umpire to work out whether it reaches an edge."""
    off_table: Annotated[bool | None, CHOICE] = None
    """Without `edges`, whether the players find that the move takes it off the table. By default it does not."""


class MoveMarkerOutcome(Model):
    """Where a marker has gone."""

    hit: bool
    """True if the scatter die showed a Hit."""
    distance: float
    """How far it moves, in inches, unless an edge stops it."""
    direction: int
    """Which way, as a clock hour with 12 towards the opponent's table edge."""
    lost: bool
    """True if it has left the table for good."""
    edges: EdgeDistances | None
    """Where it is now, to a hundredth of an inch. Null if it is lost, or if the input did not say where it was."""
    due: tuple[Due, ...]
    """The attack that it now makes."""


@operation("move-marker", offered_with="stratagem-list")
def move_marker(request: MoveMarkerInput, table: Table) -> MoveMarkerOutcome:
    """Scatter the marker of a stratagem, before its attack."""
    offer, markers = marker_effect(table, request.stratagem)
    stratagem, drift = table.ruleset.get(request.stratagem, Stratagem), markers.drift
    if drift is None:
        table.forbid(stratagem, "MARKER_IS_FIXED", f"A {markers.name} stays where it is put.", "/stratagem")
    check_use(table, stratagem, request)
    with Effects(table, request) as effects:
        hit = roll_hit(table, stratagem.name)
        distance = _distance(table, stratagem, drift, hit)
        direction = _direction(request, table, stratagem, steered=hit and drift.steered_on_hit)
        text = f"the {markers.name} moves {distance:g}\" towards {direction} o'clock"
        effects.apply(offer, text, "SCATTER", distance=distance, direction=direction)
        edges, lost = _land(request, table, stratagem, drift, distance, direction)
    due = () if lost else attack_due(stratagem, request)
    return MoveMarkerOutcome(hit=hit, distance=distance, direction=direction, lost=lost, edges=edges, due=due)


def _distance(table: Table, stratagem: Stratagem, drift: Drift, hit: bool) -> float:
    rolled = max(0, table.roll(stratagem, drift.roll, f"{stratagem.name}, the distance"))
    if not hit or drift.divide_on_hit == 1:
        return rolled
    distance = round(rolled / drift.divide_on_hit, 2)
    text = f'On a Hit the {rolled}" is divided by {drift.divide_on_hit}, which makes {distance:g}".'
    table.note(stratagem, "MODIFIER", text, before=rolled, after=distance)
    for ruling in map(table.ruleset.ruling, drift.rulings):
        table.cite(ruling, ruling.summary)
    return distance


def _direction(request: MoveMarkerInput, table: Table, stratagem: Stratagem, *, steered: bool) -> int:
    if steered:
        hours = (CLOCK, *range(1, CLOCK))
        return table.choose(stratagem, "direction", request.direction, hours, "Towards which clock hour does it move?")
    hour = roll_arrow(table, stratagem.name)
    if request.direction:
        table.note(stratagem, "NOT_APPLIED", "The owner has no say in this direction.")
    return hour


def _land(
    request: MoveMarkerInput, table: Table, stratagem: Stratagem, drift: Drift, distance: float, hour: int
) -> tuple[EdgeDistances | None, bool]:
    """Where the marker is now, and whether it is lost."""
    edges, reached_edge = None, bool(request.off_table)
    if request.edges:
        edges, reached_edge = _moved(request.edges, distance, hour)
    elif drift.lost_off_table:
        reached_edge = table.choose(stratagem, "offTable", request.off_table, (False, True), "Has it left the table?")
    if reached_edge and drift.lost_off_table:
        table.note(stratagem, "MARKER_LOST", "It leaves the table, and is lost for the rest of the game.")
        return None, True
    if reached_edge:
        table.cite(table.ruleset.ruling("marker-at-the-edge"), "It stops at the edge of the table.")
    return edges, False


def _moved(edges: EdgeDistances, distance: float, hour: int) -> tuple[EdgeDistances, bool]:
    """The marker as far along its line as the table goes, and whether that cut the move short."""
    # Rounding keeps a half and a nought exact, and the receipt the same on every machine.
    across, along = (round(part(tau * hour / CLOCK), 9) for part in (sin, cos))
    closing = {"ahead": along, "right": across, "behind": -along, "left": -across}
    gaps: dict[str, float] = vars(edges)
    travelled = min(distance, *(gaps[edge] / rate for edge, rate in closing.items() if rate > 0))
    moved = {edge: abs(round(gaps[edge] - rate * travelled, 2)) for edge, rate in closing.items()}
    return EdgeDistances.model_construct(None, **moved), travelled < distance
