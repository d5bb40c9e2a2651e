"""`umpire verify` on JSON Lines: receipts a second on one core, and memory as the file grows.

The receipts are the requests of a conformance suite, so every operation has its turn, legal and illegal. The command is
run on a small file and a large one, and the rate is taken from the difference, which leaves out its start.
"""

import json
import subprocess
import sys
import tempfile
from itertools import islice
from pathlib import Path

from umpire.authoring.vectors import Suite
from umpire.facade import load_referee

SMALL, LARGE = 2_000, 20_000
TARGET_RATE = 2_000
MAX_GROWTH_MB = 5

# A child's peak memory starts from its parent's, so a small process stands between this one and the command.
MEASURED = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run([sys.executable, "-m", "umpire", "verify", sys.argv[1]], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
megabytes = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(time.perf_counter() - started, used.ru_utime + used.ru_stime, megabytes)
"""


def write_receipts(small: Path, large: Path) -> None:
    referee = load_referee()
    with small.open("w") as few, large.open("w") as many:
        for index, vector in enumerate(islice(Suite(referee, "bench"), LARGE)):
            request = {name: vector[name] for name in ("ruleset", "input", "dice")}
            line = json.dumps(referee.resolve(vector["operation"], request)) + "\n"
            for file in (few, many) if index < SMALL else (many,):
                file.write(line)


def measured(file: Path) -> list[float]:
    """Seconds by the clock, seconds of CPU, and peak megabytes."""
    return [float(each) for each in subprocess.check_output([sys.executable, "-c", MEASURED, file]).split()]


def run() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder, "small.jsonl"), Path(folder, "large.jsonl")
        write_receipts(small, large)
        size = large.stat().st_size
        few, many = measured(small), measured(large)
    by_clock, by_cpu = ((LARGE - SMALL) / (many[each] - few[each]) for each in (0, 1))
    print(f"{LARGE:,} receipts of {size / LARGE:,.0f} bytes on average, in {many[0]:.1f} s with the start")
    print(f"{by_cpu:,.0f} receipts a second of CPU (target {TARGET_RATE:,}), {by_clock:,.0f} by the clock")
    print(f"peak memory {few[2]:.1f} MB for {SMALL:,} and {many[2]:.1f} MB for {LARGE:,}")
    return by_cpu >= TARGET_RATE and many[2] - few[2] < MAX_GROWTH_MB
