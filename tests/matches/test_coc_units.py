"""What a match of Chain of Command 40k remembers of its units, guided or not."""

import pytest

from tests.matches.coc_forces import FORCE, conditions, phase, unguided, volley
from tests.matches.playing import ANN, BOB, Match, Refused
from tests.matches.steps import give, order
from tests.support import COC
from umpire.wire.errors import Malformed

AT_A_POINT = {"method": "JUMP_OFF_POINT"}


@pytest.fixture
def match():
    match = unguided("captain", "squad", "rifles")
    yield match
    assert match.verifies()


def fired(match, player, input, shots):
    """The weapons of a volley in which so many shots all miss."""
    resolution = match.send(player, "shooting", input, [1] * shots or None)["resolution"]
    assert resolution["outcome"]["shots"] == shots
    return {each["name"]: each.get("count", 1) for each in resolution["input"]["weapons"]}


def act(match, leader, type, unit=None):
    return match.send(ANN, "leader-action", {"unitId": leader, "type": type, "forUnitId": unit})


def test_a_1_orders_one_team_and_the_next_1_the_other(match):
    match.send(ANN, "activation", faces=[1, 1, 1, 2, 5])
    assert match.send(ANN, "activation", order("squad", "TEAM", 1))["text"] == "Ann gives orders to Squad (team 1)."
    assert match.refused(ANN, "shooting", volley("squad", "rifles", team=2)) == "NOT_ACTIVATED"
    assert fired(match, ANN, volley("squad", "rifles"), 5) == {"Rifle": 4, "Carbine": 1}
    assert match.refused(ANN, "shooting", volley("squad", "rifles")) == "ALREADY_ACTED"
    assert match.refused(ANN, "activation", order("squad", "SQUAD", 2)) == "ALREADY_ACTIVATED"
    match.send(ANN, "activation", order("squad", "TEAM", 1))
    assert fired(match, ANN, volley("squad", "rifles"), 5) == {"Rifle": 5}
    assert match.refused(ANN, "activation", order("squad", "TEAM", 1)) == "ALREADY_ACTIVATED"


def test_an_order_can_name_the_second_team_but_not_one_that_a_unit_lacks(match):
    match.send(ANN, "activation", faces=[1, 1, 5, 5, 5])
    assert match.refused(ANN, "activation", order("rifles", "TEAM", 1) | {"team": 2}) == "UNKNOWN_TEAM"
    match.send(ANN, "activation", order("squad", "TEAM", 1) | {"team": 2})
    assert match.refused(ANN, "shooting", volley("squad", "rifles", weaponNames=["Carbine"])) == "NO_WEAPON"
    assert fired(match, ANN, volley("squad", "rifles"), 5) == {"Rifle": 5}


def test_a_squad_fires_once_and_each_team_that_fires_loses_a_shot_to_shock(match):
    give(match, ANN, unitId="squad", models=7, shock=1)
    assert [team["models"] for team in match.unit(ANN, "squad")["teams"]] == [4, 3]
    phase(match, ANN, ("squad", 2))
    fired(match, ANN, volley("squad", "rifles"), 7 - 2)
    assert match.refused(ANN, "shooting", volley("squad", "rifles")) == "ALREADY_ACTED"


def test_one_team_can_run_while_the_other_fires(match):
    phase(match, ANN, ("squad", 2))
    match.send(ANN, "movement", {"unitId": "squad", "team": 1, "rate": "AT_THE_DOUBLE"}, [1, 1, 1])
    fired(match, ANN, volley("squad", "rifles", team=2), 5 - 1)
    fired(match, ANN, volley("squad", "rifles", team=1), 0)


def test_a_unit_that_fires_first_moves_only_as_it_said_that_it_would(match):
    phase(match, ANN, ("squad", 2), ("rifles", 1))
    fired(match, ANN, volley("squad", "rifles"), 10)
    assert match.refused(ANN, "movement", {"unitId": "squad", "rate": "MOVE_AND_FIRE"}) == "ALREADY_FIRED"
    fired(match, ANN, volley("rifles", "rifles", firer={"movement": "MOVE_AND_FIRE"}), 4)
    assert match.refused(ANN, "movement", {"unitId": "rifles", "rate": "AT_THE_DOUBLE"}) == "ALREADY_FIRED"
    assert match.outcome(ANN, "movement", {"unitId": "rifles", "rate": "MOVE_AND_FIRE"}, [3])["distance"] == 3


def test_a_tactical_move_gives_cover_until_the_unit_fires(match):
    phase(match, ANN, ("rifles", 1))
    match.send(ANN, "movement", {"unitId": "rifles", "rate": "TACTICAL"}, [2])
    match.send(ANN, "end-phase")
    phase(match, BOB, ("rifles", 1))
    # Light cover and a tactical move make a 4+, which is used in place of the 4+ armour, and so gives no shock.
    harm = match.outcome(BOB, "shooting", volley("rifles", "rifles", target={"cover": "LIGHT"}), [3, 1, 1, 1, 4, 4])
    assert (harm["wounds"], harm["casualties"], harm["shock"]) == (1, 0, 0)
    match.send(BOB, "end-phase")
    phase(match, ANN, ("rifles", 1))
    fired(match, ANN, volley("rifles", "rifles"), 4)
    assert conditions(match, ANN, "rifles") == []


def test_a_squad_is_tactical_once_both_teams_are_and_until_the_turn_ends(match):
    match.send(ANN, "activation", faces=[2, 6, 6, 6, 5])
    match.send(ANN, "activation", order("squad", "SQUAD", 2))
    for expected in ([], ["TACTICAL"]):
        match.send(ANN, "movement", {"unitId": "squad", "rate": "TACTICAL", "team": len(expected) + 1}, [2])
        assert conditions(match, ANN, "squad") == expected
    match.send(ANN, "end-phase")
    match.send(ANN, "turn-end")
    assert conditions(match, ANN, "squad") == []


def test_overwatch_needs_a_leader_and_is_fired_once_in_each_enemy_phase(match):
    watch = volley("rifles", "squad", overwatch="ON_WATCH")
    phase(match, ANN, ("captain", 4))
    event = act(match, "captain", "OVERWATCH", "rifles")
    assert event["text"] == "Ann's Captain puts Rifles on overwatch."
    assert match.refused(ANN, "shooting", watch) == "OWN_PHASE"
    match.send(ANN, "end-phase")
    for _ in range(2):
        match.send(BOB, "activation", faces=[6, 6, 1, 1, 1])
        assert match.refused(ANN, "shooting", watch | {"unitId": "squad"}) == "NOT_ON_OVERWATCH"
        assert match.offers(ANN, "shooting")[0]["fields"][0]["options"] == ["rifles"]
        fired(match, ANN, watch, 4)
        assert match.refused(ANN, "shooting", watch) == "ALREADY_ACTED"
        match.send(BOB, "end-phase")


def test_fire_at_a_charge_needs_a_charge_and_happens_once(match):
    snap = volley("rifles", "squad", overwatch="CHARGED")
    phase(match, ANN, ("squad", 2))
    assert match.refused(BOB, "shooting", snap) == "NOT_CHARGED"
    move = {"unitId": "squad", "rate": "NORMAL", "targetUnitId": "rifles", "enemyDistance": 8}
    assert match.send(ANN, "movement", move, [3, 3])["text"] == "Ann's Squad moves up to 6\", and engages Rifles."
    assert match.refused(BOB, "shooting", snap | {"unitId": "squad"}) == "NOT_CHARGED"
    assert match.outcome(BOB, "shooting", snap, [5, 5, 5, 5])["hits"] == 0
    assert match.refused(BOB, "shooting", snap) == "NOT_CHARGED"


def test_a_broken_unit_tests_when_it_is_engaged_and_at_no_other_time(match):
    give(match, BOB, unitId="rifles", broken=True)
    phase(match, ANN, ("squad", 2))
    assert match.refused(BOB, "leadership", {"unitId": "rifles", "test": "BROKEN_CHARGED"}) == "NOT_DUE"
    attack = {"unitId": "squad", "targetUnitId": "rifles"}
    assert match.refused(ANN, "close-combat", attack) == "ROLL_DUE"
    match.send(ANN, "movement", attack | {"rate": "MOVE_AND_FIRE", "enemyDistance": 3}, [1])
    assert match.refused(ANN, "close-combat", attack) == "ROLL_DUE"
    assert match.outcome(BOB, "leadership", faces=[4, 4])["destroyed"]
    assert [due["input"] for due in match.state()["due"]] == [{"setback": "TEAM_WIPED_OUT"}]


def test_shock_from_a_close_combat_pins(match):
    give(match, BOB, unitId="rifles", shock=6)
    phase(match, ANN, ("rifles", 1))
    # Four attacks a side. One of Ann's hits and wounds, and is saved: a seventh point of shock against Leadership 7.
    match.send(ANN, "close-combat", {"unitId": "rifles", "targetUnitId": "rifles"}, [4, 1, 1, 1, 4, 4, 1, 1, 1, 1])
    assert (match.unit(BOB, "rifles")["shock"], match.unit(BOB, "rifles")["pinned"]) == (7, True)
    assert match.refused(ANN, "end-phase") == "ROLL_DUE"  # A draw is fought again.


def test_a_leader_spends_his_actions_one_at_a_time(match):
    give(match, ANN, unitId="rifles", shock=7, pinned=True)
    phase(match, ANN, ("captain", 4))
    assert match.refused(ANN, "leader-action", {"unitId": "squad", "type": "OVERWATCH"}) == "NOT_ACTIVATED"
    assert match.refused(ANN, "leader-action", {"unitId": "captain", "type": "RALLY"}) == "NOT_BROKEN"
    for type in ("REMOVE_SHOCK", "UNPIN", "COMMAND"):
        act(match, "captain", type, "rifles")
    rifles = match.unit(ANN, "rifles")
    assert (rifles["shock"], rifles["pinned"], rifles["activated"]) == (6, False, True)
    assert match.offers(ANN, "leader-action") == []
    assert match.refused(ANN, "leader-action", {"unitId": "captain", "type": "REMOVE_SHOCK"}) == "TOO_MANY_ACTIONS"


@pytest.mark.parametrize("fires_first", [False, True])
def test_activating_his_squad_takes_one_of_a_junior_leaders_two_actions(match, fires_first):
    give(match, ANN, unitId="squad", shock=2)
    phase(match, ANN, ("squad", 3))
    act(match, "squad", "REMOVE_SHOCK")
    if fires_first:
        fired(match, ANN, volley("squad", "rifles"), 10 - 2)
        assert match.refused(ANN, "leader-action", {"unitId": "squad", "type": "REMOVE_SHOCK"}) == "TOO_MANY_ACTIONS"
    else:
        act(match, "squad", "REMOVE_SHOCK")
        assert match.refused(ANN, "shooting", volley("squad", "rifles")) == "NOT_ACTIVATED"


def test_a_junior_leader_whose_squad_has_acted_and_broken_has_one_action_left_to_rally_it(match):
    phase(match, ANN, ("squad", 3))
    fired(match, ANN, volley("squad", "rifles"), 10)
    give(match, ANN, unitId="squad", broken=True, shock=2)
    assert "RALLY" in [offer["input"]["type"] for offer in match.offers(ANN, "leader-action")]
    act(match, "squad", "RALLY")
    assert [due["operation"] for due in match.state()["due"]] == ["leadership"]
    match.send(ANN, "leadership", {"unitId": "squad"}, [1, 2])
    assert match.refused(ANN, "leader-action", {"unitId": "squad", "type": "REMOVE_SHOCK"}) == "TOO_MANY_ACTIONS"


def test_a_dead_junior_leader_takes_no_order(match):
    give(match, ANN, unitId="squad", modelsLeft=[9, 0])
    match.send(ANN, "activation", faces=[3, 5, 5, 5, 5])
    assert match.refused(ANN, "activation", order("squad", "JUNIOR_LEADER", 3)) == "NO_LEADER"


def test_a_name_that_two_units_have_is_refused_with_both_ids():
    twins = [FORCE["units"][3] | {"id": id} for id in ("left", "right")]
    match = unguided(army=FORCE | {"units": [FORCE["units"][0], *twins]})
    match.send(ANN, "activation", faces=[4, 1, 5, 5, 5])
    command = order("captain", "SENIOR_LEADER", 4, actions=[{"type": "COMMAND", "target": "rifles"}])
    for input in (command, order("Rifles", "TEAM", 1)):
        with pytest.raises(Refused) as refusal:
            match.send(ANN, "activation", input)
        assert "left or right" in refusal.value.resolution["violations"][0]["message"]
    assert match.state()["coc"]["unspentDice"] == [1, 4]


def test_every_expected_offer_names_its_units_and_lists_its_values():
    match = unguided(army=FORCE | {"units": FORCE["units"][:4]})
    match.send(ANN, "activation", faces=[4, 4, 2, 5, 5])
    match.send(ANN, "activation", order("captain", "SENIOR_LEADER", 4))
    offers = [offer for offer in match.offers(ANN) if offer["expected"]]
    assert [offer["label"] for offer in offers] == [
        "Deploy",
        "Deploy in Carrier",
        "Order a squad with the 2",
        "End the phase",
    ]
    assert all(field["options"] for offer in offers for field in offer["fields"] if field["required"])


@pytest.mark.parametrize("named", [{"transportId": "carrier"}, {"transport": {"capacity": 11}}])
def test_a_transport_comes_on_with_its_passengers_and_a_leader_who_has_a_die(named):
    match = unguided("rifles")
    phase(match, ANN, ("squad", 2), ("captain", 4))
    match.send(ANN, "join", {"unitId": "captain", "joinsUnitId": "squad"})
    event = match.send(ANN, "deployment", {"unitId": "squad"} | AT_A_POINT | named)
    assert event["text"] == "Ann's Squad comes on in Carrier within 6\" of a jump-off point."
    assert [match.unit(ANN, id)["embarkedIn"] for id in ("squad", "captain")] == ["carrier", "carrier"]
    match.send(ANN, "end-phase")
    phase(match, BOB, ("rifles", 1))
    assert match.refused(BOB, "shooting", volley("rifles", "squad")) == "EMBARKED"
    fired(match, BOB, volley("rifles", "carrier"), 4)


def test_a_transport_takes_no_more_than_it_has_room_for():
    units = [each | {"capacity": 6} if each["id"] == "carrier" else each for each in FORCE["units"]]
    match = unguided(army=FORCE | {"units": units})
    phase(match, ANN, ("squad", 2))
    assert match.refused(ANN, "deployment", {"unitId": "squad", "transportId": "carrier"} | AT_A_POINT) == "NO_ROOM"


def test_passengers_do_not_leave_a_closed_transport_at_the_double(match):
    give(match, ANN, unitId="carrier", deployed=True)
    give(match, ANN, unitId="squad", embarkedIn="carrier")
    phase(match, ANN, ("squad", 2))
    assert match.refused(ANN, "movement", {"unitId": "squad", "rate": "NORMAL"}) == "EMBARKED"
    match.send(ANN, "disembark", {"unitId": "squad"})
    assert match.refused(ANN, "movement", {"unitId": "squad", "rate": "AT_THE_DOUBLE"}) == "TOO_FAST"
    assert match.outcome(ANN, "movement", {"unitId": "squad", "rate": "MOVE_AND_FIRE"}, [4])["distance"] == 4


def test_aircraft_halt_every_unit_for_two_phases(match):
    match.send(ANN, "activation", faces=[6, 6, 6, 6, 1])
    match.send(ANN, "random-event", faces=[2])
    match.send(ANN, "end-phase")
    match.send(ANN, "turn-end")
    move = {"unitId": "rifles", "rate": "MOVE_AND_FIRE"}
    phase(match, ANN, ("rifles", 1))
    assert match.refused(ANN, "movement", move) == "HALTED"
    match.send(ANN, "end-phase")
    phase(match, BOB, ("rifles", 1))
    assert match.outcome(BOB, "movement", move, [2])["distance"] == 2


def test_rain_limits_sight(match):
    match.send(ANN, "activation", faces=[6, 6, 6, 6, 1])
    match.send(ANN, "random-event", faces=[5])
    match.send(ANN, "activation", order("rifles", "TEAM", 1))
    assert match.refused(ANN, "shooting", volley("rifles", "rifles", distance=19)) == "OUT_OF_SIGHT"
    fired(match, ANN, volley("rifles", "rifles", distance=18), 4)


def test_the_released_rules_know_no_team():
    match = Match(f"{COC}@1.0.0")
    with pytest.raises(Malformed) as refusal:
        match.send(ANN, "movement", {"rate": "NORMAL", "team": 1})
    assert refusal.value.errors[0].pointer == "/input/team"


def test_odds_are_for_a_whole_squad_unless_a_team_is_named(match):
    match.send(ANN, "activation", faces=[1, 5, 5, 5, 5])
    match.send(ANN, "activation", order("squad", "TEAM", 1))

    def hits(**more):
        measures = match.match.odds(ANN, "shooting", volley("squad", "rifles", **more))["measures"]
        return next(each["mean"] for each in measures if each["name"] == "hits")

    assert (hits(), hits(team=2)) == pytest.approx((10 * 2 / 3, 5 * 2 / 3))
