import pytest

from tests.games.wh40k.attacking import MARINES, gun, volley
from tests.support import MAYHEM, resolve


@pytest.mark.parametrize(
    ("stratagem", "target", "ruling", "cover"),
    [
        ("focused-fire", {}, "focused-fire-rounding", None),
        ("fortifications", {"insideTerrain": True, "zone": "ENEMY"}, "cover-limit", None),
        ("rain-snow", {"insideTerrain": True, "goneToGround": True, "coverSave": 4}, "whole-table-stratagems", 3),
    ],
)
def test_the_ruling_that_keeps_a_stratagem_from_applying_is_cited(stratagem, target, ruling, cover):
    receipt = resolve("shooting", MAYHEM, volley(gun(), MARINES | target, stratagems=[stratagem]), [1])
    assert (receipt["outcome"]["shots"], receipt["outcome"]["coverSave"]) == (1, cover)
    steps = [(step["kind"], step["rule"]) for step in receipt["trail"][-2:]]
    assert steps == [("NOT_APPLIED", f"mayhem-40k/{stratagem}"), ("RULE", f"mayhem-40k/{ruling}")]
