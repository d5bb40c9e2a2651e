"""Reading a ruleset's folder into a layer: what that ruleset itself states."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from jsonschema import Draft202012Validator

from umpire.rulebook.bundled import SCHEMAS
from umpire.rulebook.faults import Fault, Place
from umpire.rulebook.manifest import LISTS, Manifest
from umpire.rulebook.record import Record
from umpire.wire.documents import JsonObject, read_json
from umpire.wire.errors import Malformed, Unreadable, pointer

MANIFEST = "ruleset.json"


@dataclass(frozen=True)
class Entry:
    """A record, with its JSON as written and the place where it stands."""

    record: Record
    written: JsonObject
    place: Place


@dataclass(frozen=True)
class Layer:
    manifest: Manifest
    place: Place
    entries: dict[str, Entry]

    @property
    def pinned(self) -> str:
        return f"{self.manifest.id}@{self.manifest.version}"


def read_layers(root: Path, faults: list[Fault]) -> list[Layer]:
    """Every ruleset at any depth under a folder."""
    layers = (_read_layer(file, faults) for file in sorted(root.rglob(MANIFEST)))
    return [layer for layer in layers if layer]


def _read_layer(file: Path, faults: list[Fault]) -> Layer | None:
    written = _read_file(file, "ruleset", faults)
    if written is None:
        return None
    layer = Layer(Manifest.read(written), Place(file), {})
    for other in sorted(set(file.parent.glob("*.json")) - {file}):
        for name, records in (_read_file(other, "records", faults) or {}).items():
            for index, record in enumerate(records):
                _add(layer, name, record, Place(other, pointer(name, index)), faults)
    return layer


def _add(layer: Layer, name: str, written: JsonObject, place: Place, faults: list[Fault]) -> None:
    kind, model = LISTS[name]
    try:
        record = model.read({**written, "ref": f"{layer.manifest.id}/{written['id']}", "kind": kind})
    except Malformed as refusal:
        faults.extend(Fault(place.below(error.pointer), error.code, error.detail) for error in refusal.errors)
        return
    if first := layer.entries.get(record.id):
        faults.append(Fault(place.below("/id"), "DUPLICATE_ID", f'"{record.id}" is also in {first.place.file.name}.'))
    layer.entries[record.id] = Entry(record, written, place)


def _read_file(file: Path, schema: str, faults: list[Fault]) -> JsonObject | None:
    try:
        document = read_json(file.read_bytes())
    except Unreadable as error:
        faults.append(Fault(Place(file), error.code, error.detail))
        return None
    breaches = [
        Fault(Place(file, pointer(*error.absolute_path)), "SCHEMA_BREACH", error.message)
        for error in _validator(schema).iter_errors(document)
    ]
    faults.extend(breaches)
    return None if breaches else {key: value for key, value in document.items() if key != "$schema"}


@cache
def _validator(schema: str) -> Draft202012Validator:
    return Draft202012Validator(read_json((SCHEMAS / f"{schema}.json").read_bytes()))
