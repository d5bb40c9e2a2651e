"""A unit as the firer of `shooting`, with its usual volley."""

from collections import Counter
from dataclasses import replace
from functools import reduce

from umpire.dice.notation import parse
from umpire.games.wh40k.army_profiles import ArmyWeapon, StatLine, is_main_gun
from umpire.games.wh40k.carried_rules import certain_effects, confers, fires_once, playable, wounds_by_rule
from umpire.games.wh40k.ready.unit import MAX_STAT, FieldedUnit, commonest
from umpire.games.wh40k.shooting.inputs import FiredWeapon, Firer
from umpire.games.wh40k.weapon_fire import Gun
from umpire.games.wh40k.weapon_types import read_weapon_type
from umpire.rulebook.vocabulary import Value

_MOST_WEAPONS = 40
_USUAL_RANGE = 24
_STRENGTH_OF_POISON = 4
"""What a gun that wounds without a Strength is about as good as."""


def firer(fielded: FieldedUnit) -> Firer | None:
    unit, usual = fielded.unit, fielded.hull or fielded.lines[0]
    if not fielded.ballistic_skill:
        return None
    return Firer(
        ballistic_skill=fielded.ballistic_skill,
        vehicle=unit.vehicle,
        flyer=fielded.zooms,
        movement_types=unit.movement_types,
        special_rules=fielded.rules,
        **fielded.if_in_full(
            models=unit.models or None,
            save=usual.save,
            invulnerable_save=usual.invulnerable_save,
            leadership=unit.leadership,
        ),
    )


def volley(fielded: FieldedUnit) -> tuple[FiredWeapon, ...]:
    """Each gun in its first mode, and the pistols of those who have no gun."""
    weapons = (_with_a_category(fielded, weapon) for weapon in fielded.unit.weapons)
    usable = [weapon for weapon in weapons if _fires_every_turn(fielded, weapon)]
    spare = fielded.spare_modes([weapon.name for weapon in usable])
    chosen = {weapon: weapon.count for weapon in usable if is_main_gun(weapon) and weapon.name not in spare}
    if fielded.in_full:
        _drop_extra_guns(fielded, chosen)
    unarmed = fielded.unit.models - sum(chosen.values())
    pistols = (weapon for weapon in usable if weapon.category == "pistol" and weapon.name not in spare)
    for pistol in sorted(pistols, key=lambda weapon: weapon.count):
        if unarmed > 0:
            chosen[pistol] = min(pistol.count, unarmed)
            unarmed -= pistol.count
    first = list(chosen.items())[:_MOST_WEAPONS]
    return tuple(each for weapon, count in first for each in as_fired(fielded, weapon, count))[:_MOST_WEAPONS]


def _with_a_category(fielded: FieldedUnit, weapon: ArmyWeapon) -> ArmyWeapon:
    """A titan's "Primary Weapon 1" has no row in the weapon table. It fires as a Heavy weapon with that rule."""
    if not fielded.in_full or weapon.category not in ("primary-weapon", "destroyer") or not (kind := weapon.read_type):
        return weapon
    rules = dict.fromkeys((weapon.category.replace("-", " ").title(), *kind.special_rules))
    heavy = replace(kind, category="heavy", special_rules=tuple(rules))
    return weapon.model_copy(update={"type": str(heavy), "category": "heavy"})


def _drop_extra_guns(fielded: FieldedUnit, guns: dict[ArmyWeapon, int]) -> None:
    """Models with more kinds of gun than they may fire, such as one for each kind of shell, keep the heaviest."""
    if fielded.unit.vehicle or fielded.hull or sum(guns.values()) <= fielded.unit.models:
        return
    heaviest = sorted(guns, key=_weight_of_fire, reverse=True)
    for line in fielded.lines:
        theirs = [gun for gun in heaviest if gun.name in line.weapons]
        for gun in theirs[_guns_at_once(fielded, line) :]:
            guns[gun] -= min(line.count * line.weapons.count(gun.name), guns[gun])


def _weight_of_fire(gun: ArmyWeapon) -> float:
    shots = parse(read_weapon_type(gun.type).shots or "1")
    return (gun.strength or _STRENGTH_OF_POISON) * (shots.minimum + shots.maximum) * min(gun.range or 0, _USUAL_RANGE)


def _guns_at_once(fielded: FieldedUnit, line: StatLine) -> int:
    rules = (*fielded.unit.movement_types, *fielded.rules, *fielded.own_rules(line))
    offers = (
        offer for offer in certain_effects(fielded.ruleset, rules) if offer.effect.value is Value.WEAPONS_PER_MODEL
    )
    return reduce(lambda most, offer: max(most, offer.modified(most)), offers, 1)


def _fires_every_turn(fielded: FieldedUnit, weapon: ArmyWeapon) -> bool:
    if not (kind := weapon.read_type):
        return False
    ruleset, rules = fielded.ruleset, kind.special_rules
    by_rule = confers(ruleset, rules, "sniper") or (fielded.in_full and wounds_by_rule(ruleset, rules))
    once = fires_once(ruleset, weapon)
    return (weapon.strength is not None or by_rule) and not once and bool(Gun.of(ruleset, kind, weapon.range or 0))


def as_fired(fielded: FieldedUnit, weapon: ArmyWeapon, count: int) -> list[FiredWeapon]:
    """These weapons, with an entry apart for bearers whose skill or rules differ."""
    skill, kind = fielded.ballistic_skill, read_weapon_type(weapon.type)
    bearers = [line for line in fielded.lines if weapon.name in line.weapons]
    usual = commonest([(skill, 0), *((line.ballistic_skill, line.count) for line in bearers)])
    entries: Counter[tuple[int, tuple[str, ...]]] = Counter()
    # The rarer models come first, since the commonest are the ones who trade a gun for a special weapon.
    for line in reversed(bearers if fielded.in_full else ()):
        theirs = min(line.count * line.weapons.count(weapon.name), count - entries.total())
        entries[min(line.ballistic_skill or usual, MAX_STAT), fielded.own_rules(line)] += theirs
    entries[usual, ()] += count - entries.total()
    profile = {field: value for field, value in vars(weapon).items() if field != "count"}
    if (rules := playable(fielded.ruleset, kind.special_rules)) != kind.special_rules:
        profile["type"] = str(replace(kind, special_rules=rules))
    return [
        FiredWeapon(**profile, count=number, ballistic_skill=None if own == skill else own, bearer_rules=their_rules)
        for (own, their_rules), number in sorted(entries.items(), key=lambda entry: -entry[1])
        if number
    ]
