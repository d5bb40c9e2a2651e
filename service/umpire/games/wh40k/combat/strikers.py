"""When each group of models strikes, with how many attacks, and what those need."""

from dataclasses import dataclass
from math import log2

from umpire.games.effects import Effects
from umpire.games.subject import Subject
from umpire.games.wh40k.combat.inputs import CloseCombatInput, Fighters, MeleeWeapon, Pace
from umpire.games.wh40k.combat.parties import Party, bearer
from umpire.games.wh40k.harm.blows import Blow
from umpire.games.wh40k.harm.checks import AUTOMATIC, NEVER, Check, Reroll
from umpire.games.wh40k.harm.units import Lost
from umpire.games.wh40k.harm.vehicles import Armoured, Piercing, plan_piercing
from umpire.games.wh40k.harm.wounding import Wounding, plan_wounding
from umpire.rulebook.record import Record
from umpire.rulebook.vocabulary import Fact, Permission, Restriction, Throw, Value


@dataclass(frozen=True)
class Aim:
    to_hit: Check
    impact: Wounding | Piercing
    group: int | None
    """The enemy group that the blows are for. None means the unit as a whole."""


@dataclass(frozen=True)
class Striker:
    """One group of models."""

    name: str
    group: int
    initiative: int
    attacks_each: int
    engaged: int
    aims: tuple[Aim, ...]
    """It takes the first whose target is still there."""

    @property
    def bits(self) -> float:
        """What one attack adds to the length of a fraction."""
        return max(log2(aim.to_hit.chance.denominator) + aim.impact.bits for aim in self.aims)

    @property
    def can_harm(self) -> bool:
        impact = self.aims[-1].impact
        return bool(impact.unsaved if isinstance(impact, Piercing) else impact.to_wound.chance)

    def attacks(self, own: Party, lost: Lost) -> int:
        return min(own.body.living(lost)[self.group], self.engaged) * self.attacks_each

    def aim(self, enemy: Party, lost: Lost) -> Aim:
        return next(aim for aim in self.aims if aim.group is None or enemy.body.living(lost)[aim.group])


def strikers(request: CloseCombatInput, effects: Effects, own: Party, enemy: Party) -> tuple[Striker, ...]:
    found = []
    for index, group in enumerate(own.combatant.groups if own.fights else ()):
        name, skill, subject = own.group_names[index], own.weapon_skills[index], bearer(own.subject, group)
        engaged = group.models if group.engaged is None else group.engaged
        if skill < 1 or not engaged:
            continue
        attacks = _attacks(effects, group, name, subject)
        initiative = _initiative(request, effects, group, name, subject)
        blow = _blow(effects, group, name, subject, enemy)
        found.append(Striker(name, index, initiative, attacks, engaged, _aims(effects, blow, skill, enemy)))
    return tuple(found)


def _attacks(effects: Effects, group: Fighters, name: str, subject: Subject) -> int:
    table, attacks = effects.table, group.attacks
    rule = table.ruleset.rule("bonus-attacks")
    bonuses = (("charging", "charging", subject.facts[Fact.CHARGING]), ("twoWeapons", "two weapons", group.two_weapons))
    for key, cause, earned in bonuses:
        if earned:
            before, attacks = attacks, attacks + rule.number(key)
            text = f"For {cause}, the Attacks of {name} go from {before} to {attacks}."
            table.note(rule, "MODIFIER", text, value=Value.ATTACKS, before=before, after=attacks)
    return max(effects.modified(Value.ATTACKS, attacks, subject, f"the number of Attacks of {name}"), 0)


def _initiative(request: CloseCombatInput, effects: Effects, group: Fighters, name: str, subject: Subject) -> int:
    table = effects.table
    initiative = effects.modified(Value.INITIATIVE, group.initiative, subject, f"the Initiative of {name}")
    if not (request.through_cover and subject.facts[Fact.CHARGING]):
        return initiative
    if grenades := effects.special_rule("assault-grenades", subject):
        table.cite(grenades, f"{grenades.name}: the cover does not slow {name}.")
        return initiative
    rule = table.ruleset.rule("charging-through-cover")
    slowed = min(initiative, rule.number("initiative"))
    text = f"After a charge through cover, the Initiative of {name} is {slowed}."
    table.note(rule, "MODIFIER", text, value=Value.INITIATIVE, before=initiative, after=slowed)
    return slowed


def _blow(effects: Effects, group: Fighters, name: str, subject: Subject, enemy: Party) -> Blow:
    table, weapon = effects.table, group.weapon or MeleeWeapon()
    called = weapon.name or f"blows from {name}"
    strength = group.strength if weapon.strength is None else weapon.strength
    strength = effects.modified(Value.MELEE_STRENGTH, strength, subject, f"the Strength of {called}")
    ap, rule = weapon.ap or NEVER, table.ruleset.rule("melee-weapons")
    if weapon.ap and rule.switch("haveAp"):
        table.cite(rule, f"The AP of {called} is {ap}.", ap=ap)
    elif weapon.ap:
        table.cite(rule, f"In this edition AP has no effect in close combat, so that of {called} is not used.")
        ap = NEVER
    ap = effects.modified(Value.AP, ap, subject, f"the AP of {called}")
    cuts = bool(effects.first(Permission.IGNORE_ARMOUR_SAVES, subject, f"there is no armour save against {called}"))
    dice = 0
    if subject.facts.get(Fact.MONSTROUS_CREATURE):
        rule = table.ruleset.rule("monstrous-blows")
        if isinstance(enemy.body, Armoured):
            dice = max(rule.number("penetrationDice") - 1, 0)
            table.cite(rule, f"A monstrous creature throws {dice + 1}D6 to penetrate with {called}.", dice=dice + 1)
        elif rule.switch("ignoreArmourSaves"):
            cuts = True
            table.cite(rule, f"A monstrous creature allows no armour save against {called}.")
    return Blow(called, subject, strength, ap, ignores_armour=cuts, melee=True, extra_dice=dice)


def _foes(effects: Effects, blow: Blow, enemy: Party) -> list[int]:
    """The enemy groups that have to be struck for as long as they can be."""
    characters = [index for index, group in enumerate(enemy.combatant.groups) if group.independent_character]
    if not characters:
        for offer in effects.offers(Restriction.STRIKE_CHARACTERS, blow.bearer):
            effects.explain(offer.source, "finds no independent character to be struck")
        return []
    text = f"{blow.name} must go to an independent character if they can, and no other model takes the wounds"
    return characters if effects.first(Restriction.STRIKE_CHARACTERS, blow.bearer, text) else []


def _aims(effects: Effects, blow: Blow, skill: int, enemy: Party) -> tuple[Aim, ...]:
    offer = effects.first(Throw.MELEE_TO_HIT, blow.bearer, f"misses with {blow.name} are thrown again")

    def to_hit(group: int | None) -> Check:
        record, needed, against = _needed_to_hit(effects, skill, enemy, group)
        reroll = Reroll(offer.record, needed) if offer else None
        return Check(record, f"To hit with {blow.name}, {against}", needed, reroll)

    if isinstance(enemy.body, Armoured):
        return (Aim(to_hit(None), plan_piercing(effects, blow, enemy.body), None),)
    wounding = plan_wounding(effects, blow, enemy.body)
    duels = [Aim(to_hit(foe), wounding.aimed_at(effects.table, foe), foe) for foe in _foes(effects, blow, enemy)]
    return (*duels, Aim(to_hit(None), wounding, None))


def _needed_to_hit(effects: Effects, skill: int, enemy: Party, group: int | None) -> tuple[Record, int, str]:
    table, hull = effects.table, enemy.combatant.vehicle
    if hull and not hull.walker:
        rule = table.ruleset.rule("striking-vehicles")
        if "weaponSkill" not in rule.numbers:
            return rule, rule.numbers.get(_PACES[hull.moved], AUTOMATIC), f"against a vehicle ({hull.moved.words})"
        defence = rule.number("weaponSkill")
        table.cite(rule, f"A vehicle counts as Weapon Skill {defence}.", weaponSkill=defence)
    else:
        defence = enemy.weapon_skill if group is None else enemy.weapon_skills[group]
    rule = table.ruleset.rule("melee-to-hit")
    outclassed = defence > rule.number("outclassedTimes") * skill
    needed = rule.number("higher" if skill > defence else "outclassed" if outclassed else "otherwise")
    return rule, needed, f"Weapon Skill {skill} against {defence}"


_PACES = {
    Pace.STATIONARY: "stationary",
    Pace.COMBAT_SPEED: "combatSpeed",
    Pace.CRUISING: "cruising",
    Pace.FLAT_OUT: "cruising",
}
