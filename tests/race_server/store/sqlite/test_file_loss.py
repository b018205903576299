"""The file is deleted, moved or replaced while stores have it open."""

import asyncio
import shutil
from pathlib import Path
from urllib.error import HTTPError

import pytest

from race_server.store import EMPTY, Head, StoreError, open_store
from tests.conformance import WIN
from tests.race_server.store.sqlite.test_file import meddle, start_writer
from tests.support.server import fetch
from tests.support.stores import add
from tests.support.wire import race

# Each gets the data folder, and another store's file.
MISHAPS = {
    "file deleted": lambda data, _: (data / "skippy.db").unlink(),
    "log deleted": lambda data, _: (data / "skippy.db-wal").unlink(),
    "index deleted": lambda data, _: (data / "skippy.db-shm").unlink(),
    "folder deleted": lambda data, _: shutil.rmtree(data),
    "file moved": lambda data, _: (data / "skippy.db").rename(data.parent / "skippy.db"),
    "file replaced": lambda data, other: other.replace(data / "skippy.db"),
    "file overwritten": lambda data, other: shutil.copyfile(other, data / "skippy.db"),
    "file emptied": lambda data, _: (data / "skippy.db").write_bytes(b""),
}


async def entries_in(folder, log="a"):
    store = await open_store(data=folder)
    try:
        return (await store.read(log)).entries
    finally:
        await store.close()


@pytest.fixture
async def other_file(tmp_path):
    store = await open_store(data=tmp_path / "other")
    await add(store, "a", EMPTY, b"other")
    await store.close()
    return tmp_path / "other" / "skippy.db"


@pytest.mark.parametrize("mishap", MISHAPS)
async def test_no_write_is_acknowledged_afterwards(tmp_path, opened, other_file, mishap):
    data = tmp_path / "data"
    stores = [await opened(data=data) for _ in range(2)]
    head = await add(stores[0], "a", EMPTY, b"1")
    MISHAPS[mishap](data, other_file)
    for store in stores * 2:
        assert "while in use" in str(await add(store, "a", head, b"2"))
        with pytest.raises(StoreError, match="while in use"):
            await store.check()
    for store in stores:
        await store.close()

    if mishap == "file overwritten":
        with pytest.raises(StoreError, match=r"overwritten.*delete .*skippy\.db-wal"):
            await open_store(data=data)
        (data / "skippy.db-wal").unlink()
    if mishap in ("file replaced", "file overwritten"):
        assert await entries_in(data) == [b"other"]
    elif mishap in ("log deleted", "index deleted", "file moved"):
        assert await entries_in(tmp_path if mishap == "file moved" else data) in (
            [b"1"],
            [b"1", b"2"],  # a write that failed may still have been stored
        )
    else:
        assert await entries_in(data) == []


async def test_a_copy_from_earlier_in_the_same_run_is_noticed(tmp_path, opened):
    store = await opened(data=tmp_path)
    earlier = Path(shutil.copy(tmp_path / "skippy.db", tmp_path / "earlier"))
    head = EMPTY
    for _ in range(3):  # enough for a checkpoint
        head = await add(store, "a", head, *[bytes(900)] * 2000)
        assert isinstance(head, Head)
    shutil.copyfile(earlier, tmp_path / "skippy.db")
    assert "overwritten" in str(await add(store, "a", head, b"2"))


async def test_a_vacuum_by_the_operator_is_no_mishap(tmp_path, opened):
    store = await opened(data=tmp_path)
    head = await add(store, "a", EMPTY, b"1")
    for script in ("VACUUM", "PRAGMA wal_checkpoint(TRUNCATE)") * 2:
        meddle(tmp_path, script)
        assert isinstance(head := await add(store, "a", head, b"2"), Head)


async def test_a_process_that_starts_on_the_emptied_folder_keeps_its_writes(tmp_path, opened):
    store = await opened(data=tmp_path)
    head = await add(store, "a", EMPTY, b"1")
    (tmp_path / "skippy.db").unlink()
    assert isinstance(await add(store, "a", head, b"2"), StoreError)
    writer = await start_writer(tmp_path, "new", 10_000)
    await writer.stdout.readuntil(b"\n5")
    writer.kill()
    await writer.communicate()
    assert isinstance(await add(store, "a", head, b"2"), StoreError)
    await store.close()
    assert (await entries_in(tmp_path))[:5] == [b"new:%d" % n for n in range(5)]


async def test_moves_are_refused_until_the_folder_is_back(launch, wires, tmp_path):
    server = await launch({"data": tmp_path / "data"})
    ada = await wires(server)
    code = await race(ada)
    await ada.play(code, WIN[:3])
    (tmp_path / "data").rename(tmp_path / "away")
    await ada.refused("unavailable", "move", match=code, n=4, moves=[WIN[3]])
    with pytest.raises(HTTPError, match="503"):
        await asyncio.to_thread(fetch, f"{server.url}healthz")
    (tmp_path / "away").rename(tmp_path / "data")
    await ada.play(code, WIN[3:5], n=3)
