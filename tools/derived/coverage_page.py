"""docs/coverage.md: each section of the sources, with its records and the operations that play them."""

from collections import defaultdict

from tools.pages import GENERATED, newest_rulesets, own_records, referee, table
from umpire.rulebook.record import Origin, Record
from umpire.wire.errors import UmpireError

INTRODUCTION = """\
Each section of the two sources, and each topic of the base games, with its records. An operation is listed as playing a
record when the trail of some example in the dataset applies it. A test fails on a record that nothing plays, unless the
record says why. (u) marks a base-game fact that no document at hand confirmed."""


def files() -> dict[str, str]:
    players = played_by()
    parts = ["# Coverage", GENERATED, INTRODUCTION]
    for ruleset in newest_rulesets():
        records = sorted(own_records(ruleset), key=lambda record: record.provenance.section)
        rows = ((record.provenance.section, _label(record), _played(record, players[record.ref])) for record in records)
        parts += [f"## {ruleset.manifest.name}", table(("Section", "Record", "Played by"), rows)]
    return {"docs/coverage.md": "\n\n".join(parts) + "\n"}


def played_by() -> dict[str, set[str]]:
    """The operations whose examples apply each record, by its ref."""
    players = defaultdict(set)
    for ruleset in newest_rulesets():
        for example in (example for record in ruleset.records.values() for example in record.examples):
            body = {"ruleset": ruleset.pinned, "input": example.input, "dice": {"faces": example.faces}}
            try:
                trail = referee().resolve(example.operation, body)["trail"]
            except UmpireError:  # The test of the examples reports it.
                continue
            for step in trail:
                if step["kind"] != "NOT_APPLIED":
                    players[step["rule"]].add(example.operation)
    return players


def _label(record: Record) -> str:
    mark = " (ruling)" if record.provenance.origin is Origin.RULING else "" if record.provenance.confirmed else " (u)"
    return f"`{record.id}`{mark}"


def _played(record: Record, operations: set[str]) -> str:
    return ", ".join(f"`{name}`" for name in sorted(operations)) or f"Nothing. {record.unplayed or ''}"
