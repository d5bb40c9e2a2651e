import hashlib
import json

import pytest
import rfc8785

from tests.matches.armies import ARMY, SHOT
from tests.matches.playing import ANN, BOB, Match, Refused
from tests.matches.steps import begin, bid, both_end_the_turn, buy, end_turn
from tests.support import MAYHEM

IN_OWN_ZONE = SHOT | {"firer": {"ballisticSkill": 4, "zone": "OWN"}}
AMBUSH = {"stratagem": "ambush", "targets": [{"toughness": 4}]}


@pytest.fixture
def match():
    match = Match(MAYHEM)
    yield match
    assert match.verifies()


def test_the_auction_goes_bid_by_bid_from_each_sides_budget(match):
    assert match.outcome(BOB, "budget", {"formationCosts": [100]})["pool"] == 400
    assert match.outcome(BOB, "bid", faces=[5, 2])["next"]["player"] == ANN
    assert match.refused(BOB, "budget") == "POOL_FIXED"
    assert match.refused(BOB, "bid") == "ALREADY_ROLLED"
    assert match.offers(BOB, "bid") == []
    match.refused(BOB, "bid", bid("NOMINATE", stratagem="recon"))
    assert match.refused(BOB, "bid", bid("NOMINATE", stratagem="recon", player=ANN)) == "KNOWN_TO_THE_MATCH"
    match.send(ANN, "bid", bid("NOMINATE", stratagem="Recon", player=ANN))
    [amount], [] = (offer["fields"] for offer in match.offers(BOB, "bid"))
    assert (amount["minimum"], amount["maximum"]) == (251, 400)
    assert match.refused(ANN, "first-turn") == "AUCTION_OPEN"
    match.send(BOB, "bid", bid("RAISE", amount=300))
    match.send(ANN, "bid", bid("PASS"))
    assert [match.side(each)["mayhem"]["pool"] for each in (ANN, BOB)] == [500, 100]
    assert [held["id"] for held in match.side(BOB)["mayhem"]["stratagems"]] == ["recon"]


@pytest.mark.parametrize(("faces", "leader"), [([6, 1], ANN), ([1, 6], None)])
def test_a_nomination_sent_with_the_dice_off_stands_only_if_its_sender_wins(match, faces, leader):
    lot = match.outcome(ANN, "bid", bid("NOMINATE", stratagem="recon"), faces)["lot"]
    assert (lot and lot["leader"]) == leader


def test_an_illegal_nomination_rolls_no_dice_off():
    with pytest.raises(Refused) as caught:
        Match(MAYHEM, real_dice=False).send(ANN, "bid", bid("NOMINATE", stratagem="infiltrate"))
    assert caught.value.resolution["dice"]["faces"] == []


@pytest.mark.parametrize(
    ("operation", "input"),
    [
        ("budget", {"points": 2000}),
        ("bid", {"firstNominator": ANN}),
        ("bid", {"players": [{"name": ANN, "pool": 9000}, {"name": BOB, "pool": 500}]}),
        ("game-length", {"turn": 9}),
        ("reserves", {"turn": 5}),
    ],
)
def test_a_seat_cannot_override_what_the_match_knows(match, operation, input):
    assert match.refused(ANN, operation, input) == "KNOWN_TO_THE_MATCH"


def test_the_choice_of_first_turn_waits_for_the_winner_whatever_the_other_sent(match):
    paused = match.send(ANN, "first-turn", {"winnerGoesSecond": True}, [2, 5])
    assert (paused["resolution"]["status"], paused["waitingFor"]) == ("AWAITING_CHOICE", BOB)
    assert match.refused(ANN, "first-turn", {"winnerGoesSecond": True}) == "ACTION_PAUSED"
    assert match.refused(ANN, "terrain", {"tableWidth": 72, "tableDepth": 48}) == "ACTION_PAUSED"
    assert match.refused(BOB, "first-turn", {"winnerGoesSecond": 0}) == "UNKNOWN_VALUE"
    assert (match.expected(ANN), match.expected(BOB)) == (set(), {"first-turn"})
    outcome = match.outcome(BOB, "first-turn", {"winnerGoesSecond": False}, [6])
    assert (outcome["deploysFirst"], outcome["seized"], match.state()["activePlayer"]) == (BOB, True, ANN)
    assert match.refused(BOB, "first-turn") == "ALREADY_ROLLED"


@pytest.mark.parametrize(("agreed", "active"), [(True, ANN), (False, None)])
def test_a_missions_own_order_of_play_needs_the_opponents_word(match, agreed, active):
    match.send(ANN, "first-turn", {"attackerAndDefender": {"deploysFirst": BOB, "firstTurn": ANN}})
    match.send(BOB, "first-turn", {"agreed": agreed})
    assert match.state()["activePlayer"] == active


def test_phases_and_turns_go_forwards_only(match):
    begin(match)
    assert match.refused(BOB, "shooting", SHOT) == match.refused(BOB, "end-phase") == "NOT_YOUR_TURN"
    match.send(ANN, "shooting", SHOT, [1])
    assert match.state()["summary"] == "Turn 1: Ann's shooting phase."
    assert match.refused(ANN, "reserves") == "PHASE_OVER"
    assert match.refused(ANN, "game-length") == "TURN_NOT_OVER"
    end_turn(match, ANN)
    end_turn(match, BOB)
    match.send(ANN, "game-length")
    assert match.state()["summary"] == "Turn 2: Ann's movement phase."
    assert match.outcome(ANN, "reserves", faces=[4])["needed"] == 4


def test_players_who_skip_every_optional_step_can_still_play_to_the_end(match):
    match.send(BOB, "shooting", SHOT, [1])
    for _ in range(3):
        both_end_the_turn(match)
    match.send(ANN, "game-length", {"turn": 4})
    assert match.outcome(BOB, "game-length", {"turn": 4}, [1])["continues"] is False
    assert (match.state()["result"]["ending"], match.state()["turn"]) == ("LAST_TURN", 4)


def test_a_seat_uses_only_what_it_won_at_its_moment_and_once_a_turn(match):
    buy(match, ann=["power-generator"], bob=["ambush"])
    begin(match)
    assert match.refused(ANN, "stratagem-attack", AMBUSH) == "NOT_OWNED"
    assert match.refused(ANN, "shooting", SHOT | {"stratagems": ["precision-strike"]}) == "NOT_OWNED"
    assert match.outcome(BOB, "stratagem-attack", AMBUSH, [1, 4])["casualties"] == 1
    assert match.refused(BOB, "stratagem-attack", AMBUSH) == "LIMIT_REACHED"
    assert match.refused(BOB, "stratagem-attack", AMBUSH | {"usedThisTurn": []}) == "KNOWN_TO_THE_MATCH"
    powered = IN_OWN_ZONE | {"stratagems": ["Power Generator"]}
    assert match.outcome(ANN, "shooting", powered, [3, 1, 4])["wounds"] == 1
    assert match.refused(ANN, "shooting", powered) == "LIMIT_REACHED"
    end_turn(match, ANN)
    assert match.refused(BOB, "stratagem-attack", AMBUSH) == "WRONG_MOMENT"
    end_turn(match, BOB)
    match.send(ANN, "game-length")
    assert [offer["label"] for offer in match.offers(BOB, "stratagem-attack")] == ["Attack with Ambush"]
    match.send(BOB, "stratagem-attack", AMBUSH, [1, 1])


def test_a_stratagem_that_did_nothing_is_not_spent(match):
    buy(match, ann=["power-generator"])
    begin(match)
    match.send(ANN, "shooting", SHOT | {"stratagems": ["power-generator"]}, [1])
    assert match.side(ANN)["mayhem"]["stratagems"][0]["spent"] is False


def test_a_use_that_lasts_the_phase_serves_every_volley_in_it(match):
    buy(match, ann=["precision-strike"])
    begin(match)
    aimed = SHOT | {"firer": {"ballisticSkill": 3}, "stratagems": ["precision-strike"]}
    assert [match.outcome(ANN, "shooting", aimed, [3, 1])["hits"] for _ in range(2)] == [1, 1]
    assert match.refused(ANN, "use-stratagem", {"stratagem": "precision-strike"}) == "LIMIT_REACHED"


@pytest.mark.parametrize(("in_force", "faces"), [(["night-fight"], [1, 1]), ([], [1])])
def test_a_standing_stratagem_binds_both_sides_unless_its_owner_sets_it_aside(match, in_force, faces):
    buy(match, bob=["night-fight"])
    match.send(BOB, "declare-stratagems", {"inForce": in_force})
    assert match.refused(BOB, "declare-stratagems") == "WRONG_MOMENT"
    begin(match)
    assert match.outcome(ANN, "shooting", SHOT | {"opponentStratagems": []}, faces)["shots"] == 1 - len(in_force)


def test_the_opponent_is_asked_before_the_dice_whether_a_stratagem_protects_the_target(match):
    buy(match, bob=["medical-facility"])
    begin(match)
    assert match.outcome(ANN, "shooting", SHOT, [3, 4])["casualties"] == 1
    volley = SHOT | {"target": {"toughness": 4, "zone": "OWN"}}
    assert match.refused(ANN, "shooting", volley | {"distance": -1}) == "OUT_OF_RANGE"
    asked = match.send(ANN, "shooting", volley)
    assert (asked["waitingFor"], asked["faces"]) == (BOB, [])
    assert match.refused(ANN, "shooting", {"medical-facility": False}) == "ACTION_PAUSED"
    assert match.outcome(BOB, "shooting", {"medical-facility": True}, [3, 4, 4])["casualties"] == 0
    assert match.side(BOB)["mayhem"]["stratagems"][0]["spent"]


def test_the_owner_decides_on_the_game_length_die_that_the_other_rolled(match):
    buy(match, bob=["protracted-engagement"])
    for _ in range(3):
        both_end_the_turn(match)
    match.send(ANN, "game-length", {"useStratagem": False})
    assert match.send(BOB, "game-length", faces=[1])["waitingFor"] == BOB
    assert match.outcome(BOB, "game-length", {"useStratagem": True})["continues"]
    assert match.state()["turn"] == 5


def test_a_marker_moves_and_attacks_as_one_use_and_can_be_lost(match):
    buy(match, ann=["orbital-strikes"])
    begin(match)
    strike = {"stratagem": "orbital-strikes"}
    assert match.refused(ANN, "stratagem-attack", strike | {"targets": []}) == "MARKER_NOT_MOVED"
    match.send(ANN, "move-marker", strike | {"offTable": False}, [1, 2, 2, 12])
    assert match.outcome(ANN, "stratagem-attack", {"targets": [{"toughness": 4}]}, [2])["casualties"] == 1
    assert match.refused(ANN, "move-marker", strike) == "LIMIT_REACHED"
    end_turn(match, ANN)
    end_turn(match, BOB)
    match.send(ANN, "game-length")
    match.send(ANN, "move-marker", strike | {"offTable": True}, [1, 2, 2, 12])
    assert match.refused(ANN, "move-marker", strike) == "NOT_IN_FORCE"


def test_a_secret_stays_hidden_until_it_goes_off_and_then_matches_its_commitment(match):
    buy(match, bob=["demolition"])
    noted = match.send(BOB, "note-secret", {"stratagem": "demolition", "terrain": "The chapel", "turn": 2})
    assert (
        match.refused(BOB, "note-secret", {"stratagem": "demolition", "terrain": "x", "turn": 3}) == "NOTHING_TO_NOTE"
    )
    begin(match)
    end_turn(match, ANN)
    blast = {"stratagem": "demolition", "targets": [{"toughness": 4, "models": 1}]}
    assert match.refused(BOB, "stratagem-attack", blast) == "NOT_THE_NOTED_TURN"
    end_turn(match, BOB)
    match.send(ANN, "game-length")
    for viewer in (ANN, None):
        assert "chapel" not in json.dumps([match.state(viewer), match.exported(viewer)])
        assert match.state(viewer)["sides"][1]["mayhem"]["secrets"][0]["turn"] is None
    assert match.side(BOB)["mayhem"]["secrets"][0]["terrain"] == "The chapel"

    end_turn(match, ANN)
    secret = match.match.shown_event(noted, ANN)["secret"]
    assert (secret["terrain"], secret["turn"]) == ("The chapel", 2)
    assert noted["commitment"] == "sha256:" + hashlib.sha256(rfc8785.dumps(secret)).hexdigest()
    assert match.refused(BOB, "end-phase") == "ROLL_DUE"
    assert match.outcome(BOB, "stratagem-attack", blast, [4, 4])["casualties"] == 1
    assert match.refused(BOB, "stratagem-attack", blast) == "NOT_THE_NOTED_TURN"


def test_tracked_units_come_from_reserve_fire_once_and_keep_their_losses(match):
    for player in (ANN, BOB):
        match.send(player, "register-army", {"army": ARMY})
    assert match.refused(ANN, "register-army", {"army": ARMY}) == "ARMY_REGISTERED"
    match.send(ANN, "hold-in-reserve", {"unitIds": ["scouts"]})
    volley = {"unitId": "rifles", "targetUnitId": "scouts", "distance": 12}
    assert match.refused(ANN, "shooting", volley) == "NOT_STARTED"
    begin(match)
    assert match.refused(ANN, "shooting", volley | {"unitId": "scouts"}) == "NOT_DEPLOYED"
    assert match.refused(ANN, "shooting", volley | {"unitId": "riffles"}) == "UNKNOWN_UNIT"
    # Two of four shots hit and wound, and one save is made.
    match.send(ANN, "shooting", volley, [3, 3, 1, 1, 4, 4, 4, 1])
    assert match.unit(BOB, "scouts")["models"] == 3
    assert match.refused(ANN, "shooting", volley) == "ALREADY_ACTED"
    assert match.offers(ANN, "shooting")[0]["fields"][0]["options"] == ["captain"]
    end_turn(match, ANN)

    assert match.refused(BOB, "end-phase") == "ROLL_DUE"
    [test] = (offer for offer in match.offers(BOB, "leadership") if offer["expected"])
    assert match.outcome(BOB, "leadership", test["input"], [3, 4])["passed"]
    back = {"unitId": "scouts", "targetUnitId": "captain", "distance": 12}
    assert match.outcome(BOB, "shooting", back, [3, 3, 1, 4, 4, 1, 1])["shots"] == 3
    assert (match.unit(ANN, "captain")["models"], match.unit(ANN, "captain")["woundsLost"]) == (1, 2)
    match.send(BOB, "shooting", back | {"unitId": "captain"}, [3, 4, 1])
    assert match.refused(BOB, "shooting", back | {"unitId": "rifles"}) == "UNIT_DESTROYED"
    match.send(BOB, "game-length")
    match.send(ANN, "reserves", {"unitId": "scouts"}, [3])
    assert match.refused(ANN, "reserves", {"unitId": "scouts"}) == "ALREADY_ACTED"
    match.agree(ANN, "propose-correction", {"unitId": "scouts", "deployed": True})
    assert match.unit(ANN, "scouts")["deployed"]


def test_a_close_combat_between_tracked_units_leads_to_a_test_and_a_pursuit(match):
    for player in (ANN, BOB):
        match.send(player, "register-army", {"army": ARMY})
    begin(match)
    # The attacker's one blow that hits also wounds and is not saved. The defender's all miss.
    combat = {"unitId": "rifles", "targetUnitId": "scouts"}
    assert match.outcome(ANN, "close-combat", combat, [4, 1, 1, 1, 4, 1, 1, 1, 1, 1])["attackerWins"]
    match.send(BOB, "leadership", faces=[3, 4, 1, 1])
    assert (match.unit(BOB, "scouts")["models"], match.unit(BOB, "scouts")["broken"]) == (3, True)
    match.send(ANN, "sweeping-advance", faces=[6, 1])
    assert match.unit(BOB, "scouts")["models"] == 0


def test_dangerous_terrain_wounds_a_tracked_unit_model_by_model(match):
    match.send(ANN, "register-army", {"army": ARMY})
    match.send(ANN, "dangerous-terrain", {"unitId": "captain"}, [1])
    assert (match.unit(ANN, "captain")["models"], match.unit(ANN, "captain")["woundsLost"]) == (1, 1)
    assert match.state()["due"] == []
    assert match.refused(ANN, "dangerous-terrain", {"unitId": "rifles", "models": 5}) == "KNOWN_TO_THE_MATCH"
    match.send(ANN, "dangerous-terrain", {"unitId": "rifles", "models": 2}, [1, 6])
    assert match.unit(ANN, "rifles")["models"] == 3
