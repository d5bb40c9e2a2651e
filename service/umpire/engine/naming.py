"""Input fields that name a record by its id, name or alias, and hold its id."""

from typing import Annotated

from pydantic import AfterValidator, Field, ValidationInfo
from pydantic.fields import FieldInfo

from umpire.rulebook.movement import MovementType
from umpire.rulebook.record import Record
from umpire.rulebook.rules import Chart, Rule
from umpire.rulebook.ruleset import Ruleset
from umpire.rulebook.stratagems import Stratagem
from umpire.rulebook.weapons import WeaponCategory
from umpire.wire.errors import quoted
from umpire.wire.model import Name, invalid


def _id_of(kind: type[Record], noun: str, *, must_exist: bool = True) -> AfterValidator:
    def resolve(name: str, info: ValidationInfo) -> str:
        ruleset = info.context
        if not isinstance(ruleset, Ruleset):  # Built in Python, from ids.
            return name
        record = ruleset.named(name, kind)
        if record is None and must_exist:
            hint = ruleset.suggestion(name, kind)
            raise invalid("UNKNOWN_RECORD", f"{ruleset.id} has no {noun} {quoted(name)}.{hint}")
        return record.id if record else name

    return AfterValidator(resolve)


def _listed_in(route: str) -> FieldInfo:
    """Tells a form which of a ruleset's lists to offer."""
    field: FieldInfo = Field(json_schema_extra={"x-records": route})
    return field


StratagemId = Annotated[Name, _id_of(Stratagem, "stratagem"), _listed_in("stratagems")]
# An unknown name is kept as it was given, for the operation to rule on.
StratagemName = Annotated[Name, _id_of(Stratagem, "stratagem", must_exist=False), _listed_in("stratagems")]
MovementTypeId = Annotated[Name, _id_of(MovementType, "movement type"), _listed_in("movement-types")]
ChartId = Annotated[Name, _id_of(Chart, "table"), _listed_in("tables")]
RuleId = Annotated[Name, _id_of(Rule, "rule"), _listed_in("rules")]
WeaponCategoryId = Annotated[Name, _id_of(WeaponCategory, "weapon category"), _listed_in("weapon-categories")]
