"""`umpire vectors`."""

import json
import sys
from contextlib import nullcontext
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from umpire.authoring.vectors import Suite
from umpire.cli.console import say
from umpire.cli.options import Data
from umpire.cli.output_files import output_file
from umpire.facade import load_referee
from umpire.wire.documents import plain
from umpire.wire.errors import Malformed

_MAX_SEED = 200

Count = Annotated[int, typer.Option("--count", "-n", min=1, max=10**9, help="How many vectors to write.")]
Seed = Annotated[str, typer.Option(help="Any text. The same seed gives the same suite.")]
Rulesets = Annotated[list[str] | None, typer.Option("--ruleset", "-r", help="Only this ruleset. Repeatable.")]
Operations = Annotated[list[str] | None, typer.Option("--operation", help="Only this operation. Repeatable.")]
Output = Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="By default, standard output.")]


def vectors(
    count: Count = 1000,
    seed: Seed = "umpire",
    rulesets: Rulesets = None,
    operations: Operations = None,
    output: Output = None,
    data: Data = None,
) -> None:
    """Write a conformance suite as JSON Lines, to test another rules engine against."""
    if len(plain(seed)) > _MAX_SEED:
        raise Malformed.at("", "TOO_LONG", f"The seed may have up to {_MAX_SEED} characters.")
    suite = Suite(load_referee(data or ()), seed, rulesets or (), operations or ())
    with output_file(output) if output and str(output) != "-" else nullcontext(sys.stdout) as file:
        file.writelines(json.dumps(vector, separators=(",", ":")) + "\n" for vector in islice(suite, count))
    if count < suite.covering_size:
        say(f"umpire: it takes {suite.covering_size} vectors to cover every operation.", "yellow", stderr=True)
