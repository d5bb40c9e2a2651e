import pytest

from tests.support import COC, MAYHEM, cited, outcome, resolve
from umpire.wire.errors import Malformed

TANK = {"drive": "TRACKED", "speed": "AVERAGE"}


def unit(id, role, points=100, **more):
    return {"id": id, "name": id.title(), "role": role, "points": points, **more}


def several(count, name, role, **more):
    return [unit(f"{name}-{number}", role, **more) for number in range(1, count + 1)]


CORE = [unit("captain", "HQ"), *several(2, "squad", "TROOPS")]


def check(ruleset, units, army=None, **more):
    return outcome("check-army", ruleset, {"army": {"name": "Test", "units": units, **(army or {})}, **more})


def found(checked, severity="ERROR"):
    return [(each["code"], each["unitId"]) for each in checked["findings"] if each["severity"] == severity]


def used(checked):
    return {row["role"]: row["used"] for row in checked["slots"] if row["used"]}


def formation(units, cost=0, name="Company"):
    return {"name": name, "cost": cost, "unitIds": [each["id"] for each in units]}


def test_every_finding_comes_back_with_its_rule_unit_and_step():
    army = {"name": "Test", "units": [*several(4, "captain", "HQ"), *several(4, "guard", "ELITES")]}
    receipt = resolve("check-army", MAYHEM, {"army": army, "points": 750})
    findings = receipt["outcome"]["findings"]
    assert [(each["code"], each["rule"], each["unitId"]) for each in findings] == [
        ("OVER_POINTS", "wh40k-5e/points-limit", None),
        ("TOO_MANY_CHOICES", "mayhem-40k/force-organisation", "captain-3"),
        ("TOO_MANY_CHOICES", "mayhem-40k/force-organisation", "captain-4"),
        ("TOO_MANY_CHOICES", "mayhem-40k/force-organisation", "guard-4"),
        ("NOTHING_SCORES", "mayhem-40k/scoring", None),
    ]
    assert receipt["trail"][findings[0]["step"]]["text"] == "800 points are 50 over the limit of 750."
    assert [receipt["trail"][each["step"]]["rule"] for each in findings] == [each["rule"] for each in findings]


def test_mayhem_has_no_compulsory_choices_and_chain_of_command_has():
    assert check(MAYHEM, [])["legal"]
    assert found(check(COC, [])) == [("TOO_FEW_CHOICES", None)] * 2


def test_the_limit_is_the_agreed_points_or_else_the_armys_own():
    assert check(MAYHEM, CORE, {"pointsLimit": 250})["legal"] is False
    assert check(MAYHEM, CORE, {"pointsLimit": 250}, points=300)["legal"] is True
    unlimited = check(MAYHEM, CORE)
    assert (unlimited["pointsLimit"], unlimited["pool"], unlimited["notChecked"][0]) == (None, None, "POINTS_LIMIT")


def test_a_declared_total_is_not_trusted():
    checked = check(MAYHEM, CORE, {"points": 200}, points=250)
    assert (found(checked), found(checked, "WARNING")) == ([("OVER_POINTS", None)], [("POINTS_DIFFER", None)])


def test_transports_and_retinues_take_no_slot():
    attached = [unit("guard", "HQ", parentId="captain"), unit("carrier", "DEDICATED_TRANSPORT")]
    assert used(check(COC, CORE + attached)) == {"HQ": 1, "TROOPS": 2}


def test_a_super_heavy_and_a_flier_take_two_slots_each():
    units = [unit("land-ship", "LORD_OF_WAR", unitTypes=["SUPER_HEAVY"]), unit("jet", "HEAVY_SUPPORT")]
    checked = check(MAYHEM, units, corrections=[{"unitId": "jet", "flyer": True}])
    assert (used(checked), checked["legal"]) == ({"FAST_ATTACK": 2, "HEAVY_SUPPORT": 2}, True)
    assert found(check(MAYHEM, several(2, "ship", "HEAVY_SUPPORT", unitTypes=["SUPER_HEAVY"]))) == [
        ("TOO_MANY_CHOICES", "ship-2")
    ]


COMPANY = several(10, "tank", "HEAVY_SUPPORT", points=150, vehicle=TANK)


def test_the_sources_tank_company_fills_heavy_support_and_costs_50_of_the_pool():
    checked = check(MAYHEM, COMPANY + CORE, points=2000, formations=[formation(COMPANY, 50)])
    assert (checked["legal"], checked["points"], checked["specialTactics"], checked["pool"]) == (True, 1800, 1000, 950)
    assert used(checked) == {"HQ": 1, "TROOPS": 2, "HEAVY_SUPPORT": 3}


def test_no_other_unit_shares_a_slot_type_with_an_overflowing_formation():
    members = [*COMPANY, unit("commander", "HQ")]
    others = [unit("battery", "HEAVY_SUPPORT"), unit("captain", "HQ"), unit("guard", "ELITES")]
    checked = check(MAYHEM, others + members, formations=[formation(members)])
    assert found(checked) == [("SLOT_TAKEN_BY_FORMATION", "battery"), ("SLOT_TAKEN_BY_FORMATION", "captain")]


def test_two_formations_cannot_both_overflow_one_slot_type():
    checked = check(MAYHEM, COMPANY[:8], formations=[formation(COMPANY[:4]), formation(COMPANY[4:8], name="Second")])
    assert found(checked) == [("SLOT_TAKEN_BY_FORMATION", f"tank-{number}") for number in (5, 6, 7, 8)]


def test_a_small_formation_leaves_the_other_slots_free():
    assert check(MAYHEM, COMPANY[:3], formations=[formation(COMPANY[:2])])["legal"]
    assert found(check(MAYHEM, COMPANY[:4], formations=[formation(COMPANY[:3])])) == [("TOO_MANY_CHOICES", "tank-4")]


@pytest.mark.parametrize(("cost", "errors"), [(500, []), (501, [("FORMATIONS_OVER_ALLOWANCE", None)])])
def test_formations_may_cost_the_whole_allowance_and_no_more(cost, errors):
    checked = check(MAYHEM, CORE, {"formations": [formation(CORE, cost)]}, points=1000)
    assert (found(checked), checked["pool"], checked["points"]) == (errors, 0, 300)


def test_troops_that_are_vehicles_do_not_score():
    assert found(check(MAYHEM, [unit("walker", "TROOPS", vehicle=TANK)]), "WARNING") == [("NOTHING_SCORES", None)]
    assert found(check(MAYHEM, CORE), "WARNING") == []


def test_support_raises_the_limit_in_chain_of_command_only():
    assert check(COC, CORE, points=200, supportPoints=100)["legal"]
    assert not check(MAYHEM, CORE, points=200, supportPoints=100)["legal"]


@pytest.mark.parametrize(("points", "notes"), [(799, 1), (800, 0), (1200, 0), (1201, 1)])
def test_a_game_outside_800_to_1200_gets_a_note(points, notes):
    checked = check(COC, CORE, points=points, supportPoints=400)
    assert (found(checked, "NOTE"), checked["legal"]) == ([("OUTSIDE_RECOMMENDED_POINTS", None)] * notes, True)


def test_a_flyer_cannot_play_chain_of_command_unless_it_hovers():
    flyers = [unit("jet", "FAST_ATTACK", unitTypes=["FLYER"]), unit("lifter", "ELITES", unitTypes=["FLYER", "HOVER"])]
    receipt = resolve("check-army", COC, {"army": {"name": "Test", "units": CORE + flyers}})
    assert found(receipt["outcome"]) == [("FLYER", "jet")]
    assert found(receipt["outcome"], "WARNING") == [("FLYER", "lifter")]
    assert "not-in-source" in cited(receipt)


def test_in_chain_of_command_a_formation_stands_outside_the_chart_and_costs_army_points():
    checked = check(COC, CORE + COMPANY, formations=[formation(COMPANY, 50)])
    assert (checked["legal"], checked["points"], used(checked)) == (True, 1850, {"HQ": 1, "TROOPS": 2})


@pytest.mark.parametrize(
    ("army", "more", "pointer", "code"),
    [
        ({"units": CORE + CORE}, {}, "/army/units/3/id", "DUPLICATE_ID"),
        ({"units": [unit("a", "HQ", parentId="a")]}, {}, "/army/units/0/parentId", "CIRCULAR_PARENT"),
        ({"units": [unit("a", "HQ", parentId="b")]}, {}, "/army/units/0/parentId", "UNKNOWN_UNIT"),
        ({"units": [unit("a", "HQ", detachmentId="b")]}, {}, "/army/units/0/detachmentId", "UNKNOWN_DETACHMENT"),
        ({}, {"corrections": [{"unitId": "captian"}]}, "/corrections/0/unitId", "UNKNOWN_UNIT"),
        ({}, {"formations": [formation(CORE)] * 2}, "/formations/1/unitIds/0", "DUPLICATE_ID"),
    ],
)
def test_a_broken_reference_is_malformed(army, more, pointer, code):
    with pytest.raises(Malformed) as refusal:
        check(MAYHEM, CORE, army, **more)
    assert (refusal.value.errors[0].pointer, refusal.value.code) == ("/input" + pointer, code)


def test_each_units_rules_are_sorted_by_what_umpire_does_with_them():
    scouts = unit(
        "scouts",
        "TROOPS",
        specialRules=["Fearless", "Split Fire", "Dune Born"],
        statLines=[{"name": "Guide", "specialRules": ["Stubborn", "Fearless"]}],
        weapons=[{"name": "Needler", "type": "Heavy 1, Pinning, It Will Not Die (9+)"}],
        meleeWeapons=[{"name": "Knife", "specialRules": ["Rending"]}],
    )
    assert check(MAYHEM, [scouts])["rules"] == [
        {
            "unitId": "scouts",
            "played": ["Fearless", "Stubborn", "Pinning", "Rending"],
            "reminders": ["Split Fire"],
            "unknown": ["Dune Born", "It Will Not Die (9+)"],
        }
    ]
    assert "rules" not in check(f"{MAYHEM}@1.0.0", [scouts])
