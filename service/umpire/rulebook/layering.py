"""Stacking layers into a ruleset."""

from collections.abc import Mapping

from umpire.rulebook.faults import Fault
from umpire.rulebook.files import Entry, Layer
from umpire.rulebook.links import links
from umpire.rulebook.record import Record
from umpire.rulebook.rules import Ruling
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import Json, digest
from umpire.wire.errors import did_you_mean

# Wording can improve, and examples be added, without changing a ruleset's digest.
_PROSE = frozenset({"summary", "question", "reason", "unplayed", "provenance", "concerns", "examples"})


def build(layer: Layer, layers: Mapping[str, Layer], faults: list[Fault], *, shipped: bool) -> Ruleset:
    stack = _stack(layer, layers, faults, ())
    entries = {id: entry for each in stack for id, entry in each.entries.items()}
    _check_links(entries, faults)
    lineage = tuple(each.manifest.id for each in stack)
    rulings: dict[str, list[str]] = {}
    for id in sorted(entries):
        if isinstance(ruling := entries[id].record, Ruling):
            for concerned in ruling.concerns:
                rulings.setdefault(concerned, []).append(id)
    records = {id: _as_seen(entries[id].record, lineage, rulings.get(id, [])) for id in sorted(entries)}
    return Ruleset(layer.manifest, digest([_substance(each) for each in stack]), records, lineage, shipped)


def _stack(layer: Layer, layers: Mapping[str, Layer], faults: list[Fault], above: tuple[str, ...]) -> list[Layer]:
    """A layer after all its bases, each of them once."""
    stack: dict[str, Layer] = {}
    for index, base in enumerate(layer.manifest.extends):
        place = layer.place.below(f"/extends/{index}")
        if base not in layers:
            faults.append(Fault(place, "UNKNOWN_BASE", f"{base} is not loaded.{did_you_mean(base, layers)}"))
        elif base in (*above, layer.pinned):
            faults.append(Fault(place, "EXTENDS_CYCLE", f"{base} ends up extending itself."))
        else:
            stack |= {each.pinned: each for each in _stack(layers[base], layers, faults, (*above, layer.pinned))}
    return [*stack.values(), layer]


def _check_links(entries: Mapping[str, Entry], faults: list[Fault]) -> None:
    for entry in entries.values():
        for where, id, kind in links(entry.record):
            if id not in entries or kind not in (None, entries[id].record.kind):
                detail = f'There is no {kind.words if kind else "record"} "{id}".{did_you_mean(id, entries)}'
                faults.append(Fault(entry.place.below(where), "DANGLING_REF", detail))


def _as_seen(record: Record, lineage: tuple[str, ...], rulings: list[str]) -> Record:
    examples = tuple(example for example in record.examples if example.ruleset in (None, *lineage))
    return record.model_copy(update={"rulings": tuple(rulings), "examples": examples})


def _substance(layer: Layer) -> Json:
    records = {id: [entry.record.kind, _without_prose(entry.written)] for id, entry in layer.entries.items()}
    return {"ruleset": layer.pinned, "records": records}


def _without_prose(value: Json) -> Json:
    if isinstance(value, list):
        return [_without_prose(item) for item in value]
    if isinstance(value, dict):
        return {key: _without_prose(item) for key, item in value.items() if key not in _PROSE}
    return value
