"""The same load for every server: each player sends one move, and waits for its answer."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random
from time import perf_counter, process_time

from benchmarks.load.wire import Wire, until
from benchmarks.servers import Server

Sample = dict[str, float]

_WARM_UP_MOVES = 20


@dataclass
class Tally:
    """Seconds from sending a move to its answer, and to the push that shows it to someone else.

    `lags` are the seconds by which the load generator itself was late with a move.
    """

    answers: list[float] = field(default_factory=list)
    draw_answers: list[float] = field(default_factory=list)
    deliveries: list[float] = field(default_factory=list)
    spectator_deliveries: list[float] = field(default_factory=list)
    lags: list[float] = field(default_factory=list)


class Player(Wire):
    """`rival` is the player of the same room whose moves this one times as they are pushed."""

    def __init__(self) -> None:
        super().__init__()
        self.tally = Tally()
        self.rival = self
        self.sent_at: list[float] = []
        self.answered = 0
        self.ran_out = False
        self._timer: asyncio.TimerHandle | None = None
        self._playing = False
        self._pause = self._due = 0.0

    def send_move(self, number: int) -> bool:
        """Send the move with this number, from 0, or tell that none is left."""
        raise NotImplementedError

    def play(self, pause: float, chance: Random) -> None:
        """`pause` is the mean time between moves, and 0 for none."""
        self._playing, self._pause, self._chance = True, pause, chance
        self._due = perf_counter() + pause * chance.random()
        self._move_when_due()

    def stop(self) -> None:
        self._playing = False
        if self._timer:
            self._timer.cancel()

    def acknowledged(self, *, is_draw: bool = False) -> None:
        self.tally.answers.append(seconds := perf_counter() - self.sent_at[-1])
        if is_draw:
            self.tally.draw_answers.append(seconds)
        self.answered += 1
        if self._playing and self._pause:
            self._due += self._pause * self._chance.uniform(0.5, 1.5)
            self._move_when_due()
        elif self._playing:
            self._move()

    def _move_when_due(self) -> None:
        now = perf_counter()
        loop = asyncio.get_running_loop()
        self._timer = loop.call_later(self._due - now, self._move_on_timer, max(now, self._due))

    def _move_on_timer(self, wanted_at: float) -> None:
        self.tally.lags.append(max(0, perf_counter() - wanted_at))
        self._move()

    def _move(self) -> None:
        now = perf_counter()
        if self.send_move(len(self.sent_at)):
            self.sent_at.append(now)
        else:
            self.ran_out = True


def make_rivals(room: Sequence[Player]) -> None:
    """Each times the player before, so that every move is timed once, and never by its maker."""
    for seat, player in enumerate(room):
        player.rival = room[seat - 1]


async def measure(
    players: Sequence[Player],
    server: Server,
    seconds: float,
    moves_a_second: float | None = None,
    has_enough: Callable[[Tally], object] = lambda tally: tally.answers,
) -> Sample:
    """Play at a pace for each player, or else flat out, until the time or a line runs out.

    A short run on a slow machine goes on until its tally `has_enough` to give the figures.
    """
    warm_up, tally, chance = Tally(), Tally(), Random(0)
    for player in players:
        player.tally = warm_up
        player.play(1 / moves_a_second if moves_a_second else 0, chance)
    # A node takes about a second to suit its tick to a new number of players.
    warm_at, warm_moves = perf_counter() + min(1, seconds / 2), _WARM_UP_MOVES * len(players)
    await until(lambda: perf_counter() > warm_at or len(warm_up.answers) > warm_moves)

    for player in players:
        player.tally = tally
    before = _readings(players, server)
    if moves_a_second:
        await asyncio.sleep(seconds)
    else:
        end = perf_counter() + seconds
        await until(lambda: perf_counter() > end or any(player.ran_out for player in players))

    def has_figures() -> object:
        # On a busy machine, the only answers so far may be those that the server gave earlier.
        return has_enough(tally) and server.cpu() > before[1]

    await until(lambda: has_figures() or all(x.failure or x.ran_out for x in players))
    wall, cpu, redis, generator, size = (
        now - then for now, then in zip(_readings(players, server), before, strict=True)
    )
    moves = len(tally.answers)

    for player in players:
        player.stop()
    # The answers that are still to come may be the slowest, so they count too.
    await until(lambda: all(x.failure or x.answered == len(x.sent_at) for x in players))
    raise_any_failure(players)
    return {
        "moves_a_second": moves / wall,
        "moves_a_cpu_second": moves / cpu,
        "cpu_us": cpu / moves * 1e6,
        "redis_cpu_us": redis / moves * 1e6,
        "all_cpu_us": (cpu + redis) / moves * 1e6,
        "server_busy": cpu / wall * 100,
        "generator_busy": generator / wall * 100,
        "bytes_a_second": size / wall / len(players),
        **milliseconds("answer", tally.answers),
        **milliseconds("draw", tally.draw_answers),
        **milliseconds("delivery", tally.deliveries),
        **milliseconds("generator_lag", tally.lags),
    }


def raise_any_failure(players: Sequence[Player]) -> None:
    if failure := next((player.failure for player in players if player.failure), None):
        raise RuntimeError(f"a player failed: {failure}")


def milliseconds(name: str, seconds: Sequence[float]) -> Sample:
    """The median and the 99th percentile, if there are any times."""
    return {f"{name}_p{share}": percentile(seconds, share) * 1e3 for share in (50, 99) if seconds}


def percentile(values: Sequence[float], share: int) -> float:
    return sorted(values)[len(values) * share // 100]


def _readings(players: Sequence[Player], server: Server) -> tuple[float, ...]:
    size = sum(player.bytes_received for player in players)
    return perf_counter(), server.cpu(), server.redis_cpu(), process_time(), size
