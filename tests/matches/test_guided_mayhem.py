from random import Random

import pytest

from tests.matches import guided
from tests.matches.company import COMPANY, at, with_companies
from tests.matches.playing import ANN, BOB, Match
from tests.matches.steps import bid, give
from tests.support import MAYHEM, ROOT
from umpire import Umpire
from umpire.wire.errors import Malformed

ORDER = ["mission", "terrain", "auction", "stratagems", "deployment", "first-turn", "movement", "shooting", "assault"]


@pytest.fixture
def match():
    match = with_companies(guided=True, points=500)
    yield match
    assert match.verifies()


def step(match):
    now = match.state()["step"]
    return now["id"], now["players"]


def auction(match, ann="recon", bob="ammunition-store", mission=(3,)):
    """Each buys one stratagem. The mission is Capture and Control."""
    if mission:
        match.send(ANN, "mission", faces=list(mission))
    match.send(ANN, "terrain", {"tableWidth": 24, "tableDepth": 24}, [3, 6, 1])
    match.send(ANN, "bid", faces=[6, 1])
    for player, id in ((ANN, ann), (BOB, bob)):
        match.send(player, "bid", bid("NOMINATE", stratagem=id))


def deploy(match, in_reserve=()):
    match.send(ANN, "first-turn", {"winnerGoesSecond": False}, [6, 1])
    match.send(ANN, "hold-in-reserve", {"unitIds": list(in_reserve)})
    match.send(BOB, "hold-in-reserve", {"unitIds": []})


def begin(match, **stratagems):
    auction(match, **stratagems)
    deploy(match)
    match.send(BOB, "first-turn", faces=[1])


def end_phases(match, *players):
    for player in players:
        match.send(player, "end-phase")


def play_the_last_turn(match):
    give(match, ANN, turn=4)
    end_phases(match, *[ANN] * 3, *[BOB] * 3)
    match.send(ANN, "game-length", faces=[1])


@pytest.mark.parametrize("seed", range(4))
def test_a_client_that_knows_no_rule_plays_to_a_score(seed):
    rosters = sorted((ROOT / "examples/rosters").glob("*.ros"))
    armies = [Umpire().roster(path, MAYHEM).as_json() for path in rosters] if seed % 2 else [COMPANY, COMPANY]
    game = guided.play(MAYHEM, armies, Random(seed), extras=0.2 * (seed > 1))
    assert len(game.refused) <= (0.03 * game.taken.total() if seed > 1 else 0), game.refused
    assert [each.player for each in game.match.result.scores] == [ANN, BOB]
    first_turn = game.steps[: game.steps.index("assault") + 1]
    assert first_turn == [id for id in ORDER if id in first_turn or id != "stratagems"]
    assert game.taken["shooting"]
    assert game.match.verifies()


@pytest.mark.parametrize("ruleset", [f"{MAYHEM}@1.0.0", "wh40k-5e"])
def test_rules_that_have_no_steps_cannot_be_guided(ruleset):
    with pytest.raises(Malformed, match="cannot be guided"):
        Match(ruleset, guided=True)


def test_the_steps_are_taken_in_order_and_an_undo_goes_back_one():
    match = Match(MAYHEM, guided=True)
    match.send(ANN, "register-army", {"army": COMPANY})
    assert (step(match), match.expected(BOB)) == (("armies", [BOB]), {"register-army"})
    match.send(BOB, "register-army", {"army": COMPANY})
    assert match.state()["step"]["next"] == "Terrain"
    assert {match.refused(ANN, name) for name in ("terrain", "bid", "first-turn", "shooting")} == {"WRONG_STEP"}
    match.send(BOB, "mission", faces=[5])
    assert step(match)[0] == "terrain"
    match.agree(BOB, "propose-undo")
    assert step(match)[0] == "mission"


def test_the_initiative_is_seized_only_after_both_have_deployed(match):
    auction(match)
    match.send(ANN, "first-turn", {"winnerGoesSecond": False}, [6, 1])
    assert match.refused(BOB, "hold-in-reserve", {"unitIds": []}) == "NOT_YOUR_TURN"
    assert match.refused(BOB, "first-turn") == "WRONG_STEP"
    for player in (ANN, BOB):
        match.send(player, "hold-in-reserve", {"unitIds": []})
    assert match.refused(ANN, "first-turn") == "NOT_YOUR_TURN"
    match.send(BOB, "first-turn", faces=[6])
    assert step(match) == ("movement", [BOB])


def test_stratagems_are_set_up_before_deployment_and_escalation_holds_vehicles_back(match):
    auction(match, ann="barricades", bob="escalation")
    assert match.expected(ANN) == {"declare-stratagems", "place-markers"}
    match.send(ANN, "declare-stratagems", {"inForce": []})
    assert step(match) == ("stratagems", [BOB])
    match.send(BOB, "declare-stratagems", {"inForce": ["escalation"]})
    deploy(match)
    assert [unit["id"] for unit in match.side(ANN)["units"] if not unit["deployed"]] == ["carrier"]


def test_a_bombardment_is_offered_on_every_troops_unit_and_can_be_passed_on(match):
    auction(match, ann="preliminary-bombardment")
    deploy(match)
    assert [offer["input"]["targetUnitIds"] for offer in match.offers(ANN, "stratagem-attack")] == [
        ["squad", "raiders"]
    ]
    assert match.refused(BOB, "first-turn") == "ROLL_DUE"
    match.send(ANN, "skip", {"operation": "stratagem-attack"})
    assert step(match) == ("first-turn", [BOB])


def test_an_ambush_is_offered_only_when_a_unit_arrives(match):
    auction(match, bob="ambush")
    deploy(match, in_reserve=["suits"])
    match.send(BOB, "first-turn", faces=[1])
    end_phases(match, *[ANN] * 3, *[BOB] * 3)
    match.send(ANN, "game-length")
    assert match.expected(ANN) == {"reserves"}
    assert match.refused(ANN, "skip", {"operation": "reserves"}) == "NOTHING_TO_SKIP"
    match.send(ANN, "reserves", {"entry": "DEEP_STRIKE"}, [4])
    assert (match.expected(ANN), match.expected(BOB)) == ({"deep-strike"}, {"stratagem-attack", "skip"})
    assert match.outcome(BOB, "stratagem-attack", faces=[1, 1])["hits"] == 1
    match.send(ANN, "deep-strike", faces=[6])
    assert match.refused(ANN, "unit-move", {"unitId": "suits"}) == "ALREADY_ACTED"


def test_each_seat_is_reminded_of_what_it_holds_when_its_moment_comes(match):
    def reminders(player):
        return {each["name"]: each["unitIds"] for each in match.state(player)["reminders"]}

    begin(match, ann="power-generator")
    assert reminders(ANN) == {"Independent Character": ["captain"], "Tank": ["carrier"]}
    end_phases(match, ANN)
    assert reminders(ANN) == {"Power Generator": [], "One Use Only": ["carrier"]}
    assert reminders(BOB) == {}


def test_a_changed_profile_needs_the_opponents_consent(match):
    begin(match)
    end_phases(match, ANN)
    assert match.refused(ANN, "shooting", {"distance": 9}) == "MISSING_FIELD"
    stronger = at("raiders", "squad", distance=9, firer={"ballisticSkill": 5})
    assert match.send(ANN, "shooting", stronger)["waitingFor"] == BOB
    match.send(BOB, "shooting", {"agreed": False})
    in_cover = at("raiders", "squad", distance=9, target={"coverSave": 3})
    assert match.outcome(ANN, "shooting", in_cover, [1] * 4)["coverSave"] == 3


def test_every_combat_is_fought_and_no_charge_follows_the_first(match):
    begin(match)
    end_phases(match, ANN, ANN)
    assert match.refused(ANN, "close-combat", at("captain", "raiders")) == "NOT_LOCKED"
    match.send(ANN, "charge", at("captain", "raiders", distance=6))
    assert match.refused(ANN, "end-phase") == "COMBAT_DUE"
    match.send(ANN, "close-combat", at("captain", "raiders"), [1] * 6)
    assert match.refused(ANN, "charge", at("suits", "squad", distance=1)) == "PHASE_OVER"
    assert match.expected(ANN) == {"end-phase"}


def test_objectives_are_held_by_troops_with_no_enemy_near(match):
    auction(match)
    match.send(ANN, "first-turn", {"winnerGoesSecond": False}, [6, 1])
    match.send(ANN, "embark", {"unitId": "raiders", "transportId": "carrier"})
    for player in (ANN, BOB):
        match.send(player, "hold-in-reserve", {"unitIds": []})
    match.send(BOB, "first-turn", faces=[1])
    play_the_last_turn(match)
    assert match.refused(ANN, "score") == "WRONG_STEP"
    match.send(ANN, "report-objectives", {"objectives": [{"unitIds": ["carrier"]}, {"unitIds": ["suits"]}]})
    match.send(BOB, "report-objectives", {"objectives": [{}, {"unitIds": ["squad"]}]})
    assert match.send(BOB, "score")["text"] == "Ann wins: Ann 1, Bob 0."
    scores = [{"player": ANN, "score": 1}, {"player": BOB, "score": 0}]
    assert match.state()["result"] == {"ending": "LAST_TURN", "winner": ANN, "scores": scores}


def test_hold_at_all_costs_makes_one_unit_score(match):
    auction(match, ann="hold-at-all-costs")
    deploy(match)
    assert match.refused(ANN, "use-stratagem", {"unitId": "squad"}) == "CONDITION_NOT_MET"
    match.send(ANN, "use-stratagem", {"unitId": "suits"})
    match.send(BOB, "first-turn", faces=[1])
    play_the_last_turn(match)
    match.send(ANN, "report-objectives", {"objectives": [{"unitIds": ["suits"]}, {"unitIds": ["captain"]}]})
    match.send(BOB, "report-objectives", {"objectives": [{}, {}]})
    assert match.outcome(ANN, "score")["score"] == 1


def test_kill_points_count_the_units_destroyed(match):
    begin(match, mission=[5])
    give(match, ANN, unitId="carrier", models=0)
    play_the_last_turn(match)
    match.send(ANN, "score")
    assert (match.result.winner, [each.score for each in match.result.scores]) == (BOB, [0, 1])


def test_wiping_out_the_enemy_ends_the_game_at_once(match):
    begin(match)
    for unit in COMPANY["units"]:
        give(match, BOB, unitId=unit["id"], models=0)
    match.send(BOB, "score")
    assert (match.result.ending, match.result.winner) == ("WIPED_OUT", ANN)


def test_the_players_agree_on_a_mission_of_their_own_and_on_its_score(match):
    assert match.send(ANN, "mission", {"own": "Rescue"})["waitingFor"] == BOB
    match.send(BOB, "mission", {"agreed": True})
    begin(match, mission=None)
    play_the_last_turn(match)
    assert match.expected(ANN) == {"propose-end"}
    match.agree(ANN, "propose-end", {"scores": [{"player": ANN, "score": 2}, {"player": BOB, "score": 3}]})
    assert (match.result.winner, match.state()["step"]) == (BOB, None)
