"""Reading the units of a close combat, and who fights whom."""

from dataclasses import dataclass, field, replace
from functools import partial

from umpire.engine.documents import Side
from umpire.engine.odds import settled
from umpire.games.effects import Effects, Offer
from umpire.games.subject import Subject
from umpire.games.wh40k.combat.inputs import CloseCombatInput, Combatant, Fighters
from umpire.games.wh40k.harm.tracks import DamageTrack, Lost, Models, WoundTrack, commonest
from umpire.games.wh40k.leadership_roll import LeadershipRoll, Remedy
from umpire.games.wh40k.unit import ModelReader, Unit, not_in_ruleset, read_subject, read_vehicle, with_rules
from umpire.rulebook.effects import LeadershipResult
from umpire.rulebook.vocabulary import Fact, Permission, UnitState, Value
from umpire.wire.errors import Malformed

ROLES = ("attacker", "defender")
_SIDES = (Side.ACTING, Side.OPPONENT)


@dataclass(eq=False, kw_only=True)
class Engaged(Unit):
    """A unit in a close combat."""

    sent: Combatant
    role: int
    """0 on the attacker's side, and 1 on the defender's."""
    group_names: tuple[str, ...]
    bearers: tuple[Subject, ...]
    """Each group with its weapon, against all its foes."""
    weapon_skills: tuple[int, ...]
    fights: bool
    """Most vehicles are only a target."""
    tests: "Tests"
    foes: list["Engaged"] = field(default_factory=list)
    """All the units on the other side."""

    @property
    def weapon_skill(self) -> int:
        """The one that it is struck against."""
        return commonest(zip(self.weapon_skills, (group.models for group in self.sent.groups), strict=True))

    def struck_by(self, group: Fighters) -> list["Engaged"]:
        """The units that a group is engaged with, the one that it strikes first."""
        return [self.foes[place] for place in dict.fromkeys(group.strikes)] or self.foes

    def touches(self, foe: "Engaged") -> bool:
        return any(
            other in one.struck_by(each) for one, other in ((self, foe), (foe, self)) for each in one.sent.groups
        )

    def survivors(self, lost: Lost) -> Combatant:
        """The unit as a later request would describe it."""
        sent, body = self.sent, self.body
        if isinstance(body, DamageTrack):
            left = body.hull_points and body.hull_points - body.wounds_lost(lost)
            return sent.model_copy(
                update={"vehicle": sent.vehicle and sent.vehicle.model_copy(update={"hull_points": left})}
            )
        groups = tuple(
            group.model_copy(update={"models": group.models - losses.casualties, "wounds_lost": losses.wounds_lost})
            for group, losses in zip(sent.groups, body.losses(lost), strict=True)
            if losses.casualties < group.models
        )
        return sent.model_copy(update={"groups": groups})


@dataclass
class Tests:
    """The Leadership tests that special rules put to one unit. Each is taken once in a round."""

    effects: Effects
    name: str
    sent: Combatant
    passed: dict[str, bool] = field(default_factory=dict)

    def take(self, offer: Offer, subject: Subject) -> bool:
        """Whether the effect applies."""
        effects, id, leadership = self.effects, offer.record.id, self.sent.leadership
        if id not in self.passed:
            purpose = f"{offer.record.name}: the Leadership test of {self.name}"
            text = f"{self.name} passes the test for {offer.record.name} with no roll"
            if offer.owner is not subject.side and effects.first(Permission.PASS_FEAR, subject, text):
                self.passed[id] = True
            elif leadership is None:
                effects.skip(offer, f"the request does not give the Leadership of {self.name}")
                return False
            else:
                roll = partial(
                    LeadershipRoll(effects, subject, purpose).of, leadership, self.sent.shock, 0, Remedy.REROLL
                )
                self.passed[id] = settled(effects.table, lambda: roll().passed)
            effects.expect(offer)
        return self.passed[id] == (offer.effect.test is LeadershipResult.PASSED)


def engage(request: CloseCombatInput, effects: Effects) -> list[Engaged]:
    """The attacker's units, and then the defender's."""
    sides = request.sides
    for role in (0, 1):
        if len(sides[role]) > 1 and not effects.in_full:
            raise not_in_ruleset(effects, f"/{ROLES[role]}Allies")
    subjects = [[_subject(request, effects, role, place) for place in range(len(sides[role]))] for role in (0, 1)]
    units = []
    for role, sent_units in enumerate(sides):
        # What bears on a charge or on a test is asked of all the enemy's rules together.
        rules = [
            name for foe in sides[1 - role] for name in (*foe.models_rules, *foe.movement_types, *foe.special_rules)
        ]
        enemy = subjects[1 - role][0].having({}, dict.fromkeys(rules) if effects.in_full else ())
        for place, sent in enumerate(sent_units):
            unit = _read(effects, sent, subjects[role][place].against(enemy), role, place)
            units.append(replace(unit, place=place) if len(sides[0]) + len(sides[1]) > 2 else unit)
    for unit in units:
        unit.foes += (other for other in units if other.role != unit.role)
    return units


def path_of(role: int, place: int) -> str:
    return f"/{ROLES[role]}Allies/{place - 1}" if place else f"/{ROLES[role]}"


def _subject(request: CloseCombatInput, effects: Effects, role: int, place: int) -> Subject:
    own, foes = request.sides[role], request.sides[1 - role]
    sent, path = own[place], path_of(role, place)
    for index, group in enumerate(sent.groups):
        if max(group.strikes, default=0) >= len(foes):
            detail = f"The enemy's units are numbered up to {len(foes) - 1}."
            raise Malformed.at(f"/input{path}/groups/{index}/strikes", "OUT_OF_RANGE", detail)
    hull = sent.vehicle
    charging = request.charged and role == 0 and not (place and UnitState.LOCKED in sent.states)
    met = {foe for group in sent.groups for foe in group.strikes or range(len(foes))}
    disordered = effects.table.ruleset.rule("bonus-attacks").switches.get("lostIfDisordered", False) and len(met) > 1
    facts = {
        Fact.VEHICLE: bool(hull),
        Fact.REAR_ARMOUR: bool(hull and not hull.walker),
        Fact.CHARGING: charging,
        Fact.CHARGED: request.charged and role == 1,
        Fact.DISORDERED: charging and disordered,
        Fact.OUTNUMBERED: sum(each.size for each in foes) > sum(each.size for each in own),
        Fact.CLOSE_COMBAT: True,
        Fact.TEMPLATE_WEAPON: False,
        Fact.PERCENT_OF_RANGE: float("inf"),
        Fact.TURN: request.turn,
    }
    if effects.in_full:
        facts |= {Fact.GONE_TO_GROUND: False, Fact.HAS_COVER: False}
    return read_subject(effects, sent, _SIDES[role], facts, path, ("walker",) * bool(hull and hull.walker))


def _read(effects: Effects, sent: Combatant, subject: Subject, role: int, place: int) -> Engaged:
    hull, groups, called = sent.vehicle, sent.groups, ROLES[role] + (f"'s ally {place}" if place else "")
    name = sent.name or f"the {called}"
    names = tuple(
        group.name or (f"{called} group {number}" if len(groups) > 1 else name)
        for number, group in enumerate(groups, 1)
    )
    tests = Tests(effects, name, sent)
    effects.take_test = tests.take
    bearers = tuple(_bearer(effects, subject, group) for group in groups)
    skills = tuple(
        effects.modified(Value.WEAPON_SKILL, group.weapon_skill, bearer, f"the Weapon Skill of {group_name}")
        for group, bearer, group_name in zip(groups, bearers, names, strict=True)
    )
    whole = subject.having({}, sent.models_rules) if sent.models_rules else subject
    body: WoundTrack | DamageTrack
    if hull:
        model = Models(name, whole, invulnerable_save=groups[0].invulnerable_save if groups else None)
        body = read_vehicle(effects, model, sent, hull.armour, hull.hull_points, hull.open_topped, hull.rear_armour)
        rides = bool(groups) and not hull.walker
        fights = hull.walker or bool(rides and effects.first(Permission.FIGHT_AS_RIDER, subject, "its rider fights"))
    else:
        reader, fights = ModelReader(effects, subject, name), True
        models = (
            reader.read(group_name, group, group.models, group.toughness or 1, group.special_rules)
            for group, group_name in zip(groups, names, strict=True)
        )
        body = WoundTrack(effects.table, name, models)
    initiative = commonest((group.initiative, group.models) for group in groups) if groups else None
    return Engaged(
        name=name, sent=sent, subject=subject, whole=whole, body=body, initiative=initiative,
        role=role, group_names=names, bearers=bearers, weapon_skills=skills, fights=fights, tests=tests,
    )  # fmt: skip


def _bearer(effects: Effects, unit: Subject, group: Fighters) -> Subject:
    weapon = group.weapon
    facts = {
        Fact.INDEPENDENT_CHARACTER: group.independent_character,
        Fact.PAIRED_WEAPONS: bool(weapon and (weapon.count or 1) > 1),
    }
    subject = with_rules(effects, unit, group.special_rules).having(facts)
    subject = subject._replace(chosen=(*subject.chosen, *group.chosen)) if group.chosen else subject
    return subject.wielding(weapon.special_rules if weapon else ())
