"""One Redis that dies, stalls, fills up or is meddled with."""

import asyncio

import pytest

from race_server.store import EMPTY, Append, Conflict, Head, Page, Row, StoreDamaged, StoreError
from race_server.store.redis import endpoint
from race_server.store.redis.subscription import Subscription
from tests.support.redis_server import HOST, wait_until
from tests.support.stores import add, listening
from tests.support.wire import eventually


@pytest.fixture
def options(own_redis):
    return {"redis": own_redis.url}


async def test_a_killed_redis_comes_back_with_everything(own_redis, store, other):
    next_notification = await listening(store)
    head = await add(store, "a", EMPTY, b"1")
    own_redis.kill()
    assert "unreachable" in str(await add(store, "a", head, b"2"))
    for call in (store.check(), store.read("a"), store.heads(["a"]), store.count("i")):
        with pytest.raises(StoreError, match="unreachable"):
            await call
    own_redis.start()
    assert await next_notification() is None
    assert (await add(other, "a", head, b"2")).length == 2
    assert await next_notification() == ["a"]


async def test_a_write_that_timed_out_is_not_sent_again(own_redis, opened, monkeypatch):
    # An inspection could take the one open connection, and the write would then never be sent.
    monkeypatch.setattr("race_server.store.redis.store.PERIOD", 3600)
    monkeypatch.setattr("race_server.store.redis.durability._STALE", 3600)
    store = await opened(redis=own_redis.url)
    head = await add(store, "a", EMPTY, b"1")
    own_redis.client.config_resetstat()
    own_redis.pause()
    with monkeypatch.context() as patch:
        patch.setattr(endpoint, "TIMEOUT", 2)
        assert "did not answer within 2 s" in str(await add(store, "a", head, b"2"))
    own_redis.resume()
    wait_until(lambda: own_redis.client.xlen("skippy:log:{a}") == 2, "the late write")
    assert own_redis.client.info("commandstats")["cmdstat_evalsha"]["calls"] == 1
    assert (await add(store, "a", head, b"2")).missed.entries == [b"2"]


async def test_a_listener_notices_a_server_that_went_silent(own_redis, store, monkeypatch):
    monkeypatch.setattr("race_server.store.redis.subscription._QUIET", 0.05)
    monkeypatch.setattr("race_server.store.redis.subscription.TIMEOUT", 0.1)
    made, init = [], Subscription.__init__
    monkeypatch.setattr(Subscription, "__init__", lambda x, *more: made.append(x) or init(x, *more))
    next_notification = await listening(store)
    silenced = made[-1]
    own_redis.pause()
    await eventually(lambda: silenced.is_over)
    own_redis.resume()
    assert await next_notification() is None


async def test_a_cancelled_call_leaves_no_reply_for_the_next(own_redis, store):
    await store.put("i", [Row("a", 1)])
    own_redis.pause()
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(store.count("i"), 0.05)
    own_redis.resume()
    assert await store.count("other") == 0


async def test_many_calls_at_once_all_get_their_own_answer(store):
    await store.put("i", [Row(str(number), number) for number in range(300)])
    ranks = await asyncio.gather(*(store.rank("i", str(number)) for number in range(300)))
    assert ranks == list(range(300))


@pytest.mark.parametrize(
    ("harm", "mend", "message"),
    [
        ("CONFIG SET maxmemory 1", "CONFIG SET maxmemory 0", "out of memory"),
        (f"REPLICAOF {HOST} {{port}}", "REPLICAOF NO ONE", "read-only"),
    ],
)
async def test_a_full_or_read_only_redis_is_still_read(
    own_redis, store, closed_port, harm, mend, message
):
    head = await add(store, "a", EMPTY, b"1")
    own_redis.client.execute_command(*harm.format(port=closed_port).split())
    assert message in str(await add(store, "a", head, b"2", b"3"))
    for call in (store.check(), store.put("i", [Row("a", 1)])):
        with pytest.raises(StoreError, match=message):
            await call
    assert await store.read("a") == Page([b"1"], head, more=False)
    own_redis.client.execute_command(*mend.split())
    await store.check()
    assert (await add(store, "a", head, b"2")).length == 2


@pytest.mark.parametrize(
    "damage",
    [
        lambda redis, key: redis.set(key, "text"),
        lambda redis, key: redis.xadd(key, {"e": "foreign"}),
        lambda redis, key: redis.xtrim(key, 1, approximate=False),
    ],
)
async def test_a_damaged_log_fails_alone(own_redis, store, damage):
    await add(store, "bad", EMPTY, b"1", b"2")
    damage(own_redis.client, "skippy:log:{bad}")
    outcomes = await store.append([Append(log, EMPTY, [b"x"]) for log in ("a", "bad", "b")])
    assert [type(outcome) for outcome in outcomes] == [Head, StoreDamaged, Head]
    assert await store.heads(["a", "bad"]) == [outcomes[0], None]
    with pytest.raises(StoreError, match="bad is damaged"):
        await store.read("bad")


async def test_a_damaged_turn_queue_stops_nobody(own_redis, store):
    own_redis.client.set("skippy:turn:{a}", "text")
    assert isinstance(await add(store, "a", EMPTY, b"1"), Head)
    assert isinstance(await add(store, "a", EMPTY, b"1"), Conflict)


async def test_a_damaged_index_takes_no_part_of_a_put(own_redis, store):
    own_redis.client.set("skippy:values:{i}", "text")
    with pytest.raises(StoreError, match="WRONGTYPE"):
        await store.put("i", [Row("a", 1, b"value")])
    assert await store.count("i") == 0


async def test_connections_that_redis_closed_while_idle_fail_no_call(own_redis, store):
    await asyncio.gather(*(store.count("i") for _ in range(5)))
    own_redis.client.client_kill_filter(_type="normal", skipme=True)
    await asyncio.to_thread(own_redis.client.ping)  # lets the loop see the connections close
    assert await asyncio.gather(*(store.count("i") for _ in range(5))) == [0] * 5
