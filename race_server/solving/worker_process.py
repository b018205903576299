"""A worker process with a bounded queue. Searches run here, never on the event loop.

`ProcessPoolExecutor`, `pebble` and `anyio.to_process` all run the program's main module again in
each worker, which breaks a script that embeds the server.
"""

import asyncio
import contextlib
import os
import pickle
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar, cast

from engine.refusal import Refusal
from race_server.solving import worker

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class WorkerProcess:
    """Jobs run one at a time, in order. The process starts with the first."""

    def __init__(self, queue_limit: int, niceness: int) -> None:
        self.queued = 0
        self._queue_limit = queue_limit
        self._niceness = niceness
        self._turn = asyncio.Lock()
        self._process: Process | None = None

    async def run(
        self,
        job: Callable[Arguments, Result],
        *arguments: Arguments.args,
        **options: Arguments.kwargs,
    ) -> Result:
        """Raises what the job raises, or a `Refusal` that means "try again"."""
        if self.queued >= self._queue_limit:
            raise Refusal(
                "rate_limited", "solver_busy", "the solver is busy (limit solver_queue): try again"
            )
        self.queued += 1
        try:
            async with self._turn:
                error, result = await self._exchange((job, arguments, options))
        finally:
            self.queued -= 1
        if error:
            try:
                raise error
            finally:
                # The traceback holds this frame, so this would close a reference cycle.
                del error
        return cast(Result, result)

    async def close(self) -> None:
        if process := self._process:
            self._process = None
            with contextlib.suppress(ProcessLookupError):
                process.kill()
            await process.communicate()

    async def _exchange(self, request: object) -> tuple[Exception | None, Any]:
        try:
            process = self._process = self._process or await self._start()
            assert process.stdin and process.stdout
            process.stdin.write(worker.framed(request))
            (size,) = worker.SIZE.unpack(await process.stdout.readexactly(worker.SIZE.size))
            answer: tuple[Exception | None, Any] = pickle.loads(
                await process.stdout.readexactly(size)
            )
        except (OSError, EOFError, RuntimeError):
            await self.close()
            raise Refusal(
                "unavailable", "solver_stopped", "the solver stopped: trying again is safe"
            ) from None
        except asyncio.CancelledError:
            # The answer would otherwise be taken for the next job's.
            await self.close()
            raise
        return answer

    async def _start(self) -> Process:
        return await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", worker.__name__, str(self._niceness)),
            env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            stdin=PIPE,
            stdout=PIPE,
            stderr=DEVNULL,
        )
