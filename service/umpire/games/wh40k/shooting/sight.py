"""Whether the firer can see its target in the dark."""

from dataclasses import dataclass
from fractions import Fraction

from umpire.dice.notation import parse
from umpire.engine.table import Table
from umpire.games.effects import Effects, Offer
from umpire.games.subject import Subject
from umpire.games.wh40k.harm import exact
from umpire.games.wh40k.shooting.inputs import ShootingInput
from umpire.games.wh40k.unit import Unit
from umpire.rulebook.rules import Rule
from umpire.rulebook.vocabulary import Restriction, Throw

DARKNESS = "darkness"
"""In a ruleset with this special rule, every target has it at night, and nobody rolls for sight."""


@dataclass(frozen=True)
class Sight:
    """The roll to pick out a target in the dark."""

    rule: Rule
    distance: float
    reroll: Offer | None

    @classmethod
    def of(cls, request: ShootingInput, effects: Effects, firer: Subject, target: Unit) -> "Sight | None":
        hidden = effects.first(Restriction.SEEN_AS_AT_NIGHT, target.subject, "the firer has to roll to see its target")
        if not hidden and not (request.night and DARKNESS not in effects.table.ruleset):
            return None
        reroll = effects.first(Throw.SIGHT, firer, "a roll for sight that falls short is made again")
        return cls(effects.table.ruleset.rule("night-fighting"), request.distance, reroll)

    def reaches(self, roll: float) -> bool:
        return roll * self.rule.number("inchesPerPoint") >= self.distance

    def chance(self, table: Table) -> Fraction:
        short = 1 - exact.rolled(table, self.rule.roll("sight")).chance(self.reaches)
        return 1 - short * (short if self.reroll else 1)

    def throw(self, table: Table) -> bool:
        if not self.reaches(parse(self.rule.roll("sight")).maximum):
            table.cite(self.rule, f'No roll could see {self.distance:g}" in the dark, so the unit cannot fire.')
            return False
        if self._look(table, "Sight", last=not self.reroll):
            return True
        return bool(self.reroll and self._look(table, "Sight, re-roll", last=True))

    def _look(self, table: Table, purpose: str, *, last: bool) -> bool:
        roll = table.roll(self.rule, self.rule.roll("sight"), purpose)
        inches, seen = roll * self.rule.number("inchesPerPoint"), self.reaches(roll)
        text = f'The firer sees {inches}", {"far enough for" if seen else "short of"} a target at {self.distance:g}"'
        text += ", and so cannot fire." if last and not seen else "."
        table.note(self.rule, "SIGHT", text, inches=inches, seen=seen)
        return seen
