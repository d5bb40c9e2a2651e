"""Hits on a vehicle or a building: its saves, the damage table and hull points."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import log2
from typing import NamedTuple

from umpire.dice.distribution import Distribution
from umpire.dice.notation import parse
from umpire.dice.rolling import listed
from umpire.dice.weights import Weights, from_chances, project
from umpire.engine.odds import shared
from umpire.engine.table import Table
from umpire.games.effects import Effects, Offer
from umpire.games.subject import Subject
from umpire.games.wh40k.harm import exact, throws
from umpire.games.wh40k.harm.checks import FACES, NEVER, SIDES, Check, plural
from umpire.games.wh40k.harm.exact import Chain, Tries
from umpire.games.wh40k.harm.penetration import NOTHING, OwnRoll, Penetration, Pierced, plan_penetration
from umpire.games.wh40k.harm.saves import Saves, saves_against
from umpire.games.wh40k.harm.tracks import DAMAGE_BITS, UNLIMITED, DamageTrack, Lost, State, Totals, Tracking
from umpire.games.wh40k.weapon import Hit
from umpire.rulebook.effects import EffectType
from umpire.rulebook.record import Record, RulesetFault
from umpire.rulebook.rules import Chart, Row, Rule
from umpire.rulebook.triggers import ArmourHit
from umpire.rulebook.vocabulary import Permission, Throw, UnitState, Value

_RESULTS = {ArmourHit.IMMOBILISING: "IMMOBILISED", ArmourHit.EXPLODING: "EXPLODES"}
"""The hits that have their result without a roll."""
_BITS = {str(state): bit for state, bit in DAMAGE_BITS.items()}
_IMMOBILISED = DAMAGE_BITS[UnitState.IMMOBILISED]


class Damage(NamedTuple):
    """What one glancing or penetrating hit comes to."""

    hit: ArmourHit
    hull_points: int = 0
    wrecks: bool = False
    bits: int = 0


@dataclass(eq=False)
class Piercing:
    """What one weapon's hits do to one vehicle."""

    table: Table
    hit: Hit
    track: DamageTrack
    penetration: Penetration | OwnRoll
    saves: Saves
    chart: Chart
    modifiers: dict[ArmourHit, list[tuple[str, int]]]
    """For each kind of hit that rolls for damage, what is added to the die and why."""
    bonus: int
    """What effects add to that."""
    conversions: list[Offer]
    reroll: Offer | None
    second_hit: tuple[Check, Saves] | None
    """The roll by which a penetrating hit brings another, and the saves against that."""
    shakes: bool
    watched: int
    """The `DAMAGE_BITS` that are kept."""

    def _modifier(self, hit: ArmourHit) -> int:
        return self.bonus + sum(amount for _, amount in self.modifiers[hit])

    def _row(self, hit: ArmourHit, face: int) -> Row:
        return self.chart.row(face + self._modifier(hit))

    def _is_rerolled(self, row: Row) -> bool:
        return bool(self.reroll and row.result in self.reroll.effect.results)

    def _conversion(self, row: Row) -> Offer | None:
        return next((offer for offer in self.conversions if row.result in offer.effect.results), None)

    def _named(self, result: str) -> Row:
        for row in self.chart.rows:
            if row.result == result:
                return row
        raise RulesetFault("MISSING_ROW", f"The table {self.chart.ref} has no row for {result}.")

    def _damage(self, hit: ArmourHit, hull_points: int, row: Row | None) -> Damage:
        bits = (_BITS.get(row.result, 0) if row else 0) | (hit is ArmourHit.PENETRATING) * _BITS[UnitState.PENETRATED]
        return Damage(hit, hull_points, bool(row and row.numbers.get("destroys")), bits & self.watched)

    def _after(self, lost: Lost, damage: Damage) -> Lost:
        hull_points, wrecked, bits = lost
        again = immobilised_again(self.table) if bits & damage.bits & _IMMOBILISED else 0
        return hull_points + damage.hull_points + again, int(wrecked or damage.wrecks), bits | damage.bits

    def throw(self, table: Table, hits: int, totals: Totals) -> None:
        found = self.penetration.throw(table, hits) if hits else Counter()
        kinds = sorted((kind for kind in found if kind != NOTHING), key=lambda kind: (throws.SEVERITY[kind.hit], kind))
        lots = [(kind, found[kind], self.saves) for kind in kinds]
        penetrating = sum(found[kind] for kind in kinds if kind.hit is ArmourHit.PENETRATING)
        if self.second_hit and (more := self.second_hit[0].throw(table, penetrating).total):
            lots.append((Pierced(ArmourHit.PENETRATING), more, self.second_hit[1]))
        totals.glancing += sum(count for kind, count, _ in lots if kind.hit is ArmourHit.GLANCING)
        totals.penetrating += sum(count for kind, count, _ in lots if kind.hit is ArmourHit.PENETRATING)
        for kind, unsaved in [(lot[0], self._save(table, *lot)) for lot in lots]:
            if unsaved:
                self._suffer(table, kind, unsaved, totals)

    def _save(self, table: Table, kind: Pierced, hits: int, saves: Saves) -> int:
        """The hits that are left after the vehicle's saves."""
        for check in () if kind.ignores_saves else filter(None, (saves.save, saves.feel_no_pain)):
            hits -= replace(check, purpose=f"{check.purpose} against {kind.hit.words} hits").throw(table, hits).total
        return hits

    def _suffer(self, table: Table, kind: Pierced, hits: int, totals: Totals) -> None:
        these, rule = plural(hits, f"{kind.hit.words} hit"), table.ruleset.rule("vehicle-hits")
        lost = sum(max(table.roll(rule, kind.damage, "Hull points lost"), 0) for _ in range(hits))
        totals.lost = self._after(totals.lost, self._damage(kind.hit, lost, None))
        self._note_hull_points(table, f"{these} on {self.track.model.name}", lost, totals)
        if kind.hit in _RESULTS:
            rows = [self._named(_RESULTS[kind.hit])] * hits
            table.note(self.chart, "DAMAGE", rows[0].summary, results=[row.result for row in rows])
        elif kind.hit in self.modifiers:
            for cause, amount in self.modifiers[kind.hit]:
                table.note(rule, "MODIFIER", f"{cause}: {amount:+} to the damage roll.", amount=amount)
            rows = self._roll_damage(table, kind.hit, hits, f"Damage from {these}")
            if self.reroll and (again := sum(map(self._is_rerolled, rows))):
                rows = [row for row in rows if not self._is_rerolled(row)]
                rows += self._roll_damage(table, kind.hit, again, f"{self.reroll.record.name}, damage rolled again")
        else:
            rows = []
        for row in rows:
            self._take_result(table, row, totals)
        if self.shakes and rows and not self.track.destroyed(totals.lost) and "SHAKEN" not in totals.damage:
            self._take_result(table, self._named("SHAKEN"), totals)

    def _roll_damage(self, table: Table, hit: ArmourHit, hits: int, purpose: str) -> list[Row]:
        faces = table.throw(self.chart, hits, purpose)
        rows = [self._row(hit, face) for face in faces]
        totals = [face + self._modifier(hit) for face in faces]
        modified = f", making {listed(totals)}" if self.modifiers[hit] or self.bonus else ""
        text = f"{purpose}. Rolled {listed(faces)}{modified}. {' '.join(row.summary for row in rows)}"
        table.note(self.chart, "DAMAGE", text, totals=list(totals), results=[row.result for row in rows])
        return rows

    def _take_result(self, table: Table, rolled: Row, totals: Totals) -> None:
        row: Row | None = rolled
        lost, cause = 0, "Immobilised again"
        if offer := self._conversion(rolled):
            effect, cause = offer.effect, offer.record.name
            row = self._named(effect.into) if effect.into else None
            fate = f"counts as {_words(row.result)}" if row else "is ignored"
            table.cite(offer.record, f"{cause}: the result {_words(rolled.result)} {fate}.", into=effect.into)
            lost = max(table.roll(offer.record, effect.roll or "0", "Hull points lost instead"), 0)
        before, totals.lost = totals.lost, self._after(totals.lost, self._damage(ArmourHit.NONE, lost, row))
        totals.damage += [row.result] if row else []
        if totals.lost[0] > before[0]:
            self._note_hull_points(table, cause, totals.lost[0] - before[0], totals)

    def _note_hull_points(self, table: Table, cause: str, lost: int, totals: Totals) -> None:
        if "hull-points" in table.ruleset:
            left = self.track.hull_points and self.track.hull_points - self.track.wounds_lost(totals.lost)
            leaving = "" if left is None else f", leaving {left}" if left else ", and with none left it is wrecked"
            text = f"{cause}: {plural(lost, 'hull point')} lost{leaving}."
            table.note(table.ruleset.rule("hull-points"), "HULL_POINTS", text, lost=lost, left=left)

    @cached_property
    def per_hit(self) -> Weights[tuple[Damage, ...]]:
        """All that one hit can come to, with any that it brings."""
        if self.second_hit:
            return self._count_hit()
        damage = id(self.chart), *((hit, self._modifier(hit)) for hit in self.modifiers), *self.conversions, self.reroll
        key = *self.penetration.chances.items(), self.saves.unsaved, damage, self.watched
        return shared(self.table, key, self._count_hit)

    def _count_hit(self) -> Weights[tuple[Damage, ...]]:
        chances = defaultdict[tuple[Damage, ...], Fraction](Fraction)
        for kind, share in self.penetration.chances.items():
            following: dict[tuple[Damage, ...], Fraction] = {(): Fraction(1)}
            if self.second_hit and kind.hit is ArmourHit.PENETRATING:
                check, saves = self.second_hit
                second = self._count_damage(Pierced(ArmourHit.PENETRATING), saves)
                following = {(): 1 - check.chance} | {(each,): chance * check.chance for each, chance in second.items()}
            for damage, chance in self._count_damage(kind, self.saves).items():
                for more, more_chance in following.items():
                    chances[damage, *more] += share * chance * more_chance
        return from_chances(chances)

    def _count_damage(self, kind: Pierced, saves: Saves) -> dict[Damage, Fraction]:
        unsaved = Fraction(0) if kind == NOTHING else Fraction(1) if kind.ignores_saves else saves.unsaved
        found = defaultdict(Fraction, {Damage(kind.hit): 1 - unsaved})
        usual = exact.rolled(self.table, kind.damage)
        for rolled, share in self._count_rows(kind.hit) if unsaved else ():
            lost, row = usual, rolled
            if rolled and (offer := self._conversion(rolled)):
                lost += exact.rolled(self.table, offer.effect.roll or "0")
                row = self._named(offer.effect.into) if offer.effect.into else None
            for hull_points, chance in lost.chances():
                found[self._damage(kind.hit, int(hull_points), row)] += unsaved * share * chance
        return found

    def _count_rows(self, hit: ArmourHit) -> list[tuple[Row | None, Fraction]]:
        if hit not in self.modifiers:
            return [(self._named(_RESULTS[hit]) if hit in _RESULTS else None, Fraction(1))]
        rows = [self._row(hit, face) for face in FACES]
        again = sum(map(self._is_rerolled, rows))
        return [(row, Fraction(again + SIDES * (not self._is_rerolled(row)), SIDES**2)) for row in rows]

    @property
    def can_harm(self) -> bool:
        return any(damage.hull_points for each in self.per_hit for damage in each)

    @property
    def bits(self) -> float:
        """What one hit adds to the length of a fraction."""
        return log2(sum(self.per_hit.values()))

    def each_hit(self, number: Callable[[Damage], int]) -> Distribution:
        return exact.measure(self.per_hit, lambda damages: sum(map(number, damages)))

    def adds_to(self, other: object) -> bool:
        """Whether these hits and another weapon's that follow them can be counted as one lot."""
        return isinstance(other, Piercing) and other.per_hit == self.per_hit

    def count(self, states: Weights[State], tries: Tries, start: Lost, tracking: Tracking) -> Weights[State]:
        """The vehicle's states after these hits."""
        most, measure = self.track.hull_points or UNLIMITED * tracking.losses, (tracking.measure or "").upper()

        again = immobilised_again(self.table)
        kept = -1 if tracking.damage else _IMMOBILISED * bool(again)

        def all_that_tells(damages: tuple[Damage, ...]) -> tuple[int, tuple[Damage, ...]]:
            harmful = (each for each in damages if each.hull_points or each.wrecks or each.bits)
            counted = sum(damage.hit == measure for damage in damages)
            return counted, tuple(each._replace(hit=ArmourHit.NONE, bits=each.bits & kept) for each in harmful)

        results = project(self.per_hit, all_that_tells)

        def step(state: State) -> Iterator[tuple[State, int]]:
            for (counted, damages), ways in results.items():
                lost = state.lost
                for damage in damages:
                    lost = self._after(lost, damage)
                yield State((min(lost[0], most), *lost[1:]), 0, state.counted + counted), ways

        chain = Chain(self.table, sum(results.values()), step, (most, again, *results.items()))
        return chain.repeated(states, exact.successes(self.table, tries, Fraction(1)))


def _words(result: str) -> str:
    return f'"{result.lower().replace("_", " ")}"'


def immobilised_again(table: Table) -> int:
    """The hull points that it costs to be immobilised a second time."""
    return table.ruleset.rule("hull-points").numbers.get("immobilisedAgain", 0) if "hull-points" in table.ruleset else 0


def plan_piercing(
    effects: Effects, hit: Hit, track: DamageTrack, subject: Subject, armour: int, watched: int
) -> Piercing:
    """`subject` is the vehicle as it now stands, and `armour` what is struck."""
    table, subject = effects.table, subject.against(hit.bearer)
    armour = effects.modified(Value.ARMOUR, armour, subject, f"the armour of {track.model.name}")
    penetration = plan_penetration(effects, hit, armour)
    saves = saves_against(effects, hit, track.model, subject)
    chart = table.ruleset.chart("vehicle-damage")
    if parse(chart.roll or "0") != parse("D6"):
        raise RulesetFault("BAD_VALUE", f'{chart.ref} needs its "roll" to be a D6.')
    bonus = effects.modified(Value.DAMAGE_ROLL, 0, hit.bearer, f"the damage roll for {hit.name}")
    conversions = effects.offers(EffectType.CONVERT, subject)
    for offer in conversions:
        effects.explain(offer.source, "changes nothing, as no such damage was rolled")
        effects.expect(offer)
    reroll = effects.first(Throw.DAMAGE, subject, "the worst damage results are rolled again")
    second_hit = None
    for offer in effects.in_order(Value.SECOND_PENETRATION_ON, hit.bearer)[:1]:
        needed = offer.modified(NEVER)
        effects.apply(offer, f"a penetrating hit with {hit.name} brings another on {needed}+", needed=needed)
        exposed = saves_against(effects, replace(hit, cover=NEVER), track.model, subject)
        second_hit = Check(offer.record, offer.record.name, needed), exposed
    shakes = effects.first(Permission.SHAKE_VEHICLES, hit.bearer, f"any damage from {hit.name} also shakes the vehicle")
    modifiers = _damage_modifiers(table.ruleset.rule("vehicle-hits"), hit, track)
    watched |= _IMMOBILISED * bool(immobilised_again(table))
    return Piercing(
        table,
        hit,
        track,
        penetration,
        saves,
        chart,
        modifiers,
        bonus,
        conversions,
        reroll,
        second_hit,
        bool(shakes),
        watched,
    )


def _damage_modifiers(rule: Rule, hit: Hit, track: DamageTrack) -> dict[ArmourHit, list[tuple[str, int]]]:
    causes = (
        (f"AP {hit.ap}", f"ap{hit.ap}", hit.ap < NEVER),
        ("No AP", "noAp", hit.ap >= NEVER and not hit.melee),
        ("Open-topped", "openTopped", track.open_topped),
    )
    on_any_hit = [(cause, rule.numbers[key]) for cause, key, holds in causes if holds and key in rule.numbers]
    modifiers = {ArmourHit.PENETRATING: on_any_hit}
    if rule.switch("glancingHitsRoll"):
        modifiers[ArmourHit.GLANCING] = [("Glancing", rule.number("glancing")), *on_any_hit]
    return modifiers


def forbid_unmodelled(table: Table, fallback: Record, flyer: bool, structure_points: int, path: str) -> None:
    """Neither game has rules for flyers or for structure points, and none is invented."""
    if not flyer and not structure_points:
        return
    ids = [id for id in ("not-in-source", "apocalypse-rules") if id in table.ruleset]
    record = table.ruleset.ruling(ids[0]) if ids else fallback
    what, field = ("flyers", "flyer") if flyer else ("structure points", "structurePoints")
    table.flag(record, "NOT_MODELLED", f"This game has no rules for {what}.", f"{path}/{field}")
