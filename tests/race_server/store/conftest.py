import secrets
import socket

import pytest

from race_server.store import open_store
from tests.support.redis_groups import Cluster
from tests.support.redis_server import HOST, RedisServer
from tests.support.redis_setups import as_documented_user, documented_user


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster"), documented_user()) as cluster:
        yield cluster


@pytest.fixture
def own_redis(tmp_path):
    with RedisServer(tmp_path / "redis") as server:
        yield server


@pytest.fixture
def closed_port():
    """A port that refuses connections, held so that nobody else can take it."""
    with socket.socket() as holder:
        holder.bind((HOST, 0))
        yield holder.getsockname()[1]


@pytest.fixture(params=["sqlite", "redis", "cluster"])
def options(request, tmp_path):
    if request.param == "sqlite":
        return {"data": tmp_path}
    if request.param == "cluster":
        url = as_documented_user(request.getfixturevalue("cluster").url)
    else:
        url = request.getfixturevalue("redis_url")
    return {"redis": url, "prefix": f"skippy:{secrets.token_hex(4)}"}


@pytest.fixture
async def opened():
    """`open_store`, with the closing taken care of."""
    stores = []

    async def open_one(**options):
        stores.append(await open_store(**options))
        return stores[-1]

    yield open_one
    for store in stores:
        await store.close()


@pytest.fixture
async def store(opened, options):
    return await opened(**options)


@pytest.fixture
async def other(opened, options):
    """The same data as `store`, as another server would have it open."""
    return await opened(**options)
