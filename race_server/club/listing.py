"""Reads a board without the players whom the operator has banned.

Their rows stay in the board's index, so lifting a ban brings them back.
"""

from bisect import bisect_left
from dataclasses import dataclass

from race_server.club.indexes import BANNED, Indexes
from race_server.store import Row, Store

_MOST_BANS = 100_000


async def banned_players(indexes: Indexes) -> set[str]:
    rows = await indexes.store.rows(indexes.bans, limit=_MOST_BANS, up_to=BANNED)
    return {found.member for found in rows}


@dataclass(frozen=True)
class Listing:
    """An index of players, read as if it lacked the `hidden` rows. They are in its order."""

    store: Store
    index: str
    hidden: list[Row]

    @staticmethod
    async def of(indexes: Indexes, index: str, banned: set[str] | None = None) -> "Listing":
        """`banned` is for a caller who has read `banned_players` already, or hides others too."""
        banned = await banned_players(indexes) if banned is None else banned
        rows = await indexes.store.get(index, list(banned)) if banned else []
        return Listing(indexes.store, index, sorted(filter(None, rows), key=_order))

    async def count(self) -> int:
        return await self.store.count(self.index) - len(self.hidden)

    async def count_up_to(self, score: float) -> int:
        """How many rows have no higher score."""
        last = await self.store.rows(self.index, limit=1, descending=True, up_to=score)
        rank = await self.store.rank(self.index, last[0].member) if last else None
        return 0 if rank is None else rank + 1 - sum(x.score <= score for x in self.hidden)

    async def rows(self, *, offset: int = 0, limit: int) -> list[Row]:
        rows = await self.store.rows(self.index, offset=offset, limit=limit + len(self.hidden))
        # Each hidden row before these has moved the page on by one.
        skipped = self._hidden_before(rows[0]) if rows else 0
        members = {found.member for found in self.hidden}
        return [found for found in rows if found.member not in members][skipped : skipped + limit]

    async def find(self, player: str) -> tuple[int, Row] | None:
        """How many rows come before the player's, and that row."""
        (own,) = await self.store.get(self.index, [player])
        if own is None or any(found.member == player for found in self.hidden):
            return None
        rank = await self.store.rank(self.index, player)
        return None if rank is None else (rank - self._hidden_before(own), own)

    def _hidden_before(self, found: Row) -> int:
        return bisect_left(self.hidden, _order(found), key=_order)


def _order(found: Row) -> tuple[float, str]:
    return found.score, found.member
