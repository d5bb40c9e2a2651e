"""Jink, Blind, Soul Blaze and Force, which leave something on a unit for the match to remember."""

from copy import deepcopy

import pytest

from tests.matches import coc_forces
from tests.matches.coc_forces import conditions
from tests.matches.company import COMPANY, at
from tests.matches.playing import ANN, BOB, Match
from tests.matches.steps import give
from tests.matches.test_guided_mayhem import begin, end_phases
from tests.support import MAYHEM

# One shot that hits on 3+ and wounds on 2+, with no armour save.
LANCE = at("suits", "raiders", distance=12, weaponNames=["Lance"])
# A shot for each raider, which hits on 3+ and wounds on 4+, with a save on 4+.
CARBINES = at("raiders", "squad", distance=12)
STAFF = {"name": "Staff", "count": 1, "specialRules": ["Force"]}


@pytest.fixture
def battle():
    """Begins a guided game of Mayhem 40k, in Ann's shooting phase. Both sides' units have these fields changed."""
    match = Match(MAYHEM, guided=True, points=500)

    def begun(lance="", **changes):
        army = deepcopy(COMPANY)
        units = {unit["id"]: unit for unit in army["units"]}
        units["suits"]["weapons"][0]["type"] += lance
        for id, fields in changes.items():
            units[id] |= fields
        for player in (ANN, BOB):
            match.send(player, "register-army", {"army": army})
        begin(match)
        end_phases(match, ANN)
        return match

    yield begun
    assert match.verifies()


def due(match):
    return [(each["player"], each["operation"], each["binding"]) for each in match.state()["due"]]


def make_due_roll(match, player, operation, faces):
    [offer] = match.offers(player, operation)
    return match.outcome(player, operation, offer["input"], faces)


def test_a_unit_that_jinks_saves_on_4_and_then_fires_snap_shots_for_one_turn(battle):
    match = battle(raiders={"specialRules": ["Jink"]})
    assert match.send(ANN, "shooting", LANCE)["waitingFor"] == BOB
    assert match.outcome(BOB, "shooting", {"jinks": True}, [3, 2, 4])["casualties"] == 0
    assert conditions(match, BOB, "raiders") == ["JINKING", "SNAP_SHOTS"]
    end_phases(match, ANN, ANN, BOB)
    assert conditions(match, BOB, "raiders") == ["SNAP_SHOTS"]
    assert match.outcome(BOB, "shooting", CARBINES, [3, 4, 5, 6, 1])["hits"] == 1
    end_phases(match, BOB, BOB)
    match.send(ANN, "game-length")
    assert conditions(match, BOB, "raiders") == []


def test_a_jink_holds_for_the_rest_of_the_turn_with_no_second_question(battle):
    match = battle(raiders={"specialRules": ["Jink"]})
    match.send(ANN, "shooting", at("captain", "raiders", distance=12))
    match.send(BOB, "shooting", {"jinks": True}, [1])
    assert match.outcome(ANN, "shooting", LANCE, [3, 2, 4])["casualties"] == 0


def test_a_unit_that_does_not_jink_has_no_cover_and_fires_as_usual(battle):
    match = battle(raiders={"specialRules": ["Jink"]})
    match.send(ANN, "shooting", LANCE)
    assert match.outcome(BOB, "shooting", {"jinks": False}, [3, 2])["casualties"] == 1
    assert conditions(match, BOB, "raiders") == []


def test_an_immobilised_vehicle_is_not_asked_to_jink(battle):
    match = battle(carrier={"specialRules": ["Jink"]})
    give(match, BOB, unitId="carrier", immobilised=True)
    assert match.send(ANN, "shooting", LANCE | {"targetUnitId": "carrier"}, [1])["waitingFor"] is None


def test_a_unit_that_fails_its_test_for_blind_hits_on_6_until_the_end_of_its_next_turn(battle):
    match = battle(lance=", Blind")
    match.send(ANN, "shooting", LANCE, [3, 1])
    assert due(match) == [(BOB, "rule-roll", True)]
    assert make_due_roll(match, BOB, "rule-roll", [5])["result"] == "BLINDED"  # Its Initiative is 4.
    end_phases(match, ANN, ANN, BOB)
    assert match.outcome(BOB, "shooting", CARBINES, [3, 4, 5, 6, 1])["hits"] == 1
    assert conditions(match, BOB, "raiders") == ["BLINDED"]
    end_phases(match, BOB, BOB)
    match.send(ANN, "game-length")
    assert conditions(match, BOB, "raiders") == []


def test_a_unit_that_rolls_its_initiative_is_not_blinded(battle):
    match = battle(lance=", Blind")
    match.send(ANN, "shooting", LANCE, [3, 1])
    make_due_roll(match, BOB, "rule-roll", [4])
    assert conditions(match, BOB, "raiders") == []


def test_blind_needs_a_hit(battle):
    match = battle(lance=", Blind")
    match.send(ANN, "shooting", LANCE, [2])
    assert due(match) == []


def test_soul_blaze_needs_a_lost_wound(battle):
    match = battle(lance=", Soul Blaze")
    match.send(ANN, "shooting", LANCE, [3, 1])
    end_phases(match, ANN, ANN)
    assert (conditions(match, BOB, "raiders"), due(match)) == ([], [])


def test_a_blaze_burns_on_a_4_at_the_end_of_each_turn_and_goes_out_on_less(battle):
    match = battle(lance=", Soul Blaze")
    match.send(ANN, "shooting", LANCE, [3, 2])
    make_due_roll(match, BOB, "leadership", [1, 1])  # One of four is a quarter.
    end_phases(match, ANN, ANN)
    assert due(match) == [(BOB, "rule-roll", True)]
    assert make_due_roll(match, BOB, "rule-roll", [4, 3])["result"] == "BURNS"
    # The 3 is two hits on a D3. Strength 4 wounds on the 4, and AP 5 leaves the 4+ save, which fails.
    hits = make_due_roll(match, BOB, "automatic-hits", [4, 3, 3])
    assert (hits["hits"], match.unit(BOB, "raiders")["models"]) == (2, 2)
    assert conditions(match, BOB, "raiders") == ["ABLAZE"]
    make_due_roll(match, BOB, "leadership", [1, 1])
    end_phases(match, BOB, BOB, BOB)
    assert make_due_roll(match, BOB, "rule-roll", [3])["result"] == "GOES_OUT"
    assert conditions(match, BOB, "raiders") == []


@pytest.mark.parametrize(("test", "suits_left"), [([5, 5], 1), ([5, 6], 2)])
def test_in_mayhem_a_force_weapon_slays_the_model_that_it_wounded_on_a_passed_psychic_test(battle, test, suits_left):
    captain = COMPANY["units"][0]["statLines"][0] | {"weapons": ["Staff"], "initiative": 5}
    psyker = {"statLines": [captain], "weapons": [], "meleeWeapons": [STAFF], "specialRules": ["Psyker"]}
    match = battle(captain=psyker)
    end_phases(match, ANN)
    match.send(ANN, "charge", at("captain", "suits", distance=3))
    # Of his two blows, one hits and wounds, with no save against a power weapon. Both suits miss.
    match.send(ANN, "close-combat", at("captain", "suits"), [4, 1, 4, 1, 1])
    assert (ANN, "psychic-test", False) in due(match)
    [offer] = [each for each in match.offers(ANN, "psychic-test") if each["input"]]
    match.send(ANN, "psychic-test", offer["input"], test)  # His Leadership is 10.
    assert match.unit(BOB, "suits")["models"] == suits_left


@pytest.mark.parametrize(("force", "captains_left"), [(True, 0), (False, 1)])
def test_in_chain_of_command_one_wound_slays_a_captain_once_force_is_cast(force, captains_left):
    *others, seer = coc_forces.FORCE["units"]
    line = seer["statLines"][0] | {"weapons": ["Staff"], "initiative": 5}
    army = coc_forces.FORCE | {"units": [*others, seer | {"statLines": [line], "weapons": [], "meleeWeapons": [STAFF]}]}
    match = coc_forces.unguided("seer", "captain", army=army)
    coc_forces.phase(match, ANN, ("seer", 4))
    match.send(ANN, "psychic-pool", {"masteryLevels": 2, "opponentMasteryLevels": 0}, [1])
    match.send(ANN, "cast-power", {"unitId": "seer", "cost": 1, "dice": 1, "force": force}, [4])
    match.send(BOB, "cast-power", {"denyDice": 0})
    # His one blow hits and wounds, and the save fails. A captain who lives strikes back, and misses.
    match.send(ANN, "close-combat", at("seer", "captain", charged=False), [4, 4, 1, *[1] * captains_left])
    assert match.unit(BOB, "captain")["models"] == captains_left
    assert match.verifies()
