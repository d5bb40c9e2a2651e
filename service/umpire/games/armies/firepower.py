"""A unit's shots at each rate, as `shooting` would count them."""

from functools import lru_cache
from typing import NamedTuple

from umpire.dice.sources import TableDice
from umpire.engine.table import Table
from umpire.games.effects import Effects
from umpire.games.wh40k.army import ArmyUnit
from umpire.games.wh40k.army_profiles import ArmyWeapon
from umpire.games.wh40k.harm.targets import TargetUnit
from umpire.games.wh40k.shooting import loading, shots
from umpire.games.wh40k.shooting.inputs import FiredWeapon, Firer, ShootingInput
from umpire.games.wh40k.weapon_fire import NO_SHOTS, Gun
from umpire.rulebook.movement import Rate
from umpire.rulebook.ruleset import Ruleset
from umpire.rulebook.vocabulary import Permission
from umpire.wire.model import Model

# A request to shoot needs these, though they have no bearing on the number of shots.
_ANY_TARGET = TargetUnit(toughness=1)
_ANY_WEAPON = FiredWeapon(type="Heavy 1", range=1, strength=1)


class ShotsAtRate(Model):
    """What one weapon fires after a move."""

    rate: Rate
    """How its bearer moved."""
    shots: str
    """Its shots at its full range, in dice notation. "0" if it cannot fire."""
    short_range_shots: str
    """Its shots at short range, where Rapid Fire has more."""
    snap_shots: bool
    """True if they are snap shots."""


class ConvertedWeapon(ArmyWeapon):
    """A ranged weapon with its shots."""

    effective_range: bool
    """True if it can fire beyond its range, at a penalty."""
    shots: tuple[ShotsAtRate, ...]
    """The shots of one such weapon at each rate. Empty if its type has no row in the weapon table."""


class GunneryAtRate(Model):
    """How much of a vehicle's armament it can use well after a move."""

    rate: Rate
    """How it moved."""
    weapons_at_full_skill: int | None
    """How many of its weapons fire at full skill. Null means all."""


def gunnery(unit: ArmyUnit, table: Table) -> tuple[GunneryAtRate, ...]:
    if not unit.vehicle or not unit.weapons:
        return ()
    found, firer = [], _firer(unit)
    for rate in (rate for rate in Rate if rate is not Rate.TACTICAL):
        effects = Effects(table)
        subject = shots.read_firer(_request(firer, rate, _ANY_WEAPON, 0), effects)
        steady = effects.offers(Permission.FIRE_ALL_WEAPONS, subject)
        chart, row = loading.vehicle_row(table.ruleset, Rate.STATIONARY if steady else rate, unit.vehicle.speed)
        most, text = row.numbers.get("weapons"), f"{rate.words.capitalize()}: {row.summary}"
        table.note(chart, "CONVERSION", text, unitId=unit.id, rate=rate, weaponsAtFullSkill=most)
        found.append(GunneryAtRate(rate=rate, weapons_at_full_skill=most))
    return tuple(found)


def convert_weapons(unit: ArmyUnit, table: Table) -> tuple[ConvertedWeapon, ...]:
    ruleset, converted = table.ruleset, []
    firer = _firer(unit)
    cited: dict[str, None] = {}
    for weapon in unit.weapons:
        fire = _weapon_shots(ruleset, firer, weapon.model_copy(update={"name": "It", "count": 1}))
        values = {"unitId": unit.id, "weapon": weapon.name}
        if fire is None:
            text = f"{weapon.name} has no row in the weapon table, so its own rules say how it is used."
            table.note(ruleset.rule("unit-conversion"), "CONVERSION", text, **values)
            converted.append(ConvertedWeapon(**vars(weapon), effective_range=False, shots=()))
            continue
        said = "; ".join(
            f"{each.rate.words} {_in_words(each)}" for each in fire.rates if each.short_range_shots != NO_SHOTS
        )
        table.note(fire.gun.category, "CONVERSION", f"The shots of {weapon.name}: {said or 'none'}.", **values)
        cited |= dict.fromkeys(id for id in fire.cited if id != fire.gun.category.id)
        reaches = fire.gun.category.effective_range and not fire.gun.template
        converted.append(ConvertedWeapon(**vars(weapon), effective_range=reaches, shots=fire.rates))
    for record in (ruleset.records[id] for id in cited):
        table.cite(record, f"{record.name}: {record.summary}", unitId=unit.id)
    return tuple(converted)


def _firer(unit: ArmyUnit) -> Firer:
    return Firer(
        ballistic_skill=1, vehicle=unit.vehicle, movement_types=unit.movement_types, special_rules=unit.special_rules
    )


def _request(firer: Firer, rate: Rate, weapon: FiredWeapon, distance: float) -> ShootingInput:
    moved = firer.model_copy(update={"movement": rate})
    return ShootingInput(firer=moved, weapons=(weapon,), distance=distance, target=_ANY_TARGET)


def _in_words(fire: ShotsAtRate) -> str:
    near = f" ({fire.short_range_shots} at short range)" * (fire.short_range_shots != fire.shots)
    return fire.shots + near + " as snap shots" * fire.snap_shots


class _WeaponShots(NamedTuple):
    gun: Gun
    rates: tuple[ShotsAtRate, ...]
    cited: tuple[str, ...]


@lru_cache(maxsize=512)
def _weapon_shots(ruleset: Ruleset, firer: Firer, weapon: ArmyWeapon) -> _WeaponShots | None:
    """Load the weapon at each rate, on a table of its own, with nothing else in the volley."""
    kind, reach = weapon.read_type, weapon.range or 1
    gun = Gun.of(ruleset, kind, reach) if kind else None
    if gun is None:
        return None
    table = Table(ruleset, TableDice(()))
    effects = Effects(table)
    fired = FiredWeapon(**vars(weapon) | {"range": reach})

    def load(rate: Rate, distance: float) -> shots.Firing:
        request = _request(firer, rate, fired, distance)
        subject, firing = shots.read_firer(request, effects), shots.firing_of(ruleset, fired, fired.name or "", gun)
        return loading.load(request, effects, subject, [firing], [firing.bearer(effects, subject, distance)])[0]

    rates = []
    for rate in (rate for rate in Rate if not (firer.vehicle and rate is Rate.TACTICAL)):
        far = load(rate, reach)
        near = load(rate, 0) if gun.category.short_range else far
        snap = near.snap != NO_SHOTS
        counts = (each.snap if snap else each.aimed for each in (far, near))
        rates.append(ShotsAtRate(rate=rate, shots=next(counts), short_range_shots=next(counts), snap_shots=snap))
    return _WeaponShots(gun, tuple(rates), tuple(dict.fromkeys(step["rule"].partition("/")[2] for step in table.trail)))
