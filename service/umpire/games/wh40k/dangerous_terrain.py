"""Dangerous terrain tests."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from math import prod
from typing import Annotated

from umpire.dice.distribution import Distribution
from umpire.engine.documents import Due, Side
from umpire.engine.operation import Counted, operation
from umpire.engine.table import Table
from umpire.games.effects import Effects, NotApplied
from umpire.games.inputs import ModelCount, Vehicle, WithStratagems
from umpire.games.subject import Subject, movement_types
from umpire.games.wh40k.harm import exact
from umpire.games.wh40k.harm.aftermath import force_morale_due, heavy_losses, leadership_due
from umpire.games.wh40k.harm.checks import Check, plural
from umpire.games.wh40k.harm.targets import Fighting, Losses, Resilience
from umpire.games.wh40k.terrain_saves import saves_against_terrain
from umpire.games.wh40k.unit_kind import subject_of
from umpire.rulebook.movement import MovementType, VehicleMovement
from umpire.rulebook.ruleset import GENERAL_RULE, Ruleset
from umpire.rulebook.vocabulary import Fact, Permission, Restriction, Throw
from umpire.wire.documents import JsonObject
from umpire.wire.model import OMIT_NULL, Model

_PASSES = (Permission.IGNORE_TERRAIN, Permission.PASS_DANGEROUS_TERRAIN)


class DangerousTerrainInput(Resilience, Fighting, WithStratagems):
    """A unit that moves through dangerous terrain."""

    models: ModelCount = 1
    """How many of its models do."""
    other_models: Losses = 0
    """How many more it has, which stay clear of the terrain."""
    earlier_casualties: Losses = 0
    """The models that it has lost earlier in this phase, which count towards a morale test."""
    supporting_models: Losses = 0
    """The models in its squad's other teams that are near enough for mutual support."""
    vehicle: Vehicle | None = None
    """Given if it is a vehicle."""

    def moves_as(self, ruleset: Ruleset) -> list[MovementType]:
        """Its movement types, with those that a codex prints among the special rules."""
        printed = (ruleset.named(name, MovementType) for name in self.special_rules)
        return movement_types(ruleset, [*self.movement_types, *(each.id for each in printed if each)])

    def not_applied(self, effects: Effects) -> tuple[str, ...]:
        return tuple(name for name in effects.not_applied() if not effects.table.ruleset.named(name, MovementType))

    def subject(self, ruleset: Ruleset) -> Subject:
        typed = self.model_copy(update={"movement_types": tuple(each.id for each in self.moves_as(ruleset))})
        return subject_of(ruleset, typed, {Fact.VEHICLE: bool(self.vehicle)})

    def casualties(self, unsaved: int) -> int:
        return (self.wounds_lost + unsaved) // self.wounds


class TerrainLosses(Model):
    """What dangerous terrain cost a unit."""

    wounds: int = 0
    """The models that failed the test."""
    unsaved_wounds: int = 0
    """The wounds left after saves and Feel No Pain."""
    casualties: int = 0
    """The models removed. Among models of several wounds, one dies before the next is hurt."""
    immobilised: bool = False
    """True if a vehicle failed the test."""
    hull_points_lost: Annotated[int | None, OMIT_NULL] = None
    """The hull points that this cost it, in 7th edition. Left out if it lost none."""
    due: tuple[Due, ...] = ()
    """A morale test after heavy losses, or the force morale roll for a unit that is wiped out."""


class DangerousTerrainOutcome(TerrainLosses):
    """What dangerous terrain cost a unit."""

    not_applied: NotApplied


def _count(request: DangerousTerrainInput, table: Table) -> Counted:
    """Each model fares by itself, so the losses are binomial."""
    effects, unit = Effects(table, request, request.special_rules), request.subject(table.ruleset)
    if request.vehicle or _needs_no_test(effects, unit, request):
        return vars(cross_dangerous_terrain(effects, unit, request)) | {"not_applied": request.not_applied(effects)}
    rule = table.ruleset.rule("dangerous-terrain")
    hurt = 1 - Check(rule, rule.name, rule.number("needed")).chance
    if effects.offers(Throw.DANGEROUS_TERRAIN, unit):
        hurt *= hurt
    unstopped = prod((1 - check.chance for check in saves_against_terrain(effects, unit, request)), start=Fraction(1))
    tries = [(Distribution.certain(request.models), hurt)]
    wounds, unsaved = (exact.successes(table, tries, chance) for chance in (Fraction(1), unstopped))
    casualties = unsaved.map(lambda lost: request.casualties(int(lost)))
    return {
        "wounds": wounds,
        "unsaved_wounds": unsaved,
        "casualties": casualties,
        "immobilised": False,
        "not_applied": request.not_applied(effects),
    }


_READS = (*_PASSES, Restriction.DANGEROUS_GROUND, Throw.DANGEROUS_TERRAIN)


@operation("dangerous-terrain", offered_with="dangerous-terrain", reads=_READS, count=_count)
def dangerous_terrain(request: DangerousTerrainInput, table: Table) -> DangerousTerrainOutcome:
    """Test each model that moves through dangerous terrain."""
    unit = request.subject(table.ruleset)
    with Effects(table, request, request.special_rules) as effects:
        effects.first(Restriction.DANGEROUS_GROUND, unit, "the ground is dangerous")
        losses = cross_dangerous_terrain(effects, unit, request)
    return DangerousTerrainOutcome(**vars(losses), not_applied=request.not_applied(effects))


def immobilised_by_terrain(table: Table, rolls_again: Callable[[], object] = lambda: False) -> bool:
    rule = table.ruleset.rule("dangerous-terrain")
    immobilised = not table.test(rule, rule.number("needed"), "Dangerous terrain")
    if immobilised and rolls_again():
        immobilised = not table.test(rule, rule.number("needed"), "Dangerous terrain, re-roll")
    if immobilised:
        lost = hull_points_lost(table.ruleset, immobilised)
        cost = f", and loses {plural(lost, 'hull point')}" if lost else ""
        table.cite(rule, f"The vehicle is immobilised{cost}.", immobilised=True)
    return immobilised


def hull_points_lost(ruleset: Ruleset, immobilised: bool) -> int | None:
    return ruleset.rule("dangerous-terrain").numbers.get("hullPoints") if immobilised else None


def moving_as(effects: Effects, unit: Subject, request: DangerousTerrainInput) -> list[MovementType]:
    """The unit's movement types, with any that its special rules grant."""
    types = request.moves_as(effects.table.ruleset)
    return types + [each for each in effects.movement_types(unit) if each not in types]


def cross_dangerous_terrain(effects: Effects, unit: Subject, request: DangerousTerrainInput) -> TerrainLosses:
    table = effects.table
    rule = table.ruleset.rule("dangerous-terrain")
    if _needs_no_test(effects, unit, request):
        return TerrainLosses()
    if request.vehicle:
        again = partial(effects.first, Throw.DANGEROUS_TERRAIN, unit, "a failed test is rolled again")
        immobilised = immobilised_by_terrain(table, again)
        return TerrainLosses(immobilised=immobilised, hull_points_lost=hull_points_lost(table.ruleset, immobilised))

    wounds = request.models - table.successes(rule, request.models, rule.number("needed"), "Dangerous terrain")
    if wounds and effects.first(Throw.DANGEROUS_TERRAIN, unit, "failed tests are rolled again"):
        wounds -= table.successes(rule, wounds, rule.number("needed"), "Dangerous terrain, re-roll")
    unsaved = wounds
    for check in saves_against_terrain(effects, unit, request) if wounds else ():
        if check.rerolls:
            unsaved -= check.throw(table, unsaved).total
        else:  # Released receipts hold this form of the step.
            unsaved -= table.successes(check.record, unsaved, check.needed, check.purpose)
        if not unsaved:
            break
    casualties = request.casualties(unsaved)
    cost = f"costs {plural(unsaved, 'wound')}: {plural(casualties, 'model')} removed" if unsaved else "does no harm"
    table.cite(rule, f"The terrain {cost}.", unsavedWounds=unsaved, casualties=casualties)
    due = _due(request, table, casualties) if casualties else ()
    return TerrainLosses(wounds=wounds, unsaved_wounds=unsaved, casualties=casualties, due=due)


def _needs_no_test(effects: Effects, unit: Subject, request: DangerousTerrainInput) -> bool:
    table = effects.table
    ruleset, rule = table.ruleset, table.ruleset.rule("dangerous-terrain")
    for row in ruleset.all(VehicleMovement):
        if request.vehicle and request.vehicle.drive in row.drives and not (row.terrain or row.as_infantry):
            table.cite(row, f"{row.name}: the vehicle passes over any terrain.")
            return True
    for each in moving_as(effects, unit, request):
        if each.ignores_terrain:
            table.cite(each, f"{each.name}: the unit ignores dangerous terrain.")
            return True
        if each.id == "move-through-cover" and rule.switch("moveThroughCoverPasses"):
            table.cite(rule, f"{each.name} passes the test without a roll.")
            return True
    return any(effects.first(way, unit, "no test is needed") for way in _PASSES)


def _due(request: DangerousTerrainInput, table: Table, casualties: int) -> tuple[Due, ...]:
    size = request.models + request.other_models
    if casualties == size:
        return tuple(force_morale_due(table, Side.ACTING, request.rank, "KILLED", "The unit is wiped out"))
    rule = heavy_losses(table, casualties, size, request.earlier_casualties, request.supporting_models)
    left: JsonObject = {"models": size - casualties} if GENERAL_RULE in table.ruleset else {}
    return (leadership_due(rule, request, Side.ACTING, request, "MORALE", 0, more=left),) if rule else ()
