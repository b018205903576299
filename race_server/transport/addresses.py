"""Tells where a request comes from: the client's address, and the origin of its page."""

from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from urllib.parse import urlsplit

Network = IPv4Network | IPv6Network


def client_address(
    peer: str, forwarded_for: Sequence[str], proxies: Sequence[Network]
) -> IPv4Address | IPv6Address:
    """The client's address, given the values of `X-Forwarded-For`.

    It is the nearest hop that is no trusted proxy: hops beyond that could have been made up.
    """
    hops = ",".join(forwarded_for).split(",")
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


def origin_allowed(origin: str, host: str, listed: Sequence[str]) -> bool:
    """Whether a page may open the socket: if `host` served it, or if its origin is listed."""
    origin = origin.lower()
    return "*" in listed or origin in listed or origin.partition("://")[2] == host.lower()


def origin_of(url: str) -> str:
    parts = urlsplit(url.lower())
    return f"{parts.scheme}://{parts.netloc}" if parts.netloc else url
