"""When each group of models strikes, and with how many attacks."""

from collections.abc import Iterable
from dataclasses import replace
from math import inf
from typing import NamedTuple

from umpire.games.effects import Effects, Offer
from umpire.games.subject import Subject
from umpire.games.wh40k.combat.blows import Aim, aims, blow
from umpire.games.wh40k.combat.engaged import Engaged, path_of
from umpire.games.wh40k.combat.inputs import CloseCombatInput, MeleeWeapon
from umpire.games.wh40k.harm.checks import NEVER, Check
from umpire.games.wh40k.harm.hitting import Attempts
from umpire.games.wh40k.harm.impact import Impact, new_damage
from umpire.games.wh40k.harm.tracks import DamageTrack, Lost, damage_states
from umpire.games.wh40k.weapon import Weapon
from umpire.games.wh40k.weapon_fire import NO_SHOTS, times
from umpire.rulebook.attacks import Attack
from umpire.rulebook.triggers import ArmourHit, Trigger
from umpire.rulebook.vocabulary import Fact, Permission, Restriction, Value
from umpire.wire.errors import Malformed

_NO_RULES = {Fact.CLOSE_COMBAT: True, Fact.TEMPLATE_WEAPON: False, Fact.PERCENT_OF_RANGE: inf}
_REMOVES = Trigger(instant_death=True, ignores_saves=True, damage="100", at_least=ArmourHit.EXPLODING)
_PENETRATES = Trigger(at_least=ArmourHit.PENETRATING)


class Blows(NamedTuple):
    """The attacks that a group makes, in all and for each model, in dice notation."""

    striker: "Striker"
    attacks: str
    each: str

    def attempts(self, aim: Aim) -> Attempts:
        return replace(aim.attempts, number=self.attacks, each=int(self.each) if self.each.isdigit() else 0)


class Striker:
    """One group's own blows. What they need against an enemy is worked out once, and again if it is damaged."""

    is_extra = False

    def __init__(self, effects: Effects, unit: Engaged, group: int, foes: list[Engaged], grenade: Offer | None) -> None:
        self.effects, self.unit, self.group, self.foes = effects, unit, group, foes
        self.fighters, self.name, self.bearer = unit.sent.groups[group], unit.group_names[group], unit.bearers[group]
        self.initiative = 0
        own = self.fighters.weapon or MeleeWeapon()
        strength = self.fighters.strength if own.strength is None else own.strength
        called = own.name or f"blows from {self.name}"
        self.weapon = Weapon(called, strength, own.ap, own.special_rules, own.count or 1)
        self.attack = grenade.effect.attack if grenade else None
        if grenade and self.attack:
            self.weapon = Weapon.of_attack(grenade.record.name, self.attack, self.fighters.strength)
        self._attacks: dict[int, str] = {}
        self._blows: dict[Lost, Blows | None] = {}
        self._aims: dict[tuple[Engaged, int], tuple[Aim, ...]] = {}

    def plan(self, request: CloseCombatInput, earlier: Iterable["Striker"]) -> None:
        # The aims of groups that strike alike differ only in the names that a trail gives them.
        if not self.effects.table.keeps_trail:
            self._aims = next((each._aims for each in earlier if self._strikes_like(each)), self._aims)
        self._attacks_each(self.unit.body.fresh)
        self.initiative = self._initiative(request)
        self.aims(self.foes[0], self.foes[0].body.fresh)

    def _strikes_like(self, other: "Striker") -> bool:
        def aiming(each: Striker) -> tuple[object, ...]:
            return each.weapon[1:], each.bearer, each.unit.weapon_skills[each.group], each.foes, each.fighters.picked

        return not (self.attack or other.attack) and aiming(self) == aiming(other)

    def blows(self, lost: Lost) -> Blows | None:
        """Those that it has left, when its unit has lost this much."""
        if lost not in self._blows:
            engaged = self.fighters.engaged
            models = min(self.unit.body.living(lost)[self.group], self.fighters.models if engaged is None else engaged)
            attacks = times(each := self._attacks_each(lost), models) if models else NO_SHOTS
            self._blows[lost] = None if attacks == NO_SHOTS else Blows(self, attacks, each)
        return self._blows[lost]

    def _attacks_each(self, lost: Lost) -> str:
        if (damage := new_damage(self.effects, self.unit, lost)) not in self._attacks:
            self._attacks[damage] = self._count_attacks(damage)
        return self._attacks[damage]

    def aims(self, foe: Engaged, lost: Lost) -> tuple[Aim, ...]:
        if (key := (foe, new_damage(self.effects, foe, lost))) not in self._aims:
            self._aims[key] = self._plan_aims(*key)
        return self._aims[key]

    def aim(self, foe: Engaged, lost: Lost) -> Aim:
        return next(aim for aim in self.aims(foe, lost) if aim.group is None or foe.body.living(lost)[aim.group])

    def _bearer_against(self, foe: Engaged) -> Subject:
        """An attack with a profile of its own has none of the model's rules."""
        if self.attack:
            return Subject(self.bearer.side, facts=_NO_RULES, weapon_rules=self.weapon.special_rules, enemy=foe.whole)
        return self.bearer.against(foe.whole)

    def _plan_aims(self, foe: Engaged, damage: int) -> tuple[Aim, ...]:
        picked = self.fighters.picked if foe is self.foes[0] else None
        if picked is not None and picked >= max(len(foe.sent.groups), 1):
            path = f"/input{path_of(self.unit.role, self.unit.place or 0)}/groups/{self.group}/picked"
            raise Malformed.at(
                path, "OUT_OF_RANGE", f"The enemy's groups are numbered up to {len(foe.sent.groups) - 1}."
            )
        hit = blow(self.effects, self.weapon, self._bearer_against(foe), foe, own_ap=bool(self.attack))
        return aims(self.effects, hit, self.unit.weapon_skills[self.group], foe, damage, picked)

    def _count_attacks(self, damage: int) -> str:
        if self.attack:
            return "1"
        effects, name, attacks = self.effects, self.name, self.fighters.attacks
        effects.take_test = self.unit.tests.take
        subject = self.bearer.in_states(effects.table.ruleset, damage_states(damage))
        rule = effects.table.ruleset.rule("bonus-attacks")
        for cause, bonus in (("charging", self._for_charging), ("two weapons", self._for_two_weapons)):
            if (more := bonus(subject)) is not None:
                before, attacks = attacks, attacks + more
                text = f"For {cause}, the Attacks of {name} go from {before} to {attacks}."
                effects.table.note(rule, "MODIFIER", text, value=Value.ATTACKS, before=before, after=attacks)
        return str(max(effects.modified(Value.ATTACKS, attacks, subject, f"the number of Attacks of {name}"), 0))

    def _for_charging(self, subject: Subject) -> int | None:
        effects, rule = self.effects, self.effects.table.ruleset.rule("bonus-attacks")
        if not subject.facts[Fact.CHARGING]:
            return None
        if subject.facts[Fact.DISORDERED]:
            effects.table.cite(rule, f"A charge at more than one unit brings {self.name} no more Attacks.")
            return None
        if effects.first(Restriction.NO_CHARGE_ATTACKS, subject, f"the charge brings {self.name} no more Attacks"):
            return None
        label = f"the number of Attacks that {self.name} gains for charging"
        return effects.modified(Value.CHARGE_ATTACKS, rule.number("charging"), subject, label)

    def _for_two_weapons(self, subject: Subject) -> int | None:
        effects, others = self.effects, self.weapon.number - 1
        if not (self.fighters.two_weapons or others):
            return None
        if others and effects.first(Permission.ATTACK_FOR_EACH_WEAPON, subject, "each further one gives an Attack"):
            return others
        if effects.first(Restriction.NO_TWO_WEAPON_ATTACK, subject, f"a second weapon gives {self.name} no Attack"):
            return None
        return effects.table.ruleset.rule("bonus-attacks").number("twoWeapons")

    def _initiative(self, request: CloseCombatInput) -> int:
        effects, name, table = self.effects, self.name, self.effects.table
        subject = self.bearer.wielding(self.weapon.special_rules) if self.attack else self.bearer
        initiative = effects.modified(Value.INITIATIVE, self.fighters.initiative, subject, f"the Initiative of {name}")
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


class ExtraAttack(Striker):
    """Hits that a special rule gives each model besides its blows."""

    is_extra = True
    attack: Attack

    def __init__(self, effects: Effects, unit: Engaged, group: int, foes: list[Engaged], offer: Offer) -> None:
        super().__init__(effects, unit, group, foes, offer)
        self.record = offer.record
        self.weapon = self.weapon._replace(name=f"{offer.record.name} from {self.name}")

    def _initiative(self, request: CloseCombatInput) -> int:
        return self.attack.initiative or self.fighters.initiative

    def _count_attacks(self, damage: int) -> str:
        return self.attack.markers or "1"

    def _plan_aims(self, foe: Engaged, damage: int) -> tuple[Aim, ...]:
        effects, attack, name = self.effects, self.attack, self.weapon.name
        hit = blow(effects, self.weapon, self._bearer_against(foe), foe, own_ap=True)
        if not attack.hits_on:
            hits = Attempts(self.record, name, "", hits_roll=attack.hits or "1")
            return (Aim(hits, Impact.of(effects, hit, foe, damage)),)
        armoured = isinstance(foe.body, DamageTrack)
        covered = self.fighters.models_covered if attack.markers and not armoured else 1
        covered = min(1 if covered is None else covered, foe.sent.size)
        faces = (attack.removes_on or NEVER,)
        check = Check(self.record, f"For {name}", attack.hits_on, (), faces, NEVER, "the worst result")
        hit = replace(hit, fixed=(self.record, _PENETRATES)) if armoured and attack.markers else hit
        ordinary = Impact.of(effects, hit, foe, damage).ordinary
        crushing = Impact.of(effects, replace(hit, fixed=(self.record, _REMOVES)), foe, damage).ordinary
        attempts = Attempts(self.record, name, "", check, ((0, covered), (covered, 0)))
        return (Aim(attempts, Impact(effects, foe, ordinary, crushing)),)


def strikers(request: CloseCombatInput, effects: Effects, unit: Engaged) -> list[Striker]:
    found: list[Striker] = []
    for index, group in enumerate(unit.sent.groups if unit.fights else ()):
        if group.engaged == 0:
            continue
        foes, name = unit.struck_by(group), unit.group_names[index]
        offers = effects.attacks(effects.against(unit.bearers[index], foes[0].whole))
        attacks = [(offer, offer.effect.attack) for offer in offers if offer.effect.attack]
        grenade = next((offer for offer, attack in attacks if attack.blow), None)
        group_strikers: list[Striker] = []
        if unit.weapon_skills[index] > 0:
            group_strikers.append(Striker(effects, unit, index, foes[:1] if grenade else foes, grenade))
            if grenade:
                effects.apply(grenade, f"each model of {name} makes one blow with it, in place of its own")
        for offer, attack in attacks:
            if not attack.blow:
                when = f", at Initiative {attack.initiative}" if attack.initiative else ""
                effects.apply(offer, f"{name} makes a further attack{when}")
                group_strikers.append(ExtraAttack(effects, unit, index, foes, offer))
        for striker in group_strikers:
            striker.plan(request, found)
        found += group_strikers
    return found
