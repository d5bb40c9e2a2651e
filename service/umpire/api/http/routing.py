"""From an address to its endpoint, and from the endpoint's handler to an answer.

Starlette compiles the patterns, but its Router would change released answers: a path that ends in a slash is redirected
and not served, and its 404 and 405 are plain text, with no suggestion and without OPTIONS in `Allow`. With ours in
their place, all that is left of it is trying some 250 routes in turn. That adds 120 µs, to a roll that takes 150 and a
kept answer that takes 15.
"""

import re
from collections.abc import Iterable
from typing import Any

from starlette.responses import Response
from starlette.routing import compile_path

from umpire.api.declarations import CSV, JSON, Endpoint, Keep
from umpire.api.http.answers import FRESH, IMMUTABLE, NO_STORE, Answer
from umpire.api.http.call import Call
from umpire.api.http.refusals import WrongMethod
from umpire.wire.errors import NotFound, did_you_mean, quoted
from umpire.wire.model import Model


class NoParameters(Model):
    """The query string of an endpoint that takes none."""


class Routes:
    def __init__(self, endpoints: Iterable[Endpoint]) -> None:
        paths: dict[str, dict[str, Endpoint]] = {}
        for endpoint in endpoints:
            paths.setdefault(endpoint.path, {})[endpoint.method] = endpoint
            if endpoint.method == "GET":
                paths[endpoint.path]["HEAD"] = endpoint
        self._exact = {path: methods for path, methods in paths.items() if "{" not in path}
        self._patterns = [(_pattern(methods), methods) for path, methods in paths.items() if "{" in path]

    def find(self, call: Call, path: str) -> Endpoint:
        methods = self._exact.get(path) or self._matched(call, path.removesuffix("/"))
        endpoint = methods.get(call.scope["method"])
        if endpoint is None:
            allowed = ", ".join([*methods, "OPTIONS"])
            raise WrongMethod(f"{quoted(path)} takes {allowed}.", allowed)
        return endpoint

    def _matched(self, call: Call, path: str) -> dict[str, Endpoint]:
        if path in self._exact:
            return self._exact[path]
        for pattern, methods in self._patterns:
            if found := pattern.fullmatch(path):
                call.path = found.groupdict()
                return methods
        hint = did_you_mean(path, self._near(path, call.scope["method"]))
        raise NotFound("UNKNOWN_PATH", f"There is nothing at {quoted(path)}.{hint}")

    def _near(self, path: str, method: str) -> list[str]:
        """The paths that take the method, with this one's own segments in place of their parameters."""
        given = path.split("/")
        known = [methods[method].path.split("/") for _, methods in self._patterns if method in methods]
        filled = [
            "/".join(mine if "{" in part else part for part, mine in zip(parts, given, strict=True))
            for parts in known
            if len(parts) == len(given)
        ]
        return [*filled, *(exact for exact, methods in self._exact.items() if method in methods)]


def _pattern(methods: dict[str, Endpoint]) -> re.Pattern[str]:
    endpoint = next(iter(methods.values()))
    return compile_path(endpoint.path[:-1] + ":path}" if endpoint.open_ended else endpoint.path)[0]


async def handle(endpoint: Endpoint, call: Call) -> Answer | Response:
    # Pages and files ignore what browsers and trackers add to an address.
    if endpoint.query or (endpoint.name and call.scope["query_string"]):
        call.query = call.read_query(endpoint.query or NoParameters)
    if not endpoint.is_async:
        return await call.work(lambda: _answer(endpoint, call, endpoint.handler(call)), heavy=endpoint.heavy)
    if endpoint.body and not endpoint.streamed:
        await call.work(lambda: call.document)
    return _answer(endpoint, call, await endpoint.handler(call))


def _answer(endpoint: Endpoint, call: Call, result: Any) -> Answer | Response:
    if isinstance(result, Response):
        return result
    if not isinstance(result, Answer):
        cache = (
            NO_STORE
            if endpoint.keep is not Keep.ANSWER
            else IMMUTABLE
            if endpoint.immutable and call.pinned_rulesets
            else FRESH
        )
        if endpoint.csv and call.preference(CSV) > call.preference(JSON):
            sheet = endpoint.csv(result.as_json() if isinstance(result, Model) else result)
            result = Answer(sheet.encode(), f"{CSV}; charset=utf-8", status=endpoint.status, cache=cache)
        else:
            result = Answer.json(result, status=endpoint.status, cache=cache)
    answer: Answer = result
    return answer.precompressed(call.headers)
