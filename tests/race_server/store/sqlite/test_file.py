import asyncio
import contextlib
import sys
from pathlib import Path

import apsw
import pytest

from race_server.store import EMPTY, Append, Head, StoreDamaged, StoreError, open_store
from race_server.store.sqlite.connection import ThreadedConnection
from tests.support.stores import add, listening

WRITER = """
import asyncio, sys
from pathlib import Path
from race_server.store import EMPTY, Append, Conflict, common, open_store

common.TIMEOUT = 60

async def write(folder, name, count):
    store, head = await open_store(data=Path(folder)), EMPTY
    for number in range(int(count)):
        while True:
            (head,) = await store.append([Append("a", head, [f"{name}:{number}".encode()])])
            if not isinstance(head, Conflict):
                break
            head = head.missed.head
        print(head.length, flush=True)

asyncio.run(write(*sys.argv[1:]))
"""


def start_writer(folder, name, count):
    command = [sys.executable, "-c", WRITER, folder, name, str(count)]
    root = Path(__file__).parents[4]
    return asyncio.create_subprocess_exec(*command, cwd=root, stdout=asyncio.subprocess.PIPE)


async def test_each_write_is_synced_before_it_counts(tmp_path):
    connection = ThreadedConnection(tmp_path / "skippy.db", writes=True)
    full = 2
    assert await connection.run(lambda db: db.execute("PRAGMA synchronous").fetchone()) == (full,)
    await connection.close()


def meddle(folder, script):
    with contextlib.closing(apsw.Connection(str(folder / "skippy.db"))) as db:
        db.execute(script).fetchall()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


async def test_processes_create_and_share_one_file(tmp_path, opened):
    writers = [await start_writer(tmp_path, name, 40) for name in "abc"]
    assert [await writer.wait() for writer in writers] == [0, 0, 0]
    entries = (await (await opened(data=tmp_path)).read("a")).entries
    for name in (b"a", b"b", b"c"):
        written = [entry for entry in entries if entry.startswith(name)]
        assert written == [b"%s:%d" % (name, number) for number in range(40)]


async def test_a_killed_process_loses_nothing_it_was_told_of(tmp_path, opened):
    writer = await start_writer(tmp_path, "a", 10_000)
    await writer.stdout.readuntil(b"\n30")
    writer.kill()
    confirmed = [30, *map(int, (await writer.communicate())[0].split())]
    (head,) = await (await opened(data=tmp_path)).heads(["a"])
    assert head.length - confirmed[-1] in (0, 1)


async def test_the_default_folder_is_the_users(tmp_path, opened, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    store = await opened()
    (path,) = tmp_path.rglob("skippy-race/skippy.db")
    assert store.description == f"SQLite file {path}"


@pytest.mark.parametrize(
    ("prepare", "message"),
    [
        (lambda folder: (folder / "skippy.db").write_text("notes\n" * 50), "not a database"),
        (lambda folder: meddle(folder, "CREATE TABLE recipes (name)"), "another program"),
    ],
)
async def test_a_foreign_file_is_refused_and_left_alone(tmp_path, prepare, message):
    prepare(tmp_path)
    before = contents(tmp_path)
    with pytest.raises(StoreError, match=message):
        await open_store(data=tmp_path)
    assert contents(tmp_path) == before


async def test_a_newer_file_is_refused_and_left_alone(tmp_path):
    await (await open_store(data=tmp_path)).close()
    meddle(tmp_path, "PRAGMA user_version = 2")
    before = contents(tmp_path)
    with pytest.raises(StoreError, match=r"format 2.*upgrade"):
        await open_store(data=tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("folder", "message"),
    [("file", "it is a file"), ("file/data", "Not a directory"), ("taken", "unable to open")],
)
async def test_a_folder_that_cannot_be_used_is_named(tmp_path, folder, message):
    (tmp_path / "file").touch()
    (tmp_path / "taken" / "skippy.db").mkdir(parents=True)
    with pytest.raises(StoreError, match=f"{folder}.*{message}"):
        await open_store(data=tmp_path / folder)


async def test_replicas_need_redis(tmp_path):
    with pytest.raises(StoreError, match="needs Redis"):
        await open_store(data=tmp_path, replicas=1)


async def test_a_locked_file_fails_writes_but_not_reads(tmp_path, opened, monkeypatch):
    store = await opened(data=tmp_path)
    head = await add(store, "a", EMPTY, b"1")
    monkeypatch.setattr("race_server.store.sqlite.connection.TIMEOUT", 0.05)
    with contextlib.closing(apsw.Connection(str(tmp_path / "skippy.db"))) as db:
        db.execute("BEGIN IMMEDIATE")
        assert "locked" in str(await add(store, "a", head, b"2"))
        with pytest.raises(StoreError, match="locked"):
            await store.check()
        assert (await store.read("a")).entries == [b"1"]
    assert (await add(store, "a", head, b"2")).length == 2


@pytest.mark.parametrize(
    "damage",
    ["DELETE FROM entries", "UPDATE entries SET entry = 5", "UPDATE entries SET mark = 'x'"],
)
async def test_a_damaged_log_fails_alone(tmp_path, opened, damage):
    store = await opened(data=tmp_path)
    await add(store, "bad", EMPTY, b"1", b"2")
    meddle(tmp_path, f"{damage} WHERE position = 1")
    with pytest.raises(StoreError, match="bad is damaged"):
        await store.read("bad")
    outcomes = await store.append([Append(log, EMPTY, [b"x"]) for log in ("bad", "good")])
    assert [type(outcome) for outcome in outcomes] == [StoreDamaged, Head]


async def test_a_listener_that_fell_behind_the_notifications_is_told(tmp_path, opened):
    next_notification = await listening(await opened(data=tmp_path))
    many = "INSERT INTO hints (writer, logs) VALUES ('other', 'a');" * 1001
    meddle(tmp_path, f"BEGIN; {many} COMMIT;")
    assert await next_notification() is None
