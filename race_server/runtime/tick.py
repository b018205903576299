"""One round of a node's work: read, decide, append once, push, and write once to each socket.

On a quiet node a tick starts as soon as there is work. A busy node leaves time between its ticks,
so that more moves share each call to the store and each write to a socket.
"""

import asyncio
import math
from collections.abc import Iterable
from time import perf_counter

from race_server.runtime.aggregate import AnyAggregate
from race_server.runtime.committer import Committer
from race_server.support.clock import Clock
from race_server.support.deadlines import Deadlines
from race_server.support.metrics import Metrics
from race_server.support.tasks import Tasks
from race_server.transport.writer import Writer

# The period between ticks is 0 with up to `QUIET_PLAYERS` in play, and grows to its longest at
# `BUSY_PLAYERS`. That is the most that keeps answers under 50 ms, and delivery under 150.
QUIET_PLAYERS, BUSY_PLAYERS = 50, 150
LONGEST_PERIOD = 0.03
# A move is pushed four periods after it came, at the latest. The half allows for jitter.
_PERIODS_UNTIL_A_PUSH = 3.5
# With this many aggregates waiting, a call to the store costs each too little to wait for more.
_FULL_BATCH = 40

# The rest are in seconds. An idle node ticks this often, to notice a clock that has jumped ahead.
_IDLE_PERIOD = 0.1
# After this long a slow append, such as one to a failed shard, stops holding up the next tick.
_SLOW_APPEND = 0.05
# What a tick may spend on its deadlines, and again on its pushes.
_TIME_FOR_A_HEAP = 0.008
_COUNTING_PERIOD = 1


class Tick:
    """`deadlines` are run before a tick's commit, and `pushes` after it."""

    def __init__(self, committer: Committer, clock: Clock, metrics: Metrics, tasks: Tasks) -> None:
        self.deadlines = Deadlines(clock, self._schedule)
        self.pushes = Deadlines(clock, self._schedule)
        self.writer = Writer(tasks)
        self._committer = committer
        self._clock = clock
        self._metrics = metrics
        self._tasks = tasks
        self._loop = asyncio.get_running_loop()
        self._players = _PlayersInPlay()
        self._period = 0.0
        self._hurried = self._running = False
        self._began_at = self._last_began_at = self._next_lag_sample_at = 0.0
        self._timer: asyncio.Handle | None = None
        self._timer_at = math.inf
        self._schedule()

    @property
    def push_delay(self) -> int:
        """Milliseconds for which a push waits, so that later changes can share it."""
        # What this tick has stored may have been waiting since the one before it began.
        waited = perf_counter() - self._last_began_at
        return max(0, round((self._period * _PERIODS_UNTIL_A_PUSH - waited) * 1000))

    def add(self, aggregate: AnyAggregate) -> None:
        """Have the next tick commit an aggregate's waiting commands and due events."""
        self._committer.add(aggregate)
        self._hurried |= self._committer.waiting >= _FULL_BATCH
        self._schedule()

    def hurry(self) -> None:
        """Start the next tick as soon as it has work, even on a busy node."""
        self._hurried = True
        self._schedule()

    async def _run(self, began_at: float) -> None:
        # Read: since the last tick, the event loop has taken requests to their aggregates.
        try:
            self._hurried |= not self.deadlines.run_due(_TIME_FOR_A_HEAP)
            # Decide, append once, and publish, which queues the replies.
            played = await self._committer.commit()
            self._period = _period_for(self._players.count(played, began_at))
            # Push what has changed, and write once to each socket.
            self._hurried |= not self.pushes.run_due(_TIME_FOR_A_HEAP)
            self.writer.flush()
        finally:
            if began_at == self._began_at:  # else it was slow, and a later tick has begun
                self._running = False
            self._hurried |= self._committer.is_behind
            self._schedule()

    def _begin(self) -> None:
        now = perf_counter()
        if now >= self._next_lag_sample_at:
            self._next_lag_sample_at = now + _IDLE_PERIOD / 2
            self._metrics.loop_lag.observe(max(0, now - self._timer_at))
        self._last_began_at, self._began_at = self._began_at, now
        self._running, self._hurried = True, False
        self._timer, self._timer_at = None, math.inf
        if not self._tasks.closed:
            self._tasks.start(self._run(now))
            self._schedule()

    def _schedule(self) -> None:
        """Set the timer for the next tick, unless it is already set early enough."""
        now = perf_counter()
        at = max(now, self._next_tick_at(now))
        if at < self._timer_at:
            if self._timer:
                self._timer.cancel()
            self._timer, self._timer_at = self._loop.call_later(at - now, self._begin), at

    def _next_tick_at(self, now: float) -> float:
        if self._running:
            return self._began_at + _SLOW_APPEND
        has_work_at = now
        if not self._committer.waiting:
            earliest = min(self.deadlines.earliest, self.pushes.earliest)
            has_work_at += min(_IDLE_PERIOD, (earliest - self._clock()) / 1000)
        return has_work_at if self._hurried else max(has_work_at, self._began_at + self._period)


def _period_for(players: int) -> float:
    share = (players - QUIET_PLAYERS) / (BUSY_PLAYERS - QUIET_PLAYERS)
    return LONGEST_PERIOD * min(1, max(0, share))


class _PlayersInPlay:
    """Counts the players on this node whose matches have had a move in the last second or two."""

    def __init__(self) -> None:
        self._counted: set[str] = set()
        self._this_second = self._last_second = 0
        self._second_ends_at = 0.0

    def count(self, played: Iterable[AnyAggregate], now: float) -> int:
        if now >= self._second_ends_at:
            self._last_second, self._this_second = self._this_second, 0
            self._counted, self._second_ends_at = set(), now + _COUNTING_PERIOD
        for aggregate in played:
            if aggregate.log not in self._counted:
                self._counted.add(aggregate.log)
                self._this_second += len(aggregate.present)
        return max(self._this_second, self._last_second)
