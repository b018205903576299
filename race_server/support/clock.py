"""The server's one source of the time, which tests replace."""

import sys
import time
from collections.abc import Callable
from pathlib import Path

# Milliseconds since the epoch.
Clock = Callable[[], int]

if sys.platform != "win32":
    _UPTIME = getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)


def wall_clock() -> int:
    return time.time_ns() // 1_000_000


def uptime() -> int:
    """Milliseconds by a clock that nobody can set, and that runs while the machine sleeps."""
    if sys.platform == "win32":
        return time.monotonic_ns() // 1_000_000
    return time.clock_gettime_ns(_UPTIME) // 1_000_000


def boot_id() -> str | None:
    """Names this run of this machine, within which `uptime` can be compared. Only Linux has one."""
    try:
        return Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    except OSError:
        return None


class SteadyClock:
    """A `Clock` that starts at the time of `source`, and never runs backward.

    It ignores the system clock's steps in both directions. Any other source was chosen by whoever
    embeds the server, so when that jumps ahead, the time is taken to have passed.
    """

    def __init__(self, source: Clock) -> None:
        self.follows_system = source is wall_clock
        self._source = uptime if self.follows_system else source
        self._latest, self._latest_at = source(), uptime()
        self._reading = self._source()
        self._offset = self._latest - self._reading

    def __call__(self) -> int:
        reading = self._source()
        if not self.follows_system:
            now = uptime()
            if reading < self._reading:
                self._offset += self._reading - reading + now - self._latest_at
            self._reading, self._latest_at = reading, now
        if reading + self._offset > self._latest:
            self._latest = reading + self._offset
        return self._latest

    def adjust(self, milliseconds: int) -> None:
        """Jump ahead, or with a negative amount stand still for that long."""
        self._offset += milliseconds

    def start_at(self, moment: int) -> None:
        """Set the time, even back. Only for a clock that nothing has used yet."""
        self._latest, self._offset = moment, moment - self._source()
