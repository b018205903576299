import secrets

import pytest

from tests.support.redis_server import RedisServer


@pytest.fixture(scope="session")
def redis_url(tmp_path_factory):
    """A Redis that the whole session shares. A test that harms its Redis starts its own."""
    with RedisServer(tmp_path_factory.mktemp("redis")) as server:
        yield server.url


@pytest.fixture(params=["sqlite", "redis"])
def store_options(request, tmp_path):
    """Arguments for `open_store` that give an empty store, once of each kind."""
    if request.param == "sqlite":
        return {"data": tmp_path / "data"}
    return {"redis": request.getfixturevalue("redis_url"), "prefix": f"test-{secrets.token_hex(4)}"}
