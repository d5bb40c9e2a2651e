"""How soon the server is ready, and its memory once everything has been used."""

from statistics import median

from graphql import get_introspection_query

from bench import work
from bench.load import answer, request
from bench.processes import umpire

STARTS = 5
MAX_SECONDS = 2
MAX_MEGABYTES = 120


def run() -> bool:
    seconds = []
    for _ in range(STARTS):
        with umpire() as server:
            seconds.append(server.ready_seconds)
    with umpire() as server:
        at_first = server.megabytes()
        _use_everything(server.port)
        in_use = server.megabytes()
    spread = f"{min(seconds):.2f} to {max(seconds):.2f}"
    print(f"Ready in {median(seconds):.2f} s, the median of {STARTS} starts ({spread}). Target: under {MAX_SECONDS} s.")
    print(f"Resident: {at_first:.0f} MB when ready, {in_use:.0f} MB once everything has been used.")
    print(f"Target: under {MAX_MEGABYTES} MB.")
    return median(seconds) < MAX_SECONDS and in_use < MAX_MEGABYTES


def _use_everything(port: int) -> None:
    """Every operation, the bundles, search, introspection and a match."""
    for ruleset in ("mayhem-40k", "coc-40k"):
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
