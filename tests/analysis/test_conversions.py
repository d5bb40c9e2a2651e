import pytest

from tests.analysis.armies import house_rules
from tests.support import COC, MAYHEM, referee
from umpire import Umpire
from umpire.analysis.conversions import conversions


def row(ruleset, table, **heading):
    rows = conversions(referee(), referee().library.ruleset(ruleset)).as_json()[table]
    [found] = [each for each in rows if heading.items() <= each.items()]
    return found


def move(found):
    return found["roll"], found["least"], found["mean"], found["most"]


@pytest.mark.parametrize(
    ("ruleset", "kind", "rate", "expected"),
    [
        (COC, "standard", "TACTICAL", ("1D6", 1, 3.5, 6)),
        (COC, "standard", "AT_THE_DOUBLE", ("3D6", 3, 10.5, 18)),
        (COC, "bike", "NORMAL", ("2D6+6", 8, 13, 18)),
        # The lowest of three dice has a mean of 441/216.
        (COC, "fleet", "NORMAL", ("3D6dl1", 2, pytest.approx(10.5 - 441 / 216), 12)),
        (MAYHEM, "standard", "NORMAL", ("6", 6, 6, 6)),
        (MAYHEM, "standard", "AT_THE_DOUBLE", ("6+D6", 7, 9.5, 12)),
        (MAYHEM, "jump-unit", "NORMAL", ("12", 12, 12, 12)),
    ],
)
def test_a_movement_type_has_its_dice_and_distances_at_each_rate(ruleset, kind, rate, expected):
    assert move(row(ruleset, "movement", movementType=kind, rate=rate)) == expected


def test_a_bike_can_double_its_fastest_move():
    boost = row(COC, "movement", movementType="bike", rate="AT_THE_DOUBLE")["turboBoost"]
    assert move(boost)[1:] == (24, 39, 54)
    assert row(COC, "movement", movementType="bike", rate="NORMAL")["turboBoost"] is None


def test_vehicles_go_by_drive_speed_and_ground():
    wheels = {"drive": "WHEELED", "speed": "AVERAGE", "rate": "NORMAL"}
    assert move(row(COC, "vehicles", **wheels, ground="OPEN")) == ("2D6+2", 4, 9, 14)
    assert row(COC, "vehicles", **wheels, ground="ROAD")["mean"] == 18
    impassable = row(COC, "vehicles", **wheels, ground="HEAVY_GOING")
    assert impassable["roll"] is None
    assert impassable["reason"]
    assert row(MAYHEM, "vehicles", **wheels, ground="BROKEN_GROUND")["immobilisedChance"] == pytest.approx(1 / 6)


@pytest.mark.parametrize(
    ("ruleset", "category", "rate", "distance", "expected"),
    [
        (COC, "heavy", "STATIONARY", 24, (3, 0)),
        (COC, "heavy", "MOVE_AND_FIRE", 24, (1, 0)),
        (COC, "rapid-fire", "STATIONARY", 12, (2, 0)),
        (COC, "rapid-fire", "NORMAL", 12, (1, 0)),
        (COC, "rapid-fire", "STATIONARY", 36, (1, -1)),
        (COC, "salvo", "NORMAL", 12, (2, 0)),
        (MAYHEM, "heavy", "NORMAL", 12, (0, 0)),
        (MAYHEM, "rapid-fire", "NORMAL", 12, (2, 0)),
        (MAYHEM, "rapid-fire", "NORMAL", 24, (0, 0)),
        (MAYHEM, "assault", "STATIONARY", 36, (0, 0)),
    ],
)
def test_a_weapon_category_has_its_shots_by_movement_and_range(ruleset, category, rate, distance, expected):
    found = row(ruleset, "weapons", category=category, rate=rate, distance=distance)
    assert (found["shots"], found["hitModifier"]) == expected


@pytest.mark.parametrize("ruleset", referee().library.rulesets, ids=lambda each: each.pinned)
def test_every_move_in_every_ruleset_has_a_roll_that_gives_its_figures(ruleset):
    tables = conversions(referee(), ruleset)
    for each in (*tables.movement, *tables.vehicles):
        if each.roll and not getattr(each, "immobilised_chance", 0):
            [total] = referee().odds("roll", {"ruleset": COC, "input": {"expression": each.roll}})["measures"]
            least, most = total["chances"][0]["value"], total["chances"][-1]["value"]
            assert (least, total["mean"], most) == pytest.approx((each.least, each.mean, each.most)), each


def test_the_tables_follow_house_rules(tmp_path):
    patch = {"id": "bike", "summary": "A bike gains 4 inches a die.", "bonusPerDie": 4}
    tables = Umpire(house_rules(tmp_path, f"{COC}@1.0.0", patches=[patch])).conversions("club")
    [bike] = [each for each in tables.movement if (each.movement_type, each.rate) == ("bike", "NORMAL")]
    assert (bike.roll, bike.mean) == ("2D6+8", 15)
    assert "club/bike" in bike.rules
