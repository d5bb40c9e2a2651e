"""The front page, the rules and the API reference."""

from urllib.parse import parse_qs, urlsplit

import pytest

from tests.explorer.browsing import expect
from tests.serving import serving
from tests.support import ROOT

pytestmark = pytest.mark.browser


def test_the_front_page_counts_a_roll_explains_it_and_catches_a_forgery(device):
    device.open()
    expect(device.page.get_by_role("img", name="Chart of casualties")).to_be_visible()
    expect(device.page.locator(".trail .die").first).to_be_visible()
    device.tap("Check it")
    expect(device.page.locator(".stamp")).to_have_text("Valid")
    device.tap("Claim an extra casualty")
    expect(device.page.locator(".stamp")).to_have_text("Not valid")
    device.audit()


def test_stratagems_are_filtered_and_searched_as_cards(device):
    cards = device.open("rules/mayhem-40k").page.locator(".card h2")
    expect(cards).to_have_count(36)
    device.audit()
    device.page.get_by_role("combobox", name="Phase").select_option("ASSAULT")
    expect(cards).to_have_text(["Forced Honor", "Monstrous Strength"])
    device.page.reload()
    expect(cards).to_have_text(["Forced Honor", "Monstrous Strength"])
    device.field("Search").fill("razorwire")
    expect(cards.first).to_have_text("Razor Wire")


def test_a_rule_leads_by_keyboard_to_its_source_its_rulings_and_an_address_of_its_own(device):
    page = device.open("rules/mayhem-40k").page
    page.get_by_role("link", name="Ambush", exact=True).press("Enter")
    expect(page.locator("dialog .source")).to_have_text("Source: Mayhem 40k, Stratagems")
    device.audit()
    page.locator("dialog .ruling a[href$='/ambush-rending']").press("Enter")
    expect(page.locator("dialog .eyebrow").first).to_have_text("Ruling")
    page.get_by_role("link", name="Open as a page").press("Enter")
    expect(page).to_have_url(f"{device.url}/#/record/mayhem-40k/ambush-rending")
    page.reload()
    expect(page.locator("main .question")).to_be_visible()
    device.audit()


def test_the_movement_and_weapon_tables_are_tables_and_print_without_the_controls(device):
    page = device.open("rules/coc-40k").page
    device.tap("Movement types")
    expect(page.locator("tr:has(th a:text-is('Bike')) td b").nth(2)).to_have_text("2D6+6″")
    device.audit()
    device.tap("Vehicle movements")
    expect(page.locator("tr:has(th:text('Wheeled, fast')) td b").nth(1)).to_have_text("2D6+4″")
    device.tap("Weapon categories")
    expect(page.locator("tr:has(th a:text-is('Heavy')) td")).to_have_text(["Full", "–", "One", "–", "–"])
    device.audit()
    page.emulate_media(media="print")
    expect(page.get_by_role("table")).to_be_visible()
    expect(page.locator("nav, input, button").filter(visible=True)).to_have_count(0)


@pytest.mark.parametrize(("ruleset", "normal"), [("coc-40k", "2D6+6″"), ("mayhem-40k", "12″")])
def test_each_game_has_a_reference_sheet_that_prints(phone, ruleset, normal):
    page = phone.open(f"sheet/{ruleset}").page
    phone.audit()
    page.emulate_media(media="print")
    expect(page.locator("tr:has(th a:text-is('Bike'))").get_by_text(normal, exact=True).first).to_be_visible()
    expect(page.locator("nav, select, button").filter(visible=True)).to_have_count(0)


def test_unconfirmed_facts_are_marked_and_no_others(phone):
    page = phone.open("rules/coc-40k?list=tables").page
    tables = page.request.get(f"{phone.url}/v1/rulesets/coc-40k/tables?confirmed=false").json()["items"]
    assert tables
    expect(page.locator("h2:has(.tag:text-is('Unconfirmed')) a")).to_have_text([table["name"] for table in tables])
    phone.audit()


def test_the_reference_shows_a_route_and_runs_a_query_with_no_internet(device):
    page = device.open("api").page
    device.field("Find a route").fill("resolve/game-length")
    page.get_by_text("/v1/resolve/game-length").click()
    device.shows("Where the dice come from")
    device.audit()
    device.tap("Run the query")
    expect(page.locator(".answered")).to_contain_text('"mean": 7')
    device.shows("GraphiQL needs the internet")
    address = page.get_by_role("link", name="Try a query in GraphiQL").get_attribute("href")
    answer = page.request.post(f"{device.url}/graphql", data={"query": parse_qs(urlsplit(address).query)["q"][0]})
    assert answer.json()["data"]["oddsRoll"]["measures"][0]["mean"] == 7


@pytest.mark.parametrize("fragment", ["nowhere", "record/coc-40k/%", "resolve/coc-40k/roll?input={", "seat/lost/Ann"])
def test_a_broken_link_says_so(phone, fragment):
    expect(phone.open(fragment).page.get_by_role("alert")).to_be_visible()
    phone.shows("That page did not open")


def test_a_house_ruleset_is_played_under_a_path_prefix_with_no_change(new_device, tmp_path):
    with serving(tmp_path, "--data", ROOT / "examples/house-rules", "--root-path", "/club") as (url, _):
        phone = new_device(url=f"{url}/club").open("auction")
        phone.field("Ruleset").select_option("cheap-bids")
        expect(phone.page).to_have_url(f"{url}/club/#/auction/cheap-bids")
        expect(phone.page.locator("main")).not_to_have_attribute("aria-busy", "true")
        phone.tap("Start the auction")
        phone.shows("nominates, at 200")
        phone.open("rules/signal-war")
        expect(phone.page.locator(".card")).to_have_count(37)
        expect(phone.page.locator(".card .tag:text-is('House rule')").first).to_be_visible()
