"""Leases that a node holds for as long as it lives, so that it need not renew each."""

from collections.abc import AsyncIterator, Mapping, Sequence

import msgpack

from race_server.runtime.leases import Leases
from race_server.store import Row

# A held row's score is this plus its node's number. That is later than any time, so it never
# lapses, and it puts a node's rows side by side in the index.
_HELD = 10**15
_PAGE = 500
_NO_VALUE = msgpack.packb(None)


class NodeLeases:
    """One node's use of an index of `Leases`, in which rows that lapse at a time go on working.

    A node's name is its number in hexadecimal. Nothing here is atomic: two nodes can both believe
    that they hold a lease, which only makes both do work that is safe to repeat.
    """

    def __init__(self, leases: Leases, node: str) -> None:
        self._store, self._index = leases.store, leases.index
        self._score = _score_of(node)

    async def take_lapsed(self, now: int) -> list[str]:
        """Hold a page of those that have lapsed, and give them."""
        rows = await self._store.rows(self._index, limit=_PAGE, up_to=now)
        members = [row.member for row in rows]
        await self._put(dict.fromkeys(members, self._score))
        return members

    async def claim(self, members: Sequence[str]) -> None:
        """Hold those that no other node holds."""
        await self.set_unless_held_elsewhere(dict.fromkeys(members, self._score))

    async def set_unless_held_elsewhere(self, lapse_at: Mapping[str, int]) -> None:
        members = list(lapse_at)
        for start in range(0, len(members), _PAGE):
            some = members[start : start + _PAGE]
            changes = {member: lapse_at[member] for member in some}
            for row in filter(None, await self._store.get(self._index, some)):
                if row.score == changes[row.member] or _HELD <= row.score != self._score:
                    del changes[row.member]
            await self._put(changes)

    async def held_here(self, offset: int, limit: int) -> list[str]:
        return await self._held_at(self._score, offset, limit)

    async def holders(self) -> AsyncIterator[str]:
        """Each node that holds any, at one call apiece."""
        below = float("inf")
        while rows := await self._store.rows(self._index, limit=1, descending=True, up_to=below):
            if rows[0].score < _HELD:
                return
            yield f"{int(rows[0].score) - _HELD:08x}"
            below = rows[0].score - 1

    async def free(self, node: str) -> None:
        """Make all that a dead node holds lapse."""
        while members := await self._held_at(_score_of(node), 0, _PAGE):
            await self._put(dict.fromkeys(members, 0))

    async def _held_at(self, score: int, offset: int, limit: int) -> list[str]:
        rows = await self._store.rows(
            self._index, offset=offset, limit=limit, descending=True, up_to=score
        )
        return [row.member for row in rows if row.score == score]

    async def _put(self, scores: Mapping[str, int]) -> None:
        if scores:
            await self._store.put(self._index, [Row(*each, _NO_VALUE) for each in scores.items()])


def _score_of(node: str) -> int:
    return _HELD + int(node, 16)
