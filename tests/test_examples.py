import pytest

from tests.support import referee, resolve
from umpire.engine.comparing import differences

EXAMPLES = [
    pytest.param(ruleset, record, example, id=f"{ruleset.pinned}/{record.id}/{index}")
    for ruleset in referee().library.rulesets
    for record in ruleset.records.values()
    for index, example in enumerate(record.examples)
]


@pytest.mark.parametrize(("ruleset", "record", "example"), EXAMPLES)
def test_an_example_holds_in_every_ruleset_that_lists_it(ruleset, record, example):
    receipt = resolve(example.operation, ruleset.pinned, example.input, example.faces)
    assert receipt["status"] == example.status, (receipt["pending"], receipt["violations"])
    assert example.outcome or example.status != "RESOLVED"
    assert list(differences(example.outcome, receipt["outcome"], partial=True)) == []
    assert record.ref in {step["rule"] for step in receipt["trail"] if step["kind"] != "NOT_APPLIED"}
