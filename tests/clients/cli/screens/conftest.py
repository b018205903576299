import contextlib
import os
import secrets

import pytest

from clients.cli.screens.party import reactions
from clients.cli.screens.ui import input_filter, page
from clients.sdk import connection, dialling
from tests.support.club import Club
from tests.support.redis_server import free_port
from tests.support.terminal import terminal


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith(("SKIPPY_", "NO_COLOR"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("SKIPPY_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(page, "IGNORE_INPUT_SECONDS", 0.01)
    # Tests press and click faster than any hand.
    for window in "KEY_REPEAT", "FIRST_REPEAT", "DOUBLE_CLICK":
        monkeypatch.setattr(input_filter, window, 0)
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def _nothing_passes_unseen(monkeypatch):
    """News, reactions and waits stay on the screen until a test on a busy machine has seen them."""
    monkeypatch.setattr(page, "_NEWS_SECONDS", 600)
    monkeypatch.setattr(reactions, "_SECONDS_SHOWN", 600)
    monkeypatch.setattr(connection, "FIRST_TRY", 600)
    monkeypatch.setattr(dialling, "HEARTBEAT", 600)


@pytest.fixture(autouse=True)
def _no_pause_between_pushes(monkeypatch):
    """A server times these pauses by its clock, so they would never end once a test stops it."""
    monkeypatch.setattr("race_server.parties.topic._PAUSE_A_PERSON", 0)
    monkeypatch.setattr("race_server.matches.pushes.topic._CROWD_PAUSE", 0)


@pytest.fixture(autouse=True)
def own_port(home, monkeypatch):
    """Where `skippy race` looks for a server, and hosts one: never the port of a real one."""
    port = free_port()
    monkeypatch.setenv("SKIPPY_PORT", str(port))
    return port


@pytest.fixture
async def club(request, tmp_path, clock):
    """One server, whose other players use the SDK. On SQLite, unless its parameter is `redis`."""
    store = {"data": tmp_path / "club"}
    if getattr(request, "param", None) == "redis":
        store = {"redis": request.getfixturevalue("redis_url"), "prefix": secrets.token_hex(4)}
    async with Club(store, clock) as club:
        await club.add_node(par=False)
        yield club


@pytest.fixture
async def skippy(club, monkeypatch):
    """`await skippy("Ada", "race")` runs that command as that player, on the club's server."""
    monkeypatch.setenv("SKIPPY_SERVER", club.servers[0].url)
    async with contextlib.AsyncExitStack() as stack:

        async def skippy(who, *arguments, **options):
            opening = terminal(*arguments, "--profile", who, **options)
            return await stack.enter_async_context(opening)

        yield skippy
