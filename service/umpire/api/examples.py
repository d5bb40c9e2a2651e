"""Requests that show an operation at work, taken from the records' examples."""

from umpire.engine.referee import Referee
from umpire.rulebook.record import Example, Record, Status
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import JsonObject

MAX_EXAMPLES = 6


def examples_of(operation: str, ruleset: Ruleset) -> list[tuple[Record, Example]]:
    """A few, each from a different record: resolved ones first, the ruleset's own foremost."""
    found = []
    for record in ruleset.records.values():
        if shown := [example for example in record.examples if example.operation == operation]:
            example = min(shown, key=lambda each: each.status is not Status.RESOLVED)
            inherited = not record.ref.startswith(f"{ruleset.id}/")
            found.append(((example.status is not Status.RESOLVED, record.id != operation, inherited), record, example))
    return [(record, example) for _, record, example in sorted(found, key=lambda each: each[0])[:MAX_EXAMPLES]]


def first_request(referee: Referee, operation: str) -> JsonObject | None:
    """A whole request, for the ruleset with the most layers that has an example."""
    for ruleset in sorted(referee.library.newest.values(), key=lambda each: -len(each.lineage)):
        if referee.operation(operation).offered_by(ruleset) and (found := examples_of(operation, ruleset)):
            example = found[0][1]
            return {"ruleset": ruleset.id, "input": example.input, "dice": {"faces": list(example.faces)}}
    return None
