"""Verifying receipts and exported matches. A large export goes through files, so that it takes little memory."""

import asyncio
from collections.abc import AsyncGenerator, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from tempfile import SpooledTemporaryFile
from typing import IO

from pydantic_core import to_json
from starlette.responses import Response

from umpire.api.declarations import JSON, Feature, endpoint
from umpire.api.graphql.nodes import scope_of, scoped
from umpire.api.http.answers import Answer
from umpire.api.http.bodies import HeldBytes
from umpire.api.http.call import Call
from umpire.api.http.streams import stream
from umpire.api.resolving import RESOLVE_PRICE, played_example
from umpire.api.service import Service
from umpire.api.shapes import Typed
from umpire.engine.documents import Resolution, Verdict
from umpire.engine.referee import Referee
from umpire.matches.board import MatchResult
from umpire.matches.documents import MatchExport
from umpire.matches.exports import LARGE_EXPORT, read_export
from umpire.matches.verifying import Replay, is_export, verify
from umpire.wire.documents import Json, JsonObject, plain
from umpire.wire.errors import TooLarge, Unavailable
from umpire.wire.model import Model

MAX_RECEIPT = 8_000_000
MAX_EXPORT = 64_000_000
MAX_ON_DISK_EACH = 128_000_000
MAX_ON_DISK = 256_000_000
MAX_REPLAYS = 2
IN_MEMORY = 64_000

_VERDICT = Typed("Verdict", Verdict.__doc__ or "", Verdict, {"result": MatchResult})


class VerifyArguments(Model):
    """What to verify."""

    receipt: JsonObject
    """The whole answer to a resolve request, or an exported match."""


def feature(_: Service) -> Feature:
    declare = endpoint(
        "POST", "/v1/verify", body=(Resolution, MatchExport), streamed=True, answer=_VERDICT, example=_example
    )
    route = declare(_Uploads().verify)
    return Feature(
        "Verifying",
        "Check a receipt or an exported match by playing it again.",
        [route],
        [route.as_field(_verify_argument, VerifyArguments, price=RESOLVE_PRICE)],
        answered_schemas={"verdict": _VERDICT},
    )


def _example(referee: Referee) -> tuple[Json, Json]:
    _, receipt = played_example("roll", referee)
    return receipt, receipt and verify(referee, receipt)


class _Uploads:
    def __init__(self) -> None:
        self._on_disk = HeldBytes()
        self._replays = asyncio.Semaphore(MAX_REPLAYS)

    async def verify(self, call: Call) -> Answer | Response:
        """Replay a receipt or an exported match, and say whether it holds or where it first differs."""
        referee, size = call.service.referee, 0
        with _disk_failures(), SpooledTemporaryFile(IN_MEMORY) as file:
            try:
                while not call.received:
                    chunk = await call.next_chunk(MAX_EXPORT)
                    size += len(chunk)
                    self._on_disk.hold(call, size, MAX_ON_DISK_EACH, MAX_ON_DISK)
                    file.write(chunk)
                if size <= LARGE_EXPORT:
                    return await _verify_whole(call, file)
                async with self._replays:
                    if export := await call.work(lambda: read_export(file), heavy=True):
                        return await _verify_in_steps(call, Replay(referee, export))
                    if size <= MAX_RECEIPT:
                        return await _verify_whole(call, file)
            finally:
                self._on_disk.release(call)
        detail = f"Only an exported match, in UTF-8, may be over {MAX_RECEIPT:,} bytes. This is none, or is cut short."
        raise TooLarge("TOO_LARGE", detail)


async def _verify_whole(call: Call, file: IO[bytes]) -> Answer:
    file.seek(0)
    call.body, referee = file.read(), call.service.referee

    def answer(verdict: JsonObject) -> Answer:
        return Answer.json(verdict).precompressed(call.headers)

    if not is_export(await call.work(lambda: call.document)):
        return await call.work(lambda: answer(verify(referee, call.document)))
    replay = Replay(referee, call.document)
    trails = await call.work_in_steps(replay.trails())
    return await call.work(lambda: answer(replay.verdict(list(chain.from_iterable(trails)))))


async def _verify_in_steps(call: Call, replay: Replay) -> Response:
    with ExitStack() as stack:
        trail = stack.enter_context(SpooledTemporaryFile(IN_MEMORY))

        def steps() -> Iterator[None]:
            for part in replay.trails():
                if part:
                    trail.write((b"," if trail.tell() else b"") + to_json(part)[1:-1])
                yield
            trail.write(b"]}")
            trail.seek(0)

        await call.work_in_steps(steps())
        stack.pop_all()
    # The trail is a verdict's last field.
    return await stream(call, _sent(to_json(replay.verdict([])).removesuffix(b"]}"), trail), JSON, {})


async def _sent(head: bytes, rest: IO[bytes]) -> AsyncGenerator[bytes]:
    with rest:
        yield head
        while piece := rest.read(IN_MEMORY):
            yield piece
            await asyncio.sleep(0)  # Sending to a fast client never waits.


@contextmanager
def _disk_failures() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Unavailable("BUSY", f"The server cannot hold so large a body just now: {error.strerror}.") from None


def _verify_argument(call: Call, arguments: JsonObject) -> JsonObject:
    receipt = plain(arguments["receipt"])
    verdict = verify(call.service.referee, receipt)
    # There is a trail only if the document named a ruleset that is loaded.
    return (
        scoped(verdict, scope_of(receipt["match"] if is_export(receipt) else receipt)) if verdict["trail"] else verdict
    )
