"""One match holds up no other, and its listeners share their work."""

import asyncio
import threading
from collections import Counter

import pytest

from tests.matches.hosting.hosts import ROLL, seated
from tests.support import COC
from umpire.engine.time_limit import check_time_limit
from umpire.matches.hosting import host as hosting
from umpire.matches.hosting.storage.store import Store
from umpire.matches.match import Match

pytestmark = pytest.mark.anyio


async def test_long_actions_in_many_matches_hold_up_no_other(open_host, monkeypatch):
    host, gate, play = open_host(), threading.Event(), Match.play
    begun = asyncio.Semaphore(0)
    loop = asyncio.get_running_loop()

    def long_for_bob(match, seed, player, *rest):
        if player == "Bob":
            loop.call_soon_threadsafe(begun.release)
            check_time_limit(10**9)
            gate.wait(30)
        return play(match, seed, player, *rest)

    monkeypatch.setattr(Match, "play", long_for_bob)
    monkeypatch.setattr(hosting, "LONG_SECONDS", 30)
    (id, ann, _), *busy = [await seated(host) for _ in range(hosting.THREADS + hosting.LONG_THREADS + 1)]
    long_actions = asyncio.gather(*(host.act(other, bob, "roll", ROLL) for other, _, bob in busy))
    for _ in busy:
        await begun.acquire()
    try:
        assert (await asyncio.wait_for(host.act(id, ann, "roll", ROLL), 20))["sequence"] == 1
        assert (await host.state(busy[0][0], busy[0][1]))["sequence"] == 0
    finally:
        gate.set()
    assert [event["sequence"] for event in await long_actions] == [1] * len(busy)


async def test_a_large_request_is_never_begun_on_the_threads_of_short_actions(open_host, monkeypatch):
    host, threads, play = open_host(), [], Match.play
    monkeypatch.setattr(Match, "play", lambda *sent: threads.append(threading.current_thread().name) or play(*sent))
    id, ann, _ = await seated(host, ruleset=COC)
    units = [{"id": f"u{n}", "name": "U" * 200, "role": "TROOPS", "models": 10} for n in range(100)]
    event = await host.act(id, ann, "convert-army", {"input": {"army": {"name": "Horde", "units": units}}})
    assert (event["sequence"], [name.partition("_")[0] for name in threads]) == (1, ["long-actions"])


async def test_a_hundred_spectators_share_one_view_and_one_reading_of_each_event(open_host, monkeypatch):
    host, calls = open_host(), Counter()
    id, ann, _ = await seated(host)
    guest = (await host.admit_spectators(id, ann))["token"]
    tokens = [*[guest] * 100, ann, ann]
    listeners = [host.follow(id, token, 0) for token in tokens]

    async def hear(listener):
        page = await anext(listener)
        state = await host.state_for(page.viewer)
        return len(page.events), state["sequence"], state["seat"]

    def counted(owner, name):
        original = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *arguments: calls.update([name]) or original(*arguments))

    await asyncio.gather(*map(hear, listeners))
    counted(Match, "state")
    counted(Store, "events")
    for sequence in (1, 2):
        await host.act(id, ann, "roll", ROLL)
        assert await asyncio.gather(*map(hear, listeners)) == [(1, sequence, None)] * 100 + [(1, sequence, "Ann")] * 2
    assert calls == {"state": 4, "events": 2}
    for listener in listeners:
        await listener.aclose()
