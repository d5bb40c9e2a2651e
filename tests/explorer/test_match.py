"""A match between two browsers."""

import pytest
import segno

from tests.explorer.browsing import DESKTOP, MARKUP, PHONE, ROSTER, expect
from tests.matches.databases import empty_database, sql
from tests.serving import serving
from tests.support import COC, MAYHEM

pytestmark = pytest.mark.browser

DARK_SQUARES = """canvas => [...canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data]
    .filter((_, index) => index % 4 === 3).map((alpha) => alpha / 255)"""


@pytest.fixture
def seated(new_device):
    """Seats two players, one on a phone and one at a desktop."""

    def seat(ruleset, dice, names=("Ann", "Bo")):
        host, guest = new_device(PHONE), new_device(DESKTOP)
        guest.open(host.create_match(ruleset, dice, names)).tap("Take the seat")
        expect(host.field("Invitation link")).to_have_count(0)
        return host, guest

    return seat


def test_two_browsers_play_live_through_a_reload_and_a_move_to_another_device(seated, new_device):
    ann, bo = seated(MAYHEM, "Real dice", (MARKUP, "Bo"))
    ann.tap("Dice off to begin the auction")
    ann.throw(6, 1)
    ann.page.reload()
    ann.tap("Enter these dice")
    expect(ann.button("Nominate Ambush")).to_be_visible()
    expect(bo.button("Nominate Ambush")).to_have_count(0)
    ann.tap("Nominate Ambush")
    bo.shows(f"250 bid by {MARKUP}")
    bo.field("Amount").fill("9999")
    bo.button("Raise").last.click()
    bo.shows_beside("Amount", "pool of 500")
    bo.audit()
    bo.field("Amount").fill("300")
    bo.button("Raise").last.click()
    ann.shows("300 bid by Bo")

    log = ann.page.locator(".log > li").all_inner_texts()
    ann.page.reload()
    expect(ann.page.locator(".log > li")).to_have_text(log)
    ann.tap("Move my seat")
    tablet = new_device().open(ann.field("Seat link").input_value())
    tablet.tap("Pass")
    assert "token" not in tablet.page.url
    for device in (ann, bo, tablet):
        expect(device.page.locator(".side .figure")).to_have_text(["500", "200"])
        assert [address for address in device.requests if "/v1/" in address and "token" in address] == []
    ann.audit()


def test_a_match_that_umpire_rolled_ends_and_its_export_verifies(seated, tmp_path):
    ann, bo = seated(MAYHEM, "Umpire rolls")
    bo.choose_action("Roll")
    bo.field("Expression").fill("4d6")
    ann.tap("Dice off to begin the auction")
    expect(bo.page.locator(".log > li")).to_have_count(1)
    expect(bo.field("Expression")).to_have_value("4d6")
    bo.tap("Roll")
    expect(ann.page.locator(".latest .die")).to_have_count(4)
    bo.choose_action("Concede")
    bo.tap("Concede")
    assert "cannot be reopened" in bo.questions[-1]
    ann.shows("Ann wins")
    with ann.page.expect_download() as download:
        ann.tap("Export")
    download.value.save_as(tmp_path / "match.json")
    ann.open("verify").page.locator("input[type=file]").set_input_files(tmp_path / "match.json")
    expect(ann.page.locator(".stamp")).to_have_text("Valid")
    ann.shows("Ann against Bo, 3 events")
    ann.shows("Ann won.")


def test_a_device_that_was_offline_catches_up_with_no_gap_and_no_repeat(seated):
    ann, bo = seated(MAYHEM, "Umpire rolls")
    ann.tap("Dice off to begin the auction")
    expect(bo.page.locator(".log > li")).to_have_count(1)
    bo.context.set_offline(True)
    bo.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    bo.shows("The connection is lost")
    ann.choose_action("Propose undo")
    ann.tap("Propose undo")
    expect(ann.page.locator(".log > li")).to_have_count(2)
    bo.context.set_offline(False)
    bo.tap("Accept")
    expect(bo.page.locator(".log > li")).to_have_count(3)
    expect(bo.page.get_by_role("alert")).to_have_count(0)
    expect(ann.button("Dice off to begin the auction")).to_be_visible()
    bo.errors = [error for error in bo.errors if "ERR_INTERNET_DISCONNECTED" not in error]


def test_an_invitation_works_once_and_a_spectator_only_watches(new_device):
    ann, bo, late = new_device(), new_device(), new_device()
    invitation = ann.create_match(COC, "Umpire rolls", ("Ann", "Bo"))
    ann.audit()
    code = ann.page.get_by_role("img", name="Invitation link as a QR code")
    assert code.evaluate(DARK_SQUARES) == [dark for row in segno.make_qr(invitation).matrix_iter() for dark in row]
    bo.open(invitation).audit()
    bo.tap("Take the seat")
    bo.shows("The log")
    late.open(invitation).tap("Take the seat")
    expect(late.page.get_by_role("alert")).to_contain_text("invitation")
    late.was_refused(409)
    ann.tap("Let others watch")
    late.open(ann.field("Spectators' link").input_value()).shows("Watching")
    expect(late.page.get_by_role("button")).to_have_text(["Export"])
    bo.open("match").audit()
    bo.page.get_by_role("link", name="Ann against Bo").click()
    expect(bo.page.locator(".side", has_text="You")).to_contain_text("Bo")


def test_other_actions_come_once_each_and_an_empty_form_marks_only_its_empty_fields(phone):
    phone.create_match(MAYHEM, "Real dice", ("Ann", "Bo"), phones="One, shared")
    phone.choose_action("Register army")
    phone.register(ROSTER)
    phone.choose_action("First turn")
    phone.tap("First turn")
    phone.enter(6, 1)
    phone.tap("No")
    with phone.moving():
        phone.enter(1)
    phone.tap("Act as Ann")
    with phone.moving():
        phone.tap("Begin the battle")
    phone.follow_the_bar("Turn 1")
    phone.tap("Act as Ann")
    phone.choose_action("Leadership")
    expect(phone.unit("Marshal")).to_be_visible()
    phone.unit("No unit").click()
    expect(phone.field("Leadership")).to_be_visible()
    phone.tap("Cancel")
    phone.tap("Shooting")
    phone.field("Distance").fill("10")
    phone.tap("Roll")
    phone.shows_beside("Ballistic skill", "required")
    expect(phone.field("Distance")).not_to_have_attribute("aria-invalid", "true")
    expect(phone.page.locator("form")).not_to_contain_text("/input")
    phone.was_refused(422)


def test_a_choice_waits_for_the_seat_that_it_belongs_to(seated):
    ann, bo = seated(MAYHEM, "Real dice")
    ann.choose_action("First turn")
    ann.tap("First turn")
    ann.enter(2, 5)
    expect(bo.page.get_by_role("group", name="A choice")).to_be_visible()
    expect(ann.page.locator(".prompt")).to_have_count(0)
    bo.audit()
    bo.tap("Yes")
    bo.enter(1)
    expect(ann.page.locator(".side.acting h2")).to_contain_text("Ann")


def test_a_request_whose_answer_is_lost_takes_effect_once_however_often_it_is_sent(new_device):
    ann, bo = new_device(), new_device()
    ann.open(f"match/{MAYHEM}")
    for label, value in {"Your name": "Ann", "Your opponent": "Bo", "Points": "2.000"}.items():
        ann.field(label).fill(value)
    with ann.dropping_answers("**/v1/matches") as lost:
        ann.tap("Create the match")
        ann.shows("cannot be reached")
    ann.page.reload()
    ann.tap("Create the match")
    bo.open(ann.field("Invitation link").input_value())
    assert lost[0]["id"] in ann.page.url
    with bo.dropping_answers("**/join"):
        bo.tap("Take the seat")
        bo.shows("cannot be reached")
    bo.tap("Take the seat")

    bo.choose_action("Roll")
    bo.field("Expression").fill("2d6")
    with bo.dropping_answers("**/resolve/roll") as lost:
        bo.tap("Roll")
        bo.shows("cannot be reached")
    with bo.page.expect_response("**/resolve/roll") as retry:
        bo.tap("Roll")
    assert retry.value.json() == lost[0]
    expect(bo.page.locator(".log > li")).to_have_count(1)


def test_a_match_is_played_on_postgresql(new_device, tmp_path):
    with empty_database("postgresql", tmp_path) as database, serving(tmp_path, "--database", database) as (url, _):
        ann, bo = new_device(url=url), new_device(url=url)
        bo.open(ann.create_match(COC, "Real dice", ("Ann", "Bo"))).tap("Take the seat")
        ann.choose_action("Register army")
        ann.register(ROSTER)
        ann.tap("Roll the command dice")
        ann.enter(4, 1, 5, 5, 6)
        expect(bo.unit("Marshal")).to_contain_text("Off table")
        ann.unit("Marshal").click()
        ann.audit()
        ann.tap("Order a senior leader with the 4")
        expect(bo.page.get_by_role("img", name="4 (spent)")).to_be_visible()
        ann.field("Method").select_option(label="Jump off point")
        ann.tap("Deploy")
        expect(bo.unit("Marshal")).not_to_contain_text("Off table")
        bo.choose_action("Concede")
        bo.tap("Concede")
        ann.shows("Ann wins")
        assert sql(database, "SELECT count(*) FROM matches") == [(1,)]
        for device in (ann, bo):
            device.page.goto("about:blank")
