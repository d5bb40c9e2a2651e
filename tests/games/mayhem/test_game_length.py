from fractions import Fraction

from tests.support import MAYHEM, odds, outcome, resolve, walked_odds

PROTRACTED = {"turn": 5, "opponentStratagems": ["Protracted Engagement"]}


def test_the_game_goes_on_after_turn_five_two_times_in_three():
    assert odds("game-length", MAYHEM, {"turn": 5})["continues"] == {0: Fraction(1, 3), 1: Fraction(2, 3)}


def test_the_odds_are_those_of_the_dice():
    assert odds("game-length", MAYHEM, PROTRACTED) == walked_odds("game-length", MAYHEM, PROTRACTED)


def test_either_players_protracted_engagement_is_used_by_default():
    assert outcome("game-length", MAYHEM, PROTRACTED, [2]) == {"continues": True, "needed": 2}


def test_its_owner_is_asked_after_the_die_and_may_decline():
    pending = resolve("game-length", MAYHEM, PROTRACTED | {"ask": True}, [2])["pending"]
    assert (pending["field"], pending["options"], pending["side"]) == ("useStratagem", [True, False], "OPPONENT")

    receipt = resolve("game-length", MAYHEM, PROTRACTED | {"ask": True, "useStratagem": False}, [2])
    assert receipt["outcome"] == {"continues": False, "needed": 3}
    assert receipt["trail"][-1]["text"] == "Protracted Engagement was declined by its owner."


def test_the_awaited_die_needs_less_unless_the_stratagem_is_declined():
    requests = (PROTRACTED, PROTRACTED | {"useStratagem": False})
    assert [resolve("game-length", MAYHEM, each)["pending"]["needed"] for each in requests] == [2, 3]
