"""Where each value of a JSON text stands. This is worked out only once something is wrong."""

import json
import re
from dataclasses import dataclass, field

from umpire.wire.errors import pointer

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[\[\]{}\n]|[^\s\[\]{}",:]+')


@dataclass
class Positions:
    lines: dict[str, int] = field(default_factory=dict)
    """The line of each value by its pointer. A field stands where its key does."""
    repeated: list[tuple[str, int, int]] = field(default_factory=list)
    """Each key that an object has already: its pointer, its line, and the line of the earlier one."""

    def line(self, at: str) -> int:
        """The line of a value or, if it is missing, of the nearest one that should hold it."""
        while at and at not in self.lines:
            at = at.rpartition("/")[0]
        return self.lines.get(at, 1)


@dataclass
class _Open:
    """A list or an object that has not been closed yet."""

    at: str
    keys: dict[str, int] | None
    length: int = 0
    awaited: str | None = None
    """The pointer of the value whose key was just read."""


def with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def positions(text: str) -> Positions:
    """The positions in a text that is known to be JSON."""
    found, line = Positions(), 1
    unclosed: list[_Open] = []
    for token in _TOKEN.findall(text):
        inner = unclosed[-1] if unclosed else None
        if token == "\n":
            line += 1
        elif token in "]}":
            unclosed.pop()
        elif inner and inner.keys is not None and inner.awaited is None:
            inner.awaited = inner.at + pointer(json.loads(token))
            if inner.awaited in inner.keys:
                found.repeated.append((inner.awaited, line, inner.keys[inner.awaited]))
            inner.keys[inner.awaited] = found.lines[inner.awaited] = line
        else:
            if inner and inner.awaited is not None:
                at, inner.awaited = inner.awaited, None
            else:
                at = f"{inner.at}/{inner.length}" if inner else ""
                found.lines[at] = line
            if inner:
                inner.length += 1
            if token in "[{":
                unclosed.append(_Open(at, {} if token == "{" else None))
    return found
