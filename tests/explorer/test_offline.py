"""Installing the page, and using it with no server."""

import shutil

import pytest

from tests.explorer.browsing import ROSTER, expect
from tests.serving import environment, free_port, serving
from tests.support import COC, MAYHEM, ROOT

pytestmark = pytest.mark.browser

KEPT = "async address => Boolean(await caches.match(address, {ignoreVary: true}))"


def wait_until_kept(phone, address):
    for _ in range(200):
        if phone.page.evaluate(KEPT, address):
            return
        phone.page.wait_for_timeout(100)
    pytest.fail(f"{address} was never kept.")


def next_release(folder):
    """This checkout, with another name in its masthead."""
    copy = shutil.copytree(ROOT / "service", folder / "service")
    for name in ("data", "schema", "openapi"):
        (folder / name).symlink_to(ROOT / name)
    index = copy / "umpire/explorer/index.html"
    index.write_text(index.read_text(encoding="utf-8").replace(">Umpire</a>", ">Umpire 2</a>"), encoding="utf-8")
    return copy


def test_a_new_release_replaces_the_page_which_then_opens_with_the_server_gone(new_device, tmp_path):
    port = free_port()
    with serving(tmp_path, port=port) as (url, _):
        phone = new_device(url=url, service_workers="allow")
        page = phone.open(f"army/{COC}").page
        for ruleset in (COC, MAYHEM):
            wait_until_kept(phone, f"v1/rulesets/{ruleset}/conversions")
        manifest = phone.context.new_cdp_session(page).send("Page.getAppManifest")
        assert (manifest["errors"], manifest["manifest"]["scope"]) == ([], f"{url}/")
        phone.choose_file(ROSTER)
        phone.shows("Siege Crawler")

    with serving(tmp_path, port=port, env=environment(PYTHONPATH=str(next_release(tmp_path)))):
        page.reload()
        expect(page.locator(".brand")).to_have_text("Umpire 2")

    phone.open(f"army/{COC}").shows("as it was last checked")
    expect(page.locator(".unit")).to_have_count(6)
    phone.open(f"sheet/{MAYHEM}").shows("Fuel Dump")
    phone.open(f"rules/{MAYHEM}").field("Search").fill("razor")
    expect(page.locator(".card h2").first).to_have_text("Razor Wire")
    phone.open(f"compare/{COC}").shows("needs the server")
    phone.errors[:] = [error for error in phone.errors if "net::ERR_" not in error]


def test_over_plain_http_the_page_works_with_no_service_worker(phone):
    phone.context.add_init_script("delete Navigator.prototype.serviceWorker; delete Crypto.prototype.randomUUID")
    phone.save_armies(COC, ROSTER)
    expect(phone.unit("Marshal")).to_be_visible()
