"""The rulesets, and each one's bundle."""

from functools import cache, partial

from umpire.api.declarations import Endpoint, Field, Keep, endpoint
from umpire.api.graphql.nodes import SCOPE
from umpire.api.http.call import Call
from umpire.api.paging import ConnectionArguments, PageQuery, connection, connection_of, page, page_of
from umpire.api.reading import documents
from umpire.engine.referee import Referee
from umpire.rulebook.library import Library
from umpire.rulebook.manifest import LISTS
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import JsonObject
from umpire.wire.model import Model, Name

_get = partial(endpoint, "GET", keep=Keep.ANSWER, immutable=True)


class RulesetArguments(Model):
    """Which ruleset."""

    id: Name
    """Its id for its newest version, or `id@version` for one that never changes."""


def declare(referee: Referee) -> tuple[list[Endpoint], list[Field]]:
    library = referee.library

    @cache
    def node(ruleset: Ruleset) -> JsonObject:
        return _described(library, ruleset) | {SCOPE: ruleset.pinned}

    def connected(_: Call, sent: JsonObject) -> JsonObject:
        return connection(library.newest, ConnectionArguments.read(sent), node)

    def one(call: Call, sent: JsonObject) -> JsonObject:
        return node(call.ruleset(RulesetArguments.read(sent).id))

    answer, size = connection_of(documents.Ruleset), len(library.newest)
    return [list_rulesets, get_ruleset, get_bundle], [
        list_rulesets.as_field(connected, ConnectionArguments, name="rulesets", answer=answer, size=size),
        get_ruleset.as_field(one, RulesetArguments, name="ruleset", answer=documents.Ruleset | None),
    ]


def _example(referee: Referee) -> tuple[None, JsonObject]:
    return None, _described(referee.library, next(iter(referee.library.newest.values())))


@_get("/v1/rulesets", query=PageQuery, answer=page_of(documents.Ruleset))
def list_rulesets(call: Call) -> JsonObject:
    """The newest version of every ruleset."""
    library = call.service.referee.library
    return page(library.newest, call.query, partial(_described, library))


@_get("/v1/rulesets/{ruleset}", answer=documents.Ruleset, example=_example)
def get_ruleset(call: Call) -> JsonObject:
    """One ruleset."""
    return _described(call.service.referee.library, call.ruleset(call.path["ruleset"]))


@_get("/v1/rulesets/{ruleset}/bundle", answer=documents.Bundle)
def get_bundle(call: Call) -> JsonObject:
    """The whole ruleset with all that it inherits, for use offline."""
    library, ruleset = call.service.referee.library, call.ruleset(call.path["ruleset"])
    bases = [_described(library, base) for base in _bases(library, ruleset)]
    lists = {name: [record.as_json() for record in ruleset.all(model)] for name, (_, model) in LISTS.items()}
    return {"ruleset": _described(library, ruleset), "bases": bases, **lists}


def _described(library: Library, ruleset: Ruleset) -> JsonObject:
    return ruleset.manifest.as_json() | {
        "digest": ruleset.digest,
        "lineage": list(ruleset.lineage),
        "versions": library.versions(ruleset.id),
        "playable": not library.is_base(ruleset),
    }


def _bases(library: Library, ruleset: Ruleset) -> list[Ruleset]:
    direct = map(library.ruleset, ruleset.manifest.extends)
    return list(dict.fromkeys(each for base in direct for each in (*_bases(library, base), base)))
