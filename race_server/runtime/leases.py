"""Indexes whose rows lapse at a time, so that a node's death needs no clean-up.

Some hold aggregates' leases, which `LeaseKeeper` takes over. Others hold any fact that expires.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import msgpack

from race_server.store import Row, Store

UNSETTLED = "unsettled"
_PAGE = 200


class Leases:
    """A row's score is when it lapses. One whose value Redis has evicted is not held."""

    def __init__(self, store: Store, index: str) -> None:
        self.store = store
        self.index = index

    async def hold(self, values: Mapping[str, Any], until: int) -> None:
        if values:
            rows = [Row(member, until, msgpack.packb(value)) for member, value in values.items()]
            await self.store.put(self.index, rows)

    async def release(self, members: Sequence[str]) -> None:
        if members:
            await self.store.remove(self.index, members)

    async def find(self, member: str, now: int) -> Any:
        """Its value, or None if it is not held."""
        (row,) = await self.store.get(self.index, [member])
        return msgpack.unpackb(row.value) if row and row.value and row.score > now else None

    async def held(self, now: int, limit: int = _PAGE) -> dict[str, Any]:
        return {row.member: msgpack.unpackb(row.value) for row in await self.rows(now, limit)}

    async def rows(self, now: int, limit: int = _PAGE) -> list[Row]:
        """Those that are held, the last to lapse first."""
        rows = await self.store.rows(self.index, limit=limit, descending=True)
        return [row for row in rows if row.value and row.score > now]

    async def count(self) -> int:
        return await self.store.count(self.index)

    async def lapsed(self, now: int) -> list[str]:
        return [row.member for row in await self.store.rows(self.index, limit=_PAGE, up_to=now)]


def unsettled(store: Store) -> Leases:
    """Matches from before their first event until their followers have finished with them.

    Holding one until a time makes some node's `LeaseKeeper` take it over then.
    """
    return Leases(store, UNSETTLED)


def listed(store: Store) -> Leases:
    """The public races, each with what the home page shows of it."""
    return Leases(store, "listed")


def link_codes(store: Store) -> Leases:
    """The digests of the codes on offer, each with its player, their name and the device."""
    return Leases(store, "link-codes")


def petitions(store: Store) -> Leases:
    """The requests to be recognised. Each begins with the ids of its asker and of the member."""
    return Leases(store, "petitions")
