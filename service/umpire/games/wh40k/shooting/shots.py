"""Which weapons fire, and how many shots each has."""

from dataclasses import dataclass, replace

from umpire.dice.notation import MAX_DICE, parse
from umpire.engine.documents import Side
from umpire.engine.table import Table
from umpire.games.effects import Effects
from umpire.games.subject import Subject, special_rule_named
from umpire.games.wh40k import weapon_fire
from umpire.games.wh40k.harm.checks import plural
from umpire.games.wh40k.rulings import read_out
from umpire.games.wh40k.shooting.inputs import FiredWeapon, Overwatch, ShootingInput
from umpire.games.wh40k.unit import read_subject, with_rules
from umpire.games.wh40k.weapon import Weapon
from umpire.games.wh40k.weapon_fire import NO_SHOTS, Gun
from umpire.games.wh40k.weapon_types import read_weapon_type
from umpire.rulebook.movement import Drive, Rate
from umpire.rulebook.ruleset import Ruleset
from umpire.rulebook.vocabulary import Fact, Value
from umpire.wire.errors import Malformed

MAX_SHOTS = 4000
_NEVER_FIRED = ("melee", "bomb", "destroyer")


@dataclass
class Firing:
    """One entry in the firer's list of weapons."""

    weapon: Weapon
    sent: FiredWeapon
    gun: Gun | None
    """None for a weapon that has no row in the weapon table."""
    aimed: str = NO_SHOTS
    """Its shots at full skill, in dice notation."""
    snap: str = NO_SHOTS
    """Its snap shots."""
    each: str = NO_SHOTS
    """The shots of one such weapon."""

    @property
    def fires(self) -> bool:
        return (self.aimed, self.snap) != (NO_SHOTS, NO_SHOTS)

    @property
    def named_rules(self) -> tuple[str, ...]:
        """The special rules that the request names for it."""
        return (*(self.gun.type if self.gun else self.weapon).special_rules, *self.sent.bearer_rules)

    @property
    def heading(self) -> str:
        """Its name, to open a sentence."""
        return self.weapon.name[0].upper() + self.weapon.name[1:]

    def bearer(self, effects: Effects, firer: Subject, distance: float) -> Subject:
        """The firer as an effect sees it while it fires this weapon."""
        gun, reach = self.gun, self.sent.range
        percent = 100 * distance / reach if reach else 100 * (distance > 0)
        facts = {
            Fact.TEMPLATE_WEAPON: bool(gun and gun.template),
            Fact.PERCENT_OF_RANGE: None if reach is None and effects.in_full else percent,
        }
        bearer = with_rules(effects, firer, self.sent.bearer_rules).having(facts)
        return bearer.wielding(self.weapon.special_rules, gun.category.id if gun else None)


def read_firer(request: ShootingInput, effects: Effects) -> Subject:
    firer, charged = request.firer, request.overwatch is Overwatch.CHARGED
    facts = {
        Fact.VEHICLE: bool(firer.vehicle),
        Fact.TURN: request.turn,
        Fact.TARGET_DISTANCE: request.distance,
        Fact.CLOSE_COMBAT: False,
        Fact.CHARGE_OVERWATCH: charged,
        Fact.MOVED: firer.movement is not Rate.STATIONARY and not charged,
        Fact.FLAT_OUT: firer.movement is Rate.AT_THE_DOUBLE and not charged,
    }
    kinds = (firer.vehicle.drive.lower(),) if firer.vehicle else ()
    return read_subject(effects, firer, Side.ACTING, facts, "/firer", kinds)


def read_weapons(request: ShootingInput, table: Table) -> list[Firing]:
    firings, most = [], 0
    for index, sent in enumerate(request.weapons):
        type = read_weapon_type(sent.type)
        type = type if type.category else replace(type, category=sent.category)
        gun = Gun.of(table.ruleset, type, request.distance if sent.range is None else sent.range)
        if gun is None and type.category not in _NEVER_FIRED:
            raise weapon_fire.no_category(table.ruleset, sent.type, f"/input/weapons/{index}/type")
        each = gun.shots(Rate.STATIONARY, 0) if gun else NO_SHOTS
        most += (shots := parse(each).maximum * sent.count)
        if most > MAX_SHOTS or (shots > MAX_DICE and not each.isdigit()):
            detail = f"A volley has at most {MAX_SHOTS:,} shots, and a weapon's random shots at most {MAX_DICE:,}."
            raise Malformed.at(f"/input/weapons/{index}/count", "TOO_MANY_SHOTS", detail)
        name = sent.name or f"weapon {index + 1}"
        unfired = Weapon(name, sent.strength, sent.ap, type.special_rules, sent.count)
        firings.append(firing_of(table.ruleset, sent, name, gun) if gun else Firing(unfired, sent, None))
    return firings


def firing_of(ruleset: Ruleset, sent: FiredWeapon, name: str, gun: Gun) -> Firing:
    rules, category = gun.type.special_rules, gun.type.category or ""
    # A category that borrows another's row may be a special rule too.
    if category != gun.category.id and (rule := special_rule_named(ruleset, category)):
        rules = (*rules, rule.name)
    return Firing(Weapon(name, sent.strength, sent.ap, rules, sent.count), sent, gun)


def roll_shots(table: Table, firings: list[Firing]) -> list[Firing]:
    """The weapons with their random numbers of shots rolled."""

    def roll(firing: Firing, shots: str) -> str:
        if firing.gun is None or shots.isdigit():
            return shots
        return str(table.roll(firing.gun.category, shots, f"Shots for {firing.weapon.name}"))

    if all_shots(firings) is not None:
        return firings
    return [replace(each, aimed=roll(each, each.aimed), snap=roll(each, each.snap)) for each in firings]


def all_shots(firings: list[Firing]) -> int | None:
    """None until they are rolled."""
    shots = [shots for firing in firings for shots in (firing.aimed, firing.snap)]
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


def keep_shots(firings: list[Firing], shots: int) -> list[Firing]:
    """The weapons with so many shots between them. Those given up come off the end, and any gained go on it."""
    kept, left = [], max(shots, 0)
    for firing in firings:
        aimed = min(int(firing.aimed), left)
        snap = min(int(firing.snap), left - aimed)
        left -= aimed + snap
        kept.append(replace(firing, aimed=str(aimed), snap=str(snap)))
    aiming = [index for index, firing in enumerate(kept) if firing.aimed != NO_SHOTS]
    if left and aiming:
        kept[aiming[-1]] = replace(kept[aiming[-1]], aimed=str(int(kept[aiming[-1]].aimed) + left))
    return kept
