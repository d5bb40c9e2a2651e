"""What a caller knows about a unit that its roster does not show."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from umpire.games.armies.implied_fields import completed
from umpire.games.inputs import ModelCount, Vehicle
from umpire.games.wh40k.army import MAX_UNITS, Army, ArmyUnit, Role, require_unit
from umpire.games.wh40k.unit_types import UnitType
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.errors import quoted
from umpire.wire.model import Model, Name, invalid


class UnitCorrection(Model):
    """Facts about one unit. A field that is left out stays as the army has it."""

    unit_id: Name
    """The unit's id in the army."""
    role: Role | None = None
    """Its battlefield role."""
    models: ModelCount | None = None
    """How many models it has."""
    flyer: bool | None = None
    """Whether it is a flyer."""
    super_heavy: bool | None = None
    """Whether it is a super-heavy vehicle."""
    vehicle: Vehicle | None = None
    """How it moves, as a vehicle."""
    has_leader: bool | None = None
    """Whether one of its models is a leader, such as a sergeant."""
    leader_available: bool | None = None
    """Whether its codex entry could buy a leader. By default, only if it has one."""
    basic_models: ModelCount | None = None
    """How many models its codex entry has before any are added."""


Corrections = Annotated[tuple[UnitCorrection, ...], Field(max_length=MAX_UNITS)]


class WithArmy(Model):
    """An input that holds an army."""

    army: Army
    """The army, as imported or as written."""
    corrections: Corrections = ()
    """What the army does not show, or shows wrongly."""

    @model_validator(mode="after")
    def _corrections_name_units(self) -> Self:
        units = {unit.id: unit for unit in self.army.units}
        seen = set()
        for index, correction in enumerate(self.corrections):
            require_unit(correction.unit_id, units, "corrections", index, "unitId")
            if correction.unit_id in seen:
                detail = f"The unit {quoted(correction.unit_id)} is corrected twice."
                raise invalid("DUPLICATE_ID", detail, "corrections", index, "unitId")
            seen.add(correction.unit_id)
        return self

    def corrected_units(self, ruleset: Ruleset) -> list[ArmyUnit]:
        corrections = {correction.unit_id: correction for correction in self.corrections}
        return [_corrected(unit, corrections.get(unit.id), ruleset) for unit in self.army.units]


def _corrected(unit: ArmyUnit, correction: UnitCorrection | None, ruleset: Ruleset) -> ArmyUnit:
    if correction is None:
        return completed(unit, ruleset)
    stated = {UnitType.FLYER: correction.flyer, UnitType.SUPER_HEAVY: correction.super_heavy}
    types = dict.fromkeys(unit.unit_types, True) | {kind: holds for kind, holds in stated.items() if holds is not None}
    changes = {
        "role": correction.role or unit.role,
        "vehicle": correction.vehicle or unit.vehicle,
        "unit_types": tuple(kind for kind, holds in types.items() if holds),
    }
    unit = completed(unit.model_copy(update=changes), ruleset)
    return unit.model_copy(update={"models": correction.models or unit.models})
