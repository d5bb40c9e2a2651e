"""What the requests to one worker share."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from umpire.api.http.limiter import Limiter
from umpire.api.http.metrics import Metrics
from umpire.api.http.workload import Workload
from umpire.api.settings import Settings
from umpire.api.signals import also_on_stop_signals
from umpire.engine.referee import Referee
from umpire.matches.hosting.host import Host

NEW_MATCHES_AN_HOUR = 500


class Service:
    def __init__(self, referee: Referee, settings: Settings | None = None) -> None:
        self.referee = referee
        self.settings = settings or Settings()
        self.metrics = Metrics()
        self.workload = Workload(self.metrics.heavy_seconds.inc)
        self.host = Host(referee, self.settings.database)
        self.requests = Limiter(self.settings.rate_limit, 60, "requests")
        self.new_matches = Limiter(NEW_MATCHES_AN_HOUR if self.settings.rate_limit else 0, 3600, "new matches")
        self.closing = False

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        loop = asyncio.get_running_loop()
        # uvicorn tells an application of a shutdown only after its connections have closed, which a stream never does.
        also_on_stop_signals(lambda: loop.call_soon_threadsafe(self.begin_closing))
        # Only matches need the database, so the other routes do not wait for it.
        opening = asyncio.create_task(self.host.connection.open())
        try:
            yield
        finally:
            self.begin_closing()
            opening.cancel()
            await asyncio.gather(opening, return_exceptions=True)
            await self.host.close()

    def begin_closing(self) -> None:
        """End the streams and the long jobs, so that they hold nothing up."""
        self.closing = True
        self.host.listeners.close()
