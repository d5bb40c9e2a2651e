"""Driving the explorer in Chromium. Playwright is imported late, since a plain test run does not have it."""

import json
import os
import re
import shutil
from contextlib import contextmanager
from copy import copy
from functools import cache
from urllib.parse import urlencode

from tests.support import ROOT

PHONE = {"viewport": {"width": 390, "height": 760}, "color_scheme": "light"}
DESKTOP = {"viewport": {"width": 1280, "height": 800}, "color_scheme": "dark"}
MARKUP = "<img src=x>"
ROSTER = ROOT / "examples/rosters/dune-patrol.ros"
RIVAL = ROOT / "examples/rosters/ash-raiders.ros"
PATIENCE_MS = 20_000

_AXE = ROOT / "tools/explorer/node_modules/axe-core/axe.min.js"
_BROWSERS = ("chromium", "chromium-browser", "google-chrome")
# A script taps faster than the page allows a player to, so each of its taps is dated a second after the last.
_UNHURRIED = """{
    let taps = 0;
    addEventListener("click", (event) => Object.defineProperty(event, "timeStamp", {value: ++taps * 1000}), true);
}"""
_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    program = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _BROWSERS)), None)
    assert program, "Put Chromium on PATH, or name it in CHROMIUM."
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program, args=_QUIET) as browser:
        yield browser


def expect(subject):
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE_MS)
    return expect(subject)


def link(ruleset, operation, input):
    return f"resolve/{ruleset}/{operation}?{urlencode({'input': json.dumps(input)})}"


@cache
def _axe():
    assert _AXE.exists(), "axe-core is missing: run `npm install` in tools/explorer."
    return _AXE.read_text(encoding="utf-8")


class Device:
    """One browser with a storage of its own, which notes whatever goes wrong in it."""

    def __init__(self, browser, url, hasty=False, service_workers="block", **options):
        self.url = url
        self.context = browser.new_context(reduced_motion="reduce", service_workers=service_workers, **options)
        self.context.set_default_timeout(PATIENCE_MS)
        if not hasty:
            self.context.add_init_script(_UNHURRIED)
        self.errors = []
        self.requests = []
        self.questions = []
        self.agrees = True
        self.page = self._new_page()

    def _new_page(self):
        page = self.context.new_page()
        page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("dialog", self._answer)
        return page

    def _answer(self, dialog):
        self.questions.append(dialog.message)
        (dialog.accept if self.agrees else dialog.dismiss)()

    def second_tab(self):
        tab = copy(self)
        tab.page = self._new_page()
        return tab.open(self.page.url)

    def open(self, fragment=""):
        self.page.goto("about:blank")
        self.page.goto(fragment if fragment.startswith("http") else f"{self.url}/#/{fragment}")
        self.page.locator("h1").wait_for()
        return self

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def tap(self, name):
        self.button(name).click()

    def field(self, label):
        return self.page.get_by_label(label, exact=True).filter(visible=True)

    def unfold(self, summary):
        self.page.locator("summary").get_by_text(summary, exact=True).click()

    def throw(self, *faces):
        """Tap in one throw of real dice."""
        pad = self.page.get_by_role("group", name="Real dice")
        expect(pad.locator(".die.empty")).to_have_count(len(faces))
        for face in faces:
            pad.get_by_role("button", name=str(face), exact=True).click()

    def create_match(self, ruleset, dice, names, order="Free", phones="One each"):
        """Returns the invitation, if there is one."""
        self.open(f"match/{ruleset}")
        for label, value in zip(("Your name", "Your opponent", "Points"), (*names, "1000"), strict=True):
            self.field(label).fill(value)
        for label, option in {"Dice": dice, "Order of play": order, "Phones": phones}.items():
            self.field(label).select_option(label=option)
        self.tap("Create the match")
        self.page.locator(".now").wait_for()
        return self.field("Invitation link").input_value() if phones == "One each" else None

    def begin_guided(self, ruleset, dice, names=("Ann", "Bo")):
        """On one shared phone, up to both armies: the first player's is ROSTER, and the second's RIVAL."""
        self.create_match(ruleset, dice, names, order="Guided", phones="One, shared")
        self.follow_the_bar("register an army")
        for _ in names:
            self.register(ROSTER if self.page.locator(".now h1").text_content().startswith(names[0]) else RIVAL)

    def register(self, roster):
        self.choose_file(roster)
        self.shows(": 6 units")
        with self.moving():
            self.page.locator("form").get_by_role("button", name="Register army").click()

    @contextmanager
    def moving(self):
        """Waits until the page shows the move that is made inside."""
        bar = self.page.locator(".now")
        before = bar.get_attribute("data-sequence")
        yield
        expect(bar).not_to_have_attribute("data-sequence", before)

    def follow_the_bar(self, until):
        """Play with no rules: throw 6, 5, 4 and so on, answer no, pass, and otherwise tap the bar's button."""
        page = self.page
        for _ in range(150):
            if until in page.locator(".now").text_content():
                return
            for select in page.locator(".lead-move select:has(option[value='']:checked:text-is('Choose…'))").all():
                select.select_option(index=1)
            for number in page.locator(".lead-move input[aria-required]").all():
                number.fill(number.input_value() or "12")
            if thrown := page.locator(".keys").count() and int(
                re.search(r"\d+", page.locator(".prompt").inner_text())[0]
            ):
                for index in range(thrown):
                    page.locator(".keys button").nth(5 - index % 6).click()
            ways = (page.locator(".prompt .primary, .lot button"), self.button("Pass"), page.locator(".now .button"))
            with self.moving():
                next(way for way in ways if way.count()).first.click()
        raise AssertionError(f"The bar never said {until}.")

    def is_told(self, text):
        expect(self.page.locator(".now p")).to_contain_text(text)

    def choose_action(self, label):
        """Open one of the moves of a match that are allowed but not expected."""
        self.unfold("Other actions")
        self.tap(label)

    def enter(self, *faces):
        self.throw(*faces)
        self.tap("Enter these dice")

    def count(self, counts):
        """Enter a large throw, as how many dice show each face."""
        for face, count in counts.items():
            self.field(f"How many {face}s").fill(str(count))
        self.tap("Enter these dice")

    def choose_file(self, file):
        self.page.locator("input[type=file]").set_input_files(file)

    def save_armies(self, ruleset, *rosters):
        """Ends on the Attack view, with the first as the attacker."""
        self.open(f"attack/{ruleset}")
        for roster in rosters:
            self.choose_file(roster)
            expect(self.page.locator(".armies option:checked", has_text=roster.name)).to_have_count(1)
        return self

    def unit(self, name):
        return self.page.locator(".unit-row", has=self.page.locator(f"strong:text-is('{name}')")).filter(visible=True)

    def volley(self, unit, target, distance):
        """Three taps and a number, none of which needs any scrolling."""
        for name in (unit, target):
            assert self.is_on_screen(self.unit(name))
            self.unit(name).click()
        expect(self.field("Distance")).to_be_focused()
        self.page.keyboard.type(str(distance))
        assert self.is_on_screen(self.page.locator(".averages"))
        assert self.is_on_screen(self.button("Roll"))
        self.tap("Roll")

    def says(self, text):
        expect(self.page.locator(".answer").first).to_have_text(text)

    def is_on_screen(self, locator):
        """All of it can be seen with no scrolling, above the bar of views."""
        expect(locator).to_be_visible()
        box, views = locator.bounding_box(), self.page.locator("nav.views").bounding_box()
        return self.page.evaluate("scrollY") == 0 and box["y"] >= 0 and box["y"] + box["height"] <= views["y"]

    @contextmanager
    def offline(self):
        self.context.set_offline(True)
        yield
        self.context.set_offline(False)
        self.errors[:] = [error for error in self.errors if "net::ERR_" not in error]

    @contextmanager
    def dropping_answers(self, pattern):
        """Requests reach the server, and their answers are lost to the page. Yields a list of them."""
        lost = []

        def drop(route):
            lost.append(route.fetch().json())
            route.abort()

        self.page.route(pattern, drop)
        yield lost
        self.page.unroute(pattern)
        self.errors[:] = [error for error in self.errors if "net::ERR_FAILED" not in error]

    def tile(self, name):
        return self.page.locator(f".tiles dt:text-is('{name}') + dd")

    def shows(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def shows_beside(self, label, text):
        """An error is tied to its field, for the eye and for a screen reader."""
        expect(self.field(label)).to_have_attribute("aria-invalid", "true")
        error = self.field(label).get_attribute("aria-describedby").split()[0]
        expect(self.page.locator(f"#{error}")).to_contain_text(text)

    def was_refused(self, status):
        """Chromium logs each refusal as an error. Those that a test asked for are no fault of the page."""
        logged = [error for error in self.errors if f"status of {status}" in error]
        assert logged
        self.errors[:] = [error for error in self.errors if error not in logged]

    def audit(self):
        """The page fits the screen, has made no markup out of text, and has no serious axe-core finding."""
        expect(self.page.locator("[aria-busy]")).to_have_count(0)  # What is loading is dimmed.
        assert self.page.evaluate("document.documentElement.scrollWidth - innerWidth") <= 0
        assert self.page.locator("main img, dialog img").count() == 0
        self.page.evaluate(_axe())
        found = self.page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")["violations"]
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        assert not serious, [(node["html"], node["failureSummary"]) for each in serious for node in each["nodes"][:3]]
