"""The `umpire` command. A module here that has a function of its own name is a subcommand."""

import importlib
import pkgutil
import sys
from collections.abc import Sequence
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption

from umpire.cli.console import say_error
from umpire.wire.errors import UmpireError


def _without_flag_types(parameters: list[Any]) -> list[Any]:
    """Typer's help shows `<bool>` beside a flag, as if it took a value."""
    for each in parameters:
        if isinstance(each, TyperOption) and each.is_flag:
            each.metavar = ""
    return parameters


class _Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _without_flag_types(super().get_params(ctx))


class _Commands(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _without_flag_types(super().get_params(ctx))


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a subcommand. A refusal goes to standard error, with the exit status 2."""
    app = typer.Typer(cls=_Commands, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback(help="Play the rules of Mayhem 40k and Chain of Command 40k, and check that others did.")(lambda: None)
    for found in pkgutil.iter_modules(__path__):
        if command := getattr(importlib.import_module(f"{__name__}.{found.name}"), found.name, None):
            app.command(cls=_Command)(command)
    try:
        app(arguments, prog_name="umpire")
    except UmpireError as error:
        say_error(error)
        sys.exit(2)
