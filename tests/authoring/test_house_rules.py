"""House rules in play, from the worked examples to their receipts."""

import json

import pytest

from tests.cli.running import run
from tests.rulebook.house import harder_game_length, write
from tests.support import ROOT
from umpire import Umpire
from umpire.authoring.lint import lint

EXAMPLES = ROOT / "examples/house-rules"


@pytest.fixture(scope="module")
def umpire():
    return Umpire(EXAMPLES)


def nominating(stratagem, pools=(300, 0)):
    players = [{"name": name, "pool": pool} for name, pool in zip(("Ann", "Bo"), pools, strict=True)]
    actions = [{"player": "Ann", "type": "NOMINATE", "stratagem": stratagem}]
    return {"players": players, "firstNominator": "Ann", "actions": actions}


def cites(resolution):
    return {step.rule for step in resolution.trail}


def test_the_examples_pass_lint():
    assert lint([EXAMPLES])[0].problems == ()


def test_a_lot_opens_at_200_and_the_trail_cites_the_house_rule(umpire):
    sale = umpire.resolve("bid", "cheap-bids", nominating("recon", pools=(210, 0)))
    assert sale.outcome["players"][0] == {"name": "Ann", "pool": 10, "stratagems": ["recon"]}
    assert "cheap-bids/opening-bid" in cites(sale)


def test_a_new_stratagem_is_bought_and_then_changes_a_roll(umpire):
    sale = umpire.resolve("bid", "signal-war", nominating("Jamming Array"))
    bought = sale.outcome["players"][0]["stratagems"]
    assert bought == ["jamming-array"]
    roll = umpire.resolve("reserves", "signal-war", {"turn": 3, "opponentStratagems": bought}, faces=[3])
    assert (roll.outcome["arrives"], roll.outcome["needed"]) == (False, 4)
    assert "signal-war/jamming-array" in cites(roll)
    assert umpire.resolve("bid", "mayhem-40k", nominating("Jamming Array")).status == "ILLEGAL"


def test_a_move_that_ends_four_inches_away_engages(umpire):
    move = {"rate": "NORMAL", "enemyDistance": 10}
    ours, theirs = (umpire.resolve("movement", each, move, faces=[3, 3]) for each in ("close-quarters", "coc-40k"))
    assert (ours.outcome["engages"], theirs.outcome["engages"]) == (True, False)
    assert "close-quarters/engagement-range" in cites(ours)


def test_any_stratagem_can_be_removed_and_then_cannot_be_bought(tmp_path):
    ids = [
        each["id"] for each in json.loads((ROOT / "data/mayhem-40k/1.0.0/stratagems.json").read_bytes())["stratagems"]
    ]
    for name, removals in (("odd", ids[1::2]), ("even", ids[::2])):
        write(tmp_path, name, removals=removals)
    club = Umpire(tmp_path)
    assert [club.resolve("bid", each, nominating(ids[0])).status for each in ("odd", "even")] == ["RESOLVED", "ILLEGAL"]


def test_a_receipt_verifies_with_its_own_version_and_says_which_that_is(tmp_path):
    first = write(tmp_path / "old", patches=[harder_game_length(4)])
    receipt = Umpire(first).resolve("game-length", "club", {"turn": 5}, faces=[4]).model_dump_json().encode()
    second = write(tmp_path / "new", version="2.0.0", patches=[harder_game_length(5)])
    edited = write(tmp_path / "edited", patches=[harder_game_length(5)])
    assert run("verify", "--data", first, "--data", second, stdin=receipt).code == 0
    for data, words in ((second, 'needs the ruleset "club@1.0.0"'), (edited, "other rules")):
        done = run("verify", "--data", data, stdin=receipt)
        assert done.code == 1
        assert words in done.out
