"""`--workers`: several nodes behind one port."""

import asyncio
import contextlib
import json
import os
import shutil
import signal
import socket

from tests.support.full_race import race_through
from tests.support.racing import start_race
from tests.support.stranding import websockets_on
from tests.support.wire import eventually

FLAGS = ("--workers", 2, "--log-format", "json")


def workers(server):
    """The process ids of all that have been ready to serve."""
    lines = (json.loads(line) for line in server.output.splitlines() if line.endswith("}"))
    return [line["pid"] for line in lines if line["message"] == "worker ready"]


@contextlib.contextmanager
def paused(pid):
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(pid, signal.SIGCONT)


async def test_workers_share_a_race_and_one_that_dies_is_replaced(spawn, connect, wires, tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    (server,) = await spawn("--data", tmp_path, *FLAGS, env={"TMPDIR": str(temporary)})
    await eventually(lambda: len(workers(server)) == 2)
    shutil.rmtree(temporary)  # as a cleaner of old files would
    players = []
    for name, pid in zip(("Ada", "Bo"), workers(server), strict=True):
        with paused(pid):
            players.append(await connect(name, server))
    await eventually(lambda: websockets_on(server) == 2)

    await race_through(await start_race(*players), lambda: os.kill(pid, signal.SIGKILL))
    await eventually(lambda: len(workers(server)) == 3)
    await eventually(lambda: websockets_on(server) == 2)

    bystander = await wires(server)
    assert await asyncio.to_thread(server.stop) == 0
    assert (await bystander.closing())[0] == 1012


async def test_workers_do_not_outlive_a_killed_parent(spawn, wires, tmp_path):
    (server,) = await spawn("--data", tmp_path, *FLAGS, env={"TMPDIR": str(tmp_path)})
    ada = await wires(server)
    server.kill()
    assert (await ada.closing())[0] == 1012

    def port_is_free():
        with contextlib.suppress(OSError), socket.create_server(("127.0.0.1", server.port)):
            return True

    await eventually(port_is_free)
