"""The ASGI application: what every request passes through.

It is one layer, and not a stack of Starlette's middleware. CORS below, routing in `http/routing.py` and gzip in
`http/answers.py` each say why they are our own.
"""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count
from time import perf_counter
from typing import Any

from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.routing import Router
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocket

from umpire.api.declarations import Endpoint, Feature, features
from umpire.api.graphql import GraphQL
from umpire.api.http.answers import Answer, Headers
from umpire.api.http.bodies import HeldBytes, discard, receive_body, require_json
from umpire.api.http.cache import Cache
from umpire.api.http.call import Call
from umpire.api.http.limiter import Proxies
from umpire.api.http.logs import AccessLog, log_failure
from umpire.api.http.refusals import Unexpected
from umpire.api.http.routing import Routes, handle
from umpire.api.service import Service
from umpire.api.settings import Settings
from umpire.facade import load_referee
from umpire.wire.errors import UmpireError

CACHE_BYTES = 24_000_000
ENTRY_BYTES = 1500  # What Python takes to hold an answer and its key, beyond their bytes.
UNLIMITED = ("/health", "/ready")

# No cookie is ever read, so any page may call the API. Starlette's CORSMiddleware would change released answers: its
# preflight is a 200 with a body and not a 204, and it sends these headers only to a request with an Origin, so that
# every answer gains `Vary: Origin` and a CDN keeps a copy for each site.
_ALWAYS = [
    (b"access-control-allow-origin", b"*"),
    (b"access-control-expose-headers", b"ETag, Location, Retry-After, X-Request-Id"),
    (b"x-content-type-options", b"nosniff"),
]
_PREFLIGHT = {
    "access-control-allow-methods": "GET, HEAD, POST, DELETE, OPTIONS",
    "access-control-allow-headers": "Authorization, Content-Type, Idempotency-Key, If-None-Match, Last-Event-ID, *",
    "access-control-max-age": "86400",
}


class AnswerCounts:
    """How many of a connection's answers have been started and finished, for `connections.py` to read."""

    started = 0
    finished = 0


def create_app(settings: Settings) -> "App":
    service = Service(load_referee(settings.data), settings)
    return App(service, features(service))


class App:
    def __init__(self, service: Service, features: list[Feature]) -> None:
        self.service = service
        self.graphql = GraphQL(service, features)
        self.answers: Cache[Answer] = Cache(CACHE_BYTES)
        self._routes = Routes([*self.graphql.endpoints, *(each for part in features for each in part.endpoints)])
        self._in_memory = HeldBytes()
        self._log = AccessLog()
        self.connections: set[Any] = set()
        self.proxies = Proxies(service.settings.trusted_proxies)
        self.ids = map(f"{secrets.token_hex(6)}-{{:x}}".format, count(1))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await Router(lifespan=self._lifespan)(scope, receive, send)
        peer = scope.get("client")
        client = self.proxies.client(peer[0] if peer else "", scope["headers"])
        call = Call(self.service, scope, receive, client, next(self.ids))
        if scope["type"] == "websocket":
            transport = await self.graphql.loaded(call)
            return await transport.serve_socket(call, self._path(scope), WebSocket(scope, receive, send))
        started = perf_counter()
        try:
            route, answer = await self._answer(call)
        except ClientDisconnect:
            return None
        finally:
            if call.held:
                self._in_memory.release(call)
        seconds = perf_counter() - started
        counts = scope.get("state", {}).get("answer_counts") or AnswerCounts()
        counts.started += 1
        headers = [*_ALWAYS, (b"x-request-id", call.request_id.encode())]
        if isinstance(answer, Answer):
            status, own, body = answer.render(call.headers, conditional=scope["method"] != "POST")
            self._note(call, route, status, seconds)
            await send({"type": "http.response.start", "status": status, "headers": own + headers})
            if status >= 400 and scope["method"] == "POST" and not call.received:
                await send({"type": "http.response.body", "body": body, "more_body": True})
                await discard(receive)
                body = b""
            await send({"type": "http.response.body", "body": b"" if scope["method"] == "HEAD" else body})
        else:
            self._note(call, route, answer.status_code, seconds)
            await _stream(answer, call, headers, receive, send)
        counts.finished += 1
        return None

    def _note(self, call: Call, route: str, status: int, seconds: float) -> None:
        self.service.metrics.count(call.scope["method"], route, status, seconds)
        if self.service.settings.access_log:
            self._log.add(call.request_id, call.client, call.scope["method"], route, status, seconds)

    async def _answer(self, call: Call) -> tuple[str, Answer | Response]:
        """The route as it was declared, and its answer."""
        path, method, route = self._path(call.scope), call.scope["method"], ""
        try:
            # A page cannot read a refused preflight, so it would never learn how long to wait.
            if method == "OPTIONS":
                return route, Answer(b"", status=204, headers=_PREFLIGHT)
            if path not in UNLIMITED:
                self.service.requests.take(call.client)
            endpoint = self._routes.find(call, path)
            route = endpoint.path
            if endpoint.body:
                require_json(call)
            if endpoint.streamed:
                return route, await handle(endpoint, call)
            if endpoint.body or endpoint.upload:
                call.body = await receive_body(call, endpoint.max_body, self._in_memory)
            return route, await self._cached(endpoint, call, path)
        except UmpireError as refusal:
            return route, Answer.for_refusal(refusal, call.request_id)
        except ClientDisconnect:
            raise
        except Exception as error:
            log_failure(error, call.request_id)
            return route, Answer.for_refusal(Unexpected(call.request_id), call.request_id)

    async def _cached(self, endpoint: Endpoint, call: Call, path: str) -> Answer | Response:
        accepted, media_type = call.headers.get(b"accept", b""), call.headers.get(b"content-type", b"")
        key = (endpoint.method, path, call.scope["query_string"], accepted, media_type, call.body)
        if kept := self.answers.get(key):
            self.service.metrics.cache_hits.inc()
            return kept
        answer = await handle(endpoint, call)
        if isinstance(answer, Answer) and answer.public:
            # A third more leaves room for the compressed copy.
            self.answers.put(key, answer, len(answer.body) * 4 // 3 + sum(map(len, key)) + ENTRY_BYTES)
        return answer

    def _path(self, scope: Scope) -> str:
        """A proxy may pass the prefix on, or strip it."""
        path: str = scope["path"]
        prefix = self.service.settings.root_path
        return (path[len(prefix) :] or "/") if prefix and f"{path}/".startswith(f"{prefix}/") else path

    @asynccontextmanager
    async def _lifespan(self, _: object) -> AsyncIterator[None]:
        async with self.service.running():
            yield
            self._log.flush()


async def _stream(response: Response, call: Call, headers: Headers, receive: Receive, send: Send) -> None:
    response.raw_headers += headers
    try:
        await response(call.scope, receive, send)
    except (ClientDisconnect, UmpireError):
        pass  # The connection is broken off, so that half a file does not pass for a whole one.
    except Exception as error:
        log_failure(error, call.request_id)
