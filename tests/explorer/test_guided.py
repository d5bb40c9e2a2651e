"""Guided matches on one shared phone, from the armies to the score sheet."""

import pytest

from tests.explorer.browsing import expect
from tests.support import COC, MAYHEM

pytestmark = pytest.mark.browser


def test_a_game_of_mayhem_is_played_from_the_bar_to_its_score_sheet(phone):
    phone.begin_guided(MAYHEM, "Umpire rolls")
    phone.follow_the_bar("Ann moves")
    phone.unit("Outriders").click()
    phone.audit()
    with phone.moving():
        phone.page.locator("form .primary").click()
    phone.follow_the_bar("Ann fires")
    with phone.moving():
        phone.volley("Warden Squad", "Slag Brute", 10)
    expect(phone.page.locator(".answer")).to_be_in_viewport()
    phone.audit()
    phone.follow_the_bar("Game over")
    expect(phone.page.get_by_role("row", name="Score").locator("td")).to_have_count(2)
    phone.audit()


def test_a_bombardment_asks_about_each_target_and_a_test_names_its_unit(phone):
    page = phone.page
    phone.begin_guided(MAYHEM, "Real dice")
    phone.follow_the_bar("Ann nominates")
    with phone.moving():
        phone.tap("Nominate Preliminary Bombardment")
    phone.follow_the_bar("Ann: Preliminary bombardment")
    phone.field("Raider Pack: zone").select_option(label="Own")
    phone.field("Raider Pack #2: cover save").fill("4+")
    with phone.moving(), page.expect_request("**/resolve/stratagem-attack") as sent:
        page.locator(".now .button").click()
    assert sent.value.post_data_json["input"]["targets"] == [{"zone": "OWN"}, {"coverSave": 4}]

    phone.follow_the_bar("Ann fires")
    with phone.moving():
        phone.volley("Crawler", "Cinder Stalkers", 10)
    for _ in ("to hit", "to wound"):
        with phone.moving():
            phone.enter(6, 6, 6)
    phone.says("Remove 3 models. Morale test due.")
    phone.is_told("Bo: morale test for Cinder Stalkers.")
    assert phone.is_on_screen(phone.button("Morale test"))
    expect(phone.unit("Cinder Stalkers")).to_contain_text("2/5 models")
    expect(phone.unit("Ash Chieftain")).to_contain_text("3 wounds")


def test_a_game_of_chain_of_command_goes_from_the_patrol_to_a_units_order_and_an_agreed_end(phone):
    phone.begin_guided(COC, "Real dice")
    phone.follow_the_bar("gives orders")
    # Both forces threw alike, so the first phase is that of whoever has the phone.
    first = phone.page.locator(".now h1").text_content().split()[0]
    squad = phone.unit({"Ann": "Warden Squad", "Bo": "Raider Pack"}[first])
    expect(squad).to_contain_text("Off table")
    phone.audit()
    squad.click()
    for label in ("Order a squad with the 2", "Deploy"):
        with phone.moving():
            phone.tap(label)
    expect(squad).not_to_contain_text("Off table")
    phone.open(phone.page.url.split("?")[0]).choose_action("Propose end")
    phone.field("Winner").select_option(label="Bo")
    with phone.moving():
        phone.tap("Propose end")
    phone.is_told("accept or decline")
    phone.tap("Accept")
    expect(phone.page.locator(".stamp")).to_have_text("Bo wins")
