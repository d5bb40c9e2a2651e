"""Checking a large export in little memory: its events stay in their file, and its trail goes to another."""

import io
import json
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from typing import IO, cast

from umpire.authoring.streams import Item, read_items
from umpire.cli.console import say_json
from umpire.engine.referee import Referee
from umpire.matches.exports import LARGE_EXPORT, EventsInFile, read_export
from umpire.matches.verifying import Replay, verify
from umpire.wire.documents import JsonObject

_OPENING = re.compile(rb'\W*"format"\s*:\s*\d+\s*,\s*"match"')


def items_in(file: io.BufferedReader, source: str) -> Iterator[Item]:
    """The documents in a file or a pipe. Each is to be checked before the next is asked for."""
    if not file.seekable() and _OPENING.match(file.peek()):
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(file, copy)
            copy.seek(0)
            yield from items_in(cast(io.BufferedReader, copy), source)
        return
    if file.seekable() and file.tell() == 0:
        if file.seek(0, os.SEEK_END) > LARGE_EXPORT and (export := read_export(file)):
            yield Item(source, 1, export)
            return
        file.seek(0)
    yield from read_items(file, source)


class ExportChecker:
    """Holds back the trail of a large export, which only a lone verdict in JSON shows."""

    def __init__(self, stack: ExitStack, *, keep_trail: bool) -> None:
        self._stack, self._keep_trail = stack, keep_trail
        self._trail: IO[str] | None = None

    def verify(self, referee: Referee, export: JsonObject) -> JsonObject:
        if not isinstance(export.get("events"), EventsInFile):
            return verify(referee, export)
        if self._keep_trail and self._trail is None:
            trail = self._trail = self._stack.enter_context(tempfile.TemporaryFile("w+"))  # noqa: SIM115
        else:
            trail = None
        replay = Replay(referee, export)
        for steps in replay.trails():
            if steps and trail:
                trail.write(f"{',' if trail.tell() else ''}\n    {json.dumps(steps)[1:-1]}")
        return replay.verdict([])

    def say_json(self, verdict: JsonObject) -> None:
        """Write the first verdict whole. Its trail is its last field."""
        if self._trail is None:
            say_json(verdict)
            return
        sys.stdout.write(json.dumps(verdict, indent=2).removesuffix("]\n}"))
        self._trail.seek(0)
        shutil.copyfileobj(self._trail, sys.stdout)
        sys.stdout.write("\n  ]\n}\n")
