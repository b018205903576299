"""Stores one evening in every format of a release, with what it must open to."""

import json
import shutil
import tempfile
from contextlib import closing
from pathlib import Path

import apsw

from race_server.admin.backup import back_up
from race_server.runtime.server_log import DATA_FORMAT
from tests.promises import evening, own_files, redis_dump
from tests.support.club import Club, skip_to_noon
from tests.support.redis_server import RedisServer
from tests.support.server import SkippingClock, running
from tests.support.sharing import share_command

FOLDER = Path(__file__).parents[1] / "data" / "formats"
# These fields of a reply follow from the request, the time or today's rules, and are not stored.
_NOT_STORED = ("id", "now", "version", "may", "order", "notes")


async def make():
    folder = FOLDER / f"v{DATA_FORMAT}"
    if folder.exists():
        raise SystemExit(f"{folder} is made once: a new format needs a new DATA_FORMAT")
    with tempfile.TemporaryDirectory() as name:
        scratch, made = Path(name), Path(name) / "made"
        (made / "on-redis").mkdir(parents=True)
        await _on_sqlite(made, scratch)
        await _on_redis(made / "on-redis", scratch)
        own_files.fill_terminal(made, FOLDER / "v1" / "profiles" / "default.json")
        _write(made / "terminal.json", own_files.read_terminal(made))
        async with running({"data": scratch / "site"}) as server:
            _write(made / "browser.json", await own_files.fill_browser(server.url))
        shutil.copytree(made, folder)


async def _on_sqlite(folder, scratch):
    async def keep(club):
        await back_up(club.store, folder / "backup.gz", lambda *_: None)
        with closing(apsw.Connection(str(scratch / "data" / "skippy.db"))) as db:
            db.execute("VACUUM INTO ?", (str(folder / "skippy.db"),))

    record = await _store_evening({"data": scratch / "data"}, folder, scratch / "archive", keep)
    (folder / "record.jsonl").write_text(record, encoding="utf-8")


async def _on_redis(folder, scratch):
    """An evening of its own, so that the keys are those that a server leaves, not a restore."""

    async def keep(_):
        redis_dump.dump(redis.client, folder / "redis.jsonl")

    with RedisServer(scratch / "redis") as redis:
        await _store_evening({"redis": redis.url}, folder, scratch / "redis-archive", keep)


async def _store_evening(store, folder, archive, keep):
    """`keep` copies the store, which is then read back. Gives a match's record."""
    clock, options = SkippingClock(), store | {"archive": str(archive)}
    skip_to_noon(clock)
    async with Club(options, clock) as club:
        await club.add_node(share_command=share_command())
        codes, record = await evening.play(club)
    async with Club(options, clock) as club:
        await club.add_node()
        await keep(club)
        shutil.copytree(archive, folder / "archive")
        expected = {"now": clock(), "codes": codes}
        expected["opens_to"] = _stored_facts(await evening.read_back(club, codes))
    _write(folder / "expected.json", expected)
    return record


def _stored_facts(value):
    """Pages without what a later release may reword: a sentence keeps its key and its values."""
    if isinstance(value, dict):
        left_out = (*_NOT_STORED, "text") if "key" in value else _NOT_STORED
        return {name: _stored_facts(x) for name, x in value.items() if name not in left_out}
    return [*map(_stored_facts, value)] if isinstance(value, list | tuple) else value


def versions(first):
    """The formats to test. Today's gets its folder from `python -m tests.promises`."""
    return range(first, DATA_FORMAT + 1)


def _write(file, value):
    file.write_text(json.dumps(value, indent=1) + "\n", encoding="utf-8")


def read(file):
    return json.loads(file.read_text(encoding="utf-8"))
