"""`umpire roll`."""

import json
from typing import Annotated

import typer

from umpire.cli.options import AsJson, Data
from umpire.cli.request import Faces, Seed
from umpire.cli.resolve import resolve


def roll(
    expression: Annotated[list[str], typer.Argument(metavar="EXPRESSION", help="Dice notation, such as 2D6+6.")],
    ruleset: Annotated[str, typer.Option("--ruleset", "-r", help="The ruleset that the receipt names.")] = "mayhem-40k",
    faces: Faces = None,
    seed: Seed = None,
    data: Data = None,
    as_json: AsJson = False,
) -> None:
    """Roll dice notation."""
    resolve("roll", None, ruleset, json.dumps({"expression": " ".join(expression)}), faces, seed, data, as_json)
