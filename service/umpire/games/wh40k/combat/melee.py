"""The blows of one round, in order of Initiative: thrown, or counted."""

from collections.abc import Callable, Collection, Iterator, Sequence
from fractions import Fraction
from functools import cache
from math import log2, prod
from operator import attrgetter

from umpire.dice.weights import S, Weights, project
from umpire.engine.table import Table
from umpire.games.wh40k.combat.engaged import Engaged
from umpire.games.wh40k.combat.result import Losses
from umpire.games.wh40k.combat.strikers import Blows, Striker
from umpire.games.wh40k.harm import exact
from umpire.games.wh40k.harm.aftermath import shock_for_saving
from umpire.games.wh40k.harm.checks import SIDES, plural
from umpire.games.wh40k.harm.follow_ups import FollowUps
from umpire.games.wh40k.harm.hitting import Cases, Pool, by_picks
from umpire.games.wh40k.harm.impact import Impact
from umpire.games.wh40k.harm.tracks import UNLIMITED, Lost, Measure, State, Totals, Tracking, WoundTrack

_ROUGH_COST = 0.2
_STATE_COST = 3
_STRIKE_COST = 100


Condition = tuple[Lost, int]
"""A unit between two steps of Initiative: what it has lost, and 1 if it has made an armour save."""


class Melee:
    def __init__(self, table: Table, units: Sequence[Engaged], strikers: Sequence[Striker]) -> None:
        self.table, self.units, self.strikers = table, units, strikers
        self._places = {unit: index for index, unit in enumerate(units)}
        self._fresh = [unit.body.fresh for unit in units]
        self._hits = cache(lambda blows, aim: blows.attempts(aim).count_hits(table))

    def _steps(self) -> list[list[Striker]]:
        initiatives = sorted({striker.initiative for striker in self.strikers}, reverse=True)
        return [[each for each in self.strikers if each.initiative == initiative] for initiative in initiatives]

    def _blows(self, strikers: list[Striker], losses: Sequence[Lost]) -> Iterator[tuple[int, Blows]]:
        """Blows at one Initiative are struck by all who were alive as it began. Each comes after its target."""
        for striker in strikers:
            if blows := striker.blows(losses[self._places[striker.unit]]):
                for foe in striker.foes:
                    if not foe.body.destroyed(losses[target := self._places[foe]]):
                        yield target, blows
                        break

    def throw(self, follow_ups: FollowUps) -> list[Totals]:
        """What each unit suffered."""
        table, suffered = self.table, [Totals(lost) for lost in self._fresh]
        for strikers in self._steps():
            start = [totals.lost for totals in suffered]
            for totals in suffered:
                totals.turn = 0
            for target, blows in self._blows(strikers, start):
                striker, attacks, _ = blows
                foe, totals, initiative = self.units[target], suffered[target], striker.initiative
                aim, before = striker.aim(foe, start[target]), totals.so_far()
                if striker.is_extra:
                    what, values = striker.weapon.name, {}
                else:
                    what, values = f"{plural(attacks, 'attack')} by {striker.name}", {"attacks": int(attacks)}
                    totals.attacks += int(attacks)
                text = f"Initiative {initiative}: {what}{f', on {foe.name}' if len(self.units) > 2 else ''}."
                table.note(table.ruleset.rule("close-combat"), "ATTACKS", text, initiative=initiative, **values)
                scored = blows.attempts(aim).throw(table)
                totals.hits += scored.picked + scored.ordinary
                aim.impact.throw(scored, totals, start[target])
                follow_ups.after_hits(before, totals, foe, aim.impact.bearer, striker.unit)
        return suffered

    def could_hurt(self, unit: Engaged) -> bool:
        """Whether any of the blows that could be aimed at a unit can harm it."""
        aims = (each.aims(unit, unit.body.fresh) for each in self.strikers if unit in each.foes and not each.is_extra)
        return any(each[-1].impact.odds.can_harm for each in aims)

    def count(self, watched: Collection[Engaged]) -> Weights[tuple[Losses, ...]]:
        """The chances of each way in which the units can be left. The armour saves of `watched` are kept."""
        exact.spend_on_writing(self.table, 20, sum(map(self._bits, self.strikers)))
        exact.refuse_if_hopeless(self.table, self._rough_cost())
        watched = [unit for unit in watched if shock_for_saving(self.table) and isinstance(unit.body, WoundTrack)]
        states: Weights[tuple[Condition, ...]] = {tuple((lost, 0) for lost in self._fresh): 1}
        *steps, last = self._steps() or [[]]
        losses_of = cache(Losses.of)

        def early(foe: Engaged, blows: tuple[Blows, ...], start: Condition) -> Weights[Condition]:
            return project(self._count_blows(foe, blows, start, foe in watched, False), attrgetter("lost", "counted"))

        def final(foe: Engaged, blows: tuple[Blows, ...], start: Condition) -> Weights[Losses]:
            ends = self._count_blows(foe, blows, start, foe in watched, True)
            return project(ends, lambda end: losses_of(foe, end.lost, end.counted))

        for strikers in steps:
            states = self._count_step(states, strikers, early)
        return self._count_step(states, last, final)

    def _count_step(
        self,
        states: Weights[tuple[Condition, ...]],
        strikers: list[Striker],
        strike: Callable[[Engaged, tuple[Blows, ...], Condition], Weights[S]],
    ) -> Weights[tuple[S, ...]]:
        """Once it is known who is left to strike, what happens to each unit is independent."""
        self.table.spend(_STATE_COST * len(states) * (len(strikers) + len(self.units)))
        struck, parts = cache(strike), []
        for conditions, weight in states.items():
            aimed: list[tuple[Blows, ...]] = [()] * len(conditions)
            for target, blows in self._blows(strikers, [lost for lost, _ in conditions]):
                aimed[target] += (blows,)
            parts.append((weight, exact.product(self.table, list(map(struck, self.units, aimed, conditions)))))
        return exact.mix(self.table, parts)

    def _most_attacks(self, striker: Striker) -> int:
        blows = striker.blows(striker.unit.body.fresh)
        return int(self.table.ruleset.dice(blows.attacks).maximum) if blows else 0

    def _bits(self, striker: Striker) -> float:
        """What a group's attacks add to the length of a fraction."""
        aims = striker.aims(striker.foes[0], striker.foes[0].body.fresh)
        to_hit = ((aim.attempts.to_hit.chance.denominator if aim.attempts.to_hit else SIDES, aim) for aim in aims)
        return self._most_attacks(striker) * max(log2(ways) + aim.impact.odds.bits for ways, aim in to_hit)

    def _rough_cost(self) -> float:
        """At each step, the states so far times the ways in which the step can go."""
        cost, states, so_far = 0.0, 1, [0] * len(self.units)
        for strikers in self._steps():
            now = [0] * len(self.units)
            for target, (striker, _, _) in self._blows(strikers, self._fresh):
                if striker.aims(self.units[target], self._fresh[target])[-1].impact.odds.can_harm:
                    now[target] += self._most_attacks(striker)
            cost += min(states * self._reach(now), UNLIMITED**2) * _ROUGH_COST
            so_far = [before + more for before, more in zip(so_far, now, strict=True)]
            states = self._reach(so_far)
        return cost

    def _reach(self, blows: list[int]) -> int:
        return prod(unit.body.reach(count) for unit, count in zip(self.units, blows, strict=True))

    def _count_blows(
        self, foe: Engaged, blows: tuple[Blows, ...], start: Condition, watched: bool, last: bool
    ) -> Weights[State]:
        """How the blows of one step leave a unit."""
        lost, saved = start
        measure: Measure | None = "armour_saved" if watched and not saved else None
        states: Weights[State] = {State(lost, counted=saved): 1}
        lots = list(self._lots(foe, blows, lost))
        for number, (impact, cases) in enumerate(lots, 1):
            states = impact.count(states, cases, lost, Tracking(True, measure, not last, number < len(lots)))
        return states

    def _lots(self, foe: Engaged, blows: tuple[Blows, ...], lost: Lost) -> Iterator[tuple[Impact, Cases]]:
        """The hits of each group in turn. Those that do just what the group before does are counted with them."""
        waiting: Impact | None = None
        tries: list[Pool] = []
        for each in blows:
            self.table.spend(_STRIKE_COST)
            attempts, impact, _ = aim = each.striker.aim(foe, lost)
            if waiting and (attempts.picks or not waiting.odds.adds_to(impact.odds)):
                yield waiting, [(Fraction(1), 0, tries)]
                waiting, tries = None, []
            if attempts.picks:
                yield impact, by_picks(each.attempts(aim).count_picks(self.table))
            else:
                waiting, tries = impact, [*tries, self._hits(each, aim)]
        if waiting:
            yield waiting, [(Fraction(1), 0, tries)]
