"""Makes up for a node that was cut off or frozen while a player was erased.

A scrub gives every node a moment to hear of its order, and can't wait for one that may be dead. A
node that comes back later may still store the name, from a request or a result that was waiting.
"""

from collections.abc import Awaitable, Callable
from contextlib import suppress

from race_server.club.entries import Moderated
from race_server.club.entry_codec import UnreadableEntry, decode
from race_server.club.ledger import LEDGER, Ledger
from race_server.runtime import follower
from race_server.store import EMPTY, Head, Store
from race_server.support.clock import Clock, uptime


class MissedErasures:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock
        # Where the ledger ended, and when, as this node last heard all of it.
        self._heard: Head | None = None
        self._heard_at = uptime()

    @property
    def is_late(self) -> bool:
        """Whether this node has been out of touch for long enough to have missed a whole scrub."""
        return uptime() - self._heard_at > 2000 * follower.POLL_SECONDS

    async def hear(self, follow_ledger: Callable[[], Awaitable[None]]) -> None:
        """Runs `follow_ledger`, and gives each erasure that it brought too late a new scrub."""
        began = uptime()
        (head,) = await self._store.heads([LEDGER])
        await follow_ledger()
        if self.is_late and self._heard is not None:
            players = await self._erased_since(self._heard)
            orders = [Moderated(self._clock(), "erase", each, by="server") for each in players]
            await Ledger(self._store).append(orders)
        self._heard, self._heard_at = head, began

    async def _erased_since(self, head: Head) -> set[str]:
        """The players erased since `head`, or all who ever were if a failover has lost it."""
        players, store = set[str](), self._store
        page = await store.read(LEDGER, head) or await store.read(LEDGER, EMPTY)
        while page:
            for entry in (each for each in page.entries if b"erase" in each):
                with suppress(UnreadableEntry):
                    match decode(entry):
                        case Moderated(action="erase") as order if order.by != "server":
                            players.add(order.subject)
            page = await store.read(LEDGER, page.head) if page.more else None
        return players
