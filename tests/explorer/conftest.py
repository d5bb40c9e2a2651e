import pytest

from tests.explorer.browsing import DESKTOP, PHONE, Device, chromium


# Playwright runs an event loop in this thread while it is open, so it is closed before any other test needs one.
@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def new_device(browser, server_url):
    """Makes devices. None may log an error, or ask anything of another host."""
    devices = []

    def make(screen=PHONE, url=server_url, **options):
        devices.append(Device(browser, url, **screen, **options))
        return devices[-1]

    yield make
    for device in devices:
        device.context.close()
    for device in devices:
        assert device.errors == []
        assert [address for address in device.requests if not address.startswith(device.url)] == []


@pytest.fixture
def phone(new_device):
    return new_device()


@pytest.fixture(params=[PHONE, DESKTOP], ids=["light phone", "dark desktop"])
def device(new_device, request):
    return new_device(request.param)
