"""An index whose rows lapse at a time, so that a node's death needs no clean-up."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import msgpack

from race_server.store import Row, Store

_PAGE = 200


class ExpiringIndex(NamedTuple):
    """A row's score is when it lapses. A row whose value Redis has evicted counts as lapsed."""

    store: Store
    name: str

    async def put(self, values: Mapping[str, Any], until: int) -> None:
        if values:
            rows = [Row(member, until, msgpack.packb(value)) for member, value in values.items()]
            await self.store.put(self.name, rows)

    async def remove(self, members: Sequence[str]) -> None:
        if members:
            await self.store.remove(self.name, members)

    async def remove_lapsed(self, now: int) -> bool:
        """Removes one page of them at most, and says whether there were any."""
        lapsed = await self.store.rows(self.name, limit=_PAGE, up_to=now)
        await self.remove([row.member for row in lapsed])
        return bool(lapsed)

    async def find(self, member: str, now: int) -> Any:
        """The member's value, or None if it is missing or has lapsed."""
        (row,) = await self.store.get(self.name, [member])
        return msgpack.unpackb(row.value) if row and row.value and row.score > now else None

    async def values(self, now: int, limit: int = _PAGE) -> dict[str, Any]:
        return {row.member: msgpack.unpackb(row.value) for row in await self.rows(now, limit)}

    async def rows(self, now: int, limit: int = _PAGE) -> list[Row]:
        """The rows that have not lapsed, with the last to lapse first."""
        rows = await self.store.rows(self.name, limit=limit, descending=True)
        return [row for row in rows if row.value and row.score > now]
