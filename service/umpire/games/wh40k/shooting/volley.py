"""A volley once every number is known: what is thrown, and in what order."""

from dataclasses import dataclass
from fractions import Fraction

from umpire.engine.documents import Due
from umpire.engine.table import Table
from umpire.games.effects import Effects
from umpire.games.inputs import WithStratagems
from umpire.games.wh40k.harm import aftermath
from umpire.games.wh40k.harm.blows import Blow
from umpire.games.wh40k.harm.checks import NEVER, SIDES, Check, plural
from umpire.games.wh40k.harm.targets import GroupLosses
from umpire.games.wh40k.harm.units import Toll, Unit
from umpire.games.wh40k.harm.vehicles import Armoured, Piercing, plan_piercing
from umpire.games.wh40k.harm.wounding import Wounding, plan_wounding
from umpire.games.wh40k.leadership import is_pinned
from umpire.games.wh40k.rulings import read_out
from umpire.games.wh40k.shooting.due import due_after_fire
from umpire.games.wh40k.shooting.mark import Mark
from umpire.rulebook.record import Record
from umpire.rulebook.rules import Rule
from umpire.wire.model import Model


class Harm(Model):
    """What an attack did to its target."""

    hits: int
    """The hits scored."""
    wounds: int
    """The hits that wounded."""
    unsaved_wounds: int
    """The wounds left after saves and Feel No Pain, however few models there were to take them."""
    casualties: int
    """The models removed, counting a leader. A vehicle is `destroyed` instead."""
    losses: tuple[GroupLosses, ...]
    """The state in which each of the target's groups is left, and then its leader."""
    cover_save: int | None
    """The target's cover save after modifiers. Null if it has none, or if every weapon ignores it."""
    shock: int
    """The shock that the target gained."""
    pinned: bool
    """True if the shock that it gained leaves it pinned. This needs its `leadership`."""
    leader_hit: bool
    """True if a hit fell on the leader, and Look Out, Sir did not take it off him."""
    leader_wounds: int
    """The wounds that the leader lost."""
    leader_killed: bool
    """True if the leader was removed."""
    glancing_hits: int
    """The glancing hits on a vehicle, before any save."""
    penetrating_hits: int
    """The penetrating hits on a vehicle, before any save."""
    damage: tuple[str, ...]
    """The code of each result on the vehicle damage table, in the order rolled."""
    hull_points_lost: int
    """The hull points that a vehicle lost, in an edition that has them."""
    destroyed: bool
    """True if the vehicle was destroyed, or the unit wiped out."""
    due: tuple[Due, ...]
    """The tests and rolls that now follow."""


@dataclass(frozen=True)
class Burst:
    """Shots that hit in the same way."""

    record: Record
    name: str
    shots: str
    """In dice notation."""
    to_hit: Check | None = None
    """None if they hit automatically."""
    covered: tuple[int, ...] = ()
    """For automatic hits, how many each shot scores. The last number stands for any further shots."""
    hits_each: str | None = None
    """Or else a roll for them."""

    def automatic_hits(self, shots: float) -> int:
        covered = self.covered or (1,)
        return sum(covered[: int(shots)]) + covered[-1] * max(int(shots) - len(covered), 0)

    def throw(self, table: Table) -> int:
        shots = _roll_count(table, self.record, self.shots, f"Attacks with {self.name}")
        if self.to_hit:
            return self.to_hit.throw(table, shots).total
        if not shots:
            return 0
        if self.hits_each:
            hits = sum(_roll_count(table, self.record, self.hits_each, f"Hits with {self.name}") for _ in range(shots))
        else:
            hits = self.automatic_hits(shots)
        table.note(self.record, "HITS", f"{plural(hits, 'hit')} with {self.name}, with no roll to hit.", hits=hits)
        return hits


def _roll_count(table: Table, record: Record, notation: str, purpose: str) -> int:
    return max(table.roll(record, notation, purpose), 0)


@dataclass(frozen=True)
class Entry:
    """One kind of weapon: its hits are wounded and saved together."""

    bursts: tuple[Burst, ...]
    impact: Wounding | Piercing
    on_leader: Wounding | None
    pinning: Rule | None

    @classmethod
    def of(cls, effects: Effects, mark: Mark, bursts: tuple[Burst, ...], blow: Blow) -> "Entry":
        body = mark.body
        if isinstance(body, Armoured):
            return cls(bursts, plan_piercing(effects, blow, body), None, None)
        impact = plan_wounding(effects, blow, body)
        on_leader = impact.aimed_at(effects.table, len(body.groups)) if body.leader else None
        if pinning := effects.special_rule("pinning", blow.bearer):
            effects.table.cite(pinning, f"An unsaved wound from {blow.name} will call for a pinning test.")
        return cls(bursts, impact, on_leader, pinning)


@dataclass(frozen=True)
class LeaderRisk:
    """The die that may put one of a volley's hits on the leader."""

    look_out: Check | None

    @classmethod
    def of(cls, table: Table, mark: Mark) -> "LeaderRisk | None":
        leader = mark.target.leader
        if not (leader and isinstance(mark.body, Unit) and mark.body.leader):
            return None
        if not leader.look_out_sir or mark.body.size == 1:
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


@dataclass(frozen=True)
class Volley:
    table: Table
    request: WithStratagems
    mark: Mark
    entries: tuple[Entry, ...]
    cover_save: int
    causes_tests: bool = True

    def pins(self, shock: float) -> bool:
        target = self.mark.target
        return bool(shock and target.leadership and is_pinned(self.table, target.leadership, target.shock + int(shock)))

    def throw(self) -> Harm:
        table, body = self.table, self.mark.body
        hits = [sum(burst.throw(table) for burst in entry.bursts) for entry in self.entries]
        risk = LeaderRisk.of(table, self.mark)
        leader_hit = bool(risk and risk.throw(table, sum(hits)))
        toll, pinning, owed = Toll(body.fresh), None, leader_hit
        for entry, scored in zip(self.entries, hits, strict=True):
            before = toll.unsaved
            if isinstance(entry.impact, Piercing):
                entry.impact.throw(table, scored, toll)
            elif scored:
                entry.impact.throw(table, scored, toll, body.fresh, entry.on_leader if owed else None)
                owed = False
            pinning = pinning or (entry.pinning if toll.unsaved > before else None)
        return self._harm(sum(hits), leader_hit, toll, pinning)

    def _harm(self, hits: int, leader_hit: bool, toll: Toll, pinning: Rule | None) -> Harm:
        table, body, lost = self.table, self.mark.body, toll.lost
        unit = body if isinstance(body, Unit) else None
        shock = aftermath.take_shock(table, self.mark.target.name or "the target", toll)
        return Harm(
            hits=hits,
            wounds=toll.wounds,
            unsaved_wounds=toll.unsaved,
            casualties=unit.casualties(lost) if unit else 0,
            losses=unit.losses(lost) if unit else (),
            cover_save=self.cover_save if self.cover_save < NEVER else None,
            shock=shock,
            pinned=self.pins(shock),
            leader_hit=leader_hit,
            leader_wounds=unit.leader_wounds(lost) if unit else 0,
            leader_killed=unit.leader_killed(lost) if unit else False,
            glancing_hits=toll.glancing,
            penetrating_hits=toll.penetrating,
            damage=tuple(toll.damage),
            hull_points_lost=body.wounds_lost(lost) if not unit and "hull-points" in table.ruleset else 0,
            destroyed=body.destroyed(lost),
            due=tuple(due_after_fire(table, self.request, self.mark, lost, shock, pinning, self.causes_tests)),
        )
