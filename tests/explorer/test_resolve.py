"""The Resolve and Verify views."""

import json
import shlex

import pytest

from tests.explorer.browsing import DESKTOP, MARKUP, expect, link
from tests.support import COC, MAYHEM, referee, resolve

pytestmark = pytest.mark.browser

EACH_CURL = """count => Array.from({length: count}, (_, index) => {
    const examples = document.querySelector("main select");
    examples.value = index;
    examples.dispatchEvent(new Event("change"));
    return document.querySelector("pre.curl").textContent;
})"""


def test_the_odds_follow_the_form_and_a_roll_cites_its_rule(device):
    page = device.open(f"resolve/{MAYHEM}").page
    device.audit()
    page.get_by_role("link", name="Game length").click()
    device.field("Turn").fill("7")
    expect(page.locator(".meter")).to_have_text("Continues33.3%")
    device.tap("Lower turn")
    expect(page.locator(".meter")).to_have_text("Continues50%")
    device.tap("Roll")
    expect(device.tile("Needed")).to_have_text("4")
    device.audit()
    device.unfold("The working")
    page.locator(".trail .thrown .cite").click()
    expect(page.locator("dialog .source")).to_contain_text("Mayhem 40k")


def test_real_dice_go_in_throw_by_throw_and_are_drawn_as_re_rolled_or_dropped(device):
    page = device.open(link(COC, "roll", {"expression": "3d6r1dl1"})).page
    device.tap("Use real dice")
    device.enter(1, 5, 3)
    device.shows("Roll 1 die")
    device.tap("Back a throw")
    expect(page.locator(".trail")).to_have_count(0)
    device.audit()
    for key in ("Backspace", "4", "Enter"):
        page.keyboard.press(key)
    device.shows("re-roll")
    device.enter(2)
    expect(device.tile("Total")).to_have_text("9")
    device.unfold("The working")
    expect(page.get_by_role("img", name="1 (re-rolled)")).to_be_visible()
    expect(page.get_by_role("img", name="2 (dropped)")).to_be_visible()


def test_a_leadership_test_asks_for_a_low_total_and_marks_no_single_die_as_failed(phone):
    phone.open(link(COC, "leadership", {"leadership": 8}))
    phone.tap("Use real dice")
    phone.shows("Roll 2 dice, for a total of 8 or less")
    phone.page.keyboard.press("2")
    expect(phone.page.locator(".slots .die").first).to_have_accessible_name("2")
    phone.enter(6)
    expect(phone.tile("Passed")).to_have_text("Yes")
    expect(phone.page.locator(".die.failed")).to_have_count(0)


def test_a_choice_is_put_to_the_player_after_the_die(phone):
    phone.open(link(MAYHEM, "game-length", {"turn": 5, "stratagems": ["protracted-engagement"]}))
    phone.tap("Use real dice")
    phone.enter(2)
    phone.tap("Yes")
    expect(phone.tile("Continues")).to_have_text("Yes")


def test_what_is_due_is_played_with_one_tap(phone):
    phone.open(link(COC, "activation", {}))
    phone.tap("Use real dice")
    phone.enter(6, 6, 6, 6, 1)
    phone.tap("Play random event")
    phone.enter(1)
    expect(phone.page.locator(".due .trail .die").first).to_have_attribute("aria-label", "1")


def test_dice_outlast_a_reload_a_look_at_the_rules_and_a_lost_connection(phone):
    page = phone.open(f"resolve/{MAYHEM}/shooting").page
    phone.tap("Use real dice")
    phone.throw(4, 4, 4)
    page.locator(".keys").get_by_role("button", name="6").click()
    page.reload()
    expect(page.locator(".slots .die[data-pips='4']")).to_have_count(3)
    phone.tap("Enter these dice")
    phone.throw(4, 4, 4)
    page.get_by_role("link", name="Rules", exact=True).click()
    phone.shows("Reference sheet")
    page.go_back()
    with phone.offline():
        phone.tap("Enter these dice")
        phone.shows("needs the server")
    phone.tap("Enter these dice")
    phone.enter(6, 6, 6)
    phone.says("No casualties.")
    expect(phone.tile("Casualties")).to_have_text("0")
    phone.tap("Back a throw")
    phone.tap("Take back a die")
    phone.enter(1)
    phone.says("Remove 1 model.")


def test_a_result_is_marked_old_while_the_form_differs_and_is_copied_with_its_dice(phone):
    page = phone.open(f"resolve/{MAYHEM}/shooting").page
    with page.expect_response("**/v1/resolve/shooting") as answer:
        phone.tap("Roll")
    seed = answer.value.json()["dice"]["seed"]
    expect(page.locator("pre.curl")).to_contain_text(seed)
    expect(page.locator("pre.graphql")).to_contain_text(seed)
    phone.field("Toughness").fill("10")
    phone.shows("Old result")
    phone.field("Toughness").fill("4")
    expect(page.get_by_text("Old result")).to_have_count(0)
    phone.field("Toughness").fill("9")
    page.reload()
    expect(phone.field("Toughness")).to_have_value("9")


def test_an_edited_receipt_loses_its_stamp_and_reworded_prose_is_pointed_out(phone):
    receipt = resolve("game-length", MAYHEM, {"turn": 5}, [2])
    phone.open("verify").field("Or paste it").fill(json.dumps(receipt))
    phone.tap("Verify")
    phone.shows("everything agrees")
    receipt["trail"][-1]["text"] = "The game goes on."
    phone.field("Or paste it").fill(json.dumps(receipt))
    expect(phone.page.locator(".stamp")).to_have_count(0)
    phone.tap("Verify")
    phone.shows("The wording differs")


def test_a_violation_stands_beside_its_field(phone):
    phone.open(link(MAYHEM, "budget", {"points": 1000, "formationCosts": [100, 450]}))
    phone.tap("Resolve")
    phone.shows("Not allowed")
    phone.shows_beside("Formation cost 2", "only 400")


@pytest.mark.parametrize("ruleset", [MAYHEM, COC])
def test_each_example_comes_out_of_its_form_unchanged_as_curl_and_as_graphql(new_device, ruleset):
    desktop = new_device(DESKTOP).open(f"resolve/{ruleset}")
    page = desktop.page
    operations = page.request.get(f"{desktop.url}/v1/rulesets/{ruleset}/operations").json()["items"]
    assert len(operations) == len(referee().offered(referee().library.ruleset(ruleset)))
    for operation in (each for each in operations if each["examples"]):
        page.goto(f"{desktop.url}/#/resolve/{ruleset}/{operation['name']}")
        expect(page.locator("pre.curl")).to_contain_text(f"/resolve/{operation['name']}'")
        commands = page.evaluate(EACH_CURL, len(operation["examples"]))
        for command, example in zip(commands, operation["examples"], strict=True):
            sent = json.loads(shlex.split(command)[-1])
            played, expected = (
                resolve(operation["name"], ruleset, each | asked(operation), example["faces"])["digest"]
                for each in (sent["input"], example["input"])
            )
            assert played == expected, (operation["name"], sent["input"], example["input"])
        answer = page.request.post(f"{desktop.url}/graphql", data={"query": page.locator("pre.graphql").text_content()})
        assert "errors" not in answer.json(), operation["name"]


def asked(operation):
    """The form leaves `ask` to the page."""
    return {"ask": False} if "ask" in operation["inputSchema"]["properties"] else {}


def test_a_receipt_is_copied_even_over_plain_http_and_verified_where_it_is_pasted(phone):
    phone.page.add_init_script("delete Navigator.prototype.clipboard")
    phone.open(link(MAYHEM, "first-turn", {"players": [MARKUP, "Kyle"]}))
    phone.tap("Use real dice")
    phone.enter(6, 2)
    phone.tap("No")
    phone.enter(1)
    expect(phone.tile("First turn")).to_have_text(MARKUP)
    phone.tap("Copy the receipt")
    phone.shows("Copied.")
    phone.page.get_by_role("link", name="Verify").click()
    phone.field("Or paste it").press("ControlOrMeta+V")
    phone.tap("Verify")
    expect(phone.page.locator(".stamp")).to_have_text("Valid")
    expect(phone.page.locator(".trail")).to_contain_text(f"{MARKUP} rolled 6")
    phone.audit()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_forged_file_gets_its_verdict_and_the_replayed_trail_instead_of_its_own(phone, encoding):
    receipt = resolve("game-length", MAYHEM, {"turn": 5}, [2])
    receipt["outcome"]["continues"] = True
    receipt["trail"][-1]["text"] = "Trust me."
    file = {"name": "receipt.json", "mimeType": "application/json", "buffer": json.dumps(receipt).encode(encoding)}
    phone.open("verify").page.locator("input[type=file]").set_input_files(file)
    expect(phone.page.locator(".stamp")).to_have_text("Not valid")
    phone.shows("Continues: ")
    expect(phone.page.locator(".verdict")).not_to_contain_text("/outcome")
    expect(phone.page.locator(".trail")).to_contain_text("the game ends")
    expect(phone.page.locator("main")).not_to_contain_text("Trust me")
    phone.audit()


def test_text_that_is_no_receipt_gets_an_error_beside_it(phone):
    phone.open("verify").field("Or paste it").fill("{nonsense")
    phone.tap("Verify")
    phone.shows_beside("Or paste it", "JSON")
    phone.was_refused(400)
