"""One unit's fire at one target."""

from dataclasses import replace
from fractions import Fraction

from umpire.dice.distribution import Distribution
from umpire.engine.documents import Side
from umpire.engine.operation import Counted, operation
from umpire.engine.table import Table
from umpire.games.effects import Effects
from umpire.games.subject import Subject, not_applied
from umpire.games.wh40k.harm import spreads
from umpire.games.wh40k.harm.vehicles import Armoured, forbid_unmodelled
from umpire.games.wh40k.shooting import aiming, shots
from umpire.games.wh40k.shooting.aiming import Sight
from umpire.games.wh40k.shooting.inputs import Overwatch, ShootingInput
from umpire.games.wh40k.shooting.mark import mark
from umpire.games.wh40k.shooting.volley import Entry, Harm, Volley
from umpire.games.wh40k.shooting.volley_odds import count_roll, count_volley
from umpire.games.wh40k.weapon_fire import NO_SHOTS
from umpire.rulebook.effects import Effect
from umpire.rulebook.rules import Rule
from umpire.rulebook.stratagems import Stratagem
from umpire.rulebook.vocabulary import Fact, Permission, Restriction, Target, Throw, Value


class ShootingOutcome(Harm):
    """What a volley did."""

    shots: int
    """The shots fired. A blast marker or a template is one shot."""
    not_applied: tuple[str, ...]
    """The special rules that Umpire does not know."""


_OVERWATCH = {Overwatch.CHARGED: "charge-overwatch", Overwatch.ON_WATCH: "overwatch"}


class _Fire:
    """A unit that has declared its target. Making one checks all that can be checked without a die."""

    def __init__(self, request: ShootingInput, table: Table) -> None:
        self.request, self.table = request, table
        firer, target = request.firer, request.target
        batteries = shots.read_weapons(request, table)
        _check(request, table)
        weapon_rules = (name for battery in batteries for name in battery.type.special_rules)
        self.special_rules = (*firer.special_rules, *weapon_rules, *target.special_rules)
        self.effects = Effects(table, request, self.special_rules)
        facts = {Fact.VEHICLE: bool(firer.vehicle), Fact.TURN: request.turn, Fact.TARGET_DISTANCE: request.distance}
        self.firer = Subject(Side.ACTING, firer.zone, facts | {Fact.CLOSE_COMBAT: False}, firer.special_rules)
        self.firer = self.firer.moving_as(table.ruleset, firer.movement_types)
        table.cite(table.ruleset.rule("shooting"), f'The unit fires at a target {request.distance:g}" away.')
        self.causes_tests = True
        if request.overwatch:
            rule = table.ruleset.rule(_OVERWATCH[request.overwatch])
            table.cite(rule, f"This is {rule.name.lower()}, fired in the enemy's phase.")
            self.causes_tests = rule.switch("causesTests")
        self.batteries = shots.load(request, self.effects, self.firer, batteries)
        self.mark = mark(self.effects, target, Side.OPPONENT, request.turn)
        self.sight = Sight.of(request, self.effects, self.firer, self.mark)

    @property
    def turns_on_total_shots(self) -> bool:
        """Whether the plan depends on how the random numbers of shots fall."""
        request, ruleset = self.request, self.table.ruleset
        if request.firer.shock or request.firer.pinned:
            return True
        stratagems = [ruleset.get(id, Stratagem) for id in (*request.stratagems, *request.opponent_stratagems)]
        records: list[Stratagem | Rule] = [*stratagems, *ruleset.all(Rule)]
        effects = [effect for record in records for effect in record.effects]
        holders: list[Stratagem | Effect] = [*stratagems, *effects]
        asked = any(condition.fact is Fact.SHOTS for holder in holders for condition in holder.conditions)
        return asked or any(effect.value is Value.SHOTS for effect in effects)

    def aim(self) -> Volley:
        """Take off the shots that are lost or given up, and work out what the rest need."""
        request, effects, firer = self.request, self.effects, self.firer
        if (total := shots.all_shots(self.batteries)) is not None:
            total = shots.after_shock(request, self.table, total)
            firer = firer.having({Fact.SHOTS: total})
            total = effects.modified(Value.SHOTS, total, firer, "the number of shots")
            self.batteries = shots.keep_shots(self.batteries, total)
        entries, covers = [], []
        for battery in self.batteries:
            name, gun, weapon, bearer = battery.name, battery.gun, battery.weapon, battery.bearer(firer)
            covers.append(aiming.cover_against(effects, self.mark, name, bearer, fires=battery.fires))
            if gun and battery.fires:
                bursts = aiming.bursts(request, effects, battery, gun, bearer)
                blow = aiming.blow(effects, self.mark, name, bearer, weapon.strength, weapon.ap, covers[-1])
                if isinstance(self.mark.body, Armoured):
                    extra = aiming.melta_dice(effects, gun, name, bearer, request.distance)
                    blow = replace(blow, best_of_dice=gun.category.penetration_dice, extra_dice=extra)
                entries.append(Entry.of(effects, self.mark, bursts, blow))
        return Volley(self.table, request, self.mark, tuple(entries), min(covers), self.causes_tests)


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
    if shots.all_shots(fire.batteries) is None and fire.turns_on_total_shots:
        fire.batteries = shots.roll_shots(table, fire.batteries)
    volley = fire.aim()
    measures = count_volley(volley)
    fired = (count_roll(table, burst.shots) for entry in volley.entries for burst in entry.bursts)
    measures["shots"] = spreads.total(table, fired)
    seen = fire.sight.chance(table) if fire.sight else Fraction(1)
    if seen < 1:
        for name, measure in measures.items():
            if isinstance(measure, Distribution):
                measures[name] = Distribution.mixture([(seen, measure), (1 - seen, Distribution.certain(0))])
    return measures


_READS: list[Target] = [
    *(Value.BALLISTIC_SKILL, Value.SHOTS, Value.STRENGTH, Value.AP, Value.COVER_SAVE, Value.TO_HIT_ROLL),
    *(Throw.TO_HIT, Throw.TO_WOUND, Throw.SIGHT, Restriction.SEEN_AS_AT_NIGHT),
    *(Permission.IGNORE_COVER, Permission.IGNORE_ARMOUR_SAVES, Permission.FIRE_AS_STATIONARY),
]


@operation("shooting", offered_with="shooting", reads=_READS, count=_count)
def shooting(request: ShootingInput, table: Table) -> ShootingOutcome:
    """Fire one unit's weapons at one target: hits, wounds or penetration, saves, casualties and what follows."""
    fire = _Fire(request, table)
    with fire.effects:
        if fire.sight and any(battery.fires for battery in fire.batteries) and not fire.sight.throw(table):
            fire.batteries = [replace(battery, aimed=NO_SHOTS, snap=NO_SHOTS) for battery in fire.batteries]
        fire.batteries = shots.roll_shots(table, fire.batteries)
        harm = fire.aim().throw()
    return ShootingOutcome(
        **vars(harm),
        shots=shots.all_shots(fire.batteries) or 0,
        not_applied=not_applied(table.ruleset, fire.special_rules),
    )
