"""The end of a turn, step by step."""

from collections.abc import Callable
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


class _TurnEnd:
    """A turn's end in progress. A step that has no method here is only read out."""

    def __init__(self, request: TurnEndInput, table: Table) -> None:
        self.request = request
        self.table = table
        self.chart = table.ruleset.chart("turn-end")
        self.pinned = [unit.pinned for unit in request.units]
        self.broken = [unit.broken for unit in request.units]
        self.routed = [False] * len(request.units)
        self.due: list[Due] = []

    def remove_captured_points(self) -> None:
        self._roll_for(Side.ACTING, *[Setback.JUMP_OFF_POINT_LOST] * self.request.jump_off_points_lost)
        self._roll_for(Side.OPPONENT, *[Setback.JUMP_OFF_POINT_LOST] * self.request.opponent_jump_off_points_lost)

    def check_pinned(self) -> None:
        for index, unit in enumerate(self.request.units):
            if unit.pinned and unit.leadership:
                self.pinned[index] = stays = is_pinned(self.table, unit.leadership, unit.shock)
                state = "stays pinned" if stays else "is no longer pinned"
                text = f"{unit.name}, with {unit.shock} shock and Leadership {unit.leadership}, {state}."
                self.table.cite(self.chart, text, unit=unit.name, pinned=stays)

    def rout_broken(self) -> None:
        rule = self.table.ruleset.rule("broken")
        for index, unit in enumerate(self.request.units):
            if unit.broken:
                self.broken[index] = self.routed[index] = routs = not unit.rallied
                self.pinned[index] &= not routs
                fate = "was not rallied, and routs" if routs else "was rallied, and acts normally from now on"
                self.table.cite(rule, f"{unit.name} {fate}.", unit=unit.name, routed=routs)

    def test_for_leaders(self) -> None:
        for unit, routed in zip(self.request.units, self.routed, strict=True):
            if routed and unit.rank is Rank.SENIOR_LEADER:
                self._roll_for(unit.side, Setback.SENIOR_LEADER_ROUTS)
            if routed and (unit.rank is Rank.JUNIOR_LEADER or unit.with_junior_leader):
                self._roll_for(unit.side, Setback.JUNIOR_LEADER_ROUTS)

    def renew_pools(self) -> None:
        rule = self.table.ruleset.rule("psychic-pool").ref
        self.due.append(Due(operation="psychic-pool", side=Side.ACTING, rule=rule, input={}))

    def _roll_for(self, side: Side, *setbacks: Setback) -> None:
        rule = self.chart.ref
        self.due += [Due(operation="force-morale", side=side, rule=rule, input={"setback": each}) for each in setbacks]


_STEPS: dict[str, Callable[[_TurnEnd], None]] = {
    "REMOVE_CAPTURED_POINTS": _TurnEnd.remove_captured_points,
    "CHECK_PINNED": _TurnEnd.check_pinned,
    "ROUT_BROKEN": _TurnEnd.rout_broken,
    "TEST_FOR_LEADERS": _TurnEnd.test_for_leaders,
    "NEW_PSYCHIC_POOLS": _TurnEnd.renew_pools,
}


@operation("turn-end", offered_with="pinned-threshold", rolls=False)
def turn_end(request: TurnEndInput, table: Table) -> TurnEndOutcome:
    """Go through the end of a turn in order: who stays pinned, who routs, and which rolls fall due."""
    for index, unit in enumerate(request.units):
        if unit.pinned and unit.leadership is None:
            detail = "A pinned unit needs its Leadership, to see whether it stays pinned."
            raise Malformed.at(f"/input/units/{index}/leadership", "MISSING_FIELD", detail)
    turn = _TurnEnd(request, table)
    for row in turn.chart.rows:
        table.note(turn.chart, "TURN_END", row.summary, result=row.result)
        if step := _STEPS.get(row.result):
            step(turn)
    units = (
        UnitAfterTurn(name=unit.name, side=unit.side, pinned=pinned, broken=broken, routed=routed)
        for unit, pinned, broken, routed in zip(request.units, turn.pinned, turn.broken, turn.routed, strict=True)
    )
    steps = tuple(row.result for row in turn.chart.rows)
    return TurnEndOutcome(steps=steps, units=tuple(units), due=tuple(turn.due))
