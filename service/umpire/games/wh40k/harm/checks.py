"""A throw of D6 against a number: to hit, to wound or to save."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from umpire.dice.rolling import listed
from umpire.engine.table import Table
from umpire.rulebook.record import Record

SIDES = 6
NEVER = SIDES + 1
"""A roll that no die makes. It also stands for no save, and for no AP."""
AUTOMATIC = 0
"""What is needed when no die is thrown."""


class Reroll(NamedTuple):
    record: Record
    needed: int


class Passed(NamedTuple):
    ordinary: int
    rending: int

    @property
    def total(self) -> int:
        return self.ordinary + self.rending


@dataclass(frozen=True)
class Check:
    """No die is re-rolled twice, so a check has room for one re-roll only."""

    record: Record
    purpose: str
    needed: int
    reroll: Reroll | None = None
    rends_on: int = NEVER
    """A die that shows this succeeds whatever was needed, and is counted apart."""

    def throw(self, table: Table, count: int) -> Passed:
        if not count:
            return Passed(0, 0)
        if self.needed <= AUTOMATIC:
            table.note(
                self.record, "TEST", f"{self.purpose}: success is automatic, so no die is thrown.", successes=count
            )
            return Passed(count, 0)
        if self._lowest(self.needed) >= NEVER:
            text = f"{self.purpose}: no roll can succeed, so no die is thrown."
            table.note(self.record, "TEST", text, needed=self.needed, successes=0)
            return Passed(0, 0)
        first = self._throw(table, count, self.record, self.needed, again=False)
        if not self._second_chance or first.total == count:
            return first
        second = self._throw(table, count - first.total, *self._second_chance, again=True)
        return Passed(first.ordinary + second.ordinary, first.rending + second.rending)

    @cached_property
    def chance(self) -> Fraction:
        """That one die succeeds."""
        return Fraction(self._ways.total, SIDES**2)

    @cached_property
    def rending_share(self) -> Fraction:
        """That a success is a rending one."""
        return Fraction(self._ways.rending, self._ways.total or 1)

    @cached_property
    def _ways(self) -> Passed:
        """The successes among all 36 pairs of a die and its re-roll."""
        faces = list(range(1, SIDES + 1))
        first = self._passed(faces, self.needed)
        second = self._passed(faces, self._second_chance.needed) if self._second_chance else Passed(0, 0)
        return Passed(
            *(SIDES * once + (SIDES - first.total) * twice for once, twice in zip(first, second, strict=True))
        )

    @property
    def _second_chance(self) -> Reroll | None:
        return self.reroll if self.reroll and self._lowest(self.reroll.needed) < NEVER else None

    def _lowest(self, needed: int) -> int:
        return min(needed, self.rends_on)

    def _passed(self, faces: list[int], needed: int) -> Passed:
        rending = sum(face >= self.rends_on for face in faces)
        return Passed(sum(face >= self._lowest(needed) for face in faces) - rending, rending)

    def _throw(self, table: Table, count: int, record: Record, needed: int, *, again: bool) -> Passed:
        purpose, needed = self.purpose + (", re-roll" if again else ""), self._lowest(needed)
        faces = table.throw(record, count, purpose, needed=needed)
        passed = self._passed(faces, needed)
        result = ("a success" if passed.total else "a failure") if count == 1 else f"{passed.total} of {count} succeed"
        rending = f", {passed.rending} rending" if passed.rending else ""
        failed = [index for index, face in enumerate(faces) if face < needed]
        table.note(
            record,
            "REROLL" if again else "TEST",
            f"{purpose}, needing {needed}+. Rolled {listed(faces)}: {result}{rending}.",
            needed=needed,
            successes=passed.total,
            rending=passed.rending,
            rerolled=list(failed) if self._second_chance and not again else [],
        )
        return passed


def plural(count: int | str, noun: str) -> str:
    return f"{count} {noun}{'' if str(count) == '1' else 's'}"
