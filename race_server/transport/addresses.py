"""Tells where a request comes from: the client's address, and the origin of its page."""

import re
from collections.abc import Iterable, Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

from starlette.requests import Request

Network = IPv4Network | IPv6Network

# The names of headers that proxies and tunnels add, such as Forwarded, X-Real-IP and CF-Ray.
_PROXY_HEADER = re.compile(
    r"forward|(client|real|connecting|originating|remote)-?(ip|addr)"
    r"|^(via$|cdn-loop$|cf-|tailscale-|x-envoy-|x-original-)"
)
_LOOPBACK = re.compile(r"(([\w.-]+\.)?localhost\.?|127[\d.]+|0\.0\.0\.0|\[::1?\])(:\d+)?", re.I)
# Stricter than that: no name here can be made to lead anywhere else.
_OWN_HOST = re.compile(r"(localhost|127(\.\d{1,3}){3}|\[::1\])(:(?P<port>\d{1,5}))?", re.I)


class Visitor(NamedTuple):
    """Who sent a request.

    `forwarded` means that it came through a proxy or a tunnel, trusted or not. `secure` means that
    a trusted proxy or the tunnel took it over HTTPS. `other_host` means that it asked for a host
    other than loopback, which is all that gives away a proxy that adds no header.
    """

    address: IPv4Address | IPv6Address
    forwarded: bool
    secure: bool
    other_host: bool = False
    tunnelled: bool = False

    @property
    def network(self) -> bytes:
        """What limits count by. One IPv6 household has a whole /64 to choose from."""
        return self.address.packed[:8]

    @property
    def local(self) -> bool:
        """Whether they are at the server's own computer."""
        return self.address.is_loopback and not (self.forwarded or self.other_host)


class Proxies(NamedTuple):
    """What stands in front of the server: `trusted` proxies, and any tunnel to `tunnel_port`."""

    trusted: Sequence[Network] = ()
    tunnel_port: int | None = None

    def visitor(self, peer: str, port: int, headers: Iterable[tuple[str, str]]) -> Visitor:
        """The sender of a request from `peer` to our `port`."""
        values: dict[str, list[str]] = {}
        for name, value in headers:
            values.setdefault(name.lower(), []).append(value)
        hops = values.get("x-forwarded-for", [])
        address = _parse(peer) or IPv4Address(0)
        # A tunnel that is set up elsewhere may lead to the main port instead of its own.
        if self.tunnel_port and (port == self.tunnel_port or (hops and address.is_loopback)):
            # The tunnel adds the last hop. The visitor may have written the others.
            address = _parse(",".join(hops).rpartition(",")[2]) or address
            return Visitor(address, forwarded=True, secure=True, tunnelled=True)
        forwarded = any(map(_PROXY_HEADER.search, values))
        other_host = not all(map(_LOOPBACK.fullmatch, values.get("host", ())))
        is_proxy = any(address in network for network in self.trusted)
        secure = is_proxy and values.get("x-forwarded-proto", [])[-1:] == ["https"]
        return Visitor(client_address(peer, hops, self.trusted), forwarded, secure, other_host)

    def visitor_of(self, request: Request) -> Visitor:
        peer, (_, port) = request.client.host if request.client else "", request.scope["server"]
        return self.visitor(peer, port, request.headers.items())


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


def is_own_address(hosts: Sequence[str], origins: Sequence[str], port: int) -> bool:
    """Whether a handshake is for our loopback `port`, and from no page but one served there.

    An origin that `origin_allowed` lets in is not enough: its pages are somebody else's.
    """
    own = _OWN_HOST.fullmatch(hosts[0]) if len(hosts) == 1 else None
    if own is None or int(own["port"] or 80) != port:
        return False
    return all(origin.lower() == f"http://{own[0].lower()}" for origin in origins)


def origin_of(url: str) -> str:
    parts = urlsplit(url.lower())
    return f"{parts.scheme}://{parts.netloc}" if parts.netloc else url
