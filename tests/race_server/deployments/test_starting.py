"""A server that can't start says why in one line, and leaves the data alone."""

import socket

import msgpack
import pytest

from race_server.runtime.server_log import DATA_FORMAT, SERVER_LOG, load_secret
from race_server.store import EMPTY, open_store
from tests.support import command
from tests.support.redis_server import HOST, RedisServer
from tests.support.redis_setups import PASSWORD
from tests.support.server import ServerProcess
from tests.support.stores import add
from tests.support.wire import race


def complaint(*flags, **options):
    server = ServerProcess(*flags, **options)
    assert server.run() == 1
    (line,) = server.output.splitlines()
    assert line.startswith("skippy: ") and PASSWORD not in line
    return line


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--redis", f"redis://:{PASSWORD}@{HOST}:1"), "not both"),
        (("--port", "high"), "--port"),
        (("--limit", "gamers=2"), "'gamers' is no limit"),
        (("--public-url", "games.example"), "is not an address like"),
        (("--trusted-proxy", "nginx"), "--trusted-proxy"),
        (("--retention-days", 0), "--retention-days"),
    ],
)
def test_a_wrong_call(flags, cause, tmp_path):
    result = command.skippy("serve", "--data", tmp_path, "--port", 0, *flags)
    assert cause in command.complaint(result, status=2)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("workers", [1, 2])
def test_a_port_in_use(workers, tmp_path):
    with socket.create_server((HOST, 0)) as taken:
        line = complaint("--data", tmp_path, "--workers", workers, port=taken.getsockname()[1])
    assert "is in use" in line


def test_a_redis_that_refuses_or_is_away(tmp_path):
    with RedisServer(tmp_path, password="another") as redis:
        url = f"redis://:{PASSWORD}@{HOST}:{redis.port}"
        assert "refused the user name or password" in complaint("--redis", url)
        assert "bad Redis URL" in complaint("--redis", url.replace("@", "/@"))
    assert "unreachable" in complaint("--workers", 2, env={"SKIPPY_REDIS": url})


async def test_older_data_is_marked_once_and_keeps_its_secret(store_options):
    store = await open_store(**store_options)
    await add(store, SERVER_LOG, EMPTY, msgpack.packb([1, b"secret"]))
    assert [(await load_secret(store)).value for _ in range(2)] == [b"secret"] * 2
    entries = (await store.read(SERVER_LOG)).entries
    assert list(map(msgpack.unpackb, entries)) == [[1, b"secret"], [DATA_FORMAT, b"secret"]]
    await store.close()


async def test_data_in_a_newer_format(store_options, store_flags):
    store = await open_store(**store_options)
    head = await add(store, SERVER_LOG, EMPTY, msgpack.packb([DATA_FORMAT + 1, "new"]))
    assert "upgrade Skippy Race" in complaint(*store_flags)
    assert await store.heads([SERVER_LOG]) == [head]
    assert [name async for name in store.log_names()] == [SERVER_LOG]
    assert [name async for name in store.index_names()] == []
    await store.close()


async def test_settings_come_from_the_environment_too(spawn, wires, tmp_path):
    env = {"SKIPPY_DATA": str(tmp_path), "SKIPPY_LIMIT": "players=1,name_length=3"}
    (server,) = await spawn(env=env | {"SKIPPY_PUBLIC_URL": "https://games.example/skippy"})
    ada, bo = await wires(server), await wires(server, "Bo")
    await bo.refused("limit", "join", match=await race(ada))
    await bo.refused("limit", "hello", name="Boris")
    await server.says("Friends can join at https://games.example/skippy/")
    assert (tmp_path / "skippy.db").exists()
