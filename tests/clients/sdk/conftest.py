import contextlib

import pytest

from clients.sdk import Client
from tests.support.proxy import Proxy


@pytest.fixture
async def connect(node):
    """Opens clients, on the shared server unless another `url` is given, and closes them after."""
    async with contextlib.AsyncExitStack() as stack:

        async def connect(name="Ada", url=None, **options):
            return await stack.enter_async_context(Client(url or node.url, name=name, **options))

        yield connect


@pytest.fixture
async def proxy(node):
    async with Proxy(node.port) as proxy:
        yield proxy
