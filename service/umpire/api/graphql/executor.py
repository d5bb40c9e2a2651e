"""Strawberry's executor, told where heavy work runs, when to stop, and what it need not work out again."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from inspect import iscoroutinefunction
from typing import Any

from graphql import GraphQLObjectType
from graphql.pyutils import Path
from pydantic_core import to_json
from strawberry.schema.schema import StrawberryGraphQLCoreExecutionContext

from umpire.api.graphql.errors import as_error
from umpire.wire.documents import Json, JsonObject
from umpire.wire.errors import Malformed

# A query is priced beforehand by its lists' usual lengths. This stops one that has picked out the longest.
MAX_SPENT = 300_000
BYTES_A_UNIT = 64

LEAVES = "leaves"
"""The key, in a type's extensions, of the fields whose values stand ready in its JSON."""


@dataclass(frozen=True)
class Execution:
    """What one operation's resolvers share. It travels as Strawberry's `operation_extensions`."""

    variables: JsonObject
    """As they were sent."""
    selections: dict[tuple[str, int], Any] | None
    """The fields that each node selects, kept with the plan, unless it has directives or fragments."""
    work: Callable[[Callable[[], Json]], Awaitable[Json]] | None
    """Where to compute, if the operation runs on the event loop because a resolver waits."""


class _Overspent(BaseException):
    """It is no Exception, so that it ends the whole operation and not one field at a time."""


class Executor(StrawberryGraphQLCoreExecutionContext):
    _spent = 0

    def execute_fields(
        self, parent_type: GraphQLObjectType, source: Any, path: Path | None, fields: Any, position: Any
    ) -> Any:
        if path is None:
            return super().execute_fields(parent_type, source, path, fields, position)
        leaves, spent, results = parent_type.extensions.get(LEAVES, ()), 0, {}
        for key, details in fields.items():
            name = details[0].node.name.value
            if name not in leaves or (value := source.get(name)) is None:
                # Nothing below the root waits, so this is never an awaitable.
                value = super().execute_field(parent_type, source, details, Path(path, key, parent_type.name), position)
            if type(value) is str:
                spent += len(value)
            elif value and details[0].node.selection_set is None and type(value) in (list, dict):
                spent += len(to_json(value))
            spent += len(key) + BYTES_A_UNIT
            results[key] = value
        self._spent += spent
        if self._spent > MAX_SPENT * BYTES_A_UNIT:
            raise _Overspent
        return results

    def collect_subfields(self, return_type: GraphQLObjectType, details: Any) -> Any:
        kept = self.operation_extensions["execution"].selections
        if kept is None or len(details) > 1:
            return super().collect_subfields(return_type, details)
        key = (return_type.name, id(details[0].node))
        if key not in kept:
            kept[key] = super().collect_subfields(return_type, details)
        return kept[key]

    def execute_field(
        self, parent_type: GraphQLObjectType, source: Any, details: Any, path: Path, position: Any
    ) -> Any:
        """A root field."""
        execute, work = super().execute_field, self.operation_extensions["execution"].work
        field = parent_type.fields.get(details[0].node.name.value)

        def job() -> Json:
            return _within_budget(lambda: execute(parent_type, source, details, path, position))

        return work(job) if work and not (field and iscoroutinefunction(field.resolve)) else job()

    async def complete_awaitable_value(
        self, return_type: Any, details: Any, info: Any, path: Path, result: Any, position: Any
    ) -> Any:
        try:
            value = await result
            return await self.operation_extensions["execution"].work(
                lambda: _within_budget(lambda: self.complete_value(return_type, details, info, path, value, position))
            )
        except Exception as error:
            self.handle_field_error(error, return_type, details, path)
            return None


def _within_budget(job: Callable[[], Json]) -> Json:
    try:
        return job()
    except _Overspent:
        detail = f"The answer outgrew the limit of {MAX_SPENT:,} fields. Follow fewer links, or ask for less."
        raise as_error(Malformed("QUERY_TOO_COSTLY", detail)) from None
