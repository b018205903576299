"""Counts what each network address uses, for the limits whose names begin with `address_`."""

from collections.abc import Hashable

from race_server.support.limits import Limits
from race_server.transport.addresses import Visitor

_MINUTE = 60_000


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


class AddressQuota:
    """What everyone at one address shares. If it is `local`, it shares only wrong codes."""

    def __init__(self, local: bool, limits: Limits, now: int) -> None:
        self.local = local
        self.connections = 0
        self.matches = TokenBucket(limits.address_matches, _MINUTE, limits.address_matches, now)
        wrong_codes = limits.address_wrong_codes
        self.wrong_codes = TokenBucket(wrong_codes, _MINUTE, wrong_codes, now)
        self.changes = TokenBucket(limits.address_changes, _MINUTE, limits.address_changes, now)
        self._others: dict[Hashable, TokenBucket] = {}

    def allowance(self, key: Hashable, amount: int, now: int, period: int = _MINUTE) -> TokenBucket:
        """One of its own for `key`, such as a player in a match. It outlasts a reconnection."""
        if key not in self._others:
            self._others[key] = TokenBucket(amount, period, amount, now)
        return self._others[key]

    def forget_unused(self, now: int) -> bool:
        """Drops the allowances that are full again, and tells whether nothing else is in use."""
        self._others = {key: x for key, x in self._others.items() if not x.is_full(now)}
        shared = self.matches, self.wrong_codes, self.changes
        return not (self.connections or self._others) and all(x.is_full(now) for x in shared)


class AddressQuotas:
    """The quota of each address that is connected, or has used some of it lately."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._known: dict[tuple[bytes, bool], AddressQuota] = {}

    def at(self, visitor: Visitor, now: int) -> AddressQuota:
        key = visitor.network, visitor.local
        if key not in self._known:
            self._known[key] = AddressQuota(visitor.local, self._limits, now)
        return self._known[key]

    def forget_absent(self, now: int) -> None:
        self._known = {key: x for key, x in self._known.items() if not x.forget_unused(now)}
