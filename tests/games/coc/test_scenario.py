import pytest

from tests.support import COC, odds, outcome, resolve, walked_odds
from umpire.wire.errors import Malformed


@pytest.mark.parametrize(
    ("operation", "request_"),
    [("scenario", {}), ("support", {"expression": "2d6-4"}), ("support", {"expression": "d3", "evenShares": True})],
)
def test_the_odds_are_those_of_the_dice(operation, request_):
    assert odds(operation, COC, request_) == walked_odds(operation, COC, request_)


def test_a_scenario_may_give_a_fixed_amount_of_support():
    assert outcome("support", COC, {"expression": "9"}) == {"points": 900, "defenderPoints": 400}


def test_a_support_roll_past_the_limit_is_refused_before_it_is_rolled():
    with pytest.raises(Malformed, match="1,000,000 points"):
        resolve("support", COC, {"expression": "d6*2000"})


def test_there_is_no_seventh_scenario():
    with pytest.raises(Malformed, match="no scenario 7"):
        resolve("scenario", COC, {"agreed": 7})
