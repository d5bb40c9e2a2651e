"""The casualties of a unit whose wounds are dealt round it.

Once the number of wounds of each kind is known, so is each group's share, and the groups save independently. That
costs far less than following every group's wounds together, if there are many groups and few weapons.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from math import comb, inf, prod
from operator import add

from umpire.dice.distribution import Distribution
from umpire.dice.weights import Weights, from_chances
from umpire.engine.table import Table
from umpire.games.wh40k.harm import exact
from umpire.games.wh40k.harm.exact import Chain, Tries
from umpire.games.wh40k.harm.tracks import State, Tracking, WoundTrack
from umpire.games.wh40k.harm.wounding_odds import WoundingOdds

Shots = Sequence[tuple[WoundingOdds, Tries]]
Counts = tuple[int, ...]

_GROUP_COST = 40


def cost(track: WoundTrack, shots: Shots) -> float:
    if not track.queue(track.fresh) or any(odds.wounding.hits_again for odds, _ in shots):
        return inf
    most = ((sum(exact.most(counts) for counts, _ in tries), len(odds.kinds)) for odds, tries in shots)
    return prod(comb(hits + kinds, kinds) for hits, kinds in most) * len(track.groups) * _GROUP_COST


def casualties(table: Table, track: WoundTrack, shots: Shots) -> Distribution:
    exact.refuse_if_hopeless(table, cost(track, shots))
    queue, kinds = track.queue(track.fresh), [(odds, kind) for odds, _ in shots for kind in odds.kinds]
    wounds: Weights[Counts] = {(): 1}
    for odds, tries in shots:
        wounds = exact.combine(table, wounds, _by_kind(table, odds, tries), add)

    @cache
    def dealt(group: int, total: int) -> int:
        rounds, rest = divmod(total, len(queue))
        return rounds * queue.count(group) + queue[:rest].count(group)

    @cache
    def left(group: int, share: Counts) -> Weights[State]:
        if not share:
            return {State(track.fresh): 1}
        odds, kind = kinds[len(share) - 1]
        chain = odds.chain((group,), kind, Tracking(losses=True))
        return chain.repeated(left(group, share[:-1]), Distribution.certain(share[-1]))

    @cache
    def dead(group: int, share: Counts) -> Distribution:
        return exact.measure(left(group, share), lambda state: track.casualties(state.lost))

    def shares(group: int, counts: Counts) -> Iterator[int]:
        total = 0
        for count in counts:
            yield dealt(group, total + count) - dealt(group, total)
            total += count

    def all_dead(counts: Counts) -> Weights[float]:
        groups = range(len(track.groups))
        return exact.total(table, (dead(group, tuple(shares(group, counts))) for group in groups)).weights

    return Distribution(exact.mix(table, ((weight, all_dead(counts)) for counts, weight in wounds.items())))


def _by_kind(table: Table, odds: WoundingOdds, tries: Tries) -> Weights[Counts]:
    if not odds.kinds:
        return {(): 1}
    ways = list(from_chances(odds.kinds).values())

    def step(counts: Counts) -> Iterator[tuple[Counts, int]]:
        return (((*counts[:at], counts[at] + 1, *counts[at + 1 :]), each) for at, each in enumerate(ways))

    wounds = exact.successes(table, tries, sum(odds.kinds.values(), Fraction(0)))
    return Chain(table, sum(ways), step).repeated({(0,) * len(ways): 1}, wounds)
