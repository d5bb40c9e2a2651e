"""The objects of an answer: which ruleset each belongs to, the records that it links to, and its `globalId`.

Resolvers answer in plain JSON. An object names its ruleset by a stamp, as a resolution does, or by one more key,
SCOPE. Otherwise it has that of the object above it.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256
from urllib.parse import quote

from pydantic_core import to_json

from umpire.rulebook.library import Library
from umpire.rulebook.record import Record
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import Json, JsonObject

SCOPE = "@ruleset"

Identities = Mapping[str, Callable[[JsonObject], str]]


@dataclass(slots=True)
class Node:
    """An object with its place in an answer."""

    data: JsonObject
    type: str
    above: "Node | Root"
    field: str
    index: int | None = None

    def scope(self, library: Library) -> str | None:
        return scope_of(self.data) or self.above.scope(library)

    def scoped(self, library: Library) -> JsonObject:
        data: JsonObject = scoped(self.data, self.scope(library))
        return data

    def address(self, library: Library, identities: Identities) -> str:
        """The way here from the nearest object that has an identity. An id is steadier than a place in a list."""
        if identity := identities.get(self.type):
            return identity(self.scoped(library))
        item = self.data.get("id", self.index)
        above = f"{self.above.address(library, identities)}/{self.field}"
        return above if item is None else f"{above}/{quote(str(item), safe='')}"


@dataclass(slots=True)
class Root:
    """What a field of Query, Mutation or Subscription was asked, and what it answered."""

    arguments: JsonObject
    answer: Json
    _address: str = ""

    def scope(self, library: Library) -> str | None:
        name = self.arguments.get("ruleset")
        return library.ruleset(name).pinned if isinstance(name, str) else None

    def address(self, library: Library, _: Identities) -> str:
        """An answer that is stored nowhere, such as an imported army, is known by its content."""
        self._address = self._address or sha256(to_json([self.scope(library), self.answer])).hexdigest()[:24]
        return self._address


def record_node(ruleset: Ruleset, record: Record) -> JsonObject:
    return _record_json(ruleset, record.id)


@lru_cache(4096)
def _record_json(ruleset: Ruleset, id: str) -> JsonObject:
    """Clients cannot add to what this holds: it is at most a second copy of the loaded records."""
    return ruleset.records[id].as_json() | {SCOPE: ruleset.pinned}


def scope_of(data: JsonObject) -> str | None:
    stamp = data.get("ruleset")
    if isinstance(stamp, dict) and "version" in stamp:
        return f"{stamp['id']}@{stamp['version']}"
    return data.get(SCOPE)


def scoped(data: Json, scope: str | None) -> Json:
    return data if scope is None or SCOPE in data else {**data, SCOPE: scope}


def unscoped(data: JsonObject) -> JsonObject:
    return {key: item for key, item in data.items() if key != SCOPE}


def linked_records(name: str, node: Node, library: Library) -> Json:
    """The record whose id is in a field, or the records of a list of ids."""
    ruleset, ids = library.ruleset(node.scope(library) or ""), node.data[name]
    return [_record_json(ruleset, id) for id in ids] if isinstance(ids, list) else ids and _record_json(ruleset, ids)


def cited_record(name: str, node: Node, library: Library) -> JsonObject | None:
    """The record whose ref is in a field."""
    ref, scope = node.data.get(name), node.scope(library)
    return record_node(*library.record(ref, library.ruleset(scope) if scope else None)) if ref else None


def global_id(identities: Identities, node: Node, library: Library) -> str:
    return f"{node.type}:{node.address(library, identities)}"
