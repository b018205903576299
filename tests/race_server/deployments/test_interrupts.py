"""Ctrl-C while a server is still loading prints no traceback."""

import signal

import pytest

from tests.support.server import ServerProcess

# Python runs this first. The process interrupts itself as it is about to import a library.
HOOK = """import os, signal, sys
def interrupt(event, arguments):
    if event == "import" and arguments[0] == "typer" and {condition}:
        os.kill(os.getpid(), signal.SIGINT)
sys.addaudithook(interrupt)
"""


def interrupted(folder, condition):
    (folder / "sitecustomize.py").write_text(HOOK.format(condition=condition))
    return {"PYTHONPATH": str(folder)}


@pytest.mark.parametrize("module", ["race_server", "clients.cli"])
def test_a_command_ends_in_silence(module, tmp_path):
    server = ServerProcess("--data", tmp_path, module=module, env=interrupted(tmp_path, "True"))
    assert (server.run(), server.output) == (-signal.SIGINT, "")


async def test_a_worker_leaves_it_to_its_parent(spawn, tmp_path):
    env = interrupted(tmp_path, "'--multiprocessing-fork' in sys.orig_argv")
    (server,) = await spawn("--data", tmp_path, "--workers", 2, env=env)
    assert server.stop() == 0 and "Traceback" not in server.output
