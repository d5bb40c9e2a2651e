"""Exact odds, from replaying an operation over every way that its dice can fall."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations_with_replacement
from math import comb, factorial, log10, prod
from typing import Any, TypeVar

from umpire.dice import counting
from umpire.dice.distribution import Distribution
from umpire.dice.notation import parse
from umpire.dice.sources import TableDice
from umpire.engine.operation import AnyOperation, Counted
from umpire.engine.receipt import blaming_house_rules, heading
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


def odds(operation: AnyOperation, ruleset: Ruleset, input: Json) -> JsonObject:
    request = operation.input.read(input, at="/input", context=ruleset)
    table = _CountingTable(ruleset)
    try:
        with blaming_house_rules(operation, ruleset):
            measures = _measures(operation, _paths(operation, request, table))
    except Illegal:
        measures = []
    return {**heading(operation, ruleset, request), "measures": measures, "violations": table.violations}


def _paths(operation: AnyOperation, request: Model, table: "_CountingTable") -> Iterator[tuple[Fraction, Counted]]:
    while True:
        table.spend(REPLAY_COST)
        counted = operation.count(request, table) if operation.count else vars(operation.play(request, table))
        yield table.chance(), counted
        if not table.next_path():
            return


def _measures(operation: AnyOperation, paths: Iterator[tuple[Fraction, Counted]]) -> list[JsonObject]:
    certain: dict[str, defaultdict[float, Fraction]] = {name: defaultdict(Fraction) for name in operation.measures}
    spread: dict[str, list[tuple[Fraction, Distribution]]] = {name: [] for name in operation.measures}
    for chance, counted in paths:
        for name in operation.measures:
            if isinstance(value := counted[name], Distribution):
                spread[name].append((chance, value))
            else:
                certain[name][value or 0] += chance
    measures = {}
    for name, alias in operation.measures.items():
        parts = spread[name] + [(chance, Distribution.certain(value)) for value, chance in certain[name].items()]
        measures[alias] = parts[0][1] if len(parts) == 1 else Distribution.mixture(parts)
    if sum(2 * len(each.weights) * log10(each.total) for each in measures.values()) > MAX_DIGITS:
        raise _too_costly(f"run to more than the limit of {MAX_DIGITS:,} digits")
    return [_measure(name, distribution) for name, distribution in measures.items()]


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

    def __init__(self, ruleset: Ruleset) -> None:
        super().__init__(ruleset, TableDice(()))
        self._forks: list[_Fork] = []
        self._depth = 0
        self._width = 1
        self._spent = 0

    def chance(self) -> Fraction:
        return Fraction(prod(fork.ways[fork.taken][1] for fork in self._forks), prod(f.total for f in self._forks))

    def next_path(self) -> bool:
        while self._forks and self._forks[-1].taken == len(self._forks[-1].ways) - 1:
            self._forks.pop()
        if self._forks:
            self._forks[-1].taken += 1
        self._depth, self._width = 0, 1
        return bool(self._forks)

    def spend(self, cost: int) -> None:
        self._spent += cost
        self._check(max(self._spent, cost * self._width))

    def note(self, record: Record, kind: str, text: str, /, **values: Json) -> None:
        pass

    def throw(
        self, record: Record, count: int, purpose: str, *, sides: int = 6, needed: int | None = None
    ) -> list[int]:
        def ways() -> list[tuple[tuple[int, ...], int]]:
            self._check(comb(count + sides - 1, count) * self._width * REPLAY_COST)
            throws = combinations_with_replacement(range(1, sides + 1), count)
            return [(faces, factorial(count) // prod(map(factorial, Counter(faces).values()))) for faces in throws]

        return list(self._fork(ways)) if count > 0 else []

    def successes(self, record: Record, count: int, needed: int, purpose: str) -> int:
        chance = Fraction(min(max(7 - needed, 0), 6), 6)
        return int(self._fork(lambda: list(Distribution.binomial(max(count, 0), chance).weights.items())))

    def roll(self, record: Record, expression: str, purpose: str, *, at_most: int | None = None) -> int:
        def ways() -> list[tuple[float, int]]:
            parsed = parse(expression)
            self.spend(counting.cost(parsed))
            return list(counting.distribution(parsed).weights.items())

        return int(self._fork(ways))

    def dice_off(self, record: Record, ties: Record, players: Sequence[str], purpose: str) -> str:
        return self._fork(lambda: [(player, 1) for player in players])

    def _fork(self, ways: Callable[[], list[tuple[T, int]]]) -> T:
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
        if cost > MAX_COST:
            raise _too_costly(f"cost more than the limit of {MAX_COST:,} units of work")


def _too_costly(how: str) -> Malformed:
    return Malformed.at("/input", "ODDS_TOO_COSTLY", f"These odds would {how}. Ask about fewer dice.")
