"""`umpire verify`."""

from pathlib import Path
from typing import Annotated

import typer

from umpire.cli.options import AsJson, Data
from umpire.cli.verdicts import check_files

Files = Annotated[
    list[Path] | None,
    typer.Argument(metavar="[FILE]...", help="JSON, JSON Lines, folders of them, or - for standard input."),
]
JUnit = Annotated[Path | None, typer.Option("--junit", metavar="FILE", help="Also write a report in JUnit XML.")]


def verify(files: Files = None, data: Data = None, as_json: AsJson = False, junit: JUnit = None) -> None:
    """Check receipts, claims and exported matches by playing them again, with no server."""
    raise typer.Exit(check_files(files or [], data or [], as_json=as_json, junit=junit))
