import pytest

from tests.support import MAYHEM, referee
from umpire.authoring.claims import ClaimVerdict, check_claim
from umpire.wire.errors import Malformed, NotFound

# A 3+ is needed at the end of turn 5, so a 2 ends the game.
CLAIM = {
    "operation": "game-length",
    "ruleset": MAYHEM,
    "input": {"turn": 5},
    "dice": {"faces": [2]},
    "outcome": {"continues": False, "needed": 3},
}


def checked(**changes):
    verdict = check_claim(referee(), CLAIM | changes)
    ClaimVerdict.read(verdict)
    return verdict


def differing(**changes):
    verdict = checked(**changes)
    assert verdict["valid"] == (not verdict["differences"])
    return [(each["pointer"], each["claimed"], each["actual"]) for each in verdict["differences"]]


def test_a_right_claim_is_valid():
    assert differing() == []
    assert checked()["unchecked"] == []


def test_a_wrong_claim_gets_every_field_that_differs_and_the_trail():
    wrong = {"continues": True, "needed": 2}
    assert differing(outcome=wrong) == [("/outcome/continues", True, False), ("/outcome/needed", 2, 3)]
    assert checked(outcome=wrong)["trail"][0]["rule"] == "mayhem-40k/game-length"


def test_fields_that_a_claim_leaves_out_are_named():
    verdict = checked(outcome={"continues": False})
    assert (verdict["valid"], verdict["unchecked"]) == (True, ["/outcome/needed"])


def test_a_misspelt_field_is_wrong_and_not_ignored():
    [difference] = checked(outcome={"continue": False})["differences"]
    assert 'Did you mean "continues"?' in difference["detail"]


def test_zero_is_not_false_but_three_point_nought_is_three():
    assert differing(outcome={"continues": 0, "needed": 3.0}) == [("/outcome/continues", 0, False)]


def test_too_many_dice_make_a_claim_wrong():
    assert differing(dice={"faces": [2, 6]}) == [("/dice/faces", [2, 6], [2])]


@pytest.mark.parametrize("dice", [None, {}, {"faces": []}])
def test_missing_dice_are_never_drawn_for_the_claim(dice):
    assert differing(dice=dice) == [("/status", "RESOLVED", "AWAITING_DICE")]


@pytest.mark.parametrize("outcome", [None, {}])
def test_a_claim_of_nothing_is_refused(outcome):
    with pytest.raises(Malformed, match="at least one field"):
        checked(outcome=outcome)


def test_a_claim_for_other_rules_is_refused():
    with pytest.raises(Malformed, match="other rules"):
        checked(rulesetDigest="sha256:00")


def test_an_unknown_operation_gets_a_suggestion():
    with pytest.raises(NotFound, match='"game-length"'):
        checked(operation="game-lenght")
