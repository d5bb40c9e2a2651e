"""Importing a 500 KB roster, and one ten times as large.

Each is the example roster with its units repeated. Most of a real roster is the text of its rules, so the targets are
for one that has a paragraph on each selection. A bare one, with three times the units in the same bytes, is timed too.
"""

import re
import statistics
import time
from pathlib import Path

from umpire.facade import load_referee
from umpire.rosters.importing import import_roster
from umpire.rulebook.ruleset import Ruleset

EXAMPLE = Path(__file__).parent.parent / "examples" / "rosters" / "dune-patrol.ros"
PARAGRAPH = b"<customNotes>" + b"The unit may re-roll this, once in each game. " * 26 + b"</customNotes>"
TARGET_MS = 200
MOST_GROWTH = 13


def roster_of(size: int, text: bytes) -> bytes:
    head, _, rest = EXAMPLE.read_bytes().partition(b"<selections>")
    units, _, tail = rest.rpartition(b"</selections>")
    units = re.sub(b"(?=</selection>)", text, units)
    return head + b"<selections>" + units * -(-size // len(units)) + b"</selections>" + tail


def milliseconds(label: str, data: bytes, ruleset: Ruleset, repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        army = import_roster(data, ruleset)
        times.append(1000 * (time.perf_counter() - start))
    median = statistics.median(times)
    print(f"{label}, {len(data) / 1000:,.0f} KB, {len(army.units):,} units: {median:.0f} ms (median of {repeats})")
    return median


def run() -> bool:
    ruleset = load_referee().library.ruleset("coc-40k")
    small, large = roster_of(500_000, PARAGRAPH), roster_of(5_000_000, PARAGRAPH)
    quick = milliseconds("With text", small, ruleset, 15)
    slow = milliseconds("With text", large, ruleset, 5)
    milliseconds("Bare", roster_of(500_000, b""), ruleset, 5)
    growth = slow / quick * 10 * len(small) / len(large)
    print(f"Ten times the size takes {growth:.1f} times as long. Targets: {TARGET_MS} ms, and {MOST_GROWTH} times.")
    return quick < TARGET_MS and growth < MOST_GROWTH
