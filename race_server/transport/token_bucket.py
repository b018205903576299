"""Limits how often something may happen, while allowing bursts."""


class TokenBucket:
    """Allows `amount` in each `period` of milliseconds, of which `burst` can be saved up."""

    __slots__ = ("_at", "_burst", "_left", "_rate")

    def __init__(self, amount: int, period: int, burst: int, now: int) -> None:
        self._rate = amount / period
        self._burst = burst
        self._left = float(burst)
        self._at = now

    def wait(self, now: int) -> int:
        """Milliseconds until one can be spent: 0 for now."""
        if now > self._at:
            self._left = min(self._burst, self._left + (now - self._at) * self._rate)
        self._at = now
        return 0 if self._left >= 1 else int((1 - self._left) / self._rate) + 1

    def spend(self) -> None:
        self._left -= 1

    def is_full(self, now: int) -> bool:
        return not self.wait(now) and self._left >= self._burst
