"""Reading an exported match from a file one event at a time, since the whole of a long one would fill the memory."""

import codecs
import json
import re
from collections.abc import Iterator
from typing import IO

from umpire.matches.documents import MAX_EVENTS, MatchExport
from umpire.wire.documents import Json, JsonObject, read_json
from umpire.wire.errors import TooLarge, UmpireError

LARGE_EXPORT = 1_000_000
"""The bytes past which an export is worth reading in this way."""
MAX_EVENT_BYTES = 4_000_000
MAX_EVENT_VALUES = 600_000
CHUNK = 200_000

_SPACE = re.compile(r"[ \t\r\n]*")
_DECODER = json.JSONDecoder()


class EventsInFile:
    """Stands in for an export's list of events. The file has to stay open."""

    def __init__(self, file: IO[bytes], count: int) -> None:
        self._file, self._count = file, count

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Json]:
        return (read_json(text) for name, text in _Reader(self._file).members() if name == "events")


def read_export(file: IO[bytes]) -> JsonObject | None:
    """The export that a file of UTF-8 holds, with its events left in the file. None if it holds anything else."""
    export: JsonObject = {}
    count = 0
    try:
        for name, text in _Reader(file).members():
            if name != "events":
                export[name] = read_json(text)
            elif (count := count + 1) > MAX_EVENTS + 1:
                return None
    except (ValueError, RecursionError, UmpireError):
        return None
    return export | {"events": EventsInFile(file, count)} if count else None


def check_event_size(text: str) -> None:
    """Keeps out of a log what could not be read back from its export."""
    if len(text) > MAX_EVENT_BYTES or _values(text) > MAX_EVENT_VALUES:
        limit = f"{MAX_EVENT_BYTES:,} bytes or {MAX_EVENT_VALUES:,} values"
        raise TooLarge("TOO_LARGE", f"This would make an event of over {limit}. Send it in parts.")


class _Reader:
    """Raises ValueError where the text is not laid out as an export is."""

    def __init__(self, file: IO[bytes]) -> None:
        file.seek(0)
        self._chunks = codecs.iterdecode(iter(lambda: file.read(CHUNK), b""), "utf-8-sig")
        self._text, self._at = "", 0

    def members(self) -> Iterator[tuple[str, str]]:
        """The name and the text of each field, and of each event in the place of their list."""
        unread = set(MatchExport.model_fields)
        for _ in self._items("{", "}"):
            name = json.loads(self._value())
            if not isinstance(name, str) or name not in unread or self._mark() != ":":
                raise ValueError(name)
            unread.remove(name)
            for _ in self._items("[", "]") if name == "events" else [None]:
                yield name, self._value()
        if self._peek():
            raise ValueError("More follows.")

    def _items(self, opening: str, closing: str) -> Iterator[None]:
        """Stops before each item of a list or an object that is not empty."""
        if self._mark() != opening:
            raise ValueError(opening)
        yield
        while (mark := self._mark()) == ",":
            yield
        if mark != closing:
            raise ValueError(closing)

    def _value(self) -> str:
        self._peek()
        while True:
            try:
                end = _DECODER.raw_decode(self._text, self._at)[1]
            except json.JSONDecodeError:
                end = len(self._text)
            if end < len(self._text):  # Even a number that reaches the end may go on in the next chunk.
                start, self._at = self._at, end
                return self._text[start:end]
            # An editor's indentation may have doubled an event.
            if not self._read_on() or len(self._text) > 2 * MAX_EVENT_BYTES + CHUNK:
                raise ValueError("The value is cut short, or too long.")
            if _values(self._text) > MAX_EVENT_VALUES + CHUNK:
                raise ValueError("The value has too many parts.")

    def _mark(self) -> str:
        mark = self._peek()
        self._at += 1
        return mark

    def _peek(self) -> str:
        """The next character that is no space, or at the end none."""
        while True:
            self._at = _SPACE.match(self._text, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._text) or not self._read_on():
                return self._text[self._at : self._at + 1]

    def _read_on(self) -> bool:
        chunk = next(self._chunks, "")
        self._text, self._at = self._text[self._at :] + chunk, 0
        return bool(chunk)


def _values(text: str) -> int:
    return sum(map(text.count, ",[{"))
