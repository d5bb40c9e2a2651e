"""Whatever passes an operation's schema is answered or refused, and what it leaves due can be sent."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import COC, referee, resolve
from umpire.rulebook.movement import MovementType
from umpire.wire.errors import Malformed

OPERATIONS = [
    "activation",
    "assault-move",
    "command-die",
    "deep-strike-landing",
    "deployment",
    "force-morale",
    "jump-off-point",
    "movement",
    "patrol-move",
    "random-event",
    "scenario",
    "starting-morale",
    "support",
    "turn-end",
]
RULESET = referee().library.ruleset(COC)
WORDS = {
    "movementTypes": [each.id for each in RULESET.all(MovementType)],
    "specialRules": ["Scouts", "Infiltrate", "Deep Strike", "Fearless", "Hatred"],
    "use": ["interrupt", "ambush", "end-turn", "skip-morale-roll", "move-jump-off-point"],
    "expression": ["2d6", "d3-5", "7", "d6*9999"],
}


def values(schema, shared, field=None):
    match schema:
        case {"$ref": ref}:
            return values(shared[ref.rpartition("/")[2]], shared, field)
        case {"anyOf": [some, _null]}:
            return values(some, shared, field)
        case {"enum": codes}:
            return st.sampled_from(codes)
        case {"properties": fields}:
            optional = {name: values(each, shared, name) for name, each in fields.items()}
            required = {name: optional.pop(name) for name in schema.get("required", ())}
            return st.fixed_dictionaries(required, optional=optional)
        case {"items": item}:
            return st.lists(values(item, shared, field), max_size=2)
        case {"minimum": low, "maximum": high}:
            return st.integers(int(low), min(int(high), 13)) | st.just(high)
        case {"type": "boolean"}:
            return st.booleans()
    return st.sampled_from(WORDS.get(field, ["First", "Second", "{0}"]))


def inputs(name):
    schema = referee().operation(name).input.model_json_schema()
    return values(schema, schema.get("$defs"))


def assert_can_be_sent(due):
    try:
        referee().operation(due["operation"], RULESET).input.read(due["input"], context=RULESET)
    except Malformed as refusal:
        faults = {error.code for error in refusal.errors}
    else:
        faults = set()
    assert faults <= {"MISSING_FIELD"}


@pytest.mark.parametrize("name", OPERATIONS)
def test_any_input_is_answered_or_refused(name):
    @settings(max_examples=40)
    @given(inputs(name), st.text(max_size=2))
    def play(request, seed):
        try:
            result = resolve(name, COC, request, seed=seed)["outcome"] or {}
        except Malformed:
            return
        for due in result.get("due", ()):
            assert_can_be_sent(due)

    play()


def test_what_an_example_leaves_due_can_be_sent():
    examples = [each for record in RULESET.records.values() for each in record.examples if each.operation in OPERATIONS]
    outcomes = (resolve(each.operation, COC, each.input, each.faces)["outcome"] or {} for each in examples)
    found = [due for result in outcomes for due in result.get("due", ())]
    assert found
    for due in found:
        assert_can_be_sent(due)
