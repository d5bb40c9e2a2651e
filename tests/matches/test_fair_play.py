"""One player would bend the rules if the match let them."""

from copy import deepcopy

import pytest

from tests.matches.armies import ARMY, SHOT, TANK
from tests.matches.company import with_companies
from tests.matches.playing import ANN, BOB, Match
from tests.matches.steps import begin, bid, both_end_the_turn, buy, end_turn, give, order
from tests.support import COC, MAYHEM

YES, NO = {"agreed": True}, {"agreed": False}
VOLLEY = {"unitId": "rifles", "targetUnitId": "scouts", "distance": 6}
MISSES = [1, 1, 1, 1]


@pytest.fixture
def mayhem():
    match = Match(MAYHEM)
    yield match
    assert match.verifies()


@pytest.fixture
def coc():
    match = Match(COC)
    yield match
    assert match.verifies()


def register(match, army=ARMY):
    for player in (ANN, BOB):
        match.send(player, "register-army", {"army": army})


def ann_goes_first(match):
    match.send(ANN, "first-turn", {"winnerGoesSecond": False}, [6, 1, 1])


def test_rolling_for_the_first_turn_does_not_skip_the_auction_and_the_roll_stands(mayhem):
    ann_goes_first(mayhem)
    mayhem.send(BOB, "budget")
    mayhem.send(BOB, "bid", faces=[1, 6])
    assert mayhem.refused(ANN, "shooting", SHOT) == "AUCTION_OPEN"
    assert mayhem.state()["activePlayer"] == ANN


def test_a_player_who_was_never_asked_can_call_the_auction_after_the_other_has_opened_fire(mayhem):
    ann_goes_first(mayhem)
    mayhem.send(ANN, "shooting", SHOT, [1])
    assert mayhem.refused(ANN, "bid") == "SET_UP_OVER"
    assert mayhem.send(ANN, "end-phase")["waitingFor"] == BOB
    mayhem.send(BOB, "end-phase", NO)
    mayhem.send(BOB, "bid", faces=[1, 6])
    assert (mayhem.state()["turn"], mayhem.state()["mayhem"]["phase"]) == (0, "SET_UP")
    mayhem.send(BOB, "bid", bid("NOMINATE", stratagem="recon"))


def test_a_player_who_agreed_to_begin_has_given_up_the_auction(mayhem):
    begin(mayhem)
    assert mayhem.refused(BOB, "bid") == mayhem.refused(BOB, "budget") == "SET_UP_OVER"


@pytest.mark.parametrize("stratagem", ["demolition", "preliminary-bombardment"])
@pytest.mark.parametrize(
    ("operation", "input"),
    [("end-phase", {}), ("shooting", SHOT), ("move-marker", {"stratagem": "orbital-strikes"})],
)
def test_the_battle_waits_for_an_opponent_who_has_more_to_set_up(mayhem, stratagem, operation, input):
    buy(mayhem, ann=["orbital-strikes"], bob=[stratagem])
    ann_goes_first(mayhem)
    assert mayhem.send(ANN, operation, input)["waitingFor"] == BOB
    assert mayhem.refused(ANN, operation, YES) == mayhem.refused(BOB, operation) == "ACTION_PAUSED"
    assert mayhem.send(BOB, operation, NO)["faces"] == []
    assert (mayhem.state()["mayhem"]["phase"], mayhem.state()["paused"]) == ("SET_UP", [])


def test_nobody_is_asked_to_agree_to_what_is_illegal(mayhem):
    buy(mayhem, bob=["demolition"])
    ann_goes_first(mayhem)
    assert mayhem.refused(ANN, "shooting", SHOT | {"distance": -1}) == "OUT_OF_RANGE"


def test_one_player_cannot_end_a_turn_to_use_a_stratagem_again(mayhem):
    buy(mayhem, bob=["ambush"])
    ambush = {"stratagem": "ambush", "targets": [{"toughness": 4}]}
    mayhem.send(BOB, "stratagem-attack", ambush, [1, 1])
    assert mayhem.send(BOB, "game-length")["waitingFor"] == ANN
    assert mayhem.refused(BOB, "game-length") == mayhem.refused(BOB, "game-length", YES) == "ACTION_PAUSED"
    mayhem.send(ANN, "game-length", NO)
    assert mayhem.refused(BOB, "stratagem-attack", ambush) == "LIMIT_REACHED"
    begin(mayhem)
    assert mayhem.refused(BOB, "stratagem-attack", ambush) == "LIMIT_REACHED"


def test_the_second_to_end_a_turn_may_name_it(mayhem):
    mayhem.send(ANN, "game-length")
    assert mayhem.refused(BOB, "game-length", {"turn": 2}) == "ACTION_UNDER_WAY"
    assert mayhem.outcome(BOB, "game-length", {"turn": 1})["continues"]


@pytest.mark.parametrize(("operation", "input"), [("end-phase", {}), ("shooting", SHOT)])
def test_a_phase_is_not_hurried_past_an_ambush(mayhem, operation, input):
    buy(mayhem, bob=["ambush"])
    begin(mayhem)
    assert mayhem.send(ANN, operation, input)["waitingFor"] == BOB
    mayhem.send(BOB, operation, NO)
    mayhem.send(BOB, "stratagem-attack", {"stratagem": "ambush", "targets": [{"toughness": 4}]}, [1, 1])
    mayhem.send(ANN, "end-phase")
    assert mayhem.state()["mayhem"]["phase"] == "SHOOTING"


def test_a_stratagem_of_the_set_up_is_too_late_in_a_turn_that_the_table_keeps(mayhem):
    buy(mayhem, bob=["preliminary-bombardment"])
    both_end_the_turn(mayhem)
    barrage = {"stratagem": "preliminary-bombardment", "targets": []}
    assert mayhem.refused(BOB, "stratagem-attack", barrage) == "WRONG_MOMENT"


def test_registering_an_army_late_does_not_bring_the_game_to_a_halt(mayhem):
    both_end_the_turn(mayhem)
    mayhem.send(ANN, "register-army", {"army": ARMY})
    mayhem.send(BOB, "shooting", SHOT, [1])
    both_end_the_turn(mayhem)
    assert mayhem.state()["turn"] == 3


def test_a_budget_cannot_win_back_what_a_registered_army_has_spent(mayhem):
    mayhem.send(ANN, "budget")
    formation = {"name": "Vanguard", "cost": 100, "unitIds": ["scouts"]}
    mayhem.send(ANN, "register-army", {"army": ARMY, "formations": [formation]})
    assert mayhem.refused(ANN, "budget") == "KNOWN_TO_THE_MATCH"
    assert mayhem.side(ANN)["mayhem"]["pool"] == 400


def test_a_use_that_named_no_unit_serves_one_target_and_not_all(mayhem):
    buy(mayhem, ann=["precision-strike"])
    poor_shots = deepcopy(ARMY)
    for unit in poor_shots["units"]:
        unit["statLines"][0]["ballisticSkill"] = 3
    register(mayhem, poor_shots)
    begin(mayhem)
    mayhem.send(ANN, "use-stratagem", {"stratagem": "precision-strike"})
    aimed = VOLLEY | {"stratagems": ["precision-strike"]}
    mayhem.send(ANN, "shooting", aimed, MISSES)
    assert mayhem.refused(ANN, "shooting", aimed | {"unitId": "scouts", "targetUnitId": "rifles"}) == "LIMIT_REACHED"


def test_a_tracked_unit_is_not_attacked_by_nobody_or_run_down_without_a_combat(mayhem):
    register(mayhem)
    begin(mayhem)
    give(mayhem, BOB, unitId="scouts", broken=True)
    nameless = {"targetUnitId": "scouts", "firer": SHOT["firer"], "weapons": SHOT["weapons"], "distance": 6}
    assert mayhem.refused(ANN, "shooting", nameless) == "MISSING_FIELD"
    pursuit = {"unitId": "rifles", "targetUnitId": "scouts", "winnerInitiative": 4, "loserInitiative": 4}
    assert mayhem.refused(ANN, "sweeping-advance", pursuit) == "NOT_DUE"


def test_a_broken_unit_tries_to_regroup_once_in_its_own_movement_phase(mayhem):
    register(mayhem)
    begin(mayhem)
    give(mayhem, BOB, unitId="scouts", broken=True)
    rally = {"unitId": "scouts", "test": "RALLY"}
    assert mayhem.refused(BOB, "leadership", rally) == "NOT_YOUR_TURN"
    end_turn(mayhem, ANN)
    mayhem.send(BOB, "leadership", rally, [6, 6])
    assert mayhem.refused(BOB, "leadership", rally) == "ALREADY_ACTED"


def test_a_morale_test_is_not_paid_off_with_a_milder_one(mayhem):
    register(mayhem)
    begin(mayhem)
    mayhem.send(ANN, "shooting", VOLLEY, [3, 1, 1, 1, 4, 1])
    end_turn(mayhem, ANN)
    mayhem.send(BOB, "leadership", {"unitId": "scouts", "test": "PINNING"}, [1, 1])
    assert mayhem.refused(BOB, "end-phase") == "ROLL_DUE"


def test_a_fearless_unit_cannot_leave_its_wounds_for_losing_to_lapse(mayhem):
    register(mayhem)
    begin(mayhem)
    # The attacker's blows all miss. One of the defender's hits, wounds and is not saved.
    combat = {"unitId": "rifles", "targetUnitId": "scouts", "attacker": {"specialRules": ["Fearless"]}}
    mayhem.send(ANN, "close-combat", combat, [1, 1, 1, 1, 4, 1, 1, 1, 4, 1])
    assert mayhem.refused(ANN, "end-phase") == "ROLL_DUE"
    mayhem.send(ANN, "no-retreat", faces=[1])
    assert mayhem.unit(ANN, "rifles")["models"] == 2


@pytest.mark.parametrize(("operation", "input"), [("dangerous-terrain", {}), ("unit-move", {"dangerous": True})])
def test_an_immobilised_vehicle_stays_put_until_both_players_say_otherwise(mayhem, operation, input):
    register(mayhem, ARMY | {"units": [*ARMY["units"], TANK]})
    begin(mayhem)
    mayhem.send(ANN, operation, {"unitId": "tank"} | input, [1])
    for each in (ANN, BOB):
        end_turn(mayhem, each)
    mayhem.send(ANN, "game-length")
    assert mayhem.refused(ANN, "unit-move", {"unitId": "tank"}) == "IMMOBILISED"
    give(mayhem, ANN, unitId="tank", immobilised=False)
    mayhem.send(ANN, "unit-move", {"unitId": "tank"})


def test_a_hit_immobilises_a_tracked_vehicle(mayhem):
    register(mayhem, ARMY | {"units": [*ARMY["units"], TANK]})
    begin(mayhem)
    # It hits, beats the armour of 10 with 8 + 6, and rolls a 4 for damage.
    missile = {"targetUnitId": "tank", "weapons": [{"type": "Assault 1", "range": 24, "strength": 8, "ap": 3}]}
    mayhem.send(ANN, "shooting", VOLLEY | missile, [6, 6, 4])
    assert mayhem.unit(BOB, "tank")["immobilised"]


@pytest.mark.parametrize(("answer", "settled"), [(YES, True), (NO, False)])
def test_a_scenario_is_agreed_only_if_the_opponent_says_so(coc, answer, settled):
    assert coc.send(ANN, "scenario", {"agreed": 2})["waitingFor"] == BOB
    coc.send(BOB, "scenario", answer)
    assert bool(coc.state()["coc"]["scenario"]) is settled


def test_a_tracked_unit_fires_once_a_phase_on_watch_and_once_at_a_charge():
    coc = Match(f"{COC}@1.0.0")  # Later versions also want a leader to have put it on overwatch.
    register(coc)
    give(coc, ANN, unitId="scouts", deployed=True)
    give(coc, BOB, unitId="rifles", deployed=True)
    coc.send(ANN, "activation", faces=[1, 1, 1, 1, 1])
    coc.send(BOB, "shooting", VOLLEY | {"overwatch": "ON_WATCH"}, MISSES)
    assert coc.refused(BOB, "shooting", VOLLEY | {"overwatch": "ON_WATCH"}) == "ALREADY_ACTED"
    coc.send(BOB, "shooting", VOLLEY | {"overwatch": "CHARGED"}, MISSES)
    assert coc.refused(BOB, "shooting", VOLLEY | {"overwatch": "CHARGED"}) == "ALREADY_ACTED"


def test_a_random_event_cannot_be_left_to_lapse(coc):
    register(coc)
    coc.send(ANN, "activation", faces=[6, 6, 6, 6, 1])
    assert coc.refused(ANN, "end-phase") == "ROLL_DUE"


def test_perils_cannot_be_left_to_lapse_and_wound_the_psyker_who_cast(coc):
    register(coc)
    for id in ("captain", "rifles"):
        give(coc, ANN, unitId=id, deployed=True)
    coc.send(ANN, "psychic-pool", {"masteryLevels": 2}, [3])
    coc.send(ANN, "activation", faces=[4, 1, 1, 1, 1])
    power = [{"type": "PSYCHIC_POWER", "target": "rifles"}]
    coc.send(ANN, "activation", order("captain", "SENIOR_LEADER", 4, actions=power))
    coc.send(ANN, "cast-power", {"cost": 3, "dice": 3}, [6, 6, 1])
    assert coc.refused(ANN, "end-phase") == "ROLL_DUE"
    assert coc.refused(ANN, "perils", {"woundsLeft": 9}) == "KNOWN_TO_THE_MATCH"
    # A 2 costs a wound and a power, with no test.
    coc.send(ANN, "perils", faces=[2])
    assert (coc.unit(ANN, "captain")["woundsLost"], coc.unit(ANN, "rifles")["models"]) == (1, 4)
    assert coc.state()["due"][0]["input"] == {"setback": "SENIOR_LEADER_WOUNDED"}


def test_a_budget_is_taken_until_the_first_nomination():
    match = Match(MAYHEM)
    match.send(ANN, "bid", faces=[6, 1])
    match.send(BOB, "budget", {"formationCosts": [100]})
    match.send(ANN, "bid", bid("NOMINATE", stratagem="recon"))
    assert match.state()["mayhem"]["auction"]["next"]["maxBid"] == 400
    assert match.refused(ANN, "budget") == "POOL_FIXED"
    assert match.verifies()


def test_an_event_does_not_grow_with_the_auction():
    match = Match(MAYHEM)
    match.send(ANN, "bid", faces=[6, 1])
    match.send(ANN, "bid", bid("NOMINATE", stratagem="recon"))
    events = [match.send((BOB, ANN)[amount % 2], "bid", bid("RAISE", amount=amount)) for amount in range(260, 330)]
    assert len(str(events[-1])) == len(str(events[11]))


def test_plain_rolls_do_not_put_a_move_out_of_the_reach_of_an_undo():
    match = Match(MAYHEM)
    match.send(ANN, "budget", {"formationCosts": [100]})
    for _ in range(40):
        match.send(ANN, "roll", {"expression": "D6"}, [1])
    match.agree(BOB, "propose-undo", {"sequence": 1})
    assert match.side(ANN)["mayhem"]["pool"] is None


def test_the_players_can_say_who_won_after_the_last_turn():
    match = Match(MAYHEM)
    for _ in range(3):
        both_end_the_turn(match)
    match.send(ANN, "game-length")
    match.send(BOB, "game-length", faces=[1])
    assert match.refused(ANN, "roll", {"expression": "D6"}) == "MATCH_FINISHED"
    match.agree(ANN, "propose-end", {"winner": BOB})
    assert match.result.winner == BOB
    assert match.refused(ANN, "propose-end", {"winner": ANN}) == "MATCH_FINISHED"
    assert match.verifies()


def test_nobody_is_asked_about_a_stratagem_that_has_no_unit_to_act_on():
    match = with_companies()
    buy(match, ann=["demolition"], bob=["ambush"])
    match.send(ANN, "note-secret", {"stratagem": "demolition", "terrain": "The chapel", "turn": 1})
    begin(match)
    empty = next(offer for offer in match.offers(ANN, "stratagem-attack") if "targetUnitIds" in offer["input"])
    assert match.outcome(ANN, "stratagem-attack", empty["input"])["hits"] == 0
    assert match.send(ANN, "end-phase")["waitingFor"] is None
