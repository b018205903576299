"""Tells each connection which player it is, and of any change to that, made on any node."""

import asyncio
from collections.abc import Collection
from typing import NamedTuple, Protocol

from engine.refusal import Refusal
from race_server.club.identity_rows import (
    Account,
    IdentityRows,
    has_every_identity,
    identities_cursor,
)
from race_server.club.indexes import Indexes
from race_server.club.ledger import LEDGER
from race_server.club.projector import IDENTITIES, ClubProjector
from race_server.identity.missed_erasures import MissedErasures
from race_server.runtime.runtime import Runtime
from race_server.runtime.sources import depend_on
from race_server.support.pacing import take_turn
from race_server.support.shared_work import SharedWork

_PAGE_ROWS = 20
_CONNECTIONS_AT_ONCE = 200
_ACCOUNTS_KEPT = 50_000


class Identity(NamedTuple):
    """Who a device is. `name` and `shared` are those of the player's `Account`.

    `also` are the players that it can go back to, and `erased` those that it was until they were
    erased. It is `banned` if any of all these is.
    """

    device: str
    player: str
    name: str = ""
    shared: bool = False
    banned: bool = False
    also: tuple[str, ...] = ()
    erased: tuple[str, ...] = ()


class Connection(Protocol):
    """An open connection, which is told when its device becomes someone else."""

    @property
    def gone(self) -> bool: ...

    def identity_changed(self, before: Identity, after: Identity) -> None: ...

    def devices_changed(self) -> None: ...


class Identities:
    """Projects the ledger's identities, and tells open connections of changes to theirs."""

    def __init__(self, runtime: Runtime) -> None:
        self._store = runtime.store
        self._projector = ClubProjector(runtime.store, IDENTITIES)
        self._connections: dict[Connection, Identity] = {}
        # The generation and the position up to which changes have been looked for.
        self._seen = (-1, 0.0)
        self._asking: set[str] = set()
        self._accounts: dict[str, Account] = {}
        self._reads = SharedWork[IdentityRows]()
        self._missed = MissedErasures(runtime.store, runtime.clock)
        self._ledger_follower = runtime.poll(LEDGER, lambda: self._missed.hear(self._follow_ledger))

    def version(self) -> object:
        """Differs once this node has heard of a change to anyone's identity."""
        return self._seen

    async def rows(self, devices: Collection[str] = ()) -> IdentityRows:
        """The identities as of the whole ledger, or of as much as this version can read.

        Unlike a board they are never served stale, which could let an unlinked device in. Those of
        `devices` are read ahead, so that the usual look-up takes one round trip.
        """
        rows = IdentityRows(Indexes(self._store, max(0, self._seen[0])))
        indexes, (head,), cursor = await asyncio.gather(
            Indexes.current(self._store), self._store.heads([LEDGER]), rows.cursor_with(devices)
        )
        if (indexes, head) == (rows.indexes, cursor):
            return rows
        if head and not (self._projector.blocked or await has_every_identity(indexes)):
            await self.refresh()
            indexes = await Indexes.current(self._store)
            behind = (await identities_cursor(indexes)).length < head.length
            if behind and not self._projector.blocked:
                raise Refusal(
                    "unavailable",
                    "identities_behind",
                    "the server is catching up on who is who: try again",
                )
        return IdentityRows(indexes)

    async def accounts(self, players: Collection[str]) -> dict[str, Account]:
        """The players' accounts as of `version` or later. They are cached until they change."""
        depend_on(self.version)
        known = self._accounts
        found = {player: known[player] for player in players if player in known}
        unknown = [player for player in players if player not in found]
        for start in range(0, len(unknown), _CONNECTIONS_AT_ONCE):
            some, seen = unknown[start : start + _CONNECTIONS_AT_ONCE], self._seen
            rows = await self.rows(some)
            read = {player: await rows.account(player) for player in some}
            found |= read
            if len(self._accounts) > _ACCOUNTS_KEPT:
                self._accounts = {}
            self._accounts |= read if seen == self._seen else {}
        return found

    async def refresh(self) -> None:
        """Waits briefly for this node's connections to be told of the ledger's latest changes."""
        self._ledger_follower.wake(LEDGER)
        await self._ledger_follower.catch_up()

    async def refresh_if_late(self) -> None:
        """Runs before a request: its sender may have been erased while the node was cut off."""
        if self._missed.is_late:
            self._ledger_follower.wake(LEDGER)
            await self._ledger_follower.catch_up(seconds=0.5)

    async def look_up(self, device: str) -> Identity:
        """Who a device is. Call `follow` before any other await, and no change is missed."""
        while True:
            seen = self._seen
            self._asking.add(device)
            identity = await _identity(await self._reads.get(LEDGER, self._rows_asked_for), device)
            if seen == self._seen:
                return identity

    async def current_player(self, device: str) -> str:
        return (await self.look_up(device)).player

    def follow(self, connection: Connection, identity: Identity) -> None:
        """Tells a connection of each later change to its identity, until it closes."""
        self._connections[connection] = identity

    async def _rows_asked_for(self) -> IdentityRows:
        """Reads in one call all the devices that have been looked up since the last read began."""
        devices, self._asking = self._asking, set()
        return await self.rows(devices)

    async def _follow_ledger(self) -> None:
        await self._forget_closed()
        await self._projector.catch_up()
        indexes, seen = await Indexes.current(self._store), self._seen
        # After a rebuild or a lost tail, anyone may have changed.
        anew = indexes.generation != seen[0]
        latest, changed = await _changes(indexes, None if anew else seen[1])
        if not (anew or changed):
            return
        self._seen = indexes.generation, latest
        for member in list(self._accounts) if anew else changed:
            self._accounts.pop(member.removeprefix("player/"), None)
        known = self._connections.items()
        stale = [
            (each, who) for each, who in known if anew or not changed.isdisjoint(_rows_of(who))
        ]
        try:
            # In batches, since a `hello` can be waiting for the next pass.
            for start in range(0, len(stale), _CONNECTIONS_AT_ONCE):
                some = stale[start : start + _CONNECTIONS_AT_ONCE]
                await self._tell(IdentityRows(indexes), some)
                # A node's first pass finds nothing that a connection could have read before.
                for connection, _ in some if seen[0] >= 0 else ():
                    if not connection.gone:
                        connection.devices_changed()
        except BaseException:
            self._seen = seen
            raise

    async def _forget_closed(self) -> None:
        connections = list(self._connections)
        for start in range(0, len(connections), _CONNECTIONS_AT_ONCE):
            if start:
                await take_turn()
            for connection in connections[start : start + _CONNECTIONS_AT_ONCE]:
                if connection.gone:
                    self._connections.pop(connection, None)

    async def _tell(self, rows: IdentityRows, stale: list[tuple[Connection, Identity]]) -> None:
        await rows.cursor_with([before.device for _, before in stale])
        for connection, before in stale:
            after = self._connections[connection] = await _identity(rows, before.device)
            if after != before and not connection.gone:
                connection.identity_changed(before, after)


def _rows_of(identity: Identity) -> list[str]:
    players = identity.player, *identity.also, *identity.erased
    return [f"device/{identity.device}", *(f"player/{each}" for each in players)]


async def _identity(rows: IdentityRows, device: str) -> Identity:
    *also, player = players = await rows.players_of(device)
    accounts = [await rows.account(each) for each in players]
    erased = tuple(each for account in accounts for each in account.predecessors)
    name, shared = accounts[-1].name, accounts[-1].shared
    accounts += [await rows.account(each) for each in erased]
    banned = any(account.banned for account in accounts)
    return Identity(device, player, name, shared, banned, tuple(also), erased)


async def _changes(indexes: Indexes, since: float | None) -> tuple[float, set[str]]:
    """The position of the latest change, and the rows that have changed after `since`."""
    store, index = indexes.store, indexes.identities
    page = await store.rows(index, limit=_PAGE_ROWS, descending=True)
    latest, changed, offset = page[0].score if page else 0, set[str](), 0
    while since is not None and (newer := [each.member for each in page if each.score > since]):
        changed.update(newer)
        offset += len(page)
        page = await store.rows(index, offset=offset, limit=_PAGE_ROWS, descending=True)
    return latest, changed
