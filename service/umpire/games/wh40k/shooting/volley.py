"""A volley once every number is known: what is thrown, and in what order."""

from dataclasses import dataclass, field
from typing import Annotated, Any

from umpire.engine.documents import Due
from umpire.games.effects import Effects
from umpire.games.inputs import OMIT_UNSET, WithStratagems
from umpire.games.wh40k.harm import aftermath
from umpire.games.wh40k.harm.checks import NEVER
from umpire.games.wh40k.harm.follow_ups import FollowUps
from umpire.games.wh40k.harm.hitting import Attempts, Scored
from umpire.games.wh40k.harm.impact import Impact, new_damage
from umpire.games.wh40k.harm.targets import GroupLosses, TargetUnit
from umpire.games.wh40k.harm.tracks import DamageTrack, Lost, Totals, WoundTrack, damage_states
from umpire.games.wh40k.leadership import is_pinned
from umpire.games.wh40k.shooting.artillery import Guns
from umpire.games.wh40k.shooting.due import Pinning, due_after_fire
from umpire.games.wh40k.shooting.leader import LeaderRisk
from umpire.games.wh40k.unit import Unit
from umpire.games.wh40k.weapon import Hit
from umpire.rulebook.vocabulary import UnitState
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
    inflicted: Annotated[tuple[UnitState, ...], OMIT_UNSET] = ()
    """The states that it leaves the target in, such as CONCUSSED. Send them as its `states` while they last."""
    guns_lost: Annotated[int | None, OMIT_UNSET] = None
    """For Artillery in 5th edition, the guns destroyed."""


class Salvo:
    """The shots of one kind of weapon. Their hits are wounded and saved together."""

    def __init__(
        self, effects: Effects, unit: Unit, attempts: tuple[Attempts, ...], hit: Hit, picked: int | None = None
    ) -> None:
        self.effects, self.unit, self.attempts, self.hit = effects, unit, attempts, hit
        self.impact = Impact.of(effects, hit, unit)
        self.on_leader = self.pinning = self.guns = None
        self._later: dict[int, Impact] = {}
        if not isinstance(unit.body, WoundTrack):
            return
        if unit.body.leader:
            self.on_leader = self.impact.aimed_at(len(unit.body.groups))
        if any(each.picks for each in attempts):
            self.impact = self.impact.picking(picked)
        if hit.fixed:
            return
        if rule := effects.special_rule("pinning", hit.bearer):
            effects.table.cite(rule, f"An unsaved wound from {hit.name} will call for a pinning test.")
            self.pinning = Pinning(rule, hit.bearer)
        self.guns = Guns.of(effects, hit, unit)

    def damage_at(self, lost: Lost) -> int:
        """What earlier weapons have done to a vehicle, of all that could change this one's hits."""
        return new_damage(self.effects, self.unit, lost)

    def impact_with(self, damage: int) -> Impact:
        if damage and damage not in self._later:
            self._later[damage] = Impact.of(self.effects, self.hit, self.unit, damage)
        return self._later[damage] if damage else self.impact


@dataclass
class Volley:
    """All of one attack's salvos. `throw_hits` and `resolve` roll them, and `count_volley` gives their odds."""

    effects: Effects
    request: WithStratagems
    target: TargetUnit
    unit: Unit
    salvos: tuple[Salvo, ...]
    cover_save: int
    causes_tests: bool = True
    follow_ups: FollowUps = field(init=False)

    def __post_init__(self) -> None:
        self.table = self.effects.table
        self.risk = LeaderRisk.of(self.table, self.target, self.unit)
        self.follow_ups = FollowUps(self.effects, self.request)

    def pins(self, shock: float) -> bool:
        target = self.target
        return bool(shock and target.leadership and is_pinned(self.table, target.leadership, target.shock + int(shock)))

    def dodges(self, salvo: Salvo) -> bool:
        """Whether the leader tries to have another take the hits that are picked for him."""
        picked = salvo.impact.picked
        return bool(
            self.risk and self.risk.look_out and getattr(picked, "picked", None) == len(self.unit.body.fresh) - 1
        )

    def throw(self) -> Harm:
        return Harm(**self.resolve(self.throw_hits()))

    def throw_hits(self) -> list[Scored]:
        thrown = [[each.throw(self.table) for each in salvo.attempts] for salvo in self.salvos]
        return [parts[0] if len(parts) == 1 else Scored(*map(sum, zip(*parts, strict=True))) for parts in thrown]

    def resolve(self, scores: list[Scored]) -> dict[str, Any]:
        """The fields of a `Harm`, for these hits."""
        table, unit, risk = self.table, self.unit, self.risk
        leader_hit = owed = bool(risk and risk.throw(table, sum(each.picked + each.ordinary for each in scores)))
        totals, pinning, guns = Totals(unit.body.fresh), [], 0
        for salvo, scored in zip(self.salvos, scores, strict=True):
            if not (hits := scored.picked + scored.ordinary):
                continue
            before = totals.so_far()
            totals.hits += hits
            if salvo.guns:
                crew, harmed = salvo.guns.throw(table, scored.ordinary)
                scored, guns = Scored(scored.picked, crew), guns + harmed
            if risk and risk.look_out and self.dodges(salvo):
                moved = risk.look_out.throw(table, scored.picked).total
                scored = Scored(scored.picked - moved, scored.ordinary + moved)
            impact = salvo.impact_with(salvo.damage_at(totals.lost))
            impact.throw(scored, totals, unit.body.fresh, salvo.on_leader if owed else None)
            owed = False
            self.follow_ups.after_hits(before, totals, unit, salvo.hit.bearer, None)
            pinning += [salvo.pinning] if salvo.pinning and totals.unsaved > before.unsaved else []
        lost = min(guns, self.target.guns or guns) if any(salvo.guns for salvo in self.salvos) else None
        return self._harm(totals, pinning) | {"leader_hit": leader_hit, "guns_lost": lost}

    def _harm(self, totals: Totals, pinning: list[Pinning]) -> dict[str, Any]:
        table, unit, lost = self.table, self.unit, totals.lost
        body, models = unit.body, unit.body if isinstance(unit.body, WoundTrack) else None
        shock = aftermath.take_shock(table, self.target.name or "the target", totals)
        pinned = self.pins(shock)
        inflicted, rolls = self.follow_ups.close(unit, totals)
        if isinstance(body, DamageTrack) and UnitState.PENETRATED in damage_states(body.new_damage(lost)):
            inflicted += (UnitState.PENETRATED,)
        tests = due_after_fire(self.effects, self.request, self.target, unit, totals, shock, pinning, self.causes_tests)
        return {
            "hits": totals.hits,
            "wounds": totals.wounds,
            "unsaved_wounds": totals.unsaved,
            "casualties": models.casualties(lost) if models else 0,
            "losses": models.losses(lost) if models else (),
            "cover_save": self.cover_save if self.cover_save < NEVER else None,
            "shock": shock,
            "pinned": pinned,
            "leader_wounds": models.leader_wounds(lost) if models else 0,
            "leader_killed": models.leader_killed(lost) if models else False,
            "glancing_hits": totals.glancing,
            "penetrating_hits": totals.penetrating,
            "damage": tuple(totals.damage),
            "hull_points_lost": body.wounds_lost(lost) if not models and "hull-points" in table.ruleset else 0,
            "destroyed": body.destroyed(lost),
            "due": (*rolls, *tests),
            "inflicted": inflicted,
        }
