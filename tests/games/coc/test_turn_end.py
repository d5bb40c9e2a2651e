import pytest

from tests.support import COC, outcome, resolve
from umpire.wire.errors import Malformed


def test_the_rolls_fall_due_in_the_order_of_the_steps():
    units = [
        {"name": "Mob", "broken": True, "withJuniorLeader": True, "side": "OPPONENT"},
        {"name": "Leaderless", "broken": True},
        {"name": "Captain", "kind": "SENIOR_LEADER", "broken": True, "rallied": True},
    ]
    due = outcome("turn-end", COC, {"units": units, "opponentJumpOffPointsLost": 2})["due"]
    assert [(each["operation"], each["side"], each["input"].get("setback")) for each in due] == [
        ("force-morale", "OPPONENT", "JUMP_OFF_POINT_LOST"),
        ("force-morale", "OPPONENT", "JUMP_OFF_POINT_LOST"),
        ("force-morale", "OPPONENT", "JUNIOR_LEADER_ROUTS"),
        ("psychic-pool", "ACTING", None),
    ]


def test_a_unit_that_a_leader_unpinned_is_not_pinned_again():
    [unit] = outcome("turn-end", COC, {"units": [{"name": "Mob", "leadership": 7, "shock": 9}]})["units"]
    assert not unit["pinned"]


def test_a_unit_that_rallied_can_still_be_pinned():
    mob = {"name": "Mob", "leadership": 7, "shock": 7, "pinned": True, "broken": True, "rallied": True}
    [unit] = outcome("turn-end", COC, {"units": [mob]})["units"]
    assert (unit["pinned"], unit["broken"], unit["routed"]) == (True, False, False)


def test_a_pinned_unit_needs_its_leadership():
    with pytest.raises(Malformed, match="/input/units/0/leadership"):
        resolve("turn-end", COC, {"units": [{"name": "Mob", "pinned": True}]})
