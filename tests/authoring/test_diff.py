import json
import shutil

import pytest

from tests.cli.running import run
from tests.rulebook.house import BASE, STRATAGEM, harder_game_length, write
from tests.support import ROOT
from umpire.authoring.diff import RulesetDiff, diff
from umpire.authoring.json_changes import changes
from umpire.facade import load_referee


def compared(folder, **records):
    write(folder, **records)
    return RulesetDiff.read(diff(load_referee([folder]), BASE, "club"))


def request(found, operation, input):
    [change] = [each for each in found.play if (each.operation, each.input) == (operation, input)]
    return change


@pytest.fixture(scope="module")
def harder(tmp_path_factory):
    return compared(tmp_path_factory.mktemp("harder"), patches=[harder_game_length(4)])


def test_a_changed_number_shows_in_the_odds(harder):
    assert [each.text for each in request(harder, "game-length", {"turn": 5}).odds] == [
        "continues 50% of the time, not 67%",
        "needed is always 4, not 3",
    ]


def test_a_changed_number_shows_in_the_outcome_of_the_same_dice(harder):
    # The example rolls a 4 after turn 7, where a 5+ was needed.
    found = request(harder, "game-length", {"turn": 7}).outcomes
    assert [(each.faces, each.pointer, each.before, each.after) for each in found] == [
        ((4,), "/outcome/continues", False, True),
        ((4,), "/outcome/needed", 5, 4),
    ]


def test_an_example_that_comes_out_the_same_is_not_listed(harder):
    assert {"turn": 6} not in [each.input for each in harder.play]
    assert {each.operation for each in harder.play} == {"game-length"}


def test_records_are_listed_field_by_field(tmp_path):
    patch = {"id": "opening-bid", "numbers": {"amount": 200}}
    found = compared(tmp_path, patches=[patch], stratagems=[STRATAGEM], removals=["night-fight"])
    listed = {each.id: each for each in found.records}
    assert (listed["long-night"].change, listed["night-fight"].change) == ("ADDED", "REMOVED")
    rules = [(each.pointer, each.before, each.after) for each in listed["opening-bid"].fields if not each.prose]
    assert rules == [("/numbers/amount", 250, 200)]
    assert found.untried == ("long-night",)


def test_citing_another_record_for_the_same_result_is_no_change_in_play(tmp_path):
    write(tmp_path, extends=["coc-40k@1.0.0"], patches=[{"id": "engagement-range", "aliases": ["Contact"]}])
    done = run("diff", "coc-40k@1.0.0", "club", "--data", tmp_path, "--check")
    assert done.code == 0
    assert 'aliases gains "Contact"' in done.out


def test_check_exits_1_when_play_changes_and_a_folder_names_its_ruleset(tmp_path):
    folder = write(tmp_path, patches=[harder_game_length()])
    assert run("diff", "mayhem-40k", folder).code == 0
    done = run("diff", "mayhem-40k", folder, "--check", "--json")
    assert (done.code, json.loads(done.out)["after"]["id"]) == (1, "club")


def test_two_drafts_of_one_version_are_compared(tmp_path):
    drafts = [write(tmp_path / str(needed), patches=[harder_game_length(needed)]) for needed in (4, 5)]
    assert "continues 33% of the time, not 50%" in run("diff", *drafts).out


def test_a_folder_is_compared_with_the_folder_that_it_extends(tmp_path):
    juniors = write(tmp_path, "juniors", extends=["club@1.0.0"], removals=["long-night"])
    assert "- long-night" in run("diff", write(tmp_path, stratagems=[STRATAGEM]), juniors).out


@pytest.mark.parametrize("version", ["1.0.0", "1.1.0"])
def test_an_edited_copy_of_a_shipped_ruleset_is_compared_with_the_original(tmp_path, version):
    copy = shutil.copytree(ROOT / "data/mayhem-40k/1.0.0", tmp_path / "copy")
    for name, old, new in (
        ("auction.json", '"amount": 250', '"amount": 200'),
        ("ruleset.json", '"version": "1.0.0"', f'"version": "{version}"'),
    ):
        (copy / name).write_text((copy / name).read_text("utf-8").replace(old, new, 1), "utf-8")
    done = run("diff", "mayhem-40k", copy, "--check")
    assert done.code == 1
    assert "numbers/amount is 200, not 250" in done.out
    assert "umpire lint" in done.err


def test_a_folder_of_several_rulesets_is_ambiguous():
    done = run("diff", "mayhem-40k", ROOT / "examples/house-rules")
    assert done.code == 2
    assert "Name one" in done.err


def test_an_item_put_into_a_list_is_one_change():
    [change] = changes({"unsold": ["a", "c", "d"]}, {"unsold": ["a", "b", "c", "d"]})
    assert (change.pointer, change.words) == ("/unsold", 'gains "b"')
