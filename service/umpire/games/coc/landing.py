"""What follows a deep strike, once the players have measured where it came down."""

from enum import auto

from umpire.engine.documents import Due, Side
from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.games.coc.engagement import combat_due
from umpire.games.wh40k.shooting.inputs import Overwatch
from umpire.wire.model import Code, Inches, Model


class DeploymentEdge(Code):
    """A table edge, as the unit's player sees it. CHOICE is the left or the right, as that player likes."""

    LEFT = auto()
    RIGHT = auto()
    CHOICE = auto()
    OWN = auto()
    OPPONENT = auto()


class LeavingEdge(Code):
    """The table edge that a unit scattered off, as its player sees it."""

    LEFT = auto()
    RIGHT = auto()
    OWN = auto()
    OPPONENT = auto()


class DeepStrikeLandingInput(Model):
    """Where a deep strike came down."""

    off_table_by: LeavingEdge | None = None
    """The edge that it scattered off, if it did."""
    drop_pod: bool = False
    """Whether the unit is in a drop pod."""
    enemy_distance: Inches | None = None
    """How far it is from the nearest enemy."""
    enemy_on_overwatch: bool = False
    """Whether an enemy unit on overwatch can fire at it."""


class DeepStrikeLandingOutcome(Model):
    """What becomes of a unit that has deep struck."""

    on_table: bool
    """True if it has landed. It may then fire, but not move."""
    pod_lost: bool
    """True if its drop pod is lost."""
    engages: bool
    """True if it is near enough to an enemy to start a close combat."""
    due: tuple[Due, ...]
    """Overwatch fire and then the close combat, or its deployment in a later phase."""


@operation("deep-strike-landing", offered_with="landing", rolls=False)
def deep_strike_landing(request: DeepStrikeLandingInput, table: Table) -> DeepStrikeLandingOutcome:
    """See what follows a deep strike: overwatch, a close combat, or a return from beyond the table's edge."""
    if request.off_table_by:
        return _off_the_table(request.off_table_by, request.drop_pod, table)
    rule = table.ruleset.rule("landing")
    table.cite(rule, "The unit has landed, and counts as having just deployed: it may fire, but not move.")
    fire: tuple[Due, ...] = ()
    if request.enemy_on_overwatch and rule.switch("overwatchFires"):
        table.cite(rule, "Enemies on overwatch may fire at it before anything else happens.")
        fire = (Due.of("shooting", rule, {"overwatch": Overwatch.ON_WATCH}, side=Side.OPPONENT),)
    combat = combat_due(table, request.enemy_distance)
    if combat:
        table.cite(rule, "It may start a close combat, and its target may fire overwatch as against any charge.")
    return DeepStrikeLandingOutcome(on_table=True, pod_lost=False, engages=bool(combat), due=fire + combat)


def _off_the_table(edge: LeavingEdge, drop_pod: bool, table: Table) -> DeepStrikeLandingOutcome:
    rule, pods = table.ruleset.rule("scattering-off-the-table"), table.ruleset.rule("drop-pods")
    lost = drop_pod and pods.switch("lostOffTable")
    if lost:
        table.cite(pods, "The drop pod is lost, but its passengers are not.", podLost=True)
    text = f"The unit has left the table. From the next phase it can try to come back by the same edge ({edge.words})."
    table.cite(rule, text, edge=edge)
    due = Due.of("deployment", rule, {"method": "OUTFLANK", "returningBy": edge})
    return DeepStrikeLandingOutcome(on_table=False, pod_lost=lost, engages=False, due=(due,))
