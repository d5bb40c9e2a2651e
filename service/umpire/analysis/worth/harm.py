"""A stratagem that does harm by itself: with an attack of its own, or by making the ground dangerous."""

from collections.abc import Iterator
from typing import NamedTuple

from umpire.analysis.attacks import SHOOTING, Means, Setting, UnitFields, is_armoured, models_destroyed, points_of
from umpire.analysis.worth.documents import Benefit
from umpire.analysis.worth.search import LOSSES, MODELS_COVERED, Case, Search
from umpire.analysis.zones import needed_zones
from umpire.games.inputs import Zone
from umpire.games.wh40k.army import ArmyUnit, Role
from umpire.games.wh40k.unit_types import UnitType
from umpire.rulebook.attacks import Attack
from umpire.rulebook.effects import Effect, Whose
from umpire.rulebook.stratagems import Stratagem
from umpire.rulebook.vocabulary import Fact, Restriction
from umpire.wire.documents import JsonObject
from umpire.wire.errors import UmpireError

_ATTACK = "stratagem-attack"
_TERRAIN = "dangerous-terrain"
_MOST_TARGETS = 40  # In one request for an attack.
# The facts that say where a unit is. A whole army is not taken to be there.
_PLACES = {
    *(Fact.IN_OWNERS_ZONE, Fact.INSIDE_TERRAIN, Fact.FROM_RESERVE),
    *(fact for fact in Fact if fact.endswith("_DISTANCE")),
}
_TERRAIN_FIELDS = ("wounds", "save", "invulnerableSave", "feelNoPain", "movementTypes", "specialRules")


class _Struck(NamedTuple):
    points: float
    unit: ArmyUnit
    means: Means


def try_attack(search: Search, effect: Effect, attack: Attack) -> Iterator[None]:
    """Yields after each unit."""
    stratagem = search.stratagem
    facts = {each.fact for each in (*stratagem.conditions, *effect.conditions) if each.holds}
    use: JsonObject = {"stratagem": stratagem.id}
    if attack.ram_distance is not None or Fact.DESTROYED_VEHICLE in facts:
        use["thrown"] = _heaviest_vehicle(search)
        if use["thrown"] is None:
            return
    maker = None
    if effect.units is Whose.OWNER:
        maker = next((unit for unit in search.armies.own if _may_make(search, use, unit)), None)
        if maker is None:
            return
        use["unit"] = _unit_in_play(maker, stratagem)
    struck = []
    for unit, target in _targets(search):
        aimed = (
            target | {"troops": unit.role is Role.TROOPS} | ({"modelsCovered": MODELS_COVERED} if attack.blast else {})
        )
        if means := _means(search, _ATTACK, use | {"targets": [aimed]}):
            struck.append(_Struck(points_of(unit, models_destroyed(unit, means)), unit, means))
        yield
    if struck and not (attack.every_unit and facts.isdisjoint(_PLACES)):
        struck = [max(struck, key=lambda each: each.points)]
    if search.is_beaten_by(sum(each.points for each in struck)):
        search.best = _attack_case(search, attack, use, maker, struck)


def makes_ground_dangerous(stratagem: Stratagem) -> bool:
    on_opponent = (each for each in stratagem.effects if each.units is not Whose.OWNER)
    marked = bool(stratagem.markers and stratagem.markers.dangerous)
    return marked or any(each.restriction is Restriction.DANGEROUS_GROUND for each in on_opponent)


def try_dangerous_ground(search: Search) -> Iterator[None]:
    """Yields after each unit. A vehicle is only immobilised, which destroys no points."""
    for unit, target in _targets(search):
        profile = target | max(target.get("groups", [{}]), key=lambda group: group.get("models", 1))
        input = {name: profile[name] for name in _TERRAIN_FIELDS if name in profile} | {"models": max(unit.models, 1)}
        means = None if is_armoured(unit) else _means(search, _TERRAIN, input)
        if means and search.is_beaten_by(points := points_of(unit, means.of["casualties"])):
            name = search.armies.their_names[unit.id]
            search.best = Case(
                points=points,
                benefit=Benefit.DESTROYS,
                sentence=f"One move by their {name} over its dangerous ground destroys {points:.1f} points.",
                assumptions=["Every model tests, with the unit's commonest profile."],
                unit=None,
                opponents=[unit],
                not_applied=means.not_applied,
                operation=_TERRAIN,
                input=input,
            )
        yield


def _means(search: Search, name: str, input: JsonObject) -> Means | None:
    operation, ruleset = search.armies.operations[name], search.armies.ruleset
    try:
        request = operation.input.read(input, context=ruleset)
    except UmpireError:  # The unit names a record that this ruleset lacks.
        return None
    return search.counted(search.armies.budget.means(operation, ruleset, request, input, LOSSES[SHOOTING]))


def _targets(search: Search) -> Iterator[tuple[ArmyUnit, JsonObject]]:
    """Each of the opponent's units, as a target that stands where the stratagem needs it to."""
    attacks = search.armies.attacks(SHOOTING, Setting(target_zone=needed_zones(search.stratagem)[1] or Zone.NEITHER))
    for unit in search.armies.theirs:
        if isinstance(fields := attacks.target_fields(unit), UnitFields):
            yield unit, fields.json["target"]


def _may_make(search: Search, use: JsonObject, unit: ArmyUnit) -> bool:
    return bool(_means(search, _ATTACK, use | {"unit": _unit_in_play(unit, search.stratagem), "targets": []}))


def _unit_in_play(unit: ArmyUnit, stratagem: Stratagem) -> JsonObject:
    kind = unit.model_dump(mode="json", include={"movement_types", "vehicle", "special_rules"}, exclude_defaults=True)
    return kind | {"troops": unit.role is Role.TROOPS, "zone": (needed_zones(stratagem)[0] or Zone.NEITHER).value}


def _heaviest_vehicle(search: Search) -> JsonObject | None:
    vehicles = (unit for unit in search.armies.theirs if unit.vehicle)
    hulls = [(line.rear, unit.is_a(UnitType.TANK)) for unit in vehicles for line in unit.stat_lines if line.rear]
    return dict(zip(("rearArmour", "tank"), max(hulls), strict=True)) if hulls else None


def _attack_case(
    search: Search, attack: Attack, use: JsonObject, maker: ArmyUnit | None, struck: list[_Struck]
) -> Case:
    points, armies = sum(each.points for each in struck), search.armies
    by = f"Made by your {armies.own_names[maker.id]}, its" if maker else "Its"
    names = ", ".join(armies.their_names[each.unit.id] for each in struck)
    assumptions = ["A target has no cover."]
    if any(is_armoured(each.unit) for each in struck):
        assumptions.append("A vehicle is hit on its front.")
    elif attack.blast:
        assumptions.append(f"The blast lands on the unit, and covers up to {MODELS_COVERED} models.")
    targets = [each.means.input["targets"][0] for each in struck]
    return Case(
        points=points,
        benefit=Benefit.DESTROYS,
        sentence=f"{by} attack on their {names} destroys {points:.1f} points.",
        assumptions=assumptions,
        unit=maker,
        opponents=[each.unit for each in struck],
        not_applied=list(dict.fromkeys(name for each in struck for name in each.means.not_applied)),
        operation=_ATTACK,
        input=use | {"targets": targets} if len(targets) <= _MOST_TARGETS else None,
    )
