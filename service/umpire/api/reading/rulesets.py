"""The rulesets, and each one's bundle."""

from functools import cache, partial

from umpire.api.graphql.links import SCOPE
from umpire.api.http.call import Call
from umpire.api.paging import ConnectionArguments, PageQuery, connection, connection_of, page, page_of
from umpire.api.reading import documents
from umpire.api.reading.listing import Reading
from umpire.engine.referee import Referee
from umpire.rulebook.library import Library
from umpire.rulebook.manifest import LISTS
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import JsonObject
from umpire.wire.model import Model, Name


class RulesetArguments(Model):
    """Which ruleset."""

    id: Name
    """Its id for its newest version, or `id@version` for one that never changes."""


def declare(reading: Reading, referee: Referee) -> None:
    library = referee.library
    show = partial(_described, library)

    @cache
    def node(ruleset: Ruleset) -> JsonObject:
        return show(ruleset) | {SCOPE: ruleset.pinned}

    about = "The newest version of every ruleset."
    reading.get(
        "/v1/rulesets",
        lambda call: page(library.newest, call.query, show),
        "listRulesets",
        about,
        query=PageQuery,
        answer=page_of(documents.Ruleset),
    )
    reading.field(
        "rulesets",
        about,
        lambda _, arguments: connection(library.newest, ConnectionArguments.read(arguments), node),
        connection_of(documents.Ruleset),
        arguments=ConnectionArguments,
        size=len(library.newest),
    )
    about = "One ruleset."
    reading.get(
        "/v1/rulesets/{ruleset}",
        lambda call: show(call.ruleset(call.path["ruleset"])),
        "getRuleset",
        about,
        answer=documents.Ruleset,
        example=lambda: (None, show(next(iter(library.newest.values())))),
    )
    reading.field(
        "ruleset",
        about,
        lambda call, arguments: node(call.ruleset(RulesetArguments.read(arguments).id)),
        documents.Ruleset | None,
        arguments=RulesetArguments,
    )
    about = "The whole ruleset with all that it inherits, for use offline."
    reading.get("/v1/rulesets/{ruleset}/bundle", _bundle, "getBundle", about, answer=documents.Bundle)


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


def _bundle(call: Call) -> JsonObject:
    library, ruleset = call.service.referee.library, call.ruleset(call.path["ruleset"])
    bases = [_described(library, base) for base in _bases(library, ruleset)]
    lists = {name: [record.as_json() for record in ruleset.all(model)] for name, (_, model) in LISTS.items()}
    return {"ruleset": _described(library, ruleset), "bases": bases, **lists}
