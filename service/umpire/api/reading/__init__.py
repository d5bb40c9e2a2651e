"""Reading the rulebook. Each list is declared once, for both transports."""

from umpire.api.declarations import Feature
from umpire.api.graphql.links import SCOPE
from umpire.api.reading import operations, records, rulesets, searching
from umpire.api.reading.documents import Bundle, Ruleset, SearchHit
from umpire.api.reading.listing import Reading
from umpire.api.service import Service
from umpire.rulebook.record import Record


def feature(service: Service) -> Feature:
    # Operations' schemas and the ranking of a search come from the release, whichever version is pinned.
    data, release = Reading(immutable=True), Reading(immutable=False)
    for part, reading in ((rulesets, data), (records, data), (operations, release), (searching, release)):
        part.declare(reading, service.referee)
    fields = data.fields + release.fields
    return Feature(
        "Reading",
        "Rulesets, their records and their operations.",
        data.endpoints + release.endpoints,
        queries=[field for field in fields if not field.on],
        fields=[field for field in fields if field.on],
        identities={
            Ruleset: lambda ruleset: ruleset[SCOPE],
            Record: lambda record: f"{record[SCOPE]}/{record['id']}",
            # Another search can give the same record another score.
            SearchHit: lambda hit: f"{hit[SCOPE]}/{hit['id']}/{hit['score']}",
        },
        answered_schemas={"bundle": Bundle},
    )
