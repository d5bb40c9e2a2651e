import pytest

from tests.games.wh40k.attacking import MARINES, fight, fighters, gun, unit, volley
from tests.support import COC, MAYHEM, resolve

TANK = {"drive": "TRACKED", "speed": "AVERAGE"}


def steps(ruleset, input, faces, operation="shooting"):
    """What the trail says, by the id of each rule that it cites."""
    receipt = resolve(operation, ruleset, input, faces)
    assert receipt["status"] == "RESOLVED", receipt["pending"]
    said = {}
    for step in receipt["trail"]:
        said.setdefault(step["rule"].partition("/")[2], []).append(step["text"])
    return said


def test_the_shots_of_several_weapons_are_accounted_for():
    said = steps(COC, volley(gun("Rapid Fire", count=2, name="bolters"), MARINES), [1, 1, 1, 1])
    assert said["rapid-fire"] == ['Bolters (Rapid Fire), from a standstill: 2 shots at 12" from each of 2.']


@pytest.mark.parametrize("firer", [{"vehicle": TANK}, {"specialRules": ["Relentless"]}])
def test_a_firer_that_moved_is_not_said_to_have_stood_still(firer):
    said = steps(COC, volley(gun("Heavy 2"), MARINES, firer=firer | {"movement": "MOVE_AND_FIRE"}), [1, 1])
    assert said["heavy"] == ['Weapon 1 (Heavy): 2 shots at 12".']


@pytest.mark.parametrize(
    ("firer", "distance", "faces", "rulings"),
    [
        ({}, 12, [1], {"pistol-row"}),
        ({"movement": "NORMAL"}, 12, [1], {"pistol-row", "table-replaces-penalties"}),
        ({"movement": "NORMAL"}, 25, [], set()),
        ({"movement": "TACTICAL"}, 12, [], set()),
        ({"movement": "MOVE_AND_FIRE", "vehicle": TANK}, 12, [1], set()),
    ],
)
def test_the_weapon_tables_rulings_are_read_only_where_a_row_gave_the_answer(firer, distance, faces, rulings):
    said = steps(COC, volley(gun("Pistol"), MARINES, firer=firer, distance=distance), faces)
    assert said.keys() & {"pistol-row", "table-replaces-penalties"} == rulings


def test_the_ruling_on_stacked_cover_is_cited_when_going_to_ground_adds_nothing():
    said = steps(MAYHEM, volley(gun(), MARINES | {"coverSave": 2, "goneToGround": True}), [1])
    assert said["going-to-ground"] == ["Going to ground: the cover save stays at 2+."]
    assert "cover-limit" in said


def test_the_ruling_on_a_walkers_shock_is_cited_when_it_keeps_its_shots():
    firer = {"vehicle": TANK | {"drive": "WALKER"}, "shock": 1}
    assert "walker-shock" in steps(COC, volley(gun(), MARINES, firer=firer), [1])


def test_the_ruling_on_saves_and_shock_is_read_only_after_a_save_is_made():
    request = volley(gun(), MARINES | {"coverSave": 3})
    assert "shock-from-saves" in steps(COC, request, [3, 4, 3])
    assert "shock-from-saves" not in steps(COC, request, [3, 4, 2])


def test_feel_no_pain_is_said_to_be_denied_only_to_a_wound_that_was_not_saved():
    request = volley(gun(strength=8), MARINES | {"feelNoPain": 5})
    assert "feel-no-pain" not in steps(COC, request, [3, 2, 3])
    assert steps(COC, request, [3, 2, 2])["feel-no-pain"] == ["Feel No Pain does not help against instant death."]


def test_cover_is_said_to_be_ignored_only_if_there_is_some():
    ignoring = gun("Assault 1, Ignores Cover")
    assert "ignores-cover" not in steps(COC, volley(ignoring, MARINES), [1])
    said = steps(COC, volley(ignoring, MARINES | {"coverSave": 4}), [1])
    assert said["ignores-cover"] == ["Ignores Cover: there is no cover save against weapon 1."]


def test_a_firer_that_cannot_see_is_told_so_and_loses_no_shots_to_shock():
    said = steps(f"{COC}@1.0.0", volley(gun(), MARINES, firer={"shock": 1}, night=True), [1, 2])
    assert said["night-fighting"][-1] == 'The firer sees 9", short of a target at 12", and so cannot fire.'
    assert "shock-shots" not in said


def test_a_vehicles_saves_and_damage_say_which_hits_they_are_for_and_what_the_dice_come_to():
    said = steps(MAYHEM, volley(gun("Heavy 2", 9), {"armour": 12, "coverSave": 4}), [3, 3, 3, 6, 1, 4, 5])
    assert [text.partition(",")[0] for text in said["saves"]] == [
        "Cover saves for the vehicle against glancing hits",
        "Cover saves for the vehicle against penetrating hits",
    ]
    assert said["vehicle-damage"] == ["Damage from 1 glancing hit. Rolled 5, making 2. The crew is stunned."]


def test_a_gunner_with_no_ballistic_skill_hits_with_no_snap_shot():
    request = volley(gun(ballisticSkill=0), MARINES, overwatch="CHARGED")
    assert steps(COC, request, [])["to-hit"] == [
        "To hit with weapon 1, at Ballistic Skill 0: no roll can succeed, so no die is thrown."
    ]


@pytest.mark.parametrize(("strength", "read"), [(4, False), (8, True)])
def test_the_ruling_on_wounds_that_count_is_read_only_where_they_differ_from_the_unsaved_wounds(strength, read):
    request = fight(unit(fighters(strength=strength)), unit(fighters(wounds=2, attacks=0)))
    assert ("wounds-that-count" in steps(MAYHEM, request, [4, 4], "close-combat")) == read
