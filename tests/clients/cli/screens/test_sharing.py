"""Hosting a race from the terminal for friends elsewhere."""

from tests.conformance import SEED
from tests.support.terminal import terminal


async def test_a_shared_race_has_the_tunnels_link_and_its_qr_code():
    tunnel = "sh -c 'echo https://one.example; exec sleep 300'"
    async with terminal("race", "--seed", SEED, "--share-command", tunnel) as ada:
        await ada.sees("https://one.example/party/", "Anyone with this link")
        await ada.do("c", sees="█▀▀▀▀▀█")
    assert ada.app.farewell == "The shared link has closed with this window."


async def test_a_public_url_is_used_and_a_running_server_cannot_be_shared(monkeypatch):
    monkeypatch.setenv("SKIPPY_PUBLIC_URL", "http://192.168.1.5/skippy")
    async with terminal("race", "--seed", SEED) as ada:
        await ada.sees(
            "http://192.168.1.5/skippy/party/", "this network only", "skippy race --share"
        )
        async with terminal("race", "--share-command", "true", "--profile", "Bo") as bo:
            await bo.closes()
        assert "a server that is not shared is running" in bo.app.failure
