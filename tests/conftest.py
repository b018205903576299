import contextlib
import gc
import itertools
import os
import secrets
import time
from unittest import mock

import pytest

from scripts import build_web
from tests.support import quick
from tests.support.club import two_nodes
from tests.support.redis_server import RedisServer
from tests.support.searches import SharedWorkers, at_full_priority
from tests.support.seeding import SeededSecrets
from tests.support.server import SkippingClock, running
from tests.support.steady_server import wait_for_the_store, wait_patiently
from tests.support.wire import Wires


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out browsers and deployments")


def pytest_configure(config):
    quick.enabled = config.getoption("quick")
    config.addinivalue_line("markers", "own_solver: its servers start their own solver processes")
    # Workers inherit this, so they order their sets the same way in every run.
    os.environ.setdefault("PYTHONHASHSEED", "0")
    # As in a server. With Python's defaults, collecting garbage takes a fifth of the time.
    gc.set_threshold(50_000, 20, 100)


def pytest_sessionstart(session):
    """Every server in the tests serves today's web client. Workers start after it is built."""
    if not hasattr(session.config, "workerinput"):
        build_web.build()


def pytest_ignore_collect(collection_path):
    return (quick.enabled and quick.is_long(collection_path)) or None


def pytest_collection_modifyitems(items):
    """Long files go first, so that no worker is left with one at the end.

    Those with browsers need the CPU and deployments mostly wait for timers, so they take turns.
    """
    files = dict.fromkeys(item.path for item in items)
    long = [file for file in files if quick.is_long(file)]
    browsers = [file for file in long if file.parent.name == "web"]
    others = [file for file in long if file not in browsers]
    others.sort(key=lambda file: quick.is_long(file, quick.LONG))
    order = [*dict.fromkeys(itertools.chain(*itertools.zip_longest(browsers, others), files))]
    items.sort(key=lambda item: order.index(item.path))


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(scope="session")
def _shared_workers():
    with contextlib.closing(SharedWorkers()) as workers:
        yield workers


@pytest.fixture(autouse=True)
def _solver(request, _shared_workers):
    with pytest.MonkeyPatch.context() as patch:
        if request.node.get_closest_marker("own_solver"):
            at_full_priority(patch.setattr)
        else:
            _shared_workers.lend(patch)
        yield


@pytest.fixture(autouse=True)
def _steady_servers():
    """Every test gets the same deals, codes and players, however busy the machine is."""
    with pytest.MonkeyPatch.context() as patch:
        SeededSecrets().install(patch.setattr)
        wait_patiently(patch.setattr)
        wait_for_the_store(patch.setattr)
        yield


@pytest.fixture(scope="session")
def redis_url(tmp_path_factory):
    """A Redis that the whole session shares. A test that harms its Redis starts its own."""
    with RedisServer(tmp_path_factory.mktemp("redis")) as server:
        yield server.url


@pytest.fixture(params=["sqlite", "redis"])
def store_options(request):
    """Arguments for `open_store` that give an empty store, once of each kind."""
    if request.param == "redis":
        quick.skip_deployment()  # it has run on SQLite, and the stores have tests of their own
    return _empty_store(request, request.param)


def _empty_store(request, kind):
    if kind == "sqlite":
        return {"data": request.getfixturevalue("tmp_path") / "data"}
    return {"redis": request.getfixturevalue("redis_url"), "prefix": f"test-{secrets.token_hex(4)}"}


@pytest.fixture
def clock():
    """Commands that run in the test's own process, such as `skippy admin`, go by it too."""
    clock = SkippingClock()
    with (
        mock.patch("time.time_ns", lambda: clock() * 1_000_000),
        # The library that checks a webhook's signature goes by the real date.
        mock.patch("race_server.webhooks.signed.wall_clock", lambda: int(time.time() * 1000)),
    ):
        yield clock


@pytest.fixture
async def node(tmp_path, clock):
    """A server on SQLite in the test's event loop, with `url` and `port`."""
    async with running({"data": tmp_path / "node"}, clock=clock) as server:
        yield server


@pytest.fixture(autouse=True)
def _no_bug_was_logged(caplog):
    """A server catches its own bugs to keep running, which must not hide them from a test."""
    yield
    records = caplog.get_records("call")
    assert not [r for r in records if r.name in ("skippy", "asyncio") and r.levelname == "ERROR"]


@pytest.fixture
async def wires():
    async with Wires() as wires:
        yield wires


@pytest.fixture
async def launch(tmp_path, clock, wires):
    """`await launch(store_options, **settings)` starts a server; by default on one SQLite file."""
    async with contextlib.AsyncExitStack() as stack:

        async def launch(store=None, **settings):
            server = running(store or {"data": tmp_path / "launched"}, clock=clock, **settings)
            return await stack.enter_async_context(server)

        yield launch
        await wires.aclose()


@pytest.fixture
async def club(request, clock):
    """Two nodes on Redis, or in `make quick` on SQLite. With `on_each_store`, once on each."""
    kind = getattr(request, "param", "sqlite" if quick.enabled else "redis")
    async with two_nodes(_empty_store(request, kind), clock) as club:
        yield club
