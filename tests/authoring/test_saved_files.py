"""Files as people type, save and copy them."""

import shutil

import pytest

from tests.rulebook.house import RULE, STRATAGEM, write
from tests.support import ROOT
from umpire.authoring.lint import lint
from umpire.facade import load_referee
from umpire.wire.errors import Unreadable


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ('"a": [1,]', "comma before"),
        ('"a": 1 // why', "no comments"),
        ("\u201ca\u201d: 1", "straight"),
        ('"a": "text\u201d,\n"b": 1', "straight"),
        ('"a": "within 4" of it"', "inch mark"),
        ('"a": "within 4"", "b": 1', "inch mark"),
        ('"a": "two\nlines"', "one line"),
        ('"add": +2', "bare number"),
        ('"needed": 4+', "bare number"),
        ('"range": 4"', "bare number"),
        ('"special": True', "lower case"),
        ('"turn": BOTH', "quotes round"),
        ('"roll": 2D6', "quotes round"),
        ("a: 1", "quotes round"),
        ('"a": "4" "b": 1', "comma between"),
    ],
)
def test_a_slip_in_the_json_is_named(tmp_path, typed, advice):
    [problem] = lint([write(tmp_path, files={"rules.json": f"{{\n{typed}\n}}"})])[0].problems
    assert (problem.code, problem.line) == ("INVALID_JSON", 2)
    assert advice in problem.suggestion


@pytest.mark.parametrize(
    ("written", "code"),
    [
        ({"files": {"tea.json.txt": {"rules": [RULE]}}}, "IGNORED_FILE"),
        ({"stratagems": [STRATAGEM | {"aliases": ["Ammo store"]}]}, "DUPLICATE_NAME"),
        ({"rules": [RULE | {"id": "night-fight"}]}, "REPLACES_OTHER_KIND"),
    ],
)
def test_what_may_be_a_mistake_is_a_warning(tmp_path, written, code):
    folder = write(tmp_path, **written)
    assert ("WARNING", code) in [(each.severity, each.code) for each in lint([folder])[0].problems]


def test_a_misnamed_manifest_is_pointed_out(tmp_path):
    (tmp_path / "ruleset.json.txt").write_text("{}")
    with pytest.raises(Unreadable, match="off the name"):
        lint([tmp_path])


def test_a_misnamed_file_is_not_loaded(tmp_path):
    folder = write(tmp_path, files={"tea.json.txt": {"rules": [RULE]}})
    assert "tea-break" not in load_referee([folder]).library.ruleset("club")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: text[:9000],
        lambda _: "oops",
        lambda _: '{"stratagems": 5}',
        lambda text: text.replace('"id": "ambush"', '"id": 7'),
    ],
)
def test_a_spoilt_file_in_a_copy_of_the_shipped_data_is_one_problem(tmp_path, spoil):
    file = shutil.copytree(ROOT / "data/mayhem-40k", tmp_path / "copy") / "1.0.0/stratagems.json"
    file.write_text(spoil(file.read_text("utf-8")), "utf-8")
    assert [each.file for each in lint([tmp_path])[0].problems] == [str(file)]
