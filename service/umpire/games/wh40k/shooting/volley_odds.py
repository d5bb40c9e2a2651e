"""The exact odds of a volley, one measure at a time."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from math import log2
from typing import TypeVar

from umpire.dice import counting
from umpire.dice.distribution import Distribution
from umpire.dice.notation import parse
from umpire.engine.table import Table
from umpire.games.wh40k.harm import spreads
from umpire.games.wh40k.harm.aftermath import shock_for_saving
from umpire.games.wh40k.harm.checks import NEVER, SIDES
from umpire.games.wh40k.harm.spreads import Spread, Tries
from umpire.games.wh40k.harm.units import UNLIMITED, State, Unit
from umpire.games.wh40k.harm.vehicles import Armoured, Breach, Piercing
from umpire.games.wh40k.harm.wounding import Tracking, Wounding
from umpire.games.wh40k.shooting.volley import Burst, Harm, LeaderRisk, Volley

T = TypeVar("T")

Measures = dict[str, Distribution | float | None]
Advance = Callable[[T, Wounding, Tries], T]

_ONE_HIT: Tries = ((Distribution.certain(1), Fraction(1)),)
_PLANNING_COST = 500
_ROUGH_COST = 0.2


def count_volley(volley: Volley) -> Measures:
    """Every measure of `Harm`."""
    table, body = volley.table, volley.mark.body
    tries = [[_tries(table, burst) for burst in entry.bursts] for entry in volley.entries]
    _declare_size(volley, tries)
    measures: Measures = dict.fromkeys(Harm.model_fields, 0)
    measures["cover_save"] = volley.cover_save if volley.cover_save < NEVER else None
    measures["hits"] = hits = spreads.successes(table, [pool for pools in tries for pool in pools], Fraction(1))
    if isinstance(body, Armoured):
        return measures | _on_vehicle(volley, body, tries)
    return measures | _UnitOdds(volley, body, tries).measures(hits)


def count_roll(table: Table, notation: str) -> Distribution:
    if notation.isdigit():
        return Distribution.certain(int(notation))
    table.spend(counting.cost(parse(notation)))
    return counting.distribution(parse(notation)).map(lambda total: max(total, 0))


def _tries(table: Table, burst: Burst) -> tuple[Distribution, Fraction]:
    shots = count_roll(table, burst.shots)
    if burst.to_hit:
        return shots, burst.to_hit.chance
    if burst.hits_each:
        each = count_roll(table, burst.hits_each)
        top = spreads.most(shots)
        spreads.spend_on_writing(table, len(shots.weights) * top * spreads.most(each), top * log2(each.total))
        return shots.bind(lambda count: each.repeated(int(count))), Fraction(1)
    return shots.map(burst.automatic_hits), Fraction(1)


def _declare_size(volley: Volley, tries: list[list[tuple[Distribution, Fraction]]]) -> None:
    """The cost of the plan and of the answer, which is all that it takes to refuse a volley of too many shots."""
    dice, size = 0, 0.0
    for entry, pools in zip(volley.entries, tries, strict=True):
        for counts, hit in pools:
            dice += spreads.most(counts)
            size += log2(counts.total) + spreads.most(counts) * (log2(hit.denominator) + entry.impact.bits)
    volley.table.spend(_PLANNING_COST * (len(volley.entries) + 1))
    spreads.spend_on_writing(volley.table, 3 * dice, size + 20)


def _on_vehicle(volley: Volley, vehicle: Armoured, tries: list[list[tuple[Distribution, Fraction]]]) -> Measures:
    table = volley.table
    impacts = [entry.impact for entry in volley.entries if isinstance(entry.impact, Piercing)]
    shots = list(zip(impacts, tries, strict=True))

    def tally(chance: Callable[[Piercing], Fraction]) -> Distribution:
        return spreads.total(table, (spreads.successes(table, pools, chance(impact)) for impact, pools in shots))

    states: Spread[State] = {State(vehicle.fresh): 1}
    for impact, pools in shots:
        states = impact.count(table, states, pools, vehicle.hull_points or 0)
    measures: Measures = {
        "glancing_hits": tally(lambda impact: impact.chances[Breach.GLANCING]),
        "penetrating_hits": tally(lambda impact: impact.chances[Breach.PENETRATING]),
        "destroyed": spreads.measure(states, lambda state: vehicle.destroyed(state.lost)),
    }
    if "hull-points" in table.ruleset:
        suffered = tally(lambda impact: impact.unsaved)
        measures["hull_points_lost"] = suffered.map(lambda hits: vehicle.wounds_lost((int(hits), 0)))
    return measures


class _UnitOdds:
    def __init__(self, volley: Volley, unit: Unit, tries: list[list[tuple[Distribution, Fraction]]]) -> None:
        self.volley = volley
        self.table = volley.table
        self.unit = unit
        self.risk = LeaderRisk.of(volley.table, volley.mark)
        self.shots = [
            (entry.impact, entry.on_leader, pools)
            for entry, pools in zip(volley.entries, tries, strict=True)
            if isinstance(entry.impact, Wounding)
        ]

    def measures(self, hits: Distribution) -> Measures:
        unit = self.unit
        spreads.refuse_if_hopeless(self.table, self._rough_cost())
        losses = spreads.project(self._states(Tracking(losses=True)), lambda state: state.lost)
        self.table.spend(len(losses) * (8 + 2 * len(unit.everyone)))
        casualties = spreads.measure(losses, unit.casualties)
        measures: Measures = {
            "wounds": self._tally(lambda wounding: wounding.to_wound.chance),
            "unsaved_wounds": self._unsaved(),
            "casualties": casualties,
            "destroyed": casualties.map(lambda dead: dead == unit.size),
        }
        if shock := shock_for_saving(self.table):
            gained = spreads.measure(self._states(Tracking(armour_saves=True)), lambda state: state.tally * shock)
            measures |= {"shock": gained, "pinned": gained.map(self.volley.pins)}
        if risk := self.risk:
            few = hits.map(partial(min, SIDES))
            measures["leader_hit"] = few.bind(lambda scored: Distribution.binomial(1, risk.chance(int(scored))))
            measures["leader_wounds"] = spreads.measure(losses, unit.leader_wounds)
            measures["leader_killed"] = spreads.measure(losses, unit.leader_killed)
        return measures

    def _rough_cost(self) -> float:
        """For each weapon, the states so far times the steps that its hits take."""
        cost, so_far, alike = 0.0, 0, len(self.unit.groups) == 1
        for wounding, _, tries in self.shots:
            wounds = sum(spreads.most(counts) for counts, hit in tries if hit * wounding.to_wound.chance)
            states = self.unit.reach(so_far + (0 if alike else wounds))
            turns = min(so_far + 1, len(self.unit.queue(self.unit.fresh)) or 1)
            so_far += wounds
            cost += min(states * turns * wounds, UNLIMITED**2) * (3 if self.risk else 1) * _ROUGH_COST
        return cost

    def _unsaved(self) -> Distribution:
        if len(self.unit.groups) == 1:
            return self._tally(Wounding.chance)
        return spreads.measure(self._states(Tracking(unsaved=True)), lambda state: state.tally)

    def _tally(self, chance: Callable[[Wounding], Fraction]) -> Distribution:
        """How many hits pass a test whose chance does not depend on what has gone before."""

        def advance(so_far: Spread[float], wounding: Wounding, tries: Tries) -> Spread[float]:
            passed = spreads.successes(self.table, tries, chance(wounding))
            return spreads.total(self.table, (Distribution(so_far), passed)).weights

        return Distribution(self._walk(Distribution.certain(0).weights, advance))

    def _states(self, tracking: Tracking) -> Spread[State]:
        def advance(states: Spread[State], wounding: Wounding, tries: Tries) -> Spread[State]:
            return wounding.count(self.table, states, tries, self.unit.fresh, tracking)

        return self._walk({State(self.unit.fresh): 1}, advance)

    def _walk(self, start: Spread[T], advance: Advance[Spread[T]]) -> Spread[T]:
        """Take a spread through every weapon's hits."""
        if self.risk is None:
            for wounding, _, tries in self.shots:
                start = advance(start, wounding, tries)
            return start
        # The leader's die is thrown against all the hits but moves the first of them, so both cases are followed to the
        # end, and only then weighed by the number of hits.
        parts = []
        for his in (False, True):
            for hits, (chance, spread) in self._by_hits(start, advance, his).items():
                parts.append((chance * (self.risk.chance(hits) if his else 1 - self.risk.chance(hits)), spread))
        return spreads.mix(self.table, parts)

    def _by_hits(
        self, start: Spread[T], advance: Advance[Spread[T]], his: bool
    ) -> dict[int, tuple[Fraction, Spread[T]]]:
        """The chance of each number of hits, up to the most that a die tells apart, and the spread that they leave."""
        found = {0: (Fraction(1), start)}
        for wounding, on_leader, tries in self.shots:
            scored = spreads.successes(self.table, tries, Fraction(1))
            reached = defaultdict(list)
            for before, (chance, spread) in found.items():
                for hits, share, counts in _bands(scored, before):
                    after = spread
                    if his and on_leader and hits and not before:
                        after, counts = advance(spread, on_leader, _ONE_HIT), counts.map(lambda count: count - 1)
                    if spreads.most(counts):
                        after = advance(after, wounding, tries if counts == scored else [(counts, Fraction(1))])
                    reached[hits].append((chance * share, after))
            found = {
                hits: (sum((chance for chance, _ in parts), Fraction(0)), spreads.mix(self.table, parts))
                for hits, parts in reached.items()
            }
        return found


def _bands(scored: Distribution, before: int) -> Iterator[tuple[int, Fraction, Distribution]]:
    """A weapon's hits, parted by what they bring the volley's total to: that total, its chance, and those hits."""
    bands: defaultdict[int, dict[float, int]] = defaultdict(dict)
    for count, weight in scored.weights.items():
        bands[min(before + int(count), SIDES)][count] = weight
    for hits, weights in bands.items():
        yield hits, Fraction(sum(weights.values()), scored.total), Distribution(weights)
