"""Following a link to a record, as the ruleset that the answer came from has it.

Answers are plain JSON, which cannot point to its parent. So an object is handed down with one more key, SCOPE, that
names its ruleset.
"""

from functools import lru_cache

from umpire.rulebook.library import Library
from umpire.rulebook.record import Record
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import Json, JsonObject

SCOPE = "@ruleset"


def record_node(ruleset: Ruleset, record: Record) -> JsonObject:
    return _node(ruleset, record.id)


@lru_cache(4096)
def _node(ruleset: Ruleset, id: str) -> JsonObject:
    """Clients cannot add to what this holds: it is at most a second copy of the loaded records."""
    return ruleset.records[id].as_json() | {SCOPE: ruleset.pinned}


def scope_of(parent: JsonObject) -> str | None:
    stamp = parent.get("ruleset")
    if isinstance(stamp, dict) and "version" in stamp:
        return f"{stamp['id']}@{stamp['version']}"
    return parent.get(SCOPE)


def scoped(value: Json, scope: str | None) -> Json:
    if isinstance(value, list | tuple):
        return [scoped(item, scope) for item in value]
    return value if value is None or scope is None or SCOPE in value else {**value, SCOPE: scope}


def unscoped(value: JsonObject) -> JsonObject:
    return {key: item for key, item in value.items() if key != SCOPE} if SCOPE in value else value


def linked(library: Library, parent: JsonObject, ids: Json) -> Json:
    """The record of an id, or those of a list of ids."""
    ruleset = library.ruleset(parent[SCOPE])
    return [_node(ruleset, id) for id in ids] if isinstance(ids, list) else ids and _node(ruleset, ids)


def cited(library: Library, parent: JsonObject, ref: str | None) -> JsonObject | None:
    scope = scope_of(parent)
    return record_node(*library.record(ref, library.ruleset(scope) if scope else None)) if ref else None
