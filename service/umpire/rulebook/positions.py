"""Where each value of a JSON text stands. This is worked out only once something is wrong."""

import json
import re
from dataclasses import dataclass, field

from umpire.wire.errors import pointer

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[\[\]{}]|[^\s\[\]{}",:]+')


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


def with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def positions(text: str) -> Positions:
    """The positions in a text that `read_json` can parse, and which is therefore not nested deeply."""
    found = Positions()
    tokens = ((token, line) for line, words in enumerate(text.split("\n"), 1) for token in _TOKEN.findall(words))

    def read_value(first_token: str, at: str) -> None:
        keys: dict[str, int] = {}
        for index, (token, line) in enumerate(tokens if first_token in ("[", "{") else ()):
            if token in ("]", "}"):
                return
            inner = at + pointer(index if first_token == "[" else json.loads(token))
            if inner in keys:
                found.repeated.append((inner, line, keys[inner]))
            keys[inner] = found.lines[inner] = line
            read_value(token if first_token == "[" else next(tokens)[0], inner)

    token, found.lines[""] = next(tokens, ("", 1))
    read_value(token, "")
    return found
