"""Reading JSON from people and programs, and hashing it."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

import orjson
import rfc8785
from pydantic_core import to_jsonable_python

from umpire.wire.errors import Unreadable, quoted

Json = Any
JsonObject = dict[str, Any]

MAX_DEPTH = 32
MAX_NUMBER = 2**53 - 1  # Beyond this, JavaScript and RFC 8785 lose digits.

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_CONSTANTS = (bool, type(None))
_BEYOND_FFFF = re.compile(rb"[\xf0-\xf4]")


def decode(data: bytes) -> str:
    """The text of a file in any of the encodings that editors save in, or Unreadable."""
    from charset_normalizer import from_bytes  # Most runs read no such file.

    # An editor that changes the encoding leaves an XML declaration as it was, and markup is no sign of a bad guess.
    found = from_bytes(data, cp_isolation=_ENCODINGS, preemptive_behaviour=False, threshold=1).best()
    if found is None:
        raise Unreadable("INVALID_ENCODING", "The text is not UTF-8, UTF-16, UTF-32 or Windows-1252.")
    return str(found)


def read_json(data: bytes | str) -> Json:
    """Parse a document into plain JSON, or raise Unreadable. Bytes may be UTF-8, UTF-16 or UTF-32."""
    try:
        return plain(
            json.loads(data if isinstance(data, bytes) else data.removeprefix("\ufeff"), object_pairs_hook=_object)
        )
    except UnicodeDecodeError as error:
        detail = f"The text is not valid {error.encoding.upper()}, at byte {error.start}."
        raise Unreadable("INVALID_ENCODING", detail) from error
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno}"
        raise Unreadable(
            "INVALID_JSON", f"This is not JSON: {cause if error.doc.strip() else 'it is empty'}."
        ) from error
    except RecursionError:
        raise _too_deep() from None
    except ValueError:
        raise _out_of_range() from None


def plain(value: Json, depth: int = 0) -> Json:
    """A copy that every JSON reader would agree on: 2.0 becomes 2, and what cannot travel is refused."""
    copy: Any
    items: Iterable[tuple[Any, Json]]
    if isinstance(value, dict):
        copy, items = {**value}, value.items()
        try:
            if not "".join(value).isascii():
                list(map(_text, value))
        except TypeError:
            raise Unreadable("INVALID_JSON", "An object has a key that is not text.") from None
    elif isinstance(value, (list, tuple)):
        copy, items = [*value], enumerate(value)
    else:
        return _scalar(value)
    if depth >= MAX_DEPTH:
        raise _too_deep()
    # Every receipt passes through here several times, so the usual values are spared a call.
    for key, item in items:
        kind = type(item)
        if kind is str:
            if not item.isascii():
                _text(item)
        elif not (kind is int and abs(item) <= MAX_NUMBER) and item is not None and kind is not bool:
            copy[key] = plain(item, depth + 1)
    return copy


def canonical(value: Json) -> bytes:
    """RFC 8785 canonical JSON of a value that has been through `plain`, so that it has no 2.0 for 2."""
    text = orjson.dumps(value, option=orjson.OPT_SORT_KEYS | orjson.OPT_NON_STR_KEYS)
    # orjson is many times faster, and differs only in writing 1e-6 for 0.000001, and in sorting keys beyond U+FFFF.
    if b"e-6" in text or (not text.isascii() and _BEYOND_FFFF.search(text)):
        return rfc8785.dumps(value)
    return text


def write_json(value: Json) -> bytes:
    """Compact JSON in UTF-8."""
    return orjson.dumps(value, to_jsonable_python, orjson.OPT_NON_STR_KEYS)


def digest(value: Json) -> str:
    return "sha256:" + hashlib.sha256(canonical(value)).hexdigest()


def _scalar(value: Json) -> Json:
    if isinstance(value, str):
        return _text(value)
    if type(value) in _CONSTANTS:
        return value
    if not isinstance(value, (int, float)):
        raise Unreadable("INVALID_JSON", f"This {type(value).__name__} is not a JSON value.")
    if not -MAX_NUMBER <= value <= MAX_NUMBER:
        raise _out_of_range()
    return int(value) if value == int(value) else value


def _text(value: str) -> str:
    if not value.isascii():
        try:
            value.encode()
        except UnicodeEncodeError:
            raise Unreadable("INVALID_ENCODING", f"{quoted(value)} holds half of a surrogate pair.") from None
    return str(value)


def _object(pairs: list[tuple[str, Json]]) -> JsonObject:
    # Readers disagree on which of two keys wins, so a receipt could say one thing and verify as another.
    found = dict(pairs)
    if len(found) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise Unreadable("DUPLICATE_KEY", f"The key {quoted(key)} stands twice in one object.")
    return found


def _too_deep() -> Unreadable:
    return Unreadable("TOO_DEEP", f"The JSON is nested more than {MAX_DEPTH} deep.")


def _out_of_range() -> Unreadable:
    return Unreadable("NUMBER_OUT_OF_RANGE", f"A number is not finite, or is beyond ±{MAX_NUMBER}.")
