"""Hits on a vehicle or a building: penetration, saves, the damage table and hull points."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import auto
from fractions import Fraction
from functools import cached_property
from math import lcm, log2

from umpire.dice import counting
from umpire.dice.distribution import Distribution
from umpire.dice.notation import parse
from umpire.dice.rolling import listed
from umpire.engine.table import Table
from umpire.games.effects import Effects
from umpire.games.wh40k.harm import spreads
from umpire.games.wh40k.harm.blows import Blow, protection
from umpire.games.wh40k.harm.checks import NEVER, SIDES, Check, plural
from umpire.games.wh40k.harm.spreads import Chain, Spread, Tries
from umpire.games.wh40k.harm.targets import Resilience
from umpire.games.wh40k.harm.units import Lost, State, Toll
from umpire.rulebook.record import Record, RulesetFault
from umpire.rulebook.rules import Chart, Row, Rule
from umpire.wire.model import Code


class Breach(Code):
    """What a hit does to armour."""

    NONE = auto()
    GLANCING = auto()
    PENETRATING = auto()


@dataclass(frozen=True)
class Armoured:
    name: str
    armour: int
    hull_points: int | None
    """Null if they were not given, or if the edition has none."""
    open_topped: bool
    invulnerable_save: int | None

    fresh = (0, 0)

    @classmethod
    def of(
        cls, table: Table, name: str, armour: int, hull_points: int | None, open_topped: bool, save: int | None
    ) -> "Armoured":
        if hull_points and "hull-points" not in table.ruleset:
            table.note(table.ruleset.rule("vehicle-hits"), "NOT_APPLIED", "This edition has no hull points.")
            hull_points = None
        return cls(name, armour, hull_points, open_topped, save)

    def wounds_lost(self, lost: Lost) -> int:
        return min(lost[0], self.hull_points or lost[0])

    def destroyed(self, lost: Lost) -> bool:
        hits, wrecked = lost
        return bool(wrecked) or (self.hull_points is not None and hits >= self.hull_points)

    def casualties(self, lost: Lost) -> int:
        return int(self.destroyed(lost))

    def reach(self, hits: int) -> int:
        """About how many states so many hits can leave it in."""
        return min(hits, self.hull_points or hits) + 1

    def living(self, lost: Lost) -> tuple[int, ...]:
        return (1 - self.casualties(lost),)


@dataclass(frozen=True)
class Piercing:
    """What one weapon's hits do to one vehicle."""

    blow: Blow
    vehicle: Armoured
    rule: Rule
    rending: Rule | None
    save: Check | None
    chart: Chart
    modifiers: dict[Breach, list[tuple[str, int]]]
    """For each kind of hit that rolls for damage, what is added to the die and why."""

    def breach(self, score: float) -> Breach:
        margin = self.blow.strength + score - self.vehicle.armour
        return Breach.NONE if margin < 0 else Breach.PENETRATING if margin else Breach.GLANCING

    def throw(self, table: Table, hits: int, toll: Toll) -> None:
        if not hits:
            return
        if self.chances[Breach.NONE] == 1:
            text = f"Strength {self.blow.strength} cannot harm armour {self.vehicle.armour}, so nothing is rolled."
            table.cite(self.rule, text)
            return
        breaches = self._penetrate(table, hits)
        toll.glancing += breaches[Breach.GLANCING]
        toll.penetrating += breaches[Breach.PENETRATING]
        unsaved = {kind: self._save(table, kind, breaches[kind]) for kind in (Breach.GLANCING, Breach.PENETRATING)}
        for kind, count in unsaved.items():
            if count:
                self._damage(table, kind, count, toll)

    def _save(self, table: Table, kind: Breach, hits: int) -> int:
        """The hits that are left after the vehicle's saves."""
        if not self.save:
            return hits
        save = replace(self.save, purpose=f"{self.save.purpose} against {kind.words} hits")
        return hits - save.throw(table, hits).total

    def _penetrate(self, table: Table, hits: int) -> Counter[Breach]:
        blow = self.blow
        purpose = f"To penetrate with {blow.name}, Strength {blow.strength} against armour {self.vehicle.armour}"
        if blow.best_of_dice + blow.extra_dice == 1:
            faces = self._dice(table, hits, purpose, needed=max(self.vehicle.armour - blow.strength, 1))
            scores = [face + self._rend(table, face) for face in faces]
        else:
            scores = [sum(face + self._rend(table, face) for face in self._kept(table, purpose)) for _ in range(hits)]
        breaches = Counter(map(self.breach, scores))
        glancing, penetrating = breaches[Breach.GLANCING], breaches[Breach.PENETRATING]
        totals = [blow.strength + score for score in scores]
        text = f"Adding the Strength makes {listed(totals)}: {glancing} glancing and {penetrating} penetrating."
        table.note(self.rule, "PENETRATION", text, totals=list(totals), glancing=glancing, penetrating=penetrating)
        return breaches

    def _kept(self, table: Table, purpose: str) -> list[int]:
        """The dice that count for one hit, of a weapon that throws several."""
        if self.blow.best_of_dice == 1:
            return self._dice(table, 1 + self.blow.extra_dice, purpose)
        faces = table.throw(self.rule, self.blow.best_of_dice, purpose)
        best = max(faces)
        dropped = [index for index in range(len(faces)) if index != faces.index(best)]
        table.note(self.rule, "ROLL", f"{purpose}. Rolled {listed(faces)} and kept the {best}.", dropped=list(dropped))
        return [best, *self._dice(table, self.blow.extra_dice, purpose)]

    def _dice(self, table: Table, count: int, purpose: str, needed: int | None = None) -> list[int]:
        needed = needed and min(needed, SIDES)
        if faces := table.throw(self.rule, count, purpose, needed=needed):
            table.note(self.rule, "ROLL", f"{purpose}. Rolled {listed(faces)}.", needed=needed)
        return faces

    def _extra(self, face: float) -> str:
        """What a die that shows this earns on top, in dice notation."""
        return self.rending.roll("extraPenetration") if self.rending and face >= self.rending.number("rendsOn") else "0"

    def _rend(self, table: Table, face: int) -> int:
        return table.roll(self.rending, self._extra(face), f"Added to the {face}") if self.rending else 0

    def _damage(self, table: Table, kind: Breach, hits: int, toll: Toll) -> None:
        toll.lost = (toll.lost[0] + hits, toll.lost[1])
        these = plural(hits, f"{kind.words} hit")
        if "hull-points" in table.ruleset:
            left = self.vehicle.hull_points and self.vehicle.hull_points - self.vehicle.wounds_lost(toll.lost)
            leaving = "" if left is None else f", leaving {left}" if left else ", and with none left it is wrecked"
            text = f"{these} on {self.vehicle.name}: {plural(hits, 'hull point')} lost{leaving}."
            table.note(table.ruleset.rule("hull-points"), "HULL_POINTS", text, lost=hits, left=left)
        if kind not in self.modifiers:
            return
        for cause, amount in self.modifiers[kind]:
            table.note(self.rule, "MODIFIER", f"{cause}: {amount:+} to the damage roll.", amount=amount)
        purpose = f"Damage from {these}"
        faces = table.throw(self.chart, hits, purpose)
        rows = [self._row(kind, face) for face in faces]
        totals = [face + self._modifier(kind) for face in faces]
        modified = f", making {listed(totals)}" if self.modifiers[kind] else ""
        text = f"{purpose}. Rolled {listed(faces)}{modified}. {' '.join(row.summary for row in rows)}"
        table.note(self.chart, "DAMAGE", text, totals=list(totals), results=[row.result for row in rows])
        toll.damage += [row.result for row in rows]
        toll.lost = (toll.lost[0], int(toll.lost[1] or any(map(_destroys, rows))))

    def _modifier(self, kind: Breach) -> int:
        return sum(amount for _, amount in self.modifiers[kind])

    def _row(self, kind: Breach, face: int) -> Row:
        return self.chart.row(face + self._modifier(kind))

    @cached_property
    def chances(self) -> dict[Breach, Fraction]:
        """For one hit, before any save."""

        def scored(faces: Distribution) -> Distribution:
            if not self.rending:
                return faces
            return faces.bind(lambda face: counting.distribution(parse(self._extra(face))).map(lambda n: n + face))

        best = Distribution(
            {face: face**self.blow.best_of_dice - (face - 1) ** self.blow.best_of_dice for face in _FACES}
        )
        scores = scored(best) + scored(Distribution.die(SIDES)).repeated(self.blow.extra_dice)
        weights = spreads.project(scores.weights, self.breach) if self.blow.strength else {Breach.NONE: scores.total}
        return {kind: Fraction(weights.get(kind, 0), scores.total) for kind in Breach}

    @cached_property
    def unsaved(self) -> Fraction:
        """The chance that a hit glances or penetrates, and is not saved."""
        return (1 - self.chances[Breach.NONE]) * self._not_saved

    @cached_property
    def _wrecks(self) -> Fraction:
        faces = {kind: sum(_destroys(self._row(kind, face)) for face in _FACES) for kind in self.modifiers}
        return self._not_saved * sum(self.chances[kind] * count / SIDES for kind, count in faces.items())

    @property
    def _not_saved(self) -> Fraction:
        return 1 - self.save.chance if self.save else Fraction(1)

    @cached_property
    def _ways(self) -> int:
        return lcm(self.unsaved.denominator, self._wrecks.denominator)

    @property
    def bits(self) -> float:
        """What one hit adds to the length of a fraction."""
        return log2(lcm(self._ways, *(chance.denominator for chance in self.chances.values())))

    def count(self, table: Table, spread: Spread[State], tries: Tries, most_hits: int) -> Spread[State]:
        """The vehicle's states after these hits. Hits suffered beyond `most_hits` are not told apart."""
        weights = [int(each * self._ways) for each in (self._wrecks, self.unsaved - self._wrecks, 1 - self.unsaved)]

        def step(state: State) -> Iterator[tuple[State, int]]:
            hits = min(state.lost[0] + 1, most_hits)
            return zip((State((hits, 1)), State((hits, state.lost[1])), state), weights, strict=True)

        return Chain(table, self._ways, step).repeated(spread, spreads.successes(table, tries, Fraction(1)))


def plan_piercing(effects: Effects, blow: Blow, vehicle: Armoured) -> Piercing:
    table = effects.table
    rule = table.ruleset.rule("vehicle-hits")
    if rending := effects.special_rule("rending", blow.bearer):
        extra, face = rending.roll("extraPenetration"), rending.number("rendsOn")
        table.spend(counting.cost(parse(extra)) * SIDES)
        table.cite(rending, f"{rending.name}: a {face} to penetrate with {blow.name} adds {extra}.", rendsOn=face)
    saves = Resilience(invulnerable_save=vehicle.invulnerable_save)
    save = protection(table, blow, blow.ap, vehicle.name, saves, instant=False).save
    chart = table.ruleset.chart("vehicle-damage")
    if parse(chart.roll or "0") != parse("D6"):
        raise RulesetFault("BAD_VALUE", f'{chart.ref} needs its "roll" to be a D6.')
    return Piercing(blow, vehicle, rule, rending, save, chart, _damage_modifiers(rule, blow, vehicle))


def _damage_modifiers(rule: Rule, blow: Blow, vehicle: Armoured) -> dict[Breach, list[tuple[str, int]]]:
    causes = (
        (f"AP {blow.ap}", f"ap{blow.ap}", blow.ap < NEVER),
        ("No AP", "noAp", blow.ap >= NEVER and not blow.melee),
        ("Open-topped", "openTopped", vehicle.open_topped),
    )
    on_any_hit = [(cause, rule.numbers[key]) for cause, key, holds in causes if holds and key in rule.numbers]
    modifiers = {Breach.PENETRATING: on_any_hit}
    if rule.switch("glancingHitsRoll"):
        modifiers[Breach.GLANCING] = [("Glancing", rule.number("glancing")), *on_any_hit]
    return modifiers


def ramming_strength(table: Table, armour: int, inches: float, *, tank: bool = False) -> int:
    """The Strength of a ram, by the armour of the face that hits and the distance moved."""
    rule = table.ruleset.rule("ramming")
    if rule.number("inchesPerPoint") < 1:
        raise RulesetFault("BAD_VALUE", f'{rule.ref} needs "inchesPerPoint" to be at least 1.')
    weight, speed = max(armour - rule.number("armourOver"), 0), int(inches // rule.number("inchesPerPoint"))
    mass = rule.number("tank") if tank else 0
    strength = weight + speed + mass
    parts = f'{weight} for armour {armour}, {speed} for {inches:g}"' + (f", {mass} for a tank" if tank else "")
    table.cite(rule, f"The ram has Strength {strength}: {parts}.", strength=strength)
    return strength


def forbid_unmodelled(table: Table, fallback: Record, flyer: bool, structure_points: int, path: str) -> None:
    """Neither game has rules for flyers or for structure points, and none is invented."""
    if not flyer and not structure_points:
        return
    ids = [id for id in ("not-in-source", "apocalypse-rules") if id in table.ruleset]
    record = table.ruleset.ruling(ids[0]) if ids else fallback
    what, field = ("flyers", "flyer") if flyer else ("structure points", "structurePoints")
    table.flag(record, "NOT_MODELLED", f"This game has no rules for {what}.", f"{path}/{field}")


def _destroys(row: Row) -> bool:
    return bool(row.numbers.get("destroys"))


_FACES = range(1, SIDES + 1)
