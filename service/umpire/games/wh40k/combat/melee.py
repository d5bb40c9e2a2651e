"""The blows of one round, in order of Initiative: thrown, or counted."""

from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from functools import cache
from math import log2, prod
from typing import NamedTuple

from umpire.engine.table import Table
from umpire.games.wh40k.combat.engaged import Engaged
from umpire.games.wh40k.combat.strikers import Striker
from umpire.games.wh40k.harm import exact
from umpire.games.wh40k.harm.aftermath import shock_for_saving
from umpire.games.wh40k.harm.checks import SIDES, plural
from umpire.games.wh40k.harm.exact import Weights
from umpire.games.wh40k.harm.follow_ups import FollowUps
from umpire.games.wh40k.harm.hitting import by_picks
from umpire.games.wh40k.harm.tracks import UNLIMITED, Lost, State, Totals, Tracking, WoundTrack
from umpire.games.wh40k.weapon_fire import NO_SHOTS

_ROUGH_COST = 0.2
_STATE_COST = 3
_STRIKE_COST = 100


class Condition(NamedTuple):
    """What the result of a round needs to know of one unit."""

    lost: Lost
    armour_saved: bool = False


class Blows(NamedTuple):
    striker: Striker
    attacks: str
    each: str


class Melee:
    def __init__(self, table: Table, units: Sequence[Engaged], strikers: Sequence[Striker]) -> None:
        self.table, self.units, self.strikers = table, units, strikers
        self._places = {unit: index for index, unit in enumerate(units)}
        self._fresh = [unit.body.fresh for unit in units]

    def _steps(self) -> list[list[Striker]]:
        initiatives = sorted({striker.initiative for striker in self.strikers}, reverse=True)
        return [[each for each in self.strikers if each.initiative == initiative] for initiative in initiatives]

    def _blows(self, strikers: list[Striker], losses: Sequence[Lost]) -> Iterator[tuple[int, Blows]]:
        """Blows at one Initiative are struck by all who were alive as it began. Each comes after its target."""
        for striker in strikers:
            own = losses[self._places[striker.unit]]
            if striker.models(own) and (attacks := striker.attacks(own)) != NO_SHOTS:
                for foe in striker.foes:
                    if not foe.body.destroyed(losses[target := self._places[foe]]):
                        yield target, Blows(striker, attacks, striker.attacks_each(own))
                        break

    def throw(self, follow_ups: FollowUps) -> list[Totals]:
        """What each unit suffered."""
        table, suffered = self.table, [Totals(lost) for lost in self._fresh]
        for strikers in self._steps():
            start = [totals.lost for totals in suffered]
            for totals in suffered:
                totals.turn = 0
            for target, (striker, attacks, each) in self._blows(strikers, start):
                foe, totals, initiative = self.units[target], suffered[target], striker.initiative
                aim, before = striker.aim(foe, start[target], attacks, each), totals.so_far()
                if striker.is_extra:
                    what, values = striker.weapon.name, {}
                else:
                    what, values = f"{plural(attacks, 'attack')} by {striker.name}", {"attacks": int(attacks)}
                    totals.attacks += int(attacks)
                text = f"Initiative {initiative}: {what}{f', on {foe.name}' if len(self.units) > 2 else ''}."
                table.note(table.ruleset.rule("close-combat"), "ATTACKS", text, initiative=initiative, **values)
                scored = aim.attempts.throw(table)
                totals.hits += scored.picked + scored.ordinary
                aim.impact.throw(scored, totals, start[target])
                follow_ups.after_hits(before, totals, foe, aim.impact.bearer, striker.unit)
        return suffered

    def could_hurt(self, unit: Engaged) -> bool:
        """Whether any of the blows that could be aimed at a unit can harm it."""
        aims = (each.aims(unit, unit.body.fresh) for each in self.strikers if unit in each.foes and not each.is_extra)
        return any(each[-1].impact.odds.can_harm for each in aims)

    def count(self, watched: Collection[Engaged]) -> Weights[tuple[Condition, ...]]:
        """The chances of each way in which the units can be left. The armour saves of `watched` are kept."""
        table = self.table
        exact.spend_on_writing(table, 20, sum(map(self._bits, self.strikers)))
        exact.refuse_if_hopeless(table, self._rough_cost())
        shock = [unit in watched and bool(shock_for_saving(table)) for unit in self.units]
        states: Weights[tuple[Condition, ...]] = {tuple(map(Condition, self._fresh)): 1}
        steps = self._steps()

        def after(strikers: list[Striker]) -> Iterator[tuple[int, Weights[tuple[Condition, ...]]]]:
            last = strikers is steps[-1]
            struck = cache(lambda at, blows, start: self._count_blows(self.units[at], blows, start, shock[at], last))
            for conditions, weight in states.items():
                aimed: list[tuple[Blows, ...]] = [()] * len(conditions)
                for target, blows in self._blows(strikers, [each.lost for each in conditions]):
                    aimed[target] += (blows,)
                yield weight, exact.product(table, list(map(struck, range(len(aimed)), aimed, conditions)))

        for strikers in steps:
            table.spend(_STATE_COST * len(states) * (len(strikers) + len(self.units)))
            states = exact.mix(table, after(strikers))
        return states

    def _most_attacks(self, striker: Striker) -> int:
        return int(self.table.ruleset.dice(striker.attacks(striker.unit.body.fresh)).maximum)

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
        self, foe: Engaged, blows: tuple[Blows, ...], start: Condition, shock: bool, last: bool
    ) -> Weights[Condition]:
        """How the blows of one step leave a unit."""
        if not blows:
            return {start: 1}
        watch = shock and not start.armour_saved and isinstance(foe.body, WoundTrack)
        table, tracking = self.table, Tracking(True, "armour_saved" if watch else None, damage=not last)
        states: Weights[State] = {State(start.lost): 1}
        for striker, attacks, each in blows:
            table.spend(_STRIKE_COST)
            attempts, impact, _ = striker.aim(foe, start.lost, attacks, each)
            cases = (
                by_picks(attempts.count_picks(table))
                if attempts.picks
                else [(Fraction(1), 0, [attempts.count_hits(table)])]
            )
            states = impact.count(states, cases, start.lost, tracking)
        return exact.project(states, lambda state: Condition(state.lost, start.armour_saved or bool(state.counted)))
