"""Shooting between tracked units."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any

from pydantic import Field

from umpire.engine.documents import Side
from umpire.games.held_rules import held_rules
from umpire.games.wh40k.match import transports, wording
from umpire.games.wh40k.match.lookup import grouped, ids, units_on_table
from umpire.games.wh40k.match.offering import UnitOffer, options_of
from umpire.games.wh40k.match.participants import UnitAndTarget, Units
from umpire.games.wh40k.match.per_model_unit import PerModelUnit
from umpire.games.wh40k.match.play import UnitPlay
from umpire.games.wh40k.match.state import ConditionCode, remembers
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.games.wh40k.shooting.inputs import FiredWeapon, ShootingInput
from umpire.games.wh40k.shooting.operation import ShootingOutcome, shooting
from umpire.games.wh40k.spelling import ProfileError
from umpire.games.wh40k.weapon_types import read_weapon_type
from umpire.matches.action import AnyAction
from umpire.matches.seat import AnySeat
from umpire.rulebook.movement import Rate
from umpire.rulebook.vocabulary import Restriction, UnitState
from umpire.rulebook.weapons import Volume, WeaponCategory
from umpire.wire.documents import JsonObject
from umpire.wire.model import Name

_SHAKEN = (ConditionCode.SHAKEN, ConditionCode.STUNNED)
_ANY_SHOT = {
    "firer": {"ballisticSkill": 3},
    "weapons": [{"type": "Assault 1", "range": 12, "strength": 10}],
    "distance": 1,
    "target": {"toughness": 3},
}


class FiringUnits(UnitAndTarget):
    """The units of registered armies that fire and are fired at."""

    weapon_names: Annotated[tuple[Name, ...], Field(max_length=40)] = ()
    """The weapons that fire, by their names in the unit's `profile`. Left out, its usual volley."""
    models_covered: Annotated[tuple[Annotated[int, Field(ge=0, le=100)], ...], Field(max_length=100)] = ()
    """The models under each blast marker or template, weapon by weapon. The last number stands for any more."""
    fire_points: Annotated[int, Field(ge=0, le=100)] | None = None
    """For passengers, the fire points of a transport whose army list gives none."""


class Shooting(UnitPlay):
    operation = shooting
    input = FiringUnits
    acts = from_transports = True
    optional_fields: tuple[str, ...] = ("/weaponNames", "/target/coverSave")
    fills = {"firer": ("movement", "zone"), "weapons": ()}
    target_fills = {"target": ("coverSave", "cover", "zone", "insideTerrain", "goneToGround", "tactical", "armour")}
    replaceable = ("weapons",)

    def check_able(self, seat: AnySeat, unit: TrackedUnit, *, freely: bool) -> None:
        super().check_able(seat, unit, freely=freely)
        state = unit.state
        for code in _SHAKEN if state.conditions and state.models == 1 else ():
            if state.has(code) and not unit.switch("shakenCanFire"):
                unit.forbid("vehicle-damage", code, f"is {code.words}, and cannot fire.")
        if state.embarked_in:
            transports.check_may_fire(unit)

    def check_units(self, action: AnyAction, units: Units) -> None:
        if units.target and units.target.state.locked_with:
            units.target.forbid("close-combat", "LOCKED", "is in close combat, and cannot be shot at.", "/targetUnitId")
        if not (unit := units.unit):
            return
        sent, names = units.sent.get("weapons"), units.named_as(FiringUnits).weapon_names
        for name in (each.get("name") for each in sent if isinstance(each, dict)) if isinstance(sent, list) else ():
            if name and name in unit.state.weapons_lost + unit.state.weapons_spent and not unit.weapons([name]):
                unit.forbid("shooting", "WEAPON_GONE", f"has no {name} left to fire.", "/weapons")
        if sent is None and remembers(action) and not unit.weapons(names):
            unit.check_carries(names)
            unit.forbid("shooting", "NO_WEAPON", "has no weapon to fire.")

    def worth_offering(self, unit: TrackedUnit) -> bool:
        if not remembers(unit.seat):
            return "firer" in unit.ready and bool(unit.weapons())

        def volley() -> JsonObject:
            return _ANY_SHOT | {"firer": unit.firer(), "weapons": unit.weapons()}

        return not unit.state.broken and unit.accepted_by(shooting, ("fires", *ids(unit.with_characters)), volley)

    def unit_offers(self, seat: AnySeat, units: list[TrackedUnit]) -> Iterator[UnitOffer]:
        distance = self.field("/distance", required=True, minimum=1)
        enemies = filter(can_be_shot, (each for each in units_on_table(seat, seat.other) if not each.state.locked_with))
        kinds = sorted(grouped(enemies, lambda each: bool(each.facings())).items())
        for (covers, options), alike in grouped(units, lambda each: (_covers(each), options_of(each))).items():
            own = self.unit_options("/firer", options)
            if covers is not None:
                own += (self.field("/modelsCovered", required=covers),)
            for has_facings, targets in kinds:
                facing = [self.field("/target/facing", required=True)] * has_facings
                fields = (self.choice("/targetUnitId", ids(targets)), distance, *facing, *own)
                yield UnitOffer(alike, fields, "Shooting at a vehicle" if has_facings else None)

    def describe(self, unit: TrackedUnit, units: Units) -> None:
        state, named = unit.state, units.named_as(FiringUnits)
        unit.check_carries(named.weapon_names)
        firer: JsonObject = unit.firer() | {"teams": unit.profile.teams}
        weapons = unit.weapons(named.weapon_names)
        units.known["firer"] = unit.shock_state("shock", "pinned", "broken")
        if state.rate:
            units.known["firer"]["movement"] = state.rate.value
        if state.broken and remembers(unit.seat):
            units.known["firer"]["broken"] = True
        if state.has(ConditionCode.JINKING):
            firer["chosen"] = [id for id in firer.get("chosen", ()) if id != "jink"]
        if state.models > 1 and any(map(state.has, _SHAKEN)):
            firer["states"] = [each for each in firer["states"] if each not in _SHAKEN]
            weapons = _without_one_vehicle(weapons, state.models)
        if state.embarked_in and (points := transports.fire_from(unit, named.fire_points)):
            weapons = _rarest(weapons, points.models)
            if points.moved and not state.rate:
                units.known["firer"]["movement"] = Rate.MOVE_AND_FIRE.value
            if points.snap_shots:
                firer["states"] = list(dict.fromkeys((*firer.get("states", ()), UnitState.SNAP_SHOTS.value)))
        units.assumed["firer"] = firer
        if weapons := self.share_of(unit, units, weapons):
            units.assumed["weapons"] = _covering(unit, weapons, named.models_covered)

    def share_of(self, unit: TrackedUnit, units: Units, weapons: list[JsonObject]) -> list[JsonObject]:
        """The weapons of the part of the unit that fires."""
        return weapons

    def describe_target(self, target: TrackedUnit, units: Units) -> None:
        units.known["target"], units.assumed["target"] = target.as_target(units.sent.get("target"))

    def resolve(self, action: AnyAction, units: Units) -> Any:
        target = units.target
        if action.guided and target and may_jink(target):
            question = f"Does {target.name} jink? It would fire only snap shots in its next turn."
            if action.ask_opponent(action.ruleset.records["jink"], "jinks", question):
                units.assumed["target"]["chosen"] = [*units.assumed["target"].get("chosen", ()), "jink"]
        return super().resolve(action, units)

    def affect(self, action: AnyAction, units: Units, outcome: ShootingOutcome) -> None:
        request, target = action.input_of(shooting), units.target
        if remembers(action) and target:
            if "jink" in request.target.chosen and may_jink(target):
                target.gain_until_next_turn(ConditionCode.JINKING)
                target.gain_through_next_turn(ConditionCode.SNAP_SHOTS)
            if request.target.gone_to_ground and not action.board.has_shock and may_go_to_ground(target):
                target.state.pinned = True
        if target:
            target.suffer(outcome)
        if unit := units.remembered:
            _remember_fire(unit, request, target, outcome.shots)
            if outcome.firer_wounds and unit.has_armour:
                unit.take_damage(False, outcome.firer_wounds, ())
            elif outcome.firer_wounds:
                _overheat(unit, request, outcome.firer_wounds)

    def phrase(self, outcome: ShootingOutcome) -> str:
        return f"fires {wording.plural(outcome.shots, 'shot')}: {wording.harm(outcome)}"

    def unit_phrase(self, units: Units, outcome: ShootingOutcome) -> str:
        if units.target is None:
            return self.phrase(outcome)
        shots, hits = wording.plural(outcome.shots, "shot"), wording.plural(outcome.hits, "hit")
        through = outcome.glancing_hits + outcome.penetrating_hits
        harm = f"{through} through the armour" if units.target.has_armour else wording.plural(outcome.wounds, "wound")
        return f"fires {shots} at {units.target.name}: {hits}, {harm}"


def can_be_shot(unit: TrackedUnit) -> bool:
    """Neither game has rules for some units, such as flyers."""
    return unit.accepted_by(shooting, "is shot", lambda: _ANY_SHOT | {"target": unit.target()})


def may_jink(unit: TrackedUnit) -> bool:
    return "jink" in unit.rules.certain and not (unit.state.has(ConditionCode.JINKING) or unit.state.immobilised)


def may_go_to_ground(unit: TrackedUnit) -> bool:
    state = unit.state
    busy = state.pinned or state.broken or state.locked_with or state.has(ConditionCode.TURBO_BOOSTED)
    return not (busy or unit.has_armour or unit.always_has(Restriction.NO_GOING_TO_GROUND))


def _rules_of(unit: TrackedUnit, type: str) -> frozenset[str]:
    """The ids of the special rules in a weapon's type."""
    try:
        return held_rules(unit.seat.ruleset, Side.ACTING, (), read_weapon_type(type).special_rules).certain
    except ProfileError:
        return frozenset()


def _is_placed(unit: TrackedUnit, type: str) -> bool:
    """Whether a weapon hits the models under a blast marker or a template."""
    return not _rules_of(unit, type).isdisjoint(("blast", "template"))


def _covers(unit: TrackedUnit) -> bool | None:
    """True if its usual volley has a blast or a template, false if only another weapon has, and otherwise None."""
    key = ("covers", *ids(unit.with_characters))
    if key not in unit.cache:
        others = unit.survivors.unit.weapons if isinstance(unit, PerModelUnit) else ()
        usual = any(_is_placed(unit, each["type"]) for each in unit.weapons())
        unit.cache[key] = usual or (False if any(_is_placed(unit, each.type) for each in others) else None)
    covers: bool | None = unit.cache[key]
    return covers


def _covering(unit: TrackedUnit, weapons: list[JsonObject], covered: Sequence[int]) -> list[JsonObject]:
    left, placed = list(covered), []
    for each in weapons:
        if covered and _is_placed(unit, each["type"]):
            shots = read_weapon_type(each["type"]).shots or "1"
            markers = each["count"] * (int(shots) if shots.isdigit() else 1)
            placed.append(each | {"modelsCovered": left[:markers] or [covered[-1]]})
            del left[:markers]
        else:
            placed.append(each)
    return placed


def _without_one_vehicle(weapons: Sequence[JsonObject], vehicles: int) -> list[JsonObject]:
    return [each | {"count": max(each["count"] * (vehicles - 1) // vehicles, 1)} for each in weapons]


def _rarest(weapons: Sequence[JsonObject], models: int) -> list[JsonObject]:
    """The weapons of so many models. The special ones get the fire points."""
    kept = []
    for each in sorted(weapons, key=lambda each: each["count"]):
        if count := min(each["count"], models):
            kept.append(each | {"count": count})
            models -= count
    return kept


def _remember_fire(unit: TrackedUnit, request: ShootingInput, target: TrackedUnit | None, shots: int) -> None:
    state, ruleset = unit.state, unit.seat.ruleset
    state.fired_at = target.id if target else None
    for weapon in request.weapons if shots else ():
        type = read_weapon_type(weapon.type)
        category = ruleset.named(type.category or weapon.category or "", WeaponCategory)
        if category and category.volume(request.firer.movement) is not Volume.NONE:
            state.fired = tuple(dict.fromkeys((*state.fired, category.id)))
        if "one-use-only" in _rules_of(unit, weapon.type):
            _spend(unit, weapon)


def _overheat(unit: TrackedUnit, request: ShootingInput, wounds: int) -> None:
    """The wounds fall on the models who carry the weapons that get hot."""
    hot = {each.name for each in request.weapons if "gets-hot" in _rules_of(unit, each.type)}
    for _ in range(wounds):
        alive = (each for each in unit.with_characters if isinstance(each, PerModelUnit) and each.state.models)
        lines = ((each, at) for each in alive for at in each.survivors.order)
        if bearer := next(((each, at) for each, at in lines if hot & set(each.stat_line(at).weapons)), None):
            bearer[0].wound_line(bearer[1])
        else:
            unit.wound(1)
    unit.state.casualties = ()


def _spend(unit: TrackedUnit, weapon: FiredWeapon) -> None:
    """The characters in the unit are asked first, since its own list takes in theirs."""
    count = weapon.count
    for bearer in reversed(unit.with_characters) if weapon.name else ():
        spent = min(count, sum(each["count"] for each in bearer.weapons([weapon.name or ""])))
        bearer.state.weapons_spent += (weapon.name or "",) * spent
        count -= spent
