"""Limits on a connection, which the application cannot see: uvicorn would wait for a request for ever."""

import asyncio
from itertools import chain
from time import monotonic

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from umpire.api.app import App
from umpire.api.http.answers import Answer
from umpire.api.http.refusals import HeadTooLarge, TooSlow, phrase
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


class Connection(HttpToolsProtocol):
    """One timer watches it, since a timer for each request would slow them all."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._began: float | None = monotonic()
        self._received = 0
        self._in_head = True
        self._active = self._drained = monotonic()
        self._unread = 0
        self._timer = self.loop.call_later(WATCH_SECONDS, self._watch)
        if len(self.connections) > MAX_CONNECTIONS_EACH:
            self._check_crowding()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def handle_websocket_upgrade(self) -> None:
        self._timer.cancel()
        super().handle_websocket_upgrade()

    def data_received(self, data: bytes) -> None:
        if self._began is None:
            self._began, self._received = monotonic(), 0
        self._received += len(data)
        super().data_received(data)
        if self._received > MAX_HEAD and self._in_head and self._began is not None:
            self._refuse(_head_too_large())

    def on_message_begin(self) -> None:
        if self._began is None:  # It follows another in the same packet.
            self._began, self._received = monotonic(), 0
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        if self._received > MAX_HEAD and len(self.url) + sum(map(len, chain(*self.headers))) > MAX_HEAD:
            # It came whole in one read. Only an exception stops the parser.
            self._refuse(_head_too_large())
            raise ConnectionAbortedError
        self._in_head = False
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._began, self._in_head = None, True
        super().on_message_complete()

    def send_400_response(self, msg: str) -> None:
        self._refuse(Unreadable("INVALID_HTTP", "This is not a valid HTTP request."))

    def _watch(self) -> None:
        self._timer = self.loop.call_later(WATCH_SECONDS, self._watch)
        now, unread = monotonic(), self.transport.get_write_buffer_size()
        if not unread or unread < self._unread:
            self._drained = now
        self._unread = unread
        if self.cycle and not self.cycle.response_complete:
            self._active = now
        allowed = min(REQUEST_SECONDS + self._received / BYTES_A_SECOND, LONGEST_SECONDS)
        if now - self._drained > UNREAD_SECONDS or (unread > FAR_BEHIND and self._all_unread() > MAX_UNREAD):
            self._unread = 0
            self.transport.abort()
        elif self._began is not None and now - self._began > allowed and not self.pipeline:
            self._refuse(TooSlow("TOO_SLOW", f"The request did not arrive within {allowed:.0f} seconds."))
        elif self._began is None and self.timeout_keep_alive_task is None and now - self._active > IDLE_SECONDS:
            self.transport.close()

    def _all_unread(self) -> int:
        return sum(other._unread for other in self.connections if isinstance(other, Connection))

    def _check_crowding(self) -> None:
        peer = self.client[0] if self.client else ""
        if len(self.connections) > MAX_CONNECTIONS:
            self._refuse(Unavailable("BUSY", "The server has too many connections."))
        elif not self._application().proxies.trusts(peer):
            own = sum((getattr(other, "client", None) or ("",))[0] == peer for other in self.connections)
            if own > MAX_CONNECTIONS_EACH:
                self._refuse(TooMany("RATE_LIMITED", f"This address has {MAX_CONNECTIONS_EACH:,} connections open."))

    def _refuse(self, refusal: UmpireError) -> None:
        """Close the connection, saying why unless that would break into an answer or follow this request's own."""
        cycle = self.cycle
        answering = cycle and cycle.response_started and not (cycle.response_complete and self._in_head)
        if (self._received or cycle) and not answering and not self.transport.is_closing():
            status, headers, body = Answer.refusing(refusal, next(self._application().ids)).sent({}, conditional=False)
            lines = [f"HTTP/1.1 {status} {phrase(status)}".encode(), b"connection: close"]
            self.transport.write(b"\r\n".join([*lines, *map(b": ".join, headers), b"", body]))
        if cycle:
            cycle.disconnected = True
        self.transport.close()

    def _application(self) -> App:
        assert isinstance(self.app, App)
        return self.app


def _head_too_large() -> HeadTooLarge:
    return HeadTooLarge("TOO_LARGE", f"The address and headers are over {MAX_HEAD:,} bytes.")
