"""The exact odds of what one hit on a unit's models comes to."""

from collections import defaultdict
from fractions import Fraction
from functools import cached_property
from math import comb, lcm, log2
from typing import NamedTuple

from umpire.dice.weights import Weights, from_chances
from umpire.engine.odds import shared
from umpire.engine.table import Table
from umpire.games.wh40k.harm.checks import SIDES
from umpire.games.wh40k.harm.wounding import Wounding


class Result(NamedTuple):
    """What one hit comes to, with any that it brings."""

    hits: int = 0
    wounds: int = 0
    unsaved: int = 0
    armour_saved: int = 0
    """1 if there was any such save."""

    def plus(self, other: "Result") -> "Result":
        return Result(
            self.hits + other.hits,
            self.wounds + other.wounds,
            self.unsaved + other.unsaved,
            self.armour_saved | other.armour_saved,
        )


MISS = Result(hits=1)


class HitOdds:
    """Weapons that need the same rolls have the same object from `of`, so it can stand for them in a key."""

    @classmethod
    def of(cls, table: Table, wounding: Wounding) -> "HitOdds":
        saves = tuple(each.key for kind in wounding.saves for each in kind)
        aim = len(wounding.track.groups), wounding.only, wounding.picked
        rolls = *wounding.to_wound.results.items(), saves, *wounding.costs, wounding.repeats, bool(wounding.hits_again)
        return shared(table, (aim, rolls), lambda: cls(wounding))

    def __init__(self, wounding: Wounding) -> None:
        self._repeats, self._only = wounding.repeats, wounding.only
        self._saves = [[(each.unsaved, each.saved_by_armour) for each in kind] for kind in wounding.saves]
        self.kinds: dict[int, Fraction] = {}
        """The chance of a wound of each kind. A kind that does just what the one before does joins it."""
        last = -1
        for kind, ways in sorted(item for item in wounding.to_wound.results.items() if item[0] >= 0):
            if last < 0 or (self._saves[kind], wounding.costs[kind]) != (self._saves[last], wounding.costs[last]):
                last = kind
            self.kinds[last] = self.kinds.get(last, 0) + Fraction(ways, SIDES**2)
        saves = lcm(*(chance.denominator for kind in self.kinds for pair in self._saves[kind] for chance in pair))
        wounds = lcm(*(chance.denominator for chance in self.kinds.values()))
        self.bits = log2(wounds * saves**wounding.repeats) * (2 if wounding.hits_again else 1)
        """What it adds to the length of a fraction."""
        groups = {*range(len(wounding.track.groups)), wounding.picked or 0} if self._only is None else {self._only}
        self.saves_alike = all(len({self._saves[kind][each] for each in groups}) == 1 for kind in self.kinds)
        """Whether a wound has the same saves wherever it falls."""

    def saved(self, kind: int, group: int) -> dict[Result, Fraction]:
        """What a group's saves make of one wound."""
        (unsaved, by_armour), repeats, found = self._saves[kind][group], self._repeats, {}
        for count in range(repeats + 1):
            ways = comb(repeats, count) * unsaved**count
            quiet = ways * (1 - unsaved - by_armour) ** (repeats - count)
            found[Result(1, 1, count, 0)] = quiet
            found[Result(1, 1, count, 1)] = ways * (1 - unsaved) ** (repeats - count) - quiet
        return {result: chance for result, chance in found.items() if chance}

    @cached_property
    def results(self) -> Weights[Result]:
        """Leaving out any further hits that it earns. It holds if `saves_alike`."""
        chances = defaultdict(Fraction, {MISS: 1 - sum(self.kinds.values(), Fraction(0))})
        for kind, share in self.kinds.items():
            for result, chance in self.saved(kind, self._only or 0).items():
                chances[result] += share * chance
        return from_chances(chances)
