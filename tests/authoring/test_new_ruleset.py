import json

import pytest
from jsonschema import Draft202012Validator

from tests.cli.running import run
from tests.rulebook.house import STRATAGEM, harder_game_length


@pytest.mark.parametrize(("name", "id"), [("club", "club"), ("Café Night 2", "cafe-night-2"), ("囲碁", "house-rules")])
def test_a_starter_passes_lint_and_is_named_for_its_folder(tmp_path, name, id):
    assert run("init", tmp_path / name, "--extends", "mayhem-40k").code == 0
    assert run("lint", tmp_path).out == f"No problems in {id}@1.0.0.\n"


def test_the_command_that_comes_next_can_be_pasted(tmp_path):
    assert f"umpire lint '{tmp_path / 'our club'}'" in run("init", tmp_path / "our club", "--extends", "coc-40k").out


def test_an_editor_finds_the_schemas_and_they_cover_patches(tmp_path):
    run("init", tmp_path, "--extends", "coc-40k", "--id", "club")
    editor = {}
    for file in tmp_path.glob("*.json"):
        written = json.loads(file.read_bytes())
        editor[file.name] = Draft202012Validator(json.loads((tmp_path / written["$schema"]).read_bytes()))
        editor[file.name].validate(written)
    records = editor["rules.json"]
    records.validate({"patches": [harder_game_length()], "removals": ["mayhem-40k/ambush"], "stratagems": [STRATAGEM]})
    assert not records.is_valid({"patches": [{"id": "opening-bid", "number": {}}]})


def test_nothing_is_ever_overwritten(tmp_path):
    (tmp_path / "rules.json").write_text("ours")
    assert run("init", tmp_path, "--extends", "mayhem-40k").code == 2
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("rules.json", "ours")]


@pytest.mark.parametrize(
    "arguments", [("--extends", "mayhem"), ("--extends", "coc", "--id", "coc"), ("--extends", "coc", "--id", "A B")]
)
def test_a_refusal_leaves_no_folder_behind(tmp_path, arguments):
    assert run("init", tmp_path / "club", *arguments).code == 2
    assert not (tmp_path / "club").exists()
