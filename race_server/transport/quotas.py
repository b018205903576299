"""Counts what each network address uses, for the limits whose names begin with `address_`."""

from race_server.support.limits import Limits
from race_server.transport.addresses import Visitor
from race_server.transport.token_bucket import TokenBucket

_MINUTE = 60_000


class AddressQuota:
    """What everyone at one address shares. If it is `local`, only wrong codes are limited."""

    def __init__(self, local: bool, limits: Limits, now: int) -> None:
        self.local = local
        self.connections = 0
        self.matches = TokenBucket(limits.address_matches, _MINUTE, limits.address_matches, now)
        wrong_codes = limits.address_wrong_codes
        self.wrong_codes = TokenBucket(wrong_codes, _MINUTE, wrong_codes, now)


class AddressQuotas:
    """The quota of each address that is connected, or has used some of it lately."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._known: dict[tuple[bytes, bool], AddressQuota] = {}

    def at(self, visitor: Visitor, now: int) -> AddressQuota:
        # One IPv6 household has a whole /64 to choose from.
        key = visitor.address.packed[:8], visitor.local
        if key not in self._known:
            self._known[key] = AddressQuota(visitor.local, self._limits, now)
        return self._known[key]

    def forget_absent(self, now: int) -> None:
        self._known = {
            key: quota
            for key, quota in self._known.items()
            if quota.connections
            or not (quota.matches.is_full(now) and quota.wrong_codes.is_full(now))
        }
