"""What has been deleted leaves the files of every Redis server."""

from functools import partial

import pytest

from race_server.store import EMPTY
from race_server.store.base import StoreNotPurged
from tests.support.redis_groups import Cluster, Replicated, SentinelSet
from tests.support.redis_server import RedisServer, wait_until
from tests.support.redis_setups import as_documented_user, documented_user
from tests.support.stores import add, until_writable

NAME = b"Wilhelmina"


def files_with_the_name(folder):
    return [path for path in folder.rglob("*") if path.is_file() and NAME in path.read_bytes()]


def has_written_its_files(server):
    info = server.client.info("persistence")
    busy = "aof_rewrite_in_progress", "aof_rewrite_scheduled", "rdb_bgsave_in_progress"
    return info["aof_enabled"] and not any(map(info.get, busy))


@pytest.mark.parametrize(
    ("kind", "options"), [(Replicated, {}), (SentinelSet, {}), (Cluster, {"replicated": True})]
)
async def test_no_file_of_any_server_keeps_a_deleted_name(tmp_path, opened, kind, options):
    with kind(tmp_path, "rdbcompression no", documented_user(), **options) as group:
        servers = [each for each in group.servers if type(each) is RedisServer]
        for server in servers:
            wait_until(server.is_replicating, "replication")
            # After its first copy a replica writes its files anew, and has more of them meanwhile.
            wait_until(partial(has_written_its_files, server), "the first file")
        store = await opened(redis=as_documented_user(group.url))
        await until_writable(store)
        for log in "abc":  # one on each shard
            assert (await add(store, log, EMPTY, NAME)).length == 1
        for server in servers:
            wait_until(server.client.save, "a snapshot")
        assert len(files_with_the_name(tmp_path)) == 2 * len(servers)
        for log in "abc":
            await store.delete_log(log)
        await store.purge()
        assert files_with_the_name(tmp_path) == []


async def test_a_rewrite_that_began_too_early_is_not_taken_for_ours(tmp_path, opened):
    with RedisServer(tmp_path, "rdbcompression no", "rdb-key-save-delay 100000") as server:
        store = await opened(redis=server.url)
        await add(store, "a", EMPTY, NAME)
        server.client.bgrewriteaof()
        await store.delete_log("a")
        await store.purge()
        assert files_with_the_name(tmp_path) == []


async def test_a_redis_that_keeps_nothing_on_disk_is_given_no_file(tmp_path, opened):
    with RedisServer(tmp_path, "appendonly no") as server:
        await (await opened(redis=server.url, allow_data_loss=True)).purge()
        assert sorted(path.name for path in tmp_path.iterdir()) == ["redis.conf", "redis.log"]


async def test_each_server_that_refuses_or_is_away_is_named(tmp_path, opened):
    with Replicated(tmp_path, "user default on nopass ~* &* +@all -bgrewriteaof") as group:
        store = await opened(redis=group.url)
        group.replicas[0].kill()
        with pytest.raises(StoreNotPurged, match=r"allow \+bgrewriteaof") as raised:
            await store.purge()
        assert all(f":{server.port} " in str(raised.value) for server in group.servers)
