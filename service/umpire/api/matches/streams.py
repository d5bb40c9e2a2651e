"""An answer that is sent a piece at a time."""

import asyncio
from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing

from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from umpire.api.http.answers import NO_STORE
from umpire.api.http.call import Call
from umpire.wire.errors import UmpireError

EVENT_STREAM = "text/event-stream"


class Stream(Response):
    """Unlike Starlette's own, it notices at once that a silent stream's client has gone, and frees its place."""

    def __init__(
        self, call: Call, first: bytes, rest: AsyncGenerator[bytes], media_type: str, headers: Mapping[str, str]
    ) -> None:
        self._call, self._first, self._rest = call, first, rest
        self.status_code, self.media_type, self.background = 200, media_type, None
        self.init_headers({"cache-control": NO_STORE, **headers})

    @classmethod
    async def begun(
        cls, call: Call, pieces: AsyncGenerator[bytes], media_type: str, headers: Mapping[str, str]
    ) -> "Stream":
        """Wait for the first piece, so that a refusal is still an ordinary problem."""
        first = await anext(pieces, b"")
        if call.scope["method"] == "HEAD":
            await pieces.aclose()
        return cls(call, first, pieces, media_type, headers)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with aclosing(self._rest), asyncio.TaskGroup() as group:
            await send({"type": "http.response.start", "status": self.status_code, "headers": self.raw_headers})
            sending = group.create_task(self._send(send))
            leaving = group.create_task(self._call.departure())
            await asyncio.wait((sending, leaving), return_when=asyncio.FIRST_COMPLETED)
            sending.cancel()
            leaving.cancel()

    async def _send(self, send: Send) -> None:
        try:
            piece = self._first
            while piece:
                await send({"type": "http.response.body", "body": piece, "more_body": True})
                piece = await anext(self._rest, b"")
        except UmpireError:
            # The match was deleted or its database failed, and the client learns which when it asks again.
            if self.media_type != EVENT_STREAM:
                return  # The connection is then broken off, so that half a file does not pass for a whole one.
        await send({"type": "http.response.body"})
