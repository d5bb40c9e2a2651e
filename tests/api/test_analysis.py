import csv
import io
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.analysis.armies import LANCERS, MOB, RIFLES, army
from tests.api.support import ROLL, refusal
from umpire import Umpire
from umpire.engine import odds

BODY = {"ruleset": "mayhem-40k", "attacker": army(RIFLES), "defender": army(MOB)}
WORTH = {"ruleset": "mayhem-40k", "army": army(RIFLES), "opponent": army(MOB)}


def test_an_imported_army_compares_and_a_cells_input_is_ready_for_the_odds(api):
    armies = {side: api.post("/v1/rosters?ruleset=mayhem-40k", json=BODY[side]).json() for side in list(BODY)[1:]}
    [cell] = api.post("/v1/compare", json=BODY | armies).json()["cells"]
    single = api.post("/v1/odds/shooting", json={"ruleset": "mayhem-40k", "input": cell["input"]}).json()
    assert cell["casualties"] == next(each["mean"] for each in single["measures"] if each["name"] == "casualties") == 8


def test_python_gives_what_rest_gives(api):
    umpire = Umpire()
    compared = umpire.compare("mayhem-40k", army(RIFLES), army(MOB), cover_save=4)
    assert compared.as_json() == api.post("/v1/compare", json=BODY | {"coverSave": 4}).json()
    worth = umpire.stratagem_worth("mayhem-40k", army(RIFLES), army(MOB))
    assert worth.as_json() == api.post("/v1/stratagem-worth", json=WORTH).json()
    assert umpire.conversions("coc-40k").as_json() == api.read("/v1/rulesets/coc-40k/conversions")


def test_graphql_has_all_three(api):
    query = """query ($own: ArmyInput!, $theirs: ArmyInput!) {
        compare(ruleset: "mayhem-40k", attacker: $own, defender: $theirs,
                variants: [{name: "near"}, {name: "far", distance: 18}]) { cells { variant casualties pointsPer100 } }
        stratagemWorth(ruleset: "mayhem-40k", army: $own, opponent: $theirs) { items { stratagem pointsPerUse } }
    }"""
    data = api.data(query, own=army(RIFLES), theirs=army(MOB))
    assert [tuple(cell.values()) for cell in data["compare"]["cells"]] == [("near", 8, 32), ("far", 4, 16)]
    assert {"stratagem": "ammunition-store", "pointsPerUse": pytest.approx(16)} in data["stratagemWorth"]["items"]
    tables = api.data('{ ruleset(id: "coc-40k") { conversions { movement { movementType rate mean } } } }')
    assert {"movementType": "bike", "rate": "NORMAL", "mean": 13} in tables["ruleset"]["conversions"]["movement"]


def test_a_sheet_has_a_row_for_each_cell(api):
    response = api.post("/v1/compare", json=BODY | {"attacker": army(RIFLES, MOB)}, headers={"Accept": "text/csv"})
    assert response.headers["content-type"].startswith("text/csv")
    rows = list(csv.DictReader(io.StringIO(response.text)))
    assert [(row["attacker"], row["casualties"], bool(row["reason"])) for row in rows] == [
        ("Rifles", "8.0", False),
        ("Mob", "", True),
    ]


def test_what_is_too_large_or_unknown_is_refused(api):
    many = army(*({"id": str(n), "name": "Unit", "role": "TROOPS"} for n in range(200)))
    large = api.post("/v1/compare", json=BODY | {"attacker": many, "defender": many})
    assert refusal(large) == (422, "COMPARISON_TOO_LARGE")
    assert refusal(api.post("/v1/compare", json=BODY | {"ruleset": "nothing"})) == (404, "UNKNOWN_RULESET")
    assert refusal(api.get("/v1/rulesets/nothing/conversions")) == (404, "UNKNOWN_RULESET")


def test_rolls_and_reads_do_not_wait_for_a_comparison(api, monkeypatch):
    began, may_go_on, count = threading.Event(), threading.Event(), odds.count

    def held_up(*arguments, **options):
        began.set()
        assert may_go_on.wait(30)
        return count(*arguments, **options)

    monkeypatch.setattr(odds, "count", held_up)
    with ThreadPoolExecutor(1) as pool:
        comparing = pool.submit(api.post, "/v1/compare", json=BODY | {"attacker": army(LANCERS)})
        assert began.wait(30)
        assert api.post("/v1/resolve/roll", json=ROLL).json()["status"] == "RESOLVED"
        assert api.read("/v1/records/mayhem-40k/ambush")["name"] == "Ambush"
        may_go_on.set()
        assert comparing.result().status_code == 200
