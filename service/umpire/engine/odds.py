"""Exact odds, from replaying an operation over every way that its dice can fall."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import comb, log10, prod
from typing import Any, TypeVar

from umpire.dice import counting
from umpire.dice.distribution import Distribution
from umpire.dice.sources import TableDice
from umpire.dice.weights import from_chances, throws
from umpire.engine.operation import AnyOperation, Counted
from umpire.engine.receipt import header, house_rule_faults
from umpire.engine.stops import Illegal
from umpire.engine.table import Table
from umpire.rulebook.record import Record
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import Json, JsonObject
from umpire.wire.errors import Malformed
from umpire.wire.model import Model

T = TypeVar("T")

# A unit of cost is about a microsecond. Costs are worked out, never timed, so a request is always refused or never.
MAX_COST = 600_000
REPLAY_COST = 100
MAX_DIGITS = 4_000_000
_ENTRY_COST = 20


@dataclass(frozen=True)
class Counts:
    """The odds of a request, before they are written out."""

    measures: dict[str, Distribution]
    """By JSON name. Empty if the rules forbid the request."""
    violations: list[JsonObject]
    not_applied: tuple[str, ...]
    cited: tuple[Record, ...]
    """The records that were applied, in order."""
    cost: int


class Memo:
    """The working that several counts share. See `shared`."""

    MAX_COST = 1_000_000
    """The cost of work is a fair measure of the memory that it fills. Past this, the next count starts afresh."""

    def __init__(self) -> None:
        self.results: dict[Hashable, tuple[Any, int]] = {}
        self.cost = 0

    def trim(self) -> None:
        if self.cost > self.MAX_COST:
            self.results, self.cost = {}, 0


def odds(operation: AnyOperation, ruleset: Ruleset, input: Json) -> JsonObject:
    request = operation.input.read(input, at="/input", context=ruleset)
    counts = count(operation, ruleset, request)
    if sum(2 * len(each.weights) * log10(each.total) for each in counts.measures.values()) > MAX_DIGITS:
        raise _too_costly(f"run to more than the limit of {MAX_DIGITS:,} digits")
    return {
        **header(operation, ruleset, request),
        "measures": [_measure(name, distribution) for name, distribution in counts.measures.items()],
        "violations": counts.violations,
        "notApplied": list(counts.not_applied),
    }


def count(
    operation: AnyOperation,
    ruleset: Ruleset,
    request: Model,
    *,
    wanted: Collection[str] | None = None,
    limit: int = MAX_COST,
    memo: Memo | None = None,
) -> Counts:
    """Count an input that has been read. `wanted` names the measures that are needed, if not all are."""
    names = {name: alias for name, alias in operation.measures.items() if wanted is None or alias in wanted}
    table = _CountingTable(ruleset, None if wanted is None else names, limit, memo or Memo())
    try:
        with house_rule_faults(operation, ruleset):
            paths = list(_paths(operation, request, table))
    except Illegal:
        paths = []
    measures = {
        alias: _mixed([(chance, counted.get(name)) for chance, counted in paths])
        for name, alias in names.items()
        if any(counted.get(name) is not None or name not in operation.occasional for _, counted in paths)
    }
    not_applied = dict.fromkeys(name for _, counted in paths for name in counted.get("not_applied") or ())
    return Counts(measures, table.violations, tuple(not_applied), tuple(table.cited.values()), table.spent)


def is_wanted(table: Table, *measures: str) -> bool:
    """Whether a count has to give any of these measures, which go by their Python names."""
    return not isinstance(table, _CountingTable) or table.wanted is None or any(m in table.wanted for m in measures)


def shared(table: Table, key: Hashable, work_out: Callable[[], T]) -> T:
    """Do a piece of arithmetic once for all the counts that share a `Memo`. `key` has to hold all that it depends on.

    Its cost is still declared each time, so that a limit means the same with a memo as without.
    """
    return table.recall(key, work_out) if isinstance(table, _CountingTable) else work_out()


def settled(table: Table, play: Callable[[], T]) -> T:
    """Play a part of which only the result matters. A count then follows each result, and not each throw."""
    return table.fork(lambda: table.results(play)) if isinstance(table, _CountingTable) else play()


def _paths(operation: AnyOperation, request: Model, table: "_CountingTable") -> Iterator[tuple[Fraction, Counted]]:
    while True:
        table.spend(REPLAY_COST)
        counted = operation.count(request, table) if operation.count else vars(operation.play(request, table))
        yield table.chance(), counted
        if not table.next_path():
            return


def _mixed(paths: list[tuple[Fraction, Distribution | float | None]]) -> Distribution:
    certain: defaultdict[float, Fraction] = defaultdict(Fraction)
    parts = []
    for chance, value in paths:
        if isinstance(value, Distribution):
            parts.append((chance, value))
        else:
            certain[value or 0] += chance
    parts += [(chance, Distribution.certain(value)) for value, chance in certain.items()]
    return parts[0][1] if len(parts) == 1 else Distribution.mixture(parts)


def _measure(name: str, distribution: Distribution) -> JsonObject:
    chances = [
        {
            "value": int(value) if value == int(value) else value,
            "fraction": f"{chance.numerator}/{chance.denominator}",
            "probability": chance.numerator / chance.denominator,
        }
        for value, chance in distribution.chances()
    ]
    return {"name": name, "mean": float(distribution.mean), "chances": chances}


@dataclass
class _Fork:
    """A throw on the current path: what it can give, with weights, and which of those is being followed."""

    ways: Sequence[tuple[Any, int]]
    total: int
    taken: int = 0


class _CountingTable(Table):
    """A table whose dice fall every way in turn, and which keeps no trail."""

    keeps_trail = False

    def __init__(self, ruleset: Ruleset, wanted: Collection[str] | None, limit: int, memo: Memo) -> None:
        super().__init__(ruleset, TableDice(()))
        self.wanted = wanted
        self._memo = memo
        memo.trim()
        self.cited: dict[str, Record] = {}
        self._limit = limit
        self._forks: list[_Fork] = []
        self._depth = 0
        self._width = 1
        self.spent = 0

    def chance(self) -> Fraction:
        return Fraction(prod(fork.ways[fork.taken][1] for fork in self._forks), prod(f.total for f in self._forks))

    def next_path(self) -> bool:
        while self._forks and self._forks[-1].taken == len(self._forks[-1].ways) - 1:
            self._forks.pop()
        if self._forks:
            self._forks[-1].taken += 1
        self._depth, self._width = 0, 1
        return bool(self._forks)

    def results(self, play: Callable[[], T]) -> list[tuple[T, int]]:
        outer, found = (self._forks, self._depth, self._width), defaultdict[T, Fraction](Fraction)
        self._forks, self._depth, self._width, more = [], 0, 1, True
        while more:
            result = play()
            found[result] += self.chance()
            more = self.next_path()
        self._forks, self._depth, self._width = outer
        return list(from_chances(found).items())

    def spend(self, cost: int) -> None:
        self.spent += cost
        self._check(max(self.spent, cost * self._width))

    def recall(self, key: Hashable, work_out: Callable[[], T]) -> T:
        before = self.spent
        kept: tuple[T, int] | None = self._memo.results.get(key)
        if kept is None:
            kept = self._memo.results[key] = work_out(), self.spent - before
            self._memo.cost += kept[1] + _ENTRY_COST
        self.spent = before + kept[1]
        self._check(self.spent)
        return kept[0]

    def note(self, record: Record, kind: str, text: str, /, **values: Json) -> None:
        if kind != "NOT_APPLIED":
            self.cited[record.id] = record

    def throw(
        self, record: Record, count: int, purpose: str, *, sides: int = 6, needed: int | None = None
    ) -> list[int]:
        def ways() -> list[tuple[tuple[int, ...], int]]:
            self._check(comb(count + sides - 1, count) * self._width * REPLAY_COST)
            return list(throws(count, range(1, sides + 1)))

        return list(self.fork(ways)) if count > 0 else []

    def successes(self, record: Record, count: int, needed: int, purpose: str) -> int:
        chance = Fraction(min(max(7 - needed, 0), 6), 6)
        return int(self.fork(lambda: list(Distribution.binomial(max(count, 0), chance).weights.items())))

    def roll(self, record: Record, expression: str, purpose: str, *, at_most: int | None = None) -> int:
        def ways() -> list[tuple[float, int]]:
            parsed = self.ruleset.dice(expression)
            self.spend(counting.cost(parsed))
            return list(counting.distribution(parsed).weights.items())

        return int(self.fork(ways))

    def dice_off(self, record: Record, ties: Record, players: Sequence[str], purpose: str) -> str:
        return self.fork(lambda: [(player, 1) for player in players])

    def fork(self, ways: Callable[[], list[tuple[T, int]]]) -> T:
        if self._depth == len(self._forks):
            found = [way for way in ways() if way[1]]
            self._forks.append(_Fork(found, sum(weight for _, weight in found)))
        fork = self._forks[self._depth]
        self._depth += 1
        # Taking every path to be as wide as this one lets a refusal come before the work.
        self._width *= len(fork.ways)
        self._check(self._width * REPLAY_COST)
        taken: T = fork.ways[fork.taken][0]
        return taken

    def _check(self, cost: int) -> None:
        if cost > self._limit:
            raise _too_costly(f"cost more than the limit of {self._limit:,} units of work")


def _too_costly(how: str) -> Malformed:
    return Malformed.at("/input", "ODDS_TOO_COSTLY", f"These odds would {how}. Ask about fewer dice.")
