"""The two sides of a close combat, as the rules see them."""

from dataclasses import dataclass

from umpire.engine.documents import Side
from umpire.games.effects import Effects
from umpire.games.subject import Subject
from umpire.games.wh40k.combat.inputs import Combatant, Fighters
from umpire.games.wh40k.harm.blows import feel_no_pain, sharing
from umpire.games.wh40k.harm.units import Lost, Models, Unit, commonest
from umpire.games.wh40k.harm.vehicles import Armoured
from umpire.rulebook.vocabulary import Fact, Value


@dataclass(frozen=True)
class Party:
    name: str
    combatant: Combatant
    subject: Subject
    body: Unit | Armoured
    group_names: tuple[str, ...]
    weapon_skills: tuple[int, ...]

    @classmethod
    def of(cls, effects: Effects, combatant: Combatant, side: Side, role: str, *, charging: bool) -> "Party":
        table, hull, groups = effects.table, combatant.vehicle, combatant.groups
        name = combatant.name or f"the {role}"
        facts = {Fact.VEHICLE: bool(hull), Fact.CHARGING: charging, Fact.CLOSE_COMBAT: True}
        subject = Subject(side, combatant.zone, facts | {Fact.TEMPLATE_WEAPON: False}, combatant.special_rules)
        subject = subject.moving_as(table.ruleset, combatant.movement_types)
        names = tuple(
            group.name or (f"{role} group {number}" if len(groups) > 1 else name)
            for number, group in enumerate(groups, 1)
        )
        skills = tuple(
            effects.modified(Value.WEAPON_SKILL, group.weapon_skill, bearer(subject, group), f"the skill of {called}")
            for group, called in zip(groups, names, strict=True)
        )
        if hull:
            save = groups[0].invulnerable_save if groups else None
            vehicle = Armoured.of(table, name, hull.armour, hull.hull_points, hull.open_topped, save)
            return cls(name, combatant, subject, vehicle, names, skills)
        shrugs = feel_no_pain(effects, subject)
        models = (
            Models(called, group.models, group.toughness or 1, sharing(group, feel_no_pain=shrugs))
            for group, called in zip(groups, names, strict=True)
        )
        return cls(name, combatant, subject, Unit.of(table, name, models), names, skills)

    @property
    def fights(self) -> bool:
        """A vehicle that is not a walker is only a target."""
        return self.combatant.vehicle is None or self.combatant.vehicle.walker

    @property
    def weapon_skill(self) -> int:
        """The one that it is struck against."""
        return commonest(zip(self.weapon_skills, (group.models for group in self.combatant.groups), strict=True))

    def survivors(self, lost: Lost) -> Combatant:
        """The unit as a later request would describe it."""
        combatant, body = self.combatant, self.body
        if isinstance(body, Armoured):
            left = body.hull_points and body.hull_points - body.wounds_lost(lost)
            hull = combatant.vehicle and combatant.vehicle.model_copy(update={"hull_points": left})
            return combatant.model_copy(update={"vehicle": hull})
        groups = tuple(
            group.model_copy(update={"models": group.models - losses.casualties, "wounds_lost": losses.wounds_lost})
            for group, losses in zip(combatant.groups, body.losses(lost), strict=True)
            if losses.casualties < group.models
        )
        return combatant.model_copy(update={"groups": groups})


def bearer(unit: Subject, group: Fighters) -> Subject:
    rules = group.weapon.special_rules if group.weapon else ()
    return unit.having({Fact.INDEPENDENT_CHARACTER: group.independent_character}, rules)
