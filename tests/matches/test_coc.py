import pytest

from tests.matches.armies import ARMY, SHOT
from tests.matches.playing import ANN, BOB, Match
from tests.matches.steps import give, order
from tests.support import COC

MOVE = {"rate": "NORMAL"}


@pytest.fixture
def match():
    match = Match(COC)
    yield match
    assert match.verifies()


def force(match, player):
    return match.side(player)["coc"]


def test_orders_are_never_judged_against_dice_that_nobody_has_seen():
    match = Match(COC, real_dice=False)
    for face, kind in enumerate(("TEAM", "SQUAD", "JUNIOR_LEADER", "SENIOR_LEADER"), 1):
        assert match.refused(ANN, "activation", order("a", kind, face)) == "NOT_ROLLED"
    assert len(match.send(ANN, "activation")["faces"]) == 5


def test_the_roll_is_spent_order_by_order(match):
    match.send(BOB, "activation", faces=[1, 1, 3, 5, 6])
    assert match.refused(BOB, "activation") == "ALREADY_ROLLED"
    assert match.refused(ANN, "activation") == match.refused(ANN, "movement", MOVE) == "NOT_YOUR_PHASE"
    ways = [offer["input"]["orders"][0]["dice"] for offer in match.offers(BOB, "activation")]
    assert ways == [[1], [1, 1], [3], [1, 3]]
    event = match.send(BOB, "activation", order("Alpha", "SQUAD", 1, 1))
    assert (event["faces"], event["resolution"]["dice"]["faces"]) == ([], [1, 1, 3, 5, 6])
    assert match.state()["coc"]["unspentDice"] == [3]
    match.refused(BOB, "activation", order("Beta", "TEAM", 1))
    assert match.refused(BOB, "activation", order("alpha", "JUNIOR_LEADER", 3)) == "ALREADY_ACTIVATED"
    match.send(BOB, "activation", order("Beta", "JUNIOR_LEADER", 3))
    assert force(match, BOB)["pips"] == 1
    match.send(ANN, "activation", faces=[1, 2, 3, 4, 4])
    assert (match.state()["activePlayer"], match.state()["coc"]["phase"]) == (ANN, 2)


def test_pips_carry_over_into_a_chain_of_command_die_and_two_sixes_keep_the_phase(match):
    for _ in range(2):
        match.send(ANN, "activation", faces=[5, 5, 5, 6, 6])
        match.send(ANN, "end-phase")
    assert match.refused(ANN, "activation", {"pips": 5}) == "KNOWN_TO_THE_MATCH"
    assert match.refused(ANN, "activation", {"commandDice": 6}) == "KNOWN_TO_THE_MATCH"
    match.send(ANN, "activation", faces=[5, 1, 1, 1, 6])
    assert (force(match, ANN)["pips"], force(match, ANN)["chainOfCommandDice"]) == (1, 1)
    match.send(ANN, "end-phase")
    assert match.state()["activePlayer"] == BOB


def test_four_sixes_bring_an_event_and_end_the_turn_after_the_phase(match):
    match.send(ANN, "starting-morale", faces=[1])
    assert match.refused(ANN, "random-event") == "NOT_DUE"
    match.send(ANN, "activation", faces=[6, 6, 6, 6, 1])
    match.send(ANN, "random-event", faces=[6])
    assert (force(match, ANN)["forceMorale"], force(match, ANN)["chainOfCommandDice"]) == (9, 1)
    assert match.refused(ANN, "turn-end") == "TURN_NOT_OVER"
    match.send(ANN, "end-phase")
    assert match.refused(ANN, "activation") == "ROLL_DUE"
    match.send(ANN, "turn-end")
    assert (match.state()["turn"], match.state()["activePlayer"]) == (2, ANN)


def test_a_chain_of_command_die_interrupts_the_opponents_phase(match):
    match.send(ANN, "activation", faces=[1, 2, 3, 4, 4])
    assert match.refused(BOB, "command-die", {"use": "interrupt"}) == "NO_COMMAND_DIE"
    give(match, BOB, chainOfCommandDice=2)
    match.send(BOB, "command-die", {"use": "interrupt"})
    assert match.refused(ANN, "movement", MOVE) == "NOT_YOUR_PHASE"
    assert match.refused(BOB, "activation", order("a", "TEAM", 1)) == "NOT_ROLLED"
    match.send(BOB, "shooting", SHOT, [1])
    match.send(BOB, "end-phase")
    assert match.refused(BOB, "shooting", SHOT) == "NOT_YOUR_PHASE"
    match.send(BOB, "shooting", SHOT | {"overwatch": "ON_WATCH"}, [1])
    match.send(BOB, "command-die", {"use": "end-turn"})
    match.send(BOB, "turn-end")
    assert (match.state()["turn"], match.state()["coc"]["unspentDice"]) == (2, [1, 2, 3, 4, 4])
    assert force(match, BOB)["chainOfCommandDice"] == 0


def test_force_morale_costs_command_dice_and_ends_in_a_rout(match):
    match.send(ANN, "starting-morale", {"quality": "GREEN"}, [1])
    assert match.refused(ANN, "starting-morale") == "ALREADY_ROLLED"
    killed = {"setback": "SENIOR_LEADER_KILLED"}
    assert match.refused(ANN, "force-morale", killed | {"morale": 11}) == "KNOWN_TO_THE_MATCH"
    match.send(ANN, "force-morale", killed, [6])
    match.send(ANN, "force-morale", killed, [2])
    assert match.send(ANN, "activation")["resolution"]["pending"]["count"] == 3
    match.send(ANN, "activation", faces=[1, 2, 3])
    match.send(ANN, "force-morale", killed, [6])
    assert match.state()["result"] == {"ending": "ROUTED", "winner": BOB}


def test_psychic_pools_last_a_turn_and_the_opponent_chooses_how_to_deny(match):
    match.send(ANN, "psychic-pool", {"masteryLevels": 2}, [3])
    assert match.refused(BOB, "psychic-pool") == "ALREADY_ROLLED"
    match.send(ANN, "activation", faces=[5, 6, 6, 6, 1])
    match.send(ANN, "change-psychic-pool", {"pipsForCasting": 1})
    assert match.send(ANN, "cast-power", {"cost": 1, "dice": 2, "denyDice": 0}, [4, 1])["waitingFor"] == BOB
    assert match.offers(BOB, "cast-power")[0]["fields"][0]["options"] == [0, 1, 2, 3]
    assert match.outcome(BOB, "cast-power", {"denyDice": 2}, [6, 1])["denied"]
    assert (force(match, ANN)["castingPool"], force(match, ANN)["pips"], force(match, BOB)["dispelPool"]) == (4, 0, 1)
    match.send(ANN, "end-phase")
    match.send(ANN, "turn-end")
    assert force(match, ANN)["castingPool"] == 0
    match.send(BOB, "psychic-pool", faces=[1])


@pytest.fixture
def armies(match):
    """Bob's scouts and captain are on the table, and Ann has rolled 1, 1, 4, 6, 6."""
    for player in (ANN, BOB):
        match.send(player, "register-army", {"army": ARMY})
        match.send(player, "starting-morale", faces=[1])
    for id in ("scouts", "captain"):
        give(match, BOB, unitId=id, deployed=True)
    match.send(ANN, "activation", faces=[1, 1, 4, 6, 6])
    return match


def test_a_tracked_unit_needs_an_order_and_may_fire_but_not_move_when_it_deploys(armies):
    deploy = {"unitId": "rifles", "method": "JUMP_OFF_POINT"}
    assert armies.refused(ANN, "deployment", deploy) == "NOT_ACTIVATED"
    assert armies.refused(ANN, "activation", order("rifles", "SENIOR_LEADER", 4)) == "WRONG_KIND"
    armies.send(ANN, "activation", order("Rifles", "TEAM", 1))
    armies.send(ANN, "deployment", deploy)
    assert armies.refused(ANN, "movement", MOVE | {"unitId": "rifles"}) == "JUST_DEPLOYED"
    armies.send(ANN, "end-phase")
    armies.send(ANN, "activation", faces=[1, 1, 1, 1, 1])
    armies.send(ANN, "activation", order("rifles", "TEAM", 1))
    armies.send(ANN, "movement", {"unitId": "rifles", "rate": "AT_THE_DOUBLE"}, [1, 1, 1])
    assert armies.unit(ANN, "rifles")["shock"] == 1
    assert armies.refused(ANN, "movement", MOVE | {"unitId": "rifles"}) == "ALREADY_ACTED"
    assert armies.outcome(ANN, "shooting", {"unitId": "rifles", "targetUnitId": "scouts", "distance": 6})["shots"] == 0


def break_the_scouts(match):
    """One casualty, and a save whose shock is the scouts' seventh. They fail their test, which costs a point."""
    give(match, ANN, unitId="rifles", deployed=True)
    give(match, BOB, unitId="scouts", shock=6)
    match.send(ANN, "activation", order("rifles", "TEAM", 1))
    volley = {"unitId": "rifles", "targetUnitId": "scouts", "distance": 6}
    assert match.refused(ANN, "shooting", volley | {"target": {"shock": 0}}) == "KNOWN_TO_THE_MATCH"
    match.send(ANN, "shooting", volley, [3, 3, 1, 1, 4, 4, 4, 1])
    match.send(BOB, "leadership", faces=[3, 3, 1, 1])
    assert match.state()["due"][0]["input"] == {"setback": "TEAM_BREAKS"}


def test_a_unit_that_breaks_costs_morale_and_routs_at_the_turns_end(armies):
    break_the_scouts(armies)
    scouts = armies.unit(BOB, "scouts")
    assert (scouts["models"], scouts["shock"], scouts["pinned"], scouts["broken"]) == (3, 7, True, True)
    armies.send(BOB, "force-morale", faces=[2])
    assert force(armies, BOB)["forceMorale"] == 7
    give(armies, ANN, chainOfCommandDice=1)
    armies.send(ANN, "command-die", {"use": "end-turn"})
    armies.send(ANN, "turn-end")
    assert armies.unit(BOB, "scouts")["models"] == 0


def test_a_morale_roll_holds_its_player_up_until_it_is_made_or_bought_off_and_a_leader_rallies(armies):
    break_the_scouts(armies)
    armies.send(ANN, "end-phase")
    armies.send(ANN, "activation", faces=[1, 1, 1, 1, 1])
    armies.send(ANN, "end-phase")
    assert armies.refused(BOB, "activation") == "ROLL_DUE"
    give(armies, BOB, chainOfCommandDice=1)
    armies.send(BOB, "command-die", {"use": "skip-morale-roll"})
    armies.send(BOB, "activation", faces=[4, 1, 6, 6, 6])
    assert armies.refused(BOB, "activation", order("scouts", "TEAM", 1)) == "BROKEN"
    assert armies.refused(BOB, "leadership", {"unitId": "scouts", "test": "RALLY"}) == "NOT_DUE"
    deeds = [{"type": kind, "target": "scouts"} for kind in ("REMOVE_SHOCK", "REMOVE_SHOCK", "RALLY")]
    armies.send(BOB, "activation", order("captain", "SENIOR_LEADER", 4, actions=deeds))
    armies.send(BOB, "activation", order("rifles", "TEAM", 1))
    assert armies.outcome(BOB, "leadership", faces=[1, 1])["needed"] == 2
    armies.send(BOB, "end-phase")
    armies.send(BOB, "turn-end")
    scouts = armies.unit(BOB, "scouts")
    assert (scouts["models"], scouts["shock"], scouts["pinned"], scouts["broken"]) == (3, 5, False, False)


def test_a_unit_that_a_random_event_forces_on_to_the_table_needs_no_order(match):
    match.send(BOB, "register-army", {"army": ARMY})
    match.send(ANN, "activation", faces=[6, 6, 6, 6, 1])
    match.send(ANN, "random-event", faces=[4])
    [offer] = match.offers(BOB, "deployment")
    assert [field["options"] for field in offer["fields"] if field["pointer"] == "/unitId"] == [
        ["captain", "rifles", "scouts"]
    ]
    match.send(BOB, "deployment", {"unitId": "scouts", "method": "JUMP_OFF_POINT"})
    assert match.unit(BOB, "scouts")["deployed"]
    assert match.refused(BOB, "deployment", {"unitId": "rifles", "method": "JUMP_OFF_POINT"}) == "NOT_YOUR_PHASE"
