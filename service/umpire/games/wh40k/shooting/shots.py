"""Which weapons fire, and how many shots each has."""

from dataclasses import dataclass, replace

from umpire.dice.notation import MAX_DICE, parse
from umpire.engine.table import Table
from umpire.games.effects import Effects
from umpire.games.subject import Subject
from umpire.games.wh40k import weapon_fire
from umpire.games.wh40k.harm.checks import plural
from umpire.games.wh40k.profiles import WeaponType, read_weapon_type
from umpire.games.wh40k.rulings import read_out
from umpire.games.wh40k.shooting.inputs import FiredWeapon, Overwatch, ShootingInput
from umpire.games.wh40k.weapon_fire import NO_SHOTS, Gun, times
from umpire.rulebook.movement import Drive, Rate, Speed
from umpire.rulebook.rules import Chart, Row
from umpire.rulebook.ruleset import Ruleset
from umpire.rulebook.vocabulary import Fact, Permission, Value
from umpire.rulebook.weapons import Volume
from umpire.wire.errors import Malformed

MAX_SHOTS = 4000
_NEVER_FIRED = ("melee", "bomb", "destroyer")


@dataclass(frozen=True)
class Battery:
    """One entry in the firer's list of weapons."""

    weapon: FiredWeapon
    name: str
    type: WeaponType
    gun: Gun | None
    """None for a weapon that has no row in the weapon table."""
    aimed: str = NO_SHOTS
    """Its shots at full skill, in dice notation."""
    snap: str = NO_SHOTS

    @property
    def fires(self) -> bool:
        return (self.aimed, self.snap) != (NO_SHOTS, NO_SHOTS)

    @property
    def heading(self) -> str:
        """Its name, to open a sentence."""
        return self.name[0].upper() + self.name[1:]

    def bearer(self, firer: Subject) -> Subject:
        return firer.having({Fact.TEMPLATE_WEAPON: bool(self.gun and self.gun.template)}, self.type.special_rules)


def read_weapons(request: ShootingInput, table: Table) -> list[Battery]:
    batteries, most = [], 0
    for index, weapon in enumerate(request.weapons):
        type = read_weapon_type(weapon.type)
        type = replace(type, category=type.category or weapon.category)
        gun = Gun.of(table.ruleset, type, request.distance if weapon.range is None else weapon.range)
        if gun is None and type.category not in _NEVER_FIRED:
            raise weapon_fire.no_category(table.ruleset, weapon.type, f"/input/weapons/{index}/type")
        each = gun.shots(Rate.STATIONARY, 0) if gun else NO_SHOTS
        most += (shots := parse(each).maximum * weapon.count)
        if most > MAX_SHOTS or (shots > MAX_DICE and not each.isdigit()):
            detail = f"A volley has at most {MAX_SHOTS:,} shots, and a weapon's random shots at most {MAX_DICE:,}."
            raise Malformed.at(f"/input/weapons/{index}/count", "TOO_MANY_SHOTS", detail)
        batteries.append(Battery(weapon, weapon.name or f"weapon {index + 1}", type, gun))
    return batteries


def load(request: ShootingInput, effects: Effects, firer: Subject, batteries: list[Battery]) -> list[Battery]:
    """The weapons with the shots that their categories and the firer's move allow."""
    table = effects.table
    charged = request.overwatch is Overwatch.CHARGED
    moved = Rate.STATIONARY if charged else request.firer.movement
    crew = _Crew(table, moved, request.firer.vehicle.speed) if request.firer.vehicle else None
    loaded = []
    for battery in batteries:
        gun, count = battery.gun, battery.weapon.count
        if gun is None:
            text = f"{battery.heading}: no shots, as that kind of weapon is not fired in a volley."
            table.note(table.ruleset.rule("shooting"), "NOT_APPLIED", text)
            loaded.append(battery)
            continue
        rate = Rate.STATIONARY if crew else firing_rate(effects, battery.bearer(firer), moved)
        stance = "" if crew or charged or rate is not moved else f", {weapon_fire.MOVED[moved]}"
        heading = f"{battery.heading} ({gun.category.name}){stance}"
        each = weapon_fire.cite_shots(table, gun, heading, rate, request.distance, count)
        if not crew:
            weapon_fire.cite_table(table, gun, moved, request.distance)
        aimed, snap = (0, count) if gun.category.volume(rate) is Volume.SNAP else (count, 0)
        if crew and each != NO_SHOTS:
            aimed, snap = crew.serve(battery)
        if charged:
            aimed, snap = 0, aimed + snap
        if snap and each != NO_SHOTS and (gun.blast or (gun.template and not charged)):
            text = f"{battery.heading}: no snap shots, as there is no roll to hit."
            table.cite(table.ruleset.rule("snap-shots"), text)
            snap = 0
        loaded.append(replace(battery, aimed=times(each, aimed), snap=times(each, snap)))
    return loaded


def firing_rate(effects: Effects, bearer: Subject, moved: Rate) -> Rate:
    """The column of the weapon table. No special rule helps after a move that allows no fire at all."""
    if moved is Rate.STATIONARY or not weapon_fire.allows_fire(effects.table.ruleset, moved):
        return moved
    steady = effects.first(Permission.FIRE_AS_STATIONARY, bearer, "the weapon fires as if it had not moved")
    return Rate.STATIONARY if steady else moved


class _Crew:
    """A vehicle's gunners, who serve its weapons in the order listed for as long as its speed allows."""

    def __init__(self, table: Table, moved: Rate, speed: Speed) -> None:
        self.table = table
        self.chart, self.row = vehicle_row(table.ruleset, moved, speed)
        self.left = self.row.numbers.get("weapons")
        read_out(table, "vehicle-fire")
        table.cite(self.chart, self.row.summary, result=self.row.result)

    def serve(self, battery: Battery) -> tuple[int, int]:
        """How many of these weapons fire at full skill, and how many fire snap shots."""
        count, strength = battery.weapon.count, battery.weapon.strength or 0
        if self.left is None or strength <= self.row.numbers.get("defensiveStrength", -1):
            return count, 0
        aimed = max(min(count, self.left), 0)
        self.left -= aimed
        snap = count - aimed if self.row.numbers.get("othersSnap") else 0
        if aimed < count:
            skill = f" at full skill, and {snap} with snap shots" if snap else ""
            text = f"{battery.heading}: at this speed {aimed} of {count} may fire{skill}."
            self.table.cite(self.chart, text, aimed=aimed, snap=snap)
        return aimed, snap


def vehicle_row(ruleset: Ruleset, moved: Rate, speed: Speed) -> tuple[Chart, Row]:
    """What a vehicle may fire after a move, and the table that says so."""
    chart = ruleset.chart("fast-vehicle-firing" if speed is Speed.FAST else "vehicle-firing")
    return chart, chart.row(_PACES[moved])


_PACES = {Rate.STATIONARY: 0, Rate.TACTICAL: 1, Rate.MOVE_AND_FIRE: 1, Rate.NORMAL: 2, Rate.AT_THE_DOUBLE: 3}


def roll_shots(table: Table, batteries: list[Battery]) -> list[Battery]:
    """The weapons with their random numbers of shots rolled."""

    def roll(battery: Battery, shots: str) -> str:
        if battery.gun is None or shots.isdigit():
            return shots
        return str(table.roll(battery.gun.category, shots, f"Shots for {battery.name}"))

    return [replace(each, aimed=roll(each, each.aimed), snap=roll(each, each.snap)) for each in batteries]


def all_shots(batteries: list[Battery]) -> int | None:
    """None until they are rolled."""
    shots = [shots for battery in batteries for shots in (battery.aimed, battery.snap)]
    return sum(map(int, shots)) if all(map(str.isdigit, shots)) else None


def after_shock(request: ShootingInput, table: Table, shots: int) -> int:
    firer = request.firer
    if not shots or not (firer.shock or firer.pinned):
        return shots
    if "shock-and-fire" not in table.ruleset or firer.vehicle:
        why = "A vehicle takes no shock" if firer.vehicle else "This game has no shock"
        table.note(table.ruleset.rule("shooting"), "NOT_APPLIED", f"{why}, so no shots are lost to it.")
        if firer.vehicle and firer.vehicle.drive is Drive.WALKER:
            read_out(table, "walker-shock")
        return shots
    if firer.shock:
        rule = table.ruleset.rule("shock-and-fire")
        left = max(shots - firer.shock * firer.teams * rule.number("shotsPerShock"), 0)
        text = f"{firer.shock} shock on {plural(firer.teams, 'team')}: the shots go from {shots} to {left}."
        table.note(rule, "MODIFIER", text, value=Value.SHOTS, before=shots, after=left)
        read_out(table, "shock-shots")
        shots = left
    if firer.pinned:
        rule, ruling = table.ruleset.rule("pinned-fire"), table.ruleset.ruling("pinned-half-dice")
        left, odd = divmod(shots, max(rule.number("divisor"), 1))
        left += bool(odd and ruling.switch("roundsUp"))
        text = f"The unit is pinned: the shots go from {shots} to {left}."
        table.note(rule, "MODIFIER", text, value=Value.SHOTS, before=shots, after=left)
        table.cite(ruling, ruling.summary)
        shots = left
    return shots


def keep_shots(batteries: list[Battery], shots: int) -> list[Battery]:
    """The weapons with so many shots between them. Those given up come off the end, and any gained go on it."""
    kept, left = [], max(shots, 0)
    for battery in batteries:
        aimed = min(int(battery.aimed), left)
        snap = min(int(battery.snap), left - aimed)
        left -= aimed + snap
        kept.append(replace(battery, aimed=str(aimed), snap=str(snap)))
    firing = [index for index, battery in enumerate(kept) if battery.aimed != NO_SHOTS]
    if left and firing:
        kept[firing[-1]] = replace(kept[firing[-1]], aimed=str(int(kept[firing[-1]].aimed) + left))
    return kept
