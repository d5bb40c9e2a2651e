"""`umpire stratagem-worth`."""

from pathlib import Path
from typing import Annotated

import typer

from umpire.analysis.worth.valuation import Valuation
from umpire.cli.console import say, say_json, say_table, with_progress
from umpire.cli.options import AsJson, Data, read_roster
from umpire.facade import load_referee
from umpire.wire.documents import JsonObject


def stratagem_worth(
    army: Annotated[Path, typer.Argument(metavar="ROSTER", help="Your roster.")],
    opponent: Annotated[Path, typer.Argument(metavar="OPPONENT", help="Your opponent's roster.")],
    ruleset: Annotated[str, typer.Option("--ruleset", "-r", help="An id, or id@version.")] = "mayhem-40k",
    data: Data = None,
    as_json: AsJson = False,
) -> None:
    """Show the points that one use of each stratagem destroys or saves, in its best case."""
    referee = load_referee(data or ())
    rules = referee.library.ruleset(ruleset)
    files = {"army": army, "opponent": opponent}
    armies = {side: read_roster(file, rules).as_json(defaults=False) for side, file in files.items()}
    valuation = Valuation(referee, {"ruleset": ruleset, **armies})
    answer = valuation.answer(with_progress(filter(None, valuation), len(valuation.stratagems), "Pricing"))
    if as_json:
        say_json(answer)
    elif not answer["items"]:
        say(f"{rules.id} has no stratagems.")
    else:
        items = sorted(answer["items"], key=lambda item: 1 if item["pointsPerUse"] is None else -item["pointsPerUse"])
        say_table(("Stratagem", "Points", "Basis"), map(_row, items), "What one use is worth, in its best case")


def _row(item: JsonObject) -> tuple[str, str, str]:
    points = "-" if item["pointsPerUse"] is None else f"{item['pointsPerUse']:.1f}"
    gaps = f" Not applied: {', '.join(item['notApplied'])}." if item["notApplied"] else ""
    return item["name"], points, item["basis"] + gaps
