import pytest

from tests.support import MAYHEM, outcome, violation


@pytest.mark.parametrize(
    ("points", "allowance"), [(0, 0), (1, 250), (1000, 500), (1250, 750), (1750, 1000), (2001, 1250)]
)
def test_the_allowance_is_half_the_army_rounded_up(points, allowance):
    assert outcome("budget", MAYHEM, {"points": points}) == {"specialTactics": allowance, "pool": allowance}


def test_pauls_tank_company_comes_out_of_his_pool():
    assert outcome("budget", MAYHEM, {"points": 2000, "formationCosts": [50]})["pool"] == 950


def test_formations_can_take_the_whole_allowance_and_no_more():
    assert outcome("budget", MAYHEM, {"points": 500, "formationCosts": [200, 50]})["pool"] == 0
    overspent = {"points": 500, "formationCosts": [200, 51]}
    assert violation("budget", MAYHEM, overspent) == ("budget-rounding", "OVER_BUDGET", "/input/formationCosts/1")
