"""What any release has stored opens whole. The files under `tests/data/formats` never change."""

import asyncio
import json
import secrets
import shutil

import pytest
from redis import Redis

from clients.cli.identity import load_identity
from engine import read_record
from race_server.persistence.server_log import DATA_FORMAT
from tests.promises.formats import FOLDER, TOKENS, load_into_redis, read_back
from tests.support.club import Club
from tests.support.command import skippy


@pytest.fixture(params=range(1, DATA_FORMAT + 1))
def folder(request):
    return FOLDER / f"v{request.param}"


@pytest.fixture
def expected(folder):
    return json.loads((folder / "expected.json").read_text(encoding="utf-8"))


def within(promised, found):
    """`found`, without the fields that later releases have added."""
    if isinstance(promised, dict) and isinstance(found, dict):
        return {name: within(promised[name], found[name]) for name in promised.keys() & found}
    if isinstance(promised, list) and isinstance(found, list | tuple):
        return [*map(within, promised, found), *found[len(promised) :]]
    return found


@pytest.mark.parametrize("source", ["sqlite", "redis", "backup"])
async def test_a_store_opens_to_the_same_pages(source, folder, expected, tmp_path, clock, request):
    options = {"data": tmp_path}
    if source == "sqlite":
        shutil.copy(folder / "skippy.db", tmp_path)
    elif source == "redis":
        options = {"redis": request.getfixturevalue("redis_url"), "prefix": secrets.token_hex(4)}
        with Redis.from_url(options["redis"]) as client:
            load_into_redis(folder, client, options["prefix"])
    else:
        done = await asyncio.to_thread(skippy, "restore", folder / "backup.gz", "--data", tmp_path)
        assert done.status == 0, done.err
    clock.skip((expected["now"] - clock()) / 1000)
    async with Club(options, clock) as club:
        await club.add_node()
        found = await read_back(club, expected["codes"])
    # Version 1 went on showing Bob as Bo. A stored history follows once its index is rebuilt.
    for page in ("series", "history") if source == "backup" else ("series",):
        shown = json.dumps(expected["opens_to"][page])
        expected["opens_to"][page] = json.loads(shown.replace('"Bo"', '"Bob"'))
    assert within(expected["opens_to"], found) == expected["opens_to"]


def test_a_record_verifies_to_the_same_standings(folder, expected):
    finish = read_record((folder / "record.jsonl").read_text(encoding="utf-8")).table.finish
    assert [[x.name, x.status, x.home, x.moves, x.time] for x in finish.standings] == [
        [name, *figures] for name, _, *figures in expected["opens_to"]["standings"]
    ]


def test_a_profile_gives_the_same_token(folder, tmp_path, monkeypatch):
    shutil.copytree(folder / "profiles", tmp_path / "profiles")
    monkeypatch.setenv("SKIPPY_HOME", str(tmp_path))
    assert load_identity() == ("Ada", TOKENS["ada"])
