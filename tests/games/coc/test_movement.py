from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import COC, cited, odds, outcome, referee, resolve, violation, walked_odds
from umpire.games.coc.moving.planning import pace
from umpire.games.inputs import Vehicle
from umpire.rulebook.movement import MovementType, Rate

RULESET = referee().library.ruleset(COC)
DICE = {"TACTICAL": 1, "MOVE_AND_FIRE": 1, "NORMAL": 2, "AT_THE_DOUBLE": 3}
GROUND = {"OPEN": 0, "ROAD": 0, "BROKEN_GROUND": 1, "HEAVY_GOING": 2}
ANIMALS = {"beast", "cavalry"}
WINGED = {"flying-monstrous-creature", "flying-gargantuan-creature"}
QUICK = {"bike", "jetbike", "jump-unit"} | ANIMALS | WINGED
SURE_FOOTED = {"move-through-cover", "monstrous-creature", "gargantuan-creature"} | WINGED

types = st.lists(st.sampled_from([each.id for each in RULESET.all(MovementType)]), max_size=3)


def vehicle(drive, speed="FAST"):
    return {"vehicle": {"drive": drive, "speed": speed}}


@given(st.sampled_from(list(DICE)), types, st.sampled_from(list(GROUND)), st.integers(0, 8), st.text(max_size=3))
def test_any_infantry_move_is_what_the_conversion_table_says(rate, ids, terrain, shock, seed):
    request = {"rate": rate, "movementTypes": ids, "terrain": terrain, "shock": shock}
    receipt = resolve("movement", COC, request, seed=seed)
    has = set(ids)
    ground = 0 if has & ANIMALS else max(GROUND[terrain] - bool(has & SURE_FOOTED), 0)
    if ground and rate == "AT_THE_DOUBLE":
        assert receipt["status"] == "ILLEGAL"
        return
    extra = bool(has & (ANIMALS | {"fleet"})) + ("crusader" in has and rate != "TACTICAL")
    faces = sorted(receipt["dice"]["faces"])
    assert len(faces) == DICE[rate] + extra
    each = 3 * bool(has & QUICK) - (ground == 2)
    assert receipt["outcome"]["distance"] == max(sum(face + each for face in faces[extra:]) - shock, 0)


@pytest.mark.parametrize(
    ("request_", "faces", "distance"),
    [
        ({"movementTypes": ["fleet"], "obstacle": "MAJOR"}, [6, 1, 3], 3),
        ({"movementTypes": ["fleet"], "obstacle": "MEDIUM"}, [6, 1, 3], 6),
        ({"movementTypes": ["jump-unit"], "obstacle": "MAJOR"}, [6, 2], 5),
        ({"movementTypes": ["beast"], "obstacle": "MAJOR"}, [6, 1, 3], 15),
        ({"movementTypes": ["monstrous-creature"], "obstacle": "MEDIUM"}, [6, 2], 8),
        ({"terrain": "HEAVY_GOING", "obstacle": "MEDIUM"}, [6, 2], 5),
        (vehicle("SKIMMER") | {"obstacle": "MAJOR"}, [6, 2], 14),
        (vehicle("WALKER") | {"obstacle": "MAJOR"}, [6, 2], 2),
        (vehicle("WALKER") | {"movementTypes": ["fleet"], "shock": 3}, [6, 1, 3], 9),
        (vehicle("TRACKED") | {"movementTypes": ["fleet"], "shock": 3}, [6, 1], 11),
        (vehicle("SKIMMER") | {"terrain": "ROAD"}, [6, 1], 13),
    ],
)
def test_a_normal_move_where_several_rules_meet(request_, faces, distance):
    assert outcome("movement", COC, {"rate": "NORMAL"} | request_, faces)["distance"] == distance


@pytest.mark.parametrize(
    ("request_", "code", "path"),
    [
        (vehicle("WHEELED") | {"obstacle": "MEDIUM"}, "IMPASSABLE", "/obstacle"),
        (vehicle("WHEELED") | {"terrain": "HEAVY_GOING"}, "IMPASSABLE", "/terrain"),
        (vehicle("WALKER") | {"terrain": "BROKEN_GROUND"}, "ROUGH_GROUND", "/rate"),
        (vehicle("SKIMMER") | {"movementTypes": ["jetbike"], "turboBoost": True}, "NO_TURBO_BOOST", "/turboBoost"),
        ({"movementTypes": ["bike"], "terrain": "BROKEN_GROUND"}, "ROUGH_GROUND", "/rate"),
        ({"disembark": {"openTopped": True, "transportMoved": True}}, "TOO_FAST", "/rate"),
        ({"flyer": True}, "NOT_IN_SOURCE", "/flyer"),
    ],
)
def test_a_run_that_is_refused_points_at_the_cause(request_, code, path):
    assert violation("movement", COC, {"rate": "AT_THE_DOUBLE"} | request_)[1:] == (code, "/input" + path)


@pytest.mark.parametrize("unit", [vehicle("WHEELED"), vehicle("TRACKED"), {"movementTypes": ["beast"], "pinned": True}])
def test_standing_still_takes_no_die_on_any_ground(unit):
    result = outcome("movement", COC, {"rate": "STATIONARY", "terrain": "HEAVY_GOING"} | unit)
    assert (result["distance"], result["immobilised"]) == (0, False)


def test_a_unit_that_comes_into_engagement_range_has_a_close_combat_due():
    result = outcome("assault-move", COC, {"movementTypes": ["jet-pack"], "enemyDistance": 9}, [4])
    assert [due["operation"] for due in result["due"]] == ["close-combat"]


def test_a_jetbike_that_turbo_boosted_cannot_engage_with_its_assault_move():
    request = {"movementTypes": ["jetbike"], "enemyDistance": 3, "turboBoosted": True}
    assert not outcome("assault-move", COC, request, [4])["engages"]


def test_a_trail_cites_the_type_that_was_named_and_those_that_come_with_it():
    receipt = resolve("movement", COC, {"rate": "NORMAL", "movementTypes": ["Flying Monstrous Creature"]}, [3, 4])
    assert {"flying-monstrous-creature", "jump-unit", "move-through-cover"} <= cited(receipt)


@pytest.mark.parametrize(
    ("operation", "request_"),
    [
        ("movement", {"rate": "NORMAL", "movementTypes": ["fleet"], "obstacle": "MAJOR", "shock": 2}),
        ("movement", {"rate": "NORMAL", "terrain": "HEAVY_GOING", "enemyDistance": 9} | vehicle("TRACKED")),
        ("assault-move", {"movementTypes": ["jetbike"], "shock": 5, "enemyDistance": 4}),
    ],
)
def test_the_odds_are_those_of_the_dice(operation, request_):
    assert odds(operation, COC, request_) == walked_odds(operation, COC, request_)


def test_seven_or_more_on_two_dice_reaches_an_enemy_nine_inches_off():
    assert odds("movement", COC, {"rate": "NORMAL", "enemyDistance": 9})["engages"][1] == Fraction(21, 36)


@pytest.mark.parametrize(
    ("rate", "ids", "drive", "boost", "notation"),
    [
        (Rate.STATIONARY, ["bike"], None, False, "0"),
        (Rate.NORMAL, ["beast"], None, False, "3D6dl1+6"),
        (Rate.AT_THE_DOUBLE, ["bike"], None, True, "(3D6+9)*2"),
        (Rate.AT_THE_DOUBLE, [], None, True, None),
        (Rate.TACTICAL, [], "TRACKED", False, None),
        (Rate.TACTICAL, [], "WALKER", False, "1D6"),
        (Rate.NORMAL, [], "WHEELED", False, "2D6+4"),
    ],
)
def test_a_reference_sheet_gets_each_rate_as_dice_notation(rate, ids, drive, boost, notation):
    found = pace(RULESET, rate, ids, Vehicle(drive=drive, speed="FAST") if drive else None, turbo_boost=boost)
    assert found.notation == notation
    assert found.records


@pytest.mark.parametrize(
    ("request_", "ruling"),
    [
        ({"movementTypes": ["monstrous-creature"], "terrain": "BROKEN_GROUND"}, "rough-ground-running"),
        ({"movementTypes": ["beast"], "terrain": "HEAVY_GOING"}, "rough-ground-running"),
        ({"movementTypes": ["flying-monstrous-creature", "jump-unit"]}, "bonus-per-kept-die"),
        ({"movementTypes": ["bike"], "turboBoost": True}, "engagement-range"),
        (vehicle("TRACKED"), "at-the-double"),
    ],
)
def test_a_run_cites_what_decided_it(request_, ruling):
    receipt = resolve("movement", COC, {"rate": "AT_THE_DOUBLE"} | request_, seed="any")
    assert receipt["status"] == "RESOLVED"
    assert ruling in cited(receipt)


def test_a_movement_type_is_said_to_do_nothing_at_a_standstill():
    first = resolve("movement", COC, {"rate": "STATIONARY", "movementTypes": ["fleet"]})["trail"][0]
    assert (first["kind"], first["rule"]) == ("NOT_APPLIED", "coc-40k/fleet")
