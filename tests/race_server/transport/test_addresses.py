"""Who counts as being at the server's own computer."""

from ipaddress import ip_network

import pytest

from race_server.transport.addresses import Proxies

PROXIES = Proxies(), Proxies([ip_network("127.0.0.1")])


@pytest.mark.parametrize(
    "header",
    [
        ("X-Forwarded-For", "127.0.0.1"),
        ("X-Forwarded-For", ""),
        ("x-forwarded-proto", "https"),
        ("X-Forwarded-Host", "localhost"),
        ("Forwarded", "for=198.51.100.1"),
        ("X-Real-IP", "198.51.100.1"),
        ("True-Client-IP", "198.51.100.1"),
        ("CF-Connecting-IP", "198.51.100.1"),
        ("Tailscale-Funnel-Request", "?1"),
        ("Via", "1.1 Caddy"),
        ("Host", "games.example"),
        ("Host", "localhost.games.example"),
    ],
)
def test_a_forwarded_request_is_never_local(header):
    assert not any(proxies.visitor("127.0.0.1", 8420, [header]).local for proxies in PROXIES)


@pytest.mark.parametrize("host", ["127.0.0.1:8420", "LOCALHOST", "[::1]:8420", "0.0.0.0:8420"])
def test_a_direct_request_is_local_from_loopback_only(host):
    headers = [("Host", host), ("User-Agent", "forward"), ("Sec-WebSocket-Version", "13")]
    assert all(proxies.visitor("127.0.0.1", 8420, headers).local for proxies in PROXIES)
    assert not Proxies().visitor("192.168.1.5", 8420, headers).local
