"""The patrol phase: moving markers, and placing jump-off points behind them."""

from typing import Annotated

from pydantic import Field

from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.wire.model import Inches, Model

Markers = Annotated[int, Field(ge=1, le=20)]


class PatrolMoveInput(Model):
    """One move of a patrol marker. A distance that is left out is not checked."""

    distance: Inches
    """How far the marker moves."""
    friend_distance: Inches | None = None
    """The longest link in its side's chain of markers, after the move."""
    enemy_distance: Inches | None = None
    """How far it ends from the nearest enemy marker."""
    locked: bool = False
    """Whether it is locked already."""
    enemy_locked: bool = False
    """Whether that enemy marker is locked already."""
    free_markers: Markers | None = None
    """How many of its side's markers are not locked before the move, itself included."""
    opponent_free_markers: Markers | None = None
    """How many of the opponent's are not."""


class PatrolMoveOutcome(Model):
    """What a patrol marker's move did."""

    locks: bool
    """True if it and the enemy marker are now locked."""
    phase_ends: bool
    """True if one side has no free marker left, so that the patrol phase is over."""


@operation("patrol-move", offered_with="patrol-chain", rolls=False)
def patrol_move(request: PatrolMoveInput, table: Table) -> PatrolMoveOutcome:
    """Check a patrol marker's move, and see whether it locks."""
    _check_move(request, table)
    rule = table.ruleset.rule("patrol-phase")
    text = f'The marker moves {request.distance:g}", of the {rule.number("move")}" allowed.'
    table.cite(rule, text, distance=request.distance)
    if request.friend_distance is not None:
        chain = table.ruleset.rule("patrol-chain")
        text = f'Its chain holds: {request.friend_distance:g}", of the {chain.number("inches")}" allowed.'
        table.cite(chain, text, distance=request.friend_distance)
    locks = request.enemy_distance == rule.number("lock")
    if locks:
        table.cite(rule, f'It is {rule.number("lock")}" from an enemy marker, so both are locked.', locks=True)
    ends = locks and (request.free_markers == 1 or (request.opponent_free_markers == 1 and not request.enemy_locked))
    if ends:
        table.cite(rule, "All of one side's markers are locked, so the patrol phase ends.", phaseEnds=True)
    return PatrolMoveOutcome(locks=locks, phase_ends=ends)


def _check_move(request: PatrolMoveInput, table: Table) -> None:
    rule, chain = table.ruleset.rule("patrol-phase"), table.ruleset.rule("patrol-chain")
    if request.locked:
        table.flag(rule, "MARKER_LOCKED", "A locked marker cannot move.", "/locked")
    if request.distance > (most := rule.number("move")):
        table.flag(rule, "TOO_FAR", f'A patrol marker moves at most {most}".', "/distance")
    if (request.friend_distance or 0) > (most := chain.number("inches")):
        table.flag(chain, "CHAIN_BROKEN", f'A marker must stay within {most}" of the next.', "/friendDistance")
    if request.enemy_distance is not None and request.enemy_distance < (least := rule.number("lock")):
        table.flag(rule, "TOO_NEAR", f'A marker has to stop {least}" from an enemy marker.', "/enemyDistance")
    for path, free in (("/freeMarkers", request.free_markers), ("/opponentFreeMarkers", request.opponent_free_markers)):
        if (free or 0) > (most := rule.number("mostMarkers")):
            table.flag(rule, "TOO_MANY_MARKERS", f"A side has at most {most} patrol markers.", path)
    table.stop_if_flagged()


class JumpOffPointInput(Model):
    """Where a player wants a jump-off point."""

    marker_distance: Inches
    """How far it is behind the patrol marker."""
    in_the_open: bool = False
    """Whether the spot is out of cover."""
    outside_wedge: bool = False
    """Whether it is outside the wedge made by lines through the marker from the two nearest enemy markers."""


class JumpOffPointOutcome(Model):
    """A jump-off point on the table."""

    placed: bool
    """True. A spot that will not do is ILLEGAL."""


@operation("jump-off-point", offered_with="placing-jump-off-points", rolls=False)
def jump_off_point(request: JumpOffPointInput, table: Table) -> JumpOffPointOutcome:
    """Check the placing of a jump-off point."""
    rule = table.ruleset.rule("placing-jump-off-points")
    if request.marker_distance < (least := rule.number("behind")):
        text = f'A jump-off point has to be {least}" or more behind its marker.'
        table.flag(rule, "TOO_NEAR", text, "/markerDistance")
    if request.in_the_open and rule.switch("inCover"):
        table.flag(rule, "NOT_IN_COVER", "A jump-off point has to be in cover.", "/inTheOpen")
    if request.outside_wedge and rule.switch("insideWedge"):
        table.flag(rule, "OUTSIDE_WEDGE", "A jump-off point has to be inside its marker's wedge.", "/outsideWedge")
    table.stop_if_flagged()
    text = f'The jump-off point is placed {request.marker_distance:g}" behind its marker.'
    table.cite(rule, text, distance=request.marker_distance)
    return JumpOffPointOutcome(placed=True)
