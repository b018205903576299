"""A full race on each way of running Redis. `spawn` checks that no password reaches a log."""

import asyncio

import pytest

from tests.support.full_race import finish, play_to, race_through
from tests.support.racing import board_after, start_race
from tests.support.redis_groups import Cluster, Replicated, SentinelSet
from tests.support.redis_server import HOST, RedisServer
from tests.support.redis_setups import PASSWORD, SETUPS
from tests.support.server import running


@pytest.fixture
def race_on(spawn, connect):
    """The seats of two players in one race, each on a node of their own."""

    async def race_on(url, *flags):
        one, other = await spawn(*flags, count=2, env={"SKIPPY_REDIS": url})
        return await start_race(await connect("Ada", one), await connect("Bo", other))

    return race_on


@pytest.fixture
def race_to_the_end(spawn, connect):
    """With the second node in this process, which costs less."""

    async def race_to_the_end(url, prefix="skippy"):
        (one,) = await spawn("--redis-prefix", prefix, env={"SKIPPY_REDIS": url})
        async with running({"redis": url, "prefix": prefix}) as other:
            await finish(await start_race(await connect("Ada", one), await connect("Bo", other)))

    return race_to_the_end


@pytest.mark.parametrize("setup", SETUPS)
async def test_a_password_an_acl_tls_and_a_unix_socket(setup, race_to_the_end, tmp_path):
    with setup(tmp_path) as url:
        await race_to_the_end(url)


async def test_a_prefix_holds_every_key(race_to_the_end, tmp_path):
    with RedisServer(tmp_path) as redis:
        await race_to_the_end(redis.url, "club")
        assert {key.partition(b":")[0] for key in redis.client.scan_iter()} == {b"club"}


async def test_a_cluster_whose_primary_is_killed_and_comes_back(race_on, tmp_path):
    with Cluster(tmp_path) as cluster:
        seats = await race_on(cluster.url)
        (holder,) = [x for x in cluster.servers if x.client.keys(f"skippy:log:*{seats[0].code}*")]
        await race_through(seats, holder.restart)


async def test_no_move_is_acknowledged_before_the_replica_has_it(race_on, tmp_path):
    with Replicated(tmp_path) as group:
        seats = ada, _ = await race_on(group.url)
        group.replicas[0].pause()
        playing = asyncio.create_task(play_to([ada], 1))
        await ada.until(lambda: not ada.live)
        assert ada.pending == 1
        group.replicas[0].resume()
        await playing
        await finish(seats)


async def test_a_sentinel_failover_loses_nothing_with_a_replica_wait(race_on, tmp_path):
    with SentinelSet(tmp_path, sentinel_password=PASSWORD) as group:

        def fail_over():
            old = group.primary
            group.fail_over()
            # The sentinel would do this too, but only after eight seconds.
            old.start().client.replicaof(HOST, group.primary.port)

        await race_through(await race_on(group.url), fail_over)


async def test_after_a_failover_that_loses_a_tail_both_nodes_take_the_new_log(race_on, tmp_path):
    with SentinelSet(tmp_path) as group:
        seats = await race_on(group.url, "--allow-data-loss")
        await play_to(seats, 20)
        group.wait_for_replicas()
        group.primary.client.acl_setuser("default", enabled=True, commands=["-psync", "-sync"])
        group.primary.client.client_kill_filter(_type="replica")
        await play_to(seats, 30)
        await asyncio.to_thread(group.fail_over)
        for seat in seats:
            await seat.until(lambda seat=seat: seat.refusal and seat.live)
            assert "lost your last moves" in seat.refusal.message
            assert seat.board == board_after(20)
        await finish(seats)
