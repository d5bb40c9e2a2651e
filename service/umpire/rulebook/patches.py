"""Merging a patch into the record that a ruleset inherits."""

import json
from collections.abc import Iterator
from dataclasses import replace

from umpire.rulebook.entries import Entry, read_entry
from umpire.rulebook.faults import Fault, Place, nearest
from umpire.rulebook.folders import Layer
from umpire.rulebook.prose import NAMED_VALUES, without_prose
from umpire.rulebook.record import Record
from umpire.wire.documents import Json, JsonObject
from umpire.wire.errors import pointer, quoted, shortened

_MAX_SUMMARY = 4000


def patched(entry: Entry, record: Record, fields: JsonObject, place: Place, layer: Layer, faults: list[Fault]) -> Entry:
    """The record as the layer's own, so that a trail cites the ruleset that changed it."""
    if not layer.is_house:
        owner = layer.id if without_prose(fields) else record.ref.partition("/")[0]
        return read_entry(
            entry.list_name, _with_fields(entry.with_examples, fields), place, owner, faults, trusted=layer.is_shipped
        )
    misspelt = list(_unknown_names(record, fields, place))
    inherited = {name: value for name, value in entry.written.items() if name != "provenance"}
    written = layer.with_provenance(_with_fields(inherited, _rewording(record, fields) | fields))
    found: list[Fault] = []
    result = read_entry(entry.list_name, written, place, layer.id, found)
    faults += {fault.place: fault for fault in (*found, *misspelt)}.values()
    return replace(result, record=None) if misspelt else result


def _with_fields(written: JsonObject, fields: JsonObject) -> JsonObject:
    merged: JsonObject = _merged(written, fields)
    examples, more = merged.get("examples", []), merged.get("moreExamples")
    if isinstance(examples, list) and isinstance(more, list):
        merged["examples"] = examples + merged.pop("moreExamples")
    return merged


def _merged(old: Json, new: Json) -> Json:
    """Objects are merged field by field. Anything else, a list included, is replaced whole."""
    if not isinstance(old, dict) or not isinstance(new, dict):
        return new
    return old | {name: _merged(old.get(name), value) for name, value in new.items()}


def _unknown_names(record: Record, fields: JsonObject, place: Place) -> Iterator[Fault]:
    """No procedure would read a value that the record did not have."""
    for group in NAMED_VALUES:
        known, given = getattr(record, group, None), fields.get(group)
        if isinstance(known, dict) and isinstance(given, dict):
            held = [f"{each}: {', '.join(names)}" for each in NAMED_VALUES if (names := getattr(record, each, None))]
            advice = f"It has {'; '.join(held)}." if held else "It has no values to change."
            for name in (name for name in given if name not in known):
                detail = f"{record.ref} has no {quoted(name)} among its {group}."
                yield Fault(place.below(pointer(group, name)), "UNKNOWN_FIELD", detail, nearest(name, known, advice))
        for name in (name for name in known or () if name in fields and name not in record.as_json()):
            advice = f'Write "{group}": {{"{name}": {shortened(json.dumps(fields[name]))}}}.'
            yield Fault(place.below(pointer(name)), "UNKNOWN_FIELD", f'"{name}" is one of its {group}.', advice)


def _rewording(record: Record, fields: JsonObject) -> JsonObject:
    """The inherited words describe the old values, and a trail may read them out. So they say what has changed."""
    rules = without_prose({name: value for name, value in fields.items() if name not in ("name", "aliases")})
    changes = "; ".join(_changes(without_prose(record.as_json()), rules))
    if not changes:
        return {}
    words = {"summary": shortened(f"House rule: {changes}. Before that change it read: {record.summary}", _MAX_SUMMARY)}
    return words | ({"reason": f"A house rule overrules {record.ref}."} if hasattr(record, "reason") else {})


def _changes(old: JsonObject, new: JsonObject) -> Iterator[str]:
    for name, value in new.items():
        was = old.get(name)
        if isinstance(value, dict) and isinstance(was, dict):
            yield from _changes(was, value)
        elif isinstance(value, dict | list):
            yield from [f"new {name}"] if value != was else []
        elif value != was:
            yield f"{name} is {_printed(value)}, not {_printed(was)}"


def _printed(value: Json) -> str:
    return value if isinstance(value, str) else "none" if value is None else json.dumps(value)
