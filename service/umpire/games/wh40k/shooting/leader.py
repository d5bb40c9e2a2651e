"""The die that may put one of a volley's hits on the target's leader."""

from dataclasses import dataclass
from fractions import Fraction

from umpire.engine.table import Table
from umpire.games.wh40k.harm.checks import SIDES, Check
from umpire.games.wh40k.harm.targets import TargetUnit
from umpire.games.wh40k.harm.tracks import WoundTrack
from umpire.games.wh40k.rulings import read_out
from umpire.games.wh40k.unit import Unit


@dataclass(frozen=True)
class LeaderRisk:
    look_out: Check | None

    @classmethod
    def of(cls, table: Table, target: TargetUnit, unit: Unit) -> "LeaderRisk | None":
        leader = target.leader
        if not (leader and isinstance(unit.body, WoundTrack) and unit.body.leader):
            return None
        if not leader.look_out_sir or unit.body.size == 1:
            return cls(None)
        rule = table.ruleset.rule("look-out-sir")
        return cls(Check(rule, rule.name, rule.number("character" if leader.independent_character else "needed")))

    def chance(self, hits: int) -> Fraction:
        faces = sum(_singles_out(face, hits) for face in range(1, SIDES + 1))
        return Fraction(faces, SIDES) * (1 - self.look_out.chance if self.look_out else 1)

    def throw(self, table: Table, hits: int) -> bool:
        rule = table.ruleset.rule("hits-on-leaders")
        if not hits:
            table.cite(table.ruleset.ruling("leader-hit"), "With no hits, no die is thrown for the leader.")
            return False
        read_out(table, "leader-hit")
        purpose = f"For the leader, who is hit on {min(hits, SIDES)} or less"
        [face] = table.throw(rule, 1, purpose)
        hit = _singles_out(face, hits)
        text = f"{purpose}. Rolled {face}: {'one hit is his' if hit else 'he is not hit'}."
        table.note(rule, "TEST", text, atMost=hits, leaderHit=hit)
        return hit and not (self.look_out and self.look_out.throw(table, 1).total)


def _singles_out(face: int, hits: int) -> bool:
    return face <= hits
