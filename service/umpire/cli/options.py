"""The options that several commands share, and reading the files that they name."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from umpire.cli.console import say
from umpire.games.wh40k.army import Army
from umpire.rosters.importing import import_roster
from umpire.rosters.limits import MAX_UPLOAD
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.errors import TooLarge, UmpireError, Unreadable

Data = Annotated[
    list[Path] | None,
    typer.Option("--data", envvar="UMPIRE_DATA", metavar="DIR", help="A folder of house rules. Repeatable."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the REST body.")]


def read_file(path: Path, limit: int) -> bytes:
    """A file's bytes, or standard input's for `-`."""
    try:
        if str(path) == "-":
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with path.open("rb") as file:
                data = file.read(limit + 1)
    except OSError as error:
        raise Unreadable("UNREADABLE_FILE", f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > limit:
        raise TooLarge("TOO_LARGE", f"{path} is larger than the limit of {limit:,} bytes.")
    return data


def read_roster(path: Path, ruleset: Ruleset) -> Army:
    """Import a roster. An error names the file, since a command may have been given two."""
    data = read_file(path, MAX_UPLOAD)
    try:
        army = import_roster(data, ruleset)
    except UmpireError as error:
        raise UmpireError(error.code, f"{path}: {error.detail}") from None
    if army.warnings:
        count = len(army.warnings)
        say(
            f"umpire: {path} has {count} warning{'s' * (count > 1)}, which `umpire roster` lists.",
            "yellow",
            stderr=True,
        )
    return army
