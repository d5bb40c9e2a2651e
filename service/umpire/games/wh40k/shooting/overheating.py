"""Weapons that hurt their firer on a 1."""

from dataclasses import dataclass
from fractions import Fraction
from math import prod

from umpire.engine.table import Table
from umpire.games.effects import Effects
from umpire.games.subject import Subject
from umpire.games.wh40k.harm.checks import Check, plural
from umpire.games.wh40k.harm.saves import feel_no_pain, saves_against
from umpire.games.wh40k.harm.tracks import Models
from umpire.games.wh40k.shooting.inputs import Firer
from umpire.games.wh40k.weapon import Hit
from umpire.rulebook.record import Record
from umpire.rulebook.rules import Rule
from umpire.rulebook.vocabulary import Restriction


@dataclass
class Overheating:
    record: Record
    checks: list[Check]
    """The rolls that spare the firer, of which any will do."""
    lost: str

    @classmethod
    def of(cls, effects: Effects, firer: Firer, name: str, bearer: Subject) -> "Overheating | None":
        offer = effects.first(Restriction.OVERHEATS, bearer, f"a 1 to hit with {name} can hurt its firer")
        if offer is None:
            return None
        record = offer.record
        if firer.vehicle:
            needed = record.numbers.get("vehicleSafeOn") if isinstance(record, Rule) else None
            checks = [Check(record, "For the vehicle to escape harm", needed)] if needed else []
            return cls(record, checks, "hull point")
        own = bearer._replace(enemy=None)
        saves = firer.save, firer.invulnerable_save, feel_no_pain(effects, own, "the firer")
        found = saves_against(effects, Hit(name, Subject(), 0), Models("the firer", own, 1, 1, 1, 0, *saves), own)
        return cls(record, [check for check in (found.save, found.feel_no_pain) if check], "wound")

    @property
    def chance(self) -> Fraction:
        """That overheating does harm."""
        return prod((1 - check.chance for check in self.checks), start=Fraction(1))

    def throw(self, table: Table, ones: int) -> int:
        if not ones:
            return 0
        table.cite(self.record, f"{self.record.name}: {plural(ones, 'shot')} overheated.", overheats=ones)
        for check in self.checks:
            ones -= check.throw(table, ones).total
        table.cite(self.record, f"The firer loses {plural(ones, self.lost)}.", lost=ones)
        return ones
