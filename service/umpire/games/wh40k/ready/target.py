"""A unit as the target of `shooting`."""

from umpire.games.wh40k.army_profiles import StatLine
from umpire.games.wh40k.carried_rules import certain_effects
from umpire.games.wh40k.harm.targets import ModelGroup, TargetLeader, TargetUnit
from umpire.games.wh40k.ready.unit import MAX_STAT, MOST_GROUPS, FieldedUnit, armour, commonest
from umpire.games.wh40k.unit_types import UnitType
from umpire.rulebook.vocabulary import Restriction


def target(fielded: FieldedUnit) -> TargetUnit | None:
    if fielded.hull:
        return _vehicle(fielded, fielded.hull)
    if not (living := fielded.living):
        return None
    initiative = commonest((line.initiative, line.count) for line in living) or None
    shared = fielded.fighting() | fielded.if_in_full(initiative=initiative)
    if crew := gun_crew(fielded):
        living = crew
        shared["guns"] = sum(line.count for line in fielded.lines if line not in crew) or None
    leader = None
    if len(living) > 1 and living[-1].leader and living[-1].count == 1:
        *living, last = living
        independent = fielded.if_in_full(independent_character=fielded.is_independent(last))
        leader = TargetLeader(**fielded.resilience(last), special_rules=fielded.own_rules(last), **independent)
    kinds: dict[ModelGroup, list[StatLine]] = {}
    for line in living:
        kinds.setdefault(under_fire(fielded, line), []).append(line)
    groups = [
        kind.model_copy(update={"name": alike[0].name, "models": sum(line.count for line in alike)})
        for kind, alike in kinds.items()
    ]
    if len(groups) > 1 or groups[0].special_rules:
        return TargetUnit(**shared, groups=tuple(groups), leader=leader) if len(groups) <= MOST_GROUPS else None
    models = groups[0].models + bool(leader)
    return TargetUnit(**shared, **fielded.resilience(living[0]), models=models, leader=leader)


def under_fire(fielded: FieldedUnit, line: StatLine) -> ModelGroup:
    """One such model. The lines for which this is the same make one group."""
    return ModelGroup(**fielded.resilience(line), special_rules=fielded.own_rules(line))


def gun_crew(fielded: FieldedUnit) -> list[StatLine]:
    """5th edition shoots at artillery's guns apart from its models. A gun is what has no Weapon Skill."""
    effects = certain_effects(fielded.ruleset, fielded.rules) if fielded.unit.is_a(UnitType.ARTILLERY) else []
    apart = any(offer.effect.restriction is Restriction.GUNS_AND_CREW for offer in effects)
    return [line for line in fielded.living if apart and line.weapon_skill]


def _vehicle(fielded: FieldedUnit, hull: StatLine) -> TargetUnit:
    unit = fielded.unit
    return TargetUnit(
        name=unit.name,
        special_rules=fielded.rules,
        armour=armour(hull.front),
        invulnerable_save=hull.invulnerable_save,
        hull_points=hull.hull_points or None,
        open_topped=unit.is_a(UnitType.OPEN_TOPPED),
        building=unit.is_a(UnitType.BUILDING),
        flyer=fielded.zooms,
        **fielded.if_in_full(
            side_armour=armour(hull.side or hull.front), initiative=min(hull.initiative or 0, MAX_STAT) or None
        ),
    )
