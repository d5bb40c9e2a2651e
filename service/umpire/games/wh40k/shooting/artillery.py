"""Hits on a battery, where each falls on either a gun or its crew."""

from dataclasses import dataclass, replace
from fractions import Fraction

from umpire.dice.distribution import Distribution
from umpire.engine.table import Table
from umpire.games.effects import Effects
from umpire.games.wh40k.harm import exact
from umpire.games.wh40k.harm.checks import Check, plural
from umpire.games.wh40k.harm.exact import Tries
from umpire.games.wh40k.harm.tracks import DamageTrack, Models, Totals
from umpire.games.wh40k.harm.vehicles import Piercing, plan_piercing
from umpire.games.wh40k.unit import Unit
from umpire.games.wh40k.weapon import Hit
from umpire.rulebook.rules import Rule
from umpire.rulebook.vocabulary import Restriction


@dataclass
class Guns:
    to_crew: Check
    piercing: Piercing

    @classmethod
    def of(cls, effects: Effects, hit: Hit, unit: Unit) -> "Guns | None":
        if isinstance(unit.body, DamageTrack):
            return None
        offer = effects.first(Restriction.GUNS_AND_CREW, unit.whole, "each hit falls on a gun or on the crew")
        if not offer or not isinstance(rule := offer.record, Rule):
            return None
        track = DamageTrack(effects.table, Models("the guns", unit.whole), rule.number("armour"), None, False)
        # A gun is lost to any hit that harms it, so nothing is rolled for damage.
        piercing = replace(plan_piercing(effects, hit, track, unit.whole, track.armour, 0), modifiers={})
        return cls(Check(rule, f"For hits with {hit.name} to fall on the crew", rule.number("crewOn")), piercing)

    def throw(self, table: Table, hits: int) -> tuple[int, int]:
        """The hits that are left for the crew, and the guns that the rest harm."""
        crew, totals = self.to_crew.throw(table, hits).total, Totals(self.piercing.track.fresh)
        self.piercing.throw(table, hits - crew, totals)
        if hits > crew:
            text = f"{plural(hits - crew, 'hit')} on the guns, of which {totals.lost[0]} did harm."
            table.note(self.to_crew.record, "CASUALTIES", text, guns=totals.lost[0])
        return crew, totals.lost[0]

    def on_crew(self, tries: Tries) -> Tries:
        return [(counts, hit * self.to_crew.chance) for counts, hit in tries]

    def count(self, table: Table, tries: Tries) -> Distribution:
        on_guns: list[tuple[Distribution, Fraction]] = [(each, hit * (1 - self.to_crew.chance)) for each, hit in tries]
        return exact.scored(table, on_guns, self.piercing.each_hit(lambda damage: damage.hull_points))
