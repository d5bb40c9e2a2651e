"""One request, as its handler sees it."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Iterable
from typing import Any, TypeVar
from urllib.parse import parse_qsl

from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope

from umpire.api.http.refusals import WrongMediaType
from umpire.api.service import Service
from umpire.api.shapes import unwrapped
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import Json, read_json
from umpire.wire.errors import Malformed, TooLarge, Unavailable, Unreadable, pointer, quoted
from umpire.wire.model import Model

T = TypeVar("T")

LIGHT_BODY = 16_000
HEAVY_BODY = 200_000
MAX_VALUES = 600_000
MAX_PARAMETERS = 50

_INTEGER = re.compile(r"(-?[0-9]{1,15})(\.0+)?")
_FLAGS = {"true": True, "false": False}


class Call:
    body = b""
    path: dict[str, str] = {}
    """The parameters in the path."""
    query: Any = None
    """The query string, read as the endpoint's `query` model."""
    connection_params: Json = None
    """Over a WebSocket, the payload of `connection_init`."""
    received = False
    """True once all of its body has arrived."""
    held = 0
    """The bytes of its body that count against a limit on those that are held."""
    pinned_rulesets = 0
    """How many times a ruleset was asked for by its exact version."""
    _document: Json = None
    _size = 0

    def __init__(self, service: Service, scope: Scope, receive: Receive, client: str, request_id: str) -> None:
        self.service = service
        self.scope = scope
        self._receive = receive
        self.client = client
        self.request_id = request_id
        self.headers: dict[bytes, bytes] = dict(scope["headers"])

    def header(self, name: str) -> str | None:
        value = self.headers.get(name.lower().encode())
        return None if value is None else value.decode("latin-1")

    def preference(self, media_type: str) -> tuple[float, int]:
        """How much `Accept` wants a media type that it names: by its weight, and then the earlier the more."""
        found = re.search(rf"{media_type}\b(?:[^,]*;\s*q=(\d(?:\.\d*)?))?", (self.header("accept") or "").lower())
        return (float(found[1] or 1), -found.start()) if found else (0, 0)

    @property
    def bearer(self) -> str | None:
        """The token in `Authorization`. Over a WebSocket, that may be a key of `connection_init`."""
        given = self.connection_params if isinstance(self.connection_params, dict) else {}
        value = given.get("Authorization") or given.get("authorization") or self.header("authorization") or ""
        scheme, _, token = str(value).strip().partition(" ")
        return token.strip() if scheme.lower() == "bearer" else None

    async def next_chunk(self, limit: int) -> bytes:
        if self.headers.get(b"content-encoding", b"identity").lower() != b"identity":
            raise WrongMediaType("WRONG_MEDIA_TYPE", "Send the body as it is, with no Content-Encoding.")
        if int(self.headers.get(b"content-length", 0)) <= limit:
            message = await self._receive()
            if message["type"] == "http.disconnect":
                raise ClientDisconnect
            self.received = not message.get("more_body")
            chunk: bytes = message.get("body", b"")
            self._size += len(chunk)
            if self._size <= limit:
                return chunk
        raise TooLarge("TOO_LARGE", f"The body is larger than the limit of {limit:,} bytes.")

    async def wait_for_disconnect(self) -> None:
        """Wait until the client has gone. A WebSocket cancels its operations itself."""
        if self.scope["type"] == "websocket":
            await asyncio.Future()
        while (await self._receive())["type"] != "http.disconnect":
            pass

    @property
    def document(self) -> Json:
        """The body as JSON. Its values are counted first, since an empty list takes 30 times its size in memory."""
        # On Python 3.11 `cached_property` has one lock for all calls, so a large body would hold up the others.
        if self._document is None:
            if len(self.body) > MAX_VALUES and sum(map(self.body.count, (b",", b"[", b"{"))) > MAX_VALUES:
                raise TooLarge("TOO_LARGE", f"The body has more than {MAX_VALUES:,} commas and opening brackets.")
            self._document = read_json(self.body)
        return self._document

    def ruleset(self, name: str) -> Ruleset:
        self.pinned_rulesets += "@" in name
        return self.service.referee.library.ruleset(name)

    def work(self, job: Callable[[], T], *, heavy: bool = False, large: bool = False) -> Awaitable[T]:
        """Compute something without stalling other requests. It may run on another thread, or be begun twice."""
        return self.service.workload.run(
            self.client, job, heavy=heavy or len(self.body) > HEAVY_BODY, large=large or len(self.body) > LIGHT_BODY
        )

    async def work_in_steps(self, steps: Iterable[T]) -> list[T]:
        """Collect what a long job yields, in turns with other heavy work, for as long as the answer is wanted."""
        leaving = asyncio.create_task(self.wait_for_disconnect())

        def check() -> None:
            if leaving.done():
                raise ClientDisconnect
            if self.service.closing:
                raise Unavailable("NOT_READY", "The server is shutting down.")

        try:
            return await self.service.workload.run_in_steps(self.client, steps, check)
        finally:
            leaving.cancel()

    def parameters(self) -> dict[str, str]:
        """The query string as it was sent."""
        try:
            text = self.scope["query_string"].decode()
            pairs = parse_qsl(text, keep_blank_values=True, errors="strict", max_num_fields=MAX_PARAMETERS)
        except UnicodeDecodeError:
            raise Unreadable("INVALID_ENCODING", "The query string is not valid UTF-8.") from None
        except ValueError:
            raise Malformed.at("", "TOO_LONG", f"There are more than {MAX_PARAMETERS} query parameters.") from None
        found: dict[str, str] = {}
        for name, value in pairs:
            if name in found:
                raise Malformed.at(pointer(name), "DUPLICATE_KEY", f"The parameter {quoted(name)} is given twice.")
            found[name] = value
        return found

    def read_query(self, model: type[Model]) -> Model:
        kinds = {field.alias: unwrapped(field.annotation)[0] for field in model.model_fields.values()}
        return model.read({name: _typed(text, kinds.get(name)) for name, text in self.parameters().items()})


def _typed(text: str, kind: object) -> Json:
    """A parameter as the JSON that its field expects. What is not that stays text, for the model to refuse."""
    if kind is bool:
        return _FLAGS.get(text.lower(), text)
    return int(whole[1]) if kind is int and (whole := _INTEGER.fullmatch(text)) else text
