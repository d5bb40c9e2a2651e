"""How fast many matches at once can write to SQLite, and what an event costs late in a long log."""

from itertools import cycle, repeat
from statistics import median

from bench.load import load, milliseconds, run_async
from bench.processes import umpire
from bench.seat import Seat

MATCHES = 16
SECONDS = 4
LONG_LOG = 4500  # A seat may write 5,000 events.
ROUNDS, EVENTS_A_ROUND = 10, 20
MIN_RATE = 300
MAX_RATIO = 1.25


def run() -> bool:
    with umpire() as server:
        port = server.port
        rolls, idle = [_roll_in_a_new_match(port) for _ in range(MATCHES)], server.cpu_seconds()
        busy = _rolled(port, cycle(rolls), SECONDS, MATCHES)
        cpu = (server.cpu_seconds() - idle) / len(busy.latencies)
        old = _roll_in_a_new_match(port)
        _rolled(port, repeat(old, LONG_LOG), 600, 4)
        young, early, late = _roll_in_a_new_match(port), [], []
        for _ in range(ROUNDS):
            early += _rolled(port, repeat(young, EVENTS_A_ROUND), 60, 1).latencies
            late += _rolled(port, repeat(old, EVENTS_A_ROUND), 60, 1).latencies
    rate, ratio = len(busy.latencies) / busy.seconds, median(late) / median(early)
    waits = f"p50 {milliseconds(busy.latencies, 0.5):.0f} ms, p99 {milliseconds(busy.latencies, 0.99):.0f} ms"
    print(f"{rate:.0f} rolls a second in {MATCHES} matches, each synced to disk ({waits}). Target: {MIN_RATE}.")
    print(f"The server spends {cpu * 1000:.1f} ms of processor time on each.")
    print(
        f"One at a time, the median of {len(early)}: {median(early) * 1000:.2f} ms at the start of a log, and "
        f"{median(late) * 1000:.2f} ms after event {LONG_LOG:,}, {ratio:.2f} times as long. Target: under {MAX_RATIO}."
    )
    return rate >= MIN_RATE and ratio < MAX_RATIO


def _rolled(port, requests, seconds, connections):
    run = run_async(load(port, requests, seconds, connections))
    return run.check(lambda event: event["sequence"] and event["resolution"]["outcome"]["total"] == sum(event["faces"]))


def _roll_in_a_new_match(port: int) -> bytes:
    return Seat(port).action("roll", {"expression": "2d6"})
