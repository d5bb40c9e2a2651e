"""A limit on how long an operation may be played here, so that a long one can be played again elsewhere.

A few bytes can ask for thousands of dice, and only playing shows it. An operation changes nothing, so it can be
abandoned at any point.
"""

from collections.abc import Callable
from contextvars import ContextVar
from math import inf
from time import perf_counter
from typing import TypeVar

from umpire.dice.sources import new_seed

T = TypeVar("T")

_CURRENT: "ContextVar[Allowance | None]" = ContextVar("allowance", default=None)


class Exceeded(BaseException):
    """It is no Exception, so that nothing on the way up takes it for the request's error."""


class Allowance:
    def __init__(self, seconds: float) -> None:
        self.deadline = perf_counter() + seconds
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


def check_allowance(microseconds_ahead: int = 0) -> None:
    allowance = _CURRENT.get()
    if allowance and perf_counter() + microseconds_ahead / 1e6 > allowance.deadline:
        raise Exceeded


def draw_seed() -> str:
    allowance = _CURRENT.get()
    if allowance is None:
        return new_seed()
    allowance.seeds.append(allowance.seeds_to_repeat.pop() if allowance.seeds_to_repeat else new_seed())
    return allowance.seeds[-1]
