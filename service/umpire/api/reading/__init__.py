"""Reading the rulebook.

Every answer can be kept. Operations' schemas and the ranking of a search come from the release, whichever version is
pinned, so those are not immutable.
"""

from umpire.api.declarations import Feature
from umpire.api.graphql.nodes import SCOPE
from umpire.api.reading import operations, records, rulesets, searching
from umpire.api.reading.documents import Bundle, Ruleset, SearchHit
from umpire.api.service import Service
from umpire.rulebook.record import Record

PATH_PARAMETERS = {
    "ruleset": "The ruleset's id for its newest version, or `id@version` for one that never changes.",
    "id": "The record's id, name or alias, in any letter case.",
    "owner": "The first half of the ref: the ruleset that defines the record.",
    "operation": "The operation's name.",
}


def feature(service: Service) -> Feature:
    parts = [part.declare(service.referee) for part in (rulesets, records, operations, searching)]
    return Feature(
        "Reading",
        "Rulesets, their records and their operations.",
        [each for endpoints, _ in parts for each in endpoints],
        [each for _, queries in parts for each in queries],
        path_parameters=PATH_PARAMETERS,
        identities={
            Ruleset: lambda ruleset: ruleset[SCOPE],
            Record: lambda record: f"{record[SCOPE]}/{record['id']}",
            # Another search can give the same record another score.
            SearchHit: lambda hit: f"{hit[SCOPE]}/{hit['id']}/{hit['score']}",
        },
        answered_schemas={"bundle": Bundle},
    )
