"""Importing a 500 KB roster, and one ten times as large.

Each is the example roster with its units repeated. Most of a real roster is the text of its rules, so one has a
paragraph on each selection. A bare one, with more than twice the units in the same bytes, has the same target.
"""

import re
import statistics
import time
from pathlib import Path

from umpire.facade import load_referee
from umpire.rosters.importing import import_roster

EXAMPLE = Path(__file__).parent.parent / "examples" / "rosters" / "dune-patrol.ros"
PARAGRAPH = b"<customNotes>" + b"The unit may re-roll this, once in each game. " * 26 + b"</customNotes>"
REPEATS = 5
TARGET_MS = 200
MOST_GROWTH = 13


def roster_of(size: int, text: bytes) -> bytes:
    head, _, rest = EXAMPLE.read_bytes().partition(b"<selections>")
    units, _, tail = rest.rpartition(b"</selections>")
    units = re.sub(b"(?=</selection>)", text, units)
    return head + b"<selections>" + units * -(-size // len(units)) + b"</selections>" + tail


def run() -> bool:
    ruleset = load_referee().library.ruleset("coc-40k")
    rosters = roster_of(500_000, PARAGRAPH), roster_of(5_000_000, PARAGRAPH), roster_of(500_000, b"")
    units = [len(import_roster(data, ruleset).units) for data in rosters]
    times: list[list[float]] = [[] for _ in rosters]
    # In turns, and by processor time, so that other work on the machine tells on none of them more than the rest.
    for _ in range(REPEATS):
        for data, taken in zip(rosters, times, strict=True):
            # A small one is imported ten times over, so that it pays its share of garbage collection.
            count, start = round(len(rosters[1]) / len(data)), time.process_time()
            for _ in range(count):
                import_roster(data, ruleset)
            taken.append(1000 * (time.process_time() - start) / count)
    medians = [statistics.median(taken) for taken in times]
    for label, data, count, median in zip(("With text", "With text", "Bare"), rosters, units, medians, strict=True):
        print(f"{label}, {len(data) / 1000:,.0f} KB, {count} units: {median:.0f} ms of CPU (median of {REPEATS})")
    growth = medians[1] / medians[0] * 10 * len(rosters[0]) / len(rosters[1])
    print(f"Ten times the size takes {growth:.1f} times as long. Targets: {TARGET_MS} ms, and {MOST_GROWTH} times.")
    return max(medians[0], medians[2]) < TARGET_MS and growth < MOST_GROWTH
