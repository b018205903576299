"""Measures how long a seat's actions wait for their replies."""

from collections import deque
from collections.abc import Callable

# For how many milliseconds the last reply's delay still counts, so that a warning does not flicker.
_REMEMBERED = 4000


class LagMeter:
    """Times actions against their replies, which come in order. `clock` gives milliseconds."""

    def __init__(self, clock: Callable[[], int]) -> None:
        self._clock = clock
        self._sent_at: deque[int] = deque()
        self._last_trip = self._answered_at = 0

    def sent(self) -> None:
        self._sent_at.append(self._clock())

    def answered(self) -> None:
        self._answered_at = self._clock()
        self._last_trip = self._answered_at - self._sent_at.popleft()

    def restart(self, unanswered: int) -> None:
        """Time this many actions from now: an outage that is over says nothing of the new link."""
        self._sent_at, self._last_trip = deque([self._clock()] * unanswered), 0

    def milliseconds(self) -> int:
        now = self._clock()
        recent = self._last_trip if now - self._answered_at < _REMEMBERED else 0
        return max(recent, now - self._sent_at[0] if self._sent_at else 0)
