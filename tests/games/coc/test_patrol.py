import pytest

from tests.support import COC, outcome, resolve


@pytest.mark.parametrize(
    ("markers", "ends"),
    [
        ({}, False),
        ({"freeMarkers": 2, "opponentFreeMarkers": 2}, False),
        ({"freeMarkers": 1, "opponentFreeMarkers": 3}, True),
        ({"freeMarkers": 3, "opponentFreeMarkers": 1}, True),
        ({"freeMarkers": 3, "opponentFreeMarkers": 1, "enemyLocked": True}, False),
    ],
)
def test_the_phase_ends_when_a_lock_takes_either_sides_last_free_marker(markers, ends):
    move = {"distance": 7, "enemyDistance": 12} | markers
    assert outcome("patrol-move", COC, move) == {"locks": True, "phaseEnds": ends}


def test_every_fault_of_a_move_is_reported():
    move = {"locked": True, "distance": 13, "friendDistance": 19, "enemyDistance": 0}
    codes = [each["code"] for each in resolve("patrol-move", COC, move)["violations"]]
    assert codes == ["MARKER_LOCKED", "TOO_FAR", "CHAIN_BROKEN", "TOO_NEAR"]
