import contextlib

import pytest
import pytest_asyncio

from clients.sdk import Client
from tests.support.browser import Visitor, chromium
from tests.support.server import ServerProcess


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    with ServerProcess("--data", tmp_path_factory.mktemp("site"), "--par") as server:
        yield server


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def browser():
    async with chromium() as browser:
        yield browser


@pytest_asyncio.fixture(loop_scope="session")
async def visit(browser, site):
    """Opens browsers. An uncaught exception or a breach of the CSP in any fails the test."""
    visitors = []

    async def visit(name=None, url=site.url, **options):
        visitors.append(await Visitor.open(browser, url, name=name, **options))
        return visitors[-1]

    yield visit
    for visitor in visitors:
        await visitor.page.context.close()
    assert [error for visitor in visitors for error in visitor.errors] == []


@pytest_asyncio.fixture(loop_scope="session")
async def program(site):
    """Opens SDK clients."""
    async with contextlib.AsyncExitStack() as stack:

        async def program(name="Sid", url=site.url):
            return await stack.enter_async_context(Client(url, name=name))

        yield program
