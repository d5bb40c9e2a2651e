import pytest

from tests.support import COC, MAYHEM, cited, odds, outcome, referee, resolve, walked_odds
from umpire.wire.errors import Malformed


def weapon(type, movement="STATIONARY", distance=12):
    return {"type": type, "range": 24, "distance": distance, "movement": movement}


@pytest.mark.parametrize(
    ("type", "shots"),
    [
        ("Assault 2", [2, 0, 2, 2, 0]),
        ("Heavy 3", [3, 0, 1, 0, 0]),
        ("Ordnance 1, Large Blast", [1, 0, 0, 0, 0]),
        ("Rapid Fire", [2, 0, 2, 1, 0]),
        ("Salvo 2/4", [4, 0, 4, 2, 0]),
        ("Pistol", [1, 0, 1, 1, 0]),
    ],
)
def test_the_weapon_table_is_played_cell_by_cell(type, shots):
    rates = ("STATIONARY", "TACTICAL", "MOVE_AND_FIRE", "NORMAL", "AT_THE_DOUBLE")
    assert [outcome("fire-rate", COC, weapon(type, rate))["shots"] for rate in rates] == shots


@pytest.mark.parametrize(
    ("type", "distance", "found"),
    [
        ("Rapid Fire", 24, (1, "CLOSE", 0)),
        ("Rapid Fire", 24.5, (1, "EFFECTIVE", -1)),
        ("Salvo 2/4", 500, (4, "EFFECTIVE", -1)),
        ("Heavy 1, Blast", 25, (1, "EFFECTIVE", 0)),
        ("Heavy 1, Template", 25, (0, "OUT_OF_RANGE", 0)),
        ("Assault D6", 25, (0, "OUT_OF_RANGE", 0)),
        ("Pistol", 25, (0, "OUT_OF_RANGE", 0)),
    ],
)
def test_the_distance_sets_the_band(type, distance, found):
    fire = outcome("fire-rate", COC, weapon(type, distance=distance))
    assert (fire["shots"], fire["band"], fire["hitModifier"]) == found


@pytest.mark.parametrize(
    ("type", "category"), [("Ordinance 1", "ordnance"), ("Heavy1, Melta", "heavy"), ("Primary Weapon 1", "ordnance")]
)
def test_a_type_is_read_as_catalogues_spell_it(type, category):
    assert outcome("fire-rate", COC, weapon(type))["category"] == category


def test_a_random_number_of_shots_is_rolled_only_when_it_is_all_fired():
    assert outcome("fire-rate", COC, weapon("Heavy D3+1"), [5])["shots"] == 4
    assert outcome("fire-rate", COC, weapon("Heavy D3+1", "MOVE_AND_FIRE"))["shots"] == 1


def test_a_target_exactly_at_the_printed_range_cites_the_ruling_that_it_is_close():
    assert "effective-range-modifier" in cited(resolve("fire-rate", COC, weapon("Heavy 2", distance=24)))


def test_a_move_cites_the_ruling_that_the_table_is_its_only_penalty():
    assert "table-replaces-penalties" in cited(resolve("fire-rate", COC, weapon("Heavy 2", "MOVE_AND_FIRE")))


@pytest.mark.parametrize("type", ["banana", "Melee", "Heavy X", "Salvo 2"])
def test_a_type_that_gives_no_shots_is_malformed(type):
    with pytest.raises(Malformed) as refusal:
        resolve("fire-rate", COC, weapon(type))
    assert refusal.value.errors[0].pointer == "/input/type"


def test_the_odds_are_those_of_the_dice():
    assert odds("fire-rate", COC, weapon("Heavy 2D3", distance=30)) == walked_odds(
        "fire-rate", COC, weapon("Heavy 2D3", distance=30)
    )


def test_mayhem_has_no_weapon_table():
    assert not referee().operation("fire-rate").offered_by(referee().library.ruleset(MAYHEM))


def test_the_rate_of_movement_has_to_be_given():
    with pytest.raises(Malformed, match="movement"):
        resolve("fire-rate", COC, {"type": "Heavy 3", "range": 36, "distance": 12})
