"""Replicas, Sentinel and Cluster."""

import asyncio

import pytest
from redis.crc import key_slot

from race_server.store import EMPTY, Append, Conflict, Head, Row, StoreError, open_store
from race_server.store.base import StoreFull
from tests.support.redis_groups import Replicated, SentinelSet
from tests.support.redis_server import HOST
from tests.support.redis_setups import PASSWORD, as_documented_user, documented_user
from tests.support.stores import add, brief_replica_wait, listening, until_writable


async def test_a_write_counts_only_once_the_replica_has_it(tmp_path, opened):
    with Replicated(tmp_path, documented_user()) as group:
        (replica,) = group.replicas
        store = await opened(redis=as_documented_user(group.url))
        head = await add(store, "a", EMPTY, b"1")
        assert replica.client.xlen("skippy:log:{a}") == 1

        replica.client.client_pause(300_000, all=False)  # it answers, but applies no write
        unwaiting = await opened(redis=group.url, allow_data_loss=True)
        unconfirmed = await add(unwaiting, "b", EMPTY, b"1")
        with brief_replica_wait():
            failures = await asyncio.gather(
                add(store, "b", unconfirmed),
                add(store, "a", head, b"2"),
                store.put("i", [Row("a", 1)]),
                store.check(),
                return_exceptions=True,
            )
        assert ["only 0 of 1 replicas" in str(failure) for failure in failures] == [True] * 4

        replica.client.client_unpause()
        assert await add(store, "b", unconfirmed) == unconfirmed
        assert replica.client.xlen("skippy:log:{b}") == 1


async def test_sentinel_failover_with_a_tail_that_is_lost_and_grows_back(tmp_path, opened):
    with SentinelSet(tmp_path, sentinel_password=PASSWORD) as group:
        store = await opened(redis=group.url)
        other = await opened(redis=group.url, allow_data_loss=True)
        assert PASSWORD not in store.description
        kept = await add(store, "a", EMPTY, b"kept")
        await store.close()
        store = await opened(redis=group.url, allow_data_loss=True)
        next_notification = await listening(store)

        # Cut the replica off, so that it misses what comes next.
        group.primary.client.acl_setuser("default", enabled=True, commands=["-psync", "-sync"])
        group.primary.client.client_kill_filter(_type="replica")
        lost = await add(store, "a", kept, b"lost")
        await asyncio.to_thread(group.fail_over)

        assert await next_notification() is None
        await until_writable(other)
        regrown = await add(other, "a", kept, b"new")
        assert regrown.length == lost.length
        assert await next_notification() == ["a"]
        assert await add(store, "a", lost, b"on the wrong history") == Conflict(None)
        assert (await store.read("a")).entries == [b"kept", b"new"]


async def test_a_deposed_primary_is_left_although_it_still_answers(tmp_path, opened, closed_port):
    with SentinelSet(tmp_path) as group:
        absent_first = group.url.replace("//", f"//{HOST}:{closed_port},")
        store = await opened(redis=absent_first, allow_data_loss=True)
        with pytest.raises(StoreError, match="no service called other"):
            await open_store(redis=group.url.replace(group.service, "other"))
        with pytest.raises(StoreError, match=r"is a sentinel: use redis\+sentinel://"):
            await open_store(redis=group.sentinel.url)

        next_notification = await listening(store)
        await asyncio.to_thread(group.fail_over, kill=False)
        assert await next_notification() is None
        await add(store, "a", EMPTY, b"1")
        assert group.primary.client.xlen("skippy:log:{a}") == 1


async def test_a_cluster_is_recognised_and_used_whole(cluster, opened):
    store = await opened(redis=cluster.url, prefix="spread")
    assert store.description.startswith("Redis Cluster")
    await store.append([Append(str(number), EMPTY, [b"1"]) for number in range(30)])
    assert all(server.client.keys("spread:log:*") for server in cluster.servers)


async def test_a_full_cluster_node_fails_only_its_own_logs(cluster, opened):
    store = await opened(redis=cluster.url, prefix="full")
    cluster.servers[2].client.config_set("maxmemory", 1)
    try:
        outcomes = await store.append([Append(log, EMPTY, [b"1"]) for log in "bca"])
        with pytest.raises(StoreError, match="out of memory"):
            await store.check()
    finally:
        cluster.servers[2].client.config_set("maxmemory", 0)
    assert [type(outcome) for outcome in outcomes] == [Head, Head, StoreFull]


async def test_a_log_is_followed_while_its_slot_moves(cluster, opened):
    store = await opened(redis=as_documented_user(cluster.url), prefix="skippy:moving")
    key, slot = "skippy:moving:log:{wanderer}", key_slot(b"wanderer")
    head = await add(store, "wanderer", EMPTY, b"1")
    source, target, bystander = sorted(cluster.servers, key=lambda at: not at.client.keys(key))
    source_id, target_id = (at.client.execute_command("CLUSTER", "MYID") for at in (source, target))

    def set_slot(server, *state):
        server.client.execute_command("CLUSTER", "SETSLOT", slot, *state)

    set_slot(target, "IMPORTING", source_id)
    set_slot(source, "MIGRATING", target_id)
    keys = source.client.execute_command("CLUSTER", "GETKEYSINSLOT", slot, 100)
    source.client.migrate(HOST, target.port, keys, 0, 5000)
    assert (await store.read("wanderer")).entries == [b"1"]
    for server in (target, source, bystander):
        set_slot(server, "NODE", target_id)
    assert (await add(store, "wanderer", head, b"2")).length == 2
    assert target.client.xlen(key) == 2
