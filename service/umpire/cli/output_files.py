"""Files that a command writes."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from umpire.wire.errors import UmpireError


def write_to_stdout(content: str) -> None:
    """As a file would have it: in UTF-8, with its line endings as they are."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    sys.stdout.write(content)


@contextmanager
def output_file(path: Path) -> Iterator[IO[str]]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w", encoding="utf-8", newline="\n") as file:
            yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UmpireError("UNWRITABLE_FILE", f"Cannot write {path}: {error.strerror}.") from None
