"""A limit on how long an operation may be played here, so that a long one can be played again elsewhere.

A few bytes can ask for thousands of dice, and only playing shows it. An operation changes nothing, so it can be
abandoned at any point.
"""

from collections.abc import Callable
from contextvars import ContextVar
from math import inf
from time import perf_counter, thread_time
from typing import TypeVar

from umpire.dice.sources import new_seed

T = TypeVar("T")

_CURRENT: "ContextVar[TimeLimit | None]" = ContextVar("time_limit", default=None)


class Exceeded(BaseException):
    """It is no Exception, so that nothing on the way up takes it for the request's error."""


class TimeLimit:
    def __init__(self, seconds: float) -> None:
        """`seconds` are of this thread's processor time, so that a busy machine makes no operation long."""
        self._seconds = seconds
        self._began, self._began_cpu = perf_counter(), thread_time()
        self.deadline = self._began + seconds
        """The earliest moment at which they can be used up. The processor's clock is slow to read."""
        self.seeds: list[str] = []
        self.seeds_to_repeat: list[str] = []

    def run(self, job: Callable[[], T]) -> T:
        """Run a job, or raise Exceeded once its operations go past the time or are about to."""
        token = _CURRENT.set(self)
        try:
            return job()
        finally:
            _CURRENT.reset(token)

    def run_again(self, job: Callable[[], T]) -> T:
        """With no limit, and with the same seeds: new ones would favour the throws that end sooner."""
        self.deadline, self.seeds_to_repeat = inf, self.seeds[::-1]
        return self.run(job)

    def spent_if_over(self, seconds: float) -> float:
        """The processor time used so far, or 0 if it is no more than `seconds`."""
        spent = thread_time() - self._began_cpu if perf_counter() - self._began > seconds else 0
        return spent if spent > seconds else 0

    def require(self, seconds: float) -> None:
        left = self._seconds - (thread_time() - self._began_cpu)
        if seconds > left:
            raise Exceeded
        self.deadline = perf_counter() + left


def check_time_limit(microseconds_ahead: int = 0) -> None:
    time_limit = _CURRENT.get()
    if time_limit and perf_counter() + microseconds_ahead / 1e6 > time_limit.deadline:
        time_limit.require(microseconds_ahead / 1e6)


def draw_seed() -> str:
    time_limit = _CURRENT.get()
    if time_limit is None:
        return new_seed()
    time_limit.seeds.append(time_limit.seeds_to_repeat.pop() if time_limit.seeds_to_repeat else new_seed())
    return time_limit.seeds[-1]
