"""Redis as a service runs it: behind one address, with a memory limit, or behind a proxy."""

import pytest

from race_server.store import EMPTY, Append, Conflict, Page, StoreError, open_store
from race_server.store.base import StoreFull
from tests.support.proxy import Proxy
from tests.support.redis_faults import fail_over_behind, full
from tests.support.redis_groups import Replicated
from tests.support.redis_server import HOST, RedisServer
from tests.support.sharding_proxy import sharding_proxy
from tests.support.stores import add, listening, until_writable


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    with Replicated(tmp_path_factory.mktemp("pair")) as group:
        yield group


@pytest.mark.parametrize("waits", [False, True])
async def test_a_full_redis_still_checks_heads_and_deletes(pair, opened, waits):
    store = await opened(redis=pair.url, prefix=f"full{waits}", allow_data_loss=not waits)
    head, _ = await store.append([Append(log, EMPTY, [b"1"]) for log in "ab"])
    with full(pair.primary):
        same, behind, written = await store.append(
            [Append("a", head, []), Append("b", EMPTY, []), Append("c", EMPTY, [b"1"])]
        )
        assert (same, behind) == (head, Conflict(Page([b"1"], head, more=False)))
        assert isinstance(written, StoreFull)
        await store.delete_log("a")
        assert [name async for name in store.log_names()] == ["b"]


async def test_writes_and_notifications_follow_a_failover_behind_one_address(pair, opened):
    async with Proxy(pair.primary.port) as address:
        store, other = [await opened(redis=f"redis://{HOST}:{address.port}") for _ in range(2)]
        next_notification = await listening(store)
        head = await add(store, "a", EMPTY, b"1")
        await fail_over_behind(address, pair)
        for each in (store, other):
            await until_writable(each)
        assert await next_notification() is None
        assert (await add(other, "a", head, b"2")).length == 2
        assert await next_notification() == ["a"]


@pytest.mark.parametrize("strict", [False, True])
async def test_shards_behind_a_proxy_are_refused_by_name(own_redis, tmp_path, strict):
    with RedisServer(tmp_path / "second") as second:
        async with sharding_proxy([own_redis, second], strict=strict) as url:
            with pytest.raises(StoreError, match="sharded behind a proxy"):
                await open_store(redis=url)
    async with sharding_proxy([own_redis], strict=False) as url:
        await (await open_store(redis=url)).close()
