"""Reading JSON documents one at a time from files, folders and pipes, however many there are."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from umpire.wire.documents import Json, read_json
from umpire.wire.errors import TooLarge, UmpireError, Unreadable

MAX_DOCUMENT = 64 * 2**20  # Characters. A long match is one document.
_LINE_SUFFIXES = (".jsonl", ".ndjson")
SUFFIXES = (".json", *_LINE_SUFFIXES)

_SAMPLED_LINES = 100
_SPACE = re.compile(r"\s*")
_SEPARATOR = re.compile(r"[\s,]*")
_LINE_NUMBER = re.compile(r"(?<=at line )\d+")


@dataclass(frozen=True)
class Item:
    """A document, or the reason why none could be read."""

    source: str
    line: int
    document: Json = None
    error: UmpireError | None = None


def files_in(paths: Iterable[Path]) -> Iterator[Path]:
    """The files that are named, and the JSON files at any depth under the folders, hidden ones aside."""
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        for file in sorted(path.rglob("*")):
            hidden = any(part.startswith(".") for part in file.relative_to(path).parts)
            if file.suffix.lower() in SUFFIXES and not hidden and not file.is_dir():
                yield file


def read_items(stream: io.BufferedReader, source: str) -> Iterator[Item]:
    """JSON Lines, or else one document, a list of them or several in a row, laid out in any way."""
    lines = _lines(stream)
    head = list(islice(lines, _SAMPLED_LINES))
    if _is_json_lines(head):
        numbered = enumerate(chain(head, lines), 1)
        yield from (_item(source, number, line) for number, line in numbered if line.strip())
        return
    text = io.StringIO()
    for line in chain(head, lines):
        if text.write(line) and text.tell() > MAX_DOCUMENT:
            break
    yield from _multiline_items(source, text.getvalue(), are_lines=source.lower().endswith(_LINE_SUFFIXES))


def _lines(stream: io.BufferedReader) -> Iterator[str]:
    # PowerShell redirects in UTF-16. A byte that is not UTF-8 is kept, to spoil its own line and no other.
    from charset_normalizer import from_bytes  # A server never needs it.

    encoding = "utf_16" if from_bytes(stream.peek(2)[:2], cp_isolation=["utf_16"]) else "utf_8"
    text = io.TextIOWrapper(stream, encoding, "replace" if encoding == "utf_16" else "surrogateescape")
    try:
        while line := text.readline(MAX_DOCUMENT + 1):
            yield line.lstrip("\ufeff")  # Files that were joined end to end have a byte-order mark each.
            while len(line) > MAX_DOCUMENT and not line.endswith("\n"):
                line = text.readline(MAX_DOCUMENT + 1)
    finally:
        if not text.closed:
            text.detach()


def _is_json_lines(head: list[str]) -> bool:
    """Whether some line is a whole object, and no list or object that is laid out over lines has opened before it."""
    written = [line.rstrip() for line in head if line.strip()]
    if not written or written[0].strip() in ("{", "[") or written[0].startswith("[{"):
        return False
    if _opens_over_lines("\n".join(written).lstrip()):
        return False
    return any(line.startswith("{") and _parses(line) for line in written)


def _opens_over_lines(text: str) -> bool:
    """Whether its first value takes several lines, or is sound until the text runs out."""
    try:
        return "\n" in text[: json.JSONDecoder().raw_decode(text)[1]]
    except (ValueError, RecursionError) as error:
        return isinstance(error, json.JSONDecodeError) and error.pos == len(text)


def _parses(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _multiline_items(source: str, text: str, *, are_lines: bool) -> Iterator[Item]:
    if len(text) > MAX_DOCUMENT or not text.strip():
        yield _item(source, 1, text)
        return
    spans = list(_spans(text))
    if are_lines and spans and spans[-1].stop is None:
        yield from (_item(source, number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip())
        return
    line, counted = 1, 0
    for span in spans:
        line, counted = line + text.count("\n", counted, span.start), span.start
        yield _item(source, line, text[span])


def _spans(text: str) -> Iterator[slice]:
    """Where each document stands, by itself or in a list. One that cannot be made out takes all that is left."""
    decoder, start = json.JSONDecoder(), _skip(_SPACE, text, 0)
    while start < len(text):
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            yield slice(start, None)
            return
        if isinstance(value, list):
            after = start + 1
            for _ in value:
                first = _skip(_SEPARATOR, text, after)
                after = decoder.raw_decode(text, first)[1]
                yield slice(first, after)
        else:
            yield slice(start, end)
        start = _skip(_SPACE, text, end)


def _skip(gap: re.Pattern[str], text: str, start: int) -> int:
    return found.end() if (found := gap.match(text, start)) else start


def _item(source: str, line: int, text: str) -> Item:
    if len(text) > MAX_DOCUMENT:
        detail = f"A document may have up to {MAX_DOCUMENT:,} characters. Write a long batch as JSON Lines."
        return Item(source, line, error=TooLarge("TOO_LARGE", detail))
    try:
        return Item(source, line, read_json(text.rstrip("\n").encode(errors="surrogateescape")))
    except Unreadable as error:
        # The parser counts lines from the start of the document, which may be far down the file.
        detail = _LINE_NUMBER.sub(lambda found: str(int(found[0]) + line - 1), error.detail)
        return Item(source, line, error=Unreadable(error.code, detail))
