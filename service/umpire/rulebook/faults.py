"""What can be wrong with a ruleset's files."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from umpire.wire.errors import UmpireError


@dataclass(frozen=True)
class Place:
    """A place in a file."""

    file: Path
    pointer: str = ""

    def below(self, pointer: str) -> "Place":
        return Place(self.file, self.pointer + pointer)


@dataclass(frozen=True)
class Fault:
    place: Place
    code: str
    detail: str

    def __str__(self) -> str:
        return f"{self.place.file} at {self.place.pointer or 'the top'}: {self.code}: {self.detail}"


class BadRulesets(UmpireError):
    """The rulesets cannot be loaded."""

    def __init__(self, faults: Sequence[Fault]) -> None:
        super().__init__("BAD_RULESETS", "\n".join(map(str, faults)))
        self.faults = tuple(faults)
