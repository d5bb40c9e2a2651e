"""Writing to the terminal. Users' text stays text: it is never read as markup or as an escape sequence."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from time import monotonic
from typing import TYPE_CHECKING, TypeVar

from umpire.wire.documents import Json
from umpire.wire.errors import UmpireError

if TYPE_CHECKING:  # Rich is imported where it is used, since a server never needs its two megabytes.
    from rich.text import Text

T = TypeVar("T")

QUIET_SECONDS = 0.5

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def text(words: object, style: str = "") -> "Text":
    """One line, with control characters spelt out and anything that the terminal cannot encode replaced."""
    from rich.text import Text

    safe = _CONTROLS.sub(lambda found: found[0].encode("unicode_escape").decode(), str(words))
    encoding = sys.stdout.encoding or "utf-8"
    return Text(safe.encode(encoding, "replace").decode(encoding), style)


def say(words: object = "", style: str = "", *, stderr: bool = False) -> None:
    from rich.console import Console

    Console(stderr=stderr, soft_wrap=True).print(text(words, style))


def say_table(headings: Sequence[str], rows: Iterable[Sequence[object]], title: str = "") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(title=text(title, "bold") if title else None, title_justify="left", box=box.SIMPLE_HEAD)
    for heading in headings:
        table.add_column(text(heading), overflow="fold")
    for row in rows:
        table.add_row(*map(text, row))
    Console().print(table)


def say_json(document: Json) -> None:
    """In ASCII, so that it survives any shell's redirection."""
    sys.stdout.write(json.dumps(document, indent=2) + "\n")


def with_progress(items: Iterable[T], total: int, label: str) -> Iterator[T]:
    """Once the work has taken a while, a terminal shows a progress bar on standard error."""
    from rich.console import Console

    console, rest, started = Console(stderr=True), iter(items), monotonic()
    for done, item in enumerate(rest, 1):
        yield item
        if console.is_terminal and monotonic() - started > QUIET_SECONDS:
            from rich.progress import track  # Slow to import, and seldom needed.

            yield from track(rest, label, total, completed=done, console=console, transient=True)


def say_error(error: UmpireError) -> None:
    fields = [f"{each.pointer}: {each.detail}" if each.pointer else each.detail for each in error.errors]
    for line in fields or error.detail.split("\n"):
        say(f"umpire: {line}", "red", stderr=True)
