"""Running instead of firing."""

from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.games.effects import Effects, NotApplied
from umpire.games.inputs import WithStratagems
from umpire.games.wh40k.unit_kind import KindOfUnit
from umpire.rulebook.vocabulary import Permission, Restriction, UnitState, Value
from umpire.wire.model import Model


class RunInput(KindOfUnit, WithStratagems):
    """A unit that runs in its shooting phase."""


class RunOutcome(Model):
    """How far the unit runs."""

    distance: int
    """The most inches that it may move, whatever the ground."""
    may_charge: bool
    """True if it may still charge in this turn."""
    not_applied: NotApplied


_READS = (Value.RUN_DISTANCE, Restriction.NO_RUNNING, Permission.CHARGE_AFTER_RUNNING)


@operation("run", offered_with="running", reads=_READS)
def run(request: RunInput, table: Table) -> RunOutcome:
    """Roll for a unit that runs instead of firing."""
    rule = table.ruleset.rule("running")
    if not request.on_foot:
        table.forbid(rule, "CANNOT_RUN", "Of all vehicles, only a walker can run.", "/vehicle")
    if UnitState.GONE_TO_GROUND in request.states or UnitState.LOCKED in request.states:
        table.forbid(rule, "CANNOT_RUN", "A unit that has gone to ground or is in close combat cannot run.", "/states")
    unit = request.subject(table.ruleset)
    with Effects(table, request, request.special_rules) as effects:
        for offer in effects.offers(Restriction.NO_RUNNING, unit):
            table.forbid(offer.record, "CANNOT_RUN", f"A unit with {offer.record.name} cannot run.", "/specialRules")
        rolled = table.roll(rule, rule.roll("distance"), "Run")
        distance = max(effects.modified(Value.RUN_DISTANCE, rolled, unit, "the run"), 0)
        may_charge = bool(effects.first(Permission.CHARGE_AFTER_RUNNING, unit, "the unit may charge after running"))
        forgone = "does not fire" if may_charge else "neither fires nor charges"
        table.note(rule, "MOVE", f'The unit runs up to {distance}", and {forgone} in this turn.', distance=distance)
    return RunOutcome(distance=distance, may_charge=may_charge, not_applied=effects.not_applied())
