"""Which command dice activate what, and spending them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Annotated

from pydantic import Field

from umpire.dice.rolling import listed
from umpire.engine.table import Table
from umpire.games.wh40k.rank import ACTIVATED_RANKS, Rank
from umpire.rulebook.record import RulesetFault
from umpire.rulebook.ruleset import Ruleset

MAX_COMMAND_DICE = 20
FACES = range(1, 7)

CommandFaces = Annotated[tuple[Annotated[int, Field(ge=1, le=6)], ...], Field(max_length=MAX_COMMAND_DICE)]


def faces_for(ruleset: Ruleset, result: str) -> list[int]:
    """The faces that give this row of the command dice's table."""
    chart = ruleset.chart("command-dice")
    return [face for face in FACES if chart.row(face).result == result]


def activating_dice(ruleset: Ruleset, rank: Rank) -> list[tuple[int, ...]]:
    """Every set of faces that activates this rank, the fewest dice first and each ascending."""
    totals = faces_for(ruleset, rank)
    if not ruleset.rule("adding-command-dice").switch("allowed"):
        return [(total,) for total in totals]
    return sorted((way for total in totals for way in _sums(total, 1)), key=lambda way: (len(way), way))


def vehicle_rank(ruleset: Ruleset) -> Rank:
    ruling = ruleset.ruling("vehicle-activation")
    for rank in ACTIVATED_RANKS:
        if ruling.number("face") in faces_for(ruleset, rank):
            return rank
    raise RulesetFault("UNPLAYABLE_VALUE", f'The "face" of {ruling.ref} activates nothing.')


def check_total(table: Table, rank: Rank, dice: Sequence[int], path: str) -> None:
    """Flag dice that do not activate this rank."""
    ways = activating_dice(table.ruleset, rank)
    if tuple(sorted(dice)) not in ways:
        record = table.ruleset.rule("adding-command-dice") if len(dice) > 1 else table.ruleset.chart("command-dice")
        allowed = " or ".join(map(as_sum, ways)) or "no die"
        text = f"A {rank.words} is activated by {allowed}, not by {as_sum(dice) or 'no die'}."
        table.flag(record, "WRONG_DICE", text, path)


def as_sum(dice: Sequence[int]) -> str:
    return "+".join(map(str, dice))


class CommandRoll:
    """The dice of a command roll, each of which can be spent once."""

    def __init__(self, table: Table, faces: Sequence[int]) -> None:
        self._table = table
        self._rolled = Counter(faces)
        self._left = Counter(faces)

    def holds(self, dice: Sequence[int]) -> bool:
        return Counter(dice) <= self._left

    def spend(self, dice: Sequence[int], path: str) -> bool:
        """Take these dice, or flag that they are not there."""
        if self.holds(dice):
            self._left -= Counter(dice)
            return True
        code = "DIE_SPENT" if Counter(dice) <= self._rolled else "DIE_NOT_ROLLED"
        text = f"This needs {as_sum(dice)}, but the dice left are: {listed(sorted(self._left.elements())) or 'none'}."
        self._table.flag(self._table.ruleset.rule("command-roll"), code, text, path)
        return False

    def unused(self) -> tuple[int, ...]:
        """The dice left that could activate something."""
        useful = {face for rank in ACTIVATED_RANKS for face in faces_for(self._table.ruleset, rank)}
        return tuple(sorted(face for face in self._left.elements() if face in useful))


def _sums(total: int, lowest: int) -> Iterator[tuple[int, ...]]:
    yield (total,)
    for first in range(lowest, total // 2 + 1):
        for rest in _sums(total - first, first):
            yield (first, *rest)
