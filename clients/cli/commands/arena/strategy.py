"""Running a strategy file in a process of its own, and holding it to the rules.

Each deal gets a new process, so nothing that a strategy does reaches another game. `pebble` is not
used, since a process that the strategy started would outlive the strategy's timeout.
"""

import asyncio
import json
import os
import signal
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from clients.cli.commands.arena import strategy_host
from engine.game import DRAW, Board, Move, NotationError

LOAD_SECONDS = 20.0
# A position may come twice, since a strategy may remember it or play by chance.
MOST_IDLE_MOVES = 500


class Forfeit(Exception):
    """The strategy loses the deal in hand. The message says what it did."""


class NotAStrategy(Exception):
    """The file can't be read or compiled, or has no `choose`."""


class Strategy(NamedTuple):
    """A file with `choose(board)`, which has `seconds` for a move. `verbose` shows its output."""

    name: str
    file: Path
    seconds: float
    verbose: bool = False

    @asynccontextmanager
    async def playing(self) -> AsyncIterator["Player"]:
        """Load the file afresh for one deal. Raises `Forfeit` or `NotAStrategy`."""
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-u", "-m", strategy_host.__name__, self.file),
            env={
                **os.environ,
                "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
                "PYTHONHASHSEED": "0",
            },
            stdin=PIPE,
            stdout=PIPE,
            stderr=None if self.verbose else DEVNULL,
            start_new_session=True,
        )
        try:
            kind, text = await _answer(process, max(LOAD_SECONDS, self.seconds), "to load")
            if kind == "unusable":
                raise NotAStrategy(f"{self.file} {text}")
            yield Player(process, self.seconds)
        finally:
            await _kill(process)


class Player:
    """A loaded strategy in the course of one deal."""

    def __init__(self, process: Process, seconds: float) -> None:
        self._process = process
        self._seconds = seconds
        self._most_home = 0
        self._idle_moves = 0

    async def choose(self, board: Board) -> Move:
        """A legal move. Raises `Forfeit` if the strategy gives none."""
        if board.home > self._most_home:
            self._most_home, self._idle_moves = board.home, 0
        if self._idle_moves >= MOST_IDLE_MOVES:
            raise Forfeit(f"looped: {MOST_IDLE_MOVES} moves with no draw and no more cards home")
        assert self._process.stdin
        if not self._process.stdin.is_closing():
            self._process.stdin.write(f"{json.dumps(board.to_json())}\n".encode())
        _, text = await _answer(self._process, self._seconds, "for a move")
        try:
            move = Move.parse(text)
        except NotationError as error:
            raise Forfeit(f"played an illegal move: {error}") from None
        if reason := board.refusal(move):
            raise Forfeit(f"played an illegal move, {move}: {reason}")
        self._idle_moves = 0 if move == DRAW else self._idle_moves + 1
        return move


async def _answer(process: Process, seconds: float, task: str) -> tuple[strategy_host.Kind, str]:
    assert process.stdout
    try:
        async with asyncio.timeout(seconds):
            line = await process.stdout.readline()
            if not line:
                raise Forfeit(f"exited with status {await process.wait()}")
        kind, text = json.loads(line)
    except TimeoutError:
        raise Forfeit(f"timed out: took more than {seconds:g} s {task}") from None
    except (ValueError, TypeError):
        raise Forfeit("wrote to the arena's own pipe") from None
    if kind == "failed":
        raise Forfeit(text)
    return kind, str(text)


async def _kill(process: Process) -> None:
    """End the process, and any that the strategy started."""
    with suppress(ProcessLookupError, PermissionError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
    await process.communicate()
