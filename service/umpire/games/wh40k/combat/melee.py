"""The blows of one round, in order of Initiative: thrown, or counted."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from umpire.dice.distribution import Distribution
from umpire.engine.table import Table
from umpire.games.wh40k.combat.parties import Party
from umpire.games.wh40k.combat.strikers import Striker
from umpire.games.wh40k.harm import spreads
from umpire.games.wh40k.harm.aftermath import shock_for_saving
from umpire.games.wh40k.harm.checks import plural
from umpire.games.wh40k.harm.spreads import Spread
from umpire.games.wh40k.harm.units import UNLIMITED, Lost, State, Toll
from umpire.games.wh40k.harm.vehicles import Piercing
from umpire.games.wh40k.harm.wounding import Tracking


class Condition(NamedTuple):
    """What the result of a round needs to know of one side."""

    lost: Lost
    armour_saved: bool = False


Conditions = tuple[Condition, Condition]


@dataclass(frozen=True)
class Melee:
    """Each pair is the attacker's and then the defender's."""

    table: Table
    parties: tuple[Party, Party]
    strikers: tuple[tuple[Striker, ...], tuple[Striker, ...]]

    def _initiatives(self) -> list[int]:
        return sorted({striker.initiative for side in self.strikers for striker in side}, reverse=True)

    def _striking(self, side: int, initiative: int, lost: Lost) -> tuple[tuple[int, int], ...]:
        """Each of a side's strikers that strikes at this step, with the attacks of its survivors."""
        due = ((index, each) for index, each in enumerate(self.strikers[side]) if each.initiative == initiative)
        return tuple((index, attacks) for index, each in due if (attacks := each.attacks(self.parties[side], lost)))

    def throw(self) -> tuple[Toll, Toll]:
        """What each side suffered. Blows at the same Initiative are struck by all who were alive as it began."""
        tolls = Toll(self.parties[0].body.fresh), Toll(self.parties[1].body.fresh)
        for initiative in self._initiatives():
            before = [toll.lost for toll in tolls]
            for side, other in ((0, 1), (1, 0)):
                tolls[other].turn = 0
                if not self.parties[other].body.destroyed(before[other]):
                    for index, attacks in self._striking(side, initiative, before[side]):
                        self._strike(
                            self.strikers[side][index], attacks, self.parties[other], before[other], tolls[other]
                        )
        return tolls

    def _strike(self, striker: Striker, attacks: int, enemy: Party, start: Lost, toll: Toll) -> None:
        table, aim = self.table, striker.aim(enemy, start)
        text = f"Initiative {striker.initiative}: {plural(attacks, 'attack')} by {striker.name}."
        table.note(table.ruleset.rule("close-combat"), "ATTACKS", text, initiative=striker.initiative, attacks=attacks)
        hits = aim.to_hit.throw(table, attacks).total
        toll.attacks += attacks
        toll.hits += hits
        if isinstance(aim.impact, Piercing):
            aim.impact.throw(table, hits, toll)
        else:
            aim.impact.throw(table, hits, toll, start)

    def count(self) -> Spread[Conditions]:
        """The chances of each way in which the two sides can be left."""
        table = self.table
        sides = zip(self.parties, self.strikers, strict=True)
        size = sum(each.attacks(party, party.body.fresh) * each.bits for party, side in sides for each in side)
        spreads.spend_on_writing(table, 20, size)
        spreads.refuse_if_hopeless(table, self._rough_cost())
        struck = cache(self._count_blows)
        spread: Spread[Conditions] = {(Condition(self.parties[0].body.fresh), Condition(self.parties[1].body.fresh)): 1}
        striking = cache(self._striking)

        def after(initiative: int) -> Iterator[tuple[int, Spread[Conditions]]]:
            for (attacker, defender), weight in spread.items():
                first = struck(1, striking(1, initiative, defender.lost), attacker)
                second = struck(0, striking(0, initiative, attacker.lost), defender)
                yield weight, spreads.pairs(table, first, second)

        for initiative in self._initiatives():
            table.spend(_STATE_COST * len(spread))
            spread = spreads.mix(table, after(initiative))
        return spread

    def _rough_cost(self) -> float:
        """At each step, the states so far times the ways in which the step can go."""
        cost, states, so_far = 0.0, 1, [0, 0]
        for initiative in self._initiatives():
            ways = 1
            for side, enemy in enumerate(reversed(self.parties)):
                fresh, strikers = self.parties[side].body.fresh, self.strikers[side]
                striking = self._striking(side, initiative, fresh)
                blows = sum(attacks for index, attacks in striking if strikers[index].can_harm)
                ways *= enemy.body.reach(blows)
                so_far[side] += blows
            cost += min(states * ways, UNLIMITED**2) * _ROUGH_COST
            states = self.parties[1].body.reach(so_far[0]) * self.parties[0].body.reach(so_far[1])
        return cost

    def _count_blows(self, side: int, striking: tuple[tuple[int, int], ...], start: Condition) -> Spread[Condition]:
        """How one side's blows at one step leave the other."""
        table, enemy = self.table, self.parties[1 - side]
        if not striking or enemy.body.destroyed(start.lost):
            return {start: 1}
        tracking = Tracking(losses=True, armour_saves=bool(shock_for_saving(table)) and not start.armour_saved)
        states: Spread[State] = {State(start.lost): 1}
        for index, attacks in striking:
            table.spend(_STRIKE_COST)
            aim = self.strikers[side][index].aim(enemy, start.lost)
            tries = [(Distribution.certain(attacks), aim.to_hit.chance)]
            if isinstance(aim.impact, Piercing):
                states = aim.impact.count(table, states, tries, aim.impact.vehicle.hull_points or UNLIMITED)
            else:
                states = aim.impact.count(table, states, tries, start.lost, tracking)
        return spreads.project(states, lambda state: Condition(state.lost, start.armour_saved or bool(state.tally)))


_ROUGH_COST = 0.2
_STATE_COST = 6
_STRIKE_COST = 100
