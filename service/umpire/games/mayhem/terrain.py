"""How much terrain goes on the table."""

from math import ceil
from typing import Annotated

from pydantic import Field

from umpire.dice import counting
from umpire.dice.notation import parse
from umpire.dice.rolling import listed
from umpire.engine.operation import Counted, operation
from umpire.engine.table import Table
from umpire.games.effects import Effects
from umpire.games.inputs import WithStratagems
from umpire.games.mayhem.players import TwoPlayers, dice_off
from umpire.games.values import positive
from umpire.wire.model import Model

TableSide = Annotated[float, Field(ge=1, le=480)]


class TerrainInput(WithStratagems):
    """An empty table."""

    table_width: TableSide
    """Its width in inches."""
    table_depth: TableSide
    """Its depth in inches."""
    players: TwoPlayers | None = None
    """The two players' names, to dice off for who places first."""


class TerrainOutcome(Model):
    """The terrain to place."""

    pieces: tuple[int, ...]
    """The pieces for each section, row by row."""
    total: int
    """The pieces in all."""
    places_first: str | None
    """Who places the first piece, after which the players alternate. Null if no players were given."""


def _sections(request: TerrainInput, table: Table) -> int:
    ruling = table.ruleset.ruling("terrain-sections")
    side = positive(ruling, "inches")
    across, down = ceil(request.table_width / side), ceil(request.table_depth / side)
    size = f'{request.table_width:g}" by {request.table_depth:g}"'
    text = f'A table of {size} divides into {across} by {down} sections of {side}", counting part sections.'
    table.cite(ruling, text, across=across, down=down, sections=across * down)
    return across * down


def _count(request: TerrainInput, table: Table) -> Counted:
    expression = parse(f"{_sections(request, table)}D{_most_pieces(table)}")
    table.spend(counting.cost(expression))
    return {"total": counting.distribution(expression)}


def _most_pieces(table: Table) -> int:
    return positive(table.ruleset.rule("table-set-up"), "mostPieces")


def _roll_pieces(table: Table, sections: int) -> list[int]:
    rule, most = table.ruleset.rule("table-set-up"), _most_pieces(table)
    halved = most == 3
    faces = table.throw(rule, sections, f"Terrain, a D{most} for each section", sides=6 if halved else most)
    pieces = [ceil(face / 2) for face in faces] if halved else faces
    if halved:
        text = f"Terrain: rolled {listed(faces)}, each halved and rounded up."
        table.note(table.ruleset.ruling("d3"), "ROLL", text, scores=list(pieces))
    text = f"The pieces of terrain, section by section, are {listed(pieces)}: {sum(pieces)} in all."
    table.note(rule, "TOTAL", text, pieces=list(pieces), total=sum(pieces))
    return pieces


@operation("terrain", offered_with="table-set-up", count=_count)
def terrain(request: TerrainInput, table: Table) -> TerrainOutcome:
    """Roll for the terrain in each section of the table, and for who starts placing it."""
    with Effects(table, request):
        pieces = _roll_pieces(table, _sections(request, table))
        rule = table.ruleset.rule("table-set-up")
        first = dice_off(table, rule, request.players, "To place terrain first") if request.players else None
        return TerrainOutcome(pieces=tuple(pieces), total=sum(pieces), places_first=first)
