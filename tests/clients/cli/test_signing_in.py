"""Which token each server gets, and the commands for devices."""

import asyncio
import json
import re

import pytest

from clients.cli.profile.identity import load_identity
from clients.cli.profile.signing_in import signed_in
from clients.sdk import SkippyError
from tests.support.club import Club
from tests.support.command import skippy


@pytest.fixture
async def clubs(tmp_path, clock, monkeypatch):
    """Two people's servers."""
    monkeypatch.setenv("SKIPPY_HOME", str(tmp_path))
    async with (
        Club({"data": tmp_path / "a"}, clock) as a,
        Club({"data": tmp_path / "b"}, clock) as b,
    ):
        await a.add_node()
        await b.add_node()
        yield a, b


async def token_at(url, profile=None, confirm=None):
    async with signed_in(url, profile, confirm) as client:
        return client.token


async def test_a_server_gets_its_own_token_and_an_old_one_only_where_it_belongs(clubs, tmp_path):
    played, new = (club.servers[0].url for club in clubs)
    tokens = [
        await token_at(url) for url in (played, new, played.replace("127.0.0.1", "localhost"))
    ]
    assert tokens[0] == tokens[2] != tokens[1] and load_identity().token not in tokens

    for profile in "script", "no", "yes", "linked":
        saved = {"name": "Ada", "token": "linked" if profile == "linked" else "old"}
        (tmp_path / "profiles" / f"{profile}.json").write_text(json.dumps(saved))
    ada, phone = [await clubs[0].player("Ada", token=token) for token in ("old", "linked")]
    await clubs[0].race(ada, await clubs[0].player("Bo"))
    await phone.club.link_device((await ada.club.link_code()).code)
    asked = []

    async def answer(question):
        asked.append(question)
        return len(asked) == 2

    assert await token_at(played, "script") == await token_at(played, "no", answer) == "old"
    assert await token_at(played, "linked") == "linked"
    assert "old" != await token_at(new, "script") == await token_at(new, "script")
    assert "old" != await token_at(new, "no", answer) == await token_at(new, "no", answer)
    assert await token_at(new, "yes", answer) == "old"
    assert len(asked) == 2 and new in asked[0]


async def test_a_script_gives_no_old_token_on_a_remote_servers_word(clubs, tmp_path, monkeypatch):
    monkeypatch.setattr("clients.cli.profile.signing_in.is_loopback", lambda _: False)
    (tmp_path / "profiles").mkdir()
    (tmp_path / "profiles" / "old.json").write_text(json.dumps({"name": "Ada", "token": "old"}))
    club = clubs[0]
    await club.race(await club.player("Ada", token="old"), await club.player("Bo"))

    async def yes(_):
        return True

    with pytest.raises(SkippyError, match="once in a terminal"):
        await token_at(club.servers[0].url, "old")
    assert await token_at(club.servers[0].url, "old", yes) == "old"
    assert await token_at(club.servers[0].url, "old") == "old"


async def test_commands_recover_a_profile_and_find_the_way_back(clubs):
    club, url = clubs[0], clubs[0].servers[0].url

    async def run(profile, *arguments):
        done = await asyncio.to_thread(skippy, *arguments, "--profile", profile, "--server", url)
        assert done.status == 0, done.err
        return done

    await club.race(
        await club.player("Bo", token=await token_at(url, "Bo")), await club.player("Cy")
    )
    linked = await run("Bo", "link", (await run("Ada", "recovery-key")).out)
    assert "stops being Bo, with 1 game" in linked.err and "now Ada" in linked.out
    await run("Ada", "profile", "--rename", "Countess")
    listed = (await run("Bo", "devices")).out
    assert load_identity("Bo").name == "Countess" and "would be Bo" in listed
    device = re.search(r"(\w+) +Terminal, \w+, this one", listed)[1]
    assert "This device is Bo" in (await run("Bo", "devices", "--unlink", device)).out
