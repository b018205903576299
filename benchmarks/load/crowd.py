"""Spectators. Most are in a process of their own, so that they delay no racer's stopwatch."""

import asyncio
import contextlib
import os
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from time import perf_counter

import uvloop

from benchmarks import servers
from benchmarks.load.racer import Racer
from benchmarks.load.wire import for_each, until
from race_server.process.listening import allow_many_files
from race_server.protocol import MSGPACK

# One spectator in this many is timed.
_SAMPLING = 100


class Spectator(Racer):
    seen = 0

    async def watch(self, port: int, match: str) -> None:
        await self.enter(port)
        await self.request("watch", match=match)

    def pushed(self, kind: str, message: bytes) -> None:
        if kind == "moved":
            self.seen += message.count(b"\xa5drawn")


class TimedSpectator(Spectator):
    def __init__(self, racers: Sequence[Racer]) -> None:
        super().__init__()
        self._racers = {racer.player: racer for racer in racers}

    def pushed(self, kind: str, message: bytes) -> None:
        super().pushed(kind, message)
        for action in MSGPACK.decode(message)["actions"] if kind == "moved" else ():
            racer = self._racers[action["player"]]
            seconds = perf_counter() - racer.sent_at[action["n"] - 1]
            racer.tally.spectator_deliveries.append(seconds)


@contextlib.asynccontextmanager
async def watching(
    port: int, racers: Sequence[Racer], size: int
) -> AsyncIterator[Callable[[int], Awaitable[None]]]:
    """Gives a function that waits until every spectator has seen a number of moves."""
    match = racers[0].plan[0][0]
    timed = [TimedSpectator(racers) for _ in range(max(2, size // _SAMPLING))]
    command = (sys.executable, "-m", __name__, str(port), match, str(size - len(timed)))

    async def crowd_has_seen(moves: int) -> None:
        assert crowd.stdin and crowd.stdout
        crowd.stdin.write(b"%d\n" % moves)
        if not await crowd.stdout.readline():
            raise RuntimeError(f"not every spectator saw exactly {moves} moves")

    async def all_have_seen(moves: int) -> None:
        await crowd_has_seen(moves)
        await until(lambda: all(spectator.seen == moves for spectator in timed))

    try:
        # A server may push in order of arrival, so half of the timed come first and half last.
        await for_each(timed[::2], lambda spectator: spectator.watch(port, match))
        async with servers.process(*command) as crowd:
            await crowd_has_seen(0)
            await for_each(timed[1::2], lambda spectator: spectator.watch(port, match))
            yield all_have_seen
    finally:
        for spectator in timed:
            spectator.close()


async def _watch(port: int, match: str, size: int) -> None:
    """For each number on standard input, print a line once all have seen that many moves."""
    crowd = [Spectator() for _ in range(size)]
    await for_each(crowd, lambda spectator: spectator.watch(port, match))
    # Real spectators have machines of their own, and take no core from a racer or from Redis.
    # The few of a trial run take none anyway, and would starve on a busy machine.
    if size >= _SAMPLING:
        os.nice(19)
    while line := await asyncio.to_thread(sys.stdin.readline):
        await until(lambda: all(spectator.seen == int(line) for spectator in crowd))
        print(flush=True)


if __name__ == "__main__":
    allow_many_files()
    uvloop.run(_watch(int(sys.argv[1]), sys.argv[2], int(sys.argv[3])))
