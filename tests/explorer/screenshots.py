"""Takes the README's two pictures: `python -m tests.explorer.screenshots`."""

from base64 import b64encode
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.explorer.browsing import PHONE, RIVAL, ROSTER, Device, chromium
from tests.serving import serving
from tests.support import COC, MAYHEM, ROOT

IMAGES = ROOT / "docs/images"


def front_page(desktop):
    desktop.open().shows("The proof")


def attack(phone):
    phone.save_armies(COC, RIVAL, ROSTER)
    phone.unit("Cinder Stalkers").click()
    phone.unit("Warden Squad").click()
    phone.page.keyboard.type("18")
    phone.shows("All the odds")


def match(phone):
    phone.begin_guided(MAYHEM, "Real dice", ("John", "Kyle"))
    phone.follow_the_bar("John fires")
    with phone.moving():
        phone.volley("Crawler", "Cinder Stalkers", 20)
    for faces in ((6, 4, 5), (3, 5, 2)):
        with phone.moving():
            phone.enter(*faces)
    phone.says("Remove 3 models. Morale test due.")


def comparison(phone):
    phone.save_armies(MAYHEM, RIVAL, ROSTER).open(f"compare/{MAYHEM}").shows("Tap a cell")


def picture(device, scene):
    scene(device)
    device.page.mouse.move(0, 0)
    device.page.evaluate("scrollTo(0, 0)")
    return device.page.screenshot()


def side_by_side(browser, pictures):
    page = browser.new_page(viewport={"width": 1290, "height": 820})
    images = "".join(f'<img src="data:image/png;base64,{b64encode(each).decode()}">' for each in pictures)
    style = "body{margin:0;display:flex;gap:30px;padding:30px}img{border-radius:18px;box-shadow:0 0 0 5px #39413e}"
    page.set_content(f"<!doctype html><style>{style}</style>{images}")
    return page.screenshot(omit_background=True)


def main():
    IMAGES.mkdir(exist_ok=True)
    with TemporaryDirectory() as folder, serving(Path(folder)) as (url, _), chromium() as browser:
        desktop = Device(browser, url, viewport={"width": 1200, "height": 1060})
        (IMAGES / "desktop.png").write_bytes(picture(desktop, front_page))
        scenes = {attack: "light", match: "dark", comparison: "light"}
        phones = [
            picture(Device(browser, url, **PHONE | {"color_scheme": tone}), each) for each, tone in scenes.items()
        ]
        (IMAGES / "phones.png").write_bytes(side_by_side(browser, phones))


if __name__ == "__main__":
    main()
