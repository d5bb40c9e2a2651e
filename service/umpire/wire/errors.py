"""The ways in which a request can be refused before it is played."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil
from typing import ClassVar

from rapidfuzz import fuzz, process, utils


@dataclass(frozen=True)
class FieldError:
    """One thing wrong with one field."""

    pointer: str
    code: str
    detail: str


class UmpireError(Exception):
    """A refusal, with a stable code and a sentence that names the cause."""

    status: ClassVar[int] = 400

    def __init__(self, code: str, detail: str, errors: Sequence[FieldError] = ()) -> None:
        super().__init__(code, detail, errors)
        self.code = code
        self.detail = detail
        self.errors = tuple(errors)

    def __str__(self) -> str:
        return self.detail


class Unreadable(UmpireError):
    """The bytes are not the kind of document that was expected."""


class NotFound(UmpireError):
    """There is no such ruleset, record or operation."""

    status = 404


class TooLarge(UmpireError):
    """A document is past a limit on size."""

    status = 413


class Malformed(UmpireError):
    """The document can be read, but a field is unknown, missing or out of range."""

    status = 422

    @classmethod
    def of(cls, errors: Sequence[FieldError]) -> "Malformed":
        first = errors[0]
        where = f"{shortened(first.pointer, 120)}: " if first.pointer else ""
        more = f" ({len(errors) - 1} more in errors.)" if len(errors) > 1 else ""
        return cls(first.code, where + first.detail + more, errors)

    @classmethod
    def at(cls, where: str, code: str, detail: str) -> "Malformed":
        return cls.of([FieldError(where, code, detail)])


class _RetryLater(UmpireError):
    def __init__(self, code: str, detail: str, seconds: float = 1) -> None:
        super().__init__(code, detail)
        self.headers = {"retry-after": str(max(ceil(seconds), 1))}


class TooMany(_RetryLater):
    """This client has to wait."""

    status = 429


class Unavailable(_RetryLater):
    """Every client has to wait."""

    status = 503


def pointer(*path: str | int) -> str:
    """The RFC 6901 pointer to a place in a document."""
    return "".join("/" + str(part).replace("~", "~0").replace("/", "~1") for part in path)


def shortened(text: str, length: int = 60) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def quoted(text: str) -> str:
    """A user's text, fit to stand in a message."""
    return '"' + shortened(text).encode(errors="backslashreplace").decode() + '"'


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to add to a message, with its leading space, or nothing if no known word is near."""
    near = process.extractOne(word[:100], list(known), scorer=fuzz.ratio, processor=utils.default_process)
    return f' Did you mean "{near[0]}"?' if near and near[1] >= 65 else ""
