"""The same load for every server: each player sends one move, and waits for its answer."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random
from time import perf_counter, process_time

from benchmarks.load.wire import Wire, until
from benchmarks.servers import Server

Sample = dict[str, float]

_WARM_UP_MOVES = 20


@dataclass
class Tally:
    """Seconds from sending a move to its answer, and to the push that shows it."""

    acknowledgements: list[float] = field(default_factory=list)
    deliveries: list[float] = field(default_factory=list)
    ran_out: bool = False


class Player(Wire):
    """`pause` is the mean time between moves, and 0 for none."""

    def __init__(self) -> None:
        super().__init__()
        self.tally = Tally()
        self.sent_at: list[float] = []
        self.answered = 0
        self._playing = False
        self._pause = self._due = 0.0

    def send_move(self, number: int) -> bool:
        """Send the move with this number, from 0, or tell that none is left."""
        raise NotImplementedError

    def play(self, pause: float, chance: Random) -> None:
        self._playing, self._pause, self._chance = True, pause, chance
        self._due = perf_counter() + pause * chance.random()
        self._move_when_due()

    def stop(self) -> None:
        self._playing = False

    def acknowledged(self) -> None:
        self.tally.acknowledgements.append(perf_counter() - self.sent_at[-1])
        self.answered += 1
        if self._pause:
            self._due += self._pause * self._chance.uniform(0.5, 1.5)
            self._move_when_due()
        else:
            self._move()

    def _move_when_due(self) -> None:
        asyncio.get_running_loop().call_later(self._due - perf_counter(), self._move)

    def _move(self) -> None:
        if self._playing:
            now = perf_counter()
            if self.send_move(len(self.sent_at)):
                self.sent_at.append(now)
            else:
                self.tally.ran_out = True


async def measure(
    players: Sequence[Player], server: Server, seconds: float, moves_a_second: float | None = None
) -> Sample:
    """Play at a pace for each player, or else flat out, until the time or a line runs out."""
    tally, chance = Tally(), Random(0)
    for player in players:
        player.tally = tally
        player.play(1 / moves_a_second if moves_a_second else 0, chance)
    warm_at, warm_moves = perf_counter() + seconds / 4, _WARM_UP_MOVES * len(players)
    await until(lambda: perf_counter() > warm_at or len(tally.acknowledgements) > warm_moves)

    tally.acknowledgements, tally.deliveries = [], []
    before = _readings(players, server)
    end = perf_counter() + seconds
    await until(lambda: tally.ran_out or (perf_counter() > end and tally.acknowledgements))
    wall, cpu, redis, driver, size = (
        now - then for now, then in zip(_readings(players, server), before, strict=True)
    )
    times = list(tally.acknowledgements)

    for player in players:
        player.stop()
    await until(lambda: all(x.failure or x.answered == len(x.sent_at) for x in players))
    if failure := next((player.failure for player in players if player.failure), None):
        raise RuntimeError(f"a player failed: {failure}")
    sample = {
        "moves_a_cpu_second": len(times) / cpu,
        "moves_a_second": len(times) / wall,
        "cpu_us": cpu / len(times) * 1e6,
        "all_cpu_us": (cpu + redis) / len(times) * 1e6,
        "busy": cpu / wall * 100,
        "driver_busy": driver / wall * 100,
        "p50": percentile(times, 50) * 1e3,
        "p99": percentile(times, 99) * 1e3,
        "slowest": max(tally.acknowledgements) * 1e3,
        "bytes_a_second": size / wall / len(players),
    }
    if server.redis:
        sample["redis_cpu_us"] = redis / len(times) * 1e6
    if tally.deliveries:
        sample["delivery_p50"] = percentile(tally.deliveries, 50) * 1e3
        sample["delivery_p99"] = percentile(tally.deliveries, 99) * 1e3
    return sample


def percentile(values: Sequence[float], share: int) -> float:
    return sorted(values)[len(values) * share // 100]


def _readings(players: Sequence[Player], server: Server) -> tuple[float, ...]:
    size = sum(player.bytes_received for player in players)
    return perf_counter(), server.cpu(), server.redis_cpu(), process_time(), size
