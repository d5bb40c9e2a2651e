"""What the requests to one worker share."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from umpire.api.http.workload import Workload
from umpire.api.settings import Settings
from umpire.engine.referee import Referee


@dataclass(frozen=True)
class Service:
    referee: Referee
    settings: Settings = field(default_factory=Settings)
    workload: Workload = field(default_factory=Workload)
    closing: asyncio.Event = field(default_factory=asyncio.Event)
    """Set when the server begins to shut down. A stream is to end then, so that it holds nothing up."""
    readiness: dict[str, Callable[[], Awaitable[object]]] = field(default_factory=dict)
    """By name, checks that raise while something that the server needs is out of reach."""
