"""An answer as bytes, ready to be sent any number of times.

It keeps its compressed copy. Starlette's GZipMiddleware would change released answers: it gives both encodings one
ETag, and compresses for `gzip;q=0`. It also compresses a kept answer again for each request, so that a repeated read
of 11 KB takes 270 µs in place of 15.
"""

import hashlib
import re
import zlib
from collections.abc import Mapping

from umpire.api.http.refusals import headers_of, problem
from umpire.wire.documents import Json, write_json
from umpire.wire.errors import UmpireError
from umpire.wire.model import Model

Headers = list[tuple[bytes, bytes]]

PROBLEM = "application/problem+json"
NO_STORE = "no-store"
FRESH = "public, max-age=60"
IMMUTABLE = "public, max-age=31536000, immutable"
MIN_GZIP = 1400  # Less fits one packet as it is.

_GZIP = re.compile(rb"(?:^|,)\s*gzip\s*(?:,|$|;\s*q=(?:1|0\.0*[1-9]))", re.IGNORECASE)


class Answer:
    """With any `cache` policy but no-store, it has an ETag and the server may keep it."""

    def __init__(
        self,
        body: bytes,
        media_type: str = "application/json",
        *,
        status: int = 200,
        cache: str = NO_STORE,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        self.status = status
        self.public = cache != NO_STORE
        # orjson's bytes hold on to a buffer of several times their length, so what may be kept is copied out.
        self.body = bytes(memoryview(body)) if self.public else body
        self._headers = [(b"cache-control", cache.encode())]
        self._media_type = (b"content-type", media_type.encode())
        self._tag = b""
        self._gzipped: bytes | None = None
        if self.public or len(body) >= MIN_GZIP:
            self._headers.append((b"vary", b"Accept, Accept-Encoding"))
        if headers:
            self._headers += [(name.lower().encode(), value.encode()) for name, value in headers.items()]

    @classmethod
    def json(
        cls, document: Json, *, status: int = 200, cache: str = NO_STORE, headers: Mapping[str, str] | None = None
    ) -> "Answer":
        body = write_json(document.as_json() if isinstance(document, Model) else document)
        return cls(body, status=status, cache=cache, headers=headers)

    @classmethod
    def for_refusal(cls, error: UmpireError, request_id: str) -> "Answer":
        return cls(write_json(problem(error, request_id)), PROBLEM, status=error.status, headers=headers_of(error))

    def precompressed(self, asked: Mapping[bytes, bytes]) -> "Answer":
        """Compress it now if it will be sent so, on the thread that made it."""
        if self._gzipped is None and len(self.body) >= MIN_GZIP and _wants_gzip(asked):
            self._gzipped = zlib.compress(self.body, 6 if self.public else 1, wbits=31)
        return self

    def render(self, asked: Mapping[bytes, bytes], *, conditional: bool) -> tuple[int, Headers, bytes]:
        """The status, headers and body for a request with these headers."""
        headers, body, coding = self._headers.copy(), self.body, b""
        if len(body) >= MIN_GZIP and _wants_gzip(asked):
            body, coding = self.precompressed(asked)._gzipped or b"", b"-gzip"
        if self.public and conditional:
            self._tag = self._tag or hashlib.sha256(self.body).hexdigest()[:32].encode()
            headers.append((b"etag", b'"%b%b"' % (self._tag, coding)))
            if (held := asked.get(b"if-none-match")) and (self._tag in held or held == b"*"):
                return 304, headers, b""
        if coding:
            headers.append((b"content-encoding", b"gzip"))
        if self.status != 204:
            headers += (self._media_type, (b"content-length", b"%d" % len(body)))
        return self.status, headers, body


def _wants_gzip(asked: Mapping[bytes, bytes]) -> bool:
    return b"accept-encoding" in asked and bool(_GZIP.search(asked[b"accept-encoding"]))
