"""Keeps all nodes on one time that never jumps during a race, whatever their system clocks do.

- A node that starts beside others, or while a race is under way, goes on from their time. After a
  longer stop with no race left under way, it takes the system's.
- If the system's clock is ahead, the time jumps to it once no race has run for eight seconds, but
  never past Redis's own clock. Any other difference shrinks by a millisecond a second.
- A node must believe the store's or the system's clock about how long all were stopped only after
  a reboot, on another machine, or outside Linux after more than eight seconds.
"""

import msgpack

from race_server.store import Row, Store
from race_server.support import logger
from race_server.support.clock import SteadyClock, boot_id, uptime, wall_clock

# Each row's score is the servers' time when it was last written, and its value the store's time.
_INDEX = "clock"
_RUNNING, _RACING = "running", "racing"
# Written with `_RUNNING`. Its value is the boot id and the uptime of the writer's machine.
_MACHINE = "machine"

# In milliseconds.
_RECENT = 8_000
_CLOSE_ENOUGH = 250
_WORTH_A_WARNING = 2_000
_SLEW = 1


class Timekeeper:
    """Sets a node's `clock` from the others', and brings it back to the system's when it can.

    The running nodes' time wins over a newcomer's. The age of their last write is measured by the
    machine's uptime, or between machines by the store's clock, which may be wrong too.
    """

    def __init__(self, store: Store, clock: SteadyClock) -> None:
        self._store = store
        self._clock = clock
        self._boot_id = boot_id()
        self._reported = 0
        self._seen_at_start: Row | None = None

    async def join(self) -> None:
        """Sets the clock, before its first use, by the running nodes or a race that they left."""
        if not self._clock.follows_system:
            return
        running, racing, machine = await self._store.get(_INDEX, [_RUNNING, _RACING, _MACHINE])
        self._seen_at_start = running
        if not (running and running.value):
            return
        age = await self._age(running, machine)
        if abs(age) < _RECENT or (racing and abs(running.score - racing.score) < _RECENT):
            theirs = int(running.score) + max(0, age)
            if abs(theirs - self._clock()) > _CLOSE_ENOUGH:
                self._clock.start_at(theirs)

    async def keep_time(self, *, is_racing: bool) -> None:
        """Call it once a second, and say whether this node has a race under way."""
        clock = self._clock
        if not clock.follows_system:
            return
        running, racing = await self._store.get(_INDEX, [_RUNNING, _RACING])
        store_time = await self._store_time()
        now, system = clock(), wall_clock()
        self._report(system - now)
        # Another node has seen this time already, so it has passed.
        passed = int(running.score) if running and running != self._seen_at_start else now
        if not is_racing and not (racing and abs(now - racing.score) < _RECENT):
            # One machine with a wrong clock must not take the others along.
            passed = max(passed, min(system, store_time))
        if passed - now > _CLOSE_ENOUGH:
            clock.adjust(passed - now)
        else:
            clock.adjust(max(-_SLEW, min(_SLEW, system - now)))
        members = [_RUNNING, _RACING] if is_racing else [_RUNNING]
        now = clock()
        rows = [Row(x, now, msgpack.packb(store_time)) for x in members]
        rows.append(Row(_MACHINE, now, msgpack.packb((self._boot_id, uptime()))))
        await self._store.put(_INDEX, rows)

    async def _age(self, running: Row, machine: Row | None) -> int:
        """Milliseconds since the row was written, even if the system's clock has stepped since."""
        store_time = await self._store.time()
        if machine and machine.score == running.score:
            their_boot_id, their_uptime = msgpack.unpackb(machine.value)
            age: int = uptime() - their_uptime
            # Without boot ids: a store that has no clock is a file on this machine, and a restart
            # of the machine would hardly leave it with just the same uptime.
            if their_boot_id == self._boot_id and (
                self._boot_id or (store_time is None and 0 <= age < _RECENT)
            ):
                return age
        return (store_time or wall_clock()) - int(msgpack.unpackb(running.value))

    async def _store_time(self) -> int:
        return await self._store.time() or wall_clock()

    def _report(self, difference: int) -> None:
        if abs(difference - self._reported) > _WORTH_A_WARNING:
            self._reported = difference
            if abs(difference) > _WORTH_A_WARNING:
                seconds = round(difference / 1000)
                logger.warning("the system clock differs from the races' time", seconds=seconds)
