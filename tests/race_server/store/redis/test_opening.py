"""Connecting to one Redis, however it is set up, and what is said when that fails."""

import random

import pytest

from race_server.store import EMPTY, Row, StoreError, open_store
from tests.support.redis_server import HOST, RedisServer
from tests.support.redis_setups import PASSWORD, SETUPS, with_tls
from tests.support.stores import add, listening


async def refusal(url, **options):
    with pytest.raises(StoreError) as raised:
        await open_store(redis=url, **options)
    message = str(raised.value)
    assert PASSWORD not in message
    assert "\n" not in message
    return message


@pytest.mark.parametrize("setup", SETUPS)
async def test_everything_works_on_each_setup(setup, tmp_path, opened):
    with setup(tmp_path) as url:
        store, other = await opened(redis=url), await opened(redis=url)
        assert PASSWORD not in store.description
        assert await store.warnings() == []
        await store.check()
        next_notification = await listening(store)
        head = await add(other, "a", EMPTY, b"1")
        assert await next_notification() == ["a"]
        assert (await add(store, "a", EMPTY, b"2")).missed.head == head
        assert await store.heads(["a"]) == [head]
        assert (await add(store, "a", head, b"2")).length == 2
        assert [name async for name in store.log_names()] == ["a"]
        rows = [Row("m", 1, b"value"), Row("n", 2)]
        await store.put("i", rows)
        assert await store.rows("i") == await store.get("i", ["m", "n"]) == rows
        await store.remove("i", ["m"])
        assert (await store.rank("i", "n"), await store.count("i")) == (0, 1)
        await store.delete_index("i")
        await store.delete_log("a")


async def test_an_unreachable_redis(tmp_path, closed_port):
    address = f"{HOST}:{closed_port}"
    assert await refusal(f"redis://:{PASSWORD}@{address}") == (
        f"Redis at {address} is unreachable: Connection refused"
    )
    assert "No such file" in await refusal(f"unix://{tmp_path}/s")


async def test_a_wrong_or_missing_password(tmp_path):
    with RedisServer(tmp_path, password="right") as server:
        address = f"{HOST}:{server.port}"
        assert "needs a password" in await refusal(f"redis://{address}")
        for login in (f":{PASSWORD}", f"nobody:{PASSWORD}"):
            assert "refused the user name or password" in await refusal(
                f"redis://{login}@{address}"
            )


async def test_a_password_that_redis_repeats_is_not_passed_on(tmp_path):
    with RedisServer(tmp_path, 'rename-command AUTH ""') as server:
        assert "unknown command" in await refusal(f"redis://:{PASSWORD}@{HOST}:{server.port}")


async def test_tls_checks_the_certificate(tmp_path):
    with with_tls(tmp_path) as url:
        assert "not trusted" in await refusal(url.partition("&ssl_ca_certs")[0])
        assert "not trusted" in await refusal(url.replace(HOST, "localhost"))
        assert "ssl_ca_certs names no file" in await refusal(url + ".missing")


async def test_prefixes_keep_servers_apart(own_redis, opened):
    one, two = [await opened(redis=own_redis.url, prefix=prefix) for prefix in ("a", "a:log")]
    await add(one, "m", EMPTY, b"1")
    assert await two.heads(["m"]) == [EMPTY]
    assert sorted(own_redis.client.keys()) == [b"a:format", b"a:log:format", b"a:log:{m}"]
    assert [name async for name in one.log_names()] == ["m"]
    assert "prefix" in await refusal(own_redis.url, prefix="a{b}")


@pytest.mark.parametrize(("found", "message"), [(b"2", "format 2"), (b"x", "another program")])
async def test_newer_or_foreign_data_is_refused_and_left_alone(own_redis, found, message):
    own_redis.client.set("skippy:format", found)
    assert message in await refusal(own_redis.url)
    assert own_redis.client.mget(own_redis.client.keys()) == [found]


async def test_a_forbidden_channel_is_warned_of(tmp_path, opened):
    with RedisServer(tmp_path, "user default on nopass ~* resetchannels +@all") as server:
        store = await opened(redis=server.url)
        (warning,) = await store.warnings()
        assert "&skippy:*" in warning
        assert (await add(store, "a", EMPTY, b"1")).length == 1


async def test_a_move_takes_at_most_60_bytes(own_redis, opened):
    store, head = await opened(redis=own_redis.url), EMPTY
    for _ in range(200):
        head = await add(store, "a", head, random.randbytes(12))
    assert own_redis.client.memory_usage("skippy:log:{a}", samples=0) / 200 <= 60


async def test_notifications_are_published_only_when_another_server_listens(own_redis, opened):
    store, other = await opened(redis=own_redis.url), await opened(redis=own_redis.url)
    await listening(store)
    await add(store, "a", EMPTY, b"1")
    assert "cmdstat_publish" not in own_redis.client.info("commandstats")
    await add(other, "b", EMPTY, b"1")
    assert own_redis.client.info("commandstats")["cmdstat_publish"]["calls"] == 1
