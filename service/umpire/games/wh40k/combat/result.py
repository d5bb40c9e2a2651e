"""Who has won a round of close combat, and what that costs the loser."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from umpire.games.effects import Effects
from umpire.games.wh40k.combat.engaged import Engaged
from umpire.games.wh40k.combat.melee import Condition
from umpire.games.wh40k.harm.tracks import WoundTrack
from umpire.games.wh40k.leadership_roll import taking
from umpire.rulebook.rules import Row
from umpire.rulebook.vocabulary import Fact, Permission


class SideLosses(NamedTuple):
    """What one side has lost, in all its units."""

    casualties: int
    wounds: int
    destroyed: bool
    armour_saved: bool
    """Whether its first unit made an armour save."""

    @classmethod
    def of(cls, units: Iterable[tuple[Engaged, Condition]]) -> "SideLosses":
        bodies = [(unit.body, condition) for unit, condition in units]
        return cls(
            sum(body.casualties(each.lost) for body, each in bodies),
            sum(body.wounds_lost(each.lost) for body, each in bodies),
            all(body.destroyed(each.lost) for body, each in bodies),
            bodies[0][1].armour_saved,
        )


@dataclass(frozen=True)
class Result:
    loser: int | None = None
    """0 for the attacker and 1 for the defender."""
    margin: int = 0
    row: Row | None = None
    """The row of the result table, if one is used."""
    fall_back: int | None = None
    fight_again: bool = False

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
        tested = ((unit, taking(unit.subject, Fact.MORALE_TEST)) for unit in units)
        self.fearless = {unit: next(iter(effects.offers(Permission.PASS_MORALE, each)), None) for unit, each in tested}

    def score(self, losses: SideLosses) -> int:
        return losses.casualties if self.chart else losses.wounds

    def breaks(self, result: Result, unit: Engaged) -> bool:
        """Whether the result table breaks a unit without a test."""
        lost = result.row and unit.role == result.loser and result.row.numbers.get("breaks")
        return bool(lost) and isinstance(unit.body, WoundTrack) and not self.fearless[unit]

    def decide(self, attacker: SideLosses, defender: SideLosses) -> Result:
        lead = self.score(defender) - self.score(attacker)
        if attacker.destroyed != defender.destroyed:
            return Result(int(defender.destroyed), max(lead if defender.destroyed else -lead, 0))
        if attacker.destroyed or not any(unit.fights for unit in self.sides[1]):
            return Result()
        result = Result(int(lead > 0) if lead else None, abs(lead))
        if not self.chart:
            return result
        row = self.chart.row(result.margin)
        again = result.loser is None and self.round < row.number("rounds")
        return replace(result, row=row, fight_again=again, fall_back=None if again else row.number("inches"))
