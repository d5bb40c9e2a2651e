import asyncio
import threading

import pytest

from umpire.api.http import workload
from umpire.api.http.workload import Workload
from umpire.wire.errors import TooMany


def with_the_heavy_lane_blocked(test):
    async def main():
        work, gate = Workload(lambda _: None), threading.Event()
        blocker = asyncio.create_task(work.run("hog", gate.wait, heavy=True))
        await asyncio.sleep(0)
        try:
            await test(work, gate)
        finally:
            gate.set()
            await blocker

    asyncio.run(main())


def test_light_and_large_work_go_on_while_heavy_work_runs():
    async def test(work, _):
        assert await work.run("hog", threading.current_thread) is threading.current_thread()
        assert await work.run("hog", threading.current_thread, large=True) is not threading.current_thread()

    with_the_heavy_lane_blocked(test)


def test_clients_take_turns_at_heavy_work():
    async def test(work, gate):
        order = []
        jobs = [work.run(name, lambda name=name: order.append(name), heavy=True) for name in ("hog", "hog", "other")]
        waiting = asyncio.gather(*jobs)
        await asyncio.sleep(0)
        gate.set()
        await waiting
        assert order == ["other", "hog", "hog"]

    with_the_heavy_lane_blocked(test)


def test_a_client_with_too_much_waiting_is_refused(monkeypatch):
    monkeypatch.setattr(workload, "MAX_WAITING_EACH", 1)

    async def test(work, _):
        with pytest.raises(TooMany):
            await work.run("hog", int, heavy=True)

    with_the_heavy_lane_blocked(test)


def test_a_client_whose_light_work_took_long_is_moved_off_the_loop(monkeypatch):
    clock = iter([0, 5])
    monkeypatch.setattr(workload, "thread_time", lambda: next(clock, 5))

    async def main():
        work = Workload(lambda _: None)
        return [await work.run(name, threading.current_thread) for name in ("slow", "slow", "other")]

    assert [thread is threading.current_thread() for thread in asyncio.run(main())] == [True, False, True]
