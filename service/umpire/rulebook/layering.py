"""Stacking layers into a ruleset."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from umpire.rulebook.entries import Entry, read_entry
from umpire.rulebook.faults import Fault, Place, Severity, nearest
from umpire.rulebook.folders import InheritedChange, Layer
from umpire.rulebook.links import Link, replace_links
from umpire.rulebook.manifest import LISTS, Manifest
from umpire.rulebook.patches import patched
from umpire.rulebook.prose import without_prose
from umpire.rulebook.record import Record
from umpire.rulebook.rules import Chart, Ruling
from umpire.rulebook.ruleset import D66, Ruleset
from umpire.rulebook.schema_errors import schema_faults
from umpire.rulebook.table_rows import row_faults
from umpire.wire.documents import JsonObject, digest
from umpire.wire.errors import quoted


@dataclass(eq=False)
class Stack:
    """A ruleset with the places that its records come from. Where there are faults it is built as far as it can be."""

    manifest: Manifest
    layers: Sequence[Layer]
    """From the deepest base to the ruleset's own."""
    shipped: bool
    entries: dict[str, Entry] = field(default_factory=dict)
    removed: dict[str, Place] = field(default_factory=dict)
    faulty_ids: set[str] = field(default_factory=set)
    """Ids about which a fault has been reported. What else goes wrong with them only follows from that."""
    faults: list[Fault] = field(default_factory=list)

    def __post_init__(self) -> None:
        revised = {layer.revised for layer in self.layers}
        self._lineage = tuple(layer.id for layer in self.layers if layer.pinned not in revised)
        self._faulty: list[Entry] = []
        self._stated: list[JsonObject] = []
        for layer in self.layers:
            self._add(layer)
        self._unlink_removed()
        faults = [each for entry in (*self.entries.values(), *self._faulty) for each in self._broken_links(entry)]
        self.faults += [fault for fault, _ in faults]
        self.faulty_ids |= {id for _, id in faults}

    @property
    def layer(self) -> Layer:
        return self.layers[-1]

    def is_own(self, id: str) -> bool:
        """Whether the record in force is one that the ruleset itself states or patches."""
        stated = self.layer.entries.get(id) or self.layer.changes.get(id)
        return stated is not None and id in self.entries and self.entries[id].place == stated.place

    @cached_property
    def ruleset(self) -> Ruleset:
        records = {id: entry.record for id, entry in sorted(self.entries.items()) if entry.record}
        rulings: dict[str, list[str]] = {}
        for record in records.values():
            for concerned in record.concerns if isinstance(record, Ruling) else ():
                rulings.setdefault(concerned, []).append(record.id)
        seen = {id: self._with_rulings_and_examples(record, rulings.get(id, [])) for id, record in records.items()}
        return Ruleset(self.manifest, digest(self._stated), seen, self._lineage, self.shipped)

    def _with_rulings_and_examples(self, record: Record, rulings: list[str]) -> Record:
        examples = tuple(example for example in record.examples if example.ruleset in (None, *self._lineage))
        if not rulings and len(examples) == len(record.examples):
            return record
        return record.model_copy(update={"rulings": tuple(rulings), "examples": examples})

    def _add(self, layer: Layer) -> None:
        self.faulty_ids |= layer.unread
        patches: JsonObject = {}
        for id, change in layer.changes.items():
            inherited = self._target(change)
            if change.fields is None and inherited:
                del self.entries[id]
                self.removed[id] = change.place
            elif change.fields is not None and inherited and inherited.record:
                entry = change.results.get(inherited) or patched(
                    inherited, inherited.record, change.fields, change.place, layer, self.faults
                )
                if entry.record:
                    change.results[inherited] = entry
                rules = without_prose(replace_links(type(inherited.record), change.fields, lambda link: link.id))
                if rules or layer.is_house:
                    patches[id] = rules
                self._put(id, entry)
        for id, entry in layer.entries.items():
            if layer.is_house and id in self.entries:
                self.faults += _replacement_faults(self.entries[id], entry, layer)
            self._put(id, entry)
        removals = sorted(id for id, change in layer.changes.items() if change.fields is None)
        self._stated.append(
            {"ruleset": layer.pinned, "records": layer.digest, "patches": patches, "removals": removals}
        )

    def _put(self, id: str, entry: Entry) -> None:
        if isinstance(entry.record, Chart) and (
            faults := row_faults(entry.record, entry.place, tens_and_units=D66 in self.entries)
        ):
            self.faults += faults
            entry = replace(entry, record=None)
        if entry.record:
            self.entries[id] = entry
            self.removed.pop(id, None)
        else:
            self._faulty.append(entry)
            self.faulty_ids.add(id)

    def _target(self, change: InheritedChange) -> Entry | None:
        link = change.target
        if link.id in self.entries and link.owner in ("", *self._lineage):
            return self.entries[link.id]
        if change.fields is None and link.id in self.removed:  # Two bases may both remove it.
            return None
        if link.id not in self.faulty_ids:
            verb = "remove" if change.fields is None else "patch"
            advice = self._suggestion(
                link, "A ruleset can change only what it inherits. State a new record in its list."
            )
            detail = f"There is no record {quoted(link.written)} to {verb}."
            self.faults.append(Fault(change.place.below(link.pointer), "UNKNOWN_TARGET", detail, advice))
        if change.fields is not None:
            self.faults += schema_faults("patches", {"id": "a"} | change.fields, change.place)
        return None

    def _unlink_removed(self) -> None:
        """An inherited list just loses its link to a removed record."""

        def unless_removed(link: Link) -> str | None:
            return None if link.in_list and link.id in self.removed else link.id

        own = {*self.layer.entries} if self.removed else self.entries.keys()
        for id, entry in self.entries.items():
            if id not in own and entry.record and any(unless_removed(link) is None for link in entry.links):
                written = replace_links(LISTS[entry.list_name][1], entry.with_examples, unless_removed)
                unlinked = read_entry(
                    entry.list_name, written, entry.place, entry.record.ref.partition("/")[0], [], trusted=True
                )
                if unlinked.record:
                    self.entries[id] = replace(unlinked, links=tuple(filter(unless_removed, entry.links)))

    def _broken_links(self, entry: Entry) -> Iterator[tuple[Fault, str]]:
        for link in entry.links:
            target = self.entries.get(link.id)
            fits = target and link.kind in (None, target.kind) and link.owner in ("", *self._lineage)
            if not fits and link.id not in self.faulty_ids:
                yield self._broken_link(entry, link, target), link.id

    def _broken_link(self, entry: Entry, link: Link, target: Entry | None) -> Fault:
        """The fault stands where it can be mended."""
        holder, noun = entry.written.get("id"), link.kind.words if link.kind else "record"
        if link.id in self.removed:
            detail = f'"{link.id}" is removed, but "{holder}" needs it ({link.pointer}).'
            advice = f'Keep it, or else change or remove "{holder}" too.'
            return Fault(self.removed[link.id], "STILL_NEEDED", detail, advice)
        if target and link.id in self.layer.entries and holder not in self.layer.ids:
            detail = f'This replaces the {noun} "{link.id}", which "{holder}" needs ({link.pointer}).'
            return Fault(target.place.below("/id"), "STILL_NEEDED", detail, "Give it another id.")
        advice = self._suggestion(link, f"Name a {noun} of this ruleset or of its bases, or add it.")
        detail = f"There is no {noun} {quoted(link.written)}."
        if target and link.kind not in (None, target.kind):
            detail = f"{quoted(link.written)} is a {target.kind.words}, and not a {noun}."
        return Fault(entry.place.below(link.pointer), "DANGLING_REF", detail, advice)

    def _suggestion(self, link: Link, otherwise: str) -> str:
        ids = [id for id, entry in self.entries.items() if link.kind in (None, entry.kind)]
        return nearest(link.id, ids, otherwise)


def _replacement_faults(inherited: Entry, entry: Entry, layer: Layer) -> Iterator[Fault]:
    """A record with an inherited id may have been meant as a patch, or as something new."""
    place = entry.place
    if entry.list_name != inherited.list_name and entry.record:
        detail = f'This takes the place of the {inherited.kind.words} "{entry.record.id}".'
        advice = "Give it another id, unless that is what you want."
        yield Fault(place.below("/id"), "REPLACES_OTHER_KIND", detail, advice, Severity.WARNING)
    for fault in layer.faults:
        within = fault.place.source == place.source and fault.place.pointer.rpartition("/")[0] == place.pointer
        if within and fault.code == "MISSING_FIELD":
            advice = 'Add it or, to change just some fields of the inherited record, move this one to "patches".'
            yield replace(fault, suggestion=advice)
