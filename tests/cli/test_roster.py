import json

import pytest

from tests.cli.running import run
from tests.rosters.writing import as_xml, load, model, roster, squad, weapon
from tests.support import ROOT

EXAMPLE = ROOT / "examples/rosters/dune-patrol.ros"


@pytest.fixture(autouse=True)
def _wide_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")


def rows(output):
    return [" ".join(line.split()) for line in output.splitlines()]


def test_a_legal_army_prints_its_sheet_and_exits_0():
    done = run("roster", EXAMPLE)
    assert done.code == 0
    assert {
        "Warden Squad squad (5 + 5), led by Warden Sergeant 2 (team 1, leader 3) jump off point",
        "1 Sand Cannon 36+ 5 4 3 1 - Heavy 3",
        "Legal in coc-40k: 740 of 800 points.",
    } <= set(rows(done.out))


def test_an_illegal_army_prints_its_findings_and_exits_1():
    done = run("roster", EXAMPLE, "--ruleset", "mayhem-40k", "--points", 700)
    assert done.code == 1
    assert "error 740 points are 40 over the limit of 700. wh40k-5e/points-limit" in rows(done.out)
    assert rows(done.out)[-1] == "Illegal in mayhem-40k: 740 of 700 points, with 500 left to bid."


def test_corrections_reach_both_the_check_and_the_sheet():
    done = run("roster", EXAMPLE, "--input", '{"corrections": [{"unitId": "warden-squad-2", "role": "ELITES"}]}')
    assert done.code == 1
    assert any(row.startswith("Warden Squad #2 support option") for row in rows(done.out))


def test_json_is_the_army():
    done = run("roster", "-", "--json", stdin=EXAMPLE.read_bytes())
    assert (done.code, json.loads(done.out)) == (0, load(EXAMPLE.read_bytes()).as_json())


def test_a_name_is_never_read_as_markup():
    done = run("roster", "-", stdin=as_xml(roster(squad(model("Warden"), name="[/bold] [red]Wardens"))))
    assert "[/bold] [red]Wardens" in done.out


def test_what_is_no_roster_exits_2_with_the_cause():
    done = run("roster", "-", stdin=b"<html>")
    assert (done.code, done.out) == (2, "")
    assert "HTML" in done.err


def test_a_narrow_terminal_breaks_no_word_of_a_long_name(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    name = "Reconnaissance Squad, Southern Marches (Compulsory)"
    wardens = squad(model("Warden", number=5), weapon("Carbines"), name=name)
    lines = rows(run("roster", "-", stdin=as_xml(roster(wardens))).out)
    # In the list, the commands, the moves, and over its weapons.
    assert sum(line.startswith("Reconnaissance") for line in lines) == 4
    assert {f"Warnings for {name}", '"Carbines" is listed once for several models. Counted: 5.'} <= set(lines)


def test_it_says_which_rules_of_each_unit_are_played():
    printed = rows(run("roster", EXAMPLE).out)
    played = printed.index("Outriders played Scout, Hit & Run, Preferred Enemy, Twin-linked")
    assert printed[played + 1] == "unknown Dust Trail"
