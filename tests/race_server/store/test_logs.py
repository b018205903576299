"""The contract for logs, which every kind of store keeps."""

import asyncio
from collections import Counter

import pytest

from race_server.store import EMPTY, Append, Conflict, Head, Page, StoreError
from tests.support.stores import add, listening


@pytest.fixture
def long_turns(monkeypatch):
    for module in ("sqlite.entries", "redis.streams"):
        monkeypatch.setattr(f"race_server.store.{module}.TURN_MS", 60_000)


async def test_a_log_that_does_not_exist_is_empty(store):
    assert await store.read("a") == Page([], EMPTY, more=False)
    assert await store.heads(["a"]) == [EMPTY]
    assert await add(store, "a", EMPTY) == EMPTY
    assert [name async for name in store.log_names()] == []


async def test_empty_requests_give_empty_answers(store):
    assert await store.append([]) == []
    assert await store.heads([]) == []


async def test_entries_come_back_as_they_went_in(store, other):
    entries = [b"", bytes(range(256)), b"007", b"12", b"x" * 40, b"y" * 300_000]
    head = await add(store, "match:A-b_1", EMPTY, *entries)
    assert head.length == 6
    assert await other.read("match:A-b_1") == Page(entries, head, more=False)
    assert await other.heads(["nothing", "match:A-b_1"]) == [EMPTY, head]


async def test_a_long_log_is_read_in_pages(store):
    entries = [b"%d" % number for number in range(9000)]
    head = await add(store, "a", EMPTY, *entries)
    pages = [await store.read("a", limit=3000)]
    while pages[-1].more:
        pages.append(await store.read("a", pages[-1].head, limit=3000))
    assert [page.head.length for page in pages] == [3000, 6000, 9000]
    assert [entry for page in pages for entry in page.entries] == entries
    assert await store.read("a", head) == Page([], head, more=False)


async def test_a_stale_append_adds_nothing_and_gives_what_was_missed(store, other):
    first = await add(store, "a", EMPTY, b"1")
    head = await add(other, "a", first, b"2", b"3")
    assert await add(store, "a", first, b"x", b"y", b"z") == Conflict(
        Page([b"2", b"3"], head, False)
    )
    assert (await add(store, "a", head, b"4")).length == 4
    assert (await store.read("a")).entries == [b"1", b"2", b"3", b"4"]


async def test_a_writer_far_behind_gets_one_page(store):
    await add(store, "a", EMPTY, *[b"x"] * 501)
    (missed,) = await add(store, "a", EMPTY, b"y")
    assert (len(missed.entries), missed.more) == (500, True)


async def test_an_empty_append_only_checks_the_head(store):
    head = await add(store, "a", EMPTY, b"1")
    assert await add(store, "a", head) == head
    assert await add(store, "a", EMPTY) == Conflict(Page([b"1"], head, more=False))


async def test_each_append_of_a_batch_has_its_own_outcome(store):
    logs = [f"log-{number}" for number in range(60)]
    await store.append([Append(log, EMPTY, [b"first"]) for log in logs[::3]])
    outcomes = await store.append([Append(log, EMPTY, [log.encode()]) for log in logs])
    assert [type(outcome) for outcome in outcomes] == [Conflict, Head, Head] * 20
    assert (await store.heads(logs))[1::3] == outcomes[1::3]
    assert (await store.read("log-59")).entries == [b"log-59"]


async def test_a_history_that_was_replaced_is_told_apart_at_any_length(store):
    old = await add(store, "a", EMPTY, b"1", b"2")
    await store.delete_log("a")
    head = EMPTY
    for _ in range(3):
        assert await store.read("a", old) is None
        assert await add(store, "a", old, b"x") == Conflict(None)
        assert await add(store, "a", old) == Conflict(None)
        head = await add(store, "a", head, b"new")
    assert await store.read("a", old) is None


async def test_writers_that_lost_go_next_in_order(long_turns, opened, options):
    fast, slow, slower = [await opened(**options) for _ in range(3)]
    head = await add(fast, "a", EMPTY, b"fast")
    await add(slow, "a", EMPTY, b"slow")
    await add(slower, "a", EMPTY, b"slower")
    for writer, waiting in [(slow, [fast, slower]), (slower, [fast, slow]), (fast, [slow])]:
        for early in waiting:
            assert await add(early, "a", head, b"early") == Conflict(Page([], head, more=False))
            assert await add(early, "a", head) == head
        head = await add(writer, "a", head, b"in turn")
    assert head.length == 4


async def test_an_empty_append_gives_up_the_turn(long_turns, store, other):
    head = await add(store, "a", EMPTY, b"1")
    await add(other, "a", EMPTY, b"late")
    await add(other, "a", head)
    assert (await add(store, "a", head, b"2")).length == 2


async def test_a_turn_that_is_not_taken_lapses(store, other):
    head = await add(store, "a", EMPTY, b"1")
    await add(other, "a", EMPTY, b"late")
    async with asyncio.timeout(10):
        while isinstance(outcome := await add(store, "a", head, b"2"), Conflict):
            await asyncio.sleep(0.01)
    assert outcome.length == 2


async def test_rival_writers_lose_and_double_nothing(opened, options):
    async def write(name):
        store, head = await opened(**options), EMPTY
        for number in range(20):
            entry = b"%s %d" % (name, number)
            while isinstance(head := await add(store, "a", head, entry, entry), Conflict):
                head = head.missed.head
        return store

    store, *_ = await asyncio.gather(write(b"a"), write(b"b"), write(b"c"))
    entries = (await store.read("a")).entries
    assert entries[::2] == entries[1::2]
    assert list(Counter(entries).values()) == [2] * 60


async def test_names_are_listed_once_by_prefix(store):
    matches = [f"match:{number}" for number in range(1100)]
    await store.append([Append(log, EMPTY, [b"1", b"2"]) for log in [*matches, "a", "results"]])
    await store.delete_log("a")
    assert sorted([name async for name in store.log_names("match:")]) == sorted(matches)
    assert sorted([name async for name in store.log_names()]) == sorted([*matches, "results"])


async def test_notifications_name_what_others_appended(store, other):
    next_notification = await listening(store)
    await add(store, "own", EMPTY, b"1")
    await add(other, "own", EMPTY, b"refused")
    await add(other, "checked", EMPTY)
    await add(other, "theirs", EMPTY, b"1")
    assert await next_notification() == ["theirs"]


async def test_a_closed_store_says_so(store):
    await store.check()
    await store.close()
    with pytest.raises(StoreError, match="closed"):
        await store.read("a")
    assert isinstance(await add(store, "a", EMPTY, b"1"), StoreError)
