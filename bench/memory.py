"""Resident memory over 100,000 requests that are all different."""

from itertools import count, islice

from bench import work
from bench.load import load, request, run_async
from bench.processes import umpire

REQUESTS = 100_000
READINGS = 5
MAX_MEGABYTES = 200
MAX_GROWTH = 5  # In megabytes, over the last two fifths.


def run() -> bool:
    requests, readings = map(_request, count()), []
    with umpire() as server:
        for _ in range(READINGS):
            sent = run_async(load(server.port, islice(requests, REQUESTS // READINGS), float("inf")))
            sent.check(lambda answer: "errors" not in answer)
            readings.append(server.megabytes())
    print(f"MB after each {REQUESTS // READINGS:,}: {', '.join(f'{each:.0f}' for each in readings)}.")
    print(f"Target: under {MAX_MEGABYTES} MB, and within {MAX_GROWTH} MB over the last three readings.")
    return max(readings) < MAX_MEGABYTES and readings[-1] - readings[-3] < MAX_GROWTH


def _request(number: int) -> bytes:
    """A mix that fills every cache several times over."""
    roll = {"expression": f"{number % 7 + 1}d6+{number}"}
    match number % 20:
        case 0:
            return work.new_query(number)
        case 1 | 2:
            return work.new_body(number)
        case 3:
            return request(f"/v1/search?q=wire+{number}")
        case 4 | 5:
            return request("/v1/odds/roll", {"ruleset": "mayhem-40k", "input": roll})
        case 6 | 7 | 8 | 9:
            return request("/graphql", {"query": work.ROLL, "variables": {"input": roll}})
        case _:
            return request("/v1/resolve/roll", {"ruleset": "coc-40k", "input": roll, "dice": {"seed": str(number)}})
