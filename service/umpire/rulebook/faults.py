"""What can be wrong with a ruleset's files."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import auto
from functools import cached_property
from pathlib import Path

from umpire.rulebook.positions import Positions, positions, with_plain_line_ends
from umpire.wire.documents import decode
from umpire.wire.errors import UmpireError, Unreadable, did_you_mean, shortened
from umpire.wire.model import Code


class Severity(Code):
    """Whether a problem stops a ruleset from being loaded."""

    ERROR = auto()
    WARNING = auto()


@dataclass(frozen=True)
class Source:
    """A file with its bytes. Its text is needed only to say where a fault is."""

    path: Path
    data: bytes | None = field(default=b"", compare=False, repr=False)
    """None for a file that never changes, which can be read again."""

    @cached_property
    def text(self) -> str:
        try:
            return with_plain_line_ends(decode(self.path.read_bytes() if self.data is None else self.data))
        except Unreadable:
            return ""

    @cached_property
    def positions(self) -> Positions:
        return positions(self.text)


@dataclass(frozen=True)
class Place:
    """A place in a file."""

    source: Source
    pointer: str = ""
    known_line: int | None = None
    """For a place that no pointer can single out."""

    @property
    def line(self) -> int:
        return self.known_line or self.source.positions.line(self.pointer)

    def below(self, pointer: str) -> "Place":
        return Place(self.source, self.pointer + pointer)

    def __str__(self) -> str:
        return f"{self.source.path}:{self.line}"


@dataclass(frozen=True)
class Fault:
    place: Place
    code: str
    detail: str
    suggestion: str
    severity: Severity = Severity.ERROR

    def __str__(self) -> str:
        where = f" at {shortened(self.place.pointer, 120)}" if self.place.pointer else ""
        line = f"{self.place}: {self.severity.words} {self.code}{where}: {self.detail} {self.suggestion}"
        return line.replace("\n", "\\n")


class BadRulesets(UmpireError):
    """The rulesets cannot be loaded."""

    def __init__(self, faults: Iterable[Fault]) -> None:
        self.faults = in_order(faults)
        super().__init__("BAD_RULESETS", "\n".join(map(str, self.faults)))


def in_order(faults: Iterable[Fault]) -> list[Fault]:
    """By file and line, each once: a fault in a base is met again in every ruleset that extends it."""
    first: dict[tuple[Place, str, str], Fault] = {}
    for fault in faults:
        first.setdefault((fault.place, fault.code, fault.detail), fault)
    return sorted(first.values(), key=lambda fault: (fault.place.source.path, fault.place.line))


def errors(faults: Iterable[Fault]) -> list[Fault]:
    return [fault for fault in faults if fault.severity is Severity.ERROR]


def nearest(word: str, known: Iterable[str], otherwise: str) -> str:
    """A suggestion: the known word that was probably meant, if there is one."""
    return did_you_mean(word, known).lstrip() or otherwise
