import hashlib
import json
import re

import rfc8785

from tests.matches.playing import ANN, BOB, SEED, Match
from tests.support import MAYHEM, ROOT, referee
from umpire.dice.sources import SeededDice
from umpire.engine.choices import choices_of

MANY = {"expression": "40d6"}


def sha256(document):
    return "sha256:" + hashlib.sha256(rfc8785.dumps(document)).hexdigest()


def test_the_chain_and_the_dice_are_as_the_manual_says():
    match = Match(MAYHEM, real_dice=False)
    event = match.send(BOB, "roll", MANY)
    export = match.export()
    assert export["match"]["seedCommitment"] == "sha256:" + hashlib.sha256(export["seed"].encode()).hexdigest()
    previous = sha256(export["match"])
    request = sha256({"previous": previous, "player": BOB, "operation": "roll", "input": MANY})
    assert event["faces"] == SeededDice(f"{SEED}:{request}").draw(40, 6)
    hashed = {name: value for name, value in event.items() if name not in ("text", "secret", "digest")}
    assert event["digest"] == sha256(hashed | {"previous": previous, "resolution": event["resolution"]["digest"]})


def test_the_seed_is_in_no_answer_until_the_end():
    match = Match(MAYHEM, real_dice=False)
    match.send(ANN, "roll", MANY)
    assert SEED not in json.dumps([match.state(), match.exported(ANN)])
    match.send(ANN, "concede")
    assert match.state(BOB)["seed"] == SEED
    assert match.refused(BOB, "roll", MANY) == match.refused(ANN, "propose-undo") == "MATCH_FINISHED"


def test_either_players_entropy_changes_the_dice():
    def faces(entropy, later):
        match = Match(MAYHEM, real_dice=False, entropy=entropy)
        match.send(ANN, "add-entropy", {"entropy": later})
        return tuple(match.send(ANN, "roll", MANY)["faces"])

    assert len({faces(("", ""), ""), faces(("x", ""), ""), faces(("", "x"), ""), faces(("", ""), "x")}) == 4


def test_a_seat_cannot_send_dice():
    match = Match(MAYHEM, real_dice=False)
    for dice in ({"faces": [6]}, {"faces": []}, {"seed": "lucky"}):
        assert match.refused(ANN, "roll", {"expression": "d6"}, dice=dice) == "DICE_NOT_ALLOWED"
    assert Match(MAYHEM).refused(ANN, "roll", {"expression": "d6"}, dice={"seed": "lucky"}) == "DICE_NOT_ALLOWED"


def test_what_is_played_again_after_an_undo_gets_dice_that_nobody_has_seen():
    match = Match(MAYHEM, real_dice=False)
    seen = match.send(ANN, "roll", MANY)["faces"]
    match.agree(ANN, "propose-undo")
    assert match.send(ANN, "roll", MANY)["faces"] != seen
    assert match.verifies()


def test_two_requests_at_one_place_in_the_log_share_no_dice():
    first = Match(MAYHEM, real_dice=False).send(ANN, "roll", MANY)["faces"]
    assert Match(MAYHEM, real_dice=False).send(ANN, "roll", {"expression": "40d6+1"})["faces"] != first


def test_real_dice_come_throw_by_throw_and_stay_once_they_are_given():
    match = Match(MAYHEM)
    paused = match.send(ANN, "roll", {"expression": "3d6r1"})
    assert (paused["waitingFor"], paused["resolution"]["pending"]["count"]) == (ANN, 3)
    assert match.send(ANN, "roll", faces=[1, 4, 5])["resolution"]["pending"]["count"] == 1
    assert match.refused(ANN, "roll", {"expression": "3d6r1"}) == "ACTION_PAUSED"
    assert match.refused(ANN, "roll", {"expression": "9d6"}, [6]) == "ACTION_UNDER_WAY"
    assert match.refused(ANN, "roll", faces=[7]) == "IMPOSSIBLE_FACE"
    assert match.refused(ANN, "roll", faces=[2, 2]) == "FACES_LEFT_OVER"
    assert match.outcome(BOB, "roll", {"expression": "d6"}, [3])["total"] == 3
    last = match.send(ANN, "roll", faces=[2])
    assert (last["faces"], last["resolution"]["outcome"]["total"]) == ([2], 11)
    assert match.state()["paused"] == []
    assert match.export()["match"]["dice"] == "TABLE"
    assert match.verifies()


def test_a_write_from_a_stale_view_is_refused():
    match = Match(MAYHEM, real_dice=False)
    match.send(ANN, "roll", MANY, after=0)
    assert match.refused(BOB, "roll", MANY, after=0) == "STALE"


def test_every_decision_after_a_die_is_known_to_be_one():
    sources = "".join(path.read_text() for path in (ROOT / "service/umpire/games").rglob("*.py"))
    marked = {name for operation in referee().operations.values() for name in choices_of(operation.input)}
    assert set(re.findall(r'table\.choose\(\s*[^,]+,\s*"(\w+)"', sources)) == marked
