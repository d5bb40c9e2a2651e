"""`umpire init`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from umpire.authoring.new_ruleset import RECORDS, start
from umpire.cli.console import say
from umpire.cli.options import Data
from umpire.facade import load_referee

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The folder to write. It is made if need be.")]
Extends = Annotated[list[str], typer.Option(metavar="RULESET", help="The ruleset to build on. Repeatable.")]
RulesetId = Annotated[str | None, typer.Option("--id", help="The new ruleset's id. By default, the folder's name.")]


def init(folder: Folder, extends: Extends, id: RulesetId = None, data: Data = None) -> None:
    """Start a folder of house rules."""
    manifest = start(folder, extends, load_referee(data or ()).library, id)
    say(f"Started {manifest.id}@{manifest.version}, which extends {' and '.join(manifest.extends)}.")
    say(f"Write your changes in {folder / RECORDS}, and check them with `umpire lint {shlex.quote(str(folder))}`.")
