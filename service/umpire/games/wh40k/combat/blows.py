"""What a group's blows need to hit an enemy unit, and how hard they strike."""

from dataclasses import replace
from typing import NamedTuple

from umpire.games.effects import Effects
from umpire.games.subject import Subject
from umpire.games.wh40k.combat.engaged import Engaged
from umpire.games.wh40k.combat.inputs import Pace
from umpire.games.wh40k.harm import throws
from umpire.games.wh40k.harm.checks import AUTOMATIC, NEVER, Check
from umpire.games.wh40k.harm.hitting import Attempts, with_triggers
from umpire.games.wh40k.harm.impact import Impact
from umpire.games.wh40k.harm.saves import BEST_SAVE
from umpire.games.wh40k.harm.tracks import DamageTrack, damage_states
from umpire.games.wh40k.weapon import Hit, Weapon, ap_of, strength_of
from umpire.rulebook.record import Record
from umpire.rulebook.vocabulary import Fact, Restriction, Throw, Value

_PACES = {
    Pace.STATIONARY: "stationary",
    Pace.COMBAT_SPEED: "combatSpeed",
    Pace.CRUISING: "cruising",
    Pace.FLAT_OUT: "cruising",
}


class Aim(NamedTuple):
    attempts: Attempts
    """Their number is left to be filled in."""
    impact: Impact
    group: int | None = None
    """The enemy group that the blows are for. None means the unit as a whole."""


def blow(effects: Effects, weapon: Weapon, bearer: Subject, enemy: Engaged, *, own_ap: bool = False) -> Hit:
    """`own_ap` is for an attack that a rule states, whose AP counts in any edition."""
    table, name, armoured = effects.table, weapon.name, isinstance(enemy.body, DamageTrack)
    strength = strength_of(effects, weapon, bearer, Value.MELEE_STRENGTH, against_armour=armoured)
    ap, rule = weapon.ap, table.ruleset.rule("melee-weapons")
    if ap and not own_ap and rule.switch("haveAp"):
        table.cite(rule, f"The AP of {name} is {ap}.", ap=ap)
    elif ap and not own_ap:
        table.cite(rule, f"In this edition AP has no effect in close combat, so that of {name} is not used.")
        ap = None
    ap, cuts = ap_of(effects, name, ap, bearer)
    dice = 0
    if bearer.facts.get(Fact.MONSTROUS_CREATURE) and "monstrous-blows" in table.ruleset:
        rule = table.ruleset.rule("monstrous-blows")
        if armoured:
            dice = max(rule.number("penetrationDice") - 1, 0)
            table.cite(rule, f"A monstrous creature throws {dice + 1}D6 to penetrate with {name}.", dice=dice + 1)
        elif rule.switch("ignoreArmourSaves"):
            cuts = True
            table.cite(rule, f"A monstrous creature allows no armour save against {name}.")
    return Hit(name, bearer, strength, ap, NEVER, cuts, True, 1, dice)


def aims(effects: Effects, hit: Hit, skill: int, enemy: Engaged, damage: int, picked: int | None) -> tuple[Aim, ...]:
    """A group takes the first whose target is still there. `damage` is what a vehicle has suffered in this round."""
    name, bearer = hit.name, hit.bearer
    target = enemy.whole.in_states(effects.table.ruleset, damage_states(damage))
    bearer = bearer.against(target) if damage else bearer
    rerolls = throws.rerolls(effects, Throw.MELEE_TO_HIT, bearer, 0, f"rolls to hit with {name}")
    bonus = effects.modified(Value.MELEE_TO_HIT_ROLL, 0, bearer, f"the roll to hit with {name}")

    def attempts(group: int | None) -> Attempts:
        record, needed, against = _needed_to_hit(effects, skill, enemy, target, group)
        if needed != AUTOMATIC:
            needed = effects.modified(Value.MELEE_HITS_ON, needed, bearer, f"the roll to hit with {name}")
            needed = min(max(needed - bonus, BEST_SAVE), NEVER) if bonus else needed
        again = tuple(reroll._replace(needed=needed) for reroll in rerolls)
        plain = Attempts(record, name, "", Check(record, f"To hit with {name}, {against}", needed, again))
        picks = picked is not None and group is None and not isinstance(enemy.body, DamageTrack)
        return with_triggers(effects, plain, Throw.MELEE_TO_HIT, bearer, picks=picks) if needed != AUTOMATIC else plain

    if isinstance(enemy.body, DamageTrack):
        return (Aim(attempts(None), Impact.of(effects, replace(hit, bearer=bearer), enemy, damage)),)
    impact = Impact.of(effects, hit, enemy)
    duels = [Aim(attempts(foe), impact.aimed_at(foe), foe) for foe in _characters(effects, hit, enemy)]
    at_all = attempts(None)
    return (*duels, Aim(at_all, impact.picking(picked if at_all.picks else None)))


def _characters(effects: Effects, hit: Hit, enemy: Engaged) -> list[int]:
    """The enemy groups that have to be struck for as long as they can be."""
    characters = [index for index, group in enumerate(enemy.sent.groups) if group.independent_character]
    if not characters:
        for offer in effects.offers(Restriction.STRIKE_CHARACTERS, hit.bearer):
            effects.explain(offer.source, "finds no independent character to be struck")
        return []
    text = f"{hit.name} must go to an independent character if they can, and no other model takes the wounds"
    return characters if effects.first(Restriction.STRIKE_CHARACTERS, hit.bearer, text) else []


def _needed_to_hit(
    effects: Effects, skill: int, enemy: Engaged, target: Subject, group: int | None
) -> tuple[Record, int, str]:
    table, hull = effects.table, enemy.sent.vehicle
    if offer := effects.first(Restriction.HIT_AUTOMATICALLY, target, f"every blow at {enemy.name} hits"):
        return offer.record, AUTOMATIC, f"against {enemy.name}"
    if hull and not enemy.fights:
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
