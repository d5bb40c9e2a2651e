"""Opening what the features need, and telling them when the server stops."""

import asyncio
import signal
import threading
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from types import FrameType

from umpire.api.declarations import Feature
from umpire.api.service import Service


@asynccontextmanager
async def lifespan(service: Service, features: Iterable[Feature]) -> AsyncIterator[None]:
    # uvicorn tells an application of a shutdown only after its connections have closed, which a stream never does.
    also_on_stop_signals(partial(asyncio.get_running_loop().call_soon_threadsafe, service.closing.set))
    async with AsyncExitStack() as stack:
        for feature in features:
            if feature.lifespan:
                await stack.enter_async_context(feature.lifespan())
        yield
        service.closing.set()


def also_on_stop_signals(action: Callable[[], object]) -> None:
    """Add an action to uvicorn's handlers of SIGTERM and SIGINT."""
    if threading.current_thread() is not threading.main_thread():
        return
    previous = {stop: signal.getsignal(stop) for stop in (signal.SIGTERM, signal.SIGINT)}

    def handler(stop: int, frame: FrameType | None) -> None:
        action()
        if callable(theirs := previous[signal.Signals(stop)]):
            theirs(stop, frame)

    for stop, theirs in previous.items():
        if callable(theirs):
            signal.signal(stop, handler)
