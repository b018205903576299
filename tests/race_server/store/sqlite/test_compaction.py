"""What is deleted or rewritten leaves the disk, and the file shrinks."""

import asyncio
import contextlib
import random
import subprocess

import apsw
import pytest

from race_server.store import EMPTY, Append, StoreError, open_store
from race_server.store.sqlite import compaction
from tests.race_server.store.sqlite.test_file import meddle, start_writer
from tests.support.stores import add
from tests.support.wire import eventually

NAME = b"Zebediah"


def on_disk(folder):
    """Read by another process, since closing the file here would release the store's locks."""
    return subprocess.check_output(["cat", *folder.iterdir()])


def size(folder):
    return sum(each.stat().st_size for each in folder.iterdir())


def is_sound(folder):
    with contextlib.closing(apsw.Connection(str(folder / "skippy.db"))) as db:
        return db.pragma("integrity_check") == "ok"


async def fill(store, rounds=40):
    rng = random.Random(1)
    heads = {f"match:{rng.getrandbits(24):06x}": EMPTY for _ in range(300)}
    for _ in range(rounds):
        appends = [Append(x, heads[x], [NAME + bytes(rng.randrange(150))]) for x in heads]
        heads = dict(zip(heads, await store.append(appends), strict=True))
    return heads


async def test_a_rewritten_name_leaves_the_disk_beside_another_writer(tmp_path, opened):
    store = await opened(data=tmp_path)
    await fill(store)
    # SQLite seldom leaves a copy of a row behind. Without `secure_delete` it leaves thousands.
    erase = "UPDATE entries SET entry = CAST('Erased' AS BLOB)"
    meddle(tmp_path, f"PRAGMA secure_delete = OFF; {erase}; PRAGMA wal_checkpoint(TRUNCATE)")
    assert NAME in on_disk(tmp_path)

    writer = await start_writer(tmp_path, "a", 300)
    await writer.stdout.readline()
    await store.purge()
    assert await writer.wait() == 0
    assert NAME not in on_disk(tmp_path) and is_sound(tmp_path)
    assert len((await store.read("a")).entries) == 300


async def test_purging_fails_while_a_reader_holds_the_old_pages(tmp_path, opened, monkeypatch):
    store = await opened(data=tmp_path)
    await add(store, "a", EMPTY, NAME)
    monkeypatch.setattr("race_server.store.sqlite.connection.TIMEOUT", 0.05)
    with contextlib.closing(apsw.Connection(str(tmp_path / "skippy.db"))) as reader:
        reader.execute("BEGIN; SELECT * FROM entries").fetchall()
        await store.delete_log("a")
        with pytest.raises(StoreError, match="keeps reading"):
            await store.purge()
    await store.purge()
    assert NAME not in on_disk(tmp_path)


@pytest.mark.parametrize("layout", ["today's", "an older release's"])
async def test_the_file_shrinks_after_deleting_and_trimming(tmp_path, opened, monkeypatch, layout):
    monkeypatch.setattr(compaction, "_SHRINK_DELAY", 0.05)
    store = await open_store(data=tmp_path)
    heads = await fill(store)
    await store.close()
    if layout != "today's":
        meddle(tmp_path, "DROP TABLE stamp; PRAGMA auto_vacuum = NONE; VACUUM")
    full, store = size(tmp_path), await opened(data=tmp_path)
    kept, *others = heads
    await asyncio.gather(*map(store.delete_log, others[::2]))
    await asyncio.gather(*(store.trim(log, heads[log]) for log in others[1::2]))
    await eventually(lambda: size(tmp_path) < full / 3)
    assert len((await store.read(kept)).entries) == 40 and is_sound(tmp_path)


async def test_an_older_file_that_is_in_use_is_shared_as_it_is(tmp_path, opened):
    await (await open_store(data=tmp_path)).close()
    meddle(tmp_path, "PRAGMA auto_vacuum = NONE; VACUUM")
    with contextlib.closing(apsw.Connection(str(tmp_path / "skippy.db"))) as older_server:
        assert older_server.pragma("auto_vacuum") == 0
        store = await opened(data=tmp_path)
        assert await (await start_writer(tmp_path, "a", 3)).wait() == 0
        assert len((await store.read("a")).entries) == 3
        assert older_server.pragma("auto_vacuum") == 0
