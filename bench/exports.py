"""The memory that exporting and verifying the largest match takes, beside that of a short one.

Both seats roll 1000D6 until their shares of the log are full.
"""

import json
from itertools import repeat
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.load import answer, load, request, run_async
from bench.processes import umpire
from bench.seat import Seat
from bench.verify import measured

BATCH = 50
MAX_GROWTH_MB = 20


def run() -> bool:
    peaks = []
    with umpire() as server, TemporaryDirectory() as folder:
        port, file = server.port, Path(folder, "match.json")
        for is_full in (False, True):
            export = _played(port, is_full)
            file.write_bytes(export)
            before = server.cpu_seconds()
            verdict = json.loads(_body(port, request("/v1/verify", export)))
            if not verdict["valid"]:
                raise SystemExit(f"An export did not verify: {verdict['problems']}")
            _, seconds, offline = measured(file)
            peaks.append((server.peak_megabytes(), offline))
            print(
                f"{len(export) / 1e6:.1f} MB: the server takes {server.cpu_seconds() - before:.1f} s of CPU and peaks "
                f"at {server.peak_megabytes():.0f} MB, `umpire verify` {seconds:.1f} s and {offline:.0f} MB."
            )
    print(f"Target: neither peak grows by {MAX_GROWTH_MB} MB.")
    return all(large - small < MAX_GROWTH_MB for small, large in zip(*peaks, strict=True))


def _played(port: int, is_full: bool) -> bytes:
    first = Seat(port)
    for seat in (first, first.opponent):
        roll = seat.action("roll", {"expression": "1000D6"})
        while run_async(load(port, repeat(roll, BATCH), 600, 1)).statuses[200] == BATCH and is_full:
            pass
    answer(port, first.action("concede", {}))
    return _body(port, first.request("/export"))


def _body(port: int, sent: bytes) -> bytes:
    return run_async(load(port, iter([sent]), 600, 1)).bodies[0]
