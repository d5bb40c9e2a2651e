"""One unit's fire at one target."""

from dataclasses import replace
from fractions import Fraction
from typing import Annotated

from umpire.dice.distribution import Distribution
from umpire.engine.documents import Side
from umpire.engine.odds import is_wanted
from umpire.engine.operation import Counted, operation
from umpire.engine.table import Table
from umpire.games.effects import Effects, NotApplied
from umpire.games.inputs import OMIT_UNSET
from umpire.games.wh40k.harm import exact
from umpire.games.wh40k.harm.reads import HIT_READS
from umpire.games.wh40k.harm.tracks import WoundTrack
from umpire.games.wh40k.harm.vehicles import forbid_unmodelled
from umpire.games.wh40k.shooting import aiming, shots
from umpire.games.wh40k.shooting.inputs import Overwatch, ShootingInput
from umpire.games.wh40k.shooting.loading import load
from umpire.games.wh40k.shooting.overheating import Overheating
from umpire.games.wh40k.shooting.sight import DARKNESS, Sight
from umpire.games.wh40k.shooting.target import cover_against, read_target, target_subject, whole_of
from umpire.games.wh40k.shooting.volley import Harm, Salvo, Volley
from umpire.games.wh40k.shooting.volley_odds import count_volley
from umpire.games.wh40k.weapon_fire import NO_SHOTS
from umpire.rulebook.effects import EffectType
from umpire.rulebook.vocabulary import Fact, Permission, Restriction, Target, Throw, Value
from umpire.wire.errors import Malformed


class ShootingOutcome(Harm):
    """What a volley did."""

    shots: int
    """The shots fired. A blast marker or a template is one shot."""
    not_applied: NotApplied
    overheats: Annotated[int | None, OMIT_UNSET] = None
    """If a weapon Gets Hot, the shots that overheated."""
    firer_wounds: Annotated[int | None, OMIT_UNSET] = None
    """The wounds that the firer lost to those, or a vehicle's hull points."""


_OVERWATCH = {Overwatch.CHARGED: "charge-overwatch", Overwatch.ON_WATCH: "overwatch"}


class _Fire:
    """A unit that has declared its target. Making one checks all that can be checked without a die."""

    def __init__(self, request: ShootingInput, table: Table) -> None:
        self.request, self.table = request, table
        target, firings = request.target, shots.read_weapons(request, table)
        _check(request, table)
        weapon_rules = (name for each in firings for name in each.named_rules)
        self.effects = effects = Effects(
            table, request, (*request.firer.special_rules, *weapon_rules, *target.all_rules)
        )
        subject = target_subject(effects, target, Side.OPPONENT, request.turn, (DARKNESS,) * request.night)
        self.firer = shots.read_firer(request, effects).against(whole_of(subject, target))
        table.cite(table.ruleset.rule("shooting"), f'The unit fires at a target {request.distance:g}" away.')
        self.causes_tests = True
        if request.overwatch:
            rule = table.ruleset.rule(_OVERWATCH[request.overwatch])
            table.cite(rule, f"This is {rule.name.lower()}, fired in the enemy's phase.")
            self.causes_tests = rule.switch("causesTests")
        self.bearers = [firing.bearer(effects, self.firer, request.distance) for firing in firings]
        self.firings = load(request, effects, self.firer, firings, self.bearers)
        for firing in firings:
            if effects.in_full and not firing.gun and not firing.sent.type.lower().startswith("melee"):
                effects.leave_out(firing.sent.type, table.ruleset.rule("shooting"), "it has no row in the weapon table")
        self.unit = read_target(effects, target, subject, self.firer)
        groups = len(self.unit.body.everyone) if isinstance(self.unit.body, WoundTrack) else 1
        if (request.picked or 0) >= groups:
            raise Malformed.at("/input/picked", "OUT_OF_RANGE", f"The target's groups are numbered up to {groups - 1}.")
        self.sight = Sight.of(request, effects, self.firer, self.unit)
        self.overheating: list[Overheating | None] = []

    @property
    def turns_on_total_shots(self) -> bool:
        """Whether the plan depends on how the random numbers of shots fall."""
        effects, firer = self.effects, self.request.firer
        asked = any(effects.asks_about(Fact.SHOTS, bearer) for bearer in self.bearers)
        return bool(firer.shock) or firer.pinned or asked or effects.may_have(Value.SHOTS, self.firer)

    def aim(self) -> Volley:
        """Take off the shots that are lost or given up, and work out what the rest need."""
        request, effects, unit, bearers = self.request, self.effects, self.unit, self.bearers
        if (all_shots := shots.all_shots(self.firings)) is not None:
            total = shots.after_shock(request, self.table, all_shots)
            if any(effects.asks_about(Fact.SHOTS, bearer) for bearer in bearers):
                self.firer, *bearers = (each.having({Fact.SHOTS: total}) for each in (self.firer, *bearers))
            total = effects.modified(Value.SHOTS, total, self.firer, "the number of shots")
            self.firings = self.firings if total == all_shots else shots.keep_shots(self.firings, total)
        salvos, covers = [], []
        for firing, bearer in zip(self.firings, bearers, strict=True):
            gun, weapon = firing.gun, firing.weapon
            covers.append(cover_against(effects, unit, weapon.name, bearer, fires=firing.fires))
            if gun and firing.fires:
                self.overheating.append(hot := Overheating.of(effects, request.firer, weapon.name, bearer))
                attempts = aiming.attempts(request, effects, firing, gun, bearer, unit, hot.record if hot else None)
                hit = aiming.hit_of(effects, unit, weapon, bearer, covers[-1], gun.category.penetration_dice)
                salvos.append(Salvo(effects, unit, attempts, hit, request.picked))
        return Volley(effects, request, request.target, unit, tuple(salvos), min(covers), self.causes_tests)


def _check(request: ShootingInput, table: Table) -> None:
    rule = table.ruleset.rule("shooting")
    if request.firer.broken:
        record = table.ruleset.rule("broken") if "broken" in table.ruleset else rule
        table.flag(record, "BROKEN", "A broken unit may not fire.", "/firer/broken")
    if request.overwatch and _OVERWATCH[request.overwatch] not in table.ruleset:
        table.flag(rule, "NO_OVERWATCH", "This game has no such overwatch.", "/overwatch")
    forbid_unmodelled(table, rule, request.firer.flyer, 0, "/firer")
    forbid_unmodelled(table, rule, request.target.flyer, request.target.structure_points, "/target")
    table.stop_if_flagged()


def _count(request: ShootingInput, table: Table) -> Counted:
    fire = _Fire(request, table)
    if shots.all_shots(fire.firings) is None and fire.turns_on_total_shots:
        fire.firings = shots.roll_shots(table, fire.firings)
    volley = fire.aim()
    measures = count_volley(volley)
    measures["shots"] = exact.total(table, (each.count_fired(table) for s in volley.salvos for each in s.attempts))
    heated = zip(fire.overheating, volley.salvos, strict=True)
    if any(fire.overheating) and is_wanted(table, "overheats", "firer_wounds"):
        ones = [(hot, [each.count_ones(table) for each in salvo.attempts]) for hot, salvo in heated if hot]
        measures["overheats"] = exact.total(table, (exact.successes(table, tries, Fraction(1)) for _, tries in ones))
        measures["firer_wounds"] = exact.total(
            table, (exact.successes(table, tries, hot.chance) for hot, tries in ones)
        )
    seen = fire.sight.chance(table) if fire.sight else Fraction(1)
    if seen < 1:
        for name, measure in measures.items():
            if isinstance(measure, Distribution):
                measures[name] = Distribution.mixture([(seen, measure), (1 - seen, Distribution.certain(0))])
    return {**measures, "not_applied": fire.effects.not_applied()}


_READS: list[Target | EffectType] = [
    *HIT_READS,
    *(Value.SHOTS, Value.RANGE, Value.MINIMUM_RANGE, Value.FULL_SKILL_WEAPONS, Value.WEAPONS_PER_MODEL),
    *(Permission.FIRE_AS_STATIONARY, Permission.FIRE_ALL_WEAPONS, Permission.FIRE_AS_FAST, Permission.FIRE_AT_CHARGERS),
    *(Restriction.NO_FIRE, Restriction.SNAP_SHOTS, Restriction.NO_SNAP_SHOTS, Restriction.OVERHEATS),
    *(Restriction.FIRED_ALONE, Permission.SNAP_FIRE_OTHER_WEAPONS, Throw.SIGHT, Restriction.SEEN_AS_AT_NIGHT),
    *(Value.BALLISTIC_SKILL, Value.SNAP_SHOT_SKILL, Value.TO_HIT_ROLL, Throw.TO_HIT, Value.HITS_TAKEN),
    *(Value.STRENGTH, Throw.TO_WOUND, Permission.STRIKE_SIDE_ARMOUR, Restriction.GUNS_AND_CREW),
    *(Value.COVER_SAVE, Value.MOVING_COVER_SAVE, Throw.COVER_SAVE, Permission.IGNORE_COVER),
    Restriction.NO_GOING_TO_GROUND,
]


@operation("shooting", offered_with="shooting", reads=_READS, count=_count)
def shooting(request: ShootingInput, table: Table) -> ShootingOutcome:
    """Fire one unit's weapons at one target: hits, wounds or penetration, saves, casualties and what follows."""
    fire = _Fire(request, table)
    with fire.effects:
        if fire.sight and any(firing.fires for firing in fire.firings) and not fire.sight.throw(table):
            fire.firings = [replace(firing, aimed=NO_SHOTS, snap=NO_SHOTS) for firing in fire.firings]
        fire.firings = shots.roll_shots(table, fire.firings)
        volley = fire.aim()
        scores = volley.throw_hits()
        ones = [(hot, scored.ones) for hot, scored in zip(fire.overheating, scores, strict=True) if hot]
        firer_wounds = sum(hot.throw(table, count) for hot, count in ones)
        harm = volley.resolve(scores)
        harm["due"] += tuple(volley.follow_ups.due(None, request.firer.leadership))
    return ShootingOutcome(
        **harm,
        shots=(shots.all_shots(fire.firings) or 0) - sum(scored.unfired for scored in scores),
        not_applied=fire.effects.not_applied(),
        overheats=sum(count for _, count in ones) if ones else None,
        firer_wounds=firer_wounds if ones else None,
    )
