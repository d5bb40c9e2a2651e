"""Search, over one ruleset or all of them."""

from functools import cache
from typing import Annotated

import pydantic

from umpire.api.declarations import Endpoint, Field, Keep, endpoint
from umpire.api.graphql.nodes import SCOPE
from umpire.api.http.call import Call
from umpire.api.paging import ConnectionArguments, PageQuery, connection, connection_of, page, page_of
from umpire.api.reading.documents import SearchHit
from umpire.engine.referee import Referee
from umpire.rulebook.record import Kind
from umpire.rulebook.ruleset import Ruleset
from umpire.rulebook.search import MAX_HITS, Hit, Index
from umpire.wire.documents import JsonObject
from umpire.wire.model import Model, Name

PRICE = 2000

Words = Annotated[str, pydantic.Field(min_length=1, max_length=200)]


class SearchScope(Model):
    """Where to search."""

    ruleset: Name | None = None
    """Only in this ruleset, with what it inherits. Left out, in the newest version of each."""
    kind: Kind | None = None
    """Only records of this kind."""


class SearchQuery(PageQuery, SearchScope):
    """A search."""

    q: Words
    """A name, or a question in plain words. Spelling, spacing and letter case are forgiven."""


class SearchArguments(ConnectionArguments, SearchScope):
    """A search."""

    text: Words
    """A name, or a question in plain words. Spelling, spacing and letter case are forgiven."""


def declare(referee: Referee) -> tuple[list[Endpoint], list[Field]]:
    @cache
    def index(ruleset: Ruleset | None) -> Index:
        return Index([ruleset] if ruleset else referee.library.newest.values())

    def hits(call: Call, text: str, scope: SearchScope) -> dict[str, Hit]:
        found = index(call.ruleset(scope.ruleset) if scope.ruleset else None).search(text, scope.kind)
        return {hit.record.ref: hit for hit in found}

    def connected(call: Call, sent: JsonObject) -> JsonObject:
        asked = SearchArguments.read(sent)
        return connection(hits(call, asked.text, asked), asked, lambda hit: _shown(hit) | {SCOPE: hit.ruleset.pinned})

    @endpoint("GET", "/v1/search", query=SearchQuery, answer=page_of(SearchHit), keep=Keep.ANSWER)
    def search(call: Call) -> JsonObject:
        """Records by their names, aliases and summaries, the best match first."""
        return page(hits(call, call.query.q, call.query), call.query, _shown)

    answer = connection_of(SearchHit)
    return [search], [search.as_field(connected, SearchArguments, answer=answer, size=MAX_HITS, price=PRICE)]


def _shown(hit: Hit) -> JsonObject:
    named = {name: getattr(hit.record, name) for name in ("id", "ref", "kind", "name", "summary")}
    return named | {"provenance": hit.record.provenance.as_json(), "score": hit.score}
