"""Reading one record as it is written."""

from dataclasses import dataclass

from umpire.rulebook.faults import Fault, Place
from umpire.rulebook.links import Link, replace_links
from umpire.rulebook.manifest import LISTS
from umpire.rulebook.record import Kind, Record
from umpire.rulebook.schema_errors import schema_faults
from umpire.wire.documents import JsonObject
from umpire.wire.errors import FieldError, Malformed

# What a model refuses that its schema refuses too.
_SCHEMA_CODES = frozenset(
    {"UNKNOWN_FIELD", "MISSING_FIELD", "UNKNOWN_VALUE", "INVALID_TEXT", "OUT_OF_RANGE", "WRONG_TYPE"}
    | {"TOO_LONG", "TOO_SHORT"}
)
_ADVICE = {"BAD_NOTATION": "Write dice as in 2D6+3, D3 or 3D6kh1."}


@dataclass(frozen=True, eq=False)
class Entry:
    """A record, with its JSON as written and the place where it stands."""

    list_name: str
    written: JsonObject
    """With its links as ids, and without its examples, which would take megabytes to hold twice."""
    place: Place
    links: tuple[Link, ...]
    record: Record | None
    """None if it has a fault."""

    @property
    def kind(self) -> Kind:
        return LISTS[self.list_name][0]

    @property
    def with_examples(self) -> JsonObject:
        examples = self.record.examples if self.record else ()
        return self.written | {"examples": [example.as_json(defaults=False) for example in examples]}


def read_entry(
    list_name: str, written: JsonObject, place: Place, ruleset: str, faults: list[Fault], *, trusted: bool = False
) -> Entry:
    """A `trusted` record is not checked against the JSON Schema, which takes longer than all the rest."""
    kind, model = LISTS[list_name]
    links: list[Link] = []

    def as_id(link: Link) -> str:
        links.append(link)
        return link.id

    found = [] if trusted else schema_faults(list_name, written, place)
    written = replace_links(model, written, as_id)
    record = None
    try:
        record = model.read({**written, "ref": f"{ruleset}/{written.get('id')}", "kind": kind})
    except Malformed as refusal:
        found += [fault_from_error(error, place) for error in refusal.errors if error.code not in _SCHEMA_CODES]
        found = found or [fault_from_error(error, place) for error in refusal.errors]
    faults.extend(found)
    written.pop("examples", None)
    sound = tuple(link for link in links if not any(each.place == place.below(link.pointer) for each in found))
    return Entry(list_name, written, place, sound, None if found else record)


def fault_from_error(error: FieldError, place: Place) -> Fault:
    """A model's refusal of a field, as a fault in the file."""
    advice = _ADVICE.get(error.code, "Correct it, going by the field's description in the schema.")
    code = "SCHEMA_BREACH" if error.code in _SCHEMA_CODES - {"MISSING_FIELD"} else error.code
    return Fault(place.below(error.pointer), code, error.detail, advice)
