import asyncio
import contextlib

import pytest

from clients.sdk import Client
from tests.support.redis_setups import PASSWORD
from tests.support.server import ServerProcess


@pytest.fixture
async def spawn():
    """`one, other = await spawn(*flags, count=2)` runs `skippy serve` in processes of their own."""
    servers = []

    async def spawn(*flags, count=1, patient=True, **options):
        new = [ServerProcess(*flags, patient=patient, **options) for _ in range(count)]
        servers.extend(new)
        return await asyncio.gather(*(asyncio.to_thread(server.start) for server in new))

    yield spawn
    for server in servers:
        server.kill()
    for server in servers:
        assert "Traceback" not in server.output and PASSWORD not in server.output, server.output


@pytest.fixture
async def connect(spawn):
    """`await connect("Ada", one, other)` opens an SDK client that tries those in turn."""
    async with contextlib.AsyncExitStack() as stack:

        async def connect(name, *servers):
            client = Client([server.url for server in servers], name=name, timeout=60)
            return await stack.enter_async_context(client)

        yield connect


@pytest.fixture
def store_flags(store_options):
    flags = {"data": "--data", "redis": "--redis", "prefix": "--redis-prefix"}
    return [part for name, value in store_options.items() for part in (flags[name], value)]
