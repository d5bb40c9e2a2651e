"""Matches over REST, server-sent events and GraphQL."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from operator import itemgetter

from umpire.api.declarations import Feature
from umpire.api.http.limiter import Limiter
from umpire.api.matches.graphql import MatchFields
from umpire.api.matches.moves import typed_moves
from umpire.api.matches.rest import MatchRoutes
from umpire.api.service import Service
from umpire.games.match_state import MatchState
from umpire.matches.documents import CreatedMatch, JoinedMatch, MatchEvent, MatchExport
from umpire.matches.hosting.host import Host

NEW_MATCHES_AN_HOUR = 500


def feature(service: Service) -> Feature:
    host = Host(service.referee, service.settings.database)
    creations = Limiter(NEW_MATCHES_AN_HOUR if service.settings.rate_limit else 0, 3600, "new matches")
    routes, fields = MatchRoutes(host, creations), MatchFields(host, creations)
    service.readiness["database"] = host.connection.check

    async def end_streams_at_shutdown() -> None:
        await service.closing.wait()
        host.listeners.close()

    @asynccontextmanager
    async def lifespan() -> AsyncIterator[None]:
        # The other routes need no database, so they do not wait for it.
        tasks = [asyncio.create_task(host.connection.open()), asyncio.create_task(end_streams_at_shutdown())]
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            await host.close()

    def typed_forms() -> Feature:
        moves = typed_moves(service.referee)
        counted = [move for move in moves if move.odds_input]
        return Feature(
            "",
            "",
            endpoints=[*map(routes.resolving, moves), *map(routes.counting, counted)],
            queries=list(map(fields.counting, counted)),
            mutations=list(map(fields.resolving, moves)),
        )

    return Feature(
        "Matches",
        "Games between two seats, with a common log and dice that nobody picks.",
        endpoints=routes.endpoints(),
        queries=fields.queries(),
        mutations=fields.mutations(),
        subscriptions=fields.subscriptions(),
        identities=dict.fromkeys((MatchState, CreatedMatch, JoinedMatch), itemgetter("id")),
        answered_schemas={"match-state": MatchState, "match-event": MatchEvent, "match-export": MatchExport},
        lifespan=lifespan,
        typed_forms=typed_forms,
    )
