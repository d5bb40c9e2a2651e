from fractions import Fraction

import pytest

from tests.support import COC, MAYHEM, odds, outcome, walked_odds

MARINES = {"models": 2, "save": 3}


@pytest.mark.parametrize(("ruleset", "unharmed"), [(MAYHEM, Fraction(5, 6)), (COC, Fraction(17, 18))])
def test_armour_helps_only_in_seventh_edition(ruleset, unharmed):
    stated = odds("dangerous-terrain", ruleset, MARINES)
    assert stated["unsavedWounds"][0] == unharmed**2
    assert stated == walked_odds("dangerous-terrain", ruleset, MARINES)


@pytest.mark.parametrize(
    ("ruleset", "more"),
    [
        (COC, {"movementTypes": ["cavalry"]}),
        (COC, {"movementTypes": ["monstrous-creature"]}),
        (COC, {"specialRules": ["Move Through Cover"]}),
        (MAYHEM, {"stratagems": ["recon"]}),
    ],
)
def test_some_units_need_no_test(ruleset, more):
    result = outcome("dangerous-terrain", ruleset, MARINES | more)
    assert (result["wounds"], result["notApplied"]) == (0, [])
