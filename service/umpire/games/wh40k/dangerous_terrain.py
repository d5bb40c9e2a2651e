"""Dangerous terrain tests."""

from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.games.effects import Effects
from umpire.games.inputs import ModelCount, MovementTypes, Save, SpecialRules, Vehicle, WithStratagems, Zone
from umpire.games.subject import Subject, movement_types, not_applied
from umpire.rulebook.movement import MovementType
from umpire.rulebook.vocabulary import Fact, Permission
from umpire.wire.model import Model

_PASSES = (Permission.IGNORE_TERRAIN, Permission.PASS_DANGEROUS_TERRAIN)


class DangerousTerrainInput(WithStratagems):
    """A unit that moves through dangerous terrain."""

    models: ModelCount = 1
    """How many of its models do."""
    vehicle: Vehicle | None = None
    """Given if it is a vehicle."""
    movement_types: MovementTypes = ()
    """Its movement types."""
    special_rules: SpecialRules = ()
    """Its special rules."""
    save: Save | None = None
    """Its armour save."""
    invulnerable_save: Save | None = None
    """Its invulnerable save."""
    zone: Zone = Zone.NEITHER
    """The deployment zone that it is in."""


class TerrainLosses(Model):
    """What dangerous terrain cost a unit."""

    wounds: int = 0
    """The models that failed the test."""
    unsaved_wounds: int = 0
    """Those of them that did not save, and so lose a wound."""
    immobilised: bool = False
    """True if a vehicle failed the test."""


class DangerousTerrainOutcome(TerrainLosses):
    """What dangerous terrain cost a unit."""

    not_applied: tuple[str, ...]
    """The special rules that Umpire does not know."""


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
    saves = {"armour": request.save, "invulnerable": request.invulnerable_save}
    allowed = [(save, name) for name, save in saves.items() if save and rule.switch(f"{name}Save")]
    unsaved = wounds
    if wounds and allowed:
        save, name = min(allowed)
        unsaved -= table.successes(rule, wounds, save, f"{name.capitalize()} saves")
    elif wounds and any(saves.values()):
        table.note(rule, "NOT_APPLIED", "The unit's save is not allowed against dangerous terrain.")
    table.cite(rule, f"Wounds lost to the terrain: {unsaved}.", unsavedWounds=unsaved)
    return TerrainLosses(wounds=wounds, unsaved_wounds=unsaved)


def _moves_safely(request: DangerousTerrainInput, table: Table) -> bool:
    rule = table.ruleset.rule("dangerous-terrain")
    # A codex prints some movement types among a unit's special rules.
    printed = (table.ruleset.named(name, MovementType) for name in request.special_rules)
    for each in movement_types(table.ruleset, [*request.movement_types, *(each.id for each in printed if each)]):
        if each.ignores_terrain:
            table.cite(each, f"{each.name}: the unit ignores dangerous terrain.")
            return True
        if each.id == "move-through-cover" and rule.switch("moveThroughCoverPasses"):
            table.cite(rule, f"{each.name} passes the test without a roll.")
            return True
    return False


@operation("dangerous-terrain", offered_with="dangerous-terrain", reads=_PASSES)
def dangerous_terrain(request: DangerousTerrainInput, table: Table) -> DangerousTerrainOutcome:
    """Test each model that moves through dangerous terrain."""
    ruleset = table.ruleset
    unit = Subject(zone=request.zone).having({Fact.VEHICLE: bool(request.vehicle)}, request.special_rules)
    with Effects(table, request, request.special_rules) as effects:
        losses = cross_dangerous_terrain(effects, unit.moving_as(ruleset, request.movement_types), request)
    others = (name for name in request.special_rules if not ruleset.named(name, MovementType))
    return DangerousTerrainOutcome(**vars(losses), not_applied=not_applied(ruleset, others))
