"""A ruleset with all that it inherits."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from umpire.dice.notation import Expression, parse
from umpire.rulebook.manifest import Manifest
from umpire.rulebook.record import Record, RulesetFault
from umpire.rulebook.rules import Chart, Rule, Ruling
from umpire.wire.errors import did_you_mean

R = TypeVar("R", bound=Record)

D66 = "d66"
"""The ruling by which a D66 is two D6. Without it, that is a die of 66 sides."""

GENERAL_RULE = "special-rules"
"""The record that says how special rules work together. A ruleset without it plays each by its bare name."""

_SEPARATORS = re.compile(r"[\s_/-]+")


@dataclass(frozen=True, eq=False)
class Ruleset:
    """One immutable version of a game's rules."""

    manifest: Manifest
    digest: str
    records: Mapping[str, Record]
    lineage: tuple[str, ...]
    """The ids of its layers, from the deepest base to itself."""
    shipped: bool

    @property
    def id(self) -> str:
        return self.manifest.id

    @property
    def version(self) -> str:
        return self.manifest.version

    @cached_property
    def pinned(self) -> str:
        return f"{self.id}@{self.version}"

    @property
    def stamp(self) -> dict[str, str]:
        """Exactly which rules these are, as an answer states it."""
        return {"id": self.id, "version": self.version, "digest": self.digest}

    def __contains__(self, id: str) -> bool:
        return id in self.records

    def all(self, kind: type[R]) -> list[R]:
        if kind not in self._of_kind:
            self._of_kind[kind] = [record for record in self.records.values() if isinstance(record, kind)]
        return [*self._of_kind[kind]]

    @cached_property
    def _of_kind(self) -> dict[type[Record], list[Any]]:
        return {}

    def get(self, id: str, kind: type[R]) -> R:
        """A record that a procedure cannot do without."""
        record = self.records.get(id)
        if not isinstance(record, kind):
            raise RulesetFault("MISSING_RECORD", f'{self.pinned} needs a {kind.__name__.lower()} with the id "{id}".')
        return record

    def rule(self, id: str) -> Rule:
        return self.get(id, Rule)

    def ruling(self, id: str) -> Ruling:
        return self.get(id, Ruling)

    def chart(self, id: str) -> Chart:
        return self.get(id, Chart)

    def dice(self, notation: str) -> Expression:
        """Dice notation as this ruleset reads it. Raises NotationError."""
        return parse(notation, D66 in self.records)

    def named(self, name: str, kind: type[R]) -> R | None:
        """The record that a user means by an id, a ref, a name or an alias."""
        found = (self.records.get(name), *self.namesakes(name))
        return next((record for record in found if isinstance(record, kind)), None)

    def namesakes(self, name: str) -> list[Record]:
        return self._names.get(_folded(name), [])

    def suggestion(self, name: str, kind: type[Record]) -> str:
        return did_you_mean(name, (record.id for record in self.all(kind)))

    @cached_property
    def _names(self) -> dict[str, list[Record]]:
        names: dict[str, list[Record]] = {}
        for record in self.records.values():
            for name in (record.id, record.ref, record.name, *record.aliases):
                names.setdefault(_folded(name), []).append(record)
        return names


def _folded(name: str) -> str:
    return _SEPARATORS.sub("", name).casefold()
