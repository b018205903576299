"""The files in `deploy/`, on a real nginx."""

import re
import socket
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.parse import urljoin

import pytest

from clients.sdk import Link
from tests.race_server.deployments.test_store_outages import is_unhealthy
from tests.support.full_race import finish, race_through
from tests.support.nginx import balancer, nginx
from tests.support.racing import start_race
from tests.support.redis_server import HOST, RedisServer, free_port, wait_until
from tests.support.redis_setups import self_signed
from tests.support.server import fetch

LETS_ENCRYPT = "/etc/letsencrypt/live/games.example"


async def test_tls_on_another_port_under_a_sub_path(spawn, connect, tmp_path, monkeypatch):
    port, (certificate, key) = free_port(), self_signed(tmp_path)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    site = SimpleNamespace(url=f"https://{HOST}:{port}/skippy/")
    (server,) = await spawn("--data", tmp_path, "--public-url", site.url, "--trusted-proxy", HOST)
    replacements = {
        "listen 443": f"listen {HOST}:{port}",
        f"{HOST}:8420": f"{HOST}:{server.port}",
        f"{LETS_ENCRYPT}/fullchain.pem": certificate,
        f"{LETS_ENCRYPT}/privkey.pem": key,
    }
    with nginx(tmp_path, "nginx-tls.conf", port, replacements):
        # The host is beside the server, and the invitation must still lead through nginx.
        ada = await connect("Ada", server)
        seats = await start_race(ada, await connect("Bo", site))
        link = str(ada.link(seats[0].code))
        assert Link.parse(link).server == site.url
        page = fetch(link).decode()
        base = urljoin(link, re.search('<base href="(.*?)">', page)[1])
        files = re.findall('"(static/[^"]+)"', page)
        assert base == site.url and files and all(fetch(base + file) for file in files)
        with pytest.raises(HTTPError, match="404"):
            fetch(f"{site.url}metrics")
        await finish(seats)


async def test_two_nodes_behind_one_address_and_one_is_killed(spawn, connect, redis_url, tmp_path):
    nodes = await spawn("--redis", redis_url, "--redis-prefix", "balanced", count=2)
    with balancer(tmp_path, *nodes) as site:
        seats = await start_race(await connect("Ada", site), await connect("Bo", site))
        assert all(b"\nskippy_connections 1.0\n" in fetch(f"{node.url}metrics") for node in nodes)
        await race_through(seats, nodes[0].kill)


async def test_probes_in_a_store_outage_do_not_take_the_site_down(spawn, tmp_path):
    with RedisServer(tmp_path) as redis:
        (node,) = await spawn("--redis", redis.url)
        with balancer(tmp_path, node, node) as site:
            redis.kill()
            wait_until(lambda: is_unhealthy(site), "a failing probe")
            assert is_unhealthy(site) and fetch(site.url)


@pytest.mark.parametrize("trusted", [True, False])
async def test_a_forwarded_address_counts_only_from_a_trusted_proxy(
    trusted, spawn, wires, tmp_path
):
    trust = ("--trusted-proxy", HOST) if trusted else ()
    (server,) = await spawn("--data", tmp_path, "--limit", "address_wrong_codes=1", *trust)

    async def guess(site, source, claimed):
        options = {"local_addr": (source, 0), "additional_headers": {"X-Forwarded-For": claimed}}
        return (await (await wires(site, **options)).ask("look", match="ZZZZZZ"))["code"]

    try:
        socket.create_server(("127.0.0.2", 0)).close()
    except OSError:
        pytest.skip("this system has only one loopback address")
    with balancer(tmp_path, server, server) as site:
        assert await guess(site, "127.0.0.2", "198.51.100.1") == "not_found"
        assert await guess(site, "127.0.0.2", "198.51.100.2") == "rate_limited"
        neighbour = await guess(site, "127.0.0.3", "198.51.100.3")
        assert neighbour == ("not_found" if trusted else "rate_limited")
    assert await guess(server, "127.0.0.4", "198.51.100.4") == "not_found"
    assert await guess(server, "127.0.0.4", "198.51.100.5") == "rate_limited"
