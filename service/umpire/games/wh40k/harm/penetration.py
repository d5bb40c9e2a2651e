"""The roll to penetrate armour, or the one that a rule puts in its place."""

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from umpire.dice.rolling import listed
from umpire.dice.weights import Weights, project
from umpire.engine.odds import shared
from umpire.engine.table import Table
from umpire.games.effects import Effects, Offer
from umpire.games.wh40k.harm import exact, throws
from umpire.games.wh40k.harm.checks import AUTOMATIC, FACES, NEVER, SIDES, Check, Reroll
from umpire.games.wh40k.weapon import Hit
from umpire.rulebook.record import Record
from umpire.rulebook.triggers import ArmourHit, Trigger
from umpire.rulebook.vocabulary import Throw, Value

_MOST_DICE = 10


class Pierced(NamedTuple):
    """What one hit does to armour, before any save."""

    hit: ArmourHit
    ignores_saves: bool = False
    damage: str = "1"

    @classmethod
    def by(cls, then: Trigger, least: ArmourHit = ArmourHit.NONE) -> "Pierced":
        hit = max(least, then.at_least or least, key=throws.SEVERITY.__getitem__)
        return NOTHING if hit is ArmourHit.NONE else cls(hit, then.ignores_saves, then.damage or "1")


NOTHING = Pierced(ArmourHit.NONE)


@dataclass
class OwnRoll:
    """A plain D6 in place of the roll to penetrate."""

    check: Check
    kinds: list[Pierced]

    def throw(self, table: Table, hits: int) -> Counter[Pierced]:
        found: Counter[Pierced] = Counter()
        for kind, count in zip(self.kinds, self.check.throw(table, hits).kinds, strict=True):
            found[kind] += count
        return +found

    @cached_property
    def chances(self) -> dict[Pierced, Fraction]:
        ways = project(self.check.results, lambda result: self.kinds[result] if result >= 0 else NOTHING)
        return {kind: Fraction(count, SIDES**2) for kind, count in ways.items()}


@dataclass
class Penetration:
    table: Table
    rule: Record
    name: str
    strength: int
    armour: int
    best_of_dice: int = 1
    extra_dice: int = 0
    bonus: int = 0
    triggers: list[Offer] = field(default_factory=list)
    rerolls: tuple[Reroll, ...] = ()

    def _pierced(self, score: float, highest: int) -> Pierced:
        """By the total of the dice, and the highest face among them."""
        margin = self.strength + self.bonus + score - self.armour
        hit = ArmourHit.NONE if margin < 0 else ArmourHit.PENETRATING if margin else ArmourHit.GLANCING
        if not self.strength:
            hit = ArmourHit.NONE
        return Pierced.by(self._by_face[highest], hit) if self.triggers else Pierced(hit)

    @cached_property
    def _by_face(self) -> dict[int, Trigger]:
        faces, thens = throws.by_face(self.triggers)
        return {face: thens[sum(face >= each for each in faces)] for face in FACES}

    def _reroll_for(self, pierced: Pierced, highest: int) -> Reroll | None:
        fitting = (each for each in self.rerolls if not each.faces or highest in each.faces)
        return next(fitting, None) if pierced == NOTHING else None

    def _adding(self, face: int) -> list[tuple[Record, str]]:
        """What a die that shows this earns on top."""
        earned = (offer for offer in self.triggers if face >= throws.face_of(offer))
        return [(offer.record, add) for offer in earned if (add := throws.then_of(offer).add)]

    @property
    def _can_harm(self) -> bool:
        if self.triggers:
            return any(kind != NOTHING for kind in self.chances)
        return self._pierced(SIDES * (1 + self.extra_dice), SIDES) != NOTHING

    def throw(self, table: Table, hits: int) -> Counter[Pierced]:
        if not self._can_harm:
            table.cite(self.rule, f"Strength {self.strength} cannot harm armour {self.armour}, so nothing is rolled.")
            return Counter()
        first = self._throw(table, hits, None)
        again = [self._reroll_for(*each) for each in first]
        for reroll in self.rerolls:
            count = sum(each is reroll for each in again)
            first += self._throw(table, count, reroll) if count else ()
        return Counter(pierced for pierced, _ in first)

    def _throw(self, table: Table, hits: int, again: Reroll | None) -> list[tuple[Pierced, int]]:
        purpose = f"To penetrate with {self.name}, Strength {self.strength} against armour {self.armour}"
        purpose += ", re-roll" if again else ""
        if self.best_of_dice + self.extra_dice == 1:
            needed = min(max(self.armour - self.strength - self.bonus, 1), SIDES)
            rolls = [(self._score(table, [face]), face) for face in self._dice(table, hits, purpose, needed)]
        else:
            rolls = [
                (self._score(table, kept), max(kept)) for kept in (self._kept(table, purpose) for _ in range(hits))
            ]
        results = [(self._pierced(*roll), roll[1]) for roll in rolls]
        kinds = Counter(pierced.hit for pierced, _ in results)
        glancing, penetrating = kinds[ArmourHit.GLANCING], kinds[ArmourHit.PENETRATING]
        totals = [self.strength + self.bonus + score for score, _ in rolls]
        added = f"the Strength and {self.bonus:+}" if self.bonus else "the Strength"
        text = f"Adding {added} makes {listed(totals)}: {glancing} glancing and {penetrating} penetrating."
        table.note(self.rule, "PENETRATION", text, totals=list(totals), glancing=glancing, penetrating=penetrating)
        return results

    def _score(self, table: Table, faces: list[int]) -> int:
        extras = (table.roll(*extra, f"Added to the {face}") for face in faces for extra in self._adding(face))
        return sum(faces) + sum(extras)

    def _kept(self, table: Table, purpose: str) -> list[int]:
        """The dice that count for one hit, of a weapon that throws several."""
        if self.best_of_dice == 1:
            return self._dice(table, 1 + self.extra_dice, purpose)
        faces = table.throw(self.rule, self.best_of_dice, purpose)
        best = max(faces)
        dropped = [index for index in range(len(faces)) if index != faces.index(best)]
        table.note(self.rule, "ROLL", f"{purpose}. Rolled {listed(faces)} and kept the {best}.", dropped=list(dropped))
        return [best, *self._dice(table, self.extra_dice, purpose)]

    def _dice(self, table: Table, count: int, purpose: str, needed: int | None = None) -> list[int]:
        if faces := table.throw(self.rule, count, purpose, needed=needed):
            table.note(self.rule, "ROLL", f"{purpose}. Rolled {listed(faces)}.", needed=needed)
        return faces

    @cached_property
    def chances(self) -> dict[Pierced, Fraction]:
        """For one hit, before any save."""
        dice = self.best_of_dice, self.extra_dice, *self.triggers, *(each.faces for each in self.rerolls)
        return shared(self.table, (self.strength, self.bonus, self.armour, dice), self._count)

    def _count(self) -> dict[Pierced, Fraction]:
        rolls = self._die({face: face**self.best_of_dice - (face - 1) ** self.best_of_dice for face in FACES})
        for _ in range(self.extra_dice):
            extra = self._die(dict.fromkeys(FACES, 1))
            rolls = exact.combine(self.table, rolls, extra, lambda a, b: (a[0] + b[0], max(a[1], b[1])))
        whole = sum(rolls.values())
        first = project(rolls, lambda roll: self._pierced(*roll))
        again = sum(ways for roll, ways in rolls.items() if self._reroll_for(self._pierced(*roll), roll[1]))
        return {
            kind: Fraction((ways - again * (kind == NOTHING)) * whole + again * ways, whole**2)
            for kind, ways in first.items()
        }

    def _die(self, faces: dict[int, int]) -> Weights[tuple[int, int]]:
        """A die's score, with its face."""
        parts = []
        for face, ways in faces.items():
            extras = exact.total(self.table, (exact.rolled(self.table, add) for _, add in self._adding(face)))
            parts.append((ways, {(face + int(extra), face): weight for extra, weight in extras.weights.items()}))
        return exact.mix(self.table, parts)


def plan_penetration(effects: Effects, hit: Hit, armour: int) -> Penetration | OwnRoll:
    table, bearer, name = effects.table, hit.bearer, hit.name
    rule = table.ruleset.rule("vehicle-hits")
    if hit.fixed:
        return OwnRoll(Check(hit.fixed[0], f"To penetrate with {name}", AUTOMATIC), [Pierced.by(hit.fixed[1])])
    if offers := effects.triggers(Throw.INSTEAD_OF_PENETRATION, bearer):
        return _own_roll(effects, hit, offers)
    armour = effects.modified(Value.TARGET_ARMOUR, armour, bearer, f"the armour against {name}")
    extra = hit.extra_dice
    for offer in effects.offers(Value.EXTRA_PENETRATION_DICE, bearer):
        more, extra = offer.modified(extra) - extra, offer.modified(extra)
        effects.apply(offer, f"{more}D6 more is added to penetrate with {name}", "RULE", dice=more)
    label = f"the number of dice to penetrate with {name}, of which the highest counts,"
    best_of = effects.modified(Value.PENETRATION_DICE, hit.best_of_dice, bearer, label)
    bonus = effects.modified(Value.PENETRATION_ROLL, 0, bearer, f"the roll to penetrate with {name}")
    triggers = effects.triggers(Throw.PENETRATION, bearer)
    for offer in triggers:
        effects.apply(offer, throws.said(offer, f"to penetrate with {name}"), "RULE", rendsOn=offer.effect.face)
    rerolls = throws.rerolls(effects, Throw.PENETRATION, bearer, 0, f"rolls to penetrate with {name}")
    dice = min(max(best_of, 1), _MOST_DICE), min(max(extra, 0), _MOST_DICE)
    return Penetration(table, rule, name, hit.strength, armour, *dice, bonus, triggers, rerolls)


def _own_roll(effects: Effects, hit: Hit, offers: list[Offer]) -> OwnRoll:
    against = f"against armour with {hit.name}"
    for offer in offers:
        effects.apply(offer, throws.said(offer, against), "RULE", face=offer.effect.face)
    faces, thens = throws.by_face(offers)
    kinds = [Pierced.by(then) for then in thens]
    needed = min((face for face, kind in zip(faces, kinds[1:], strict=True) if kind != NOTHING), default=NEVER)
    needed = AUTOMATIC if faces == (1,) and needed == 1 else needed
    rerolls = throws.rerolls(effects, Throw.INSTEAD_OF_PENETRATION, hit.bearer, needed, f"rolls {against}")
    return OwnRoll(Check(offers[0].record, f"{throws.names(offers)} {against}", needed, rerolls, faces), kinds)
