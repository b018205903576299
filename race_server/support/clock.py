"""The server's one source of the time, which tests replace."""

import time
from collections.abc import Callable

# Milliseconds since the epoch.
Clock = Callable[[], int]


def wall_clock() -> int:
    return time.time_ns() // 1_000_000
