"""Receiving a request's body, within limits."""

from starlette.requests import ClientDisconnect
from starlette.types import Receive

from umpire.api.http.call import Call
from umpire.api.http.refusals import WrongMediaType
from umpire.wire.errors import TooLarge, quoted


def require_json(call: Call) -> None:
    given = call.headers.get(b"content-type", b"")
    media_type = given.partition(b";")[0].strip().lower()
    if media_type != b"application/json" and not media_type.endswith(b"+json"):
        stated = f"not {quoted(given.decode('latin-1'))}" if given else "and this request has none"
        raise WrongMediaType("WRONG_MEDIA_TYPE", f'The Content-Type should be "application/json", {stated}.')


async def receive_body(call: Call, receive: Receive, limit: int) -> bytes:
    if call.headers.get(b"content-encoding", b"identity").lower() != b"identity":
        raise WrongMediaType("WRONG_MEDIA_TYPE", "Send the body as it is, with no Content-Encoding.")
    if int(call.headers.get(b"content-length", 0)) > limit:
        raise _too_large(limit)
    body = bytearray()
    while True:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise ClientDisconnect
        body += message.get("body", b"")
        if len(body) > limit:
            raise _too_large(limit)
        if not message.get("more_body"):
            return bytes(body)


def _too_large(limit: int) -> TooLarge:
    return TooLarge("TOO_LARGE", f"The body is larger than the limit of {limit:,} bytes.")
