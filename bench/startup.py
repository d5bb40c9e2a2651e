"""How soon the server is ready, beside release 1.0.0, and its memory once everything has been used."""

import sys
from statistics import median

from graphql import get_introspection_query

from bench import work
from bench.load import answer, request
from bench.processes import started, umpire
from bench.release import checked_out

STARTS = 7
MAX_RATIO = 1.25
MAX_MEGABYTES = 150


def run() -> bool:
    with checked_out() as folder:
        release = ("env", f"PYTHONPATH={folder}/service", sys.executable, "-m", "umpire", "serve", "--rate-limit", 0)
        servers = {"Now": umpire, "Release 1.0.0": lambda: started(*release, "--port")}
        seconds = {name: [] for name in servers}
        for _ in range(STARTS):
            for name, start in servers.items():
                with start() as server:
                    seconds[name].append(server.ready_seconds)
    for name, each in seconds.items():
        print(f"{name}: ready in {median(each):.2f} s, the median of {STARTS} ({min(each):.2f} to {max(each):.2f}).")
    now, then = map(median, seconds.values())
    print(f"That is {now / then:.2f} times as long as the release. Target: at most {MAX_RATIO}.")
    with umpire() as server:
        at_first = server.megabytes()
        _use_everything(server.port)
        in_use = server.megabytes()
    print(f"Resident: {at_first:.0f} MB when ready, {in_use:.0f} MB once everything has been used.")
    print(f"Target: under {MAX_MEGABYTES} MB.")
    return now / then <= MAX_RATIO and in_use < MAX_MEGABYTES


def _use_everything(port: int) -> None:
    """Every operation, the bundles, search, introspection and a match, with the games in both their versions."""
    for ruleset in ("mayhem-40k", "coc-40k", "mayhem-40k@1.0.0", "coc-40k@1.0.0"):
        for operation in answer(port, request(f"/v1/rulesets/{ruleset}/operations"))["items"]:
            for example in operation["examples"][:1]:
                body = {"ruleset": ruleset, "input": example["input"], "dice": {"faces": example["faces"]}}
                answer(port, request(f"/v1/resolve/{operation['name']}", body))
        answer(port, request(f"/v1/rulesets/{ruleset}/bundle"))
    players = [{"name": "Ada"}, {"name": "Bo"}]
    for sent in (
        work.READ,
        request("/graphql", {"query": get_introspection_query()}),
        request("/v1/search?q=razorwire"),
        request("/v1/matches", {"ruleset": "mayhem-40k", "players": players, "points": 1500}),
    ):
        answer(port, sent)
