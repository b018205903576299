"""A cluster whose slots move, or were left half moved."""

import pytest

from race_server.store import EMPTY, Append, Conflict, Head, Row, StoreError
from race_server.store.redis import scanning
from tests.support.redis_faults import SlotMove
from tests.support.redis_setups import as_documented_user
from tests.support.stores import add


@pytest.fixture
def options(cluster, request):
    return {"redis": as_documented_user(cluster.url), "prefix": f"skippy:{request.node.name}"}


async def test_logs_play_on_in_a_half_moved_slot(cluster, store):
    # These two names hash to one slot.
    logs = old, new = "old", "new43481"
    head = await add(store, old, EMPTY, b"1")
    with SlotMove(cluster, old) as move:
        head, other = await store.append([Append(old, head, [b"2"]), Append(new, EMPTY, [b"1"])])
        assert await store.heads(logs) == [head, other]
        move.carry()
        assert isinstance(await add(store, old, EMPTY, b"late"), Conflict)
        assert isinstance(await add(store, old, head, b"3"), Head)
        assert sorted([name async for name in store.log_names()]) == sorted(logs)
        await store.delete_log(new)
        await store.check()
    assert (await store.read(old)).entries == [b"1", b"2", b"3"]


async def test_health_tells_of_an_index_that_a_move_has_split(cluster, store, options):
    await store.put("split", [Row("a", 1, b"value")])
    with SlotMove(cluster, "split") as move:
        move.carry(f"{options['prefix']}:values:{{split}}")
        for call in (store.get("split", ["a"]), store.check()):
            with pytest.raises(StoreError, match="half moved"):
                await call
    await store.check()


async def test_a_scan_finds_a_log_that_dodges_it_or_refuses(cluster, store, monkeypatch):
    await add(store, "dodger", EMPTY, b"1")
    scan_each, dodges = scanning._scan_each, 0

    async def dodged(endpoints, pattern):
        """The log leaves its primary just before that is scanned, for one that has been."""
        nonlocal dodges
        if not dodges:
            return await scan_each(endpoints, pattern)
        dodges -= 1
        with SlotMove(cluster, "dodger") as move:
            others = [each for each in endpoints if each.address.port != move.source.port]
            found = await scan_each(others, pattern)
        return found | await scan_each(set(endpoints) - set(others), pattern)

    monkeypatch.setattr(scanning, "_scan_each", dodged)
    dodges = 3
    assert [name async for name in store.log_names()] == ["dodger"]
    dodges = 100
    with pytest.raises(StoreError, match="keeps moving"):
        await anext(store.log_names())
