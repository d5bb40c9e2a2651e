"""What reading answers with, beyond the records themselves."""

from umpire.rulebook.manifest import Manifest, RecordFile
from umpire.rulebook.record import Example, Kind, Provenance
from umpire.wire.documents import JsonObject
from umpire.wire.model import Model


class Ruleset(Manifest):
    """One version of a game's rules. Its lists include what it inherits."""

    digest: str
    """A hash of its rules, prose aside, as receipts carry it."""
    lineage: tuple[str, ...]
    """The ids of its layers, from the deepest base to itself."""
    versions: tuple[str, ...]
    """Every version of it that is loaded, oldest first."""
    playable: bool
    """False for a base that ships only to be built on by another ruleset."""


class Bundle(RecordFile):
    """A whole ruleset with all that it inherits, for use offline."""

    ruleset: Ruleset
    """The ruleset."""
    bases: tuple[Ruleset, ...]
    """The rulesets that it is built on, deepest first."""


class OperationExample(Example):
    """A request that shows an operation at work, with its outcome worked from the rules."""

    rule: str
    """The ref of the record that it is an example of."""
    name: str
    """That record's name."""


class Operation(Model):
    """Something that can be resolved, with all that a form for it needs."""

    name: str
    """Its name, as in `/v1/resolve/{name}`."""
    description: str
    """What it does."""
    has_odds: bool
    """True if it rolls dice, so that `/v1/odds/{name}` answers."""
    input_schema: JsonObject
    """The JSON Schema of its input. `x-records` on a field names the ruleset's list that its values come from."""
    needs: dict[str, str]
    """The input fields that do nothing in a ruleset without some record: that record's id, by a pointer to the field
    in `inputSchema`."""
    outcome_schema: JsonObject
    """The JSON Schema of its outcome."""
    examples: tuple[OperationExample, ...]
    """A few requests to start from."""


class SearchHit(Model):
    """A record that a search found."""

    id: str
    """The record's id."""
    ref: str
    """Its ref."""
    kind: Kind
    """The list that it stands in."""
    name: str
    """Its name."""
    summary: str
    """Its summary."""
    provenance: Provenance
    """Where it comes from."""
    score: float
    """How well it matches, up to 100."""
