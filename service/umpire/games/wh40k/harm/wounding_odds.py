"""The exact odds of what a `Wounding` does."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from math import lcm
from operator import attrgetter

from umpire.dice.distribution import Distribution
from umpire.dice.weights import Weights
from umpire.engine.odds import shared
from umpire.engine.table import Table
from umpire.games.wh40k.harm import exact
from umpire.games.wh40k.harm.checks import Pair
from umpire.games.wh40k.harm.exact import Chain, Tries
from umpire.games.wh40k.harm.hit_odds import MISS, HitOdds, Result
from umpire.games.wh40k.harm.tracks import Lost, Measure, State, Tracking
from umpire.games.wh40k.harm.wounding import ONE, Wounding


class WoundingOdds:
    def __init__(self, table: Table, wounding: Wounding) -> None:
        self.table, self.wounding, self.track = table, wounding, wounding.track
        self.hit = hit = HitOdds.of(table, wounding)
        self.kinds, self.bits, self.can_harm = hit.kinds, hit.bits, bool(hit.kinds)
        self._chains: dict[tuple[object, ...], Chain[State]] = {}

    @cached_property
    def per_hit(self) -> Weights[Result]:
        """It holds if the `saves_alike`."""
        first = self.hit.results
        if not self.wounding.hits_again:
            return first
        parts = []
        for result, weight in first.items():
            after: Weights[Result] = {result: 1}
            for _ in range(result.unsaved):
                after = exact.combine(self.table, after, first, Result.plus)
            parts.append((weight, after))
        return exact.mix(self.table, parts)

    def summed(self, tries: Tries, measure: Measure) -> Distribution:
        """A total over these hits, where it does not depend on who takes them."""

        def total() -> Distribution:
            return exact.scored(self.table, tries, exact.measure(self.per_hit, attrgetter(measure)))

        return shared(self.table, (self.hit, measure, *exact.key_of(tries)), total)

    def adds_to(self, other: object) -> bool:
        """Whether these hits and another weapon's that follow them can be counted as one lot."""
        alike = isinstance(other, WoundingOdds) and other.hit is self.hit
        return alike and len(self.kinds) <= 1 and not self.wounding.hits_again

    def count(self, states: Weights[State], tries: Tries, start: Lost, tracking: Tracking) -> Weights[State]:
        """The unit's states after these hits. `start` is the unit as the attack found it."""
        if not self.kinds and tracking.measure != "hits":
            return states
        key = self.hit, self.track.key, start, tracking, *exact.key_of(tries), *states.items()
        return shared(self.table, key, lambda: self._count(states, tries, start, tracking))

    def _count(self, states: Weights[State], tries: Tries, start: Lost, tracking: Tracking) -> Weights[State]:
        if self._adds_up(tracking):
            return self._count_together(states, tries, tracking)
        queue, again = self.wounding.queue(start), bool(self.wounding.hits_again)
        states = self._count_in_turn(states, tries, queue, tracking, again)
        if not again:
            return states
        by_hits: defaultdict[int, dict[State, int]] = defaultdict(dict)
        for state, weight in states.items():
            by_hits[state.owed][state._replace(owed=0)] = weight
        parts = (
            (
                sum(part.values()),
                self._count_in_turn(part, [(Distribution.certain(hits), Fraction(1))], queue, tracking),
            )
            for hits, part in by_hits.items()
        )
        return exact.mix(self.table, parts)

    def _adds_up(self, tracking: Tracking) -> bool:
        """Whether only the number of unsaved wounds matters, and not their order."""
        wounding = self.wounding
        if wounding.only is None and (len(self.track.groups) > 1 or wounding.picked is not None):
            return False
        costs = {wounding.costs[kind] for kind in self.kinds}
        plain = len(costs) == 1 and not wounding.one_by_one(*costs)
        return tracking.measure in (None, "unsaved", "armour_saved") and (plain or not tracking.losses)

    def _count_together(self, states: Weights[State], tries: Tries, tracking: Tracking) -> Weights[State]:
        index, cost = self.wounding.only or 0, self.wounding.costs[next(iter(self.kinds))]
        counts = self.summed(tries, "unsaved")
        results = {(int(count), False): weight for count, weight in counts.weights.items()}
        if tracking.measure == "armour_saved" and any(result.armour_saved for result in self.per_hit):
            results = self._with_armour_saves(tries, counts)
        unsaved = tracking.measure == "unsaved"

        def after(state: State, result: tuple[int, bool]) -> State:
            wounds, saved = result
            lost = state.lost
            if tracking.losses and wounds:
                lost = self.track.suffer(lost, index, wounds * cost.times[index], cost.kills)
            return State(lost, state.turn, 1 if saved else state.counted + wounds * unsaved)

        return exact.combine(self.table, states, results, after)

    def _with_armour_saves(self, tries: Tries, counts: Distribution) -> dict[tuple[int, bool], int]:
        """Each number of unsaved wounds, parted by whether an armour save was made along with them."""
        without = {result: weight for result, weight in self.per_hit.items() if not result.armour_saved}
        none, given = exact.without(self.table, tries, 1 - Fraction(sum(without.values()), sum(self.per_hit.values())))
        quiet = exact.scored(self.table, given, exact.measure(without or {MISS: 1}, lambda result: result.unsaved))
        whole = lcm(counts.total, quiet.total * none.denominator)
        scale, quiet_scale = whole // counts.total, whole // (quiet.total * none.denominator) * none.numerator
        results = {}
        for count, weight in counts.weights.items():
            results[int(count), False] = quiet.weights.get(count, 0) * quiet_scale
            results[int(count), True] = weight * scale - results[int(count), False]
        return {result: weight for result, weight in results.items() if weight}

    def _count_in_turn(
        self, states: Weights[State], tries: Tries, queue: tuple[int, ...], tracking: Tracking, owes: bool = False
    ) -> Weights[State]:
        shares, wounds = dict(self.kinds), self.wounding.to_wound.chance
        if tracking.measure == "hits" and wounds < 1:
            shares, wounds = {-1: 1 - wounds} | shares, Fraction(1)
        chains = [(self.chain(queue, kind, tracking, owes), share) for kind, share in shares.items()]
        counts = exact.successes(self.table, tries, wounds)
        if len(chains) == 1 and queue and not (tracking.turn or self.wounding.hits_again):
            return chains[0][0].repeated(states, counts, _without_turn)
        return exact.in_order(chains, states, counts)

    def chain(self, queue: tuple[int, ...], kind: int, tracking: Tracking, owes: bool = False) -> Chain[State]:
        """What one wound of a kind does to each state. The kind -1 is a hit that does not wound."""
        key = queue, kind, tracking, owes
        if key not in self._chains and kind < 0:
            self._chains[key] = Chain(self.table, 1, lambda state: [(state._replace(counted=state.counted + 1), 1)])
        elif key not in self._chains:
            self._chains[key] = self._chain(queue, kind, tracking, owes)
        return self._chains[key]

    def _chain(self, queue: tuple[int, ...], kind: int, tracking: Tracking, owes: bool) -> Chain[State]:
        wounding, track, cost = self.wounding, self.track, self.wounding.costs[kind]
        one_by_one, either = wounding.one_by_one(cost), tracking.measure == "armour_saved"
        key = WoundingOdds._ways, self.hit, kind, tracking, owes
        whole, ways = shared(self.table, key, lambda: self._ways(kind, tracking, owes))

        def step(state: State) -> Iterator[tuple[State, int]]:
            lost, turn, counted, owed = state
            index, turn = wounding.allocate(lost, queue, turn)
            victim = track.victim(lost, index) if one_by_one else index
            for wounds, more, earned, weight in ways[index, victim]:
                if one_by_one:
                    hurt = wounding.after(lost, victim, cost, wounds)
                else:
                    hurt = track.suffer(lost, index, cost.times[index], cost.kills) if wounds else lost
                yield State(hurt, turn, counted | more if either else counted + more, owed + earned), weight

        rolls = cost, one_by_one, either, *ways.values()
        return Chain(self.table, whole, step, (track.key, queue, wounding.only, wounding.picked, rolls))

    def _ways(self, kind: int, tracking: Tracking, owes: bool) -> tuple[int, dict[Pair, tuple[tuple[int, ...], ...]]]:
        """The `_steps` with their weights, by the group that saves and the one that suffers, after the weights' sum."""
        track, last = self.track, len(self.track.groups) - 1
        pairs = [(index, index) for index in range(len(track.everyone))] + [(last, last + 1)] * bool(track.leader)
        chances = {pair: self._steps(kind, *pair, tracking, owes) for pair in pairs}
        whole = lcm(*(chance.denominator for steps in chances.values() for chance in steps.values()))
        return whole, {
            pair: tuple((*step, int(chance * whole)) for step, chance in steps.items())
            for pair, steps in chances.items()
        }

    def _steps(
        self, kind: int, index: int, victim: int, tracking: Tracking, owes: bool
    ) -> dict[tuple[int, int, int], Fraction]:
        """For one wound: the wounds that a model loses to it, what it adds to the count, and the hits that it earns."""
        roll, found = self.wounding.costs[kind].rolls[victim], defaultdict[tuple[int, int, int], Fraction](Fraction)
        for result, chance in self.hit.saved(kind, index).items():
            rest = getattr(result, tracking.measure) if tracking.measure else 0, result.unsaved * owes
            if roll == ONE or not tracking.losses:
                found[result.unsaved * tracking.losses, *rest] += chance
            else:
                for wounds, share in exact.rolled(self.table, roll).repeated(result.unsaved).chances():
                    found[int(wounds), *rest] += chance * share
        return found


def _without_turn(state: State) -> State:
    return State(state.lost, 0, state.counted)
