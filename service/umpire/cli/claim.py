"""`umpire claim`."""

from pathlib import Path
from typing import Annotated

import typer

from umpire.authoring.batches import Checked
from umpire.authoring.claims import check_claim
from umpire.authoring.streams import Item
from umpire.cli.options import AsJson, Data, read_file
from umpire.cli.verdicts import show_verdict
from umpire.facade import load_referee
from umpire.wire.documents import read_json

_MAX_BYTES = 4 * 2**20

File = Annotated[Path, typer.Argument(help="A claim as JSON, or - for standard input.")]


def claim(file: File, data: Data = None, as_json: AsJson = False) -> None:
    """Check an outcome that you worked out yourself, and see which fields differ and why."""
    document = read_json(read_file(file, _MAX_BYTES))
    verdict = check_claim(load_referee(data or ()), document)
    raise typer.Exit(show_verdict(Checked(Item(str(file), 1, document), "claim", verdict), as_json=as_json))
