"""A comparison as a shaded table."""

from collections.abc import Iterable
from enum import StrEnum
from typing import TYPE_CHECKING

from umpire.cli.console import say, text
from umpire.wire.documents import JsonObject
from umpire.wire.errors import Malformed

if TYPE_CHECKING:
    from rich.text import Text


class Figure(StrEnum):
    POINTS = "points"
    PER_100 = "per-100"
    CASUALTIES = "casualties"
    WOUNDS = "wounds"
    DESTROY = "destroy"
    SHOCK = "shock"
    LOSSES = "losses"
    WIN = "win"


# The cell's field, its title and its format.
_FIGURES = {
    Figure.POINTS: ("pointsDestroyed", "Mean points destroyed", ".1f"),
    Figure.PER_100: ("pointsPer100", "Mean points destroyed for each 100 spent", ".1f"),
    Figure.CASUALTIES: ("casualties", "Mean casualties", ".2f"),
    Figure.WOUNDS: ("wounds", "Mean unsaved wounds, or damaging hits on a vehicle", ".2f"),
    Figure.DESTROY: ("destroyChance", "Chance to destroy the target", ".0%"),
    Figure.SHOCK: ("shock", "Mean shock", ".2f"),
    Figure.LOSSES: ("pointsLost", "Mean points that the attacker loses", ".1f"),
    Figure.WIN: ("winChance", "Chance that the attacker wins", ".0%"),
}
# The blocks say the same as the colours, for a terminal or a file that has none.
_SHADES = ((" ", ""), ("░", "on grey23"), ("▒", "on dark_orange3"), ("▓", "on red3"))
_NAME_WIDTH = 22
_CELL_WIDTH = 9


def show_heat_map(comparison: JsonObject, figure: Figure, situation: str) -> None:
    """A row for each attacker and variant. Targets that do not fit the terminal go on in further tables."""
    from rich import box
    from rich.console import Console
    from rich.table import Table

    field, title, form = _FIGURES[figure]
    cells = {(cell["attackerId"], cell["targetId"], cell["variant"]): cell for cell in comparison["cells"]}
    values = [cell[field] for cell in cells.values() if cell[field] is not None]
    if not values and any(cell["input"] for cell in cells.values()):
        detail = f"There is no figure for {figure} in {comparison['operation']} under {comparison['ruleset']['id']}."
        raise Malformed.at("--show", "UNKNOWN_VALUE", detail)
    say(f"{title}: {comparison['operation']} in {comparison['ruleset']['id']}", "bold")
    say(situation)
    console, targets, highest = Console(), comparison["targets"], max(values, default=0)
    across = max((console.width - _NAME_WIDTH - 1) // (_CELL_WIDTH + 2), 1)
    for start in range(0, len(targets), across):
        shown = targets[start : start + across]
        table = Table(box=box.SIMPLE_HEAD, padding=(0, 1, 0, 0), pad_edge=False, show_edge=False)
        table.add_column("", width=_NAME_WIDTH, overflow="fold")
        for target in shown:
            table.add_column(text(target["name"]), justify="right", width=_CELL_WIDTH, overflow="ellipsis")
        for attacker in comparison["attackers"]:
            for index, variant in enumerate(comparison["variants"]):
                row = (cells[attacker["unitId"], target["unitId"], variant["name"]] for target in shown)
                heading = text(f"  {variant['name']}", "dim") if index else text(attacker["name"])
                table.add_row(heading, *(_entry(cell, field, form, highest) for cell in row))
        say()
        console.print(table)
    say()
    _show_notes(cells.values())


def _entry(cell: JsonObject, field: str, form: str, highest: float) -> "Text":
    if cell[field] is None:
        return text("-  ", "dim")
    block, background = _SHADES[min(int(len(_SHADES) * cell[field] / (highest or 1)), len(_SHADES) - 1)]
    words = f"{cell[field]:{form}}{'*' if cell['notApplied'] else ' '}{block}"
    # Rich drops the spaces that end a cell, which would push its number out of line.
    return text(words.replace(" ", "\N{NO-BREAK SPACE}"), background and f"bright_white {background}")


def _show_notes(cells: Iterable[JsonObject]) -> None:
    reasons: dict[str, None] = {}
    not_applied: set[str] = set()
    for cell in cells:
        not_applied.update(cell["notApplied"])
        if cell["reason"]:
            reasons[cell["reason"]] = None
    say(
        "Shading: "
        + ", ".join(f"{block} from {n}/{len(_SHADES)}" for n, (block, _) in enumerate(_SHADES) if n)
        + " of the highest figure.",
        "dim",
    )
    for reason in reasons:
        say(f"- {reason}", "dim")
    if not_applied:
        say(f"* Not applied, so the figure may be off: {', '.join(sorted(not_applied))}", "yellow")
