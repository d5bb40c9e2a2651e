"""Hearing that the server is to stop."""

import signal
import threading
from collections.abc import Callable
from types import FrameType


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
