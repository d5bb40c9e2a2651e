import asyncio
import threading
from itertools import count

import pytest

from umpire.api.http import workload
from umpire.api.http.workload import Workload
from umpire.engine import receipt, time_limit
from umpire.engine.time_limit import check_time_limit, draw_seed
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


def test_an_operation_that_only_waited_for_the_processor_stays_on_the_loop(monkeypatch):
    monkeypatch.setattr(time_limit, "thread_time", lambda: 0)
    monkeypatch.setattr(time_limit, "perf_counter", count(step=5).__next__)

    def job():
        check_time_limit()
        return threading.current_thread()

    assert asyncio.run(Workload(lambda _: None).run("client", job)) is threading.current_thread()


def test_a_client_whose_light_work_took_long_is_moved_off_the_loop(monkeypatch):
    clock = iter([0, 5])
    monkeypatch.setattr(time_limit, "thread_time", lambda: next(clock, 5))
    monkeypatch.setattr(time_limit, "perf_counter", count(step=5).__next__)

    async def main():
        work = Workload(lambda _: None)
        return [await work.run(name, threading.current_thread) for name in ("slow", "slow", "other")]

    assert [thread is threading.current_thread() for thread in asyncio.run(main())] == [True, False, True]


def test_a_job_in_steps_lets_other_heavy_work_in_between(monkeypatch):
    monkeypatch.setattr(workload, "TURN_SECONDS", -1)

    async def test(work, gate):
        order = []
        steps = (order.append(number) or number for number in range(3))
        both = asyncio.gather(work.run_in_steps("a", steps), work.run("b", lambda: order.append("b"), heavy=True))
        await asyncio.sleep(0)
        gate.set()
        assert (await both)[0] == [0, 1, 2]
        assert order == [0, "b", 1, 2]

    with_the_heavy_lane_blocked(test)


def test_a_job_in_steps_stops_when_it_is_no_longer_wanted(monkeypatch):
    monkeypatch.setattr(workload, "TURN_SECONDS", -1)
    steps = iter(range(5))

    def gone():
        raise ConnectionError

    with pytest.raises(ConnectionError):
        asyncio.run(Workload(lambda _: None).run_in_steps("a", steps, gone))
    assert next(steps) == 1


BARRAGE = {
    "firer": {"ballisticSkill": 4},
    "weapons": [{"type": "Assault 100", "count": 40, "range": 24, "strength": 4}],
    "distance": 12,
    "target": {"toughness": 4, "save": 3},
}


def test_a_small_request_for_many_dice_leaves_the_loop_on_either_transport(api, monkeypatch):
    finished, digest = [], receipt.digest
    monkeypatch.setattr(receipt, "digest", lambda part: finished.append(threading.current_thread()) or digest(part))
    query = (
        'mutation ($in: ShootingInput!) { resolveShooting(ruleset: "mayhem-40k", input: $in) { outcome { shots } } }'
    )
    over_rest = api.post("/v1/resolve/shooting", json={"ruleset": "mayhem-40k", "input": BARRAGE}).json()
    over_graphql = api.data(query, **{"in": BARRAGE})["resolveShooting"]
    assert over_rest["outcome"]["shots"] == over_graphql["outcome"]["shots"] == 4000
    assert [thread.name.partition("_")[0] for thread in finished] == ["work", "work"]


def test_a_job_that_is_begun_again_keeps_its_seeds(monkeypatch):
    monkeypatch.setattr(workload, "PLAYING_SECONDS", 1000)
    tries = []

    def job():
        tries.append([draw_seed(), draw_seed()])
        check_time_limit(10**10)
        return draw_seed()

    last = asyncio.run(Workload(lambda _: None).run("a", job))
    assert tries[0] == tries[1]
    assert len({*tries[0], last}) == 3
