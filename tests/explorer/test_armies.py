"""Saved armies: the Army and Compare views, and what an earlier release saved."""

import json
from pathlib import Path

import pytest

from tests.explorer.browsing import MARKUP, RIVAL, ROSTER, expect
from tests.rosters.writing import as_json, model, roster, squad, weapon
from tests.support import COC, MAYHEM

pytestmark = pytest.mark.browser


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
    expect(page.locator(".stamp")).to_be_visible()
    expect(page.locator("p:has(.tag.bad)")).to_be_visible()
    expect(page.locator("nav, button, .drop").filter(visible=True)).to_have_count(0)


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


def test_the_last_army_is_shown_in_either_game_with_its_file_and_its_melee_weapons(phone):
    page = phone.open(f"army/{MAYHEM}").page
    phone.choose_file(ROSTER)
    phone.shows("Siege Crawler")
    phone.open(f"army/{COC}").choose_file(RIVAL)
    phone.shows("Slag Brute")
    phone.open(f"army/{MAYHEM}")
    expect(page.get_by_role("heading", name="ash-raiders.ros")).to_be_visible()
    expect(page.get_by_role("group", name="Melee weapons of Ash Chieftain")).to_contain_text("Power Fist")
    phone.shows("Furious Charge")
    phone.tap("Remove")
    assert "ash-raiders.ros" in phone.questions[-1]
    phone.shows("Siege Crawler")


def test_a_new_recruit_roster_with_no_limit_says_so_and_asks_for_one(phone):
    written = as_json(roster(squad(model("Warden", weapon("Carbine", number=10), number=10), points=100)))
    phone.open(f"army/{MAYHEM}").choose_file({"name": "list.json", "mimeType": "application/json", "buffer": written})
    phone.shows("No points were agreed")
    phone.field("Points").fill("50")
    phone.tap("Check again")
    expect(phone.page.locator(".verdict")).not_to_contain_text("No points were agreed")
    expect(phone.page.locator("p:has(.tag.bad)", has_text="50")).to_be_visible()


def test_two_armies_are_compared_in_numbers_and_a_cell_opens_its_odds(device):
    page = device.save_armies(MAYHEM, ROSTER, RIVAL).open(f"compare/{MAYHEM}").page
    expect(page.locator(".heat button")).to_have_count(36)
    device.field("Show").select_option(label="Casualties")
    # Three shots that hit on 4+ and wound on 2+, with no save against AP 4.
    cell = page.get_by_role("button", name=": Crawler against Cinder Stalkers")
    device.audit()
    cell.click()
    expect(page.locator("dialog .averages dt:text-is('Shots') + dd")).to_have_text("3")
    expect(page.get_by_role("img", name="Chart of casualties, averaging 1.25")).to_be_visible()
    expect(cell).to_contain_text("1.")


def test_what_release_1_0_0_saved_in_a_browser_opens(phone):
    saved = json.loads((Path(__file__).parent / "storage-1.0.0.json").read_text(encoding="utf-8"))
    phone.open("verify").page.evaluate("saved => Object.assign(localStorage, saved) && null", saved)
    phone.open("army").shows("Dune Patrol")
    expect(phone.page.locator("p:has(.tag.bad)")).to_contain_text("700")
    phone.open("auction").shows("250 bid by Player 1")
    expect(phone.open("command").page.locator(".side .figure")).to_have_text(["2", "0"])
    expect(phone.open("attack").unit("Siege Crawler")).to_be_visible()
