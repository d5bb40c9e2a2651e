"""Receiving a request's body, within limits."""

import asyncio
from collections import Counter
from contextlib import suppress

from starlette.types import Receive

from umpire.api.http.call import LIGHT_BODY, Call
from umpire.api.http.refusals import WrongMediaType
from umpire.wire.errors import TooMany, Unavailable, quoted

MAX_HELD = 80_000_000
MAX_HELD_EACH = 40_000_000
LINGER_SECONDS = 1


def require_json(call: Call) -> None:
    given = call.headers.get(b"content-type", b"")
    media_type = given.partition(b";")[0].strip().lower()
    if media_type != b"application/json" and not media_type.endswith(b"+json"):
        stated = f"not {quoted(given.decode('latin-1'))}" if given else "and this request has none"
        raise WrongMediaType("WRONG_MEDIA_TYPE", f'The Content-Type should be "application/json", {stated}.')


async def discard(receive: Receive) -> None:
    """Let a refused body finish arriving. Closing on it would reset the connection before its sender read why."""
    with suppress(TimeoutError):
        while (await asyncio.wait_for(receive(), LINGER_SECONDS)).get("more_body"):
            pass


class HeldBytes:
    """Counts the bytes of the bodies that are held in one place, from when they arrive until they are answered."""

    def __init__(self) -> None:
        self._held: Counter[str] = Counter()

    def hold(self, call: Call, size: int, most_each: int, most: int) -> None:
        self._held[call.client] += size - call.held
        call.held = size
        if self._held[call.client] > most_each:
            raise TooMany("RATE_LIMITED", "This address is sending too many large bodies at once.")
        if self._held.total() > most:
            raise Unavailable("BUSY", "The server is receiving too many large bodies. Try again shortly.")

    def release(self, call: Call) -> None:
        self._held -= Counter({call.client: call.held})
        call.held = 0


async def receive_body(call: Call, limit: int, in_memory: HeldBytes) -> bytes:
    body = bytearray()
    while not call.received:
        body += await call.next_chunk(limit)
        if len(body) > LIGHT_BODY:
            in_memory.hold(call, len(body), MAX_HELD_EACH, MAX_HELD)
    return bytes(body)
