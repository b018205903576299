"""Only a Redis that can be shown to keep a write is written to, at the start and ever after."""

import asyncio
import re
import shlex
import subprocess

import pytest

from race_server.store import EMPTY, Head, Row, StoreError, open_store
from race_server.store.base import StoreReadOnly, StoreUnconfirmed, StoreUnsafe
from tests.support.needs import need
from tests.support.proxy import Proxy
from tests.support.redis_groups import Cluster, Replicated, SentinelSet
from tests.support.redis_server import HOST, RedisServer, wait_until
from tests.support.stores import add, brief_replica_wait, until_writable

NO_CONFIG = 'rename-command CONFIG ""'


async def refusal(url):
    with pytest.raises(StoreUnsafe) as raised:
        await open_store(redis=url)
    assert "\n" not in str(raised.value) and "--allow-data-loss" in str(raised.value)
    return str(raised.value)


async def until_unsafe(store, log="probe"):
    """The refusal that appends come to get, with no health check to prompt it."""
    async with asyncio.timeout(30):
        while not isinstance(outcome := await add_in_vain(store, log), StoreUnsafe):
            await asyncio.sleep(0.02)
    return str(outcome)


async def add_in_vain(store, log, *entries):
    with brief_replica_wait():
        return await add(store, log, EMPTY, *entries)


def cut_off_replicas(primary):
    primary.client.acl_setuser("default", enabled=True, commands=["-psync", "-sync"])
    primary.client.client_kill_filter(_type="replica")


@pytest.mark.parametrize(
    ("config", "fix"),
    [
        (["appendfsync everysec"], "CONFIG SET appendfsync always`"),
        (["no-appendfsync-on-rewrite yes"], "CONFIG SET no-appendfsync-on-rewrite no`"),
        (["maxmemory-policy volatile-lru"], "CONFIG SET maxmemory-policy noeviction`"),
        (["appendonly no", NO_CONFIG], "set appendonly yes"),
        (["maxmemory-policy allkeys-lru", NO_CONFIG], "set maxmemory-policy noeviction"),
        (["appendfsync everysec", NO_CONFIG], "set appendfsync always"),
        (["user default on nopass ~* &* +@all -info"], "allow +info"),
    ],
)
async def test_a_redis_that_may_lose_a_write_is_refused_unless_that_is_accepted(
    tmp_path, opened, config, fix
):
    with RedisServer(tmp_path, *config) as server:
        assert fix in await refusal(server.url)
        store = await opened(redis=server.url, allow_data_loss=True)
        assert (await add(store, "a", EMPTY, b"1")).length == 1
        await store.check()


async def test_the_fix_works_as_printed(tmp_path, opened):
    with RedisServer(tmp_path, "appendonly no", "appendfsync everysec") as server:
        (command,) = re.findall("`(.*)`", await refusal(server.url))
        assert server.client.keys() == []
        program, *arguments = shlex.split(command)
        await asyncio.to_thread(subprocess.run, [need(program, "valkey-cli"), *arguments])
        wait_until(lambda: server.client.info()["aof_rewrite_in_progress"] == 0, "the first file")
        await (await opened(redis=server.url)).check()


async def test_the_first_append_only_file_must_be_finished(tmp_path):
    with RedisServer(tmp_path, "appendonly no", "rdb-key-save-delay 1000000") as server:
        server.client.mset(dict.fromkeys(range(20), 1))
        server.client.config_set("appendonly", "yes")
        assert "first append-only file" in await refusal(server.url)
        server.client.config_set("appendonly", "no")  # ends the child process


async def test_without_config_a_sync_is_shown_by_waitaof_where_there_is_one(tmp_path, opened):
    with RedisServer(tmp_path, NO_CONFIG) as server:
        if server.client.info()["redis_version"].startswith("7.0."):
            assert "Redis 7.2 or later" in await refusal(server.url)
            return
        store = await opened(redis=server.url)
        before = server.client.info("commandstats")["cmdstat_waitaof"]["calls"]
        assert (await add(store, "a", EMPTY, b"1")).length == 1
        assert server.client.info("commandstats")["cmdstat_waitaof"]["calls"] > before


async def test_reading_is_refused_for_no_setting_and_writes_nothing(tmp_path, opened):
    with RedisServer(tmp_path, "appendonly no") as server:
        reader = await opened(redis=server.url, read_only=True)
        assert isinstance(await add(reader, "a", EMPTY, b"1"), StoreReadOnly)
        with pytest.raises(StoreReadOnly):
            await reader.put("i", [Row("a", 1)])
        assert server.client.keys() == []
        await add(await opened(redis=server.url, allow_data_loss=True), "a", EMPTY, b"1")
        assert (await reader.read("a")).entries == [b"1"]


async def test_a_setting_that_is_changed_stops_writes_until_it_is_changed_back(own_redis, opened):
    store = await opened(redis=own_redis.url)
    own_redis.client.config_set("appendfsync", "no")
    assert "has appendfsync no" in await until_unsafe(store)
    with pytest.raises(StoreUnsafe):
        await store.check()
    own_redis.client.config_set("appendfsync", "always")
    await store.check()
    assert (await add(store, "a", EMPTY, b"1")).length == 1


async def test_not_one_write_counts_after_a_restart_with_other_settings(
    own_redis, opened, monkeypatch
):
    monkeypatch.setattr("race_server.store.redis.store.PERIOD", 3600)
    monkeypatch.setattr("race_server.store.redis.durability._STALE", 3600)
    store = await opened(redis=own_redis.url)
    own_redis.arguments = ("--appendonly", "no")
    await asyncio.to_thread(own_redis.restart)
    assert isinstance(await add(store, "a", EMPTY, b"1"), StoreUnsafe)
    with pytest.raises(StoreUnsafe):
        await store.read("a")


async def test_a_replica_that_is_added_is_inspected_and_waited_for(own_redis, tmp_path, opened):
    store = await opened(redis=own_redis.url)
    following = f"replicaof {HOST} {own_redis.port}"
    with RedisServer(tmp_path / "replica", following, "appendfsync everysec") as replica:
        assert f"replica at {HOST}:{replica.port} has appendfsync" in await until_unsafe(store)
        assert f"-p {replica.port} CONFIG SET" in await refusal(own_redis.url)
        replica.client.config_set("replica-priority", 0)
        wait_until(own_redis.is_replicating, "the first copy")
        await until_writable(store)
    # It is dead, and may yet come back and be promoted.
    with (
        pytest.raises(StoreUnconfirmed, match=r"only 0 of 1 replicas.*restart this server"),
        brief_replica_wait(),
    ):
        await store.check()


async def test_a_replica_that_takes_writes_is_refused(own_redis, closed_port):
    own_redis.client.config_set("replica-read-only", "no")
    own_redis.client.replicaof(HOST, closed_port)
    assert "address of its primary" in await refusal(own_redis.url)


async def test_behind_one_address_a_promoted_replica_is_inspected_and_serves(tmp_path, opened):
    with Replicated(tmp_path) as group:
        (replica,) = group.replicas
        async with Proxy(group.primary.port) as address:
            store = await opened(redis=f"redis://{HOST}:{address.port}")
            head = await add(store, "a", EMPTY, b"1")
            group.primary.kill()
            replica.client.replicaof("NO", "ONE")
            replica.client.config_set("appendfsync", "everysec")
            address.target_port = replica.port
            assert "has appendfsync everysec" in await until_unsafe(store)
            replica.client.config_set("appendfsync", "always")
            await until_writable(store)
            assert (await add(store, "a", head, b"2")).length == 2


async def test_a_replica_that_only_sentinel_knows_of_is_waited_for(tmp_path, opened):
    with SentinelSet(tmp_path) as group:
        cut_off_replicas(group.primary)
        group.primary.client.set("skippy:format", 1)
        store = await opened(redis=group.url)
        assert "SENTINEL RESET" in str(await add_in_vain(store, "a", b"1"))
        group.ask("RESET")
        await until_writable(store)


async def test_after_a_failover_the_dead_primary_is_not_waited_for(tmp_path, opened, monkeypatch):
    monkeypatch.setattr("race_server.store.redis.replicas._FORMER_PRIMARY_GRACE_MS", 0)
    with SentinelSet(tmp_path) as group:
        store, old = await opened(redis=group.url), group.primary
        head = await add(store, "a", EMPTY, b"1")
        await asyncio.to_thread(group.fail_over)
        await until_writable(store)
        assert (await add(store, "a", head, b"2")).length == 2

        old.start().client.replicaof(HOST, group.primary.port)
        wait_until(group.primary.is_replicating, "rejoining")
        await until_writable(store)
        old.kill()
        assert isinstance(await add_in_vain(store, "b", b"1"), StoreUnconfirmed)


async def test_a_former_primary_that_sentinel_may_fail_back_to_is_waited_for(tmp_path, opened):
    with SentinelSet(tmp_path) as group:
        old = group.primary
        old.client.acl_setuser("default", enabled=True, commands=["-slaveof"])
        await (await opened(redis=group.url)).close()
        await asyncio.to_thread(group.fail_over, kill=False)
        store = await opened(redis=group.url)
        assert isinstance(await add_in_vain(store, "a", b"1"), StoreUnconfirmed)

        # It needs a whole copy, which is held back. Sentinel could promote it meanwhile.
        group.primary.client.config_set("repl-diskless-sync", "yes", "repl-diskless-sync-delay", 99)
        old.client.set("diverged", 1)
        old.client.replicaof(HOST, group.primary.port)
        wait_until(lambda: group.primary.client.info()["connected_slaves"], "the copy to be due")
        newcomer = await opened(redis=group.url)
        assert isinstance(await add_in_vain(newcomer, "b", b"1"), StoreUnconfirmed)
        group.primary.client.config_set("repl-diskless-sync-delay", 0)
        await until_writable(store)


async def test_every_primary_and_replica_of_a_cluster_counts(tmp_path, opened):
    with Cluster(tmp_path, "cluster-node-timeout 5000", replicated=True) as cluster:
        primary, replica = cluster.servers[2], cluster.servers[5]
        wait_until(lambda: primary.is_replicating() and replica.is_replicating(), "the replica")
        myself = replica.client.execute_command("CLUSTER", "MYID")
        replicas = ("CLUSTER", "REPLICAS", primary.client.execute_command("CLUSTER", "MYID"))
        wait_until(lambda: myself in b"".join(primary.client.execute_command(*replicas)), "gossip")
        for server in (primary, replica):
            server.client.config_set("appendfsync", "everysec")
            assert f"-p {server.port} CONFIG SET" in await refusal(cluster.url)
            server.client.config_set("appendfsync", "always")

        replica.kill()
        store = await opened(redis=cluster.url)
        # The log a lives on the third primary, and b on the first.
        assert "only 0 of 1 replicas" in str(await add_in_vain(store, "a", b"1"))
        assert isinstance(await add(store, "b", EMPTY, b"1"), Head)
        primary.client.execute_command("CLUSTER", "FORGET", myself)
        await until_writable(store)


async def test_a_redis_that_evicts_is_not_taken_for_a_sharded_one(tmp_path, opened, caplog):
    with RedisServer(tmp_path, "maxmemory-policy allkeys-random") as server:
        await add(await opened(redis=server.url, allow_data_loss=True), "a", EMPTY, b"1")
        server.client.config_set("maxmemory", 1)
        wait_until(lambda: not server.client.dbsize(), "the eviction")
        assert await (await opened(redis=server.url, read_only=True)).heads(["a"]) == [EMPTY]
        assert "maxmemory-policy noeviction" in await refusal(server.url)
        with pytest.raises(StoreError, match="out of memory"):
            await open_store(redis=server.url, allow_data_loss=True)
        assert "Redis has evicted keys" in caplog.text
