"""`umpire lint`."""

from pathlib import Path
from typing import Annotated

import typer

from umpire.authoring import lint as linting
from umpire.cli.console import say, say_json
from umpire.cli.options import Data
from umpire.rulebook.faults import Severity

Folders = Annotated[
    list[Path] | None,
    typer.Argument(metavar="[DIR]...", help="Folders with rulesets at any depth. By default, the current one."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the report as JSON.")]


def lint(folders: Folders = None, data: Data = None, as_json: AsJson = False) -> None:
    """Check house rules, and report every problem with its file, its line and a suggestion."""
    report, faults = linting.lint([*(folders or ()), *(data or ())] or [Path()])
    if as_json:
        say_json(report.as_json())
    else:
        for fault in faults:
            say(fault, "red" if fault.severity is Severity.ERROR else "yellow")
        counts = {each.words: sum(fault.severity is each for fault in faults) for each in Severity}
        found = ", ".join(f"{count} {word}{'s' * (count != 1)}" for word, count in counts.items() if count)
        say(f"{found or 'No problems'} in {', '.join(filter(None, report.rulesets)) or 'the folder'}.", "bold")
    raise typer.Exit(0 if report.valid else 1)
