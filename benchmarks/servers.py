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
from collections.abc import AsyncIterator, Sequence
from pathlib import Path
from time import clock_gettime, perf_counter
from typing import Literal, NamedTuple

from redis import RedisError
from redis.asyncio import Redis

ROOT = Path(__file__).parent.parent
PEERS = ROOT / "benchmarks" / "peers"
StoreKind = Literal["redis", "cluster", "sqlite"]

_HOST = "127.0.0.1"
_SLOTS = 16384
_SHARDS = 3
# Left alone, a scheduler may put a server and its clients on one core and leave another idle.
_CORES = sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else []
SERVER_CORES = _CORES[len(_CORES) // 2 :]
DRIVER_CORES = _CORES[: len(_CORES) // 2] or _CORES


class Shard(NamedTuple):
    pid: int
    url: str
    client: Redis


class Server(NamedTuple):
    """One process a port. `start_up` is the seconds that the last of them took to listen."""

    pids: Sequence[int]
    ports: Sequence[int]
    start_up: float
    redis: Sequence[Shard] = ()

    def cpu(self) -> float:
        return sum(map(_cpu, self.pids))

    def redis_cpu(self) -> float:
        return sum(_cpu(shard.pid) for shard in self.redis)

    def memory(self) -> int:
        pages = (Path(f"/proc/{pid}/statm").read_text().split()[1] for pid in self.pids)
        return sum(map(int, pages)) * os.sysconf("SC_PAGE_SIZE")


def _cpu(pid: int) -> float:
    """User and system seconds of all threads, from the clock that clock_getcpuclockid(3) gives."""
    return clock_gettime(~pid << 3 | 2)


@contextlib.asynccontextmanager
async def process(
    *command: str, output: int = PIPE, cores: Sequence[int] = DRIVER_CORES, source: Path = ROOT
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
async def listening(*command: str, source: Path = ROOT) -> AsyncIterator[Server]:
    """A server that prints its URL first."""
    began = perf_counter()
    async with process(*command, cores=SERVER_CORES, source=source) as child:
        assert child.stdout
        if not (found := re.search(rb"http://127\.0\.0\.1:(\d+)", await child.stdout.readline())):
            raise RuntimeError("a server did not start")
        yield Server([child.pid], [int(found[1])], perf_counter() - began)


def baseline(kind: str) -> contextlib.AbstractAsyncContextManager[Server]:
    return listening(sys.executable, "-m", "benchmarks.baselines", kind)


@contextlib.asynccontextmanager
async def skippy(
    store: StoreKind = "redis", nodes: int = 1, data: Path | None = None, source: Path = ROOT
) -> AsyncIterator[Server]:
    """The server in the tree `source`, on an empty store or a copy of the Redis folder `data`."""
    async with contextlib.AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        if data:
            shutil.copytree(data, folder, dirs_exist_ok=True)
        shards: list[Shard] = []
        if store == "redis":
            shards = [await stack.enter_async_context(redis(folder))]
        elif store == "cluster":
            shards = await stack.enter_async_context(_cluster(folder))
        flags = ("--redis", shards[0].url) if shards else ("--data", str(folder))
        started = [
            await stack.enter_async_context(node(*flags, source=source)) for _ in range(nodes)
        ]
        pids, ports = [each.pids[0] for each in started], [each.ports[0] for each in started]
        yield Server(pids, ports, started[-1].start_up, shards)


def node(*flags: str, source: Path = ROOT) -> contextlib.AbstractAsyncContextManager[Server]:
    """The solver is off: it has processes of its own, which would only take the driver's core."""
    options = ("--port", "0", "--rate-limit", "0", "--no-par", "--ready-deals", "0")
    return listening(sys.executable, "-m", "race_server", *options, *flags, source=source)


@contextlib.asynccontextmanager
async def redis(folder: Path, *flags: str) -> AsyncIterator[Shard]:
    port = _free_port()
    url = f"redis://{_HOST}:{port}"
    program = shutil.which("redis-server") or "valkey-server"
    settings = f"--bind {_HOST} --port {port} --appendonly yes --appendfsync always".split()
    command = (program, *settings, "--save", "", "--dir", str(folder), *flags)
    async with process(*command, output=DEVNULL) as child, Redis.from_url(url) as client:
        await _wait_for(client, "INFO", "persistence", says="'loading': 0")
        yield Shard(child.pid, url, client)


async def compact(shard: Shard) -> None:
    """Rewrite the append-only file as a snapshot, which is much quicker to load."""
    await _wait_for(shard.client, "BGREWRITEAOF", says="")
    await _wait_for(shard.client, "INFO", "persistence", says="'aof_rewrite_in_progress': 0")


@contextlib.asynccontextmanager
async def _cluster(folder: Path) -> AsyncIterator[list[Shard]]:
    async with contextlib.AsyncExitStack() as stack:
        shards: list[Shard] = []
        for number in range(_SHARDS):
            (home := folder / str(number)).mkdir()
            bus = _free_port()
            flags = ("--cluster-enabled", "yes", "--cluster-port", str(bus))
            shard = await stack.enter_async_context(redis(home, *flags))
            first, last = _SLOTS * number // _SHARDS, _SLOTS * (number + 1) // _SHARDS - 1
            await _ask(shard.client, "CLUSTER", "ADDSLOTSRANGE", first, last)
            for other in shards:
                await _ask(other.client, "CLUSTER", "MEET", _HOST, shard.url.split(":")[2], bus)
            shards.append(shard)
        for shard in shards:
            await _wait_for(shard.client, "CLUSTER", "INFO", says="cluster_state:ok")
        yield shards


async def _ask(client: Redis, *command: object) -> object:
    return await client.execute_command(*command)  # type: ignore[no-untyped-call]


async def _wait_for(client: Redis, *command: str, says: str) -> None:
    async with asyncio.timeout(60):
        while True:
            with contextlib.suppress(RedisError):
                if says in str(await _ask(client, *command)):
                    return
            await asyncio.sleep(0.02)


def _free_port() -> int:
    with socket.create_server((_HOST, 0)) as probe:
        return int(probe.getsockname()[1])
