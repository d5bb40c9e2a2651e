"""Requests drawn from the operations' own schemas, with a lean towards the ends of each range."""

from collections import Counter
from random import Random

import pytest

from tests.support import MAYHEM, referee, resolve
from umpire.rulebook.movement import MovementType
from umpire.rulebook.stratagems import Stratagem
from umpire.wire.errors import Malformed

RULESET = referee().library.ruleset(MAYHEM)
STRATAGEMS = RULESET.all(Stratagem)
OPERATIONS = sorted(name for name, each in referee().operations.items() if ".mayhem." in each.play.__module__)
RECORDS = {
    # Those with markers or an attack are the few that some operations accept.
    "stratagems": [s.id for s in STRATAGEMS for _ in range(5 if s.markers or s.effects[0].attack else 1)],
    "movement-types": [each.id for each in RULESET.all(MovementType)],
}


def drawn(random, schema, definitions):
    if "$ref" in schema:
        return drawn(random, definitions[schema["$ref"].rpartition("/")[2]], definitions)
    if "anyOf" in schema:
        return drawn(random, schema["anyOf"][0], definitions)
    if options := schema.get("enum") or RECORDS.get(schema.get("x-records")):
        return random.choice(options)
    match schema["type"]:
        case "object":
            needed = (*schema.get("required", ()), "toughness")
            fields = schema["properties"].items()
            return {
                key: drawn(random, each, definitions) for key, each in fields if key in needed or random.random() < 0.2
            }
        case "array":
            count = random.randint(schema.get("minItems", 0), min(schema.get("maxItems", 3), 3))
            return [drawn(random, schema["items"], definitions) for _ in range(count)]
        case "integer" | "number":
            low, high = int(schema["minimum"]), int(schema["maximum"])
            return random.choice([low, high, *(min(high, low + random.randint(0, 6)) for _ in range(4))])
        case "boolean":
            return random.random() < 0.5
    return random.choice(["John", "Kyle", "Scouts", "Fleet"])


@pytest.mark.parametrize("operation", OPERATIONS)
def test_any_input_is_answered_or_refused_and_what_falls_due_is_valid(operation):
    random, seen = Random(operation), Counter()
    schema = referee().operation(operation).input.model_json_schema()
    for attempt in range(150):
        try:
            receipt = resolve(operation, MAYHEM, drawn(random, schema, schema.get("$defs")), seed=str(attempt))
        except Malformed:
            continue
        seen[receipt["status"]] += 1
        for due in (receipt["outcome"] or {}).get("due", ()):
            assert faults(due) <= {"MISSING_FIELD"}
    assert seen["RESOLVED"]


def faults(due, ruleset=MAYHEM):
    try:
        resolve(due["operation"], ruleset, due["input"])
    except Malformed as refusal:
        return {error.code for error in refusal.errors}
    return set()
