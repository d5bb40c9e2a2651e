"""How long a roll waits beside two clients that keep sending a heavy request, as a share of that request's time.

A heavy request is first timed alone. The rolls are sent one at a time, with and without a match, from the same address.
"""

import asyncio
from collections.abc import Iterator
from itertools import repeat
from random import Random
from statistics import median

from bench import work
from bench.load import Run, answer, load, milliseconds, request, run_async
from bench.processes import umpire
from bench.seat import Seat
from tests.analysis.armies import random_army

SECONDS = 4
ALONE = 5
MAX_SHARE = 0.3

HUGE_VOLLEY = {
    "firer": {"ballisticSkill": 4},
    "weapons": [{"type": "Assault 100", "count": 40, "range": 24, "strength": 4}],
    "distance": 12,
    "target": {"toughness": 4, "save": 3},
}
UNITS = [{"id": f"u{n}", "name": "U", "role": "TROOPS", "models": 10} for n in range(1000)]
LARGE_ARMY = {"army": {"name": "Horde", "units": UNITS}}


def run() -> bool:
    columns = f"{'alone ms':>9}{'roll p50':>10}{'p99':>7}{'share':>7}{'roll in a match p50':>21}{'p99':>7}"
    print(f"{'Beside':34}{columns}")
    worst = 0.0
    with umpire() as server:
        port = server.port
        for name, senders in _heavy_requests(port):
            alone = median(_checked(run_async(load(port, repeat(senders[0], ALONE), 600, 1))).latencies) * 1000
            light = (work.REST_ROLL, Seat(port).action("roll", {"expression": "2d6"}))
            rolls, in_match, *_ = run_async(_together(port, light, senders))
            share = milliseconds(rolls.latencies, 0.5) / alone
            print(f"{name:34}{alone:9.0f}{_waits(rolls, 10)}{share:7.2f}{_waits(in_match, 21)}", flush=True)
            worst = max(worst, share)
    print(f"Target: each share under {MAX_SHARE}.")
    return worst < MAX_SHARE


def _waits(run: Run, width: int) -> str:
    return f"{milliseconds(run.latencies, 0.5):{width}.1f}{milliseconds(run.latencies, 0.99):7.0f}"


def _heavy_requests(port: int) -> Iterator[tuple[str, list[bytes]]]:
    """What each of the two clients sends. In a match, each has its own."""
    volley = request("/v1/resolve/shooting", {"ruleset": "mayhem-40k", "input": HUGE_VOLLEY})
    yield "a volley of 4,000 shots", [volley] * 2
    yield "the same in a match", [Seat(port).action("shooting", HUGE_VOLLEY) for _ in range(2)]
    conversion = request("/v1/resolve/convert-army", {"ruleset": "coc-40k", "input": LARGE_ARMY})
    yield "converting 1,000 units", [conversion] * 2
    yield "the same in a match", [Seat(port, "coc-40k").action("convert-army", LARGE_ARMY) for _ in range(2)]
    random = Random(1)
    first, second = (answer(port, request("/v1/rosters?ruleset=coc-40k", random_army(random, 2000))) for _ in range(2))
    comparison = request("/v1/compare", {"ruleset": "coc-40k", "attacker": first, "defender": second})
    yield "comparing 2,000-point armies", [comparison] * 2
    yield "verifying that volley", [request("/v1/verify", answer(port, volley))] * 2
    seat = Seat(port)
    for sent in (*[seat.action("roll", {"expression": "10d6"})] * 500, seat.action("concede", {})):
        answer(port, sent)
    yield "verifying a match of 500 events", [request("/v1/verify", answer(port, seat.request("/export")))] * 2


async def _together(port: int, light: tuple[bytes, ...], heavy: list[bytes]) -> list[Run]:
    loads = [load(port, repeat(sent), SECONDS, 1, pause=0.005) for sent in light]
    loads += [load(port, repeat(sent), SECONDS, 1) for sent in heavy]
    return list(map(_checked, await asyncio.gather(*loads)))


def _checked(run: Run) -> Run:
    def is_right(sent: dict) -> bool:
        return sent.get("valid") or sent.get("cells") or (sent.get("resolution") or sent)["status"] == "RESOLVED"

    return run.check(is_right)
