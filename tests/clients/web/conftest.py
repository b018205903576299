import contextlib
from collections import defaultdict

import pytest
import pytest_asyncio

from clients.sdk import Client
from tests.support.browser import DESKTOP, Visitor, chromium
from tests.support.server import FIXED_NOON_MS, ServerProcess


@pytest.fixture(scope="session")
def _shared_site(tmp_path_factory):
    """Its day and its secret are fixed, so its daily deal is too, and no test meets midnight."""
    clock = {"CLOCK_STARTS_AT": str(FIXED_NOON_MS)}
    server = ServerProcess("--data", tmp_path_factory.mktemp("site"), env=clock)
    yield server.start(seed="site")
    server.kill()


@pytest.fixture
def site(_shared_site, request):
    """One server for all the tests. Its deals don't depend on which tests have used it before."""
    _shared_site.reseed(request.node.nodeid)
    return _shared_site


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def browser():
    async with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def spare_windows():
    """By device. A new window costs more than most tests do."""
    return defaultdict(list)


@pytest_asyncio.fixture(loop_scope="session")
async def visit(browser, site, spare_windows):
    """Opens browsers. An uncaught exception or a breach of the CSP in any fails the test.

    A test that alters its window, or needs an empty cache, asks for a `fresh` one.
    """
    visitors = []

    async def visit(name=None, url=site.url, device=DESKTOP, fresh=False, **options):
        chosen = {x: options.pop(x) for x in ("autoplay", "sound", "language") if x in options}
        spare = None if fresh or options else spare_windows[str(device)]
        visitor = spare.pop() if spare else await Visitor.open(browser, device, **options)
        visitors.append((visitor, spare))
        # An earlier test may have resized this window.
        if visitor.page.viewport_size != device["viewport"]:
            await visitor.page.set_viewport_size(device["viewport"])
        await visitor.become(url, name, **chosen)
        return visitor

    yield visit
    errors = [error for visitor, _ in visitors for error in visitor.errors]
    for visitor, spare in visitors:
        if spare is None or errors:
            await visitor.page.context.close()
        else:
            await visitor.page.goto("about:blank")
            spare.append(visitor)
    assert errors == []


@pytest_asyncio.fixture(loop_scope="session")
async def program(site):
    """Opens SDK clients."""
    async with contextlib.AsyncExitStack() as stack:

        async def program(name="Sid", url=site.url):
            return await stack.enter_async_context(Client(url, name=name))

        yield program
