"""Importing a 500 KB roster, and one ten times as large.

Each is the example roster with its units repeated. It holds no rules text, so 500 KB are 200 units; real ones are 20.
"""

import statistics
import time
from pathlib import Path

from umpire.facade import load_referee
from umpire.rosters.importing import import_roster

EXAMPLE = Path(__file__).parent.parent / "examples" / "rosters" / "dune-patrol.ros"
TARGET_MS = 200
MOST_GROWTH = 13


def roster_of(size: int) -> bytes:
    head, _, rest = EXAMPLE.read_bytes().partition(b"<selections>")
    units, _, tail = rest.rpartition(b"</selections>")
    return head + b"<selections>" + units * -(-size // len(units)) + b"</selections>" + tail


def run() -> bool:
    ruleset = load_referee().library.ruleset("coc-40k")
    per_byte = []
    for size, repeats in ((500_000, 15), (5_000_000, 5)):
        data, times = roster_of(size), []
        for _ in range(repeats):
            start = time.perf_counter()
            army = import_roster(data, ruleset)
            times.append(1000 * (time.perf_counter() - start))
        median = statistics.median(times)
        per_byte.append(median / len(data))
        print(f"{len(data) / 1000:,.0f} KB, {len(army.units):,} units: {median:.0f} ms (median of {repeats})")
    growth = 10 * per_byte[1] / per_byte[0]
    print(f"Ten times the size takes {growth:.1f} times as long. Targets: {TARGET_MS} ms, and {MOST_GROWTH} times.")
    return per_byte[0] * 500_000 < TARGET_MS and growth < MOST_GROWTH
