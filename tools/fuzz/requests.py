"""Fuzzing what clients send: an HTTP request, a GraphQL query, a call to an assistant's tool.

The application is called in this process, with no socket.
"""

import asyncio
import json
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from random import Random
from urllib.parse import quote, unquote

from graphql import build_schema

from tests.api.graphql.queries import Query
from tests.api.graphql.test_execution import plays, readings
from tests.support import COC, MAYHEM, ROOT, referee
from tools.fuzz import seeds
from tools.fuzz.mutating import NEXT_FILE, encoded
from umpire.api.app import App
from umpire.api.declarations import features
from umpire.api.mcp.tools import call
from umpire.api.service import Service
from umpire.api.settings import Settings
from umpire.wire.documents import canonical, plain, read_json
from umpire.wire.errors import UmpireError

_READS = (
    "/v1/search?q=can+a+pinned+unit+shoot&ruleset=coc-40k&kind=RULE&limit=3",
    "/v1/search?q=razorwire",
    "/v1/rulesets?limit=2&cursor=WyJjb2MiXQ",
    "/v1/rulesets/mayhem-40k@1.0.0/stratagems?usableIn=SHOOTING&standing=true&limit=2",
    "/v1/rulesets/coc-40k/rules?special=true&effect=TRIGGER&reminder=MOVEMENT&limit=2",
    "/v1/rulesets/coc-40k/operations/roll",
    "/v1/records/wh40k-5e/dice?ruleset=mayhem-40k",
    "/schemas/verdict.json",
)
_HEADERS = 'accept: text/csv;q=0.9, application/json\naccept-encoding: gzip;q=1, br\nif-none-match: W/"a", "b"'


def http(data: bytes) -> None:
    """A path on one line and headers on the next. With a body it is a POST."""
    head, _, body = data.partition(NEXT_FILE)
    target, *lines = head.split(b"\n")
    headers = {name.strip().lower(): value.strip() for name, _, value in (line.partition(b":") for line in lines)}
    _send(target, headers, body)


def http_seeds() -> Iterator[bytes]:
    yield from (f"{path}\n{_HEADERS}".encode() + NEXT_FILE for path in _READS)
    for attack in _comparisons():
        yield f"/v1/compare\ncontent-type: application/json\n{_HEADERS}".encode() + NEXT_FILE + encoded(attack)


def graphql(data: bytes) -> None:
    """A query, then its variables."""
    query, _, variables = data.partition(NEXT_FILE)
    body = b'{"query":%s,"variables":%s}' % (encoded(query.decode(errors="replace")), variables or b"{}")
    _send(b"/graphql", {b"content-type": b"application/json"}, body)


def graphql_seeds() -> Iterator[bytes]:
    schema, random = build_schema((ROOT / "schema/schema.graphql").read_text(encoding="utf-8")), Random(0)
    for operation, roots in (("query", readings()), ("mutation", plays())):
        for query in (Query(schema, random, operation, roots) for _ in range(30)):
            yield query.text.encode() + NEXT_FILE + encoded(query.variables)


def tool(data: bytes) -> None:
    """A tool's name, then its arguments."""
    name, _, text = data.partition(NEXT_FILE)
    with suppress(UmpireError):
        arguments = read_json(text)
        # An army that is given as text is the path of a file, and the fuzzer is to open none.
        if isinstance(arguments, dict) and not any(isinstance(arguments.get(each), str) for each in _ARMIES):
            canonical(plain(call(referee(), name.decode(errors="replace"), arguments)))


_ARMIES = ("attacker", "defender")


def tool_seeds() -> Iterator[bytes]:
    roll = {"operation": "roll", "ruleset": MAYHEM, "input": {"expression": "2d6"}}
    receipt = json.loads(next(seeds.receipts()))
    calls = [
        ("search", {"query": "when does the game end?", "ruleset": MAYHEM, "kind": "TABLE", "limit": 3}),
        ("record", {"ref": "mayhem-40k/ambush", "ruleset": MAYHEM}),
        ("operations", {"ruleset": COC}),
        ("operation_schema", {"operation": "game-length", "ruleset": MAYHEM}),
        ("resolve", roll | {"dice": {"faces": [1, 2]}}),
        ("odds", roll),
        ("verify", {"receipt": receipt}),
        ("verify", {"receipt": json.dumps(receipt)}),
        *(("compare", attack | {"brief": True}) for attack in _comparisons()),
    ]
    return (name.encode() + NEXT_FILE + encoded(arguments) for name, arguments in calls)


def _comparisons() -> Iterator[dict[str, object]]:
    first, *others = seeds.armies_of_one_unit()
    variants = [{"name": "far", "distance": 20, "coverSave": 5}, {"name": "old", "ruleset": f"{COC}@1.0.0"}]
    for army, operation in zip(others, ("shooting", "close-combat") * 2, strict=False):
        yield {"ruleset": COC, "attacker": army, "defender": first, "operation": operation, "variants": variants}


@cache
def _application() -> tuple[App, asyncio.Runner]:
    service = Service(referee(), Settings(rate_limit=0, access_log=False))
    return App(service, [each for each in features(service) if each.name != "Matches"]), asyncio.Runner()


def _send(target: bytes, headers: dict[bytes, bytes], body: bytes) -> None:
    path, _, query = target.partition(b"?")
    scope = {
        "type": "http",
        "method": "POST" if body else "GET",
        "path": unquote(quote(path, safe="/%")),
        "query_string": query,
        "headers": [*(headers | {b"content-length": b"%d" % len(body)}).items()],
    }
    arriving, sent = asyncio.Queue(), []
    arriving.put_nowait({"type": "http.request", "body": body})

    async def send(message: dict) -> None:
        sent.append(message)

    application, runner = _application()
    runner.run(application(scope, arriving.get, send))
    answer = b"".join(message.get("body", b"") for message in sent)
    assert sent[0]["status"] < 500, answer
    assert b'"INTERNAL_ERROR"' not in answer, answer
