import base64

from tests.support import COC, MAYHEM, ROOT

FILE = base64.b64encode((ROOT / "examples/rosters/dune-patrol.ros").read_bytes()).decode()


def roster(api, ruleset, selection):
    return api.data(f'query($f: String!) {{ roster(ruleset: "{ruleset}", file: $f) {{ {selection} }} }}', f=FILE)[
        "roster"
    ]


def test_one_request_imports_checks_and_converts(api):
    found = roster(api, COC, "check { legal } conversion { units { kind } }")
    assert found["check"] == {"legal": True}
    assert [unit["kind"] for unit in found["conversion"]["units"][:2]] == ["SENIOR_LEADER", "SQUAD"]


def test_the_check_takes_points_and_each_finding_has_its_message(api):
    found = roster(
        api, MAYHEM, "check(points: 700) { findings { message record { id } } } conversion { units { kind } }"
    )
    finding = {"message": "740 points are 40 over the limit of 700.", "record": {"id": "points-limit"}}
    assert found == {"check": {"findings": [finding]}, "conversion": None}


def test_the_conversion_takes_corrections(api):
    found = roster(api, COC, 'conversion(corrections: [{unitId: "warden-squad", basicModels: 6}]) { units { teams } }')
    assert found["conversion"]["units"][1] == {"teams": [6, 4]}


def test_the_check_says_which_rules_are_unknown_but_not_under_the_first_version(api):
    selection = "check { rules { unitId unknown } }"
    assert {"unitId": "outriders", "unknown": ["Dust Trail"]} in roster(api, COC, selection)["check"]["rules"]
    assert not roster(api, f"{COC}@1.0.0", selection)["check"]["rules"]
