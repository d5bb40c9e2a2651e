import pytest

from tests.analysis.armies import LANCERS, MOB, RIFLES, TANK, army, gun, house_rules, mean_odds, squad
from tests.support import COC, MAYHEM, referee
from umpire import Malformed, Umpire
from umpire.analysis.worth.valuation import Valuation


def worth(own, theirs, ruleset=MAYHEM):
    valuation = Valuation(referee(), {"ruleset": ruleset, "army": army(*own), "opponent": army(*theirs)})
    return {item["stratagem"]: item for item in valuation.answer(valuation)["items"]}


@pytest.fixture(scope="module", params=[MAYHEM, f"{MAYHEM}@1.0.0"])
def ruleset(request):
    return request.param


@pytest.fixture(scope="module")
def against_a_mob(ruleset):
    return worth([RIFLES], [MOB], ruleset)


@pytest.mark.parametrize(
    ("stratagem", "casualties"),
    [
        ("ammunition-store", 18 * (8 / 9 - 2 / 3) * 2 / 3),
        ("power-generator", 18 * 2 / 3 * (8 / 9 - 2 / 3)),
        ("preliminary-bombardment", 3.5 * 5 / 6 * 2 / 3),
        ("dangerous-weather", 3.5 * 5 / 6 * 2 / 3),
        ("booby-traps", 1 / 2 * 5 / 6),
        ("orbital-strikes", 3 * 5 / 6),
        ("minefields", 20 / 6),
    ],
)
def test_a_stratagem_is_worth_the_points_that_it_destroys(against_a_mob, stratagem, casualties):
    item = against_a_mob[stratagem]
    assert item["pointsPerUse"] == pytest.approx(6 * casualties)
    assert (item["benefit"], item["opponentUnitIds"]) == ("DESTROYS", ["mob"])
    assert "their Mob" in item["basis"]


@pytest.mark.parametrize(("stratagem", "saved"), [("barricades", 1 / 2), ("night-fight", 21 / 36)])
def test_a_stratagem_is_worth_the_points_that_it_saves(ruleset, stratagem, saved):
    # The lance kills 5/9 of a model that costs 6. At night, 24" is not seen on a 2D6 of 7 or less.
    item = worth([MOB], [LANCERS], ruleset)[stratagem]
    assert item["pointsPerUse"] == pytest.approx(6 * 5 / 9 * saved)
    assert (item["benefit"], item["unitId"], item["opponentUnitIds"]) == ("SAVES", "mob", ["lancers"])


def test_the_best_unit_and_target_are_chosen(ruleset):
    # Re-rolls add 2/9 to the chance to hit: 16 points for the rifles at the mob, but more for the lance at a dear tank.
    item = worth([RIFLES, LANCERS], [MOB, TANK | {"points": 810}], ruleset)["ammunition-store"]
    assert (item["unitId"], item["opponentUnitIds"]) == ("lancers", ["tank"])
    assert item["pointsPerUse"] == pytest.approx(810 * 2 / 9 * 2 / 6 * 1 / 3)


def test_an_attack_on_every_unit_adds_up_those_that_it_may_strike(ruleset):
    others = [MOB | {"id": "second"}, MOB | {"id": "elite", "role": "ELITES"}]
    item = worth([RIFLES], [MOB, *others], ruleset)["preliminary-bombardment"]
    assert (item["pointsPerUse"], item["opponentUnitIds"]) == (pytest.approx(2 * 6 * 3.5 * 5 / 9), ["mob", "second"])


def test_a_figure_can_be_checked_from_its_inputs(ruleset, against_a_mob):
    item = against_a_mob["ammunition-store"]
    after, before = (mean_odds(item["operation"], ruleset, item[name])[0] for name in ("input", "inputWithout"))
    assert (after["casualties"], before["casualties"]) == pytest.approx((32 / 3, 8))


def test_a_stratagem_that_these_armies_cannot_use_is_worth_nothing(against_a_mob):
    assert against_a_mob["master-snipers"]["pointsPerUse"] == 0
    assert "Sniper" in against_a_mob["master-snipers"]["basis"]


@pytest.mark.parametrize("stratagem", ["flank-march", "protracted-engagement", "recon", "hold-at-all-costs"])
def test_one_whose_worth_is_position_or_time_gets_no_number(against_a_mob, stratagem):
    assert against_a_mob[stratagem]["pointsPerUse"] is None
    assert against_a_mob[stratagem]["basis"].startswith(("Its worth is position", "Its worth is time"))


def test_at_least_16_of_the_36_are_worth_points_between_two_mixed_armies(ruleset):
    flamer = squad("flamer", 1, 20, gun("Flamer", "Assault 1, Template", 8, 4, 5), ballisticSkill=3)
    units = [RIFLES, LANCERS, MOB, TANK, flamer]
    items = worth(units, units, ruleset)
    assert list(items) == sorted(items)
    assert len(items) == 36
    assert sum(bool(item["pointsPerUse"]) for item in items.values()) >= 16


def test_a_clubs_own_stratagem_gets_a_figure_with_no_code(tmp_path):
    shells = {"id": "hot-shells", "name": "Hot Shells", "summary": "A volley has 1 more Strength."}
    shells |= {"timing": "DURING_PHASE", "phase": "SHOOTING", "turn": "OWNER", "usage": "UNLIMITED"}
    shells["effects"] = [{"type": "MODIFY", "value": "STRENGTH", "add": 1}]
    umpire = Umpire(house_rules(tmp_path, f"{MAYHEM}@1.0.0", stratagems=[shells]))
    items = {item.stratagem: item for item in umpire.stratagem_worth("club", army(RIFLES), army(MOB)).items}
    assert items["hot-shells"].points_per_use == pytest.approx(6 * 12 * (5 / 6 - 2 / 3))


def test_a_game_with_no_stratagems_has_no_items():
    assert worth([RIFLES], [MOB], COC) == {}


def test_too_many_pairs_of_units_are_refused():
    units = [MOB | {"id": str(n)} for n in range(55)]
    with pytest.raises(Malformed, match="3,025 pairs"):
        worth(units, units)
