"""The end of a turn, step by step."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from umpire.engine.documents import Due, Side
from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.games.coc.force_morale import Setback
from umpire.games.inputs import Shock
from umpire.games.wh40k.army import MAX_UNITS
from umpire.games.wh40k.leadership import is_pinned
from umpire.games.wh40k.leadership_roll import Leadership
from umpire.games.wh40k.rank import OrderKind, Rank
from umpire.rulebook.rules import Chart
from umpire.wire.errors import Malformed
from umpire.wire.model import Model, Name

JumpOffPoints = Annotated[int, Field(ge=0, le=20)]


class UnitAtTurnEnd(Model):
    """A unit or a leader on the table."""

    name: Name
    """Its name."""
    side: Side = Side.ACTING
    """Whose it is."""
    kind: OrderKind = OrderKind.SQUAD
    """What it is."""
    with_junior_leader: bool = False
    """Whether a junior leader is with it, and would rout with it."""
    leadership: Leadership | None = None
    """Its Leadership, unmodified. A pinned unit needs it."""
    shock: Shock = 0
    """Its shock."""
    pinned: bool = False
    """Whether it is pinned."""
    broken: bool = False
    """Whether it is broken."""
    rallied: bool = False
    """Whether it has passed a test to rally since it broke."""

    @property
    def rank(self) -> Rank:
        return Rank(self.kind)


class TurnEndInput(Model):
    """The table as a turn ends."""

    units: Annotated[tuple[UnitAtTurnEnd, ...], Field(max_length=2 * MAX_UNITS)] = ()
    """Both sides' units. Those that are neither pinned nor broken can be left out."""
    jump_off_points_lost: JumpOffPoints = 0
    """How many of the acting player's jump-off points the enemy has captured."""
    opponent_jump_off_points_lost: JumpOffPoints = 0
    """How many of the opponent's have been captured."""


class UnitAfterTurn(Model):
    """A unit as the next turn starts."""

    name: str
    """Its name."""
    side: Side
    """Whose it is."""
    pinned: bool
    """True if it is still pinned."""
    broken: bool
    """True if it is still broken."""
    routed: bool
    """True if it has left the table."""


class TurnEndOutcome(Model):
    """What the turn's end did."""

    steps: tuple[str, ...]
    """The codes of the rows of the `turn-end` table, in order."""
    units: tuple[UnitAfterTurn, ...]
    """The units, in the order given."""
    due: tuple[Due, ...]
    """The force morale rolls, and the new psychic pools."""


@operation("turn-end", offered_with="pinned-threshold", rolls=False)
def turn_end(request: TurnEndInput, table: Table) -> TurnEndOutcome:
    """Go through the end of a turn in order: who stays pinned, who routs, and which rolls fall due."""
    for index, unit in enumerate(request.units):
        if unit.pinned and unit.leadership is None:
            detail = "A pinned unit needs its Leadership, to see whether it stays pinned."
            raise Malformed.at(f"/input/units/{index}/leadership", "MISSING_FIELD", detail)
    chart = table.ruleset.chart("turn-end")
    units = [
        UnitAfterTurn(name=unit.name, side=unit.side, pinned=unit.pinned, broken=unit.broken, routed=False)
        for unit in request.units
    ]
    due: list[Due] = []
    for row in chart.rows:
        table.note(chart, "TURN_END", row.summary, result=row.result)
        match row.result:  # Any other step is only read out.
            case "REMOVE_CAPTURED_POINTS":
                due += [_setback(chart, Side.ACTING, Setback.JUMP_OFF_POINT_LOST)] * request.jump_off_points_lost
                theirs = request.opponent_jump_off_points_lost
                due += [_setback(chart, Side.OPPONENT, Setback.JUMP_OFF_POINT_LOST)] * theirs
            case "CHECK_PINNED":
                units = [_check_pinned(table, sent, unit) for sent, unit in zip(request.units, units, strict=True)]
            case "ROUT_BROKEN":
                units = [_rout_if_broken(table, sent, unit) for sent, unit in zip(request.units, units, strict=True)]
            case "TEST_FOR_LEADERS":
                routed = (sent for sent, unit in zip(request.units, units, strict=True) if unit.routed)
                due += [_setback(chart, sent.side, each) for sent in routed for each in _leaders_routing(sent)]
            case "NEW_PSYCHIC_POOLS":
                due.append(Due.of("psychic-pool", table.ruleset.rule("psychic-pool")))
    return TurnEndOutcome(steps=tuple(row.result for row in chart.rows), units=tuple(units), due=tuple(due))


def _check_pinned(table: Table, sent: UnitAtTurnEnd, unit: UnitAfterTurn) -> UnitAfterTurn:
    if not (sent.pinned and sent.leadership):
        return unit
    stays = is_pinned(table, sent.leadership, sent.shock)
    state = "stays pinned" if stays else "is no longer pinned"
    text = f"{sent.name}, with {sent.shock} shock and Leadership {sent.leadership}, {state}."
    table.cite(table.ruleset.chart("turn-end"), text, unit=sent.name, pinned=stays)
    return unit.model_copy(update={"pinned": stays})


def _rout_if_broken(table: Table, sent: UnitAtTurnEnd, unit: UnitAfterTurn) -> UnitAfterTurn:
    if not sent.broken:
        return unit
    routs = not sent.rallied
    fate = "was not rallied, and routs" if routs else "was rallied, and acts normally from now on"
    table.cite(table.ruleset.rule("broken"), f"{sent.name} {fate}.", unit=sent.name, routed=routs)
    return unit.model_copy(update={"pinned": unit.pinned and not routs, "broken": routs, "routed": routs})


def _leaders_routing(unit: UnitAtTurnEnd) -> Iterator[Setback]:
    if unit.rank is Rank.SENIOR_LEADER:
        yield Setback.SENIOR_LEADER_ROUTS
    if unit.rank is Rank.JUNIOR_LEADER or unit.with_junior_leader:
        yield Setback.JUNIOR_LEADER_ROUTS


def _setback(chart: Chart, side: Side, setback: Setback) -> Due:
    return Due.of("force-morale", chart, {"setback": setback}, side=side)
