"""Reading the rulebook. Each list is declared once, for both transports."""

from umpire.api.declarations import Feature
from umpire.api.reading import operations, records, rulesets, searching
from umpire.api.reading.documents import Bundle
from umpire.api.reading.listing import Reading
from umpire.api.service import Service


def feature(service: Service) -> Feature:
    reading = Reading()
    for part in (rulesets, records, operations, searching):
        part.declare(reading, service.referee)
    return Feature(
        "Reading",
        "Rulesets, their records and their operations.",
        reading.endpoints,
        queries=[field for field in reading.fields if not field.on],
        fields=[field for field in reading.fields if field.on],
        answered_schemas={"bundle": Bundle},
    )
