"""The `umpire` command. A module here that has a function of its own name is a subcommand."""

import importlib
import pkgutil
import sys
from collections.abc import Sequence

import typer

from umpire.cli.console import complain
from umpire.wire.errors import UmpireError


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a subcommand. A refusal goes to standard error, with the exit status 2."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback(help="Play the rules of Mayhem 40k and Chain of Command 40k, and check that others did.")(lambda: None)
    for found in pkgutil.iter_modules(__path__):
        if command := getattr(importlib.import_module(f"{__name__}.{found.name}"), found.name, None):
            app.command()(command)
    try:
        app(arguments, prog_name="umpire")
    except UmpireError as error:
        complain(error)
        sys.exit(2)
