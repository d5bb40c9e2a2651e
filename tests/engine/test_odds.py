from fractions import Fraction

import pytest

from tests.support import COC, odds, referee
from umpire.engine import odds as counting
from umpire.engine.operation import operation
from umpire.wire.errors import Malformed, NotFound
from umpire.wire.model import Model


class Handful(Model):
    dice: int


class Showing(Model):
    sixes: int
    first_won: bool
    half: float | None
    winner: str


@operation("handful", offered_with="dice")
def handful(request: Handful, table: object) -> Showing:
    rule = table.ruleset.rule("dice")
    sixes = table.throw(rule, request.dice, "Sixes").count(6)
    winner = table.dice_off(rule, rule, ("Ann", "Bo"), "Dice-off")
    return Showing(sixes=sixes, first_won=winner == "Ann", half=sixes / 2 or None, winner=winner)


def count_handful(dice):
    measures = counting.odds(handful, referee().library.ruleset(COC), {"dice": dice})["measures"]
    return {each["name"]: [(c["value"], c["fraction"]) for c in each["chances"]] for each in measures}


def test_each_number_and_flag_of_an_outcome_is_a_measure_with_null_as_nought():
    assert count_handful(2) == {
        "sixes": [(0, "25/36"), (1, "5/18"), (2, "1/36")],
        "firstWon": [(0, "1/2"), (1, "1/2")],
        "half": [(0, "25/36"), (0.5, "5/18"), (1, "1/36")],
    }


def test_too_many_ways_to_replay_are_refused_with_the_limit():
    with pytest.raises(Malformed, match="limit of 600,000"):
        count_handful(500)


@pytest.mark.parametrize("expression", ["1000d1000", "561d20"])
def test_a_roll_that_is_too_dear_to_count_or_to_send_is_refused(expression):
    with pytest.raises(Malformed) as refusal:
        odds("roll", COC, {"expression": expression})
    assert refusal.value.code == "ODDS_TOO_COSTLY"


def test_a_table_has_the_odds_of_its_dice():
    assert odds("roll", COC, {"table": "Perils of the Warp"}) == {"total": dict.fromkeys(range(1, 7), Fraction(1, 6))}


def test_a_forbidden_request_has_violations_and_no_measures():
    answer = referee().odds("cast-power", {"ruleset": COC, "input": {"cost": 1, "dice": 3, "casting": 2}})
    assert (answer["measures"], answer["violations"][0]["path"]) == ([], "/input/dice")


def test_an_operation_that_rolls_nothing_has_no_odds():
    with pytest.raises(NotFound, match="rolls no dice"):
        odds("change-psychic-pool", COC, {"casting": 1, "dispel": 1})
