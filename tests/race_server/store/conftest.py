import secrets

import pytest

from race_server.store import open_store
from tests.support.redis_groups import Cluster
from tests.support.redis_server import RedisServer


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        yield cluster


@pytest.fixture
def own_redis(tmp_path):
    with RedisServer(tmp_path / "redis") as server:
        yield server


@pytest.fixture(params=["sqlite", "redis", "cluster"])
def options(request, tmp_path):
    if request.param == "sqlite":
        return {"data": tmp_path}
    clustered = request.param == "cluster"
    found = request.getfixturevalue("cluster" if clustered else "redis_url")
    return {"redis": found.url if clustered else found, "prefix": secrets.token_hex(4)}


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
