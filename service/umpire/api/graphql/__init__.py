"""GraphQL. Its libraries and its schema take as long to load as the rest of a start, so the first request does that."""

import gc
import linecache
from functools import cached_property
from typing import TYPE_CHECKING

from umpire.api.declarations import Endpoint, Feature, Keep
from umpire.api.http.answers import Answer
from umpire.api.http.call import Call
from umpire.api.service import Service

if TYPE_CHECKING:
    from umpire.api.graphql.transport import Transport

MAX_BODY = 4_000_000  # Room for a receipt or a roster.


class GraphQL:
    def __init__(self, service: Service, features: list[Feature]) -> None:
        self._service = service
        self._features = features
        self.endpoints = [
            Endpoint("GET", "/graphql", self._answer, keep=Keep.ANSWER),
            Endpoint("POST", "/graphql", self._answer, upload=True, max_body=MAX_BODY, keep=Keep.ANSWER),
        ]

    @cached_property
    def transport(self) -> "Transport":
        from umpire.api.graphql.transport import Transport

        transport = Transport(self._service, self._features)
        # A server hides from the collector what lives as long as the process, and the schema is 100,000 objects more.
        if gc.get_freeze_count():
            linecache.clearcache()
            gc.collect()
            gc.freeze()
        return transport

    async def loaded(self, call: Call) -> "Transport":
        """Requests that come while it loads wait their turn on the one thread."""
        return vars(self).get("transport") or await self._service.workload.run(
            call.client, lambda: self.transport, large=True
        )

    async def _answer(self, call: Call) -> Answer:
        return await (vars(self).get("transport") or await self.loaded(call)).answer(call)
