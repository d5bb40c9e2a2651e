"""A real server through a restart, a database that hangs, a full disk and the loss of its supervisor."""

import json
import resource
import subprocess
import threading
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.api.matches.seats import NEW, ROLL, Seat, post, problem, seated
from tests.api.support import Client, wait_until
from tests.matches.clusters import cluster
from tests.serving import environment, free_port, serving
from tests.support import MAYHEM
from umpire.api.server import SHUTDOWN_SECONDS

LISTENER = Path(__file__).with_name("listener")
DOWN = (503, "DATABASE_UNAVAILABLE")


@contextmanager
def usual_clients(seat):
    """What each has heard so far, and a function that ends the socket's wait before it reconnects."""
    if not (LISTENER / "node_modules").is_dir():
        subprocess.run(["npm", "ci", "--silent"], cwd=LISTENER, check=True)
    heard, command = defaultdict(list), ["node", "listen.js", seat.url, seat.id, seat.token]
    with subprocess.Popen(command, cwd=LISTENER, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as node:

        def note():
            for client, what in map(json.loads, node.stdout):
                heard[client].append(what)

        noting = threading.Thread(target=note)
        noting.start()
        try:
            yield heard, lambda: node.stdin.write(b"\n")
        finally:
            node.kill()
            noting.join()


@pytest.mark.node
def test_the_usual_clients_miss_nothing_across_a_restart_and_stop_with_the_match(tmp_path):
    port = free_port()
    with (
        serving(tmp_path, port=port) as (url, first),
        serving(tmp_path) as (other_url, _),
        seated(url) as (seat, bob),
        Seat(other_url, seat.id, seat.token) as ann,
        usual_clients(bob) as (heard, reconnect),
    ):
        wait_until(lambda: heard["match"] == [0])
        ann.act("roll", ROLL)
        wait_until(lambda: heard["match"][1:] == heard["matchEvents"] == heard["live"] == [1])
        first.terminate()
        assert first.wait(SHUTDOWN_SECONDS) == 0
        ann.act("roll", ROLL)
        ann.act("roll", ROLL)
        with serving(tmp_path, port=port):
            reconnect()
            wait_until(lambda: heard["match"][-1] == 3)
            ann.act("concede")
            wait_until(lambda: len(heard["socket"]) == 2 and len(heard["live"]) == 5)
    assert heard == {
        "socket": [1012, 1000],
        "match": [0, 1, 3, 4, "complete"],
        "matchEvents": [1, 2, 3, 4, "complete"],
        "live": [1, 2, 3, 4, "stopped by 204"],
    }


def test_a_database_that_hangs_stops_only_matches_and_holds_up_no_shutdown(tmp_path):
    with (
        cluster() as database,
        serving(tmp_path, "--database", database.url) as (url, server),
        Client(url) as api,
        seated(url) as (ann, bob),
        bob.listening() as messages,
        ThreadPoolExecutor(12) as clients,
    ):
        with database.frozen():
            waiting = [clients.submit(ann.get, "") for _ in range(6)]
            waiting += [clients.submit(ann.post, "resolve/roll", json={"input": ROLL}) for _ in range(6)]
            assert problem(api.get("/ready")) == (503, "NOT_READY")
            assert api.get("/health").is_success
            assert api.post("/v1/resolve/roll", json={"ruleset": MAYHEM, "input": ROLL}).is_success
            assert [problem(each.result()) for each in waiting] == [DOWN] * 12
        wait_until(lambda: api.get("/ready").is_success)
        rolled = ann.act("roll", ROLL)
        assert (rolled["sequence"], next(messages)[2]) == (1, rolled)

        with database.frozen():
            assert api.get("/ready").status_code == 503
            server.terminate()
            assert server.wait(SHUTDOWN_SECONDS) == 0


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="Only Linux can limit another process's files.")
def test_a_full_disk_is_not_ready_until_there_is_room(tmp_path):
    with serving(tmp_path, "--no-access-log") as (url, server), Client(url) as api, seated(url) as (ann, _):
        before = resource.prlimit(server.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (300_000, before[1]))
        answers = (api.post("/v1/matches", json=NEW) for _ in range(1000))
        assert problem(next(answer for answer in answers if answer.status_code != 201)) == DOWN
        assert [problem(api.get("/ready")) for _ in range(3)] == [(503, "NOT_READY")] * 3
        assert ann.state()["sequence"] == 0
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, before)
        assert api.get("/ready").is_success
        assert ann.act("roll", ROLL)["sequence"] == 1


def test_no_process_outlives_a_supervisor_that_is_killed(tmp_path):
    port = free_port()
    with (
        serving(tmp_path, "--workers", 2, port=port, env=environment(TMPDIR=str(tmp_path))) as (url, supervisor),
        seated(url) as (ann, _),
        ann.listening() as messages,
    ):
        children = ",".join(subprocess.check_output(["pgrep", "-P", str(supervisor.pid)], text=True).split())
        assert children.count(",") >= 1

        def states():
            return subprocess.run(["ps", "-o", "state=", "-p", children], capture_output=True, text=True).stdout

        supervisor.kill()
        assert list(messages) == []
        wait_until(lambda: set(states().split()) <= {"Z"})
    with serving(tmp_path, port=port) as (url, _):
        assert post(f"{url}/v1/matches", NEW).status_code == 201
