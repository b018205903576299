"""The stored requests to be recognised, which every worker reads. None is kept for long.

They are index rows that lapse, since only the outcome has to last, and that goes into the ledger.
"""

import secrets
from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Literal, NamedTuple

from engine.refusal import Refusal
from race_server.runtime.expiring_index import ExpiringIndex
from race_server.store import Row, Store, StoreError

# Milliseconds for which a petition can be answered. It is kept as long again, so that its asker
# learns what became of it, and so that it still counts against their address.
PATIENCE = 600_000
MOST_KEPT = 500

_PETITIONS = "petitions"
_ANSWERING = "recognising"
_LONGEST_ANSWER = 10_000


class Petition(NamedTuple):
    """`device`, which is the player `asker`, says that it is `member`.

    With `typed`, the asker gave only `name`, and `member` is empty if that fits nobody. `url` is
    the tunnel's address at the time, and `network` a digest of the asker's own address.
    """

    asker: str
    member: str
    id: str
    at: int
    url: str | None
    network: str
    device: str
    asker_name: str
    label: str
    party: str
    name: str
    typed: bool
    number: str
    state: Literal["waiting", "confirmed", "declined", "withdrawn"] = "waiting"

    def is_waiting(self, now: int) -> bool:
        return self.state == "waiting" and now < self.at + PATIENCE


class Petitions:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._index = ExpiringIndex(store, _PETITIONS)

    async def kept(self, now: int) -> list[Petition]:
        """The oldest first."""
        held = await self._index.values(now, MOST_KEPT)
        return [Petition(*fields) for fields in reversed(held.values())]

    async def save(self, petitions: Sequence[Petition]) -> None:
        for each in petitions:
            await self._index.put({each.id: each}, each.at + 2 * PATIENCE)

    async def forget_old(self, now: int) -> None:
        await self._index.remove_lapsed(now)

    @asynccontextmanager
    async def answering_for(self, member: str, now: int) -> AsyncIterator[None]:
        """Lets one confirmation at a time, on any worker, give this member away."""
        row = Row(member, now + _LONGEST_ANSWER, secrets.token_bytes(8))
        if not await self._store.claim(_ANSWERING, [row], up_to=now):
            raise Refusal(
                "unavailable",
                "recognition_busy",
                "another request for that member is being confirmed: try again",
            )
        try:
            yield
        finally:
            # If this fails, the claim lapses by itself.
            with suppress(StoreError):
                await self._store.remove(_ANSWERING, [member])


async def forget_petitions(store: Store, players: Collection[str]) -> None:
    """Removes those that these players have made, or that claim to be one of them."""
    index = ExpiringIndex(store, _PETITIONS)
    stored = await index.values(0, await store.count(_PETITIONS))
    await index.remove([id for id, x in stored.items() if x[0] in players or x[1] in players])
