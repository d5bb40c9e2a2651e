"""A matrix of two 2,000-point armies against its cells asked one by one, and ten times the cells.

The armies are drawn at random, and no two units are alike, so no cell is a copy of another. Each figure is the server's
processor time, over REST. No answer comes from its cache: it keeps no comparison, and is asked no odds twice.
"""

import json
import statistics
from collections.abc import Iterable
from random import Random

from bench.load import answer, load, request, run_async
from bench.processes import Server, umpire
from tests.analysis.armies import army, random_army

POINTS = 2000
RUNS = 3
PAIRS = 8
MAX_SHARE = 1 / 2
TIMES = 10
GAMES = [(ruleset, operation) for ruleset in ("mayhem-40k", "coc-40k") for operation in ("shooting", "close-combat")]


def run() -> bool:
    random, met = Random(1), True
    with umpire() as server:

        def imported(ruleset: str) -> dict:
            return answer(server.port, request(f"/v1/rosters?ruleset={ruleset}", random_army(random, POINTS)))

        for ruleset, operation in GAMES:
            whole, single, cells = [], [], []
            for _ in range(PAIRS + 1):
                body = {"ruleset": ruleset, "operation": operation}
                body |= {"attacker": imported(ruleset), "defender": imported(ruleset)}
                seconds, [matrix] = _timed(server, [request("/v1/compare", body)])
                inputs = [cell["input"] for cell in json.loads(matrix)["cells"] if cell["input"]]
                singles = [request(f"/v1/odds/{operation}", {"ruleset": ruleset, "input": each}) for each in inputs]
                whole.append(seconds)
                single.append(_timed(server, singles)[0])
                cells.append(len(inputs))
            # The first run loads the ruleset.
            ours, theirs, count = (statistics.mean(each[1:]) for each in (whole, single, cells))
            print(
                f"{ruleset}, {operation}: {count:.0f} cells in {ours * 1000:.0f} ms of CPU, "
                f"against {theirs * 1000:.0f} ms one by one: {ours / theirs:.2f}."
            )
            met &= ours <= MAX_SHARE * theirs
        print(f"Target: at most {MAX_SHARE:.2f}. Each is the mean of {PAIRS} pairs of armies.")

        body = {"ruleset": "mayhem-40k", "defender": imported("mayhem-40k")}
        attackers = [imported("mayhem-40k") for _ in range(TIMES)]
        before = server.megabytes()
        everyone = army(*(unit for each in attackers for unit in each["units"]))
        small = large = float("inf")
        for _ in range(RUNS):
            seconds = _timed(server, [request("/v1/compare", body | {"attacker": each}) for each in attackers])[0]
            small = min(small, seconds / TIMES)
            seconds, [matrix] = _timed(server, [request("/v1/compare", body | {"attacker": everyone})])
            large = min(large, seconds)
        print(
            f"{TIMES} times the cells ({len(json.loads(matrix)['cells']):,}) take {large * 1000:.0f} ms of CPU, "
            f"{large / small:.1f} times as long (best of {RUNS}). Target: at most {TIMES}."
        )
        after = server.megabytes()
        print(f"That answer is {len(matrix) / 1e6:.1f} MB. The server had {before:.0f} MB before, {after:.0f} after.")

        armies = {"ruleset": "mayhem-40k", "army": attackers[0], "opponent": body["defender"]}
        print(f"Pricing every stratagem: {_timed(server, [request('/v1/stratagem-worth', armies)])[0]:.1f} s of CPU.")
    return met and large <= TIMES * small


def _timed(server: Server, requests: Iterable[bytes]) -> tuple[float, list[bytes]]:
    before = server.cpu_seconds()
    sent = run_async(load(server.port, iter(requests), float("inf"), connections=1))
    seconds = server.cpu_seconds() - before
    return seconds, sent.check(lambda answer: answer["ruleset"]).bodies
