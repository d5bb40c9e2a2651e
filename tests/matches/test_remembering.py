"""What a match of Mayhem 40k remembers of its units, and so refuses them."""

import pytest

from tests.matches.company import at, with_companies
from tests.matches.playing import ANN, BOB
from tests.matches.steps import begin, end_turn, give
from tests.support import MAYHEM


@pytest.fixture
def setting_up():
    match = with_companies()
    yield match
    assert match.verifies()


@pytest.fixture
def match(setting_up):
    begin(setting_up)
    return setting_up


def fire(match, player, unit, target, faces, /, **more):
    return match.send(player, "shooting", at(unit, target, distance=18) | more, faces)


def lance(match, *faces, facing="FRONT"):
    """Ann's one Strength 10 shot at Bob's carrier."""
    return fire(match, ANN, "suits", "carrier", list(faces), weaponNames=["Lance"], target={"facing": facing})


def options(match, player, operation, pointer="/unitId"):
    fields = (field for offer in match.offers(player, operation) for field in offer["fields"])
    return {option for field in fields if field["pointer"] == pointer for option in field["options"]}


def weapons(match, player, unit):
    return {each["name"]: each["count"] for each in match.unit(player, unit)["profile"]["weapons"]}


def next_turn(match):
    """From Ann's turn to her next."""
    for player in (ANN, BOB):
        end_turn(match, player)
    match.send(ANN, "game-length")


# Moving


def test_rapid_fire_reaches_only_12_inches_after_a_move_and_in_full_a_turn_later(match):
    match.send(ANN, "unit-move", {"unitId": "squad"})
    standing_still = at("squad", "raiders", distance=18, firer={"movement": "STATIONARY"})
    assert match.refused(ANN, "shooting", standing_still) == "KNOWN_TO_THE_MATCH"
    assert fire(match, ANN, "squad", "raiders", None)["resolution"]["outcome"]["shots"] == 0
    next_turn(match)
    assert fire(match, ANN, "squad", "raiders", [1, 1, 1])["resolution"]["outcome"]["shots"] == 3


def test_a_move_is_forgotten_under_the_first_rules():
    match = with_companies(f"{MAYHEM}@1.0.0")
    begin(match)
    match.send(ANN, "unit-move", {"unitId": "squad"})
    assert fire(match, ANN, "squad", "raiders", [1, 1, 1])["resolution"]["outcome"]["shots"] == 3
    assert match.unit(ANN, "squad")["profile"] is None


def test_a_vehicle_fires_and_is_struck_by_the_speed_that_it_moved_at(match):
    assert match.refused(ANN, "unit-move", {"unitId": "carrier", "rate": "AT_THE_DOUBLE"}) == "TOO_FAST"
    match.send(ANN, "unit-move", {"unitId": "carrier", "rate": "NORMAL"})
    assert fire(match, ANN, "carrier", "raiders", None)["resolution"]["outcome"]["shots"] == 0
    end_turn(match, ANN)
    # After cruising speed it is hit only on a 6.
    outcome = match.outcome(BOB, "close-combat", at("raiders", "carrier", charged=True), [5] * 8)
    assert outcome["onDefender"]["hits"] == 0
    assert match.unit(BOB, "raiders")["lockedWith"] == []


def test_a_unit_that_runs_neither_fires_nor_charges(match):
    assert match.outcome(ANN, "run", {"unitId": "raiders"}, [4])["distance"] == 4
    assert match.refused(ANN, "shooting", at("raiders", "squad", distance=6)) == "ALREADY_ACTED"
    assert match.refused(ANN, "charge", at("raiders", "squad", distance=3)) == "RAN"
    assert match.refused(ANN, "close-combat", at("raiders", "squad", charged=True)) == "RAN"


def test_a_unit_charges_only_what_it_shot_at_and_not_after_rapid_fire(match):
    fire(match, ANN, "raiders", "squad", [1] * 4)
    fire(match, ANN, "squad", "squad", [1] * 3)
    assert match.refused(ANN, "charge", at("raiders", "suits", distance=3)) == "SHOT_ANOTHER_UNIT"
    assert match.refused(ANN, "charge", at("squad", "squad", distance=3)) == "FIRED"
    assert options(match, ANN, "charge") == {"captain", "raiders", "suits"}
    assert match.outcome(ANN, "charge", at("raiders", "squad", distance=3))["reaches"]


def test_a_unit_that_goes_to_ground_has_cover_and_loses_its_next_turn(match):
    match.send(BOB, "go-to-ground", {"unitId": "raiders"})
    assert match.refused(BOB, "go-to-ground", {"unitId": "carrier"}) == "CANNOT_GO_TO_GROUND"
    assert fire(match, ANN, "squad", "raiders", [1] * 3)["resolution"]["outcome"]["coverSave"] == 6
    end_turn(match, ANN)
    assert match.refused(BOB, "unit-move", {"unitId": "raiders"}) == "PINNED"


# Models and weapons


def test_the_plainest_model_falls_first_unless_its_owner_picks_another(match):
    event = fire(match, ANN, "raiders", "squad", [3, 1, 1, 1, 4, 1])
    assert event["text"] == "Ann's Raiders fires 4 shots at Squad: 1 hit, 1 wound. Squad loses 1 model (3 left)."
    assert weapons(match, BOB, "squad") == {"Rifle": 2, "Flamer": 1}
    assert match.refused(BOB, "pick-casualties", {"unitId": "squad", "casualties": []}) == "WRONG_CASUALTIES"
    assert options(match, BOB, "pick-casualties", "/casualties") == {0, 1}
    match.send(BOB, "pick-casualties", {"unitId": "squad", "casualties": [1]})
    assert weapons(match, BOB, "squad") == {"Rifle": 3}
    match.send(ANN, "end-phase")
    assert match.refused(BOB, "pick-casualties", {"unitId": "squad", "casualties": [0]}) == "NOTHING_TO_PICK"


def test_a_model_that_is_corrected_away_takes_its_weapons(match):
    give(match, ANN, unitId="suits", models=1)
    assert weapons(match, ANN, "suits") == {"Torch": 1}
    give(match, ANN, unitId="suits", modelsLeft=[1, 0])
    assert weapons(match, ANN, "suits") == {"Lance": 1}


def test_a_weapon_that_gets_hot_wounds_its_bearer_who_may_recover_as_the_turn_ends(match):
    fire(match, ANN, "suits", "raiders", [1, 1], weaponNames=["Torch"])
    assert match.unit(ANN, "suits")["woundsTaken"] == [0, 1]
    end_turn(match, ANN)
    assert match.send(ANN, "rule-roll", faces=[5])["text"].endswith("It regains 1 wound.")
    assert match.unit(ANN, "suits")["woundsTaken"] == [0, 0]


def test_a_template_hits_the_models_that_it_covers(match):
    close = at("squad", "raiders", distance=4, weaponNames=["Flamer"], modelsCovered=[3])
    assert match.outcome(ANN, "shooting", close, [1, 1, 1])["hits"] == 3


def test_a_one_use_weapon_fires_once(match):
    fire(match, ANN, "carrier", "raiders", [1], weaponNames=["Rocket"])
    next_turn(match)
    assert (
        match.refused(ANN, "shooting", at("carrier", "raiders", distance=9, weaponNames=["Rocket"])) == "UNKNOWN_WEAPON"
    )
    by_hand = [{"name": "Rocket", "type": "Heavy 1", "range": 24, "strength": 6}]
    assert match.refused(ANN, "shooting", at("carrier", "raiders", distance=9, weapons=by_hand)) == "WEAPON_GONE"


# Vehicles


@pytest.mark.parametrize(("facing", "glancing", "penetrating"), [("FRONT", 0, 0), ("SIDE", 1, 0), ("REAR", 0, 1)])
def test_a_shot_strikes_the_facing_that_it_names(match, facing, glancing, penetrating):
    outcome = lance(match, 3, 1, *[1] * (glancing + penetrating), facing=facing)["resolution"]["outcome"]
    assert (outcome["glancingHits"], outcome["penetratingHits"]) == (glancing, penetrating)


@pytest.mark.parametrize(("face", "code", "moves"), [(1, "SHAKEN", True), (2, "STUNNED", False)])
def test_a_shaken_or_stunned_vehicle_loses_its_next_turn(match, face, code, moves):
    assert lance(match, 3, 6, face)["text"].endswith(f"Carrier is {code.lower()}.")
    end_turn(match, ANN)
    assert ("carrier" in options(match, BOB, "unit-move")) == moves
    assert match.refused(BOB, "shooting", at("carrier", "squad", distance=9)) == code
    end_turn(match, BOB)
    match.send(ANN, "game-length")
    end_turn(match, ANN)
    assert "carrier" in options(match, BOB, "unit-move") & options(match, BOB, "shooting")


def test_a_destroyed_weapon_stays_lost_and_the_attacker_can_pick_it(match):
    lance(match, 3, 6, 3)
    assert weapons(match, BOB, "carrier") == {"Gun": 1, "Rocket": 1}
    match.send(ANN, "pick-weapon", {"targetUnitId": "carrier", "weapon": "Gun"})
    next_turn(match)
    assert weapons(match, BOB, "carrier") == {"Cannon": 1, "Rocket": 1}


def test_a_vehicle_with_nothing_left_to_lose_is_wrecked(match):
    give(match, BOB, unitId="carrier", weaponsLost=["Cannon", "Gun", "Rocket"])
    lance(match, 3, 6, 3)
    assert match.unit(BOB, "carrier")["immobilised"]
    next_turn(match)
    lance(match, 3, 6, 4)
    assert match.unit(BOB, "carrier")["models"] == 0


def test_a_tank_rams_in_place_of_its_move_and_its_fire(match):
    # Strength 2 + 4 + 1 against rear armour 10, at -1 for damage. Strength 5 cannot hurt the rammer.
    match.send(ANN, "ram", at("carrier", "carrier", facing="REAR", distance=12), [4, 5])
    assert (match.unit(BOB, "carrier")["damage"], match.unit(ANN, "carrier")["damage"]) == (["IMMOBILISED"], [])
    assert "carrier" not in options(match, ANN, "unit-move") | options(match, ANN, "shooting")


def test_a_tank_shocks_each_unit_once(match):
    match.send(ANN, "tank-shock", at("carrier", "raiders"), [6, 6, 1, 1])
    assert match.unit(BOB, "raiders")["broken"]
    assert match.refused(ANN, "tank-shock", at("carrier", "raiders")) == "WRONG_TARGET"


# Transports and characters


def test_a_character_lends_his_leadership_and_is_hit_last(setting_up):
    match = setting_up
    match.send(BOB, "join", {"unitId": "captain", "joinsUnitId": "raiders"})
    begin(match)
    assert match.refused(ANN, "shooting", at("squad", "captain", distance=9)) == "JOINED"
    fire(match, ANN, "raiders", "raiders", [3, 3, 1, 1, 4, 4, 1, 1])
    assert [match.unit(BOB, id)["models"] for id in ("raiders", "captain")] == [2, 1]
    assert match.outcome(BOB, "leadership", faces=[5, 5])["needed"] == 10
    end_turn(match, ANN)
    assert fire(match, BOB, "raiders", "squad", [1] * 3)["resolution"]["outcome"]["shots"] == 3


def test_a_character_who_leaves_acts_on_his_own(match):
    match.send(ANN, "join", {"unitId": "captain", "joinsUnitId": "raiders"})
    assert match.refused(ANN, "unit-move", {"unitId": "captain"}) == "JOINED"
    assert match.refused(ANN, "join", {"unitId": "squad", "joinsUnitId": "raiders"}) == "NOT_INDEPENDENT"
    match.send(ANN, "leave-unit", {"unitId": "captain"})
    assert "captain" in options(match, ANN, "unit-move")


def test_passengers_cannot_be_shot_and_fire_from_the_fire_points(match):
    match.send(ANN, "embark", {"unitId": "raiders", "transportId": "carrier"})
    assert match.refused(ANN, "embark", {"unitId": "squad", "transportId": "carrier"}) == "OCCUPIED"
    assert match.refused(ANN, "disembark", {"unitId": "raiders"}) == "IN_AND_OUT"
    assert fire(match, ANN, "raiders", "squad", [1])["resolution"]["outcome"]["shots"] == 1
    end_turn(match, ANN)
    assert match.refused(BOB, "shooting", at("squad", "raiders", distance=9)) == "EMBARKED"


def test_a_unit_that_leaves_a_transport_which_has_moved_may_only_fire(setting_up):
    match = setting_up
    match.send(ANN, "embark", {"unitId": "raiders", "transportId": "carrier"})
    begin(match)
    match.send(ANN, "unit-move", {"unitId": "carrier"})
    match.send(ANN, "disembark", {"unitId": "raiders"})
    assert match.refused(ANN, "unit-move", {"unitId": "raiders"}) == "ALREADY_ACTED"
    assert match.refused(ANN, "charge", at("raiders", "squad", distance=3)) == "DISEMBARKED"
    assert "raiders" in options(match, ANN, "shooting")


def test_the_passengers_of_a_transport_that_explodes_are_hit_and_get_out(setting_up):
    match = setting_up
    match.send(BOB, "embark", {"unitId": "raiders", "transportId": "carrier"})
    begin(match)
    lance(match, 3, 6, 6)
    assert [(due["operation"], due["binding"]) for due in match.state()["due"]] == [("destroyed-transport", True)]
    match.send(BOB, "destroyed-transport", faces=[2, 4, 1, 1, 1, 1])
    raiders = match.unit(BOB, "raiders")
    assert (raiders["models"], raiders["embarkedIn"]) == (3, None)
    assert "PINNING" in [due["input"].get("test") for due in match.state()["due"]]


def test_passengers_stay_in_reserve_with_their_transport_and_come_on_with_it(setting_up):
    match = setting_up
    match.send(ANN, "embark", {"unitId": "raiders", "transportId": "carrier"})
    match.send(ANN, "hold-in-reserve", {"unitIds": ["carrier"]})
    begin(match)
    assert not match.unit(ANN, "raiders")["deployed"]
    next_turn(match)
    match.send(ANN, "reserves", {"unitId": "carrier"}, [4])
    assert match.unit(ANN, "raiders")["deployed"]


# Tests and combats


@pytest.fixture
def shaken(match):
    """Bob's raiders have lost a quarter of their models, and have a test to take."""
    fire(match, ANN, "raiders", "raiders", [3, 1, 1, 1, 4, 1])
    return match


@pytest.mark.parametrize("change", [{"modifier": 10}, {"leadership": 10}, {"specialRules": ["Fearless"]}])
def test_the_opponent_is_asked_about_any_change_to_a_test(shaken, change):
    assert shaken.send(BOB, "leadership", change)["waitingFor"] == ANN
    shaken.send(ANN, "leadership", {"agreed": False})
    assert not shaken.outcome(BOB, "leadership", faces=[4, 4, 1, 1])["passed"]


def test_a_unit_takes_its_test_before_it_acts(shaken):
    end_turn(shaken, ANN)
    assert shaken.refused(BOB, "unit-move", {"unitId": "raiders"}) == "ROLL_DUE"


def test_a_broken_unit_does_not_charge_and_regroups_by_a_charge_only_if_there_is_one(shaken):
    shaken.send(BOB, "leadership", faces=[6, 6, 1, 1])
    assert shaken.refused(BOB, "leadership", {"unitId": "raiders", "test": "BROKEN_CHARGED"}) == "NOT_DUE"
    end_turn(shaken, ANN)
    assert shaken.refused(BOB, "close-combat", at("raiders", "squad", charged=True)) == "BROKEN"


def test_a_broken_unit_that_is_charged_tests_before_the_fight(shaken):
    shaken.send(BOB, "leadership", faces=[6, 6, 1, 1])
    shaken.send(ANN, "charge", at("suits", "raiders", distance=2))
    assert shaken.refused(ANN, "close-combat", at("suits", "raiders")) == "ROLL_DUE"
    shaken.send(BOB, "leadership", faces=[6, 6])
    assert (shaken.unit(BOB, "raiders")["models"], shaken.unit(ANN, "suits")["lockedWith"]) == (0, [])


def win_a_combat(match):
    """The captain's two blows kill one raider, whose four all miss."""
    match.send(ANN, "charge", at("captain", "raiders", distance=2))
    assert match.outcome(ANN, "close-combat", at("captain", "raiders"), [4, 1, 4, 1, 1, 1, 1, 1])["margin"] == 1


def test_a_sweep_is_offered_only_after_a_failed_test(match):
    win_a_combat(match)
    assert "sweeping-advance" not in match.expected(ANN)
    match.send(BOB, "leadership", faces=[6, 6, 1, 1])
    assert "sweeping-advance" in match.expected(ANN)
    match.send(ANN, "sweeping-advance", faces=[3, 3])
    assert match.unit(BOB, "raiders")["models"] == 0


def test_units_that_stay_locked_do_nothing_else_and_cannot_be_shot(match):
    win_a_combat(match)
    match.send(BOB, "leadership", faces=[1, 2])
    assert match.state()["due"] == []
    end_turn(match, ANN)
    assert match.refused(BOB, "unit-move", {"unitId": "raiders"}) == "LOCKED"
    assert match.refused(BOB, "shooting", at("squad", "captain", distance=9)) == "LOCKED"
    assert match.outcome(BOB, "close-combat", at("raiders", "captain"), [1] * 4)["onDefender"]["attacks"] == 3


def test_two_units_that_charge_one_fight_it_together(match):
    for unit in ("captain", "suits"):
        match.send(ANN, "charge", at(unit, "raiders", distance=2))
    # The captain has 2 attacks and the suits 4, and the raiders strike their 4 only once.
    assert match.outcome(ANN, "close-combat", at("captain", "raiders"), [1] * 10)["onDefender"]["attacks"] == 6
    assert match.refused(ANN, "close-combat", at("suits", "raiders")) == "ALREADY_ACTED"


# Odds


def test_either_seat_has_the_odds_for_any_two_units_as_they_stand(setting_up):
    def hits(player, /, **input):
        odds = setting_up.match.odds(player, "shooting", at("raiders", "squad", distance=9) | input)
        return next(each["mean"] for each in odds["measures"] if each["name"] == "hits")

    setting_up.send(BOB, "hold-in-reserve", {"unitIds": ["raiders"]})
    give(setting_up, BOB, unitId="raiders", models=3)
    assert hits(ANN) == pytest.approx(4 * 2 / 3)
    assert hits(BOB) == hits(ANN, player=BOB) == pytest.approx(3 * 2 / 3)


# Corrections


@pytest.mark.parametrize(
    "values",
    [
        {"unitId": "squad", "modelsLeft": [3]},
        {"unitId": "squad", "modelsLeft": [1000, 1]},
        {"unitId": "squad", "woundsLost": 1},
        {"unitId": "carrier", "weaponsLost": ["Rifle"]},
        {"unitId": "carrier", "embarkedIn": "squad"},
        {"unitId": "captain", "joinedTo": "carrier"},
    ],
)
def test_a_correction_that_a_unit_cannot_take_is_refused(match, values):
    assert match.refused(ANN, "propose-correction", values) == "UNKNOWN_VALUE"


def test_a_combat_that_is_put_right_holds_both_units(match):
    give(match, ANN, unitId="squad", lockedWith=["raiders"])
    assert match.unit(BOB, "raiders")["lockedWith"] == ["squad"]
    give(match, BOB, unitId="raiders", lockedWith=[])
    assert "squad" in options(match, ANN, "unit-move")


# Psykers


def test_a_psyker_uses_one_power_in_a_turn_and_is_wounded_by_perils(match):
    assert match.send(ANN, "psychic-test", {"unitId": "captain"}, [6, 6])["text"].endswith("It loses 1 wound.")
    assert match.refused(ANN, "psychic-test", {"unitId": "captain"}) == "TOO_MANY_POWERS"


# Due rolls


def test_a_due_test_is_taken_by_the_unit_as_it_then_stands(shaken):
    give(shaken, BOB, unitId="raiders", models=4)
    offer = next(offer for offer in shaken.offers(BOB, "leadership") if offer["expected"])
    assert shaken.send(BOB, "leadership", offer["input"], [1, 2])["resolution"]["input"]["models"] == 4
