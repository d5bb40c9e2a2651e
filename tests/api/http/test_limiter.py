import pytest

from umpire.api.http import limiter
from umpire.api.http.limiter import Limiter, Proxies
from umpire.wire.errors import TooMany


def test_a_burst_is_allowed_and_then_the_rate(monkeypatch):
    now = [1000.0]
    monkeypatch.setattr(limiter, "monotonic", lambda: now[0])
    six_a_minute = Limiter(6, 60, "requests")
    for _ in range(6):
        six_a_minute.take("a")
    with pytest.raises(TooMany) as refused:
        six_a_minute.take("a")
    assert refused.value.headers == {"retry-after": "10"}
    six_a_minute.take("b")
    now[0] += 10
    six_a_minute.take("a")
    with pytest.raises(TooMany):
        six_a_minute.take("a")


def test_a_crowd_of_new_addresses_does_not_free_a_limited_one(monkeypatch):
    monkeypatch.setattr(limiter, "MAX_CLIENTS", 10)
    two_an_hour = Limiter(2, 3600, "requests")
    for client in ("a", "a", *map(str, range(100))):
        two_an_hour.take(client)
    with pytest.raises(TooMany):
        two_an_hour.take("a")


@pytest.mark.parametrize(
    ("peer", "forwarded", "client"),
    [
        ("203.0.113.9", ["198.51.100.1"], "203.0.113.9"),
        ("10.0.0.1", [], "10.0.0.1"),
        ("10.0.0.1", ["192.0.2.66, 198.51.100.1, 10.0.0.2"], "198.51.100.1"),
        ("10.0.0.1", ["192.0.2.66", "198.51.100.1:4711"], "198.51.100.1"),
        ("10.0.0.1", ['"nonsense'], "10.0.0.1"),
        ("::ffff:10.0.0.1", ["[2001:db8:1:2:3::4]:80"], "2001:db8:1:2::/64"),
        ("2001:db8:1:2::99", [], "2001:db8:1:2::/64"),
    ],
)
def test_the_client_is_the_nearest_address_that_is_no_trusted_proxy(peer, forwarded, client):
    headers = [(b"x-forwarded-for", value.encode()) for value in forwarded]
    assert Proxies(["10.0.0.0/8"]).client(peer, headers) == client
