"""One round of a node's work: read, decide, append once, push, and write once to each socket.

On a quiet node a tick starts as soon as there is work. A busy node sleeps between its ticks, so
that more moves share each wake-up, each call to the store and each write to a socket.
"""

import asyncio
import math
from collections.abc import Iterable, Mapping
from time import perf_counter

from race_server.runtime.aggregate import AnyAggregate
from race_server.runtime.committer import Committer
from race_server.support.clock import Clock
from race_server.support.deadlines import Deadlines
from race_server.support.metrics import Metrics
from race_server.support.tasks import Tasks
from race_server.transport.reader import Reader
from race_server.transport.writer import Writer

# The period between ticks is 0 with up to `QUIET_PLAYERS` in play, and grows to its longest at
# `BUSY_PLAYERS`. That is the most that keeps answers under 50 ms, and delivery under 150.
QUIET_PLAYERS, BUSY_PLAYERS = 50, 150
LONGEST_PERIOD = 0.033
# A move waits for the next tick, and then for its work. What that takes beyond this share of a
# period is an overrun, and comes off the wait for the next tick and for pushes.
_SHARE_FOR_WORK = 0.25
# A move is pushed four periods after it came, at the latest. The fraction allows for jitter.
_PERIODS_UNTIL_A_PUSH = 3.3
# With this many moves in a tick, its fixed costs are too small a share to wait for more.
_FULL_BATCH = 75
# In the rate of moves, each tick counts this much less than the next.
_FADING = 0.8
# With fewer moves than this in a tick, sleeping through them would save no wake-ups.
_WORTH_A_SLEEP = 3
# A tick has few movers if less than one player in this many has moved in it.
_FEW_MOVERS = 20

# The rest are in seconds. An idle node ticks this often, to notice a clock that has jumped ahead.
_IDLE_PERIOD = 0.1
# After this long a slow append, such as one to a failed shard, stops holding up the next tick.
_SLOW_APPEND = 0.05
# What a tick may spend on its deadlines, and again on its pushes.
_TIME_FOR_A_HEAP = 0.008
_COUNTING_PERIOD = 1
_LAG_SAMPLE_PERIOD = 0.05


class Tick:
    """`deadlines` are run before a tick's commit, and `pushes` after it."""

    def __init__(self, committer: Committer, clock: Clock, metrics: Metrics, tasks: Tasks) -> None:
        self.deadlines = Deadlines(clock, self._schedule)
        self.pushes = Deadlines(clock, self._schedule)
        self.reader = Reader()
        self.writer = Writer(tasks)
        self._committer = committer
        self._clock = clock
        self._metrics = metrics
        self._tasks = tasks
        self._loop = asyncio.get_running_loop()
        self._players = _PlayersInPlay()
        self._period = self._gap = self._overrun = 0.0
        self._recent_moves = self._recent_time = 0.0
        self._hurried = self._running = False
        self._began_at = self._last_began_at = self._next_lag_sample_at = perf_counter()
        self._timer: asyncio.Handle | None = None
        self._timer_at = math.inf
        self._schedule()

    @property
    def push_delay(self) -> int:
        """Milliseconds for which a push waits, so that later changes can share it."""
        # What this tick has stored may have been waiting since the one before it began.
        waited = perf_counter() - self._last_began_at + self._overrun
        return max(0, round((self._period * _PERIODS_UNTIL_A_PUSH - waited) * 1000))

    def add(self, aggregate: AnyAggregate) -> None:
        """Have the next tick commit an aggregate's waiting commands and due events."""
        self._committer.add(aggregate)
        if not self._running:
            self._schedule()

    def hurry(self) -> None:
        """Start the next tick as soon as it has work, even on a busy node."""
        self._hurried = True
        self._schedule()

    def _begin(self) -> None:
        now = perf_counter()
        if now >= self._next_lag_sample_at:
            self._next_lag_sample_at = now + _LAG_SAMPLE_PERIOD
            self._metrics.loop_lag.observe(max(0, now - self._timer_at))
        self._last_began_at, self._began_at = self._began_at, now
        self._running, self._hurried = True, False
        self._timer, self._timer_at = None, math.inf
        if self._tasks.closed:
            return
        # Read, which takes requests to their aggregates. A quiet node has done so as they came.
        if self.reader.is_resting:
            self.reader.read()
        self._hurried |= not self.deadlines.run_due(_TIME_FOR_A_HEAP)
        if self._committer.waiting:
            self._tasks.start(self._commit(now))
            self._schedule()
        else:
            self._end(now, {})

    async def _commit(self, began_at: float) -> None:
        moves: Mapping[AnyAggregate, int] = {}
        try:
            # Decide, append once, and publish, which queues the replies.
            moves = await self._committer.commit()
            self._hurried |= self._committer.is_behind
        finally:
            self._end(began_at, moves)

    def _end(self, began_at: float, moves: Mapping[AnyAggregate, int]) -> None:
        players, stored = self._players.count(moves, began_at), sum(moves.values())
        self._period = _period_for(players)
        if self._period and stored * _FEW_MOVERS < players:
            # Hardly any reply could share its write with a push, so none waits for the pushes.
            self.writer.flush()
        # Push what has changed, and write once to each socket.
        self._hurried |= not self.pushes.run_due(_TIME_FOR_A_HEAP)
        self.writer.flush()
        if began_at == self._began_at:  # else it was slow, and a later tick has begun
            self._running = False
            self._plan_sleep(stored)
        self._schedule()

    def _plan_sleep(self, moves: int) -> None:
        """The gap between two ticks' starts is the period, unless the node has much to do."""
        took = perf_counter() - self._began_at
        self._overrun = max(0, took - self._period * _SHARE_FOR_WORK)
        self._recent_moves = self._recent_moves * _FADING + moves
        self._recent_time = self._recent_time * _FADING + self._began_at - self._last_began_at
        time_to_fill = _FULL_BATCH * self._recent_time / max(1, self._recent_moves)
        self._gap = min(self._period - self._overrun, time_to_fill)
        self.reader.rest(self._period > 0 and moves >= _WORTH_A_SLEEP)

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
        gap_ends_at = self._began_at + self._gap
        if self.reader.is_resting:  # nobody knows what the sockets hold
            has_work_at = min(has_work_at, gap_ends_at)
        return has_work_at if self._hurried else max(has_work_at, gap_ends_at)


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
