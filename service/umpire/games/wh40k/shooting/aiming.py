"""Whether the firer can see its target, what its shots need to hit, and how hard they strike."""

from dataclasses import dataclass
from fractions import Fraction

from umpire.dice.notation import parse
from umpire.engine.table import Table
from umpire.games.effects import Effects, Offer
from umpire.games.subject import Subject
from umpire.games.wh40k import weapon_fire
from umpire.games.wh40k.harm.blows import Blow
from umpire.games.wh40k.harm.checks import NEVER, Check, Reroll
from umpire.games.wh40k.harm.vehicles import Armoured
from umpire.games.wh40k.rulings import read_out
from umpire.games.wh40k.shooting.inputs import ShootingInput
from umpire.games.wh40k.shooting.mark import Mark
from umpire.games.wh40k.shooting.shots import Battery
from umpire.games.wh40k.shooting.volley import Burst
from umpire.games.wh40k.shooting.volley_odds import count_roll
from umpire.games.wh40k.weapon_fire import NO_SHOTS, Gun
from umpire.rulebook.rules import Rule
from umpire.rulebook.vocabulary import Permission, Restriction, Throw, Value


@dataclass(frozen=True)
class Sight:
    """The roll to pick out a target in the dark."""

    rule: Rule
    distance: float
    reroll: Offer | None

    @classmethod
    def of(cls, request: ShootingInput, effects: Effects, firer: Subject, mark: Mark) -> "Sight | None":
        hidden = effects.first(Restriction.SEEN_AS_AT_NIGHT, mark.subject, "the firer has to roll to see its target")
        if not hidden and not request.night:
            return None
        reroll = effects.first(Throw.SIGHT, firer, "a roll for sight that falls short is made again")
        return cls(effects.table.ruleset.rule("night-fighting"), request.distance, reroll)

    def reaches(self, roll: float) -> bool:
        return roll * self.rule.number("inchesPerPoint") >= self.distance

    def chance(self, table: Table) -> Fraction:
        short = 1 - count_roll(table, self.rule.roll("sight")).chance(self.reaches)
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


def bursts(request: ShootingInput, effects: Effects, battery: Battery, gun: Gun, bearer: Subject) -> tuple[Burst, ...]:
    """How a weapon's shots at full skill hit, and then its snap shots."""
    table, name = effects.table, battery.name
    if gun.blast:
        weapon_fire.hit_modifier(table, gun, name, request.distance)
    for id in ("blast", "template", "witchfire"):
        if rule := effects.special_rule(id, bearer):
            covered = battery.weapon.models_covered
            assumed = "" if covered else ", and each shot is taken to hit one model"
            table.cite(rule, f"{rule.name}: no die is thrown to hit with {name}{assumed}.")
            aimed = Burst(rule, name, battery.aimed, covered=covered)
            if gun.template and battery.snap != NO_SHOTS:
                overwatch = table.ruleset.rule("charge-overwatch")
                return aimed, Burst(overwatch, name, battery.snap, hits_each=overwatch.roll("templateHits"))
            return aimed, Burst(rule, name, battery.snap, covered=covered)
    if battery.weapon.models_covered:
        text = f"There is no blast or template for {name} to cover models with, so it rolls to hit."
        table.note(table.ruleset.rule("blast"), "NOT_APPLIED", text)
    modifier = weapon_fire.hit_modifier(table, gun, name, request.distance)
    modifier = effects.modified(Value.TO_HIT_ROLL, modifier, bearer, f"the roll to hit with {name}")
    reroll = effects.first(Throw.TO_HIT, bearer, f"misses with {name} are thrown again")
    found = []
    own = request.firer.ballistic_skill if battery.weapon.ballistic_skill is None else battery.weapon.ballistic_skill
    if battery.aimed != NO_SHOTS:
        skill = effects.modified(Value.BALLISTIC_SKILL, own, bearer, f"Ballistic Skill with {name}")
        found.append(Burst(gun.category, name, battery.aimed, to_hit(table, name, skill, modifier, reroll)))
    if battery.snap != NO_SHOTS:
        rule = table.ruleset.rule("snap-shots")
        skill = min(rule.number("ballisticSkill"), own)
        table.cite(rule, f"Snap shots with {name} are fired at Ballistic Skill {skill}.", ballisticSkill=skill)
        found.append(Burst(gun.category, name, battery.snap, to_hit(table, name, skill, modifier, reroll)))
    return tuple(found)


def to_hit(table: Table, name: str, skill: int, modifier: int = 0, reroll: Offer | None = None) -> Check:
    chart = table.ruleset.chart("to-hit")
    numbers = chart.row(skill).numbers
    best = min(row.numbers.get("needed", NEVER) for row in chart.rows)

    def needed(column: str) -> int:
        return max(numbers[column] - modifier, best) if column in numbers else NEVER

    again = Reroll(reroll.record, needed("needed")) if reroll else Reroll(chart, needed("reroll"))
    return Check(chart, f"To hit with {name}, at Ballistic Skill {skill}", needed("needed"), again)


def cover_against(effects: Effects, mark: Mark, name: str, bearer: Subject, *, fires: bool = True) -> int:
    """The target's cover save against one weapon. The trail says that it is ignored only where that matters."""
    if not effects.offers(Permission.IGNORE_COVER, bearer):
        return mark.cover
    if fires and mark.cover < NEVER:
        effects.first(Permission.IGNORE_COVER, bearer, f"there is no cover save against {name}")
    return NEVER


def blow(
    effects: Effects, mark: Mark, name: str, bearer: Subject, strength: int | None, ap: int | None, cover: int
) -> Blow:
    table = effects.table
    sniper = effects.special_rule("sniper", bearer)
    if sniper:
        read_out(table, "sniper-section")
    if sniper and isinstance(mark.body, Armoured):
        strength = sniper.number("strengthAgainstArmour")
        table.cite(sniper, f"{sniper.name}: the Strength of {name} against armour is {strength}.", strength=strength)
    if strength:
        strength = effects.modified(Value.STRENGTH, strength, bearer, f"the Strength of {name}")
    ap = effects.modified(Value.AP, ap or NEVER, bearer, f"the AP of {name}")
    ignores_armour = effects.first(Permission.IGNORE_ARMOUR_SAVES, bearer, f"there is no armour save against {name}")
    return Blow(name, bearer, strength or 0, ap, cover, bool(ignores_armour), sniper)


def melta_dice(effects: Effects, gun: Gun, name: str, bearer: Subject, distance: float) -> int:
    if not effects.has_rule("melta", bearer):
        return 0
    rule = effects.table.ruleset.rule("melta")
    reach = gun.range / max(rule.number("rangeDivisor"), 1)
    if distance > reach:
        effects.explain(rule, f'adds nothing beyond {reach:g}"')
        return 0
    effects.special_rule(rule.id, bearer)
    dice = max(rule.number("extraDice"), 0)
    effects.table.cite(rule, f'{rule.name}: within {reach:g}", {dice}D6 more to penetrate with {name}.', dice=dice)
    return dice
