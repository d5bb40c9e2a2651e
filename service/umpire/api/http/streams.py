"""An answer that is sent a piece at a time."""

from collections.abc import AsyncGenerator, Mapping
from contextlib import nullcontext, suppress

from starlette.background import BackgroundTask
from starlette.responses import Response, StreamingResponse

from umpire.api.http.answers import NO_STORE
from umpire.api.http.call import Call
from umpire.wire.errors import UmpireError

EVENT_STREAM = "text/event-stream"


async def stream(call: Call, pieces: AsyncGenerator[bytes], media_type: str, headers: Mapping[str, str]) -> Response:
    """This waits for the first piece, so that a refusal is still an ordinary problem."""
    first = await anext(pieces, b"")

    async def body() -> AsyncGenerator[bytes]:
        yield first
        # If a match is deleted or its database fails, a listener learns which when it asks again.
        with suppress(UmpireError) if media_type == EVENT_STREAM else nullcontext():
            async for piece in pieces:
                yield piece

    async def close() -> None:
        await pieces.aclose()

    if call.scope["method"] == "HEAD":
        await close()
    return StreamingResponse(body(), 200, {"cache-control": NO_STORE, **headers}, media_type, BackgroundTask(close))
