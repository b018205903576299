"""`--share`, through a stand-in for cloudflared, and `deploy/Caddyfile` on a real Caddy."""

import asyncio
import os
import re
import signal
import socket
import sys
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.parse import urlsplit

import pytest

from race_server.app import Config, StartError
from race_server.process import tunnel
from tests.support import cloudflared
from tests.support.caddy import authority, caddy
from tests.support.full_race import finish
from tests.support.needs import need
from tests.support.racing import start_race
from tests.support.redis_server import HOST, free_port
from tests.support.server import ROOT, fetch, running
from tests.support.wire import eventually

ONE_GUESS = "--limit", "address_wrong_codes=1"


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    need("caddy")
    for name, value in cloudflared.install(tmp_path).items():
        monkeypatch.setenv(name, value)


def is_closed(url):
    with socket.socket() as probe:
        return probe.connect_ex((HOST, urlsplit(url).port)) != 0


async def check_visitors_are_told_apart(wires, site):
    """By where they are, whatever they claim. And none of them gets the metrics."""

    async def guess(source, claimed):
        options = {"local_addr": (source, 0), "additional_headers": {"X-Forwarded-For": claimed}}
        front = SimpleNamespace(port=urlsplit(site.url).port, tls=True)
        return (await (await wires(front, **options)).ask("look", match="ZZZZZZ"))["code"]

    with pytest.raises(HTTPError, match="404"):
        await asyncio.to_thread(fetch, f"{site.url}metrics")
    if sys.platform == "linux":  # elsewhere there is only one loopback address
        assert await guess("127.0.0.2", "198.51.100.1") == "not_found"
        assert await guess("127.0.0.2", "198.51.100.2") == "rate_limited"
        assert await guess("127.0.0.3", "127.0.0.2") == "not_found"


@pytest.mark.parametrize("workers", [1, 2])
async def test_a_tunnel_is_used_restarted_and_ends_with_a_killed_server(
    workers, spawn, connect, wires, tmp_path, stand_in
):
    (server,) = await spawn("--data", tmp_path, "--share", "--workers", workers, *ONE_GUESS)
    ada = await connect("Ada", server)
    await eventually(lambda: ada.link("K7QM3X").server != server.url)
    first = SimpleNamespace(url=ada.link("K7QM3X").server)
    await server.says(f"Friends can join at {first.url}")
    assert "█▀▀▀▀▀█" in server.output
    assert first.url.startswith("https://") and fetch(f"{server.url}metrics")
    if workers == 1:
        await check_visitors_are_told_apart(wires, first)

    os.kill(cloudflared.pid_in(tmp_path), signal.SIGKILL)
    old = first.url, server.url
    await eventually(lambda: ada.link("K7QM3X").server not in old)
    second = SimpleNamespace(url=ada.link("K7QM3X").server)
    await server.says(f"Friends can join at {second.url}")
    await eventually(lambda: is_closed(first.url))
    seats = await start_race(ada, await connect("Bo", second))
    await eventually(lambda: seats[1].link.server == second.url)  # each worker looks for itself
    if workers == 1:
        await finish(seats)

    server.kill()
    await eventually(lambda: is_closed(second.url))


async def test_the_users_own_cloudflared_settings_and_blocked_udp_change_nothing(
    stand_in, tmp_path, monkeypatch
):
    (tmp_path / ".cloudflared").mkdir()
    rules = f"ingress:\n  - service: http://{HOST}:{free_port()}\n"
    (tmp_path / ".cloudflared" / "config.yml").write_text(rules)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("TUNNEL_NAME", "work")
    monkeypatch.setenv("TUNNEL_LOGLEVEL", "error")
    cloudflared.set_network(tmp_path, "no udp")
    async with running({"data": tmp_path}, share=True) as server:
        assert await asyncio.to_thread(fetch, f"{server.tunnel.end.url}healthz") == b"ok\n"


async def test_a_lost_tunnel_is_reported_and_an_expired_one_replaced(stand_in, spawn, tmp_path):
    def links():
        return re.findall(r"Friends can join at (\S+)", server.output)

    (server,) = await spawn("--data", tmp_path, "--share")
    await eventually(links)
    cloudflared.set_network(tmp_path, "down")
    await server.says("friends are cut off")
    await server.says("Unable to establish connection")
    cloudflared.set_network(tmp_path, "open")
    await eventually(lambda: len(links()) == 2)
    cloudflared.set_network(tmp_path, "expired")
    await eventually(lambda: len(links()) == 3)
    first, again, new = links()
    assert first == again != new
    assert server.output.count("Unable to establish connection") == 1
    assert await asyncio.to_thread(fetch, f"{new}healthz")


async def test_an_address_that_never_connects_is_not_given_out(tmp_path, monkeypatch):
    (log := tmp_path / "log").write_text(
        "2026-01-01T00:00:00Z INF Requesting new quick Tunnel on trycloudflare.com...\n"
        "2026-01-01T00:00:01Z INF |  https://a-b.trycloudflare.com  |\n"
        '2026-01-01T00:00:02Z ERR Serve tunnel error error="i/o timeout" connIndex=0\n'
        "2026-01-01T00:00:02Z INF Retrying connection in up to 2s connIndex=0\n"
    )
    config = Config(share_command=f"tail -f {log}")
    with tunnel.Tunnel(config) as opening:
        await eventually(lambda: "i/o timeout" in opening.problem)
        monkeypatch.setattr(tunnel, "_OPENING_SECONDS", 0)
        with pytest.raises(StartError, match=r"could not connect.*7844.*It said: Serve tunnel"):
            await opening.opened()


async def test_a_tunnel_that_sends_no_headers_makes_nobody_local(tmp_path, wires):
    command = "sh -c 'echo https://a.test; exec sleep 60'"
    async with running({"data": tmp_path}, share_command=command) as server:
        inner = SimpleNamespace(port=server.tunnel.end.port)
        inner.url = f"http://{HOST}:{inner.port}/"
        await wires(server)
        await wires(inner, origin="https://a.test")
        await wires(inner, additional_headers={"X-Forwarded-For": HOST})
        await wires(server, additional_headers={"X-Forwarded-For": "198.51.100.1"})
        local = [each.caller.quota.local for each in server.gateway.dispatchers.values()]
        assert local == [True, False, False, False]
        with pytest.raises(HTTPError, match="404"):
            await asyncio.to_thread(fetch, f"{inner.url}metrics")


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        (None, "sharing needs cloudflared. Install it with: .*cloudflared"),
        ("absent {port}", "there is no program 'absent'"),
        ("sh 'open", "open quote"),
        ("/bin/sh -c 'echo no way to https://api.a.test/tunnel'", "ended before.*It said: no way"),
    ],
)
async def test_a_tunnel_that_cannot_open_says_why(command, reason, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(StartError, match=reason):
        async with running({"data": tmp_path}, share=True, share_command=command):
            pass


async def test_a_race_through_the_caddyfile(spawn, connect, wires, tmp_path, monkeypatch):
    port = free_port()
    site = SimpleNamespace(url=f"https://{HOST}:{port}/")
    flags = "--public-url", site.url, "--trusted-proxy", HOST, *ONE_GUESS
    (server,) = await spawn("--data", tmp_path, *flags)
    sites = (ROOT / "deploy" / "Caddyfile").read_text()
    sites = sites.replace("site:8420", f"{HOST}:{server.port}")
    monkeypatch.setenv("SSL_CERT_FILE", str(authority(tmp_path)))
    with caddy(tmp_path, sites, port, SKIPPY_DOMAIN=f"{HOST}:{port}"):
        seats = await start_race(await connect("Ada", site), await connect("Bo", site))
        assert seats[0].link.server == site.url
        for ending in ("", ".", ").", "%E2%80%A6", "/,"):
            assert b"<base href=" in fetch(f"{seats[0].link}{ending}")
        await check_visitors_are_told_apart(wires, site)
        await finish(seats)
