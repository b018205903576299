"""Solver processes that outlive the servers of single tests.

Starting a worker costs several times as much as proving a deal, which is all that most tests ask.
"""

import asyncio
import os
import pickle
import sys
from subprocess import PIPE, Popen

from race_server.solving import worker
from race_server.solving.worker_process import WorkerProcess


def at_full_priority(patch):
    """A search that gives way to other work would starve beside the other tests."""
    init = WorkerProcess.__init__
    patch(WorkerProcess, "__init__", lambda self, queue_limit, niceness: init(self, queue_limit, 0))


class SharedWorkers:
    """Runs real searches in real workers. One more starts whenever all are busy."""

    def __init__(self):
        self._started, self._idle = [], []

    def lend(self, monkeypatch):
        """Do the jobs of every server in this test. Each keeps its own queues and limits."""
        monkeypatch.setattr(WorkerProcess, "_exchange", self._exchange)

    def close(self):
        for process in self._started:
            process.kill()
            process.wait()

    async def _exchange(self, request):
        process = self._idle.pop() if self._idle else self._start()
        try:
            # In a thread, because asyncio's pipes belong to one test's event loop.
            answer = await asyncio.to_thread(_ask, process, request)
        except BaseException:
            process.kill()
            raise
        self._idle.append(process)
        return answer

    def _start(self):
        env = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        process = Popen(
            [sys.executable, "-m", worker.__name__, "0"], env=env, stdin=PIPE, stdout=PIPE
        )
        self._started.append(process)
        return process


def _ask(process, request):
    process.stdin.write(worker.framed(request))
    process.stdin.flush()
    (size,) = worker.SIZE.unpack(process.stdout.read(worker.SIZE.size))
    return pickle.loads(process.stdout.read(size))
