"""The exact odds of a volley, one measure at a time."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cached_property, partial
from math import log2
from typing import TypeVar

from umpire.dice.distribution import Distribution
from umpire.dice.weights import Weights, project
from umpire.engine.odds import is_wanted
from umpire.games.wh40k.harm import exact
from umpire.games.wh40k.harm.aftermath import shock_for_saving
from umpire.games.wh40k.harm.checks import NEVER, SIDES, Pair
from umpire.games.wh40k.harm.exact import Tries
from umpire.games.wh40k.harm.hitting import Cases, by_picks
from umpire.games.wh40k.harm.impact import Impact, certain
from umpire.games.wh40k.harm.tracks import UNLIMITED, DamageTrack, Measure, State, Tracking, WoundTrack
from umpire.games.wh40k.harm.vehicles import Damage, Piercing
from umpire.games.wh40k.harm.wounding_odds import WoundingOdds
from umpire.games.wh40k.shooting import dealt_round
from umpire.games.wh40k.shooting.volley import Harm, Salvo, Volley
from umpire.rulebook.triggers import ArmourHit

T = TypeVar("T")

Measures = dict[str, Distribution | float | None]
Advance = Callable[[T, Impact, Cases], T]

_CERTAIN = Fraction(1)
_PLANNING_COST = 500
_ROUGH_COST = 0.2


def count_volley(volley: Volley) -> Measures:
    """Every measure of `Harm` that is wanted."""
    table, body = volley.table, volley.unit.body
    tries = [[each.count_hits(table) for each in salvo.attempts] for salvo in volley.salvos]
    _declare_size(volley, tries)
    measures: Measures = dict.fromkeys(Harm.model_fields, 0)
    measures["cover_save"] = volley.cover_save if volley.cover_save < NEVER else None
    measures["guns_lost"] = None
    hits = Distribution.certain(0)
    if is_wanted(table, "hits", "leader_hit"):
        measures["hits"] = hits = exact.successes(table, [pool for pools in tries for pool in pools], _CERTAIN)
    if isinstance(body, DamageTrack):
        return measures | _on_vehicle(volley, body, tries)
    return measures | _ModelOdds(volley, body, tries).measures(hits)


def _declare_size(volley: Volley, tries: list[list[tuple[Distribution, Fraction]]]) -> None:
    """The cost of the plan and of the answer, which is all that it takes to refuse a volley of too many shots."""
    dice, size = 0, 0.0
    for salvo, pools in zip(volley.salvos, tries, strict=True):
        for counts, hit in pools:
            dice += exact.most(counts)
            size += log2(counts.total) + exact.most(counts) * (log2(hit.denominator) + salvo.impact.odds.bits)
    volley.table.spend(_PLANNING_COST * (len(volley.salvos) + 1))
    exact.spend_on_writing(volley.table, 3 * dice, size + 20)


def _on_vehicle(volley: Volley, vehicle: DamageTrack, tries: list[list[tuple[Distribution, Fraction]]]) -> Measures:
    table, shots = volley.table, list(zip(volley.salvos, tries, strict=True))
    plans = [(plan, pools) for salvo, pools in shots if isinstance(plan := salvo.impact.ordinary, Piercing)]
    bits = {damage.bits for plan, _ in plans for damages in plan.per_hit for damage in damages}

    def states(tracking: Tracking) -> Weights[State]:
        found: Weights[State] = {State(vehicle.fresh): 1}
        for salvo, pools in shots:
            parts: defaultdict[int, dict[State, int]] = defaultdict(dict)
            for state, weight in found.items():
                parts[salvo.damage_at(state.lost)][state] = weight
            after = [
                (sum(part.values()), salvo.impact_with(damage).odds.count(part, pools, vehicle.fresh, tracking))
                for damage, part in parts.items()
            ]
            found = exact.mix(table, after)
        return found

    def summed(number: Callable[[Damage], int]) -> Distribution:
        return exact.total(table, (exact.scored(table, pools, plan.each_hit(number)) for plan, pools in plans))

    def hits(kind: ArmourHit, measure: Measure) -> Distribution:
        if any(salvo.damage_at((0, 0, each)) for salvo in volley.salvos[1:2] for each in bits):
            return exact.measure(states(Tracking(measure=measure)), lambda state: state.counted)
        return summed(lambda damage: damage.hit is kind)

    has_hull_points, in_turn = "hull-points" in table.ruleset, any(bits) or bool(vehicle.hull_points)
    final = states(Tracking(losses=has_hull_points and in_turn and is_wanted(table, "hull_points_lost")))
    measures: Measures = {"destroyed": exact.measure(final, lambda state: vehicle.destroyed(state.lost))}
    if is_wanted(table, "glancing_hits", "penetrating_hits"):
        measures["glancing_hits"] = hits(ArmourHit.GLANCING, "glancing")
        measures["penetrating_hits"] = hits(ArmourHit.PENETRATING, "penetrating")
    if has_hull_points and in_turn:
        measures["hull_points_lost"] = exact.measure(final, lambda state: vehicle.wounds_lost(state.lost))
    elif has_hull_points:
        measures["hull_points_lost"] = summed(lambda damage: damage.hull_points)
    return measures


class _ModelOdds:
    def __init__(self, volley: Volley, track: WoundTrack, tries: list[list[tuple[Distribution, Fraction]]]) -> None:
        self.volley, self.table, self.track, self.risk = volley, volley.table, track, volley.risk
        self.guns_lost: list[Distribution] = []
        self.shots = [(salvo, self._cases(salvo, pools)) for salvo, pools in zip(volley.salvos, tries, strict=True)]
        self.odds = [each for salvo in volley.salvos if isinstance(each := salvo.impact.odds, WoundingOdds)]
        self.picks = any(salvo.impact.picked for salvo in volley.salvos)

    def _cases(self, salvo: Salvo, tries: Tries) -> Cases:
        cases: Cases = [(_CERTAIN, 0, tries)]
        if salvo.impact.picked:
            pairs: Weights[Pair] = {(0, 0): 1}
            for each in salvo.attempts:
                pairs = exact.combine(self.table, pairs, each.count_picks(self.table), _plus)
            if self.risk and self.risk.look_out and self.volley.dodges(salvo):
                pairs = exact.mix(self.table, _dodged(pairs, self.risk.look_out.chance))
            cases = by_picks(pairs)
        if not (guns := salvo.guns):
            return cases
        self.guns_lost.append(Distribution.mixture((chance, guns.count(self.table, rest)) for chance, _, rest in cases))
        return [(chance, picked, guns.on_crew(rest)) for chance, picked, rest in cases]

    def measures(self, hits: Distribution) -> Measures:
        table, losses = self.table, self._losses()
        measures: Measures = {**losses, "destroyed": losses["casualties"].map(lambda dead: dead == self.track.size)}
        if self.guns_lost:
            most = self.volley.target.guns or UNLIMITED
            measures["guns_lost"] = exact.total(table, self.guns_lost).map(partial(min, most))
        totals: dict[str, Measure] = {"wounds": "wounds", "unsaved_wounds": "unsaved"}
        if any(each.wounding.hits_again for each in self.odds):
            totals["hits"] = "hits"
        measures |= {name: self._total(measure) for name, measure in totals.items() if is_wanted(table, name)}
        if (shock := shock_for_saving(table)) and is_wanted(table, "shock", "pinned"):
            gained = self._total("armour_saved").map(lambda saved: saved * shock)
            measures |= {"shock": gained, "pinned": gained.map(self.volley.pins)}
        if (risk := self.risk) and is_wanted(table, "leader_hit"):
            few = hits.map(partial(min, SIDES))
            measures["leader_hit"] = few.bind(lambda scored: Distribution.binomial(1, risk.chance(int(scored))))
        return measures

    def _losses(self) -> dict[str, Distribution]:
        table, track = self.table, self.track
        if self._each_wound_kills() and not (self.risk and is_wanted(table, "leader_wounds", "leader_killed")):
            return {"casualties": self._total("unsaved").map(partial(min, track.size))}
        cost = self._rough_cost()
        shots = [(odds, cases[0][2]) for odds, (_, cases) in zip(self.odds, self.shots, strict=True)]
        if not (self.picks or self.risk) and dealt_round.cost(track, shots) < cost:
            return {"casualties": dealt_round.casualties(table, track, shots)}
        exact.refuse_if_hopeless(table, cost)
        losses = project(self._states(Tracking(losses=True)), lambda state: state.lost)
        table.spend(len(losses) * (8 + 2 * len(track.everyone)))
        measures = {"casualties": exact.measure(losses, track.casualties)}
        if self.risk:
            measures["leader_wounds"] = exact.measure(losses, track.leader_wounds)
            measures["leader_killed"] = exact.measure(losses, track.leader_killed)
        return measures

    def _each_wound_kills(self) -> bool:
        """Whether every unsaved wound removes one model, for as long as any is left, whoever takes it."""
        track = self.track
        if self.picks or track.queue(track.fresh) or any(models.wounds > 1 for models in track.everyone):
            return False
        return self._leader_is_alike and all(each.hit.saves_alike and each.wounding.is_plain for each in self.odds)

    @cached_property
    def _leader_is_alike(self) -> bool:
        """Whether a hit comes to the same on him as on his men."""
        pairs = ((salvo.on_leader.odds, salvo.impact.odds) for salvo in self.volley.salvos if salvo.on_leader)
        return all(his.per_hit == theirs.per_hit for his, theirs in pairs)

    def _rough_cost(self) -> float:
        """For each weapon, the states so far times the steps that its hits take."""
        cost, so_far, alike = 0.0, 0, len(self.track.groups) == 1
        queue = len(self.track.queue(self.track.fresh))
        for odds, (_, cases) in zip(self.odds, self.shots, strict=True):
            wounds = sum(exact.most(counts) for counts, hit in cases[0][2] if hit and odds.kinds)
            states = self.track.reach(so_far + (0 if alike else wounds))
            turns = min(so_far + 1, queue or 1)
            so_far += wounds
            each = wounds * _ROUGH_COST * (3 if self.risk else 1) + exact.NEW_STATE_COST * min(wounds, queue) / 2
            cost += min(states * turns * each, UNLIMITED**2)
        return cost

    def _total(self, measure: Measure) -> Distribution:
        in_turn = any(not each.hit.saves_alike for each in self.odds) or self.picks
        if in_turn and (measure != "wounds" or any(each.wounding.hits_again for each in self.odds)):
            dealt = bool(self.track.queue(self.track.fresh)) and not self.picks
            return exact.measure(self._states(Tracking(not dealt, measure)), lambda state: state.counted)

        def advance(so_far: Weights[float], impact: Impact, cases: Cases) -> Weights[float]:
            assert isinstance(impact.odds, WoundingOdds)
            parts = [(chance, impact.odds.summed([*certain(picked), *rest], measure)) for chance, picked, rest in cases]
            found = parts[0][1] if len(parts) == 1 else Distribution.mixture(parts)
            found = exact.total(self.table, (Distribution(so_far), found))
            return (found.map(bool) if measure == "armour_saved" else found).weights

        walk = self._in_turn if self._leader_is_alike else self._walk
        return Distribution(walk(Distribution.certain(0).weights, advance))

    def _states(self, tracking: Tracking) -> Weights[State]:
        fresh, last = self.track.fresh, tracking._replace(turn=False)

        def advance(states: Weights[State], impact: Impact, cases: Cases) -> Weights[State]:
            return impact.count(states, cases, fresh, last if impact is self.volley.salvos[-1].impact else tracking)

        return self._walk({State(fresh): 1}, advance)

    def _walk(self, start: Weights[T], advance: Advance[Weights[T]]) -> Weights[T]:
        """Take some states through every weapon's hits."""
        if self.risk is None:
            return self._in_turn(start, advance)
        # The leader's die is thrown against all the hits but moves the first of them, so both cases are followed to the
        # end, and only then weighed by the number of hits.
        parts = []
        for his in (False, True):
            for hits, (chance, states) in self._by_hits(start, advance, his).items():
                parts.append((chance * (self.risk.chance(hits) if his else 1 - self.risk.chance(hits)), states))
        return exact.mix(self.table, parts)

    def _in_turn(self, states: Weights[T], advance: Advance[Weights[T]]) -> Weights[T]:
        for salvo, cases in self.shots:
            states = advance(states, salvo.impact, cases)
        return states

    def _by_hits(
        self, start: Weights[T], advance: Advance[Weights[T]], his: bool
    ) -> dict[int, tuple[Fraction, Weights[T]]]:
        """The chance of each number of hits, up to the most that a die tells apart, and the states that they leave."""
        found = {0: (_CERTAIN, start)}
        for salvo, cases in self.shots:
            scores = [(chance, picked, exact.successes(self.table, rest, _CERTAIN)) for chance, picked, rest in cases]
            reached = defaultdict(list)
            for before, (chance, states) in found.items():
                for hits, share, picked, counts in _bands(scores, before):
                    after = states
                    if his and salvo.on_leader and hits and not before:
                        after = advance(states, salvo.on_leader, [(_CERTAIN, 0, certain(1))])
                        picked, counts = picked - (not exact.most(counts)), counts.map(lambda count: max(count - 1, 0))
                    if picked or exact.most(counts):
                        whole = len(cases) == 1 and counts == scores[0][2]
                        rest = cases[0][2] if whole else [(counts, _CERTAIN)]
                        after = advance(after, salvo.impact, [(_CERTAIN, picked, rest)])
                    reached[hits].append((chance * share, after))
            found = {
                hits: (sum((chance for chance, _ in parts), Fraction(0)), exact.mix(self.table, parts))
                for hits, parts in reached.items()
            }
        return found


def _bands(
    scores: list[tuple[Fraction, int, Distribution]], before: int
) -> Iterator[tuple[int, Fraction, int, Distribution]]:
    """A weapon's hits, parted by what they bring the volley's total to: that total, its chance, and those hits."""
    for chance, picked, ordinary in scores:
        bands: defaultdict[tuple[int, bool], dict[float, int]] = defaultdict(dict)
        for count, weight in ordinary.weights.items():
            bands[min(before + picked + int(count), SIDES), bool(picked and count)][count] = weight
        for (hits, _), weights in bands.items():
            yield hits, chance * Fraction(sum(weights.values()), ordinary.total), picked, Distribution(weights)


def _plus(first: Pair, second: Pair) -> Pair:
    return first[0] + second[0], first[1] + second[1]


def _dodged(pairs: Weights[Pair], chance: Fraction) -> Iterator[tuple[int, Weights[Pair]]]:
    for (picked, ordinary), weight in pairs.items():
        moved = Distribution.binomial(picked, chance).weights
        yield weight, {(picked - int(count), ordinary + int(count)): ways for count, ways in moved.items()}
