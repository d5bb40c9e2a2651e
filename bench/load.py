"""Load from this process on a server in another, over keep-alive connections on loopback."""

import asyncio
import json
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from time import perf_counter

import httptools


def request(path: str, body: object = None) -> bytes:
    """A GET, or a POST of JSON or of bytes."""
    if body is None:
        return f"GET {path} HTTP/1.1\r\nHost: bench\r\n\r\n".encode()
    data = body if isinstance(body, bytes) else json.dumps(body).encode()
    head = f"POST {path} HTTP/1.1\r\nHost: bench\r\nContent-Type: application/json\r\nContent-Length: {len(data)}"
    return head.encode() + b"\r\n\r\n" + data


@dataclass
class Run:
    """Answers are checked after the clock has stopped, each different one once."""

    seconds: float = 0
    latencies: list[float] = field(default_factory=list)
    statuses: Counter[int] = field(default_factory=Counter)
    bodies: list[bytes] = field(default_factory=list)

    def check(self, is_right: Callable[[object], object]) -> "Run":
        if not set(self.statuses) <= {200, 201}:
            raise SystemExit(f"A server answered {dict(self.statuses)}: {self.bodies[-1][:300]!r}")
        for body in self.bodies:
            if not is_right(json.loads(body)):
                raise SystemExit(f"A server gave a wrong answer: {body[:300]!r}")
        return self


def milliseconds(latencies: list[float], share: float) -> float:
    return sorted(latencies)[int(share * (len(latencies) - 1))] * 1000


class _Client(asyncio.Protocol):
    def __init__(self, requests: Iterator[bytes], run: Run, until: float, pause: float) -> None:
        self.closed = asyncio.get_running_loop().create_future()
        self._requests, self._run, self._until, self._pause = requests, run, until, pause
        self._parser = httptools.HttpResponseParser(self)
        self._body = b""
        self._finished = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = transport
        self._send()

    def connection_lost(self, _: Exception | None) -> None:
        self.closed.set_result(self._finished)

    def data_received(self, data: bytes) -> None:
        self._parser.feed_data(data)

    def on_body(self, body: bytes) -> None:
        self._body += body

    def on_message_complete(self) -> None:
        run = self._run
        run.latencies.append(perf_counter() - self._sent)
        run.statuses[self._parser.get_status_code()] += 1
        if not run.bodies or run.bodies[-1] != self._body:
            run.bodies.append(self._body)
        self._body = b""
        if self._pause:
            asyncio.get_running_loop().call_later(self._pause, self._send)
        else:
            self._send()

    def _send(self) -> None:
        self._sent = perf_counter()
        if self._sent < self._until and (following := next(self._requests, None)):
            self._transport.write(following)
        else:
            self._finished = True
            self._transport.close()


async def load(port: int, requests: Iterator[bytes], seconds: float, connections: int = 16, pause: float = 0) -> Run:
    """Send each request a `pause` after its connection's last answer, until the time or the requests run out."""
    loop, run, started = asyncio.get_running_loop(), Run(), perf_counter()
    clients = [_Client(requests, run, started + seconds, pause) for _ in range(connections)]
    for client in clients:
        await loop.create_connection(lambda client=client: client, "127.0.0.1", port)
    if not all(await asyncio.gather(*(client.closed for client in clients))):
        raise SystemExit("A server closed a connection before it had answered.")
    run.seconds = perf_counter() - started
    return run


def run_async(work):
    """On uvloop where there is one, so that the load is not what limits the fastest servers."""
    try:
        import uvloop
    except ImportError:
        return asyncio.run(work)
    return uvloop.run(work)


def answer(port: int, sent: bytes) -> object:
    return json.loads(run_async(load(port, iter([sent]), 60, 1)).check(lambda _: True).bodies[0])
