import pytest

from tests.support import MAYHEM, outcome, referee, resolve, violation
from umpire.rulebook.stratagems import Stratagem

ALL = [stratagem.id for stratagem in referee().library.ruleset(MAYHEM).all(Stratagem)]
TANK = {"drive": "TRACKED", "speed": "AVERAGE"}


def available(stratagems=ALL, **occasion):
    return outcome("available-stratagems", MAYHEM, {"stratagems": stratagems, **occasion})["available"]


def test_the_set_up_has_its_own_stratagems():
    assert available(moment={"phase": "SET_UP", "timing": "BEFORE_DEPLOYMENT"}) == [
        "barricades",
        "escalation",
        "razor-wire",
    ]
    after = available(moment={"phase": "SET_UP", "timing": "AFTER_DEPLOYMENT"})
    assert after == ["hold-at-all-costs", "preliminary-bombardment"]


@pytest.mark.parametrize(
    ("moment", "expected"),
    [
        ({"phase": "SHOOTING", "timing": "START_OF_PHASE"}, ["dangerous-weather", "orbital-strikes", "fuel-dump"]),
        ({"phase": "SHOOTING", "timing": "DURING_PHASE"}, ["fuel-dump"]),
        ({"phase": "SHOOTING", "activeSide": "OPPONENT", "turn": 1}, ["dangerous-weather", "concealment"]),
        ({"phase": "SHOOTING", "activeSide": "OPPONENT", "turn": 2}, ["dangerous-weather"]),
        ({"phase": "MOVEMENT", "activeSide": "OPPONENT"}, ["ambush"]),
        ({"phase": "MOVEMENT"}, []),
    ],
)
def test_a_stratagem_waits_for_its_phase_its_turn_and_its_timing(moment, expected):
    assert (
        available(["dangerous-weather", "orbital-strikes", "fuel-dump", "concealment", "ambush"], moment=moment)
        == expected
    )


def test_a_limit_of_a_turn_is_renewed_and_that_of_a_game_is_not():
    held = ["recon", "demolition", "monstrous-strength"]
    assert available(held, usedThisGame=held) == ["recon", "monstrous-strength"]
    assert available(held, usedThisTurn=held) == ["monstrous-strength"]


def test_an_earlier_use_holds_for_its_duration():
    held = ["precision-strike", "medical-facility", "fuel-dump", "barricades"]
    request = {"stratagems": held, "usedThisTurn": held[:3]}
    for phase, lasting in (("SHOOTING", ["precision-strike", "medical-facility"]), ("ASSAULT", ["medical-facility"])):
        result = outcome("available-stratagems", MAYHEM, request | {"moment": {"phase": phase}})
        assert result["lasting"] == [*lasting, "barricades"]


def test_a_unit_narrows_the_answer():
    held = ["booby-traps", "medical-facility", "sacred-ground"]
    assert available(held, unit={"zone": "OWN"}) == ["medical-facility", "sacred-ground"]
    assert available(held, unit={"zone": "ENEMY", "side": "OPPONENT"}) == ["booby-traps", "sacred-ground"]
    assert available(held, unit={}) == []


@pytest.mark.parametrize(
    ("id", "occasion", "code"),
    [
        ("flank-march", {"opponentStratagems": ["disrupted-communication"]}, "CONDITION_NOT_MET"),
        ("escalation", {"unit": {}}, "CONDITION_NOT_MET"),
        ("forced-honor", {"unit": {"independentCharacter": False}}, "CONDITION_NOT_MET"),
        ("hold-at-all-costs", {"unit": {"troops": True}}, "CONDITION_NOT_MET"),
        ("hold-at-all-costs", {"moment": {"phase": "MOVEMENT"}}, "WRONG_MOMENT"),
        ("recon", {"opponentStratagems": ["recon"]}, "NOT_OWNED"),
        (
            "demolition",
            {"noted": {"terrain": "Tower", "turn": 3}, "moment": {"phase": "MOVEMENT", "turn": 2}},
            "NOT_THE_NOTED_TURN",
        ),
    ],
)
def test_a_barred_use_is_illegal(id, occasion, code):
    assert violation("use-stratagem", MAYHEM, {"stratagem": id, **occasion})[1:] == (code, "/input/stratagem")


def test_every_bar_is_reported_in_words():
    request = {"stratagem": "strategic-redeployment", "moment": {"phase": "ASSAULT"}, "unit": {"enemyDistance": 3}}
    assert [each["message"] for each in resolve("use-stratagem", MAYHEM, request)["violations"]] == [
        "Strategic Redeployment is used at the start of the movement phase of the owner's turn.",
        'Strategic Redeployment applies only if the nearest enemy is not within 12".',
    ]


@pytest.mark.parametrize("id", ALL)
def test_each_stratagem_can_be_used_at_its_own_moment(id):
    stratagem = referee().library.ruleset(MAYHEM).get(id, Stratagem)
    side = "OPPONENT" if stratagem.turn == "OPPONENT" else "ACTING"
    moment = {"phase": stratagem.phase, "timing": stratagem.timing, "activeSide": side}
    assert outcome("use-stratagem", MAYHEM, {"stratagem": id, "moment": moment})["stratagem"] == id


@pytest.mark.parametrize(("id", "code"), [("minefields", "NOT_OWNED"), ("recon", "NOT_STANDING")])
def test_only_a_standing_stratagem_that_was_won_is_declared(id, code):
    assert violation("declare-stratagems", MAYHEM, {"won": ["recon"], "inForce": [id]})[1:] == (
        code,
        "/input/inForce/0",
    )
