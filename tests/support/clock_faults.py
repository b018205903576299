"""Steps the system clock as servers in this process see it, as NTP or an administrator would."""

import time


class SystemClock:
    def __init__(self, monkeypatch):
        self._ahead = 0
        true_time = time.time_ns
        monkeypatch.setattr(time, "time_ns", lambda: true_time() + self._ahead)

    def step(self, seconds):
        self._ahead += round(seconds * 1e9)
