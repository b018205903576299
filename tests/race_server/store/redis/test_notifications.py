"""A server hears only of the logs that it has chosen, wherever they move."""

import asyncio
import re

from race_server.store import EMPTY
from race_server.store.base import Change
from tests.support.redis_faults import SlotMove
from tests.support.redis_server import HOST, RedisServer
from tests.support.redis_setups import as_documented_user, documented_user
from tests.support.stores import add
from tests.support.wire import eventually


def listening_to(store, *logs):
    received = asyncio.Queue()
    chosen = store.listen_to_chosen(received.put_nowait)
    for log in logs:
        chosen.add(log)
    return chosen, lambda: asyncio.wait_for(received.get(), 30)


async def test_only_chosen_logs_are_published_and_not_to_their_writer(own_redis, opened):
    store, other = [await opened(redis=own_redis.url) for _ in range(2)]
    chosen, heard = listening_to(store, "held")
    assert await heard() == ["held"]
    head = await add(store, "held", EMPTY, b"own")
    await add(other, "elsewhere", EMPTY, b"1")
    assert not [name for name in own_redis.client.info("commandstats") if "publish" in name]
    head = await add(other, "held", head, b"theirs")
    assert await heard() == ["held"]

    assert await store.rewrite("held", head, [Change(1, b"own", b"scrubbed")])
    assert await heard() == ["held"]
    await store.delete_log("held")
    assert await heard() == ["held"]

    own_redis.client.client_kill_filter(_type="pubsub")
    assert await heard() == ["held"], "it may have changed meanwhile"
    chosen.discard("held")
    await eventually(lambda: not own_redis.client.pubsub_shardchannels())


async def test_a_subscription_follows_its_slot(cluster, opened):
    options = {"redis": as_documented_user(cluster.url), "prefix": "skippy:following"}
    store, other = await opened(**options), await opened(**options)
    _, heard = listening_to(store, "mover")
    assert await heard() == ["mover"]
    head = await add(other, "mover", EMPTY, b"1")
    assert await heard() == ["mover"]
    with SlotMove(cluster, "mover") as move:
        pass
    assert await heard() == ["mover"], "it may have changed meanwhile"
    assert move.target.client.pubsub_shardchannels("skippy:following:*")
    await add(other, "mover", head, b"2")
    assert await heard() == ["mover"]


async def test_a_user_without_sharded_channels_hears_of_all_logs_and_is_warned(tmp_path, opened):
    as_first_released = re.sub(
        r" \+(s(un)?subscribe|spublish|pubsub\|shard\w+)", "", documented_user()
    )
    with RedisServer(tmp_path, as_first_released) as server:
        url = as_documented_user(f"redis://{HOST}:{server.port}")
        store, other = await opened(redis=url), await opened(redis=url)
        (warning,) = await store.warnings()
        assert "+ssubscribe" in warning
        _, heard = listening_to(store, "held")
        assert await heard() is None
        await add(other, "held", EMPTY, b"1")
        assert await heard() == ["held"]
