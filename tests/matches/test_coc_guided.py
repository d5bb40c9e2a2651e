"""A guided game of Chain of Command 40k, from the scenario to its end."""

from random import Random

import pytest

from tests.matches.coc_forces import FORCE, NOTHING, conditions, guided, in_battle, patrol, phase, volley
from tests.matches.guided import play
from tests.matches.playing import ANN, BOB, Match, Refused
from tests.matches.steps import give
from tests.support import COC, ROOT
from umpire import Umpire

LOCKS = {"distance": 12, "enemyDistance": 12}
SET_UP = ["scenario", "force-morale", "support", "reserves", "patrol", "jump-off-points", "command-roll"]


def step(match):
    step = match.state()["step"]
    return step["id"], step["players"]


def due(match):
    return [(each["player"], each["operation"]) for each in match.state()["due"]]


def test_the_set_up_is_taken_in_order_and_support_adds_to_an_army():
    match = Match(COC, guided=True, points=600)
    assert (step(match), match.expected(ANN)) == (("scenario", [ANN, BOB]), {"scenario"})
    for operation in ("starting-morale", "support", "patrol-move", "activation"):
        assert match.refused(ANN, operation) == "WRONG_STEP"
    match.send(BOB, "scenario", faces=[3])
    match.send(ANN, "starting-morale", faces=[1])
    assert step(match) == ("force-morale", [BOB])
    match.send(BOB, "starting-morale", faces=[1])
    match.send(BOB, "support", {"expression": "1D6"}, [1])
    assert step(match) == ("armies", [ANN, BOB])
    army = FORCE | {"units": FORCE["units"][:4]}
    limits = [match.send(each, "register-army", {"army": army})["resolution"]["input"] for each in (ANN, BOB)]
    assert [each.get("supportPoints", 0) for each in limits] == [0, 100]
    assert step(match) == ("patrol", [ANN, BOB])  # Nobody can go into reserve, and the morales are level.


def test_patrols_alternate_until_a_side_has_no_free_marker():
    match = guided()
    assert match.refused(BOB, "patrol-move", LOCKS) == "NOT_YOUR_TURN"
    match.send(ANN, "patrol-move", {"distance": 12})
    assert match.refused(ANN, "patrol-move", LOCKS) == "NOT_YOUR_TURN"
    for player, input in ((BOB, LOCKS), (ANN, LOCKS | {"enemyLocked": True}), (BOB, LOCKS)):
        match.send(player, "patrol-move", input)
    assert [match.side(player)["coc"]["freeMarkers"] for player in (ANN, BOB)] == [1, 2]
    assert match.send(ANN, "patrol-move", LOCKS)["text"].endswith("The patrol phase is over.")
    for player in (ANN, BOB) * 3:
        assert step(match) == ("jump-off-points", [player])
        match.send(player, "jump-off-point", {"markerDistance": 6})
    assert step(match) == ("command-roll", [ANN])
    assert match.refused(BOB, "activation") == "NOT_YOUR_PHASE"
    give(match, BOB, activePlayer=BOB)
    match.send(BOB, "activation", faces=NOTHING)
    assert match.verifies()


def test_the_opponent_has_to_agree_to_another_count_of_markers():
    match = guided()
    assert match.send(ANN, "patrol-move", LOCKS | {"freeMarkers": 1})["waitingFor"] == BOB
    match.send(BOB, "patrol-move", {"agreed": False})
    assert step(match) == ("patrol", [ANN])


def test_infiltrators_come_on_from_a_patrol_marker_until_the_first_jump_off_point():
    match, rangers = guided(), {"unitId": "rangers", "method": "INFILTRATE"}
    patrol(match)
    assert match.refused(BOB, "deployment", rangers | {"unitId": "rifles"}) == "NO_SUCH_ABILITY"
    assert match.send(BOB, "deployment", rangers)["text"] == "Bob's Rangers comes on within 12\" of a patrol marker."
    match.send(ANN, "jump-off-point", {"markerDistance": 6})
    assert match.refused(ANN, "deployment", rangers) == "TOO_LATE"


def test_a_unit_comes_on_as_it_was_declared():
    match = in_battle(reserves=["jumpers"])
    phase(match, ANN, ("jumpers", 1), ("rangers", 1))
    assert match.refused(ANN, "deployment", {"unitId": "jumpers", "method": "JUMP_OFF_POINT"}) == "NO_SUCH_ABILITY"
    assert match.refused(ANN, "deployment", {"unitId": "rangers", "method": "OUTFLANK"}) == "NO_SUCH_ABILITY"


def test_a_deep_strike_that_leaves_the_table_comes_back_by_that_edge_with_a_new_order():
    match = in_battle(reserves=["jumpers"])
    phase(match, ANN, ("jumpers", 1))
    match.send(ANN, "deployment", {"unitId": "jumpers", "method": "DEEP_STRIKE"}, [4, 6, 6, 9])
    match.send(ANN, "deep-strike-landing", {"offTableBy": "LEFT"})
    back = {"unitId": "jumpers", "method": "OUTFLANK"}
    assert match.refused(ANN, "deployment", back) == "ALREADY_ACTED"
    match.send(ANN, "end-phase")
    phase(match, BOB)
    match.send(BOB, "end-phase")
    phase(match, ANN, ("jumpers", 1))
    assert match.outcome(ANN, "deployment", back, [4])["edge"] == "LEFT"


def test_with_no_senior_leader_off_the_table_a_unit_needs_a_4_to_come_on():
    match = in_battle("captain")
    give(match, ANN, unitId="seer", models=0)
    phase(match, ANN, ("rifles", 1))
    assert not match.outcome(ANN, "deployment", {"unitId": "rifles", "method": "JUMP_OFF_POINT"}, [3])["arrives"]


def test_a_leader_is_offered_only_the_units_on_the_table_that_have_had_no_order():
    match = in_battle("captain", "squad", "rifles")
    phase(match, ANN, ("captain", 4))
    command = {"unitId": "captain", "type": "COMMAND"}
    assert match.refused(ANN, "leader-action", command | {"forUnitId": "jumpers"}) == "NOT_DEPLOYED"
    match.send(ANN, "leader-action", command | {"forUnitId": "rifles"})
    [offer] = [each for each in match.offers(ANN, "leader-action") if each["input"] == command]
    assert offer["fields"][0]["options"] == ["squad"]
    with pytest.raises(Refused) as refusal:
        match.send(ANN, "leader-action", command | {"forUnitId": "rifles"})
    assert refusal.value.resolution["violations"][0]["message"].startswith("Rifles has already")


def test_the_defender_fires_or_passes_before_a_charge_is_fought():
    match = in_battle("rifles")
    phase(match, ANN, ("rifles", 1))
    attack = {"unitId": "rifles", "targetUnitId": "rifles"}
    assert match.refused(ANN, "close-combat", attack) == "WRONG_STEP"
    match.send(ANN, "movement", attack | {"rate": "NORMAL", "enemyDistance": 4}, [1, 1])
    assert (step(match), match.expected(BOB), match.expected(ANN)) == (("orders", [BOB]), {"shooting", "skip"}, set())
    match.send(BOB, "skip", {"operation": "shooting"})
    assert due(match) == [(ANN, "close-combat")]
    # Four models have two attacks each on the charge.
    assert match.send(ANN, "close-combat")["resolution"]["pending"]["count"] == 8


def test_pools_follow_the_psykers_on_the_table_and_force_lasts_until_the_next_phase():
    match = in_battle()
    phase(match, ANN, ("seer", 4))
    assert due(match) == []
    match.send(ANN, "deployment", {"unitId": "seer", "method": "JUMP_OFF_POINT"})
    pools = match.outcome(ANN, "psychic-pool", faces=[1])
    assert (pools["casting"], pools["opponentDispel"]) == (3, 1)
    match.send(ANN, "leader-action", {"unitId": "seer", "type": "PSYCHIC_POWER"})
    match.send(ANN, "cast-power", {"cost": 1, "dice": 1, "force": True}, [4])
    match.send(BOB, "cast-power", {"denyDice": 0})
    match.send(ANN, "end-phase")
    phase(match, BOB, ("seer", 4))
    match.send(BOB, "deployment", {"unitId": "seer", "method": "JUMP_OFF_POINT"})
    assert match.outcome(BOB, "change-psychic-pool")["casting"] == 1 + 2
    assert conditions(match, ANN, "seer") == ["FORCE"]
    match.send(BOB, "end-phase")
    assert conditions(match, ANN, "seer") == []


def test_a_psyker_who_is_dragged_under_hurts_the_unit_that_he_has_joined():
    match = in_battle("rifles", "seer")
    give(match, ANN, unitId="seer", joinedTo="rifles")
    match.send(ANN, "activation", faces=[4, 5, 5, 5, 5])
    match.send(ANN, "psychic-pool", faces=[1])
    match.send(ANN, "activation", {"orders": [{"unit": "seer", "kind": "SENIOR_LEADER", "dice": [4]}]})
    match.send(ANN, "leader-action", {"unitId": "seer", "type": "PSYCHIC_POWER"})
    match.send(ANN, "cast-power", {"cost": 3, "dice": 2}, [6, 6])
    match.send(ANN, "perils", faces=[1, 6, 6, 1])
    [hits] = match.offers(BOB, "shooting")
    match.send(BOB, "shooting", hits["input"], [6])
    assert (match.unit(ANN, "seer")["models"], match.unit(ANN, "rifles")["models"]) == (0, 3)


def wipe_out_the_rifles(match):
    give(match, BOB, unitId="rifles", models=1)
    phase(match, ANN, ("rifles", 1))
    match.send(ANN, "shooting", volley("rifles", "rifles"), [3, 1, 1, 1, 4, 1])


def test_a_rout_ends_the_game_with_the_force_morale_that_is_left():
    match = in_battle("rifles")
    give(match, BOB, forceMorale=1)
    wipe_out_the_rifles(match)
    match.send(BOB, "force-morale", faces=[6])
    scores = [{"player": ANN, "score": 11}, {"player": BOB, "score": 0}]
    assert match.state()["result"] == {"ending": "ROUTED", "winner": ANN, "scores": scores}
    assert match.verifies()


def test_a_chain_of_command_die_buys_off_a_morale_roll_and_nothing_else_while_that_is_due():
    match = in_battle("rifles")
    give(match, BOB, chainOfCommandDice=1)
    assert match.refused(BOB, "command-die", {"use": "skip-morale-roll"}) == "WRONG_STEP"
    wipe_out_the_rifles(match)
    assert match.refused(BOB, "command-die", {"use": "end-turn"}) == "ROLL_DUE"
    match.send(BOB, "command-die", {"use": "skip-morale-roll"})
    assert (due(match), step(match)) == ([], ("orders", [ANN]))


def test_a_force_with_no_unit_left_has_lost_whatever_its_morale():
    match = in_battle("rifles", army=FORCE | {"units": [FORCE["units"][3]]})
    wipe_out_the_rifles(match)
    match.send(BOB, "force-morale", faces=[1])
    assert (match.result.ending, match.result.winner) == ("WIPED_OUT", ANN)


def test_players_who_cannot_hurt_each_other_are_asked_to_agree_on_a_result():
    match = in_battle()
    for player in (ANN, BOB) * 15:
        assert "propose-end" not in match.expected(player)
        match.send(player, "activation", faces=[1, 1, 1, 1, 1])
        match.send(player, "end-phase")
    assert "propose-end" in match.expected(BOB)
    match.agree(BOB, "propose-end", {"scores": [{"player": ANN, "score": 0}, {"player": BOB, "score": 1}]})
    assert (match.result.ending, match.result.winner) == ("AGREED", BOB)


@pytest.fixture(scope="module")
def rosters():
    files = sorted((ROOT / "examples" / "rosters").glob("*.ros"))
    return [Umpire().roster(file.read_bytes(), COC).as_json() for file in files]


@pytest.mark.parametrize(("seed", "extras"), [(0, 0), (1, 0), (2, 0.1), (3, 0.1)])
def test_a_client_that_knows_no_rule_finishes_a_game(rosters, seed, extras):
    game = play(COC, [FORCE, rosters[seed % 2]], Random(seed), extras=extras)
    assert game.steps[: len(SET_UP)] == SET_UP
    assert len(game.match.result.scores) == 2
    assert game.taken["shooting"]
    # Only an optional field can be refused, such as a wall that is too high for the rate that was chosen.
    assert len(game.refused) <= (0.03 * game.taken.total() if extras else 0), game.refused
    assert game.match.verifies()
