"""One evening, stored in every format of a release, with what it must open to."""

import json
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from msgspec import to_builtins

from race_server.admin.backup import back_up, restore
from race_server.admin.rebuilding import rebuild
from race_server.persistence.server_log import DATA_FORMAT
from race_server.store import open_store
from tests.support.club import Club, finish, skip_to_noon
from tests.support.redis_server import RedisServer
from tests.support.server import SkippingClock

FOLDER = Path(__file__).parents[1] / "data" / "formats"
# These tokens were made up for the fixtures, and open nothing else.
TOKENS = {name: f"the-fixture-token-of-{name}" for name in ("ada", "bo", "phone")}


async def read_back(club, codes):
    """What the stored data says, through a device that was linked to Ada's identity."""
    client = await club.player("Ada", token=TOKENS["phone"])
    running, pages = await client.join(codes["running"]), client.club
    return to_builtins(
        {
            "player": client.player,
            "standings": [
                (row.name, row.kind, row.status, row.home, row.moves, row.time)
                for row in (await client.look(codes["finished"])).standings
            ],
            "running": (running.board.to_json(), [len(x) for x in running.gestures]),
            "leaderboard": await pages.leaderboard(),
            "profile": await pages.profile(),
            "history": await pages.history(),
            "series": await pages.series(codes["series"]),
            "daily": await pages.daily(),
            "daily deal": (await client.request("create", daily=True))["commitment"],
        }
    )


async def make():
    folder = FOLDER / f"v{DATA_FORMAT}"
    if (folder / "expected.json").exists():
        raise SystemExit(f"{folder} is made once: a new format needs a new DATA_FORMAT")
    folder.mkdir(parents=True, exist_ok=True)
    clock = SkippingClock()
    skip_to_noon(clock)
    with tempfile.TemporaryDirectory() as scratch:
        data, copy = Path(scratch) / "data", Path(scratch) / "copy"
        async with Club({"data": data}, clock) as club:
            await club.add_node()
            codes, record = await _evening(club)
            await back_up(club.store, folder / "backup.gz", lambda *_: None)
        now = clock()
        with closing(sqlite3.connect(data / "skippy.db")) as db:
            db.execute("VACUUM INTO ?", (str(folder / "skippy.db"),))
        await _dump_as_redis(folder, Path(scratch) / "redis")
        copy.mkdir()
        shutil.copy(folder / "skippy.db", copy)
        async with Club({"data": copy}, clock) as club:
            await club.add_node()
            expected = {"now": now, "codes": codes, "opens_to": await read_back(club, codes)}
    (folder / "record.jsonl").write_text(record, encoding="utf-8")
    (folder / "expected.json").write_text(json.dumps(expected, indent=1) + "\n", encoding="utf-8")


async def _evening(club):
    ada, bo, phone = [await club.player(x.title(), token=token) for x, token in TOKENS.items()]
    await phone.club.link_device((await ada.club.link_code()).code)
    first = await ada.request("create", rounds=3, countdown=0, goal=26, bots=[5], public=True)
    seats = await club.start(first["match"], ada, bo)
    await seats[1].say("viel Glück 🍀")
    seats[1].play("s-w")
    await seats[1].settled()
    seats[1].undo()
    await club.win(seats[0], seconds=45)
    await finish(seats)
    await club.daily(ada, seconds=240)
    await bo.club.rename("Bob")
    running, _ = await club.start(await ada.create(countdown=0), ada, bo)
    running.play("s-w")
    await running.settled()
    codes = {"finished": first["match"], "series": first["series"], "running": running.code}
    return codes, await ada.record(first["match"])


async def _dump_as_redis(folder, scratch):
    """As the commands that make each key: a DUMP can't be restored on every Redis and Valkey."""
    with RedisServer(scratch) as redis:
        store = await open_store(redis=redis.url)
        await restore(store, folder / "backup.gz", lambda *_: None)
        await rebuild(store, lambda *_: None)
        await store.close()
        lines = (
            json.dumps([_as_text(part) for part in command])
            for key in sorted(redis.client.keys())
            for command in _commands_for(redis.client, key)
        )
        (folder / "redis.jsonl").write_text("".join(f"{x}\n" for x in lines), encoding="utf-8")


def _commands_for(client, key):
    match client.type(key):
        case b"stream":
            return [("XADD", key, id, *sum(x.items(), ())) for id, x in client.xrange(key)]
        case b"zset":
            return [
                ("ZADD", key, repr(n), x) for x, n in client.zrange(key, 0, -1, withscores=True)
            ]
        case b"hash":
            return [("HSET", key, *pair) for pair in client.hgetall(key).items()]
    return [("SET", key, client.get(key))]


def _as_text(part):
    return part if isinstance(part, str) else part.decode("latin-1")


def load_into_redis(folder, client, prefix):
    for line in (folder / "redis.jsonl").read_text(encoding="utf-8").splitlines():
        name, key, *rest = (part.encode("latin-1") for part in json.loads(line))
        client.execute_command(name.decode(), prefix.encode() + key.removeprefix(b"skippy"), *rest)
