"""Being recognised at a tunnel's address, with a terminal at each end."""

import pytest

from clients.cli.screens.ui import recognition_desk
from clients.sdk import Client
from tests.conformance import SEED, WIN
from tests.support.sharing import share_command, tunnel_of
from tests.support.terminal import terminal

SHARED = "--share-command", share_command()


@pytest.fixture(autouse=True)
def _quick_reader(monkeypatch):
    monkeypatch.setattr(recognition_desk, "READING_SECONDS", 0)


async def left_by_bo(ada, *, racing):
    """The link through the tunnel to Ada's party, which Bo has been in."""
    await ada.sees("https://one.example/party/")
    code, tunnel = ada.find(r"(?<=/party/)\w+"), tunnel_of(ada.app.session.hosted)
    async with Client(tunnel.url, name="Bo") as bo:
        seat = await bo.join((await bo.parties.get(code)).match)
        if racing:
            await ada.do("s")
            await seat.until(lambda: seat.phase == "racing")
            await bo.request("move", match=seat.code, n=1, moves=[WIN[0]])
    await ada.until(lambda: not ada.app.session.guests - 1)
    return f"{tunnel.url}party/{code}", bo.player


async def test_a_namesake_is_asked_and_confirmed_in_mid_race():
    async with terminal("race", "--seed", SEED, "--countdown", "0", *SHARED) as ada:
        link, player = await left_by_bo(ada, racing=True)
        async with terminal("join", link, "--profile", "Bo") as bo:
            await bo.sees("Bo has played with this group before.")
            await bo.do("y", sees="Tell them your number")
            await ada.sees("says that they are Bo", bo.find(r"\d{4}"), "in the race", "Terminal")
            await ada.do("y", "n", "ctrl+y")
            await bo.until(lambda: getattr(bo.app.screen, "STAGE", "") == "racing")
            you = bo.app.screen.match.you
            assert (you.player, you.moves) == (player, 1)
            await ada.until(lambda: "says that they are" not in ada.text)


async def test_someone_of_another_name_asks_by_a_key_and_the_party_is_shared_again():
    async with terminal("race", "--seed", SEED, *SHARED) as ada:
        link, player = await left_by_bo(ada, racing=False)
        async with terminal("join", link, "--profile", "Laptop") as bo:
            await bo.sees("Played with this group before?")
            for answer in "ctrl+n", "ctrl+y":
                await bo.do("ctrl+r", sees="Which one are you?")
                await bo.do("1", sees="Tell them your number")
                await ada.sees(bo.find(r"\d{4}"))
                await ada.do(answer)
                if answer == "ctrl+n":
                    await bo.sees("did not confirm")
                    await bo.do("enter", sees="Played with this group before?")
            await bo.until(lambda: getattr(bo.app.screen, "STAGE", "") == "lobby")
            assert bo.app.screen.match.you.player == player
            await ada.until(lambda: "Laptop" not in ada.text)
    code, again = link.rpartition("/")[2], ("--share-command", share_command("https://two.example"))
    async with terminal("race", "--seed", SEED, *again) as ada:
        await ada.sees(f"https://two.example/party/{code}", f"skippy join {code} --share")
    async with terminal("join", code, *again) as ada:
        await ada.sees(f"Invite  https://two.example/party/{code}")
        await ada.app.screen.match.lock()
        locked = f"{tunnel_of(ada.app.session.hosted).url}party/{code}"
        async with terminal("join", locked, "--profile", "Tablet") as bo:
            await bo.sees("The host has locked")
            await bo.do("ctrl+r")
            await bo.answer("bo", sees="Tell them your number")
            await ada.sees('typed "bo"')
            await ada.do("ctrl+y")
            await bo.until(lambda: getattr(bo.app.screen, "STAGE", "") == "lobby")
            assert bo.app.screen.match.you.player == player


async def test_an_entrant_gets_their_entry_back_on_the_tournaments_page(launch):
    server = await launch(share_command=share_command())
    async with Client(server.url, name="Ada") as ada:
        cup, tunnel = await ada.tournaments.create("Cup"), tunnel_of(server)
        async with Client(tunnel.url, name="Bo") as bo:
            await bo.tournaments.enter(cup.code)
        party = await ada.parties.follow(cup.code)
        await party.until(lambda: [x.connected for x in party.state.members] == [True, False])
        asked = await ada.recognition.follow()
        async with terminal("join", f"{tunnel.url}t/{cup.code}", "--profile", "Laptop") as laptop:
            await laptop.sees("Played with this group before?")
            await laptop.do("ctrl+r", sees="Which one are you?")
            await laptop.do("1", sees="Tell them your number")
            await asked.until(lambda: asked.waiting)
            await ada.recognition.confirm(asked.waiting[0].request)
            await laptop.sees("Bo (you)", "x withdraw")
            await party.until(lambda: all(x.connected for x in party.state.members))
