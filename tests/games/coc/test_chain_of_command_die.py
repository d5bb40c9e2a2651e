import pytest

from tests.support import COC, outcome, resolve
from umpire.wire.errors import Malformed


@pytest.mark.parametrize("name", ["command-die-end-turn", "END_TURN", "Chain of Command die: end the turn"])
def test_a_use_can_be_named_in_any_way_and_the_receipt_holds_its_id(name):
    receipt = resolve("command-die", COC, {"use": name})
    assert receipt["input"] == {"use": "command-die-end-turn"}
    assert [due["operation"] for due in receipt["outcome"]["due"]] == ["turn-end"]


def test_a_rule_that_is_not_a_use_is_refused_with_the_list_of_uses():
    with pytest.raises(Malformed, match="command-die-interrupt"):
        resolve("command-die", COC, {"use": "sixes"})


def test_a_use_does_one_thing():
    assert outcome("command-die", COC, {"use": "ambush", "held": 3}) == {
        "held": 2,
        "interrupts": False,
        "deploys": True,
        "turnEnds": False,
        "skipsMoraleRoll": False,
        "maxDistance": None,
        "due": [],
    }
