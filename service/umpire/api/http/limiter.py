"""Who a client is, and how often it may ask."""

from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from time import monotonic

from umpire.wire.errors import TooMany

MAX_CLIENTS = 20_000


class Limiter:
    """Lets each client do something `count` times in `seconds`, all at once if it likes. A count of 0 is no limit."""

    def __init__(self, count: int, seconds: float, what: str) -> None:
        self._interval = seconds / count if count else 0
        self._seconds = seconds
        self._detail = f"The limit is {count:,} {what} in {seconds:,g} seconds from one address."
        self._paid_until: dict[str, float] = {}

    def take(self, client: str) -> None:
        """Count one more, or raise TooMany."""
        if not self._interval:
            return
        now = monotonic()
        until = max(self._paid_until.get(client, now), now) + self._interval
        # The slack keeps rounding from refusing the last of a burst.
        if (wait := until - now - self._seconds) > 1e-6:
            raise TooMany("RATE_LIMITED", self._detail, wait)
        self._paid_until[client] = until
        if len(self._paid_until) > MAX_CLIENTS:
            busiest = sorted(self._paid_until.items(), key=lambda entry: entry[1])[MAX_CLIENTS // 2 :]
            self._paid_until = dict(busiest)


class Proxies:
    """The proxies whose `X-Forwarded-For` is believed."""

    def __init__(self, networks: Iterable[str]) -> None:
        self._networks = [ip_network(network, strict=False) for network in networks]

    def trusts(self, peer: str) -> bool:
        address = _address(peer)
        return address is not None and any(address in network for network in self._networks)

    def client(self, peer: str, headers: Iterable[tuple[bytes, bytes]]) -> str:
        """The nearest address that is no proxy of ours. An IPv6 client is its /64, which it can roam at will."""
        if not self._networks and ":" not in peer:
            return peer
        address = _address(peer)
        if address is None:
            return peer
        hops = b",".join(value for name, value in headers if name == b"x-forwarded-for").decode("latin-1").split(",")
        while hops and self.trusts(str(address)) and (hop := _address(hops.pop())):
            address = hop
        return str(address) if address.version == 4 else f"{IPv6Address(int(address) >> 64 << 64)}/64"


def _address(text: str) -> IPv4Address | IPv6Address | None:
    text = text.strip()
    # Some load balancers add the port.
    if text.startswith("["):
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:
        text = text.partition(":")[0]
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return (address.ipv4_mapped if isinstance(address, IPv6Address) else None) or address
