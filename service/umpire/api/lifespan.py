"""Opening what the features need, and telling them when the server stops."""

import asyncio
import signal
import threading
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import AsyncExitStack, asynccontextmanager
from types import FrameType

from umpire.api.declarations import Feature
from umpire.api.service import Service


@asynccontextmanager
async def lifespan(service: Service, features: Iterable[Feature]) -> AsyncIterator[None]:
    _also_on_signals(service.closing.set)
    async with AsyncExitStack() as stack:
        for feature in features:
            if feature.lifespan:
                await stack.enter_async_context(feature.lifespan())
        yield
        service.closing.set()


def _also_on_signals(action: Callable[[], None]) -> None:
    """uvicorn tells an application of a shutdown only after its connections have closed, which a stream never does."""
    if threading.current_thread() is not threading.main_thread():
        return
    loop = asyncio.get_running_loop()
    previous = {stop: signal.getsignal(stop) for stop in (signal.SIGTERM, signal.SIGINT)}

    def handler(stop: int, frame: FrameType | None) -> None:
        loop.call_soon_threadsafe(action)
        if callable(theirs := previous[signal.Signals(stop)]):
            theirs(stop, frame)

    for stop, theirs in previous.items():
        if callable(theirs):
            signal.signal(stop, handler)
