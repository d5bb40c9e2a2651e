"""An operation is declared once. Its routes, schemas, commands and odds all follow from that."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Generic, TypeVar, get_args, get_origin, get_type_hints

from umpire.engine.table import Table
from umpire.rulebook.effects import EffectType
from umpire.rulebook.ruleset import Ruleset
from umpire.rulebook.vocabulary import Target
from umpire.wire.model import Model

Input = TypeVar("Input", bound=Model)
Outcome = TypeVar("Outcome", bound=Model)

# Every measure of an outcome, by its Python name: a distribution, or a value that is certain. Also its `not_applied`.
Counted = Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Operation(Generic[Input, Outcome]):
    name: str
    description: str
    input: type[Input]
    outcome: type[Outcome]
    play: Callable[[Input, Table], Outcome]
    offered_with: tuple[str, ...]
    rolls: bool
    reads: tuple[Target | EffectType, ...]
    count: Callable[[Input, Table], Counted] | None

    @property
    def summary(self) -> str:
        return self.description.partition("\n")[0]

    def offered_by(self, ruleset: Ruleset) -> bool:
        return not ruleset.records.keys().isdisjoint(self.offered_with)

    @cached_property
    def measures(self) -> dict[str, str]:
        """The outcome's numeric and yes-or-no fields: the JSON name of each, by its Python name."""
        fields = self.outcome.model_fields.items()
        return {name: field.alias or name for name, field in fields if _is_number(field.annotation)}

    @cached_property
    def occasional(self) -> frozenset[str]:
        """The measures that an outcome leaves out while they are null. Odds leave them out if they always are."""
        return frozenset(name for name in self.measures if self.outcome.model_fields[name].exclude_if)


AnyOperation = Operation[Any, Any]


def operation(
    name: str,
    *,
    offered_with: str | tuple[str, ...],
    rolls: bool = True,
    reads: Iterable[Target | EffectType] = (),
    count: Callable[[Any, Table], Counted] | None = None,
) -> Callable[[Callable[[Input, Table], Outcome]], Operation[Input, Outcome]]:
    """Declare `(request, table) -> outcome` an operation, described by its docstring.

    offered_with: a ruleset offers the operation if it has a record of this id, or of any of these.
    rolls: whether it ever draws a die, and so has odds.
    reads: the effects that it asks for.
    count: works out the odds where there are too many throws to replay. It may roll on the table as well.
    """

    def declare(play: Callable[[Input, Table], Outcome]) -> Operation[Input, Outcome]:
        request, _, outcome = get_type_hints(play).values()
        anchors = (offered_with,) if isinstance(offered_with, str) else offered_with
        return Operation(name, inspect.getdoc(play) or "", request, outcome, play, anchors, rolls, tuple(reads), count)

    return declare


def _is_number(annotation: Any) -> bool:
    if get_origin(annotation) is Annotated:
        return _is_number(get_args(annotation)[0])
    if type(None) in get_args(annotation):
        return _is_number(get_args(annotation)[0])
    return annotation in (int, float, bool)
