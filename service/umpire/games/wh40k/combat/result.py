"""Who has won a round of close combat, and what that costs the loser."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import NamedTuple

from umpire.games.effects import Effects
from umpire.games.wh40k.combat.engaged import Engaged
from umpire.games.wh40k.harm.tracks import Lost, WoundTrack
from umpire.games.wh40k.leadership_roll import taking
from umpire.rulebook.rules import Row
from umpire.rulebook.vocabulary import Fact, Permission


class Losses(NamedTuple):
    """What a unit has lost in a round, or a side in all its units."""

    casualties: int
    wounds_lost: int
    destroyed: bool
    armour_saved: bool
    """Whether it made an armour save. A side goes by its first unit."""

    @classmethod
    def of(cls, unit: Engaged, lost: Lost, armour_saves: int) -> "Losses":
        return cls(unit.body.casualties(lost), unit.body.wounds_lost(lost), unit.body.destroyed(lost), armour_saves > 0)

    @classmethod
    def together(cls, units: Sequence["Losses"]) -> "Losses":
        casualties, wounds, destroyed, armour_saved = zip(*units, strict=True)
        return cls(sum(casualties), sum(wounds), all(destroyed), armour_saved[0])


Score = tuple[int, bool, bool]
"""All that a result depends on: the attacker's lead, and whether the attacker and the defender are destroyed."""


class Result(NamedTuple):
    loser: int | None = None
    """0 for the attacker and 1 for the defender."""
    margin: int = 0
    row: Row | None = None
    """The row of the result table, if one is used."""
    fall_back: int | None = None
    fight_again: bool = False
    broken: tuple[Engaged, ...] = ()
    """The units that the table breaks without a test."""

    @property
    def attacker_wins(self) -> bool:
        return self.loser == 1

    @property
    def defender_wins(self) -> bool:
        return self.loser == 0

    @property
    def loser_breaks(self) -> bool:
        return bool(self.broken)

    def shock(self, unit: Engaged) -> int:
        """What the result adds to a unit's shock."""
        hit = self.row and unit.role == self.loser and isinstance(unit.body, WoundTrack)
        return self.row.numbers.get("shock", 0) if self.row and hit else 0


class Judge:
    def __init__(self, effects: Effects, units: Sequence[Engaged], round: int) -> None:
        ruleset = effects.table.ruleset
        self.round = round
        self.sides = [[unit for unit in units if unit.role == role] for role in (0, 1)]
        self.chart = ruleset.chart("combat-result-table") if "combat-result-table" in ruleset else None
        """Chain of Command's result table, which goes by casualties. Without it the result goes by wounds."""
        self.counted: Callable[[Losses], int] = attrgetter("casualties" if self.chart else "wounds_lost")
        tested = ((unit, taking(unit.subject, Fact.MORALE_TEST)) for unit in units)
        self.fearless = {unit: next(iter(effects.offers(Permission.PASS_MORALE, each)), None) for unit, each in tested}

    def by_side(self, units: Sequence[Losses]) -> tuple[Losses, Losses]:
        first = len(self.sides[0])
        return Losses.together(units[:first]), Losses.together(units[first:])

    def score(self, attacker: Losses, defender: Losses) -> Score:
        return self.counted(defender) - self.counted(attacker), attacker.destroyed, defender.destroyed

    def decide(self, score: Score) -> Result:
        lead, attacker_destroyed, defender_destroyed = score
        if attacker_destroyed != defender_destroyed:
            return Result(int(defender_destroyed), max(lead if defender_destroyed else -lead, 0))
        if attacker_destroyed or not any(unit.fights for unit in self.sides[1]):
            return Result()
        loser = int(lead > 0) if lead else None
        if not self.chart:
            return Result(loser, abs(lead))
        row = self.chart.row(abs(lead))
        again = not lead and self.round < row.number("rounds")
        losers = self.sides[loser] if loser is not None and row.numbers.get("breaks") else ()
        broken = tuple(unit for unit in losers if isinstance(unit.body, WoundTrack) and not self.fearless[unit])
        return Result(loser, abs(lead), row, None if again else row.number("inches"), again, broken)
