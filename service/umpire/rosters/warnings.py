"""Collecting the warnings of an import."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import TypeVar

from umpire.games.wh40k.army import RosterWarning, WarningCode
from umpire.games.wh40k.spelling import MAX_TEXT, ProfileError
from umpire.rosters.profile import Profile
from umpire.wire.errors import shortened

T = TypeVar("T")


@dataclass
class Warnings:
    """The warnings about one unit, or about the roster, each given once."""

    unit_id: str | None = None
    unit: str | None = None
    _by_message: dict[str, tuple[WarningCode, str, str]] = field(default_factory=dict)

    def unreadable(self, name: str, text: str, message: str) -> None:
        self._by_message.setdefault(message, (WarningCode.UNREADABLE, name, text))

    def missing(self, name: str, text: str, message: str) -> None:
        self._by_message.setdefault(message, (WarningCode.MISSING, name, text))

    def assumed(self, name: str, text: str, message: str) -> None:
        self._by_message.setdefault(message, (WarningCode.ASSUMED, name, text))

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

    def read_once(self, reader: Callable[..., T], profile: Profile, *arguments: Hashable) -> T:
        """`reader(profile, *arguments, warnings)`. Each unit that has the profile gets the same warnings."""
        key = reader, arguments
        if key not in profile.readings:
            own = Warnings()
            profile.readings[key] = reader(profile, *arguments, own), own
        result: T
        result, own = profile.readings[key]
        for message, warning in own._by_message.items():
            self._by_message.setdefault(message, warning)
        return result

    def given(self) -> list[RosterWarning]:
        return [
            RosterWarning(
                code=code,
                unit_id=self.unit_id,
                unit=self.unit,
                field=name,
                text=shortened(text, MAX_TEXT),
                message=shortened(f"{self.unit}: {message}" if self.unit else message, MAX_TEXT),
            )
            for message, (code, name, text) in self._by_message.items()
        ]
