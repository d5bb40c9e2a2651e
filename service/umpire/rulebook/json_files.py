"""Reading one file of a ruleset as JSON."""

import json
import re
from pathlib import Path

from umpire.rulebook.faults import Fault, Place, Source
from umpire.rulebook.positions import with_plain_line_ends
from umpire.wire.documents import Json, JsonObject, plain, read_json
from umpire.wire.errors import Unreadable, quoted

MAX_FILE_BYTES = 4 * 2**20

_ADVICE = {
    "INVALID_ENCODING": "Save the file as UTF-8.",
    "UNREADABLE_FILE": "Make it a file that you can read, or move it out of the folder.",
    "TOO_LARGE": "Spread the records over several files.",
    "TOO_DEEP": "Look for brackets that were pasted twice.",
    "NUMBER_OUT_OF_RANGE": "Write an ordinary number.",
}
# Patterns in which a NUL stands where the parser stopped.
_TYPING_MISTAKES = (
    (r",\s*\0\s*[\]}]|\0,\s*[\]}]", "Take out the comma before the closing bracket."),
    (r"\0```", "Take out the lines of backticks, which came along when this was pasted."),
    (r"\0(//|/\*|#)", "JSON has no comments. Put the note in a summary."),
    (r"\0['\u2018\u2019\u201c\u201d]|\u201d,?\0\n", 'Use straight double quotes (").'),
    (r'\d"(\0[^\n]| +\0[^"\n])', 'Write an inch mark inside a text as \\".'),
    (r"\0\n", "Close the text with a quote, and keep it on one line."),
    (r':\s*(\0\+\d|\d+\0["+])', "Write the bare number, with no plus sign or inch mark."),
    (r"(?i):\s*\0(true|false|yes|no)\b", "Write true or false, in lower case."),
    (r"[:{,\[]\s*\0[A-Za-z]|:\s*\d+\0[Dd]\d", "Put double quotes round it."),
    (r'["\]}\w]\s*\0["\[{]', 'Put a comma between the two, or write a quote inside a text as \\".'),
)
_ID = re.compile(r'"id"\s*:\s*"(?:[^"/]*/)?([^"/]+)"')


class BrokenFile(Exception):
    def __init__(self, fault: Fault, text: str) -> None:
        self.fault = fault
        self.ids: list[str] = _ID.findall(text)
        """What the file seems to define, so that a mention of it elsewhere is not reported as well."""


def read_object(path: Path, faults: list[Fault]) -> tuple[Place, JsonObject]:
    """A file's top-level object, or BrokenFile."""
    data, source = b"", Source(path)
    try:
        source = Source(path, data := _bytes(path))
        document = _parsed(data, source, faults)
    except Unreadable as error:
        text = data.decode(errors="replace") if error.code == "INVALID_ENCODING" else source.text
        raise BrokenFile(_fault(path, text, error), text) from None
    if not isinstance(document, dict):
        advice = 'Put records in a named list, as in {"rules": [...]}.'
        fault = Fault(Place(source), "SCHEMA_BREACH", "The file should hold an object.", advice)
        raise BrokenFile(fault, source.text)
    return Place(source), document


def _bytes(path: Path) -> bytes:
    if not path.is_file():
        raise Unreadable("UNREADABLE_FILE", "This is not an ordinary file.")
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise Unreadable("UNREADABLE_FILE", f"The file cannot be read: {error.strerror}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise Unreadable("TOO_LARGE", f"The file is larger than the limit of {MAX_FILE_BYTES:,} bytes.")
    return data


def _parsed(data: bytes, source: Source, faults: list[Fault]) -> Json:
    try:
        return read_json(data)
    except Unreadable as error:
        if error.code != "DUPLICATE_KEY":
            raise
        try:
            document = plain(json.loads(data))
        except json.JSONDecodeError as cause:
            raise Unreadable("INVALID_JSON", f"This is not JSON: {cause.msg}.") from cause
        except (ValueError, RecursionError):
            raise error from None
    for at, line, first in source.positions.repeated:
        detail = f"The key {quoted(at.rpartition('/')[2])} is in this object already, on line {first}."
        faults.append(Fault(Place(source, at, line), "DUPLICATE_KEY", detail, "Keep one of the two, or join them."))
    return document


def _fault(path: Path, text: str, error: Unreadable) -> Fault:
    advice = _ADVICE.get(error.code, "Check the commas, quotes and brackets here and on the line before.")
    line = 1
    if isinstance(cause := error.__cause__, json.JSONDecodeError):
        before, after = map(with_plain_line_ends, (cause.doc[: cause.pos], cause.doc[cause.pos :]))
        line = before.count("\n") + 1
        around = f"{before[-200:]}\0{after[:200]}"
        mistakes = (words for pattern, words in _TYPING_MISTAKES if re.search(pattern, around))
        advice = next(mistakes, advice) if text.strip() else "Write {} in it, or delete it."
    elif found := re.search(r"\ufffd|\\u[dD][89a-fA-F]|\d{16}|\d[eE]\+?\d{2}|NaN|Infinity", text):
        line = text.count("\n", 0, found.start()) + 1
    return Fault(Place(Source(path), "", line), error.code, error.detail, advice)
