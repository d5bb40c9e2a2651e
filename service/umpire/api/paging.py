"""Lists a page at a time: by `limit` and `cursor` over REST, and as Relay connections over GraphQL."""

from base64 import urlsafe_b64encode
from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache
from itertools import islice
from typing import Annotated, TypeVar

from pydantic import Field

from umpire.api.shapes import Typed
from umpire.wire.documents import Json, JsonObject
from umpire.wire.errors import Malformed
from umpire.wire.model import Model

T = TypeVar("T")

DEFAULT_LIMIT = 100
MAX_LIMIT = 1000

Cursor = Annotated[str, Field(max_length=400)]
Count = Annotated[int, Field(ge=0, le=MAX_LIMIT)]


class PageQuery(Model):
    """Which part of a list to answer with."""

    limit: Annotated[int, Field(ge=1, le=MAX_LIMIT)] = DEFAULT_LIMIT
    """The most items to give."""
    cursor: Cursor | None = None
    """The `nextCursor` of the page before."""


class Page(Model):
    """Part of a list."""

    items: tuple[JsonObject, ...]
    """The items of this page."""
    total_count: int
    """How many items there are on all pages."""
    next_cursor: str | None
    """The `cursor` of the next page. Null on the last."""


class ConnectionArguments(Model):
    """Which part of a list to answer with."""

    first: Count | None = None
    """The most items to give from the start. With neither this nor `last`, it is 100."""
    after: Cursor | None = None
    """Give only what follows this cursor."""
    last: Count | None = None
    """The most items to give from the end."""
    before: Cursor | None = None
    """Give only what precedes this cursor."""


class PageInfo(Model):
    """Where a page stands in its list."""

    has_next_page: bool
    """True if items follow it."""
    has_previous_page: bool
    """True if items precede it."""
    start_cursor: str | None
    """The cursor of its first item."""
    end_cursor: str | None
    """The cursor of its last item."""


class Edge(Model):
    """An item with its place in a list."""

    cursor: str
    """Its place, for `after` or `before`."""
    node: JsonObject
    """The item."""


class Connection(Model):
    """Part of a list."""

    total_count: int
    """How many items there are on all pages."""
    nodes: tuple[JsonObject, ...]
    """The items of this page."""
    edges: tuple[JsonObject, ...]
    """The same, each with its cursor."""
    page_info: PageInfo
    """Where the page stands."""


@cache
def page_of(item: type[Model]) -> Typed:
    return Typed(f"{item.__name__}Page", f"Part of a list of {item.__name__}.", Page, {"items": item})


@cache
def connection_of(item: type[Model]) -> Typed:
    name = item.__name__
    edge = Typed(f"{name}Edge", f"One {name} with its place in a list.", Edge, {"node": item})
    return Typed(f"{name}Connection", f"Part of a list of {name}.", Connection, {"nodes": item, "edges": edge})


def page(items: Mapping[str, T], query: PageQuery, show: Callable[[T], JsonObject]) -> JsonObject:
    """A Page of the items, which are in order and by a key that their cursors are made from."""
    keys = list(items)
    start = _position(keys, query.cursor, "/cursor") + 1 if query.cursor else 0
    chosen = keys[start : start + query.limit]
    following = _cursor(chosen[-1]) if start + query.limit < len(keys) else None
    return {"items": [show(items[key]) for key in chosen], "totalCount": len(keys), "nextCursor": following}


def connection(items: Mapping[str, T], asked: ConnectionArguments, show: Callable[[T], JsonObject]) -> JsonObject:
    keys = list(items)
    start = _position(keys, asked.after, "/after") + 1 if asked.after else 0
    end = max(_position(keys, asked.before, "/before"), start) if asked.before else len(keys)
    if asked.first is not None or asked.last is None:
        end = min(end, start + (DEFAULT_LIMIT if asked.first is None else asked.first))
    if asked.last is not None:
        start = max(start, end - asked.last)
    nodes = [*map(show, islice(items.values(), start, end))]
    return as_connection(nodes, map(_cursor, keys[start:end]), len(keys), earlier=start > 0, later=end < len(keys))


def as_connection(nodes: list[Json], cursors: Iterable[str], total: int, *, earlier: bool, later: bool) -> JsonObject:
    edges = [{"cursor": cursor, "node": node} for cursor, node in zip(cursors, nodes, strict=True)]
    place = {
        "hasNextPage": later,
        "hasPreviousPage": earlier,
        "startCursor": edges[0]["cursor"] if edges else None,
        "endCursor": edges[-1]["cursor"] if edges else None,
    }
    return {"totalCount": total, "nodes": nodes, "edges": edges, "pageInfo": place}


@lru_cache(4096)
def _cursor(key: str) -> str:
    return urlsafe_b64encode(key.encode()).decode().rstrip("=")


def _position(keys: list[str], cursor: str, at: str) -> int:
    for position, key in enumerate(keys):
        if _cursor(key) == cursor:
            return position
    raise Malformed.at(at, "INVALID_CURSOR", "This cursor is not one of this list. Keep the filters that gave it.")
