"""The views that stay on the table: Auction and Command dice."""

import re

import pytest

from tests.explorer.browsing import MARKUP, RIVAL, ROSTER, expect

pytestmark = pytest.mark.browser

TAP_AT = """(button, time) => {
    const tap = new MouseEvent("click", {bubbles: true, cancelable: true, detail: 1, clientX: 300, clientY: 600});
    button.dispatchEvent(Object.defineProperty(tap, "timeStamp", {value: time}));
}"""


def test_the_auction_of_the_source_is_run_on_one_phone(device):
    page = device.open("auction").page
    device.field("Points").fill("1,250")
    device.field("Name").first.fill(MARKUP)
    device.field("Name").last.fill("Kyle")
    device.field("Formations' cost").last.fill("100")
    device.field("First to nominate").select_option(label="First player")
    device.audit()
    device.tap("Start the auction")
    pools = page.locator(".side .figure")
    expect(pools).to_have_text(["750", "650"])
    expect(page.locator(".side.acting h2")).to_have_text(MARKUP)
    expect(device.button(f"{MARKUP}: pass")).to_have_count(0)
    device.audit()

    device.tap("Nominate Fortifications")
    device.field("Kyle's bid").fill("700")
    device.tap("Kyle: raise")
    device.shows_beside("Kyle's bid", "pool of 650")
    device.audit()
    device.tap("Kyle: raise to 300")
    device.shows("300 bid by Kyle")
    device.tap("Undo")
    device.field("Kyle's bid").fill("400")
    device.tap("Kyle: raise")
    device.shows("400 bid by Kyle")
    page.reload()
    device.tap(f"{MARKUP}: pass")
    expect(pools).to_have_text(["750", "250"])
    expect(device.button("Nominate Fortifications")).to_have_count(0)

    device.tap("Nominate Night Fight")
    device.tap(f"{MARKUP}: raise")
    expect(pools).to_have_text(["499", "250"])
    device.tap("Nominate Ambush")
    expect(pools).to_have_text(["249", "250"])
    device.tap("Nominate Dangerous Weather")
    expect(page.locator(".stamp")).to_have_text("Sold")
    expect(page.locator(".side").last.get_by_role("link")).to_have_text(["Fortifications", "Dangerous Weather"])
    device.agrees = False
    device.tap("New auction")
    assert "erased" in device.questions[-1]
    expect(page.locator(".stamp")).to_have_text("Sold")


def begin_auction(phone):
    phone.open("auction").field("Points").fill("2.000")
    phone.field("First to nominate").select_option(label="First player")
    phone.tap("Start the auction")
    expect(phone.page.locator(".side .figure")).to_have_text(["1000", "1000"])


def test_a_double_tap_is_one_bid_and_a_second_tab_keeps_up(new_device):
    phone = new_device(hasty=True)
    begin_auction(phone)
    phone.button("Nominate Ambush").press("Enter")
    phone.button("Player 2: raise").evaluate(TAP_AT, 1000)
    phone.button("Player 1: raise").evaluate(TAP_AT, 1200)
    other = phone.second_tab()
    other.shows("251 bid by Player 2")
    phone.button("Player 1: pass").press("Enter")
    expect(other.page.locator(".side .figure")).to_have_text(["1000", "749"])


def test_a_lot_shows_what_it_is_worth_to_each_army(phone):
    phone.save_armies("mayhem-40k", ROSTER, RIVAL)
    begin_auction(phone)
    expect(phone.page.locator(".lot .worth").get_by_text(re.compile(r"\d+ to Player 2")).first).to_be_attached()
    phone.tap("Nominate Fuel Dump")
    expect(phone.page.locator(".tray .worth summary")).to_be_visible()


def test_command_dice_are_rolled_and_spent_and_the_pips_carry_over(device):
    page = device.open("command").page
    device.tap("Use real dice")
    device.enter(1, 2, 4, 5, 6)
    ways = page.locator(".way button")
    expect(ways).to_have_count(4)  # The 1, the 2, the two together, and the 4.
    device.tap("Junior leader with 1 and 2")
    device.field("Unit").fill(MARKUP)
    device.tap("Give the order")
    expect(page.locator(".orders strong")).to_have_text(MARKUP)
    expect(ways).to_have_count(1)

    page.reload()
    device.tap("Senior leader with 4")
    device.field("Unit").fill(MARKUP)
    device.tap("Give the order")
    expect(page.locator(".due .error:not(:empty), .due [role=alert]")).to_contain_text(MARKUP)
    device.audit()
    device.tap(f"Take back the order to {MARKUP}")
    expect(ways).to_have_count(4)


def test_each_player_keeps_their_own_pips_and_dice_and_a_slip_is_taken_back(phone):
    pips = phone.open("command").page.locator(".side .figure")

    def roll(*faces, then):
        phone.tap("Use real dice")
        phone.enter(*faces)
        expect(pips).to_have_text(then)
        expect(phone.page.locator(".prompt")).to_have_count(0)

    roll(5, 5, 1, 2, 3, then=["2", "0"])
    phone.tap("Undo")
    roll(5, 5, 5, 5, 4, then=["4", "0"])
    roll(1, 1, 2, 3, 5, then=["4", "1"])
    roll(5, 5, 5, 1, 2, then=["1", "1"])
    roll(6, 6, 6, 6, 1, then=["1", "1"])
    phone.tap("Play random event (Player 2)")
    phone.enter(1)
    result = phone.page.locator(".due .answer").inner_text()
    phone.tap("Team with 1")
    phone.tap("Give the order")
    phone.shows("Orders")
    phone.says(result)
    expect(phone.button("Play random event (Player 2)")).to_have_count(0)
    roll(1, 1, 2, 3, 4, then=["1", "1"])
    expect(phone.button("Play turn end (Player 2)")).to_be_visible()
    expect(phone.page.locator(".side").first).to_contain_text("1 Chain of Command die")
