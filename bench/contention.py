"""Latency of light requests while the costliest allowed odds and imports run, all from one address."""

import asyncio
from itertools import count, repeat

from bench import work
from bench.load import Run, load, milliseconds, request, run_async
from bench.processes import umpire
from bench.rosters import PARAGRAPH, roster_of
from umpire import Malformed, Umpire
from umpire.rosters.limits import MAX_UPLOAD

SECONDS = 4
MAX_P99 = 50  # In milliseconds.


def run() -> bool:
    dice = _most_dice()
    roster = roster_of(MAX_UPLOAD - 100_000, PARAGRAPH)
    heavy = {
        "nothing": None,
        f"odds of {dice}d20": (_odds(dice, number) for number in count()),
        f"imports of {len(roster) / 1e6:.0f} MB": repeat(request("/v1/rosters?ruleset=coc-40k", roster)),
    }
    print(f"{'Beside':24}{'read p50':>10}{'p99 ms':>8}{'roll p50':>10}{'p99 ms':>8}{'heavy done':>12}{'MB':>6}")
    worst = 0.0
    with umpire() as server:
        for name, requests in heavy.items():
            reads, rolls, *others = run_async(_together(server.port, requests))
            times = "".join(
                f"{milliseconds(each.latencies, 0.5):10.1f}{milliseconds(each.latencies, 0.99):8.1f}"
                for each in (reads, rolls)
            )
            print(f"{name:24}{times}{sum(len(each.latencies) for each in others):12}{server.megabytes():6.0f}")
            worst = max(worst, milliseconds(reads.latencies, 0.99))
    print(f"Target: p99 of reads under {MAX_P99} ms.")
    return worst < MAX_P99


async def _together(port: int, heavy) -> list[Run]:
    loads = [load(port, repeat(sent), SECONDS, 1, pause=0.005) for sent in (work.READ, work.REST_ROLL)]
    runs = await asyncio.gather(*loads, *([load(port, heavy, SECONDS, 2)] if heavy else []))
    return [each.check(lambda answer: "errors" not in answer) for each in runs]


def _odds(dice: int, number: int) -> bytes:
    """Spaces make each body new, so that none is answered from the cache."""
    body = b'{"ruleset": "coc-40k", "input": {"expression": "%dd20"}}' % dice
    return request("/v1/odds/roll", body + b" " * number)


def _most_dice() -> int:
    referee, allowed, refused = Umpire(), 1, 10_000
    while refused - allowed > 1:
        middle = (allowed + refused) // 2
        try:
            referee.odds("roll", "coc-40k", {"expression": f"{middle}d20"})
            allowed = middle
        except Malformed:
            refused = middle
    return allowed
