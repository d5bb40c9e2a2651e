"""Finding where two JSON documents differ."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from umpire.wire.documents import Json
from umpire.wire.errors import pointer, shortened

ABSENT = object()


@dataclass(frozen=True)
class Difference:
    pointer: str
    stated: Json
    actual: Json


def differences(stated: Json, actual: Json, at: str = "", *, partial: bool = False) -> Iterator[Difference]:
    """Each place that differs, in order. With `partial`, `stated` may leave out fields of objects."""
    if isinstance(stated, dict) and isinstance(actual, dict):
        for key in stated if partial else actual | stated:
            yield from differences(stated.get(key, ABSENT), actual.get(key, ABSENT), at + pointer(key), partial=partial)
    elif isinstance(stated, list) and isinstance(actual, list):
        for index in range(max(len(stated), len(actual))):
            yield from differences(_item(stated, index), _item(actual, index), f"{at}/{index}", partial=partial)
    elif stated != actual or isinstance(stated, bool) != isinstance(actual, bool):
        yield Difference(at, stated, actual)


def shown(value: Json) -> str:
    """One side of a difference, for a message."""
    return "nothing" if value is ABSENT else shortened(json.dumps(value, ensure_ascii=False), 80)


def _item(items: list[Json], index: int) -> Json:
    return items[index] if index < len(items) else ABSENT
