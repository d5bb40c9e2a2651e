"""A club's own stratagem of every type, and its other changes, are played, cited and counted."""

import pytest

from tests.matches.playing import ANN, Match
from tests.matches.test_mayhem import begin, buy
from tests.rulebook.house import STRATAGEM, harder_game_length, write
from umpire.facade import load_referee


def stratagem(id, *effects, **fields):
    moment = {"phase": "ANY", "turn": "BOTH", "usage": "ONCE_PER_TURN"}
    return STRATAGEM | moment | {"id": id, "name": id.title(), "summary": "Ours.", "effects": effects} | fields


CLUB = {
    "stratagems": [
        stratagem("hot-shots", {"type": "MODIFY", "value": "STRENGTH", "add": 1}),
        stratagem("drill", {"type": "REROLL", "throw": "TO_HIT"}),
        stratagem("mentor", {"type": "GRANT", "rule": "keen-eye"}),
        stratagem("acid", {"type": "ALLOW", "permission": "IGNORE_ARMOUR_SAVES"}),
        stratagem("mud", {"type": "RESTRICT", "units": "OPPONENT", "restriction": "LABOURED_MOVE", "roll": "D3"}),
        stratagem("hail", {"type": "ATTACK", "units": "OPPONENT", "attack": {"hits": "2", "strength": 4}}),
        stratagem("hedges", {"type": "PLACE"}, markers={"name": "hedge", "count": 3, "difficult": True}),
    ],
    "rules": [
        {"id": "keen-eye", "name": "Keen Eye", "summary": "+1 BS.", "special": True}
        | {"effects": [{"type": "MODIFY", "value": "BALLISTIC_SKILL", "add": 1}]}
    ],
    "movementTypes": [{"id": "hover", "name": "Hover", "summary": "Swift.", "inches": 9}],
    "patches": [harder_game_length(5)],
}
# One shot, which hits on 4+ and wounds on 4+, at a 4+ save: 1/8 before any house rule.
SHOT = {
    "firer": {"ballisticSkill": 3},
    "weapons": [{"type": "Assault 1", "range": 24, "strength": 4}],
    "distance": 12,
    "target": {"toughness": 4, "save": 4},
}
KEEN = {"firer": {"ballisticSkill": 3, "specialRules": ["Keen Eye"]}}


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    return load_referee([write(tmp_path_factory.mktemp("club"), **CLUB)])


@pytest.mark.parametrize(
    ("id", "operation", "input", "measure", "mean"),
    [
        ("hot-shots", "shooting", SHOT | {"stratagems": ["hot-shots"]}, "unsavedWounds", 1 / 2 * 2 / 3 * 1 / 2),
        ("drill", "shooting", SHOT | {"stratagems": ["drill"]}, "unsavedWounds", 3 / 4 * 1 / 2 * 1 / 2),
        ("mentor", "shooting", SHOT | {"stratagems": ["mentor"]}, "unsavedWounds", 2 / 3 * 1 / 2 * 1 / 2),
        ("keen-eye", "shooting", SHOT | KEEN, "unsavedWounds", 2 / 3 * 1 / 2 * 1 / 2),
        ("acid", "shooting", SHOT | {"stratagems": ["acid"]}, "unsavedWounds", 1 / 2 * 1 / 2),
        ("mud", "unit-move", {"opponentStratagems": ["mud"]}, "distance", 2),
        ("hail", "stratagem-attack", {"stratagem": "hail", "targets": [{"toughness": 4}]}, "wounds", 1),
        ("hedges", "unit-move", {"crosses": ["hedges"]}, "distance", 161 / 36),  # The higher of two dice.
        ("hover", "unit-move", {"movementTypes": ["hover"]}, "distance", 9),
        ("game-length", "game-length", {"turn": 5}, "continues", 1 / 3),
    ],
)
def test_a_house_rule_is_cited_and_changes_the_odds(club, id, operation, input, measure, mean):
    request = {"ruleset": "club", "input": input}
    # Every die is a 6, so each stage of an attack is reached.
    faces = []
    while (receipt := club.resolve(operation, request | {"dice": {"faces": faces}}))["status"] == "AWAITING_DICE":
        faces = [*faces, 6]
    assert f"club/{id}" in [step["rule"] for step in receipt["trail"] if step["kind"] != "NOT_APPLIED"]
    means = {each["name"]: each["mean"] for each in club.odds(operation, request)["measures"]}
    assert means[measure] == pytest.approx(mean)


def test_a_house_stratagem_is_bought_and_used_in_a_match_within_its_limit(club):
    match = Match("club", judge=club)
    buy(match, ann=["hot-shots"])
    begin(match)
    hot = SHOT | {"stratagems": ["hot-shots"]}
    assert match.outcome(ANN, "shooting", hot, [4, 3, 1])["unsavedWounds"] == 1
    assert "LIMIT" in match.refused(ANN, "shooting", hot, [4, 3, 1])
    assert match.verifies()
