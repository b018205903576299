"""Where a connection comes from, and what one address may use."""

from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from urllib.parse import urlsplit

from websockets.datastructures import Headers

from race_server.support.limits import Limits
from race_server.transport.token_bucket import TokenBucket

Network = IPv4Network | IPv6Network

_MINUTE = 60_000


def client_address(
    peer: str, headers: Headers, proxies: Sequence[Network]
) -> IPv4Address | IPv6Address:
    """The nearest hop that is no trusted proxy. Hops beyond it could have been made up."""
    hops = ",".join(headers.get_all("X-Forwarded-For")).split(",")
    address = _parse(peer) or IPv4Address(0)
    while hops and any(address in network for network in proxies):
        forwarded = _parse(hops.pop())
        if forwarded is None:
            break
        address = forwarded
    return address


def _parse(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text.strip())
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address


def origin_allowed(headers: Headers, origins: Sequence[str]) -> bool:
    """A page may open the socket if this server served it, or if its origin is listed."""
    hosts = [host.lower() for host in headers.get_all("Host")]
    return "*" in origins or all(
        origin.lower() in origins or origin.lower().partition("://")[2] in hosts
        for origin in headers.get_all("Origin")
    )


def origin_of(url: str) -> str:
    parts = urlsplit(url.lower())
    return f"{parts.scheme}://{parts.netloc}" if parts.netloc else url


class AddressQuota:
    """Everyone at one address. On the server's own machine only wrong codes are limited."""

    def __init__(self, local: bool, limits: Limits, now: int) -> None:
        self.local = local
        self.connections = 0
        self.matches = TokenBucket(limits.address_matches, _MINUTE, limits.address_matches, now)
        wrong_codes = limits.address_wrong_codes
        self.wrong_codes = TokenBucket(wrong_codes, _MINUTE, wrong_codes, now)


class AddressQuotas:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._known: dict[bytes, AddressQuota] = {}

    def at(self, address: IPv4Address | IPv6Address, now: int) -> AddressQuota:
        # One IPv6 household has a whole /64 to choose from.
        key = address.packed[:8]
        if key not in self._known:
            self._known[key] = AddressQuota(address.is_loopback, self._limits, now)
        return self._known[key]

    def forget_absent(self, now: int) -> None:
        self._known = {
            key: visitor
            for key, visitor in self._known.items()
            if visitor.connections
            or not (visitor.matches.is_full(now) and visitor.wrong_codes.is_full(now))
        }
