"""Collecting the warnings of an import."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from umpire.games.wh40k.army import RosterWarning, WarningCode
from umpire.games.wh40k.spelling import MAX_TEXT, ProfileError
from umpire.wire.errors import shortened

T = TypeVar("T")


@dataclass
class Warnings:
    """The warnings about one unit, or about the roster, each given once."""

    unit_id: str | None = None
    unit: str | None = None
    given: dict[str, RosterWarning] = field(default_factory=dict)

    def unreadable(self, name: str, text: str, message: str) -> None:
        self._add(WarningCode.UNREADABLE, name, text, message)

    def missing(self, name: str, text: str, message: str) -> None:
        self._add(WarningCode.MISSING, name, text, message)

    def assumed(self, name: str, text: str, message: str) -> None:
        self._add(WarningCode.ASSUMED, name, text, message)

    def read(self, reader: Callable[[str], T], text: str, name: str, owner: str) -> T | None:
        """The value of the field `name` in the profile `owner`, or None and a warning."""
        if not text:
            self.missing(name, text, f"{owner} has a blank for {name}.")
            return None
        try:
            return reader(text)
        except ProfileError as error:
            self.unreadable(name, text, f"{owner}, {name}: {error}")
            return None

    def _add(self, code: WarningCode, name: str, text: str, message: str) -> None:
        if message not in self.given:
            self.given[message] = RosterWarning(
                code=code,
                unit_id=self.unit_id,
                unit=self.unit,
                field=name,
                text=shortened(text, MAX_TEXT),
                message=shortened(f"{self.unit}: {message}" if self.unit else message, MAX_TEXT),
            )
