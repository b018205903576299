"""The lobby's link and who can open it, as a tunnel comes and goes."""

import os

import pytest
from playwright.async_api import expect

from tests.support.server import ServerProcess

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_an_open_lobby_follows_the_tunnel(visit, program, tmp_path):
    # The test speaks for the tunnel, through a pipe.
    os.mkfifo(pipe := tmp_path / "tunnel")
    tunnel = os.open(pipe, os.O_RDWR)
    os.write(tunnel, b"https://one.example\n")
    with ServerProcess("--data", tmp_path, "--share-command", f"cat {pipe}") as server:
        sid = await program(url=server.url)
        made = await sid.request("create", seed="friday")
        code, party = made["match"], made["party"]
        ada = await visit("Ada", server.url)
        await ada.go(f"m/{code}).")
        seat = await sid.join(code)
        await seat.until(lambda: seat.total == 2)
        await seat.hand_over(next(row.player for row in seat.players if row.name == "Ada"))
        link = ada.page.get_by_label("Invite link")
        await expect(link).to_have_value(f"https://one.example/party/{party}")
        await ada.sees("Anyone with this link can open it.")

        await ada.press("Host tools")
        os.write(tunnel, b"https://192.168.1.5\n")
        await ada.glimpses("The invite link has changed")
        to_send = ada.page.get_by_label("Link for friends")
        await expect(to_send).to_have_value(f"https://192.168.1.5/party/{party}")
        await ada.press("Close")
        await ada.sees("Only people on this network")
        await expect(link).to_have_value(f"https://192.168.1.5/party/{party}")
        assert "192.168.1.5" in await ada.page.get_by_alt_text("QR code").get_attribute("src")

        os.close(tunnel)
        await ada.sees("Only this computer can open this link.")
        await expect(link).to_have_value(f"{server.url}party/{party}")

        await ada.press("Watch instead")
        await ada.sees("You are watching.")
        await ada.go(f"m/{code}?watch).")
        await ada.sees("You are watching.")
