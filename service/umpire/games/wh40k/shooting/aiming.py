"""What a weapon's shots need to hit, and how hard they strike."""

from dataclasses import replace

from umpire.engine.table import Table
from umpire.games.effects import Effects
from umpire.games.subject import Subject
from umpire.games.wh40k import weapon_fire
from umpire.games.wh40k.harm import throws
from umpire.games.wh40k.harm.checks import NEVER, Check, Reroll
from umpire.games.wh40k.harm.hitting import Attempts, with_triggers
from umpire.games.wh40k.harm.tracks import DamageTrack
from umpire.games.wh40k.rulings import read_out
from umpire.games.wh40k.shooting.inputs import ShootingInput
from umpire.games.wh40k.shooting.shots import Firing
from umpire.games.wh40k.unit import Unit
from umpire.games.wh40k.weapon import Hit, Weapon, ap_of, strength_of
from umpire.games.wh40k.weapon_fire import NO_SHOTS, Gun
from umpire.rulebook.record import Record
from umpire.rulebook.rules import Rule
from umpire.rulebook.vocabulary import Fact, Throw, Value

_WITH_NO_ROLL = ("blast", "template", "witchfire")
_SAFE_TO_FIRE = 2


def attempts(
    request: ShootingInput, effects: Effects, firing: Firing, gun: Gun, bearer: Subject, unit: Unit, hot: Record | None
) -> tuple[Attempts, ...]:
    """How a weapon's shots at full skill hit, and then its snap shots. `hot` is the rule by which it can overheat."""
    table, name = effects.table, firing.weapon.name
    if gun.blast:
        weapon_fire.hit_modifier(table, gun, name, request.distance)
    for id in _WITH_NO_ROLL:
        if rule := effects.special_rule(id, bearer):
            to_fire = Check(hot, f"To fire {name} without overheating", _SAFE_TO_FIRE) if hot else None
            return tuple(
                replace(each, to_fire=to_fire) for each in _automatic(effects, rule, firing, gun, bearer, unit)
            )
    if firing.sent.models_covered:
        text = f"There is no blast or template for {name} to cover models with, so it rolls to hit."
        table.note(table.ruleset.rule("blast"), "NOT_APPLIED", text)
    modifier = weapon_fire.hit_modifier(table, gun, name, request.distance)
    modifier = effects.modified(Value.TO_HIT_ROLL, modifier, bearer, f"the roll to hit with {name}")
    rerolls = _rerolls(effects, firing, bearer)
    own = request.firer.ballistic_skill if firing.sent.ballistic_skill is None else firing.sent.ballistic_skill
    each = int(firing.each) if firing.each.isdigit() else 0
    picks, found = request.picked is not None and not isinstance(unit.body, DamageTrack), []
    if firing.aimed != NO_SHOTS:
        skill = effects.modified(Value.BALLISTIC_SKILL, own, bearer, f"Ballistic Skill with {name}")
        aimed = Attempts(gun.category, name, firing.aimed, to_hit(table, name, skill, modifier, rerolls), each=each)
        found.append(with_triggers(effects, aimed, Throw.TO_HIT, bearer, picks=picks))
    if firing.snap != NO_SHOTS:
        rule, bearer = table.ruleset.rule("snap-shots"), bearer.having({Fact.SNAP_SHOT: True})
        skill = effects.modified(
            Value.SNAP_SHOT_SKILL, rule.number("ballisticSkill"), bearer, "the skill of snap shots"
        )
        skill = min(skill, own)
        table.cite(rule, f"Snap shots with {name} are fired at Ballistic Skill {skill}.", ballisticSkill=skill)
        snap = Attempts(gun.category, name, firing.snap, to_hit(table, name, skill, modifier, rerolls), each=each)
        found.append(with_triggers(effects, snap, Throw.TO_HIT, bearer, picks=picks))
    return tuple(found)


def _rerolls(effects: Effects, firing: Firing, bearer: Subject) -> tuple[Reroll, ...]:
    if firing.each.isdigit() or firing.weapon.number == 1:
        return throws.rerolls(effects, Throw.TO_HIT, bearer, 0, f"rolls to hit with {firing.weapon.name}")
    why = "random shots are rolled for all such weapons together. List each weapon by itself"
    return throws.rerolls(effects, Throw.TO_HIT, bearer, 0, f"rolls to hit with {firing.weapon.name}", no_once=why)


def _automatic(effects: Effects, rule: Rule, firing: Firing, gun: Gun, bearer: Subject, unit: Unit) -> list[Attempts]:
    table, name, covered = effects.table, firing.weapon.name, firing.sent.models_covered
    assumed = "" if covered else ", and each shot is taken to hit one model"
    table.cite(rule, f"{rule.name}: no die is thrown to hit with {name}{assumed}.")
    if effects.in_full:
        if gun.blast:
            effects.first(
                Throw.SCATTER, bearer, f"the scatter of {name} may be rolled again, before its hits are known"
            )
        if not isinstance(unit.body, DamageTrack) and max(covered, default=0) > (size := unit.body.size):
            table.cite(rule, f"No shot can cover more than the {size} that {unit.name} has.", models=size)
            covered = tuple(min(models, size) for models in covered)
    if effects.may_have(Value.HITS_TAKEN, target := effects.against(unit.whole, bearer)):
        times = max(
            effects.modified(Value.HITS_TAKEN, 1, target, f"the number of times that each hit of {name} counts"), 0
        )
        covered = tuple(models * times for models in covered or (1,))
    aimed = Attempts(rule, name, firing.aimed, covered=covered)
    if gun.template and firing.snap != NO_SHOTS:
        overwatch = table.ruleset.rule("charge-overwatch")
        return [aimed, Attempts(overwatch, name, firing.snap, hits_roll=overwatch.roll("templateHits"))]
    return [aimed, Attempts(rule, name, firing.snap, covered=covered)]


def to_hit(table: Table, name: str, skill: int, modifier: int = 0, rerolls: tuple[Reroll, ...] = ()) -> Check:
    chart = table.ruleset.chart("to-hit")
    numbers = chart.row(skill).numbers

    def needed(column: str) -> int:
        if column not in numbers or not modifier:
            return numbers.get(column, NEVER)
        return max(numbers[column] - modifier, min(row.numbers.get("needed", NEVER) for row in chart.rows))

    first = needed("needed")
    rerolls = tuple(reroll._replace(needed=first) for reroll in rerolls)
    by_skill = (Reroll(chart, needed("reroll")),) if "reroll" in numbers else ()
    return Check(chart, f"To hit with {name}, at Ballistic Skill {skill}", first, rerolls + by_skill)


def hit_of(effects: Effects, unit: Unit, weapon: Weapon, bearer: Subject, cover: int, best_of_dice: int = 1) -> Hit:
    if effects.special_rule("sniper", bearer):
        read_out(effects.table, "sniper-section")
    strength = strength_of(effects, weapon, bearer, Value.STRENGTH, against_armour=isinstance(unit.body, DamageTrack))
    ap, ignores_armour = ap_of(effects, weapon.name, weapon.ap, bearer)
    return Hit(weapon.name, bearer, strength, ap, cover, ignores_armour, False, best_of_dice)
