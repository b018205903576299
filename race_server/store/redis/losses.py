"""Tells the operator when Redis has lost data that it had acknowledged."""

import time
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from race_server.store.base import Head
from race_server.store.redis.status import Status
from race_server.store.redis.url import Address
from race_server.support import logger

# Seconds after which a log that is wholly gone may have been deleted by retention.
_RECENT = 3600


class _Appended(NamedTuple):
    log: str
    length: int
    at: float


class LossWatch:
    """Looks for this process's last append to each primary after a restart or a failover.

    Redis loses writes from the latest backward, so if that one is there, all before it are.
    """

    def __init__(self) -> None:
        self._latest: dict[Address, _Appended] = {}
        self._in_doubt: list[_Appended] = []
        self._histories: dict[Address, tuple[str | None, str | None]] = {}
        self._evicting: set[Address] = set()

    def appended(self, primary: Address, log: str, head: Head) -> None:
        self._latest[primary] = _Appended(log, head.length, time.monotonic())

    def saw(self, primary: Status) -> None:
        address, info = primary.address, primary.info
        history = info.get("run_id"), info.get("master_replid")
        if history != self._histories.get(address):
            self._histories[address] = history
            self._in_doubt = list(dict.fromkeys([*self._in_doubt, *self._latest.values()]))
        policy = info.get("maxmemory_policy", "")
        # A volatile policy takes only keys that expire, and those hold nothing that must last.
        if not (primary.number("evicted_keys") and policy.startswith("allkeys")):
            self._evicting.discard(address)
        elif address not in self._evicting:
            self._evicting.add(address)
            logger.warning(
                "Redis has evicted keys, so races and results are lost",
                reason=f"Redis at {address} has maxmemory-policy {policy}: set noeviction, and "
                "restore a backup or run skippy rebuild",
            )

    async def report(self, heads: Callable[[Sequence[str]], Awaitable[list[Head | None]]]) -> None:
        if not (doubted := self._in_doubt):
            return
        found = await heads([each.log for each in doubted])
        self._in_doubt = [each for each in self._in_doubt if each not in doubted]
        lost = {
            each: head.length
            for each, head in zip(doubted, found, strict=True)
            if head is not None
            and head.length < each.length
            and (head.length or time.monotonic() - each.at < _RECENT)
        }
        self._latest = {at: each for at, each in self._latest.items() if each not in lost}
        if lost:
            example, left = next(iter(lost.items()))
            logger.warning(
                "Redis has lost acknowledged moves",
                reason="it came back with older data after a restart or a failover: "
                f"the log {example.log} had {example.length} entries, and has {left}",
            )
