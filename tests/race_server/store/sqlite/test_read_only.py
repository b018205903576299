"""A store that is opened for reading sees every acknowledged write, and writes nothing."""

import pytest

from race_server.store import EMPTY, open_store
from race_server.store.base import StoreReadOnly
from tests.race_server.store.sqlite.test_file import start_writer
from tests.support.stores import add, listening


def files(folder):
    return {x.name: (x.read_bytes(), x.stat().st_mtime_ns) for x in folder.iterdir()}


@pytest.mark.parametrize("left_by", ["a stop", "a kill", "a copy without the -shm file"])
async def test_it_reads_everything_and_changes_no_file(tmp_path, left_by):
    writer = await start_writer(tmp_path, "a", 30 if left_by == "a stop" else 10_000)
    await writer.stdout.readuntil(b"\n30")
    if left_by != "a stop":
        writer.kill()
    await writer.communicate()
    if "-shm" in left_by:
        (tmp_path / "skippy.db-shm").unlink()
    before = files(tmp_path)
    assert ("skippy.db-wal" in before) == (left_by != "a stop")

    store = await open_store(data=tmp_path, read_only=True)
    assert [name async for name in store.log_names()] == ["a"]
    assert (await store.read("a")).entries[:30] == [b"a:%d" % n for n in range(30)]
    assert isinstance(await add(store, "b", EMPTY, b"1"), StoreReadOnly)
    await store.close()
    assert files(tmp_path) == before


async def test_it_follows_servers_that_start_and_stop_meanwhile(tmp_path, opened):
    folder = tmp_path / "data"
    store = await opened(data=folder, read_only=True)
    next_notification = await listening(store)
    assert await store.heads(["a"]) == [EMPTY] and not folder.exists()
    for total in (100, 200):
        writer = await start_writer(folder, "a", 100)
        async for line in writer.stdout:
            assert (await store.heads(["a"]))[0].length >= int(line)
        assert await writer.wait() == 0
        assert len((await store.read("a")).entries) == total
    assert await next_notification() in (["a"], None)
