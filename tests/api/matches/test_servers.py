"""Matches across servers that die, stop, share a database or have none."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import httpx
import pytest

from tests.api.matches.seats import NEW, ROLL, Seat, post, problem, seated
from tests.matches.databases import empty_database
from tests.serving import environment, free_port, serving
from tests.support import MAYHEM


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    with empty_database(request.param, tmp_path) as url:
        yield url


def test_every_answered_event_survives_sigkill_under_concurrent_writes(tmp_path, database):
    answered, enough = [], threading.Event()

    def write(seat):
        with suppress(httpx.TransportError):
            while True:
                answered.append((seat.id, seat.act("roll", ROLL)))
                if len(answered) >= 100:
                    enough.set()

    with serving(tmp_path, "--database", database) as (url, server), ExitStack() as stack:
        seats = [seat for _ in range(3) for seat in stack.enter_context(seated(url))]
        with ThreadPoolExecutor(len(seats)) as writers:
            done = writers.map(write, seats)
            enough.wait(60)
            server.kill()
            list(done)

    assert len(answered) >= 100
    with serving(tmp_path, "--database", database) as (url, _):
        for before in seats[::2]:
            with Seat(url, before.id, before.token) as seat:
                seat.act("concede")
                export = seat.get("export").json()
            assert all(export["events"][event["sequence"] - 1] == event for id, event in answered if id == seat.id)
            assert post(f"{url}/v1/verify", export).json()["valid"]


def test_what_is_written_to_one_server_is_heard_from_another(tmp_path, database):
    with (
        serving(tmp_path, "--database", database) as (first, _),
        serving(tmp_path, "--database", database) as (second, stopping),
        seated(first) as (ann, seat),
        Seat(second, seat.id, seat.token) as bob,
        bob.listening() as messages,
    ):
        for writer in (ann, bob, ann):
            event = writer.act("roll", ROLL)
            assert next(messages)[2] == event
        stopping.terminate()
        assert list(messages) == []
    logs = "".join(path.read_text() for path in tmp_path.glob("*.log"))
    assert "/resolve/" in logs
    assert ann.token not in logs
    assert bob.token not in logs


def test_with_its_database_down_a_server_still_plays_the_rules(tmp_path):
    with serving(tmp_path, "--database", f"postgresql://umpire:hunter2@127.0.0.1:{free_port()}/none") as (url, _):
        refusal = post(f"{url}/v1/matches", NEW)
        assert problem(refusal) == (503, "DATABASE_UNAVAILABLE")
        assert refusal.headers["retry-after"]
        assert post(f"{url}/v1/resolve/roll", {"ruleset": MAYHEM, "input": ROLL}).json()["status"] == "RESOLVED"
    [log] = (path.read_text() for path in tmp_path.glob("*.log"))
    assert "database of matches" in log
    assert "hunter2" not in log


def test_the_server_and_the_verifier_load_without_the_databases_libraries():
    script = "import sys, umpire.api.matches, umpire.matches.verifying; sys.exit('sqlalchemy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], env=environment()).returncode == 0
