"""Checking that a table's rows give each value just one result."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from umpire.dice import counting
from umpire.dice.notation import Expression, NotationError, parse
from umpire.rulebook.faults import Fault, Place
from umpire.rulebook.rules import Chart

_MAX_COUNTING = 50_000  # Microseconds.


def row_faults(chart: Chart, place: Place, *, tens_and_units: bool) -> list[Fault]:
    """`tens_and_units` says whether a D66 is two D6. Then a table needs no row for 17 to 20."""
    if chart.roll is None:
        return list(_order_faults(chart, place, range))
    try:
        roll = parse(chart.roll, tens_and_units)
    except NotationError as error:
        return [Fault(place.below("/roll"), "BAD_NOTATION", str(error), "A D66 is two D6, read as tens and units.")]
    if roll == parse(chart.roll) or counting.cost(roll) > _MAX_COUNTING:
        return [*_order_faults(chart, place, range), *_end_faults(chart, place, roll)]
    totals = sorted(map(int, counting.distribution(roll).weights))
    joins = _order_faults(chart, place, lambda start, stop: [total for total in totals if start <= total < stop])
    return [*joins, *_end_faults(chart, place, roll)]


def _order_faults(chart: Chart, place: Place, possible: Callable[[int, int], Sequence[int]]) -> Iterator[Fault]:
    """Each row has to begin where the one before it ends, but for values that are not `possible`."""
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
        elif gap := possible(before.max + 1, row.min):
            detail = f"No row covers {_span(gap[0], gap[-1])}."
            yield Fault(here, "TABLE_GAP", detail, f"Begin this row at {gap[0]}, or add one before it.")


def _end_faults(chart: Chart, place: Place, roll: Expression) -> Iterator[Fault]:
    """A table that is rolled on needs a row for the lowest roll and for the highest."""
    lowest, highest = roll.bounds
    starts, ends = [row.min for row in chart.rows], [row.max for row in chart.rows]
    if None not in starts and (start := min(each or 0 for each in starts)) > lowest:
        detail = f"No row covers {_span(lowest, start - 1)}, which {chart.roll} can give."
        yield Fault(place.below("/rows/0/min"), "TABLE_GAP", detail, f"Begin the first row at {lowest}.")
    if None not in ends and (end := max(each or 0 for each in ends)) < highest:
        detail = f"No row covers {_span(end + 1, highest)}, which {chart.roll} can give."
        yield Fault(place.below(f"/rows/{len(ends) - 1}/max"), "TABLE_GAP", detail, f"End the last row at {highest}.")


def _span(low: int, high: int) -> str:
    return str(low) if low == high else f"{low} to {high}"
