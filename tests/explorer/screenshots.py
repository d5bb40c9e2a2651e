"""Takes the README's two pictures: `python -m tests.explorer.screenshots`."""

from base64 import b64encode
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.explorer.browsing import PHONE, Device, chromium
from tests.serving import serving
from tests.support import COC, ROOT

IMAGES = ROOT / "docs/images"


def front_page(desktop):
    desktop.open().shows("The proof")


def auction(phone):
    phone.open("auction")
    for field, name in zip(phone.field("Name").all(), ("John", "Kyle"), strict=True):
        field.fill(name)
    phone.field("First to nominate").select_option(label="First player")
    for label in ("Start the auction", "Nominate Fuel Dump", "Raise to 300"):
        phone.tap(label)
    phone.shows("300 bid by Kyle")


def command_dice(phone):
    phone.open("command").tap("Use real dice")
    phone.enter(1, 2, 3, 4, 5)
    phone.tap("Squad with 2")
    phone.field("Unit").fill("Warden Squad")
    phone.tap("Give the order")
    phone.shows("Orders")


def match(phone):
    invitation = phone.create_match(COC, "Real dice", ("John", "Kyle"))
    phone.open(invitation).tap("Take the seat")
    phone.tap("Roll the command dice")
    phone.enter(3, 5, 2, 6, 3)
    phone.shows("Order a squad")


def picture(device, scene):
    scene(device)
    device.page.mouse.move(0, 0)
    device.page.evaluate("scrollTo(0, 0)")
    return device.page.screenshot()


def side_by_side(browser, pictures):
    page = browser.new_page(viewport={"width": 1200, "height": 800})
    images = "".join(f'<img src="data:image/png;base64,{b64encode(each).decode()}">' for each in pictures)
    style = "body{margin:0;display:flex;gap:30px;padding:30px}img{border-radius:18px;box-shadow:0 0 0 5px #39413e}"
    page.set_content(f"<!doctype html><style>{style}</style>{images}")
    return page.screenshot(omit_background=True)


def main():
    IMAGES.mkdir(exist_ok=True)
    with TemporaryDirectory() as folder, serving(Path(folder)) as (url, _), chromium() as browser:
        desktop = Device(browser, url, viewport={"width": 1200, "height": 1060})
        (IMAGES / "desktop.png").write_bytes(picture(desktop, front_page))
        scenes = {auction: "light", command_dice: "dark", match: "light"}
        phones = [
            picture(Device(browser, url, **PHONE | {"color_scheme": tone}), each) for each, tone in scenes.items()
        ]
        (IMAGES / "phones.png").write_bytes(side_by_side(browser, phones))


if __name__ == "__main__":
    main()
