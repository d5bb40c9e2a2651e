"""Changing each kind of input. Bytes alone would seldom get past JSON, a zip's checksum or a hash chain."""

import io
import json
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from random import Random

from tools.fuzz.trees import NUMBERS, TEXTS, JsonMutator
from umpire.matches.log import event_digest
from umpire.wire.documents import Json, digest
from umpire.wire.errors import UmpireError

NEXT_FILE = b"\f"
"""Stands between the two parts of an input, such as a house ruleset's manifest and its records."""

_RAW = 0.1
_XML_VALUE = re.compile(rb'(?<==")[^"]*(?=")|(?<=>)[^<\s][^<]*')
_WRONG_SHAPE = (ValueError, LookupError, TypeError, AttributeError, RecursionError, UmpireError)


class Mutator:
    def __init__(self, seeds: Sequence[bytes], raw: Callable[[bytes], bytes]) -> None:
        """`raw` is the fuzzer's own change of bytes, which knows what the code has compared them with."""
        self.seeds, self.raw, self.random = seeds, raw, Random()
        self.json_mutator = JsonMutator(_documents(seeds), self.random, self._garbled)

    def json(self, data: bytes, change: Callable[[Json], None] | None = None) -> bytes:
        if self.random.random() >= _RAW:
            with suppress(*_WRONG_SHAPE):
                document = json.loads(data)
                (change or self.json_mutator.change)(document)
                return encoded(document)
        return self.raw(data)

    def _garbled(self, value: str) -> str:
        return self.raw(value.encode(errors="replace")).decode(errors="replace")


def encoded(document: Json) -> bytes:
    return json.dumps(document).encode()


def zipped(data: bytes) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("army.ros", data)
    return file.getvalue()


def text(data: bytes, mutator: Mutator) -> bytes:
    """Half of the time, put in another seed, an odd value, or a run of one piece, which is what slows a regex."""
    random = mutator.random
    if random.random() < 0.5:
        return mutator.raw(data)
    start, end = sorted(random.randint(0, len(data)) for _ in range(2))
    pieces = (random.choice(mutator.seeds), _odd(random), data[start:end] * random.choice((2, 20, 300)))
    return data[:start] + random.choice(pieces) + data[random.choice((start, end)) :]


def roster(data: bytes, mutator: Mutator) -> bytes:
    random = mutator.random
    if data.startswith(b"<") and random.random() >= _RAW and (values := list(_XML_VALUE.finditer(data))):
        value = random.choice(values)
        other = random.choice((random.choice(values)[0], _odd(random), mutator.raw(value[0])))
        changed = data[: value.start()] + other + data[value.end() :]
    else:
        changed = mutator.json(data)
    return zipped(changed) if random.random() < 0.02 else changed


def receipt(data: bytes, mutator: Mutator) -> bytes:
    """Mostly the input and the dice, since they are what is played again."""

    def change(document: Json) -> None:
        part = mutator.random.choice((document["input"],) * 4 + (document["dice"], document))
        mutator.json_mutator.change(part)
        if part is document["input"] and mutator.random.random() < 0.7:
            document["dice"] = {"seed": str(mutator.random.random()), "faces": []}

    return mutator.json(data, change)


def export(data: bytes, mutator: Mutator) -> bytes:
    """Change it, and forge the hash chain again so that the replay is reached."""

    def change(document: Json) -> None:
        # The replay stops at the changed event, so what follows it would only cost time.
        del document["events"][mutator.random.randint(1, len(document["events"])) :]
        event = document["events"][-1]
        request = {name: event[name] for name in ("player", "operation", "input", "faces", "secret")}
        mutator.json_mutator.change(mutator.random.choice((event["input"], request, request, event, document)))
        event |= {name: value for name, value in request.items() if name in event}
        with suppress(*_WRONG_SHAPE):
            document["digest"] = digest(document["match"])
            for event in document["events"]:
                event["previous"] = document["digest"]
                event["digest"] = document["digest"] = event_digest(event)

    return mutator.json(data, change)


def house(data: bytes, mutator: Mutator) -> bytes:
    manifest, _, records = data.partition(NEXT_FILE)
    if mutator.random.random() < 0.15:
        return mutator.json(manifest) + NEXT_FILE + records
    return manifest + NEXT_FILE + mutator.json(records)


def text_and_json(data: bytes, mutator: Mutator) -> bytes:
    """A query and its variables, the head of a request and its body, or a tool's name and its arguments."""
    head, _, body = data.partition(NEXT_FILE)
    if len(body) < 3 or mutator.random.random() < 0.3:
        return text(head, mutator).replace(NEXT_FILE, b" ") + NEXT_FILE + body
    return head + NEXT_FILE + mutator.json(body)


def _odd(random: Random) -> bytes:
    return str(random.choice(NUMBERS + TEXTS)).encode(errors="replace")


def _documents(seeds: Sequence[bytes]) -> Iterator[Json]:
    for seed in seeds:
        for part in seed.split(NEXT_FILE):
            with suppress(ValueError):
                yield json.loads(part)
