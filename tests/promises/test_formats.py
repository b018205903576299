"""What any release has stored opens whole. The files under `tests/data/formats` never change."""

import asyncio
import json
import secrets
import shutil

import pytest
from redis import Redis

from clients.cli.profile.identity import load_identity
from engine import read_record
from race_server.store import EMPTY
from race_server.store.base import PENDING_JOBS
from tests.promises import redis_dump
from tests.promises.evening import TOKENS, read_back
from tests.promises.formats import FOLDER, read, versions
from tests.promises.own_files import read_terminal
from tests.support.club import Club
from tests.support.command import skippy
from tests.support.wire import eventually


@pytest.fixture(params=versions(1))
def folder(request):
    return FOLDER / f"v{request.param}"


@pytest.fixture
def expected(folder):
    return read(folder / "expected.json")


def within(promised, found):
    """`found`, without the fields that later releases have added."""
    if isinstance(promised, dict) and isinstance(found, dict):
        return {name: within(promised[name], found[name]) for name in promised.keys() & found}
    if isinstance(promised, list) and isinstance(found, list | tuple):
        return [*map(within, promised, found), *found[len(promised) :]]
    return found


@pytest.mark.parametrize("source", ["sqlite", "redis", "backup"])
async def test_a_store_opens_to_the_same_pages(source, folder, tmp_path, clock, request):
    if source == "redis" and (folder / "on-redis").exists():
        folder /= "on-redis"
    expected, options = read(folder / "expected.json"), {"data": tmp_path}
    if source == "sqlite":
        shutil.copy(folder / "skippy.db", tmp_path)
    elif source == "redis":
        options = {"redis": request.getfixturevalue("redis_url"), "prefix": secrets.token_hex(4)}
        with Redis.from_url(options["redis"]) as client:
            redis_dump.load(folder / "redis.jsonl", client, options["prefix"])
    else:
        done = await asyncio.to_thread(skippy, "restore", folder / "backup.gz", "--data", tmp_path)
        assert done.status == 0, done.err
    if source != "backup" and (folder / "archive").exists():
        options["archive"] = str(shutil.copytree(folder / "archive", tmp_path / "archive"))
    clock.skip((expected["now"] - clock()) / 1000)
    async with Club(options, clock) as club:
        await club.add_node()
        await upgraded(club)
        found = await read_back(club, expected["codes"])
        # Earlier releases listed provisional ratings, which are now only on profiles.
        board, pages = expected["opens_to"]["leaderboard"], (await club.player("Reader")).club
        for row in board["rows"]:
            assert (await pages.profile(row["player"])).rating == row["rating"]
    if board["rows"] and all(row["provisional"] for row in board["rows"]):
        board.update(total=0, rows=[], you=None)
        expected["opens_to"]["profile"]["place"] = None
    # A tournament's `version` promises only to differ after a change.
    for page in expected["opens_to"].keys() & {"tournament", "sign-up"}:
        expected["opens_to"][page].pop("version", None)
    # Version 1 went on showing Bob as Bo.
    for page in ("series", "history"):
        shown = json.dumps(expected["opens_to"][page])
        expected["opens_to"][page] = json.loads(shown.replace('"Bo"', '"Bob"'))
    assert within(expected["opens_to"], found) == expected["opens_to"]


async def upgraded(club):
    async def nothing_is_pending():
        return not await club.store.count(PENDING_JOBS)

    await eventually(nothing_is_pending)


async def test_an_upgrade_leaves_queries_nothing_to_write(tmp_path, clock):
    expected = read(FOLDER / "v1" / "expected.json")
    series = expected["codes"]["series"]
    shutil.copy(FOLDER / "v1" / "skippy.db", tmp_path)
    clock.skip((expected["now"] - clock()) / 1000)
    async with Club({"data": tmp_path}, clock) as club:
        await club.add_node()
        await upgraded(club)
        assert await club.store.heads([f"party:{series}"]) != [EMPTY]


def test_a_record_verifies_to_the_same_standings(folder, expected):
    finish = read_record((folder / "record.jsonl").read_text(encoding="utf-8")).info.finish
    assert [[x.name, x.status, x.home, x.moves, x.time] for x in finish.standings] == [
        [name, *figures] for name, _, *figures in expected["opens_to"]["standings"]
    ]


@pytest.mark.parametrize("version", versions(3))
def test_a_record_with_a_handicap_and_a_rewind_verifies_to_the_same_standings(version):
    week = read(FOLDER / f"v{version}" / "expected.json")["opens_to"]["week"]
    fields = "player", "status", "place", "home", "moves", "time", "penalty"
    verified = read_record(week["record"]).info.finish.standings
    assert [[getattr(row, name) for name in fields] for row in verified] == [
        [row[name] for name in fields] for row in week["helped"]["standings"]
    ]


def test_a_profile_of_version_1_gives_the_same_token(tmp_path, monkeypatch):
    shutil.copytree(FOLDER / "v1" / "profiles", tmp_path / "profiles")
    monkeypatch.setenv("SKIPPY_HOME", str(tmp_path))
    assert load_identity() == ("Ada", TOKENS["ada"])


@pytest.mark.parametrize("version", versions(2))
def test_a_terminals_files_open_to_the_same_tokens_and_games(version, tmp_path):
    home = shutil.copytree(FOLDER / f"v{version}", tmp_path / "home")
    promised = read(home / "terminal.json")
    assert within(promised, read_terminal(home)) == promised
