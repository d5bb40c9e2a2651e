"""The requests that the server's benchmarks send."""

from bench.load import request

STRATAGEMS = (
    '{ ruleset(id: "mayhem-40k") { stratagems { totalCount nodes { id ref name summary timing phase usage } } } }'
)
ROLL = (
    "mutation ($input: RollInput!) "
    '{ resolveRoll(ruleset: "mayhem-40k", input: $input) '
    "{ status outcome { total } trail { rule text faces } digest } }"
)
VOLLEY = {
    "firer": {"ballisticSkill": 4},
    "weapons": [{"type": "Rapid Fire", "range": 24, "strength": 4, "ap": 5, "count": 10}],
    "distance": 12,
    "target": {"toughness": 4, "models": 10, "save": 3},
}

READ = request("/graphql", {"query": STRATAGEMS})
GRAPHQL_ROLL = request("/graphql", {"query": ROLL, "variables": {"input": {"expression": "2d6"}}})
REST_ROLL = request("/v1/resolve/roll", {"ruleset": "mayhem-40k", "input": {"expression": "2d6"}})
REST_VOLLEY = request("/v1/resolve/shooting", {"ruleset": "mayhem-40k", "input": VOLLEY})


def new_query(number: int) -> bytes:
    """The same read in a text never seen before: it is parsed, validated, priced and run."""
    return request("/graphql", {"query": f"query Q{number} {STRATAGEMS}"})


def new_body(number: int) -> bytes:
    """A known query in a body never seen before: it is run."""
    return request("/graphql", {"query": STRATAGEMS, "extensions": {"number": number}})
