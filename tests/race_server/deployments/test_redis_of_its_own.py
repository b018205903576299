"""The script behind `make run-redis`."""

import asyncio
import contextlib
import os
import signal
import subprocess
import sys
from types import SimpleNamespace

import pytest

from tests.conformance import WIN
from tests.support import quick
from tests.support.needs import need
from tests.support.redis_server import HOST, free_port, wait_until
from tests.support.server import ROOT, fetch
from tests.support.wire import race, row


@pytest.fixture
def start(tmp_path):
    """Each start leads a process group, as a terminal's job does."""
    quick.skip_deployment()
    need("redis-server", "valkey-server")
    data, started = tmp_path / ("too long for a socket's path " * 3), []

    def start(*, wait=True):
        port = free_port()
        flags = "--data", data, "--port", str(port), "--ready-deals", "0", "--no-par"
        script = ROOT / "scripts" / "serve_on_redis.py"
        started.append(subprocess.Popen([sys.executable, script, *flags], process_group=0))

        def answers():
            with contextlib.suppress(OSError):
                return fetch(f"http://{HOST}:{port}/healthz")

        if wait:
            wait_until(answers, "the server")
        return SimpleNamespace(process=started[-1], port=port, folder=data / "redis")

    yield start
    for process in started:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


async def test_a_race_outlives_each_way_of_stopping_and_redis_does_not(start, wires):
    server = await asyncio.to_thread(start)
    ada = await wires(server)
    code = await race(ada)
    assert await asyncio.to_thread(start(wait=False).process.wait, 60) == 1, "the folder is in use"

    stops = [(os.killpg, "SIGKILL"), (os.kill, "SIGKILL"), (os.killpg, "SIGINT")]
    for done, (send, name) in enumerate(stops):
        await ada.play(code, [WIN[done]], done)
        send(server.process.pid, signal.Signals[name])
        status = await asyncio.to_thread(server.process.wait, 60)
        if name == "SIGINT":
            assert status == 0 and not (server.folder / "redis.sock").exists()
        server = await asyncio.to_thread(start)
        ada = await wires(server, token=ada.token)
        assert row(await ada.ok("join", match=code), ada)["moves"] == done + 1

    server.process.terminate()
    assert await asyncio.to_thread(server.process.wait, 60) == 0
    with pytest.raises(ProcessLookupError):
        os.killpg(server.process.pid, 0)
    files = [server.folder, *server.folder.rglob("*")]
    assert len(files) > 3 and [each for each in files if each.stat().st_mode & 0o077] == []
