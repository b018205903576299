"""Starting the contenders on loopback, and reading their use of CPU and memory from /proc."""

import asyncio
import contextlib
import os
import re
import shutil
import socket
import sys
import tempfile
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import AsyncIterator, Iterator, Sequence
from pathlib import Path
from time import clock_gettime
from typing import NamedTuple

from redis import RedisError
from redis.asyncio import Redis

ROOT = Path(__file__).parent.parent
PEERS = ROOT / "benchmarks" / "peers"
# For the suites that measure moves: players move faster than people, and no search takes the core.
MOVES_ONLY = ("--rate-limit", "0", "--no-par", "--ready-deals", "0")

_HOST = "127.0.0.1"
# Left alone, a scheduler may put a server and its clients on one core and leave another idle.
ALL_CORES = sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else []
SERVER_CORES = ALL_CORES[len(ALL_CORES) // 2 :]
GENERATOR_CORES = ALL_CORES[: len(ALL_CORES) // 2] or ALL_CORES


class RedisProcess(NamedTuple):
    pid: int
    url: str
    client: Redis


class Server(NamedTuple):
    """A running contender. Its CPU times are in seconds, and its memory is in bytes."""

    pid: int
    port: int
    redis: RedisProcess | None = None

    @property
    def store(self) -> Redis:
        assert self.redis, "this server has no Redis"
        return self.redis.client

    def cpu(self) -> float:
        return _cpu(self.pid)

    def redis_cpu(self) -> float:
        return _cpu(self.redis.pid) if self.redis else 0

    def solver_cpu(self) -> float:
        """The time of all the processes that the server has started, also those that have ended."""
        running = list(_descendants(self.pid))
        ended = sum(each.ended_children_cpu for each in (_Status.of(self.pid), *running))
        return ended + sum(_cpu(each.pid) for each in running)

    def memory(self) -> int:
        pages = int(Path(f"/proc/{self.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE")

    async def finish_work(self) -> None:
        """Wait until neither the server nor its solver has wanted the CPU in three looks."""
        idle_looks = 0
        while idle_looks < 3:
            await asyncio.sleep(0.03)
            family = _Status.of(self.pid), *_descendants(self.pid)
            idle_looks = 0 if any(each.is_runnable for each in family) else idle_looks + 1


class _Status(NamedTuple):
    """Some fields of /proc/PID/stat, which proc(5) describes."""

    pid: int
    parent: int
    is_runnable: bool
    ended_children_cpu: float

    @staticmethod
    def of(pid: int) -> "_Status":
        state, *fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
        parent, children_user, children_system = (int(fields[at]) for at in (0, 12, 13))
        children_cpu = (children_user + children_system) / os.sysconf("SC_CLK_TCK")
        return _Status(pid, parent, state == b"R", children_cpu)


def _descendants(pid: int) -> Iterator[_Status]:
    everyone = []
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):  # it has just ended
            everyone.append(_Status.of(int(folder.name)))
    parents = {pid}
    while children := [each for each in everyone if each.parent in parents]:
        yield from children
        parents = {child.pid for child in children}


def _cpu(pid: int) -> float:
    """User and system seconds of all threads, from the clock that clock_getcpuclockid(3) gives."""
    return clock_gettime(~pid << 3 | 2)


@contextlib.asynccontextmanager
async def process(
    *command: str, output: int = PIPE, cores: Sequence[int] = GENERATOR_CORES, source: Path = ROOT
) -> AsyncIterator[Process]:
    """Runs in the source tree `source`, from which Python then imports the project."""
    plain = {name: value for name, value in os.environ.items() if not name.startswith("SKIPPY_")}
    with tempfile.TemporaryFile() as errors:
        child = await asyncio.create_subprocess_exec(
            *command,
            cwd=source,
            env={**plain, "NODE_ENV": "production", "PYTHONPATH": str(source)},
            stdin=PIPE,
            stdout=output,
            stderr=errors,
            preexec_fn=lambda: os.sched_setaffinity(0, cores),
        )
        try:
            yield child
        except Exception as error:
            errors.seek(0)
            if text := errors.read()[-1000:].decode(errors="replace"):
                error.add_note(f"{' '.join(command)} said:\n{text}")
            raise
        finally:
            with contextlib.suppress(ProcessLookupError):
                child.kill()
            await child.wait()


@contextlib.asynccontextmanager
async def _listening(*command: str, source: Path = ROOT) -> AsyncIterator[Server]:
    """A server that prints its URL first."""
    async with process(*command, cores=SERVER_CORES, source=source) as child:
        assert child.stdout
        if not (found := re.search(rb"http://127\.0\.0\.1:(\d+)", await child.stdout.readline())):
            raise RuntimeError("a server did not start")
        yield Server(child.pid, int(found[1]))


def echo() -> contextlib.AbstractAsyncContextManager[Server]:
    return _listening(sys.executable, "-m", "benchmarks.echo")


def colyseus(mode: str) -> contextlib.AbstractAsyncContextManager[Server]:
    """`mode` is `message` or `patch`."""
    return _listening("node", str(PEERS / "colyseus-server.mjs"), mode)


def node(*flags: str, source: Path = ROOT) -> contextlib.AbstractAsyncContextManager[Server]:
    return _listening(sys.executable, "-m", "race_server", "--port", "0", *flags, source=source)


@contextlib.asynccontextmanager
async def skippy(source: Path = ROOT, flags: Sequence[str] = MOVES_ONLY) -> AsyncIterator[Server]:
    """The server in the tree `source`, on an empty Redis."""
    async with redis() as store, node("--redis", store.url, *flags, source=source) as server:
        yield server._replace(redis=store)


@contextlib.asynccontextmanager
async def redis(*flags: str) -> AsyncIterator[RedisProcess]:
    program = shutil.which("redis-server") or "valkey-server"
    with socket.socket() as reservation, tempfile.TemporaryDirectory() as folder:
        # Linux gives a bound port to no program that asks for a free one, but lets Redis name it.
        reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        reservation.bind((_HOST, 0))
        port = reservation.getsockname()[1]
        url = f"redis://{_HOST}:{port}"
        settings = f"--bind {_HOST} --port {port} --appendonly yes --appendfsync always".split()
        command = (program, *settings, "--save", "", "--dir", folder, *flags)
        async with process(*command, output=DEVNULL) as child, Redis.from_url(url) as client:
            await _wait_until_up(client)
            yield RedisProcess(child.pid, url, client)


async def _wait_until_up(client: Redis) -> None:
    async with asyncio.timeout(60):
        while True:
            with contextlib.suppress(RedisError):
                if not (await client.info("persistence"))["loading"]:
                    return
            await asyncio.sleep(0.02)
