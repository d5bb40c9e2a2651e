"""`umpire operations`."""

from typing import Annotated

import typer

from umpire.cli.console import say, say_table
from umpire.cli.options import Data
from umpire.facade import load_referee
from umpire.wire.schemas import described_fields


def operations(
    name: Annotated[str | None, typer.Argument(metavar="[OPERATION]", help="The one whose input to show.")] = None,
    ruleset: Annotated[str | None, typer.Option("--ruleset", "-r", help="List only those that it offers.")] = None,
    data: Data = None,
) -> None:
    """List the operations, or the input fields of one."""
    referee = load_referee(data or ())
    if name:
        operation = referee.operation(name)
        say(operation.description.replace("\n", " "))
        say_table(("Field", "Type", "Meaning"), described_fields(operation.input))
    else:
        listed = referee.offered(referee.library.ruleset(ruleset)) if ruleset else referee.operations.values()
        say_table(("Operation", "What it does"), ((each.name, each.summary) for each in listed))
