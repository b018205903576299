"""Why routing and discovery are our own: what redis-py's do with retries off, beside the store.

If a new redis-py fails one of these tests, it may be able to take over that part.
"""

import asyncio

import pytest
from redis.asyncio import RedisCluster, Sentinel
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import ConnectionError, NoPermissionError

from race_server.store import EMPTY, Append, Head, StoreError
from tests.support.redis_groups import Cluster, SentinelSet
from tests.support.redis_groups import Sentinel as SentinelServer
from tests.support.redis_server import HOST, wait_until
from tests.support.redis_setups import as_documented_user, documented_user
from tests.support.stores import add, brief_replica_wait, listening

NO_RETRIES = {"retry": Retry(NoBackoff(), 0), "protocol": 2}


async def test_sentinel_discovery_stays_with_a_stale_sentinel_and_a_deposed_primary(
    tmp_path, opened
):
    with SentinelSet(tmp_path) as group:
        old, (new,) = group.primary, group.replicas
        mistaken = f"sentinel monitor {group.service} {HOST} {new.port} 2"
        with SentinelServer(tmp_path / "stale", mistaken) as stale:
            wait_until(lambda: stale.client.sentinel_masters(), "the stale sentinel")
            both = [(HOST, stale.port), (HOST, group.sentinel.port)]
            async with Sentinel(both, **NO_RETRIES) as sentinels:
                assert await sentinels.discover_master(group.service) == (HOST, new.port)
            store = await opened(
                redis=group.url.replace("//", f"//{HOST}:{stale.port},"), allow_data_loss=True
            )
            await add(store, "before", EMPTY, b"1")
            assert old.client.exists("skippy:log:{before}")

        next_notification = await listening(store)
        async with (
            Sentinel(both[1:], **NO_RETRIES) as sentinels,
            sentinels.master_for(group.service) as library,
        ):
            await library.ping()
            await asyncio.to_thread(group.fail_over, kill=False)
            assert await next_notification() is None
            await add(store, "after", EMPTY, b"1")
            assert await library.set("acknowledged", 1)
        assert new.client.exists("skippy:log:{after}")
        assert not new.client.exists("acknowledged"), "it went to the deposed primary"


async def test_the_cluster_client_skips_the_wait_and_fails_a_whole_batch(tmp_path, opened):
    with Cluster(tmp_path, documented_user()) as cluster:
        with pytest.raises(NoPermissionError):
            async with RedisCluster.from_url(as_documented_user(cluster.url), **NO_RETRIES):
                pass
        first, second, third = cluster.servers
        store = await opened(redis=cluster.url)
        with brief_replica_wait():
            waiting = await opened(redis=cluster.url, replicas=1)
        async with RedisCluster.from_url(cluster.url, **NO_RETRIES) as library:
            # The keys b, c and a live on the first, second and third server, until b moves.
            slot, owner = library.keyslot("b"), library.get_node_from_key("b")
            second_id = second.client.execute_command("CLUSTER", "MYID")
            for server in (second, first, third):
                server.client.execute_command("CLUSTER", "SETSLOT", slot, "NODE", second_id)
            second.client.config_resetstat()

            pipeline = library.pipeline().set("b", 1)
            await pipeline.execute_command("WAIT", 1, 1, target_nodes=owner).execute()
            assert second.client.exists("b")
            assert "cmdstat_wait" not in second.client.info("commandstats")
            with brief_replica_wait():
                assert f"{second.port} confirmed" in str(await add(waiting, "b", EMPTY, b"1"))

            third.kill()
            with pytest.raises(ConnectionError):
                await library.pipeline().set("c", 1).set("a", 1).execute(raise_on_error=False)
            assert second.client.exists("c"), "though the caller is not told"
            outcomes = await store.append([Append(log, EMPTY, [b"1"]) for log in "ca"])
            assert [type(outcome) for outcome in outcomes] == [Head, StoreError]
