"""A unit as the inputs of `shooting` and `close-combat`, at full strength and in the open."""

from collections import Counter
from typing import Any

from umpire.games.wh40k.army import ArmyUnit, ReadyInputs
from umpire.games.wh40k.army_profiles import ArmyMeleeWeapon, ArmyWeapon, StatLine, is_grenade, is_main_gun
from umpire.games.wh40k.combat.inputs import Combatant, Fighters, Hull, MeleeWeapon
from umpire.games.wh40k.harm.targets import ModelGroup, TargetLeader, TargetUnit
from umpire.games.wh40k.profiles import ProfileError, read_weapon_type, rule_key, rule_number
from umpire.games.wh40k.shooting.inputs import FiredWeapon, Firer
from umpire.games.wh40k.unit_types import UnitType
from umpire.games.wh40k.weapon_fire import Gun
from umpire.rulebook.ruleset import Ruleset

_TOP = 10
_MOST_GROUPS = 30
_MOST_WEAPONS = 40
_NEVER_LENT = {"name", "count", "leader", "unit_types", "weapons", "special_rules", "invulnerable_save"}


def with_ready_inputs(unit: ArmyUnit, ruleset: Ruleset) -> ArmyUnit:
    lines = _profiled(unit.stat_lines)
    if not lines:
        return unit
    leadership = unit.leadership or min(max(line.leadership or 0 for line in lines), _TOP) or None
    unit = unit.model_copy(update={"leadership": leadership})
    hull = next((line for line in lines if line.front), None)
    living = [line for line in lines if line.toughness and line.wounds]
    if living and not unit.vehicle:
        hull = None
    skill = _commonest([(line.ballistic_skill, line.count) for line in lines])
    firer = Firer(
        ballistic_skill=min(skill, _TOP),
        vehicle=unit.vehicle,
        flyer=_zooms(unit),
        movement_types=unit.movement_types,
        special_rules=unit.special_rules,
    )
    ready = ReadyInputs(
        firer=firer if skill else None,
        weapons=_volley(unit, lines, skill, ruleset),
        target=_vehicle_target(unit, hull) if hull else _target(unit, living),
        combatant=_vehicle_combatant(unit, hull) if hull else _combatant(unit, living),
    )
    return unit.model_copy(update={"ready": ready})


def _profiled(lines: tuple[StatLine, ...]) -> list[StatLine]:
    """The stat lines, the commonest first. Models with none borrow the commonest that there is."""
    ordered = sorted(lines, key=lambda line: (line.leader, -line.count))
    lender = next((line for line in ordered if line.has_profile), None)
    if lender is None:
        return []
    borrowed = lender.model_dump(exclude=_NEVER_LENT)
    return [line if line.has_profile else line.model_copy(update=borrowed) for line in ordered]


def _commonest(values: list[tuple[int | None, int]]) -> int:
    counts: Counter[int] = Counter()
    for value, count in values:
        counts[value or 0] += count if value else 0
    return counts.most_common(1)[0][0]


def _zooms(unit: ArmyUnit) -> bool:
    return unit.is_a(UnitType.FLYER) and not unit.is_a(UnitType.HOVER)


def _volley(unit: ArmyUnit, lines: list[StatLine], skill: int, ruleset: Ruleset) -> tuple[FiredWeapon, ...]:
    """Each gun in its first mode, and the pistols of those who have no gun."""
    usable = [weapon for weapon in unit.weapons if _fires_every_turn(weapon, ruleset)]
    spare = _other_modes(unit, [weapon.name for weapon in usable])
    chosen = {weapon: weapon.count for weapon in usable if is_main_gun(weapon) and weapon.name not in spare}
    unarmed = unit.models - sum(chosen.values())
    pistols = (weapon for weapon in usable if weapon.category == "pistol" and weapon.name not in spare)
    for pistol in sorted(pistols, key=lambda weapon: weapon.count):
        if unarmed > 0:
            chosen[pistol] = min(pistol.count, unarmed)
            unarmed -= pistol.count
    volley = []
    for weapon, count in list(chosen.items())[:_MOST_WEAPONS]:
        theirs = _commonest(
            [(skill, 0), *((one.ballistic_skill, one.count) for one in lines if weapon.name in one.weapons)]
        )
        own_skill = min(theirs, _TOP) if theirs != skill else None
        volley.append(FiredWeapon(**weapon.model_dump() | {"count": count}, ballistic_skill=own_skill))
    return tuple(volley)


def _fires_every_turn(weapon: ArmyWeapon, ruleset: Ruleset) -> bool:
    try:
        kind = read_weapon_type(weapon.type)
    except ProfileError:
        return False
    rules = set(map(rule_key, kind.special_rules))
    wounds = weapon.strength is not None or rule_key("Sniper") in rules
    return wounds and rule_key("One Use Only") not in rules and Gun.of(ruleset, kind, weapon.range or 0) is not None


def _other_modes(unit: ArmyUnit, names: list[str]) -> set[str]:
    """Those of these weapons that are a second or later way to use one of them."""
    among = set(names)
    return {name for modes in unit.weapon_modes for name in [one for one in modes.weapons if one in among][1:]}


def _fighting(unit: ArmyUnit) -> dict[str, Any]:
    return unit.model_dump(include={"name", "leadership", "movement_types", "special_rules"}, by_alias=False)


def _resilience(unit: ArmyUnit, line: StatLine) -> dict[str, Any]:
    rules = (rule for rule in line.special_rules + unit.special_rules if rule_key(rule) == rule_key("Feel No Pain"))
    needed = next(map(rule_number, rules), None)
    return {
        "toughness": min(line.toughness or 1, _TOP),
        "wounds": line.wounds,
        "save": line.save,
        "invulnerable_save": line.invulnerable_save,
        "feel_no_pain": needed if needed in range(2, 7) else None,
    }


def _target(unit: ArmyUnit, living: list[StatLine]) -> TargetUnit | None:
    if not living:
        return None
    leader = None
    if len(living) > 1 and living[-1].leader and living[-1].count == 1:
        leader, living = TargetLeader(**_resilience(unit, living[-1])), living[:-1]
    kinds: dict[ModelGroup, list[StatLine]] = {}
    for line in living:
        kinds.setdefault(ModelGroup(**_resilience(unit, line)), []).append(line)
    groups = [
        kind.model_copy(update={"name": alike[0].name, "models": sum(line.count for line in alike)})
        for kind, alike in kinds.items()
    ]
    if len(groups) > 1:
        return (
            TargetUnit(**_fighting(unit), groups=tuple(groups), leader=leader) if len(groups) <= _MOST_GROUPS else None
        )
    models = groups[0].models + bool(leader)
    return TargetUnit(**_fighting(unit), **_resilience(unit, living[0]), models=models, leader=leader)


def _vehicle_target(unit: ArmyUnit, hull: StatLine) -> TargetUnit:
    return TargetUnit(
        name=unit.name,
        special_rules=unit.special_rules,
        armour=_armour(hull.front),
        invulnerable_save=hull.invulnerable_save,
        hull_points=hull.hull_points or None,
        open_topped=unit.is_a(UnitType.OPEN_TOPPED),
        building=unit.is_a(UnitType.BUILDING),
        flyer=_zooms(unit),
    )


def _armour(value: int | None) -> int:
    return min(value or 1, 20)


def _combatant(unit: ArmyUnit, living: list[StatLine]) -> Combatant | None:
    kinds: Counter[Fighters] = Counter()
    for line in living:
        kinds[_fighters(unit, line).model_copy(update=_resilience(unit, line))] += line.count
    groups = tuple(kind.model_copy(update={"models": count}) for kind, count in kinds.items())
    return Combatant(**_fighting(unit), groups=groups) if 0 < len(groups) <= _MOST_GROUPS else None


def _vehicle_combatant(unit: ArmyUnit, hull: StatLine) -> Combatant:
    walks = UnitType.WALKER in hull.unit_types and bool(hull.weapon_skill)
    armour = Hull(
        armour=_armour(hull.front if walks else hull.rear or hull.front),
        walker=walks,
        hull_points=hull.hull_points or None,
        open_topped=unit.is_a(UnitType.OPEN_TOPPED),
        flyer=_zooms(unit),
    )
    return Combatant(**_fighting(unit), vehicle=armour, groups=(_fighters(unit, hull),) if walks else ())


def _fighters(unit: ArmyUnit, line: StatLine) -> Fighters:
    """One such model, striking with its weapon of the best AP, and then of the highest Strength."""
    own = min(line.strength or 0, _TOP)

    def strength(weapon: ArmyMeleeWeapon) -> int:
        return max(1, min(weapon.strength or own * weapon.strength_multiplier + weapon.strength_bonus, _TOP))

    blades = [weapon for weapon in unit.melee_weapons if weapon.name in line.weapons and not is_grenade(weapon)]
    best = min(blades, key=lambda weapon: (weapon.ap or 7, -strength(weapon), not weapon.special_rules), default=None)
    rules = line.special_rules + unit.special_rules
    return Fighters(
        name=line.name,
        weapon_skill=min(line.weapon_skill or 0, _TOP),
        strength=own,
        initiative=min(line.initiative or 1, _TOP),
        attacks=min(line.attacks or 0, 20),
        invulnerable_save=line.invulnerable_save,
        two_weapons=bool(best and _has_two_weapons(unit, line, best, blades)),
        weapon=best
        and MeleeWeapon(name=best.name, strength=strength(best), ap=best.ap, special_rules=best.special_rules),
        independent_character=line.leader and rule_key("Independent Character") in map(rule_key, rules),
    )


def _has_two_weapons(unit: ArmyUnit, line: StatLine, best: ArmyMeleeWeapon, blades: list[ArmyMeleeWeapon]) -> bool:
    def has(weapon: ArmyMeleeWeapon, *rules: str) -> bool:
        return not set(map(rule_key, rules)).isdisjoint(map(rule_key, weapon.special_rules))

    if has(best, "Two-handed"):
        return False
    specialist = ("Specialist Weapon", "Power Fist")
    if has(best, *specialist):
        partners = [weapon.name for weapon in blades if has(weapon, *specialist)]
    else:
        partners = [weapon.name for weapon in blades if not has(weapon, "Two-handed")]
        partners += [weapon.name for weapon in unit.weapons if weapon.category == "pistol"]
    return sum(map(line.weapons.count, set(partners) - _other_modes(unit, partners))) > 1
