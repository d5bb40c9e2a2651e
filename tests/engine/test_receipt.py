import hashlib

import pytest
import rfc8785

from tests.support import COC, MAYHEM, referee, resolve
from umpire.wire.errors import Malformed, NotFound


def roll(dice, expression="2d6"):
    return referee().resolve("roll", {"ruleset": COC, "input": {"expression": expression}, "dice": dice})


@pytest.mark.parametrize("dice", [None, {}, {"seed": None, "faces": None}])
def test_with_no_dice_the_server_draws_a_seed_and_returns_it(dice):
    first, second = roll(dice), roll(dice)
    assert first["dice"]["seed"] != second["dice"]["seed"]
    assert roll({"seed": first["dice"]["seed"]}) == first


def test_a_responses_dice_can_be_sent_back_as_they_are():
    receipt = roll({"seed": "umpire"})
    assert receipt["dice"]["faces"] == [3, 4]
    assert roll(receipt["dice"]) == receipt


def test_an_unfinished_throw_asks_for_the_rest_and_keeps_the_trail_so_far():
    receipt = resolve("roll", COC, {"expression": "d6+3d8"}, [5, 7])
    assert (receipt["status"], receipt["outcome"]) == ("AWAITING_DICE", None)
    assert (receipt["pending"]["count"], receipt["pending"]["sides"]) == (2, 8)
    assert [step["faces"] for step in receipt["trail"]] == [[5]]


def test_no_die_is_used_after_a_choice_that_is_still_open():
    input = {"turn": 5, "stratagems": ["protracted-engagement"], "ask": True}
    receipt = resolve("game-length", MAYHEM, input, [2, 6, 6])
    assert (receipt["status"], receipt["dice"]["faces"]) == ("AWAITING_CHOICE", [2])


@pytest.mark.parametrize(
    ("dice", "pointer", "code"),
    [
        ({"faces": [1, 7]}, "/dice/faces/1", "IMPOSSIBLE_FACE"),
        ({"faces": [0]}, "/dice/faces/0", "OUT_OF_RANGE"),
        ({"faces": [1, 2, 3]}, "/dice/faces/2", "FACES_LEFT_OVER"),
        ({"faces": [3, 5], "seed": "umpire"}, "/dice/faces/1", "SEED_AND_FACES"),
        ({"seed": 7}, "/dice/seed", "WRONG_TYPE"),
    ],
)
def test_dice_that_cannot_be_are_refused(dice, pointer, code):
    with pytest.raises(Malformed) as refusal:
        roll(dice)
    assert (refusal.value.errors[0].pointer, refusal.value.code) == (pointer, code)


def test_the_input_comes_back_with_ids_resolved_and_defaults_left_out():
    input = {"turn": 3.0, "stratagems": ["PROTRACTED engagement"], "opponentStratagems": [], "ask": False}
    assert resolve("game-length", MAYHEM, input)["input"] == {"turn": 3, "stratagems": ["protracted-engagement"]}


def test_the_digest_is_of_the_canonical_receipt_less_its_prose():
    receipt = resolve("roll", COC, {"expression": "d6+d6"}, [5])
    stated = receipt.pop("digest")
    del receipt["trail"][0]["text"], receipt["pending"]["purpose"]
    assert stated == "sha256:" + hashlib.sha256(rfc8785.dumps(receipt)).hexdigest()


@pytest.mark.parametrize(
    ("operation", "ruleset", "said"),
    [
        ("rol", COC, 'Did you mean "roll"?'),
        ("roll", "mayhem-41k", 'Did you mean "mayhem-40k"?'),
        ("game-length", COC, "coc-40k does not offer game-length. Try mayhem-40k."),
    ],
)
def test_what_does_not_exist_gets_a_suggestion(operation, ruleset, said):
    with pytest.raises(NotFound) as refusal:
        referee().resolve(operation, {"ruleset": ruleset})
    assert refusal.value.detail.endswith(said)


@pytest.mark.parametrize(
    ("operation", "input", "needed", "under"),
    [
        ("roll", {"expression": "2d6"}, None, False),
        ("roll", {"expression": "5d6>=4"}, 4, False),
        ("leadership", {"leadership": 8, "shock": 2}, 6, True),
    ],
)
def test_awaited_dice_come_with_the_number_to_beat(operation, input, needed, under):
    pending = resolve(operation, COC, input)["pending"]
    assert (pending["needed"], pending["rollUnder"]) == (needed, under)
