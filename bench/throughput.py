"""Requests a second, beside bare Starlette, stock Strawberry, Apollo Server and Mercurius with its JIT.

One process each answers the same query with the same payload. The rivals return ready answers and keep no log.
"""

import json
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import count, repeat
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from bench import work
from bench.load import answer, load, milliseconds, run_async
from bench.processes import Server, started, umpire

RIVALS = Path(__file__).parent / "rivals"
ROUNDS = 5
SECONDS = 0.8
WARM_UP = 1.5
TARGETS = [
    ("roll, Umpire", "roll, Apollo", 0.6),
    ("roll, Umpire", "roll, Strawberry", 10),
    ("roll, Umpire", "roll over REST, Umpire", 0.8),
    ("roll, Umpire", "roll, Mercurius", None),
    ("read of a new body, Umpire", "read, Apollo", 1.5),
    ("read of a new body, Umpire", "read, Mercurius", None),
    ("read of a new query, Umpire", "read of a new query, Strawberry", 1),
    ("read of a new query, Umpire", "read of a new query, Apollo", None),
    ("read of a new query, Umpire", "read of a new query, Mercurius", None),
    ("read, Umpire", "read, Apollo", 3),
    ("read, Umpire", "read, Starlette", 0.7),
    ("read, Umpire", "read, Mercurius", None),
    ("roll over REST, Umpire", "roll, Strawberry", 8),
    ("20-shot volley over REST, Umpire", "roll, Strawberry", None),
]


@dataclass
class Trial:
    server: Server
    requests: Iterator[bytes]
    is_right: Callable[[dict], object]
    rates: list[float] = field(default_factory=list)
    cpu: list[float] = field(default_factory=list)
    latencies: list[float] = field(default_factory=list)

    def round(self) -> None:
        before = self.server.cpu_seconds()
        run = run_async(load(self.server.port, self.requests, SECONDS))
        self.cpu.append((self.server.cpu_seconds() - before) / len(run.latencies))
        self.rates.append(len(run.latencies) / run.seconds)
        self.latencies += run.check(self.is_right).latencies


def run() -> bool:
    with ExitStack() as stack:
        servers = {"Umpire": stack.enter_context(umpire())}
        port = servers["Umpire"].port
        answers = {"read": answer(port, work.READ), "roll": answer(port, work.GRAPHQL_ROLL)}
        file = Path(stack.enter_context(TemporaryDirectory()), "answers.json")
        file.write_text(json.dumps(answers))
        servers |= {name: stack.enter_context(started(*command, name.lower(), file)) for name, command in _rivals()}
        trials, size = _trials(servers, answers), len(json.dumps(answers["read"], separators=(",", ":")))
        for trial in trials.values():
            run_async(load(trial.server.port, trial.requests, WARM_UP))
        for _ in range(ROUNDS):
            for trial in trials.values():
                trial.round()
        print(f"{ROUNDS} interleaved rounds of {SECONDS} s on 16 connections, with reads of {size:,} bytes.")
        _print_trials(trials)
    return _print_ratios(trials)


def _rivals() -> list[tuple[str, tuple]]:
    found = [(name, (sys.executable, RIVALS / "servers.py")) for name in ("Starlette", "Strawberry")]
    if not (shutil.which("node") and shutil.which("npm")):
        print("Apollo Server and Mercurius are left out: they need Node.js 20 or later, with npm.")
        return found
    if not (RIVALS / "node_modules").is_dir():
        subprocess.run(["npm", "ci", "--silent", "--ignore-scripts"], cwd=RIVALS, check=True)
    return found + [(name, ("node", RIVALS / "servers.js")) for name in ("Apollo", "Mercurius")]


def _trials(servers: dict[str, Server], answers: dict) -> dict[str, Trial]:
    own = servers["Umpire"]
    is_read = answers["read"].__eq__
    assert len(answers["read"]["data"]["ruleset"]["stratagems"]["nodes"]) == 36
    return {
        **{f"read, {name}": Trial(server, repeat(work.READ), is_read) for name, server in servers.items()},
        "read of a new body, Umpire": Trial(own, map(work.new_body, count()), is_read),
        **{
            f"read of a new query, {name}": Trial(server, map(work.new_query, count()), is_read)
            for name, server in servers.items()
            if name != "Starlette"
        },
        **{
            f"roll, {name}": Trial(server, repeat(work.GRAPHQL_ROLL), lambda got: _adds_up(got["data"]["resolveRoll"]))
            for name, server in servers.items()
        },
        "roll over REST, Umpire": Trial(own, repeat(work.REST_ROLL), _adds_up),
        "20-shot volley over REST, Umpire": Trial(
            own, repeat(work.REST_VOLLEY), lambda got: got["outcome"]["shots"] == 20
        ),
    }


def _adds_up(roll: dict) -> bool:
    faces = [face for step in roll["trail"] for face in step["faces"]]
    return len(faces) == 2 and sum(faces) == roll["outcome"]["total"] and roll["digest"].startswith("sha256:")


def _print_trials(trials: dict[str, Trial]) -> None:
    print(f"{'':34}{'a second':>10}{'CPU µs':>9}{'p50 ms':>9}{'p99 ms':>9}{'MB':>6}")
    for name, trial in trials.items():
        rate, cpu = median(trial.rates), median(trial.cpu)
        times = "".join(f"{milliseconds(trial.latencies, share):9.1f}" for share in (0.5, 0.99))
        print(f"{name:34}{rate:10,.0f}{cpu * 1e6:9,.0f}{times}{trial.server.megabytes():6.0f}")


def _print_ratios(trials: dict[str, Trial]) -> bool:
    print("\nRatios of requests a second: the median of the rounds, and their range")
    met = True
    for ours, theirs, target in TARGETS:
        if theirs in trials:
            ratios = [one / other for one, other in zip(trials[ours].rates, trials[theirs].rates, strict=True)]
            verdict = f"  target {target}: {'met' if median(ratios) >= target else 'MISSED'}" if target else ""
            print(f"{ours:34}/ {theirs:34}{median(ratios):7.2f} ({min(ratios):.2f} to {max(ratios):.2f}){verdict}")
            met = met and median(ratios) >= (target or 0)
    return met
