import pytest

from tests.matches.armies import ARMY, SHOT
from tests.matches.playing import ANN, Match
from tests.matches.steps import buy, order
from tests.support import COC, MAYHEM

PURSUIT = {"loserBroke": True, "winnerInitiative": 4, "loserInitiative": 4}


@pytest.mark.parametrize(
    ("ruleset", "operation", "input", "faces", "text"),
    [
        (MAYHEM, "shooting", SHOT, [3, 4], "Ann fires 1 shot: 1 hit, 1 model lost."),
        (MAYHEM, "sweeping-advance", PURSUIT, [6, 1], "Ann catches the loser."),
        (MAYHEM, "leadership", {"leadership": 7}, [3, 4], "Ann passes a Leadership test."),
        (MAYHEM, "dangerous-terrain", {"models": 1}, [1], "Ann crosses dangerous terrain, with 1 model lost."),
        (MAYHEM, "reserves", {}, None, "Ann fails to bring a unit on."),
        (MAYHEM, "game-length", {}, None, "Game length: Bob has to answer. Is turn 1 over for both players?"),
        (COC, "activation", {}, None, "Activation: Ann has to roll 5D6."),
        (COC, "movement", {"rate": "NORMAL"}, [3, 4], 'Ann moves a unit up to 7".'),
    ],
)
def test_an_event_says_what_came_of_it_or_what_it_waits_for(ruleset, operation, input, faces, text):
    assert Match(ruleset).send(ANN, operation, input, faces)["text"] == text


def test_a_stratagems_attack_says_what_it_did():
    buy(match := Match(MAYHEM), ann=["ambush"])
    event = match.send(ANN, "stratagem-attack", {"stratagem": "ambush", "targets": [{"toughness": 4}]}, [1, 4])
    assert event["text"] == "Ann uses Ambush: 1 hit, 1 model lost."


def test_an_order_calls_a_tracked_unit_by_its_name():
    match = Match(COC)
    match.send(ANN, "register-army", {"army": ARMY})
    match.send(ANN, "activation", faces=[4, 1, 1, 1, 1])
    assert match.send(ANN, "activation", order("captain", "SENIOR_LEADER", 4))["text"] == "Ann gives orders to Captain."
