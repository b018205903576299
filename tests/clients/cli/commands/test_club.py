import asyncio
import json
from datetime import datetime

import pytest

from clients.cli.profile.identity import load_identity, token_for
from engine.race.settings import DAY
from tests.support.club import Club
from tests.support.command import complaint, skippy


@pytest.fixture
async def club(tmp_path, clock, monkeypatch):
    async with Club({"data": tmp_path / "data"}, clock) as club:
        monkeypatch.setenv("SKIPPY_SERVER", (await club.add_node()).url)
        monkeypatch.setenv("SKIPPY_HOME", str(tmp_path / "home"))
        yield club


@pytest.fixture
async def me(club):
    return await club.player(load_identity(name="Ada").name, token=token_for(club.servers[0].url))


async def printed(*arguments):
    result = await asyncio.to_thread(skippy, *arguments)
    assert result.status == 0, result.err
    return result.out


async def test_a_new_server_says_that_its_boards_are_empty(club):
    assert "Nobody is listed yet" in await printed("leaderboard")
    assert "No finished matches yet" in await printed("history")
    assert "skippy race --daily" in await printed("daily")
    assert "Nobody has played" in await printed("daily", "--archive")
    assert json.loads(await printed("history", "--json")) == {"total": 0, "matches": []}


async def test_a_tournament_is_created_with_its_terms(club, me):
    start = datetime.fromtimestamp(me.now() / 1000 + 7200).replace(second=0, microsecond=0)
    terms = "--heat-size", 6, "--goal", 26, "--start", f"{start:%Y-%m-%d %H:%M}"
    made = await me.tournaments.get(await printed("tournament", "create", "Club night", *terms))
    assert (made.title, made.owner, made.starts_at) == (
        "Club night",
        me.player,
        start.timestamp() * 1000,
    )
    assert (made.heat_size, made.advance, made.settings.goal) == (6, 3, 26)
    link = me.link(made.tournament, "tournament")
    await printed("tournament", "edit", str(link), "--no-start", "--heat-size", 2)
    edited = await me.tournaments.get(made.tournament)
    assert (edited.starts_at, edited.advance, edited.settings) == (None, 1, made.settings)
    refused = await asyncio.to_thread(skippy, "tournament", "create", "Odd", "--advance", 4)
    assert refused.status == 1 and "advance" in refused.err


async def test_tables_tell_namesakes_apart_and_keep_names_as_text(club, me):
    namesake, odd = await club.players("ada", "[/]=1+1")
    await club.settle(namesake, odd, me)
    code = await club.race(namesake, odd, me)
    board = await printed("leaderboard")
    assert f"ada#{namesake.player[:4]}" in board and f"Ada#{me.player[:4]} (you)" in board
    assert "[/]=1+1" in board
    assert "(you)" in await printed("leaderboard", "--limit", 1)
    assert "past the end" in await printed("leaderboard", "--page", 2)
    rows = json.loads(await printed("leaderboard", "--json"))["rows"]
    assert [row["player"] for row in rows] == [namesake.player, odd.player, me.player]
    assert code in await printed("history") and "3/3" in await printed("history")
    assert "Won 49 of 61" in await printed("profile", f"{club.servers[0].url}p/{namesake.player}")
    assert code not in await printed("history", odd.player, "--profile", "stranger")


async def test_the_daily_board_has_a_line_to_share_and_later_a_replay(club, me):
    attempt = await club.daily(me, seconds=130)
    today = await printed("daily")
    assert "won in 2:" in today and attempt.code not in today
    assert "Best whole game: 2:" in await printed("profile")
    day = json.loads(await printed("daily", "--json"))["day"]
    club.clock.skip(DAY)
    assert attempt.code in await printed("daily", day)
    assert day in await printed("daily", "--archive")
    assert "not a date" in complaint(await asyncio.to_thread(skippy, "daily", "friday"))


async def test_a_name_and_an_identity_carry_over(club, me):
    await printed("profile", me.player, "--rename", "Lady Ada")
    other = (await club.player("Bo")).player
    refused = await asyncio.to_thread(skippy, "profile", other, "--rename", "Mallory")
    assert "only yourself" in complaint(refused)
    code = (await printed("link")).strip()
    assert "you are now Lady Ada" in await printed("link", code, "--profile", "laptop")
    assert load_identity().name == load_identity("laptop").name == "Lady Ada"
    assert me.player in await printed("profile", "--profile", "laptop")
    assert "used" in complaint(await asyncio.to_thread(skippy, "link", code, "--profile", "third"))


async def test_reviewing_a_series_names_its_rounds(club, me):
    first = await club.play(await me.create(countdown=0, rounds=2), me, await club.player("Bo"))
    series = (await me.look(first)).origin["ref"]
    for link in (series, str(me.link(series)._replace(kind="series"))):
        said = complaint(await asyncio.to_thread(skippy, "review", link))
        assert "is a series" in said and str(me.link(first)) in said
