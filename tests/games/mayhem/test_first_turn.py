from fractions import Fraction

import pytest

from tests.games.mayhem.house import house, stratagem
from tests.support import MAYHEM, odds, outcome, resolve
from umpire.wire.errors import Malformed

PLAYERS = {"players": ["John", "Kyle"]}


def test_john_wins_the_roll_and_goes_first_as_in_the_source():
    expected = {"rollOffWinner": "John", "deploysFirst": "John", "seized": False, "firstTurn": "John"}
    assert outcome("first-turn", MAYHEM, PLAYERS, [4, 4, 6, 1, 5]) == expected


def test_a_winner_who_goes_second_can_seize():
    expected = {"rollOffWinner": "Kyle", "deploysFirst": "John", "seized": True, "firstTurn": "Kyle"}
    assert outcome("first-turn", MAYHEM, PLAYERS | {"winnerGoesSecond": True}, [1, 2, 6]) == expected


@pytest.mark.parametrize(("faces", "side"), [([5, 2], "ACTING"), ([2, 5], "OPPONENT")])
def test_the_winner_is_asked_before_the_roll_to_seize(faces, side):
    receipt = resolve("first-turn", MAYHEM, PLAYERS | {"ask": True}, [*faces, 6])
    assert (receipt["pending"]["field"], receipt["pending"]["side"]) == ("winnerGoesSecond", side)
    assert receipt["dice"]["faces"] == faces


def test_the_initiative_is_seized_one_time_in_six():
    assert odds("first-turn", MAYHEM, PLAYERS) == {"seized": {0: Fraction(5, 6), 1: Fraction(1, 6)}}


def test_a_missions_order_names_the_players():
    with pytest.raises(Malformed, match="/input/attackerAndDefender/firstTurn"):
        resolve("first-turn", MAYHEM, PLAYERS | {"attackerAndDefender": {"deploysFirst": "John", "firstTurn": "Paul"}})


def test_a_house_stratagem_helps_only_its_owner_to_seize(tmp_path):
    club = house(tmp_path, stratagems=[stratagem("head-start", {"type": "MODIFY", "value": "SEIZE_ROLL", "add": 1})])
    request = PLAYERS | {"opponentStratagems": ["head-start"]}
    assert club("first-turn", request, [6, 1, 5])["outcome"]["seized"]
    assert not club("first-turn", request, [1, 6, 5])["outcome"]["seized"]


def test_the_players_can_deploy_between_the_dice_off_and_the_roll_to_seize():
    players = {"players": ["John", "Kyle"]}
    order = outcome("first-turn", MAYHEM, players | {"seizeLater": True, "winnerGoesSecond": True}, [5, 2])
    assert (order["deploysFirst"], order["firstTurn"]) == ("Kyle", "Kyle")
    seizing = outcome("first-turn", MAYHEM, players | {"deploysFirst": "Kyle"}, [6])
    assert (seizing["seized"], seizing["firstTurn"]) == (True, "John")
