import csv
import io
import json

import pytest

from tests.analysis.armies import LANCERS, MOB, RIFLES, TANK, army, house_rules
from tests.cli.running import Stream, run
from umpire.cli import console


@pytest.fixture
def rosters(tmp_path):
    files = tmp_path / "a.json", tmp_path / "b.json"
    files[0].write_text(json.dumps(army(RIFLES, LANCERS | {"name": "=1+1 [red]"})))
    files[1].write_text(json.dumps(army(MOB, TANK)))
    return files


def line(output, start):
    return next(" ".join(each.split()) for each in output.splitlines() if each.strip().startswith(start))


def test_compare_prints_a_shaded_table(rosters):
    printed = run("compare", *rosters, "-r", "mayhem-40k")
    assert (printed.code, printed.err) == (0, "")
    assert line(printed.out, "Mob") == "Mob Tank"
    assert line(printed.out, "Rifles") == "Rifles 48.0 ▓ 0.0"
    assert line(printed.out, "=1+1") == "=1+1 [red] 3.3 6.7"


def test_a_variant_has_a_row_under_each_unit(rosters):
    printed = run("compare", *rosters, "--with", "power-generator", "--distance", 18, "--show", "casualties").out
    assert line(printed, "Rifles").startswith("Rifles 4.00")
    assert line(printed, "with power-generator").startswith("with power-generator 5.33")


def test_one_roster_meets_the_standard_targets(rosters):
    assert len(json.loads(run("compare", rosters[0], "--json").out)["cells"]) == 2 * 12


def test_the_table_says_why_a_unit_has_no_figures(rosters):
    assert "Mob has no ranged weapon" in run("compare", *reversed(rosters)).out


def test_a_sheet_goes_to_standard_output_or_to_a_file(rosters, tmp_path):
    printed = run("compare", *rosters, "--csv").out
    assert [row["attacker"] for row in csv.DictReader(io.StringIO(printed))] == ["Rifles"] * 2 + ["'=1+1 [red]"] * 2
    assert run("compare", *rosters, "--csv", tmp_path / "sheet.csv").out == ""
    assert (tmp_path / "sheet.csv").read_bytes().decode() == printed


def test_a_terminal_gets_a_progress_bar_only_when_the_work_is_long(rosters, monkeypatch):
    monkeypatch.setattr(Stream, "isatty", lambda _: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(console, "QUIET_SECONDS", 1000)
    assert "Comparing" not in run("compare", *rosters, "--json").err
    monkeypatch.setattr(console, "QUIET_SECONDS", -1)
    printed = run("compare", *rosters, "--json")
    assert "Comparing" in printed.err
    assert len(json.loads(printed.out)["cells"]) == 4


@pytest.mark.parametrize(
    ("more", "words"),
    [
        (["missing.ros"], "Cannot read missing.ros"),
        (["b.ros", "c.ros"], "one roster or two"),
        (["--with", "nite-fight"], "night-fight"),
        (["--facing", "top"], "FRONT"),
        (["--show", "win"], "no figure for win"),
    ],
)
def test_compare_says_what_is_wrong(rosters, more, words):
    printed = run("compare", rosters[0], *more)
    assert printed.code == 2
    assert words in printed.err


def test_diff_shows_which_match_ups_a_house_rule_changes_most(rosters, tmp_path):
    (folder := tmp_path / "club").mkdir()
    patch = {"id": "vehicle-hits", "summary": "Glancing is as bad.", "numbers": {"glancing": 0}}
    arguments = "diff", "mayhem-40k@1.0.0", house_rules(folder, "mayhem-40k@1.0.0", patches=[patch]), *rosters
    first, *others = json.loads(run(*arguments, "--json").out)["matchUps"]
    # The rifles' 18 blows at the rear glance on a 6, and each glance now wrecks on a 5+.
    assert (first["attacker"], first["target"], first["operation"]) == ("Rifles", "Tank", "close-combat")
    assert first["before"]["pointsDestroyed"] == 0
    assert first["after"]["pointsDestroyed"] == pytest.approx(90 * (1 - (17 / 18) ** 18))
    assert {each["target"] for each in others} == {"Tank"}
    assert line(run(*arguments).out, "Rifles").startswith("Rifles Tank close-combat points destroyed 0.00 to 57.83")


def test_diff_says_when_no_match_up_changes(rosters):
    printed = run("diff", "mayhem-40k", "mayhem-40k", *rosters, "--check")
    assert (printed.code, line(printed.out, "Match-ups")) == (0, "Match-ups: none of 16 change")


def test_stratagem_worth_prints_each_figure_or_a_dash(rosters):
    printed = run("stratagem-worth", *rosters).out
    assert line(printed, "Ammunition Store").startswith("Ammunition Store 16.0 Fire from your Rifles")
    assert line(printed, "Flank March").startswith("Flank March - Its worth is position")


def test_conversions_prints_finished_tables(monkeypatch):
    monkeypatch.setenv("COLUMNS", "160")
    assert line(run("conversions").out, "Standard") == "Standard 1D6 1/3.5/6 1D6 1/3.5/6 2D6 2/7.0/12 3D6 3/10.5/18"


def test_odds_name_the_rules_that_were_not_played():
    printed = run("odds", "leadership", "-r", "mayhem-40k", "leadership=8", 'specialRules=["Grudge"]')
    assert "may be off: Grudge" in printed.out
