"""Reading one record as it is written."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from umpire.dice.notation import parse
from umpire.rulebook.faults import Fault, Place
from umpire.rulebook.links import Link, relinked
from umpire.rulebook.manifest import LISTS
from umpire.rulebook.record import Kind, Record
from umpire.rulebook.rules import Chart
from umpire.rulebook.schema_errors import item_schema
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
    """With its links as ids."""
    place: Place
    links: tuple[Link, ...]
    record: Record | None
    """None if it has a fault."""

    @property
    def kind(self) -> Kind:
        return LISTS[self.list_name][0]


def read_entry(
    list_name: str, written: JsonObject, place: Place, ruleset: str, faults: list[Fault], *, trusted: bool = False
) -> Entry:
    """A `trusted` record is not checked against the JSON Schema, which takes longer than all the rest."""
    kind, model = LISTS[list_name]
    links: list[Link] = []

    def as_id(link: Link) -> str:
        links.append(link)
        return link.id

    found = [] if trusted else item_schema(list_name).errors(written, place)
    written = relinked(model, written, as_id)
    record = None
    try:
        record = model.read({**written, "ref": f"{ruleset}/{written.get('id')}", "kind": kind})
    except Malformed as refusal:
        found += [refused(error, place) for error in refusal.errors if error.code not in _SCHEMA_CODES]
        found = found or [refused(error, place) for error in refusal.errors]
    if isinstance(record, Chart):
        found += [*_joins(record, place), *_ends(record, place)]
    faults.extend(found)
    sound = tuple(link for link in links if not any(each.place == place.below(link.pointer) for each in found))
    return Entry(list_name, written, place, sound, None if found else record)


def refused(error: FieldError, place: Place) -> Fault:
    """A model's refusal of a field, as a fault in the file."""
    advice = _ADVICE.get(error.code, "Correct it, going by the field's description in the schema.")
    code = "SCHEMA_BREACH" if error.code in _SCHEMA_CODES - {"MISSING_FIELD"} else error.code
    return Fault(place.below(error.pointer), code, error.detail, advice)


def _joins(chart: Chart, place: Place) -> Iterator[Fault]:
    """Each row has to begin where the one before it ends."""
    backwards = [
        Fault(place.below(f"/rows/{index}"), "TABLE_ORDER", 'Its "min" is above its "max".', "Swap the two.")
        for index, row in enumerate(chart.rows)
        if row.min is not None and row.max is not None and row.min > row.max
    ]
    if backwards:
        yield from backwards
        return
    for index, (before, row) in enumerate(pairwise(chart.rows), 1):
        if row.max is not None and before.min is not None and row.max < before.min:
            detail = "This row is for lower values than the one before it."
            yield Fault(place.below(f"/rows/{index}"), "TABLE_ORDER", detail, "Put the rows in ascending order.")
            return
    for index, (before, row) in enumerate(pairwise(chart.rows), 1):
        here = place.below(f"/rows/{index}/min")
        if before.max is None:
            detail = 'The row before this one has no "max", so it covers this one too.'
            yield Fault(here, "TABLE_OVERLAP", detail, 'Give every row but the last a "max".')
        elif row.min is None or row.min <= before.max:
            detail = f"This row overlaps the one before it, which ends at {before.max}."
            yield Fault(here, "TABLE_OVERLAP", detail, f"Begin it at {before.max + 1}, or end that one sooner.")
        elif row.min > before.max + 1:
            detail = f"No row covers {_span(before.max + 1, row.min - 1)}."
            yield Fault(here, "TABLE_GAP", detail, f"Begin this row at {before.max + 1}, or add one before it.")


def _ends(chart: Chart, place: Place) -> Iterator[Fault]:
    """A table that is rolled on needs a row for the lowest roll and for the highest."""
    if chart.roll is None:
        return
    lowest, highest = parse(chart.roll).bounds
    starts, ends = [row.min for row in chart.rows], [row.max for row in chart.rows]
    if None not in starts and (start := min(each or 0 for each in starts)) > lowest:
        detail = f"No row covers {_span(lowest, start - 1)}, which {chart.roll} can give."
        yield Fault(place.below("/rows/0/min"), "TABLE_GAP", detail, f"Begin the first row at {lowest}.")
    if None not in ends and (end := max(each or 0 for each in ends)) < highest:
        detail = f"No row covers {_span(end + 1, highest)}, which {chart.roll} can give."
        yield Fault(place.below(f"/rows/{len(ends) - 1}/max"), "TABLE_GAP", detail, f"End the last row at {highest}.")


def _span(low: int, high: int) -> str:
    return str(low) if low == high else f"{low} to {high}"
