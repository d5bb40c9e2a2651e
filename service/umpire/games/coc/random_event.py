"""What four sixes on the command dice bring."""

from umpire.engine.documents import Due, Side
from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.games.coc.deployment import deployment
from umpire.games.coc.force_morale import Morale
from umpire.games.coc.rulings import note_base_table
from umpire.wire.model import Model


class RandomEventInput(Model):
    """The player who rolled the sixes."""

    morale: Morale | None = None
    """That player's force morale, to have any gain added to it."""


class RandomEventOutcome(Model):
    """The event, and the numbers that it changes."""

    event: str
    """The code of its row in the `random-events` table."""
    morale_gained: int
    """What it adds to the player's force morale."""
    morale: int | None
    """That force morale afterwards, if the input gave it."""
    halted_phases: int
    """The phases, this one included, in which nothing moves."""
    sight: int | None
    """How far anyone can see for the rest of the turn. Null if that is unchanged."""
    due: tuple[Due, ...]
    """The deployment that the opponent is forced to make."""


@operation("random-event", offered_with="random-events")
def random_event(request: RandomEventInput, table: Table) -> RandomEventOutcome:
    """Roll for a random event."""
    note_base_table(table)
    chart = table.ruleset.chart("random-events")
    _, row = table.roll_on(chart, "Random event")
    forced = row.result == "FORCED_DEPLOYMENT" and deployment.offered_by(table.ruleset)
    gained = row.numbers.get("moraleGained", 0)
    return RandomEventOutcome(
        event=row.result,
        morale_gained=gained,
        morale=None if request.morale is None else request.morale + gained,
        halted_phases=row.numbers.get("haltedPhases", 0),
        sight=row.numbers.get("sight"),
        due=(Due.of("deployment", chart, side=Side.OPPONENT),) if forced else (),
    )
