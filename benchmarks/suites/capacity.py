"""How many players one core serves in time, in races of four at a move a second each."""

import resource
import sys
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from functools import partial
from math import sqrt
from pathlib import Path

from benchmarks import servers
from benchmarks.load import rivals
from benchmarks.load.player import Player, Sample, measure
from benchmarks.load.racer import seated, spread_out
from benchmarks.suites.rooms import warm_up
from benchmarks.suites.suite import (
    GENERATOR_GAVE_OUT,
    MESSAGES,
    RELEASE,
    Contenders,
    Effort,
    Row,
    Suite,
    at_least_times,
)

_ANSWER_MS, _DELIVERY_MS = 50, 150
_SEATS = 4
_OUR_FIRST_ROOMS, _COLYSEUS_FIRST_ROOMS, _FIRST_STRIDE = 1000, 2000, 1.3
# The search ends when the least that failed is at most this many times the most that passed.
_PRECISION = 1.1
# Enough for the first players to take part in every step.
_MOVES_TO_KEEP = 50
# Each player takes one of the load generator's files, and one of Linux's 28,232 outgoing ports.
_SPARE_FILES, _USABLE_PORTS = 500, 26_000

Seating = Callable[[int], Awaitable[Sequence[Player]]]


async def find_limit(
    passes: Callable[[int], Awaitable[bool]], guess: int, stride: float, most: int
) -> tuple[int, int]:
    """The largest count that passed, or 0, and the smallest that failed, or `most + 1`.

    It strides away from the guess, ever further, until it has one of each, and then bisects.
    """
    passed, failed, count = 0, most + 1, min(guess, most)
    while True:
        if await passes(count):
            passed = count
        else:
            failed = count
        if failed - passed == 1 or (failed <= most and failed <= passed * _PRECISION):
            return passed, failed
        if not passed:
            count = int(failed / stride)
        elif failed > most:
            count = int(passed * stride)
        else:
            count = round(sqrt(passed * failed))
        count = min(max(count, passed + 1), failed - 1)
        stride *= _PRECISION


def _is_in_time(sample: Sample) -> bool:
    return sample["answer_p99"] < _ANSWER_MS and sample.get("delivery_p99", 1e9) < _DELIVERY_MS


class _Search:
    """One contender's turns. A later round starts where the last ended, to save steps."""

    def __init__(self, effort: Effort, first_rooms: int) -> None:
        self._effort = effort
        self._guess, self._stride = effort.many(first_rooms), _FIRST_STRIDE

    async def skippy(self, source: Path) -> Sample:
        flags = (*servers.MOVES_ONLY, "--limit", f"connections={_USABLE_PORTS}")
        async with servers.skippy(source, flags) as server, AsyncExitStack() as stack:

            async def seat(rooms: int) -> Sequence[Player]:
                racers = await stack.enter_async_context(seated(server.port, rooms))
                await spread_out(racers, _MOVES_TO_KEEP)
                await server.finish_work()
                return racers

            return await self._most_players(server, seat)

    async def colyseus(self) -> Sample:
        async with servers.colyseus("message") as server, AsyncExitStack() as stack:
            await warm_up(server, self._effort)
            joined = partial(rivals.joined, rivals.ColyseusPlayer, server.port)
            return await self._most_players(server, lambda x: stack.enter_async_context(joined(x)))

    async def _most_players(self, server: servers.Server, seat: Seating) -> Sample:
        """After a step down, the players who are left out stay connected and make no move."""
        players: list[Player] = []
        samples: dict[int, Sample] = {}

        async def passes(rooms: int) -> bool:
            # One slow step may be the machine's doing, unless the server had no time to spare.
            return await step(rooms) or (samples[rooms]["server_busy"] < 90 and await step(rooms))

        async def step(rooms: int) -> bool:
            count = rooms * _SEATS
            if count > len(players):
                players.extend(await seat(rooms - len(players) // _SEATS))
            second = self._effort.seconds(1)
            sample = samples[rooms] = await measure(players[:count], server, 2 * second, 1 / second)
            shown = "answer_p99", "delivery_p99", "generator_lag_p99", "server_busy"
            figures = ", ".join(f"{name} {sample.get(name, 0):.0f}" for name in shown)
            print(f"  {count:,} players: {figures}", file=sys.stderr, flush=True)
            return _is_in_time(sample)

        files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
        most = self._effort.many(min(files - _SPARE_FILES, _USABLE_PORTS) // _SEATS)
        passed, failed = await find_limit(passes, self._guess, self._stride, most)
        self._guess, self._stride = passed or self._guess, _PRECISION
        # A generator that is late with its own timers is as late to read the answers.
        gave_out = failed > most or samples[failed].get("generator_lag_p99", 0) > _ANSWER_MS / 2
        return {"players": passed * _SEATS, GENERATOR_GAVE_OUT: gave_out, **samples.get(passed, {})}


async def _prepare(effort: Effort, _: AsyncExitStack) -> Contenders:
    contenders: Contenders = {
        name: partial(_Search(effort, _OUR_FIRST_ROOMS).skippy, source)
        for name, source in effort.sources().items()
    }
    return contenders | {MESSAGES: _Search(effort, _COLYSEUS_FIRST_ROOMS).colyseus}


_row = partial(Row, "Players on one core", "players")
# Seating Colyseus's players takes longest, and no target rests on their number.
SUITE = Suite(
    _prepare,
    (_row(RELEASE, at_least_times(1.75)), _row(MESSAGES)),
    rounds=3,
    first_round_only={MESSAGES},
)
