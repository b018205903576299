"""Changing entries of a log that is in use."""

import asyncio

from race_server.store import EMPTY, Conflict, Head
from race_server.store.base import Change
from race_server.store.raw_logs import read_whole
from tests.support.stores import add


async def test_a_rewrite_keeps_every_append_and_outdates_every_head(store, other):
    first = [b"%d" % number for number in range(1_200)]
    early = await add(store, "log", EMPTY, *first[:10])
    head = await add(store, "log", early, *first[10:])
    changes = [Change(at, first[at - 1], b"\xff") for at in (20, 500, 501, 1_200)]
    rewriting, appended = asyncio.create_task(store.rewrite("log", head, changes)), []
    while len(appended) < 3 or not rewriting.done():
        entry = b"late %d" % len(appended)
        if isinstance(await add(other, "log", *await other.heads(["log"]), entry), Head):
            appended.append(entry)
    assert await rewriting
    for at, _, becomes in changes:
        first[at - 1] = becomes
    assert (await read_whole(other, "log")).entries == first + appended
    assert await other.read("log", early) is None
    assert await add(other, "log", head, b"stale") == Conflict(None)
    assert not await store.rewrite("log", head, [Change(1, b"0", b"x")])
    assert [name async for name in store.log_names()] == ["log"]


async def test_rewrites_that_keep_the_marks_never_undo_each_other(store, other):
    head = await add(store, "log", EMPTY, *[b"a"] * 1_100)
    changes = {1: store, 1_100: other}
    done = await asyncio.gather(
        *(
            x.rewrite("log", head, [Change(at, b"a", b"b")], keep_marks=True)
            for at, x in changes.items()
        )
    )
    whole = await read_whole(store, "log")
    assert any(done) and whole.head == head
    assert [whole.entries[at - 1] == b"b" for at in changes] == done
    outdated = [Change(2, b"a", b"c"), Change(900, b"z", b"c")]
    assert not await store.rewrite("log", head, outdated, keep_marks=True)
    assert await read_whole(store, "log") == whole


async def test_a_trimmed_log_comes_back_whole_or_not_at_all(store):
    changes = [Change(1, b"a", b"x"), Change(2, b"b", b"b")]
    for log, tail in ("bare", []), ("grown", [b"c"]):
        head = await add(store, log, EMPTY, b"a", b"b")
        assert await store.trim(log, head)
        await add(store, log, head, *tail)
        assert not await store.rewrite(log, head, changes[1:])
        assert await store.rewrite(log, head, changes)
        assert (await read_whole(store, log)).entries == [b"x", b"b", *tail]
    assert not await store.rewrite("missing", head, changes)
