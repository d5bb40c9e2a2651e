"""The views that stay on the table: Auction, Command dice and Army."""

import pytest

from tests.explorer.browsing import MARKUP, ROSTER, expect

pytestmark = pytest.mark.browser


def test_the_auction_of_the_source_is_run_on_one_phone(device):
    page = device.open("auction").page
    device.field("Points").fill("1250")
    device.field("Name").first.fill(MARKUP)
    device.field("Name").last.fill("Kyle")
    device.field("Formations' cost").last.fill("100")
    device.field("First to nominate").select_option(label="First player")
    device.audit()
    device.tap("Start the auction")
    pools = page.locator(".side .figure")
    expect(pools).to_have_text(["750", "650"])
    expect(page.locator(".side.acting h2")).to_have_text(MARKUP)
    expect(device.button("Pass")).to_have_count(0)
    device.audit()

    device.tap("Nominate Fortifications")
    device.field("Kyle's bid").fill("700")
    device.tap("Raise")
    device.shows_beside("Kyle's bid", "pool of 650")
    device.audit()
    device.tap("Raise to 300")
    device.shows("300 bid by Kyle")
    device.tap("Undo")
    device.field("Kyle's bid").fill("400")
    device.tap("Raise")
    device.shows("400 bid by Kyle")
    page.reload()
    device.tap("Pass")
    expect(pools).to_have_text(["750", "250"])
    expect(device.button("Nominate Fortifications")).to_have_count(0)

    device.tap("Nominate Night Fight")
    device.tap("Raise")
    expect(pools).to_have_text(["499", "250"])
    device.tap("Nominate Ambush")
    expect(pools).to_have_text(["249", "250"])
    device.tap("Nominate Dangerous Weather")
    expect(page.locator(".stamp")).to_have_text("Sold")
    expect(page.locator(".side").last.get_by_role("link")).to_have_text(["Fortifications", "Dangerous Weather"])


def test_command_dice_are_rolled_and_spent_and_the_pips_carry_over(device):
    page = device.open("command").page
    device.tap("Use real dice")
    device.throw(1, 2, 4, 5, 6)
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

    expect(device.field("Pips")).to_have_value("1")
    device.tap("Use real dice")
    device.throw(5, 5, 6, 6, 3)
    device.shows("3 pips")
    device.shows("You keep the phase")


def test_a_dropped_roster_is_checked_and_its_reference_sheet_prints(device):
    page = device.open("army/coc-40k").page
    roster = ROSTER.read_text(encoding="utf-8").replace('name="Outriders"', 'name="&lt;img src=x&gt;"')
    carried = "text => { const data = new DataTransfer(); data.items.add(new File([text], 'list.ros')); return data }"
    page.locator(".drop").dispatch_event("drop", {"dataTransfer": page.evaluate_handle(carried, roster)})
    expect(page.locator(".stamp")).to_have_text("Legal")
    expect(device.tile("Points")).to_have_text("740")
    bikes = page.locator(".unit", has=page.get_by_role("heading", name=MARKUP))
    expect(bikes.locator("dt:text-is('Normal') + dd")).to_have_text("2D6+6″")

    device.unfold("Change the points, or correct the roster")
    device.field("Points").fill("700")
    device.tap("Check again")
    expect(page.locator(".stamp")).to_have_text("Not legal")
    expect(page.locator("p:has(.tag.bad)")).to_contain_text("700")
    device.audit()

    page.reload()
    page.emulate_media(media="print")
    expect(page.locator(".unit").filter(visible=True)).to_have_count(6)
    expect(page.locator("nav, button, .drop, .verdict").filter(visible=True)).to_have_count(0)


def test_a_roster_follows_the_ruleset_and_survives_a_wrong_file(phone):
    page = phone.open("army/coc-40k").page
    page.locator("input[type=file]").set_input_files(ROSTER)
    expect(page.locator(".unit")).to_have_count(6)
    phone.field("Ruleset").select_option("mayhem-40k")
    expect(phone.tile("Pool")).to_have_text("500")
    page.locator("input[type=file]").set_input_files({"name": "list.ros", "mimeType": "text/xml", "buffer": b""})
    expect(page.get_by_role("alert")).to_contain_text("empty")
    expect(phone.tile("Pool")).to_have_text("500")
    phone.was_refused(400)
