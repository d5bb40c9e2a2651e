"""Who has won a round of close combat, and what that costs the loser."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from umpire.games.effects import Effects, Offer
from umpire.games.wh40k.combat.melee import Condition
from umpire.games.wh40k.combat.parties import Party
from umpire.games.wh40k.harm.units import Unit
from umpire.rulebook.rules import Chart, Row
from umpire.rulebook.vocabulary import Permission


class Tally(NamedTuple):
    """One side's losses."""

    casualties: int
    wounds: int
    destroyed: bool
    armour_saved: bool

    @classmethod
    def of(cls, party: Party, condition: Condition) -> "Tally":
        body, lost = party.body, condition.lost
        return cls(body.casualties(lost), body.wounds_lost(lost), body.destroyed(lost), condition.armour_saved)


@dataclass(frozen=True)
class Result:
    loser: int | None = None
    """0 for the attacker and 1 for the defender."""
    margin: int = 0
    row: Row | None = None
    """The row of the result table, if one is used."""
    fall_back: int | None = None
    shock: int = 0
    """What the result adds to the loser's shock."""
    breaks: bool = False
    fight_again: bool = False


@dataclass(frozen=True)
class Judge:
    parties: tuple[Party, Party]
    round: int
    chart: Chart | None
    """Chain of Command's result table, which goes by casualties. Without it the result goes by wounds."""
    fearless: tuple[Offer | None, ...]

    @classmethod
    def of(cls, effects: Effects, parties: tuple[Party, Party], round: int) -> "Judge":
        ruleset = effects.table.ruleset
        chart = ruleset.chart("combat-result-table") if "combat-result-table" in ruleset else None
        fearless = tuple(next(iter(effects.offers(Permission.PASS_MORALE, party.subject)), None) for party in parties)
        return cls(parties, round, chart, fearless)

    def score(self, tally: Tally) -> int:
        return tally.casualties if self.chart else tally.wounds

    def decide(self, attacker: Tally, defender: Tally) -> Result:
        lead = self.score(defender) - self.score(attacker)
        if attacker.destroyed != defender.destroyed:
            return Result(int(defender.destroyed), max(lead if defender.destroyed else -lead, 0))
        if attacker.destroyed or not self.parties[1].fights:
            return Result()
        result = Result(int(lead > 0) if lead else None, abs(lead))
        return self._by_table(result, self.chart.row(result.margin)) if self.chart else result

    def _by_table(self, result: Result, row: Row) -> Result:
        if result.loser is None:
            again = self.round < row.number("rounds")
            return replace(result, row=row, fight_again=again, fall_back=None if again else row.number("inches"))
        infantry = isinstance(self.parties[result.loser].body, Unit)
        return replace(
            result,
            row=row,
            fall_back=row.number("inches"),
            shock=row.numbers.get("shock", 0) if infantry else 0,
            breaks=bool(row.numbers.get("breaks")) and infantry and not self.fearless[result.loser],
        )
