"""Limits on a connection, which the application cannot see: uvicorn would wait for a request for ever."""

import asyncio
from time import monotonic
from typing import Any

import httptools
import uvicorn
from uvicorn.protocols.http.auto import AutoHTTPProtocol

from umpire.api.app import AnswerCounts, App
from umpire.api.http.answers import Answer
from umpire.api.http.refusals import HeadTooLarge, TooSlow, status_phrase
from umpire.wire.errors import TooMany, UmpireError, Unavailable, Unreadable

MAX_CONNECTIONS = 4000
MAX_CONNECTIONS_EACH = 1000
MAX_HEAD = 32_000
# A request has this long to arrive, and a second more for each so many bytes, up to the longest.
REQUEST_SECONDS = 10
BYTES_A_SECOND = 10_000
LONGEST_SECONDS = 300
IDLE_SECONDS = 75  # Longer than proxies keep theirs, so that they close first.
UNREAD_SECONDS = 30
# Past this many bytes of answers that clients have yet to read, one that is far behind is dropped.
MAX_UNREAD = 60_000_000
FAR_BEHIND = 200_000
WATCH_SECONDS = 1
PARSED_AT_ONCE = 1000  # The size of a head is checked after each so many bytes.


class Connection(asyncio.Protocol):
    """Stands between a socket and uvicorn's protocol, with a parser of its own to see where each request has got to.

    One timer watches it, since a timer for each request would slow them all.
    """

    def __init__(self, *, config: uvicorn.Config, app_state: dict[str, Any], **others: Any) -> None:
        self._app: App = config.loaded_app
        self._open = self._app.connections
        self._answers = AnswerCounts()
        protocol: Any = AutoHTTPProtocol
        self._uvicorn = protocol(config=config, app_state=app_state | {"answer_counts": self._answers}, **others)
        self._parser = httptools.HttpRequestParser(self)
        self._parser.set_dangerous_leniencies(lenient_data_after_close=True)  # As uvicorn's is.
        self._active = self._drained = monotonic()
        self._began: float | None = self._active
        self._received = self._unread = self._requests = 0
        self._in_head = True
        self._url = b""
        self._refused = False

    # The socket's events

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        self._transport = transport
        self._peer = (transport.get_extra_info("peername") or ("",))[0]
        self._uvicorn.connection_made(transport)
        self._timer = asyncio.get_running_loop().call_later(WATCH_SECONDS, self._watch)
        self._open.add(self)
        if len(self._open) > MAX_CONNECTIONS_EACH:
            self._check_crowding()

    def connection_lost(self, exc: Exception | None) -> None:
        self._forget()
        del self._parser  # It refers back to this.
        if not self._refused:
            self._uvicorn.connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if self._began is None:
            self._began, self._received = monotonic(), 0
        try:
            for start in range(0, len(data), PARSED_AT_ONCE):
                self._parser.feed_data(part := data[start : start + PARSED_AT_ONCE])
                self._received += len(part)
                if self._received >= MAX_HEAD and self._in_head and self._began is not None:
                    return self._refuse(
                        HeadTooLarge("TOO_LARGE", f"The address and headers are over {MAX_HEAD:,} bytes.")
                    )
        except httptools.HttpParserUpgrade:
            pass
        except httptools.HttpParserError:
            self._received += len(data)
            return self._refuse(Unreadable("INVALID_HTTP", "This is not a valid HTTP request."))
        self._uvicorn.data_received(data)
        return None

    def pause_writing(self) -> None:
        self._uvicorn.pause_writing()

    def resume_writing(self) -> None:
        self._uvicorn.resume_writing()

    # The parser's events

    def on_url(self, url: bytes) -> None:
        if self._began is None:  # It follows another in the same packet.
            self._began, self._received = monotonic(), 0
        self._url += url

    def on_headers_complete(self) -> None:
        httptools.parse_url(self._url).path.decode("ascii")  # If it fails here first, the refusal is ours to word.
        self._url, self._in_head = b"", False
        self._requests += 1

    def on_message_complete(self) -> None:
        self._active = self._began or self._active
        self._began, self._in_head = None, True

    # The limits

    def _watch(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(WATCH_SECONDS, self._watch)
        if self._transport.get_protocol() is not self:
            # A WebSocket has its own limits and events, but counts as a connection for as long as it is open.
            self._unread = 0
            if self._transport.is_closing():
                self._forget()
            return
        now, unread = monotonic(), self._transport.get_write_buffer_size()
        if not unread or unread < self._unread:
            self._drained = now
        self._unread = unread
        if (unanswered := self._requests - self._answers.finished) or self._began is not None:
            self._active = now
        allowed = min(REQUEST_SECONDS + self._received / BYTES_A_SECOND, LONGEST_SECONDS)
        if now - self._drained > UNREAD_SECONDS or (unread > FAR_BEHIND and self._all_unread() > MAX_UNREAD):
            self._unread = 0
            self._transport.abort()
        # While requests queue up behind an answer, uvicorn reads no more.
        elif self._began is not None and now - self._began > allowed and unanswered <= 1:
            self._refuse(TooSlow("TOO_SLOW", f"The request did not arrive within {allowed:.0f} seconds."))
        elif now - self._active > IDLE_SECONDS + WATCH_SECONDS:
            self._transport.close()

    def _all_unread(self) -> int:
        return sum(other._unread for other in self._open)

    def _check_crowding(self) -> None:
        if len(self._open) > MAX_CONNECTIONS:
            self._refuse(Unavailable("BUSY", "The server has too many connections."))
        elif not self._app.proxies.trusts(self._peer):
            own = sum(other._peer == self._peer for other in self._open)
            if own > MAX_CONNECTIONS_EACH:
                self._refuse(TooMany("RATE_LIMITED", f"This address has {MAX_CONNECTIONS_EACH:,} connections open."))

    def _refuse(self, refusal: UmpireError) -> None:
        """Close the connection, saying why unless that would break into an answer or follow this request's own."""
        if self._refused:
            return
        started, finished = self._answers.started, self._answers.finished
        answering = started > finished or (started == self._requests and not self._in_head)
        if (self._received or self._requests) and not answering and not self._transport.is_closing():
            status, headers, body = Answer.for_refusal(refusal, next(self._app.ids)).render({}, conditional=False)
            lines = [f"HTTP/1.1 {status} {status_phrase(status)}".encode(), b"connection: close"]
            self._transport.write(b"\r\n".join([*lines, *map(b": ".join, headers), b"", body]))
        self._transport.close()
        # uvicorn is told at once, so that it writes nothing more.
        self._refused = True
        self._uvicorn.connection_lost(None)

    def _forget(self) -> None:
        self._timer.cancel()
        self._open.discard(self)
