"""Moving a log loses nothing, wherever it stops and whatever happens to the log meanwhile."""

import pytest

from race_server.store import EMPTY, Append, open_store
from race_server.store.archive import ArchiveError, CopyMissing, NoArchive
from race_server.store.archive.archiver import move_to_archive
from race_server.store.archive.bucket import Bucket
from race_server.store.archive.rewriting import rewrite_log
from race_server.store.archive.store import is_archived, with_archive
from race_server.store.raw_logs import read_whole

LOG = "match:ABC"


class Log:
    """A log, with what it should hold."""

    def __init__(self, live, folder):
        self.live, self.folder, self.entries, self.head = live, folder, [], EMPTY

    @property
    def store(self):
        """As a node that has just started has it."""
        return with_archive(self.live, str(self.folder))

    @property
    def files(self):
        return list(self.folder.rglob("*.gz"))

    async def grow(self, count=1):
        new = [b"%d" % number for number in range(len(self.entries), len(self.entries) + count)]
        (self.head,) = await self.live.append([Append(LOG, self.head, new)])
        self.entries += new

    async def move(self):
        return await move_to_archive(self.live, self.store.files, LOG)

    async def check(self):
        assert await read_whole(self.store, LOG) == (self.entries, self.head, False)


@pytest.fixture
async def log(store_options, tmp_path):
    live = await open_store(**store_options)
    yield Log(live, tmp_path / "archive")
    await live.close()


def before(patch, owner, name, interruption):
    """Run `interruption` just before the next call of a method."""
    method = getattr(owner, name)

    async def interrupted(*arguments):
        patch.setattr(owner, name, method)
        await interruption()
        return await method(*arguments)

    patch.setattr(owner, name, interrupted)


async def test_a_reader_notices_no_move(log):
    for count in (150, 1, 1200):
        await log.grow(count)
    pages = [await log.store.read(LOG, EMPTY, limit) for limit in (100, 151, 1351, 2000)]
    assert await log.move() and not await log.move()
    assert [await log.store.read(LOG, EMPTY, limit) for limit in (100, 151, 1351, 2000)] == pages
    assert (await log.store.read(LOG, pages[0].head, 51)).head == pages[1].head
    assert await log.store.read(LOG, pages[0].head._replace(mark=0)) is None
    with pytest.raises(NoArchive, match="--archive"):
        await with_archive(log.live, None).delete_log(LOG)
    await log.store.delete_log(LOG)
    assert log.files == [] and await log.live.heads([LOG]) == [EMPTY]


async def test_a_crash_an_append_or_another_node_at_each_step(log, monkeypatch):
    async def crash():
        raise SystemError

    async def overtake():
        await log.grow()
        assert await log.move()

    steps = [(Bucket, "put"), (log.live, "trim"), (Bucket, "paths"), (Bucket, "delete")]
    await log.grow()
    await log.move()
    for owner, name in steps:
        for interruption in (crash, log.grow, log.move, overtake):
            await log.grow()
            before(monkeypatch, owner, name, interruption)
            if interruption is crash:
                with pytest.raises(SystemError):
                    await log.move()
            else:
                await log.move()
            await log.check()
    await log.grow()
    assert await log.move() and len(log.files) == 1

    await log.grow()
    before(monkeypatch, Bucket, "put", lambda: log.store.delete_log(LOG))
    assert not await log.move() and log.files == []


async def test_a_copy_that_does_not_read_back_is_not_trusted(log, monkeypatch):
    await log.grow(50)
    put = Bucket.put
    with monkeypatch.context() as patch:
        patch.setattr(Bucket, "put", lambda self, path, content: put(self, path, content[:-1]))
        with pytest.raises(ArchiveError, match="did not give"):
            await log.move()
    assert not await is_archived(log.live, LOG)

    # A reader that has seen the older head finds the newer copy.
    await log.move()
    older = log.head
    await log.grow()
    await log.move()
    assert (await log.store.files.load(LOG, older)).head == log.head
    (file,) = log.files
    file.write_bytes(file.read_bytes()[:40])
    with pytest.raises(CopyMissing, match=file.name):
        await log.check()


@pytest.mark.parametrize("change", ["deleted", "rewritten", "deleted with a damaged file"])
async def test_a_store_deletes_all_its_own_files_and_none_of_anothers(
    log, tmp_path, monkeypatch, change
):
    other = Log(await open_store(data=tmp_path / "restored"), log.folder)
    await other.grow(3)
    await other.move()
    theirs = other.files
    await log.grow(3)
    await log.move()
    (ours,) = set(log.files) - set(theirs)

    async def crash():
        raise SystemError

    if change == "rewritten":
        assert await rewrite_log(log.store, LOG, lambda entries: [b"x"] * len(entries))
        finish = log.store.delete_old_copies
    else:
        finish = log.store.delete_log
        if change != "deleted":
            ours.write_bytes(b"damaged")
    before(monkeypatch, Bucket, "delete", crash)
    with pytest.raises(SystemError):
        await finish(LOG)
    assert await finish(LOG) == ([str(theirs[0])] if change == "rewritten" else None)
    assert not ours.exists() and len(log.files) == 1 + (change == "rewritten")
    assert [name async for name in log.live.index_names()] == []
    await other.check()
    await other.live.close()
