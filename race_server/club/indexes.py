"""The names and the rows of the indexes that follow from the ledger.

Every row starts with the ledger position that it is as of, so nodes can project side by side.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import msgspec

from race_server.club.careers import Career
from race_server.store import EMPTY, Head, Row, Store, StoreError
from race_server.store.base import VERSION_BYTES

PREFIX = "club:"
CURSOR = "cursor"
# The score in `Indexes.bans` of a player who is banned. One whose ban was lifted has a higher one.
BANNED = 0
_GENERATION = "generation"


def row(member: str, score: float, position: int, value: object = None) -> Row:
    return Row(member, score, position.to_bytes(VERSION_BYTES) + msgspec.msgpack.encode(value))


def position_of(found: Row) -> int:
    return int.from_bytes(found.value[:VERSION_BYTES])


def value_of(found: Row) -> Any:
    if not found.value:
        raise StoreError(
            "an index has lost its values, as when Redis evicts keys: run skippy rebuild"
        )
    return msgspec.msgpack.decode(found.value[VERSION_BYTES:])


def is_void(outcome: Row | None) -> bool:
    """Whether the row under a result's key says void. Any other result's row has its ratings."""
    return outcome is not None and value_of(outcome) is None


def head_of(cursor: Row | None) -> Head:
    return Head(*value_of(cursor)) if cursor else EMPTY


def career_of(found: Row | None) -> Career:
    return msgspec.convert(value_of(found), Career) if found else Career()


def generation_of(index: str) -> int:
    """The generation in an index's name, which must start with `PREFIX`."""
    return int(index.split(":")[1])


class Indexes(NamedTuple):
    """One generation of the club's indexes. A rebuild fills the next while this one is read."""

    store: Store
    generation: int

    @staticmethod
    async def current(store: Store) -> "Indexes":
        (found,) = await store.get(_GENERATION, [_GENERATION])
        return Indexes(store, int(found.score) if found else 0)

    def following(self) -> "Indexes":
        return self._replace(generation=self.generation + 1)

    async def make_current(self) -> None:
        """Does nothing if a later generation is current already."""
        current = row(_GENERATION, self.generation, self.generation)
        await self.store.put(_GENERATION, [current], versioned=True)

    @property
    def prefix(self) -> str:
        return f"{PREFIX}{self.generation}:"

    @property
    def state(self) -> str:
        """The cursor, each player's career and each entry's outcome, which change together."""
        return f"{self.prefix}state"

    @property
    def identities(self) -> str:
        """Devices and accounts, with a cursor of their own: a hello never waits for ratings."""
        return f"{self.prefix}identities"

    @property
    def ratings(self) -> str:
        """The players whose ratings have settled."""
        return f"{self.prefix}ratings"

    @property
    def bans(self) -> str:
        return f"{self.prefix}bans"

    @property
    def days(self) -> str:
        return f"{self.prefix}days"

    def daily(self, day: int) -> str:
        return f"{self.prefix}daily:{day}"

    def series(self, code: str) -> str:
        return f"{self.prefix}series:{code}"

    def history(self, player: str) -> str:
        return f"{self.prefix}history:{player}"

    def chart(self, player: str) -> str:
        return f"{self.prefix}chart:{player}"

    def rivals(self, player: str) -> str:
        return f"{self.prefix}rivals:{player}"

    async def cursor(self) -> Head:
        """How far into the ledger these indexes reach."""
        (found,) = await self.store.get(self.state, [CURSOR])
        return head_of(found)

    async def career(self, player: str) -> Career:
        return (await self.careers([player]))[player]

    async def careers(self, players: Sequence[str]) -> dict[str, Career]:
        found = await self.store.get(self.state, players)
        return dict(zip(players, map(career_of, found), strict=True))


class CurrentIndexes:
    """Reads rows of the current generation in one round trip, by remembering which that was."""

    def __init__(self, store: Store) -> None:
        self._last = Indexes(store, 0)

    async def get(
        self, index_of: Callable[[Indexes], str], members: Sequence[str]
    ) -> tuple[Indexes, list[Row | None]]:
        while True:
            indexes = self._last
            wanted = {index_of(indexes): members, _GENERATION: [_GENERATION]}
            rows, (found,) = await indexes.store.get_each(wanted)
            self._last = indexes._replace(generation=int(found.score) if found else 0)
            if self._last == indexes:
                return indexes, rows
