"""How many of a unit's weapons may fire, and which of them only snap shots."""

from dataclasses import replace

from umpire.games.effects import Effects
from umpire.games.subject import Subject
from umpire.games.wh40k import weapon_fire
from umpire.games.wh40k.harm.checks import plural
from umpire.games.wh40k.rulings import read_out
from umpire.games.wh40k.shooting.inputs import Overwatch, ShootingInput
from umpire.games.wh40k.shooting.shots import MAX_SHOTS, Firing
from umpire.games.wh40k.weapon_fire import NO_SHOTS, Gun, times
from umpire.rulebook.movement import Rate, Speed
from umpire.rulebook.rules import Chart, Row
from umpire.rulebook.ruleset import Ruleset
from umpire.rulebook.vocabulary import Permission, Restriction, UnitState, Value
from umpire.rulebook.weapons import Volume

_PACES = {Rate.STATIONARY: 0, Rate.TACTICAL: 1, Rate.MOVE_AND_FIRE: 1, Rate.NORMAL: 2, Rate.AT_THE_DOUBLE: 3}


def load(
    request: ShootingInput, effects: Effects, firer: Subject, firings: list[Firing], bearers: list[Subject]
) -> list[Firing]:
    """The weapons with the shots that their categories, the firer's move and its special rules allow."""
    loader, loaded = _Loader(request, effects, firer, firings), list(firings)
    order: list[int] = list(range(len(firings)))
    if request.firer.vehicle:
        order.sort(key=lambda index: not effects.offers(Restriction.FIRED_ALONE, bearers[index]))
    for index in order:
        loaded[index] = loader.load(firings[index], bearers[index])
    return loaded


def firing_rate(effects: Effects, bearer: Subject, moved: Rate) -> Rate:
    """The column of the weapon table. No special rule helps after a move that allows no fire at all."""
    if moved is Rate.STATIONARY or not weapon_fire.allows_fire(effects.table.ruleset, moved):
        return moved
    steady = effects.first(Permission.FIRE_AS_STATIONARY, bearer, "the weapon fires as if it had not moved")
    return Rate.STATIONARY if steady else moved


def vehicle_row(ruleset: Ruleset, moved: Rate, speed: Speed) -> tuple[Chart, Row]:
    """What a vehicle may fire after a move, and the table that says so."""
    chart = ruleset.chart("fast-vehicle-firing" if speed is Speed.FAST else "vehicle-firing")
    return chart, chart.row(_PACES[moved])


class _Loader:
    """Serves the weapons in turn, for as long as the unit has any left to fire."""

    def __init__(self, request: ShootingInput, effects: Effects, firer: Subject, firings: list[Firing]) -> None:
        self.request, self.effects, self.firer, self.table = request, effects, firer, effects.table
        self.charged = request.overwatch is Overwatch.CHARGED
        self.moved = Rate.STATIONARY if self.charged else request.firer.movement
        self.vehicle = request.firer.vehicle
        self.by_speed: int | None = None
        if self.vehicle:
            self._read_speed(self.vehicle.speed)
        self.silenced = bool(effects.first(Restriction.NO_FIRE, firer, "the unit cannot fire")) or self._cannot_watch()
        self.snaps = self.charged or UnitState.SNAP_SHOTS in request.firer.states
        self.snaps |= bool(effects.first(Restriction.SNAP_SHOTS, firer, "the unit fires only snap shots"))
        self.spare = effects.offers(Value.FULL_SKILL_WEAPONS, firer)
        self.spare_left = sum(offer.modified(0) for offer in self.spare)
        self.most = effects.offers(Value.WEAPONS_PER_MODEL, firer)[:1]
        models = request.firer.models or max(firing.weapon.number for firing in firings)
        self.hands_left = self.most[0].modified(1) * models if self.most else MAX_SHOTS

    def _read_speed(self, speed: Speed) -> None:
        moved = self.moved
        if moved is not Rate.STATIONARY and speed is not Speed.FAST:
            fast = self.effects.first(Permission.FIRE_AS_FAST, self.firer, "the vehicle fires as a fast one")
            speed = Speed.FAST if fast else speed
        if moved is not Rate.STATIONARY:
            text = "the vehicle fires all its weapons, as if it had not moved"
            moved = Rate.STATIONARY if self.effects.first(Permission.FIRE_ALL_WEAPONS, self.firer, text) else moved
        self.chart, self.row = vehicle_row(self.table.ruleset, moved, speed)
        self.by_speed = self.row.numbers.get("weapons")
        read_out(self.table, "vehicle-fire")
        if moved is self.moved:
            self.table.cite(self.chart, self.row.summary, result=self.row.result)

    def _cannot_watch(self) -> bool:
        if not (self.charged and self.vehicle):
            return False
        rule = self.table.ruleset.rule("charge-overwatch")
        if rule.switches.get("vehiclesFire", True):
            return False
        if self.effects.first(Permission.FIRE_AT_CHARGERS, self.firer, "the vehicle may fire at a charge"):
            return False
        self.table.cite(rule, "Of vehicles, only a walker fires at a charge.")
        return True

    def load(self, firing: Firing, bearer: Subject) -> Firing:
        table, gun, count, distance = self.table, firing.gun, firing.weapon.number, self.request.distance
        if gun is None:
            text = f"{firing.heading}: no shots, as that kind of weapon is not fired in a volley."
            table.note(table.ruleset.rule("shooting"), "NOT_APPLIED", text)
            return firing
        gun = self._with_range(firing, gun, bearer)
        rate = Rate.STATIONARY if self.vehicle else firing_rate(self.effects, bearer, self.moved)
        plain = self.vehicle or self.charged or rate is not self.moved
        heading = f"{firing.heading} ({gun.category.name}){'' if plain else f', {weapon_fire.MOVED[self.moved]}'}"
        each = weapon_fire.cite_shots(table, gun, heading, rate, distance, count)
        if not self.vehicle:
            weapon_fire.cite_table(table, gun, self.moved, distance)
        aimed = snap = 0
        if each != NO_SHOTS and not self._too_near(firing, bearer):
            aimed, snap = self._serve(firing) if self.vehicle else (count, 0)
            if gun.category.volume(rate) is Volume.SNAP and not self.vehicle:
                aimed, snap = 0, count
            aimed, snap = self._restricted(firing, gun, bearer, aimed, snap)
        return Firing(firing.weapon, firing.sent, gun, times(each, aimed), times(each, snap), each)

    def _with_range(self, firing: Firing, gun: Gun, bearer: Subject) -> Gun:
        if firing.sent.range is None or gun.template or not self.effects.may_have(Value.RANGE, bearer):
            return gun
        whole = int(gun.range)
        changed = self.effects.modified(Value.RANGE, whole, bearer, f"the range of {firing.weapon.name}")
        return replace(gun, range=max(gun.range + changed - whole, 0))

    def _too_near(self, firing: Firing, bearer: Subject) -> bool:
        for offer in self.effects.offers(Value.MINIMUM_RANGE, bearer):
            if self.request.distance < (least := offer.modified(0)):
                self.effects.apply(offer, f'{firing.weapon.name} cannot hit a target nearer than {least}"')
                return True
        return False

    def _serve(self, firing: Firing) -> tuple[int, int]:
        """How many of a vehicle's weapons its speed lets fire at full skill, and how many fire snap shots."""
        count, strength = firing.weapon.number, firing.weapon.strength or 0
        if self.by_speed is None or strength <= self.row.numbers.get("defensiveStrength", -1):
            return count, 0
        aimed = max(min(count, self.by_speed), 0)
        self.by_speed -= aimed
        snap = count - aimed if self.row.numbers.get("othersSnap") else 0
        if aimed < count:
            skill = f" at full skill, and {snap} with snap shots" if snap else ""
            text = f"{firing.heading}: at this speed {aimed} of {count} may fire{skill}."
            self.table.cite(self.chart, text, aimed=aimed, snap=snap)
        return aimed, snap

    def _restricted(self, firing: Firing, gun: Gun, bearer: Subject, aimed: int, snap: int) -> tuple[int, int]:
        effects, name, count = self.effects, firing.weapon.name, firing.weapon.number
        if self._its_own(Restriction.NO_FIRE, bearer, f"{name} cannot fire"):
            return 0, 0
        only_snaps = self._its_own(Restriction.SNAP_SHOTS, bearer, f"{name} fires only snap shots at this target")
        if self.silenced:
            aimed = snap = 0
        elif self.snaps or only_snaps:
            aimed, snap = 0, aimed + snap
        if not only_snaps and (more := min(self.spare_left, count - aimed)) > 0:
            effects.apply(
                self.spare[0], f"it lets {name} fire at full skill{f', for {more} of {count}' if count > 1 else ''}"
            )
            self.spare_left, aimed, snap = self.spare_left - more, aimed + more, min(snap, count - aimed - more)
        if snap and (gun.blast or (gun.template and not self.charged)):
            text = f"{firing.heading}: no snap shots, as there is no roll to hit."
            self.table.cite(self.table.ruleset.rule("snap-shots"), text)
            snap = 0
        if snap and effects.first(Restriction.NO_SNAP_SHOTS, bearer, f"{name} cannot fire snap shots"):
            snap = 0
        if aimed + snap > self.hands_left:
            each = plural(self.most[0].modified(1), "weapon")
            effects.apply(self.most[0], f"each model fires at most {each}, which leaves {self.hands_left} of {name}")
            aimed, snap = min(aimed, self.hands_left), max(self.hands_left - aimed, 0)
        self.hands_left -= aimed + snap
        return self._alone(name, bearer) if aimed and effects.offers(Restriction.FIRED_ALONE, bearer) else (aimed, snap)

    def _its_own(self, restriction: Restriction, bearer: Subject, text: str) -> bool:
        """Whether a weapon is under a restriction that the whole unit is not."""
        if not (offers := self.effects.offers(restriction, bearer)):
            return False
        shared = [offer.record for offer in self.effects.offers(restriction, self.firer)]
        own = [offer for offer in offers if offer.record not in shared]
        for offer in own[:1]:
            self.effects.apply(offer, text, effect=restriction)
        return bool(own)

    def _alone(self, name: str, bearer: Subject) -> tuple[int, int]:
        snaps = bool(self.effects.offers(Permission.SNAP_FIRE_OTHER_WEAPONS, bearer))
        if len(self.request.weapons) > 1 or self.request.weapons[0].count > 1:
            others = "fire only snap shots" if snaps else "cannot fire"
            self.effects.first(Restriction.FIRED_ALONE, bearer, f"once {name} fires, the other weapons {others}")
        self.snaps, self.silenced = True, self.silenced or not snaps
        return 1, 0
