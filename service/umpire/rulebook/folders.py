"""Reading a ruleset's folder into a layer: what that ruleset itself states."""

import os
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from umpire.rulebook.entries import Entry, fault_from_error, read_entry
from umpire.rulebook.faults import Fault, Place, Severity, Source, errors
from umpire.rulebook.json_files import BrokenFile, read_object
from umpire.rulebook.links import Link
from umpire.rulebook.manifest import LISTS, Manifest
from umpire.rulebook.prose import without_prose
from umpire.rulebook.record import Origin
from umpire.rulebook.schema_errors import MANIFEST_SCHEMA, OUTLINE_SCHEMA, as_id, schema_faults
from umpire.wire.documents import Json, JsonObject, digest
from umpire.wire.errors import Malformed, Unreadable, pointer, quoted

MANIFEST = "ruleset.json"

_LIST_NAMES = {*LISTS, "patches", "removals"}
# Notepad adds ".txt" to a name, and Windows then hides it.
_MISNAMED = (".json.txt", ".jsonc", ".json5")


@dataclass(frozen=True)
class InheritedChange:
    """A patch or a removal, which can be checked only against what the ruleset inherits."""

    target: Link
    place: Place
    fields: JsonObject | None = None
    """A patch's fields. None for a removal."""
    results: dict[Entry, Entry] = field(default_factory=dict)
    """What it has made of each inherited record, since every ruleset that is built on it asks again."""


@dataclass(eq=False)
class Layer:
    id: str
    place: Place
    manifest: Manifest | None = None
    """None if its id, its version or its bases cannot be made out."""
    is_house: bool = True
    """False for a shipped ruleset, and for a copy of one."""
    is_shipped: bool = False
    """True if it is read from Umpire's own data, which a test has checked against the schemas."""
    entries: dict[str, Entry] = field(default_factory=dict)
    changes: dict[str, InheritedChange] = field(default_factory=dict)
    unread: set[str] = field(default_factory=set)
    """The ids in parts that could not be read."""
    faults: list[Fault] = field(default_factory=list)

    @property
    def pinned(self) -> str:
        return f"{self.id}@{self.manifest.version}" if self.manifest else self.id

    @property
    def revised(self) -> str | None:
        return self.manifest.revised if self.manifest else None

    @property
    def ids(self) -> set[str]:
        """All that it states, patches or removes."""
        return self.entries.keys() | self.changes.keys()

    @cached_property
    def digest(self) -> str:
        """The digest of the records that it states."""
        return digest({id: [entry.list_name, without_prose(entry.written)] for id, entry in self.entries.items()})

    def fill_gaps_from(self, original: "Layer") -> None:
        """What a copy has lost with a faulty file, list or id is taken from the original, and so is not missed."""
        places = (fault.place for fault in errors(self.faults) if fault.place.source != self.place.source)
        if any(place.pointer.removesuffix("/id").count("/") <= 2 for place in places):
            lost = original.ids - self.ids
            self.entries |= {id: entry for id, entry in original.entries.items() if id in lost}
            self.changes |= {id: change for id, change in original.changes.items() if id in lost}

    def with_provenance(self, written: JsonObject) -> JsonObject:
        """A house rule need not say where it comes from."""
        if "provenance" in written or not self.is_house:
            return written
        title = self.manifest.name if self.manifest else "House rules"
        return written | {
            "provenance": {"origin": Origin.HOUSE_RULE.value, "document": title, "section": "House rules"}
        }


def find_rulesets(root: Path) -> dict[Path, list[Path]]:
    """Each manifest at any depth under a folder, with the JSON files that are nearer to it than to any other."""
    if root.name.lower() == MANIFEST and root.is_file():
        root = root.parent
    if not root.is_dir():
        is_file = f"{root} is not a folder. Name the one that has the {MANIFEST}."
        raise Unreadable("NO_SUCH_FOLDER", is_file if root.exists() else f"There is no folder {root}.")
    found: dict[Path, list[Path]] = {}
    owners: dict[Path, Path | None] = {}
    visited: set[Path] = set()
    for name, folders, names in os.walk(root, followlinks=True):
        folder = Path(name)
        visited.add(folder.resolve())
        folders[:] = [each for each in _visible(folders) if (folder / each).resolve() not in visited]
        files = [folder / each for each in _visible(names) if each.lower().endswith((".json", *_MISNAMED))]
        manifest = next((file for file in files if file.name.lower() == MANIFEST and not _is_schema(file)), None)
        if owner := owners.setdefault(folder, manifest or owners.get(folder.parent)):
            found.setdefault(owner, []).extend(file for file in files if file != manifest)
    if not found:
        misnamed = root / f"{MANIFEST}.txt"
        advice = f'Take ".txt" off the name of {misnamed}.' if misnamed.exists() else "`umpire init` starts one."
        raise Unreadable("NO_RULESETS", f"There is no {MANIFEST} in or under {root}. {advice}")
    return found


def read_layer(manifest: Path, files: list[Path], shipped: Collection[str] | None) -> Layer:
    """`shipped` has the pinned names of the shipped rulesets, and is None while those themselves are read."""
    layer = _read_manifest(manifest, is_shipped=shipped is None)
    layer.is_house = shipped is not None and layer.pinned not in shipped
    for file in files:
        if file.name.lower().endswith(_MISNAMED):
            detail, advice = "This file is not read.", 'If it holds rules, make its name end in ".json".'
            layer.faults.append(Fault(Place(Source(file)), "IGNORED_FILE", detail, advice, Severity.WARNING))
            continue
        try:
            top, document = read_object(file, layer.faults)
            _read_records(layer, Place(Source(file, None)) if layer.is_shipped else top, document)
        except BrokenFile as broken:
            layer.faults.append(broken.fault)
            layer.unread.update(broken.ids)
    return layer


def _visible(names: list[str]) -> list[str]:
    return sorted(name for name in names if not name.startswith(".") and name not in ("__MACOSX", "node_modules"))


def _is_schema(file: Path) -> bool:
    """The schema of a manifest has the same name as one."""
    try:
        return {"$schema", "type", "properties"} <= read_object(file, [])[1].keys()
    except BrokenFile:
        return False


def _read_manifest(file: Path, *, is_shipped: bool) -> Layer:
    faults: list[Fault] = []
    try:
        place, written = read_object(file, faults)
    except BrokenFile as broken:
        return Layer(next(iter(broken.ids), ""), broken.fault.place, faults=[broken.fault])
    found = [] if is_shipped else schema_faults(MANIFEST_SCHEMA, written, place)
    layer = Layer(str(written.get("id", "")), place, is_shipped=is_shipped, faults=faults + found)
    written.pop("$schema", None)
    if written.keys().isdisjoint(("extends", "revises")) and any(fault.code == "UNKNOWN_FIELD" for fault in found):
        return layer
    if found:  # The records can be checked all the same, if only its wording is at fault.
        written = {name: written[name] for name in ("id", "version", "extends", "revises") if name in written}
        written |= {"name": layer.id, "summary": layer.id}
    try:
        layer.manifest = Manifest.read(written)
    except Malformed as refusal:
        layer.faults += [] if found else [fault_from_error(each, place) for each in refusal.errors]
    return layer


def _read_records(layer: Layer, top: Place, document: JsonObject) -> None:
    found = [] if layer.is_shipped else schema_faults(OUTLINE_SCHEMA, document, top)
    if len(found) == len(document.keys() - {"$schema"}) > 2 and not document.keys() & _LIST_NAMES:
        advice = 'Put records in a named list, as in {"rules": [...]}, or move the file out of this folder.'
        found = [Fault(top, "NOT_A_RECORD_FILE", "This file has none of the lists that hold records.", advice)]
    layer.faults += found
    for name, items in document.items():
        if name not in _LIST_NAMES or not isinstance(items, list):
            layer.unread.update(_ids_in(items if name != "id" else document))
            continue
        for index, item in enumerate(items):
            _read_item(layer, name, item, top.below(pointer(name, index)))


def _read_item(layer: Layer, name: str, item: Json, place: Place) -> None:
    id = item if name == "removals" else item.get("id") if isinstance(item, dict) else None
    if not isinstance(id, str):
        layer.faults += schema_faults(name, item, place)
        layer.unread.update(_ids_in(item), [as_id(str(item.get("name")))] if isinstance(item, dict) else ())
        return
    if name in LISTS and as_id(id) != id:
        layer.unread.add(as_id(id))
    target = Link("" if name == "removals" else "/id", id)
    if first := layer.entries.get(target.id) or layer.changes.get(target.id):
        detail = f"{quoted(target.id)} is already dealt with at {first.place}."
        advice = "A ruleset states, patches or removes an id once. Rename one of the two, or join them."
        layer.faults.append(Fault(place.below(target.pointer), "DUPLICATE_ID", detail, advice))
        layer.unread.add(target.id)
    if name in LISTS:
        entry = read_entry(name, layer.with_provenance(item), place, layer.id, layer.faults, trusted=layer.is_shipped)
        if not first:
            layer.entries[target.id] = entry
    elif not first:
        fields = None if name == "removals" else {key: value for key, value in item.items() if key != "id"}
        layer.changes[target.id] = InheritedChange(target, place, fields)


def _ids_in(value: Json) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [item["id"] for item in items if isinstance(item, dict) and isinstance(item.get("id"), str)]
