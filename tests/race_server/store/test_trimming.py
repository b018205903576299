"""A trimmed log keeps its name and its head, and goes on from there."""

import pytest

from race_server.store import EMPTY, Append, Conflict, Head, LogTrimmed, Page


async def test_a_log_goes_on_after_each_trim(store, other):
    (first,) = await store.append([Append("log", EMPTY, [b"a"])])
    (head,) = await store.append([Append("log", first, [b"b", b"trimmed"])])
    assert await store.marks("log", 1, 2) == [first.mark, head.mark]
    assert not await store.trim("log", first) and not await store.trim("none", EMPTY)

    async def start_is_gone(up_to):
        for after in (EMPTY, first):
            with pytest.raises(LogTrimmed) as trimmed:
                await other.read("log", after)
            assert trimmed.value.head == up_to
        assert await other.append([Append("log", EMPTY, [b"twin"])]) == [Conflict(None)]
        assert await other.append([Append("log", first, [])]) == [Conflict(None)]
        assert await other.read("log", Head(up_to.length, up_to.mark ^ 1)) is None

    for _ in range(2):
        assert await store.trim("log", head) and await other.trim("log", head)
        await start_is_gone(head)
        assert await other.heads(["log"]) == await other.append([Append("log", head, [])]) == [head]
        assert await other.read("log", head) == Page([], head, more=False)
        assert await other.read("log", Head(head.length + 1, head.mark)) is None
        assert [name async for name in store.log_names()] == ["log"]
        assert [name async for name in store.log_names(trimmed=False)] == []

        (later,) = await store.append([Append("log", head, [b"c", b"d"])])
        await start_is_gone(head)
        assert await other.heads(["log"]) == [later]
        assert await other.read("log", head) == Page([b"c", b"d"], later, more=False)
        assert [name async for name in store.log_names(trimmed=False)] == ["log"]
        assert not await other.trim("log", head)
        head = later

    await store.trim("log", head)
    await store.delete_log("log")
    assert await other.heads(["log"]) == [EMPTY]
