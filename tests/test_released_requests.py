"""What a release answered, and what it let users store, holds in every later one.

Each release wrote its part of the digests in `released/requests.jsonl` and of the armies in `released/armies.jsonl`.
The requests of 1.0.0 are varied examples, chosen so that each kind of step and of violation comes up. Many carry
special rules that its rulesets do not know, and some are under the house rules in `released/house-rules`.
"""

from functools import cache

import pytest

from tools.release import RELEASED, receipts
from umpire.facade import load_referee
from umpire.wire.documents import digest, plain

REQUESTS = receipts(RELEASED / "requests.jsonl")
ARMIES = receipts(RELEASED / "armies.jsonl")


@cache
def referee():
    return load_referee([RELEASED / "house-rules"])


def receipt_digest(request):
    body = {name: request[name] for name in ("ruleset", "input", "dice")}
    return referee().resolve(request["operation"], body)["digest"]


def odds_digest(request):
    body = {name: request[name] for name in ("ruleset", "input")}
    return digest(plain(referee().odds(request["operation"], body)["measures"]))


@pytest.mark.parametrize("operation", sorted({each["operation"] for each in REQUESTS}))
def test_a_request_gets_the_receipt_and_the_odds_that_it_got_then(operation):
    requests = [each for each in REQUESTS if each["operation"] == operation]
    assert [each for each in requests if receipt_digest(each) != each["digest"]] == []
    assert [each for each in requests if "odds" in each and odds_digest(each) != each["odds"]] == []


@pytest.mark.parametrize("stored", ARMIES, ids=lambda stored: stored["requests"][0]["ruleset"])
def test_an_army_that_was_imported_then_is_checked_and_converted_as_it_was(stored):
    for request in stored["requests"]:
        assert receipt_digest(request | {"input": request["input"] | {"army": stored["army"]}}) == request["digest"]
