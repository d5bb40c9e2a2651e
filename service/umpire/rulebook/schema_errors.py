"""Checking written JSON against the published schemas, in words that a club member can act on."""

import json
import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from umpire.rulebook.bundled import SCHEMAS
from umpire.rulebook.faults import Fault, Place, nearest
from umpire.wire.documents import Json, JsonObject
from umpire.wire.errors import did_you_mean, pointer, quoted, shortened

if TYPE_CHECKING:
    from jsonschema import Draft202012Validator, ValidationError

MANIFEST_SCHEMA = "manifest"
OUTLINE_SCHEMA = "outline"
"""A record file, less what its lists hold: one bad record must not hide the others."""

_TYPES = {
    "object": "an object",
    "array": "a list",
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "null": "null",
}
_BOUNDS = {
    "minimum": "This should be at least {}.",
    "maximum": "This should be at most {}.",
    "minLength": "This should have at least {} character(s).",
    "maxLength": "This should have at most {} characters.",
    "minItems": "This should have at least {} item(s).",
    "maxItems": "This should have at most {} items.",
}
# A record that is copied from a server's answer has these too.
_DERIVED = ("ref", "kind", "rulings")


def schema_faults(part: str, written: Json, place: Place) -> list[Fault]:
    """`part` is MANIFEST_SCHEMA, OUTLINE_SCHEMA or, for one item of a record file, the name of its list."""
    errors = _validator(part).iter_errors(written)
    faults = (fault for error in errors for fault in _faults(error, place.below(pointer(*error.absolute_path))))
    # A value of the wrong type is outside its enum too.
    return list({fault.place: fault for fault in faults}.values())


def as_id(words: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", words.lower()))


@cache
def _validator(part: str) -> "Draft202012Validator":
    from jsonschema import Draft202012Validator  # Only house rules need it, and it is slow to import.

    schema = json.loads((SCHEMAS / ("ruleset.json" if part == MANIFEST_SCHEMA else "records.json")).read_bytes())
    if part == OUTLINE_SCHEMA:
        for field in schema["properties"].values():
            field.pop("items", None)
    elif part != MANIFEST_SCHEMA:
        schema = schema["properties"][part]["items"]  # The schemas have no `$ref`, so each part stands alone.
    return Draft202012Validator(schema)


def _faults(error: "ValidationError", place: Place) -> Iterator[Fault]:
    schema: Json = error.schema
    written: Json = error.instance
    if error.validator == "additionalProperties":
        yield from _unknown_fields(schema, written, place)
    elif error.validator == "required":
        unknown = [name for name in written if name not in schema["properties"]]
        meant = "".join(did_you_mean(name, schema["properties"].keys() - written.keys()) for name in unknown)
        for name in schema["required"]:
            if name not in written and f'"{name}"' not in meant:
                advice = f"Add it: {schema['properties'][name].get('description', '')}".rstrip()
                yield Fault(place.below(pointer(name)), "MISSING_FIELD", f'"{name}" is required.', advice)
    else:
        yield Fault(place, "SCHEMA_BREACH", *_explained(error, schema, written))


def _unknown_fields(schema: JsonObject, written: JsonObject, place: Place) -> Iterator[Fault]:
    fields, patterns = schema.get("properties", {}), schema.get("patternProperties", {})
    for name in written:
        if name not in fields and not any(re.search(pattern, name) for pattern in patterns):
            advice = f"The fields here are {', '.join(fields)}." if fields else "Write the name in camelCase."
            advice = nearest(name, [field for field in fields if field not in written], nearest(name, fields, advice))
            if name in _DERIVED and "provenance" in fields:
                advice = "Take it out: Umpire works it out for itself."
            yield Fault(place.below(pointer(name)), "UNKNOWN_FIELD", f"There is no field {quoted(name)}.", advice)


def _explained(error: "ValidationError", schema: JsonObject, written: Json) -> tuple[str, str]:
    """The detail and the suggestion."""
    shown = shortened(json.dumps(written, ensure_ascii=False))
    advice = f"The field holds: {schema['description']}" if "description" in schema else "Correct it, or take it out."
    if "enum" in schema:
        values = [str(value) for value in schema["enum"] if value is not None]
        return f"{shown} is not allowed here.", nearest(str(written), values, f"Choose from {', '.join(values)}.")
    if error.validator == "type":
        types = [schema["type"]] if isinstance(schema["type"], str) else schema["type"]
        if isinstance(written, str) and re.fullmatch(r"-?\d+|true|false", written):
            advice = "Take away the quotes."
        return f"This should be {' or '.join(_TYPES[each] for each in types)}, not {shown}.", advice
    if error.validator == "pattern" and not written.strip():
        return "This should not be blank.", advice
    if error.validator == "pattern":
        id = as_id(written)
        repairs = (id, id.replace("-", "_").upper(), f"{written}@1.0.0", f"{written}.0", f"{written}.0.0")
        repair = next((each for each in repairs if re.search(schema["pattern"], each)), None)
        return f"{shown} does not have the right form.", f"Did you mean {quoted(repair)}?" if repair else advice
    if error.validator in _BOUNDS:
        return _BOUNDS[str(error.validator)].format(error.validator_value), advice
    return f"{shortened(error.message, 200)}.", advice
