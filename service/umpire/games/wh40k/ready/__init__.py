"""A unit as the inputs of `shooting` and `close-combat`, at full strength and in the open."""

from umpire.games.wh40k.army import ArmyUnit, ReadyInputs
from umpire.games.wh40k.ready.combatant import combatant
from umpire.games.wh40k.ready.target import target
from umpire.games.wh40k.ready.unit import MAX_STAT, FieldedUnit
from umpire.games.wh40k.ready.volley import firer, volley
from umpire.rulebook.ruleset import Ruleset


def with_ready_inputs(unit: ArmyUnit, ruleset: Ruleset) -> ArmyUnit:
    if not any(line.has_profile for line in unit.stat_lines):
        return unit
    leadership = unit.leadership or min(max(line.leadership or 0 for line in unit.stat_lines), MAX_STAT) or None
    fielded = FieldedUnit(unit.model_copy(update={"leadership": leadership}), ruleset)
    ready = ReadyInputs(
        firer=firer(fielded), weapons=volley(fielded), target=target(fielded), combatant=combatant(fielded)
    )
    return fielded.unit.model_copy(update={"ready": ready})
