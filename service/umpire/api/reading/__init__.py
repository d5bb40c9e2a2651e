"""Reading the rulebook. Each list is declared once, for both transports."""

from umpire.api.declarations import Feature
from umpire.api.reading import operations, records, rulesets, searching
from umpire.api.reading.documents import Bundle
from umpire.api.reading.listing import Reading
from umpire.api.service import Service


def feature(service: Service) -> Feature:
    # Operations' schemas and the ranking of a search come from the release, whichever version is pinned.
    data, release = Reading(lasting=True), Reading(lasting=False)
    for part, reading in ((rulesets, data), (records, data), (operations, release), (searching, release)):
        part.declare(reading, service.referee)
    fields = data.fields + release.fields
    return Feature(
        "Reading",
        "Rulesets, their records and their operations.",
        data.endpoints + release.endpoints,
        queries=[field for field in fields if not field.on],
        fields=[field for field in fields if field.on],
        answered_schemas={"bundle": Bundle},
    )
