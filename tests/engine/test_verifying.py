import json
from copy import deepcopy

import pytest

from tests.support import COC, referee, resolve
from umpire.engine.receipt import hashed_part
from umpire.engine.verifying import verify
from umpire.wire.documents import digest, read_json
from umpire.wire.errors import Malformed

PROSE = {"text", "message", "purpose"}


def seeded_receipt():
    return resolve("leadership", COC, {"leadership": 5, "shock": 2}, seed="umpire")


def first_problem(receipt):
    [problem] = verify(referee(), receipt)["problems"]
    return problem["pointer"], problem["code"]


def edits(value):
    """Every document that differs from this one in one place, prose aside."""
    yield from (other for other in (None, True, 1, "x", [], {}) if repr(other) != repr(value))
    if isinstance(value, dict):
        yield value | {"extra": 1}
        for key in value.keys() - PROSE:
            yield {name: item for name, item in value.items() if name != key}
            yield from (value | {key: edit} for edit in edits(value[key]))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield value[:index] + value[index + 1 :]
            yield from ([*value[:index], edit, *value[index + 1 :]] for edit in edits(item))


def test_any_edit_fails_even_with_the_digest_recomputed():
    receipt = seeded_receipt()
    forgeries = [edit for edit in edits(hashed_part(receipt)) if isinstance(edit, dict)]
    passed = [each for each in forgeries if verify(referee(), each | {"digest": digest(each)})["valid"]]
    # Without its seed, it is the true receipt of the same dice rolled on a table.
    assert [each["dice"] for each in passed] == [{"seed": None, "faces": receipt["dice"]["faces"]}]


def test_prose_key_order_and_the_spelling_of_numbers_do_not_matter():
    receipt = seeded_receipt()
    reworded = deepcopy(dict(reversed(receipt.items())))
    reworded["trail"][0]["text"] = "I win."
    reworded["outcome"]["needed"] = 3.0
    assert verify(referee(), read_json(json.dumps(reworded))) == {
        "valid": True,
        "problems": [],
        "rewordings": [{"pointer": "/trail/0/text", "stated": "I win.", "replayed": receipt["trail"][0]["text"]}],
        "result": None,
        "trail": receipt["trail"],
    }


def test_a_reworded_finding_is_pointed_out_and_one_with_no_message_is_not():
    army = {"name": "A", "units": [{"id": "a", "name": "A", "role": "HQ", "points": 200}]}
    receipt = referee().resolve("check-army", {"ruleset": "mayhem-40k", "input": {"points": 100, "army": army}})
    receipt["outcome"]["findings"][0]["message"] = "All is well."
    verdict = verify(referee(), receipt)
    assert (verdict["valid"], [each["pointer"] for each in verdict["rewordings"]]) == (
        True,
        ["/outcome/findings/0/message"],
    )
    del receipt["outcome"]["findings"][0]["message"]
    assert verify(referee(), receipt)["rewordings"] == []


def test_the_verdict_points_at_the_first_difference():
    receipt = seeded_receipt()
    assert first_problem(receipt | {"outcome": receipt["outcome"] | {"passed": True}}) == (
        "/outcome/passed",
        "REPLAY_DIFFERS",
    )
    assert first_problem(receipt | {"digest": "sha256:00"}) == ("/digest", "WRONG_DIGEST")
    assert first_problem(receipt | {"format": 99}) == ("/format", "UNKNOWN_FORMAT")


def test_the_verdict_names_the_ruleset_that_is_needed():
    receipt = seeded_receipt()
    receipt["ruleset"]["version"] = "7.0.0"
    assert "coc-40k@7.0.0" in verify(referee(), receipt)["problems"][0]["detail"]


@pytest.mark.parametrize("document", [None, [], {}, "receipt", {"name": "An army"}])
def test_what_is_no_receipt_gets_no_verdict(document):
    with pytest.raises(Malformed, match="not a receipt"):
        verify(referee(), document)
