"""From a unit to its target to the dice, with no match."""

import pytest

from tests.explorer.browsing import RIVAL, ROSTER, expect
from tests.support import COC, MAYHEM

pytestmark = pytest.mark.browser


def average(phone, name):
    return phone.page.locator(f".averages dt:text-is('{name}') + dd")


@pytest.mark.parametrize("ruleset", [MAYHEM, COC])
def test_a_volley_takes_three_taps_and_one_number_with_no_scrolling(phone, ruleset):
    phone.save_armies(ruleset, ROSTER, RIVAL).audit()
    phone.volley("Warden Squad", "Raider Pack", 10)
    expect(phone.page.locator(".answer")).to_be_in_viewport()
    phone.audit()


def test_a_large_throw_goes_in_as_counts_and_the_losses_stay_on_the_row(phone):
    phone.save_armies(MAYHEM, RIVAL, ROSTER)
    phone.unit("Raider Pack").click()
    phone.unit("Warden Squad #2").click()
    phone.page.keyboard.type("20")
    # Only the eight rifles reach.
    expect(average(phone, "Shots")).to_have_text("8")
    phone.tap("Use real dice")
    phone.field("How many 1s").fill("9")
    phone.shows("1 too many")
    expect(phone.button("Enter these dice")).to_be_disabled()
    phone.audit()
    phone.count({1: 5, 5: 3})
    phone.enter(6, 6, 1)
    expect(phone.page.locator(".answer")).to_contain_text("Remove 2 models")
    expect(phone.page.locator(".answer")).to_contain_text("Morale test due.")
    expect(phone.page.locator(".trail")).to_be_hidden()
    phone.tap("Record the losses, and go on")
    phone.tap("Swap the armies")
    phone.page.reload()
    expect(phone.unit("Warden Squad #2")).to_contain_text("3/5 models")
    phone.tap("Undo the last losses")
    expect(phone.unit("Warden Squad #2")).not_to_contain_text("3/5")


def test_a_tank_is_shot_by_its_facing_and_a_unit_is_fought_by_keyboard(phone):
    page = phone.save_armies(COC, RIVAL, ROSTER).page
    phone.unit("Cinder Stalkers").press("Enter")
    phone.unit("Crawler").press("Enter")
    page.keyboard.type("10")
    with page.expect_request(lambda request: "odds" in request.url and "REAR" in request.post_data) as asked:
        phone.field("Facing").select_option(label="Rear")
    assert asked.value.post_data_json["input"]["target"]["armour"] == 10
    page.go_back()
    phone.unit("Warden Squad #2").press("Enter")
    phone.button("Close combat").press("Enter")
    expect(average(phone, "Wins")).to_contain_text("%")
    phone.button("Roll").press("Enter")
    expect(page.locator(".answer")).to_contain_text("remove")


def test_a_bike_may_jink(phone):
    phone.save_armies(COC, RIVAL, ROSTER)
    phone.unit("Ash Skiff").click()
    phone.unit("Outriders").click()
    phone.page.keyboard.type("10")
    # One shot that hits on 3+ and wounds on 2+, against no armour save, and then against a cover save of 4+.
    expect(average(phone, "Casualties")).to_have_text("0.56")
    phone.unfold("More options")
    phone.page.get_by_role("group", name="Target uses").get_by_label("Jink").check()
    expect(average(phone, "Casualties")).to_have_text("0.28")


def type_profile(phone, ruleset, values):
    phone.open(f"attack/{ruleset}?unit=-&target=-")
    for label, value in values.items():
        phone.field(label).fill(value)


def test_a_profile_is_typed_as_a_codex_prints_it(phone):
    gun = {"Distance": '3"', "Ballistic skill": "3+", "Strength": "8", "AP": "-", "Type": "Assault 1, Melta"}
    type_profile(phone, MAYHEM, gun | {"Toughness": "4", "Save": "-"})
    phone.tap("Roll")
    phone.shows_beside("Ballistic skill", "Hits on 3+ is skill 4")
    phone.field("Ballistic skill").fill("4")
    phone.tap("Roll")
    phone.shows_beside("Range", "required")
    phone.field("Range").fill("Template")
    expect(average(phone, "Shots")).to_have_text("1")
    phone.field("Range").fill("12″")
    phone.field("Toughness").fill("")
    phone.tap("Roll")
    phone.shows_beside("Toughness", "required")
    phone.audit()
    phone.tap("Vehicle")
    phone.field("Armour").fill("14")
    phone.page.reload()
    phone.tap("Use real dice")
    phone.enter(6)
    phone.shows("Roll 2 dice")
    phone.was_refused(422)


@pytest.mark.parametrize(
    ("ruleset", "own", "foreign"),
    [
        (MAYHEM, ["Cover save", "Stratagems"], ["Cover", "Shock", "Teams", "Tactical"]),
        (COC, ["Cover", "Shock", "Teams", "Tactical"], ["Stratagems", "Zone"]),
    ],
)
def test_a_form_has_only_this_games_fields_and_no_codes(phone, ruleset, own, foreign):
    type_profile(phone, ruleset, {})
    labels = set(phone.page.locator("form :is(label, legend)").all_text_contents())
    assert labels & {*own, *foreign} == set(own)
    assert "_" not in phone.page.locator("form").text_content()
