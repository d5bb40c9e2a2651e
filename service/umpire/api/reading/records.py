"""Each kind of record as a list and one by one, and any record by its ref."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from pydantic.alias_generators import to_snake

from umpire.api.declarations import Endpoint, Field, Keep, endpoint
from umpire.api.graphql.nodes import SCOPE, record_node
from umpire.api.http.call import Call
from umpire.api.paging import ConnectionArguments, PageQuery, connection, connection_of, page, page_of
from umpire.api.reading import documents
from umpire.api.reading.filters import Filters
from umpire.api.shapes import pascal
from umpire.engine.referee import Referee
from umpire.rulebook.library import Library
from umpire.rulebook.manifest import LISTS
from umpire.rulebook.record import Kind, Record
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import Json, JsonObject
from umpire.wire.errors import NotFound, quoted
from umpire.wire.model import Model, Name


class RecordArguments(Model):
    """Which record of a list."""

    id: Name
    """The record's id, name or alias, in any letter case."""


class RefQuery(Model):
    """Whose view of a record."""

    ruleset: Name | None = None
    """Give the record as this ruleset and version has it. Left out, as the ruleset in the ref has it."""


class RefArguments(RefQuery):
    """Which record."""

    ref: Name
    """The ref, as a trail cites it."""


def declare(referee: Referee) -> tuple[list[Endpoint], list[Field]]:
    pairs = [pair for name, (kind, model) in LISTS.items() for pair in _of_list(referee.library, name, kind, model)]
    pairs.append((get_record, get_record.as_field(_by_ref, RefArguments, name="record", answer=Record | None)))
    return [route for route, _ in pairs], [field for _, field in pairs]


@endpoint(
    "GET", "/v1/records/{owner}/{id}", query=RefQuery, answer=Record, open_ended=True, keep=Keep.ANSWER, immutable=True
)
def get_record(call: Call) -> JsonObject:
    """Whatever a trail cites."""
    return _cited(call, "{owner}/{id}".format(**call.path), call.query.ruleset)[1].as_json()


def _by_ref(call: Call, arguments: JsonObject) -> JsonObject:
    asked = RefArguments.read(arguments)
    return record_node(*_cited(call, asked.ref, asked.ruleset))


def _of_list(library: Library, name: str, kind: Kind, model: type[Record]) -> Iterator[tuple[Endpoint, Field]]:
    filters = Filters(model)
    arguments: Any = filters.added_to(ConnectionArguments)
    plural = to_snake(name).replace("_", "-")
    path, singular = f"/v1/rulesets/{{ruleset}}/{plural}", pascal(kind.words.replace(" ", "-"))

    def listed(call: Call) -> JsonObject:
        return page(filters.apply(call.ruleset(call.path["ruleset"]), call.query), call.query, Record.as_json)

    def connected(_: Call, sent: JsonObject, parent: JsonObject) -> JsonObject:
        ruleset, asked = library.ruleset(parent[SCOPE]), arguments.read(sent)
        return connection(filters.apply(ruleset, asked), asked, partial(record_node, ruleset))

    def one(call: Call) -> JsonObject:
        return _named(call.ruleset(call.path["ruleset"]), call.path["id"], kind, model).as_json()

    def node(_: Call, sent: JsonObject, parent: JsonObject) -> JsonObject:
        ruleset = library.ruleset(parent[SCOPE])
        return record_node(ruleset, _named(ruleset, RecordArguments.read(sent).id, kind, model))

    def example(_: Referee) -> tuple[Json, Json]:
        return None, next((record.as_json() for each in library.newest.values() for record in each.all(model)), None)

    about = f"The ruleset's {plural.replace('-', ' ')}, inherited ones too, in the order of their ids."
    size = max(len(ruleset.all(model)) for ruleset in library.newest.values())
    get = partial(Endpoint, "GET", keep=Keep.ANSWER, immutable=True)
    route = get(path, listed, f"list{pascal(name)}", about, query=filters.added_to(PageQuery), answer=page_of(model))
    answer = connection_of(model)
    yield route, route.as_field(connected, arguments, name=name, answer=answer, on=documents.Ruleset, size=size)
    about, field = f"One {kind.words}.", singular[0].lower() + singular[1:]
    route = get(f"{path}/{{id}}", one, f"get{singular}", about, answer=model, example=example, open_ended=True)
    yield route, route.as_field(node, RecordArguments, name=field, answer=model | None, on=documents.Ruleset)


def _named(ruleset: Ruleset, name: str, kind: Kind, model: type[Record]) -> Record:
    record = ruleset.named(name, model)
    if record is None:
        hint = ruleset.suggestion(name, model)
        raise NotFound("UNKNOWN_RECORD", f"{ruleset.id} has no {kind.words} {quoted(name)}.{hint}")
    return record


def _cited(call: Call, ref: str, ruleset: str | None) -> tuple[Ruleset, Record]:
    """A ref as a person may write it: in any letter case, and with a name or an alias for its id."""
    library = call.service.referee.library
    owner, slash, name = ref.partition("/")
    if not slash:
        return library.record(ref)
    seen_by = call.ruleset(ruleset or owner)
    record = seen_by.named(name, Record)
    return library.record(f"{owner.strip().lower()}/{record.id if record else name}", seen_by)
