"""The move that jetbikes and jet packs may make after acting."""

from collections.abc import Iterable

from umpire.engine.documents import Due
from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.games.coc.engagement import combat_due
from umpire.games.coc.moving.route import MoveRoll, slowed_by
from umpire.games.coc.rulings import cite_ruling
from umpire.games.inputs import MovementTypes, Shock
from umpire.games.subject import movement_types
from umpire.rulebook.movement import MovementType
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.model import Inches, Model


class AssaultMoveInput(Model):
    """A unit that has finished its action."""

    movement_types: MovementTypes = ()
    """Its movement types. One of them has to have an assault move."""
    shock: Shock = 0
    """The shock that it has."""
    enemy_distance: Inches | None = None
    """How far off the enemy is that it means to engage."""
    turbo_boosted: bool = False
    """Whether its action was a turbo boost, which keeps it out of engagement range."""


class AssaultMoveOutcome(Model):
    """How far the assault move goes."""

    distance: int
    """The inches that the unit may move."""
    engages: bool
    """True if it reaches engagement range of the enemy at `enemyDistance`."""
    due: tuple[Due, ...]
    """The close combat, if it engages."""


def assault_move_type(ruleset: Ruleset, ids: Iterable[str]) -> MovementType | None:
    """The movement type that gives a unit an assault move."""
    return next((each for each in movement_types(ruleset, ids) if each.assault_move), None)


@operation("assault-move", offered_with="assault-move-roll")
def assault_move(request: AssaultMoveInput, table: Table) -> AssaultMoveOutcome:
    """Roll for the extra move that a jetbike or a jet pack unit may make after its action."""
    mover = assault_move_type(table.ruleset, request.movement_types)
    if not mover or not mover.assault_move:
        text = "This unit has no movement type with an assault move."
        table.forbid(table.ruleset.rule("movement-conversion"), "NO_ASSAULT_MOVE", text, "/movementTypes")
    shock = request.shock if cite_ruling(table, "assault-move-roll").switch("slowedByShock") else 0
    distance = MoveRoll(mover, mover.assault_move, slowed_by(table.ruleset, shock)).roll(table)
    table.note(mover, "TOTAL", f'With its assault move of {mover.assault_move} it may go {distance}".', total=distance)
    combat = combat_due(table, request.enemy_distance, distance, turbo_boosted=request.turbo_boosted)
    return AssaultMoveOutcome(distance=distance, engages=bool(combat), due=combat)
