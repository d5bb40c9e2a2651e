"""What one weapon's hits do to one unit, whether it is models or a vehicle."""

from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from umpire.dice.distribution import Distribution
from umpire.dice.weights import Weights
from umpire.games.effects import Effects
from umpire.games.wh40k.harm import exact
from umpire.games.wh40k.harm.exact import Tries
from umpire.games.wh40k.harm.hitting import Cases, Scored
from umpire.games.wh40k.harm.to_wound import aimed_at, plan_wounding
from umpire.games.wh40k.harm.tracks import DAMAGE_BITS, DamageTrack, Lost, State, Totals, Tracking, damage_states
from umpire.games.wh40k.harm.vehicles import Piercing, plan_piercing
from umpire.games.wh40k.harm.wounding import Wounding
from umpire.games.wh40k.harm.wounding_odds import WoundingOdds
from umpire.games.wh40k.unit import Unit
from umpire.games.wh40k.weapon import Hit
from umpire.rulebook.vocabulary import Fact, Permission, Restriction, UnitState, Value

Plan = Wounding | Piercing
Odds = WoundingOdds | Piercing


class Impact:
    """The plan for a weapon's `ordinary` hits, and for any `picked` ones, whose victim the attacker chooses."""

    def __init__(self, effects: Effects, unit: Unit, ordinary: Plan, picked: Plan | None = None) -> None:
        self.effects, self.unit, self.ordinary, self.picked = effects, unit, ordinary, picked
        self.bearer = ordinary.hit.bearer

    @classmethod
    def of(cls, effects: Effects, hit: Hit, unit: Unit, damage: int = 0) -> "Impact":
        """`damage` is what a vehicle has suffered in this attack so far, as `DAMAGE_BITS`."""
        if isinstance(unit.body, DamageTrack):
            return cls(effects, unit, _piercing(effects, hit, unit, unit.body, damage))
        return cls(effects, unit, plan_wounding(effects, hit, unit, unit.body))

    def aimed_at(self, group: int) -> "Impact":
        """The same hits on one group or on the leader alone."""
        assert isinstance(self.ordinary, Wounding)
        return Impact(self.effects, self.unit, aimed_at(self.effects, self.ordinary, self.unit, group))

    def picking(self, group: int | None) -> "Impact":
        """The same, with picked hits going to this group."""
        if group is None or not isinstance(self.ordinary, Wounding):
            return self
        return Impact(self.effects, self.unit, self.ordinary, replace(self.ordinary, picked=group))

    def throw(self, scored: Scored, totals: Totals, start: Lost, leader: "Impact | None" = None) -> None:
        """`start` is the unit as the attack found it. With `leader`, one of the hits is his."""
        table, picked, ordinary = self.effects.table, scored.picked, scored.ordinary
        if leader and picked:
            leader.throw(Scored(0, 1), totals, start)
            leader, picked, ordinary = None, picked - (not ordinary), max(ordinary - 1, 0)
        for plan, hits in ((self.picked or self.ordinary, picked), (self.ordinary, ordinary)):
            if hits and isinstance(plan, Piercing):
                plan.throw(table, hits, totals)
            elif hits and isinstance(plan, Wounding):
                his = leader.ordinary if leader and isinstance(leader.ordinary, Wounding) else None
                plan.throw(table, hits, totals, start, his)

    @cached_property
    def odds(self) -> Odds:
        return self._odds_of(self.ordinary)

    @cached_property
    def picked_odds(self) -> Odds:
        return self._odds_of(self.picked) if self.picked else self.odds

    def _odds_of(self, plan: Plan) -> Odds:
        return WoundingOdds(self.effects.table, plan) if isinstance(plan, Wounding) else plan

    def count(self, states: Weights[State], cases: Cases, start: Lost, tracking: Tracking) -> Weights[State]:
        """The unit's states after these hits."""
        parts = []
        for chance, picked, tries in cases:
            after = states
            if picked:
                after = self.picked_odds.count(states, certain(picked), start, tracking._replace(turn=True))
            parts.append((chance, self.odds.count(after, tries, start, tracking)))
        return parts[0][1] if len(parts) == 1 else exact.mix(self.effects.table, parts)


def certain(hits: int) -> Tries:
    return ((Distribution.certain(hits), Fraction(1)),)


def _watched_damage(effects: Effects, unit: Unit) -> int:
    """The `DAMAGE_BITS` that can change how the rest of an attack on a vehicle goes."""
    states = [UnitState.PENETRATED] * effects.may_have(Value.ARMOUR, unit.whole)
    if effects.in_full and unit.subject.facts.get(Fact.CLOSE_COMBAT):
        states += [UnitState.IMMOBILISED, UnitState.STUNNED]
    return sum(DAMAGE_BITS[state] for state in states)


def new_damage(effects: Effects, unit: Unit, lost: Lost) -> int:
    """What this attack has done to a vehicle so far, of all that could change the rest of it."""
    return unit.body.new_damage(lost) & _watched_damage(effects, unit) if isinstance(unit.body, DamageTrack) else 0


def _piercing(effects: Effects, hit: Hit, unit: Unit, track: DamageTrack, damage: int) -> Piercing:
    subject, armour = unit.whole.in_states(effects.table.ruleset, damage_states(damage)), track.armour
    if hit.melee:
        for offer in effects.offers(Restriction.STRUCK_ON_REAR_ARMOUR, subject)[:1]:
            if track.other_armour:
                subject, armour = subject.having({Fact.REAR_ARMOUR: True}), track.other_armour
                effects.apply(offer, f"{unit.name} is struck on its rear armour, {armour}")
            else:
                effects.skip(offer, "the request does not give the walker's rear armour")
    else:
        for offer in effects.offers(Permission.STRIKE_SIDE_ARMOUR, hit.bearer)[:1]:
            subject, armour = subject.having({Fact.REAR_ARMOUR: False}), track.other_armour or armour
            taken = "" if track.other_armour else "which is taken to be "
            effects.apply(offer, f"{hit.name} strikes the side armour, {taken}{armour}")
    return plan_piercing(effects, hit, track, subject, armour, _watched_damage(effects, unit))
