"""What the requests to one worker share."""

import asyncio
from collections.abc import Awaitable, Callable

from umpire.api.http.metrics import Metrics
from umpire.api.http.workload import Workload
from umpire.api.settings import Settings
from umpire.engine.referee import Referee


class Service:
    def __init__(self, referee: Referee, settings: Settings | None = None) -> None:
        self.referee = referee
        self.settings = settings or Settings()
        self.metrics = Metrics()
        self.workload = Workload(self.metrics.heavy_seconds.inc)
        self.closing = asyncio.Event()
        """Set when the server begins to shut down. A stream is to end then, so that it holds nothing up."""
        self.readiness: dict[str, Callable[[], Awaitable[object]]] = {}
        """By name, checks that raise while something that the server needs is out of reach."""
