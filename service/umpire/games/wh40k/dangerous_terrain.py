"""Dangerous terrain tests."""

from umpire.engine.documents import Due, Side
from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.games.effects import Effects
from umpire.games.inputs import ModelCount, Vehicle, WithStratagems
from umpire.games.subject import Subject, movement_types, not_applied
from umpire.games.wh40k.harm.aftermath import force_morale_due, heavy_losses, leadership_due
from umpire.games.wh40k.harm.blows import feel_no_pain
from umpire.games.wh40k.harm.checks import plural
from umpire.games.wh40k.harm.targets import Fighting, Losses, Resilience
from umpire.rulebook.movement import MovementType, VehicleMovement
from umpire.rulebook.ruleset import Ruleset
from umpire.rulebook.vocabulary import Fact, Permission, Restriction
from umpire.wire.model import Model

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

    def unknown_rules(self, ruleset: Ruleset) -> tuple[str, ...]:
        return not_applied(ruleset, (name for name in self.special_rules if not ruleset.named(name, MovementType)))

    def subject(self, ruleset: Ruleset) -> Subject:
        unit = Subject(zone=self.zone, facts={Fact.VEHICLE: bool(self.vehicle)}, special_rules=self.special_rules)
        return unit.moving_as(ruleset, (each.id for each in self.moves_as(ruleset)))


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
    due: tuple[Due, ...] = ()
    """A morale test after heavy losses, or the force morale roll for a unit that is wiped out."""


class DangerousTerrainOutcome(TerrainLosses):
    """What dangerous terrain cost a unit."""

    not_applied: tuple[str, ...]
    """The special rules that Umpire does not know."""


@operation("dangerous-terrain", offered_with="dangerous-terrain", reads=(*_PASSES, Restriction.DANGEROUS_GROUND))
def dangerous_terrain(request: DangerousTerrainInput, table: Table) -> DangerousTerrainOutcome:
    """Test each model that moves through dangerous terrain."""
    unit = request.subject(table.ruleset)
    with Effects(table, request, request.special_rules) as effects:
        effects.first(Restriction.DANGEROUS_GROUND, unit, "the ground is dangerous")
        losses = cross_dangerous_terrain(effects, unit, request)
    return DangerousTerrainOutcome(**vars(losses), not_applied=request.unknown_rules(table.ruleset))


def immobilised_by_terrain(table: Table) -> bool:
    rule = table.ruleset.rule("dangerous-terrain")
    immobilised = not table.test(rule, rule.number("needed"), "Dangerous terrain")
    if immobilised:
        table.cite(rule, "The vehicle is immobilised.", immobilised=True)
    return immobilised


def cross_dangerous_terrain(effects: Effects, unit: Subject, request: DangerousTerrainInput) -> TerrainLosses:
    table = effects.table
    rule = table.ruleset.rule("dangerous-terrain")
    if _moves_safely(request, table) or any(effects.first(way, unit, "no test is needed") for way in _PASSES):
        return TerrainLosses()
    if request.vehicle:
        return TerrainLosses(immobilised=immobilised_by_terrain(table))

    wounds = request.models - table.successes(rule, request.models, rule.number("needed"), "Dangerous terrain")
    unsaved = wounds and wounds - _saved(request, table, wounds)
    unsaved = unsaved and unsaved - _shrugged_off(request, effects, unit, unsaved)
    casualties = (request.wounds_lost + unsaved) // request.wounds
    cost = f"costs {plural(unsaved, 'wound')}: {plural(casualties, 'model')} removed" if unsaved else "does no harm"
    table.cite(rule, f"The terrain {cost}.", unsavedWounds=unsaved, casualties=casualties)
    due = _due(request, table, casualties) if casualties else ()
    return TerrainLosses(wounds=wounds, unsaved_wounds=unsaved, casualties=casualties, due=due)


def _moves_safely(request: DangerousTerrainInput, table: Table) -> bool:
    ruleset, rule = table.ruleset, table.ruleset.rule("dangerous-terrain")
    for row in ruleset.all(VehicleMovement):
        if request.vehicle and request.vehicle.drive in row.drives and not (row.terrain or row.as_infantry):
            table.cite(row, f"{row.name}: the vehicle passes over any terrain.")
            return True
    for each in request.moves_as(ruleset):
        if each.ignores_terrain:
            table.cite(each, f"{each.name}: the unit ignores dangerous terrain.")
            return True
        if each.id == "move-through-cover" and rule.switch("moveThroughCoverPasses"):
            table.cite(rule, f"{each.name} passes the test without a roll.")
            return True
    return False


def _saved(request: DangerousTerrainInput, table: Table, wounds: int) -> int:
    rule = table.ruleset.rule("dangerous-terrain")
    saves = {"armour": request.save, "invulnerable": request.invulnerable_save}
    if allowed := [(save, name) for name, save in saves.items() if save and rule.switch(f"{name}Save")]:
        save, name = min(allowed)
        return table.successes(rule, wounds, save, f"{name.capitalize()} saves")
    if any(saves.values()):
        table.note(rule, "NOT_APPLIED", "The unit's save is not allowed against dangerous terrain.")
    return 0


def _shrugged_off(request: DangerousTerrainInput, effects: Effects, unit: Subject, wounds: int) -> int:
    table = effects.table
    needed = min(filter(None, (request.feel_no_pain, feel_no_pain(effects, unit))), default=None)
    if needed is None:
        return 0
    rule = table.ruleset.rule("feel-no-pain")
    if rule.switch("deniedByIgnoringArmour") and not table.ruleset.rule("dangerous-terrain").switch("armourSave"):
        table.note(rule, "NOT_APPLIED", f"{rule.name} does not help against a wound that allows no armour save.")
        return 0
    return table.successes(rule, wounds, needed, rule.name)


def _due(request: DangerousTerrainInput, table: Table, casualties: int) -> tuple[Due, ...]:
    size = request.models + request.other_models
    if casualties == size:
        return tuple(force_morale_due(table, Side.ACTING, request.standing, "KILLED", "The unit is wiped out"))
    rule = heavy_losses(table, casualties, size, request.earlier_casualties, request.supporting_models)
    return (leadership_due(rule, request, Side.ACTING, request, "MORALE", 0),) if rule else ()
